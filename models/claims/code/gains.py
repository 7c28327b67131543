"""What the diff added to tests. Anything that one test lost and another gained counts as moved."""

from collections import Counter
from collections.abc import Hashable, Iterable
from typing import NamedTuple

from .context import family
from .pairing import LocatedTest, PairedTests, literals, match, names, share, values
from .parts import LABELS, Assertion, TableCase, Test


def by_value(check: Assertion) -> Hashable:
    sides = (check.subject, check.expected)
    return check.relation, check.detail, frozenset(sides) if check.relation in ("==", "!=") else sides


def by_name(check: Assertion) -> Hashable:
    return check.relation, check.detail, check.named_subject, check.expected


def live(test: Test) -> list[Assertion]:
    return [check for check in test.checks if not check.idle]


class _Gain(NamedTuple):
    family: str
    names: frozenset[str]
    values: frozenset[str]
    # The literal values that the test did not have before.
    added: frozenset[str]
    has_table: bool


class Gains:
    def __init__(self, pairing: PairedTests) -> None:
        self._checks: set[Hashable] = set()
        self._rows: Counter[Hashable] = Counter()
        self.tests: list[_Gain] = []
        changed = [
            (old.test, new)
            for old, new in pairing.pairs
            if (old.test.body, old.test.words) != (new.test.body, new.test.words)
        ]
        sides: list[tuple[Test | None, LocatedTest]] = [*changed, *((None, new) for new in pairing.fresh)]
        called = {word for _, new in [*pairing.pairs, *sides] for word in new.test.words}
        for old, (file, new) in sides:
            if not new.collected and new.name not in called:
                continue
            checks = match(live(old) if old else (), live(new), by_value, by_name)[2]
            rows = match(old.rows if old else (), new.rows, lambda row: row.values)[2]
            self._checks.update(key(check) for check in checks for key in (by_value, by_name))
            self._rows.update(row.values for row in rows)
            parts = [literals(token for tokens in row.values for token in tokens) for row in rows]
            parts += [literals(check.subject + check.expected) for check in checks]
            if parts:
                added = frozenset[str]().union(*parts) | (values(new) - values(old) if old else values(new))
                self.tests.append(_Gain(family(file.path), names(new), values(new), added, bool(rows)))

    def has_check(self, check: Assertion) -> bool:
        return by_value(check) in self._checks or (bool(check.expected) and by_name(check) in self._checks)

    def has_row(self, row: TableCase) -> bool:
        """Whether the case was added elsewhere, as a row of any table or as a test of its own."""
        if row.values in self._rows:
            return True
        data = [tokens for name, tokens, _ in row.cells if name not in LABELS]
        wanted = literals(token for tokens in data or row.values for token in tokens) - {"true", "false", "null"}
        return bool(wanted) and any(wanted <= gain.added for gain in self.tests[:500])

    def covers(self, test: Test, path: str) -> bool:
        """Whether a test that is gone was split, or merged into others."""
        checks = live(test)
        if checks and sum(map(self.has_check, checks)) * 2 > len(checks):
            return True
        if test.rows and sum(map(self.has_row, test.rows[:50])) * 2 > len(test.rows[:50]):
            return True
        wanted, code = values(test), names(test)
        alike = [gain for gain in self.tests if gain.family == family(path) and share(code, gain.names) >= 0.3]
        if not wanted:
            return any(gain.has_table and share(code, gain.names) >= 0.6 for gain in alike)
        # Split among several tests, none of which has most of it.
        if len(checks) > 1 and wanted <= frozenset[str]().union(*(gain.added for gain in alike)):
            return True
        expected = literals(token for check in checks for token in check.expected) & wanted
        return any(share(wanted, gain.values) >= 0.75 and _adds(gain, expected or wanted) for gain in alike)

    def has_values(self, tokens: Iterable[str]) -> bool:
        wanted = literals(tokens)
        return bool(wanted) and any(wanted <= gain.added for gain in self.tests[:500] if gain.has_table)


def _adds(gain: _Gain, wanted: frozenset[str]) -> bool:
    return share(wanted, gain.added) >= 0.5
