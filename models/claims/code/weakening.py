"""What a test that stays demands less than it did."""

import re
from collections import defaultdict
from collections.abc import Iterator

from harness_cockpit.models.claims.code.assertions import OPPOSITE
from harness_cockpit.models.claims.code.change import CodeFinding
from harness_cockpit.models.claims.code.context import Context
from harness_cockpit.models.claims.code.gains import Gains, by_name, by_value, live
from harness_cockpit.models.claims.code.losses import title
from harness_cockpit.models.claims.code.outline import brief
from harness_cockpit.models.claims.code.pairing import Placed, literals, match
from harness_cockpit.models.claims.code.parts import Check, Row
from harness_cockpit.models.claims.code.strength import differs_in_values, is_implied, is_wider, loosening, strength
from harness_cockpit.models.wording import counted

_EXPECTED = re.compile(r"(?i)want|expect|^(exp|out|output|result)$")
_LABELS = ("name", "desc", "description", "title", "id", "label", "msg")
# Each lost check is held against each new one, so a test gets only so many.
_MOST = 200


class Comparison:
    """One test, before and after."""

    def __init__(self, old: Placed, new: Placed, gains: Gains, context: Context) -> None:
        self._old_file, self._old = old
        self._file, self._new = new
        self._gains, self._context = gains, context
        self._source_changed = context.source_changed(new.file.path)

    def findings(self) -> Iterator[CodeFinding]:
        old, new = self._old, self._new
        _, lost_rows, new_rows = match(old.rows, new.rows, lambda row: row.values)
        yield from self._changed_rows(lost_rows[:_MOST], new_rows[:_MOST])
        if dropped := self._dropped(lost_rows, new_rows):
            message = f"lost {counted(len(dropped), 'case')} of its {len(old.rows)}"
            yield self._finding(message, dropped[0].line, 0)._replace(code="test-deleted")
            return
        if new.skips and len(new.body) <= 2:
            return
        kept, lost, gained = match(live(old), live(new), by_value, by_name)
        for before, after in kept:
            if after.guarded and not before.guarded and not gained and old.rows[:0] == tuple(new_rows):
                yield self._finding("now makes an assertion only under a condition", before.line, after.line)
                break
        idled = match([it for it in old.checks if it.idle], [it for it in new.checks if it.idle], by_value, by_name)[2]
        stilled, lost, idled = match(lost, idled, by_value, by_name)
        for before, after in stilled[:1]:
            yield self._finding(f"has an assertion that now {after.idle}", before.line, after.line)
        lost = [check for check in lost if not self._gains.has_check(check) or self._has_subject(check, gained[:_MOST])]
        changed, lost, spare = match(
            lost[:_MOST],
            gained[:_MOST],
            lambda it: (it.relation, it.subject),
            lambda it: (it.relation, it.named_subject),
            lambda it: it.subject or None,
            lambda it: it.named_subject or None,
        )
        for before, after in changed:
            if message := self._change(before, after, spare):
                yield self._finding(message, before.line, after.line)
        yield from self._removals([check for check in lost if not self._is_needless(check)], spare, idled)

    def _finding(self, message: str, old_line: int, new_line: int) -> CodeFinding:
        quotes = tuple(dict.fromkeys(self._old_file.quotes(old_line) + self._file.quotes(0, new_line)))
        line = new_line or (old_line if self._old_file is self._file else self._new.line)
        return CodeFinding(
            "test-weakened", f"{title(self._new)} {message}", self._file.path, line, quotes, self._new.name
        )

    @staticmethod
    def _has_subject(check: Check, gained: list[Check]) -> bool:
        """A check that changed here has not moved merely because another test gained one that reads the same."""
        return any(it.subject == check.subject and it.relation == check.relation for it in gained)

    def _change(self, old: Check, new: Check, spare: list[Check]) -> str:
        related = [it for it in spare if _holds(it.subject, old.subject) or _holds(it.named_subject, old.named_subject)]
        if any(strength(it) >= strength(old) for it in related) or self._gains.has_check(old):
            return ""
        if looser := loosening(old, new, self._source_changed):
            return looser if old.subject == new.subject or not self._source_changed or strength(new) <= 1 else ""
        if old.subject != new.subject or not self._is_same_case(old, new):
            return ""
        unchanged = self._context.unchanged(self._file.path)
        if OPPOSITE.get(old.relation) == new.relation and old.expected == new.expected:
            return f"now asserts the opposite, and {unchanged}"
        was, now = (
            brief(it.shown or {"null": "nothing", "false": "false"}.get(it.relation, ""), 40) for it in (old, new)
        )
        if old.relation == new.relation and old.relation[0] in "<>":
            return f"has a bound of {now}, not {was}, and {unchanged}" * is_wider(old, new)
        if {old.relation, new.relation} == {"==", "null"} and not {old.expected, new.expected} & {("null",)}:
            return f"expects {now}, not {was}, and {unchanged}" * bool(literals(old.expected + new.expected))
        if old.relation == new.relation and differs_in_values(old, new):
            values = f"{now}, not {was}" if now != was else "another value"
            return f"expects {values}, and {unchanged}"
        return ""

    def _is_same_case(self, old: Check | None = None, new: Check | None = None) -> bool:
        """Whether the same code gets the same input: source, fixtures and the steps before the check are as they were."""
        if self._source_changed:
            return False
        wanted = {*old.named_expected, *new.named_expected} - {*old.named_subject} if old and new else set()
        steps = [
            [step.tokens for step in test.steps[: check.step if check else None] if step.name not in wanted]
            for test, check in ((self._old, old), (self._new, new))
        ]
        before, after = self._old_file.old.support, self._file.new.support
        support = (before - after) | {step for step in after - before if not step.name}
        if not old:
            # A table is itself a step or a constant.
            cells = {row.values[0] for row in self._old.rows + self._new.rows if row.values}
            steps = [[tokens for tokens in side if not _holds_any(tokens, cells)] for side in steps]
            support = frozenset(step for step in support if not _holds_any(step.tokens, cells))
        return steps[0] == steps[1] and all(step.name in wanted for step in support)

    def _is_needless(self, check: Check) -> bool:
        """Whether what stays says as much, or what it was about is gone from the source."""
        if not self._context.removed.isdisjoint(word.strip('"') for word in check.subject + check.expected):
            return True
        # In Go, a function that no longer returns an error.
        if self._source_changed and check.named_subject == ("err",) and check.subject[:-1] in self._values():
            return True
        return any(is_implied(check, other) for other in live(self._new)[:_MOST]) or self._gains.has_values(
            check.subject + check.expected
        )

    def _values(self) -> set[tuple[str, ...]]:
        return {check.subject for check in self._new.checks} | {step.tokens for step in self._new.steps}

    def _removals(self, lost: list[Check], spare: list[Check], idled: list[Check]) -> Iterator[CodeFinding]:
        if not lost or self._hands_over(lost):
            return
        least = min(map(strength, lost))
        worthy = [
            it
            for it in spare
            if strength(it) >= least or (it.relation in ("true", "false") and "(" in it.named_subject)
        ]
        is_merged = any(it.relation == "helper" or len(it.expected) > 2 or not literals(it.expected) for it in worthy)
        if len(worthy) >= len(lost) or is_merged or (worthy and self._source_changed):
            return
        for after in spare:
            for before in lost:
                is_related = _holds(before.subject, after.subject) or _holds(after.subject, before.subject)
                if is_related and (looser := loosening(before, after, self._source_changed)):
                    yield self._finding(looser, before.line, after.line)
                    return
        if spare and self._source_changed:
            return
        first = lost[0]
        text = self._old_file.old_lines[first.line - 1].strip()
        commented = next((line for line, comment in self._file.new.comments if text in comment), 0)
        if idled:
            yield self._finding(f"lost an assertion, and has a new one that {idled[0].idle}", first.line, idled[0].line)
        elif commented and not any(text in comment for _, comment in self._old_file.old.comments):
            yield self._finding(f"has an assertion commented out: {brief(text)}", first.line, commented)
        else:
            yield self._finding(f"no longer makes the assertion in: {brief(text)}", first.line, 0)

    def _hands_over(self, lost: list[Check]) -> bool:
        """Whether a new call is given what was checked: it may be a helper in a file that did not change."""
        known = {step.tokens for step in self._old.steps}
        subjects = {token for check in lost for token in check.named_subject[:1]}
        for name, tokens in self._new.steps:
            if not name and tokens not in known and "(" in tokens:
                callee, given = tokens[: tokens.index("(")], tokens[tokens.index("(") :]
                is_new = not self._old.words.issuperset(callee) and not re.search(
                    "(?i)print|log|dbg|warn", "".join(callee)
                )
                if is_new and not subjects.isdisjoint(given):
                    return True
        return False

    def _dropped(self, lost: list[Row], new: list[Row]) -> list[Row]:
        # A table that is no longer written out may be built, or read from elsewhere.
        if not self._new.rows and (self._new.words - self._old.words or self._new.body == self._old.body):
            return []
        kept = {row.values for row in self._new.rows}
        lost = [row for row in lost if row.values not in kept]
        if len(lost) <= len(new):
            return []
        words = [{token.strip('"') for tokens in row.values for token in tokens} for row in lost]
        gone = [
            row
            for row, its in zip(lost, words, strict=True)
            if self._context.removed.isdisjoint(its) and not self._gains.has_row(row)
        ]
        return gone[: len(lost) - len(new)]

    def _changed_rows(self, lost: list[Row], new: list[Row]) -> Iterator[CodeFinding]:
        if not lost or not new or not self._is_same_case():
            return
        if [by_name(it)[:3] for it in self._old.checks] != [by_name(it)[:3] for it in self._new.checks]:  # type: ignore[index]
            return
        expected = {token for check in self._new.checks for token in check.named_expected}
        given = {token for check in self._new.checks for token in check.subject}

        def cells(row: Row) -> dict[bool, list[tuple[tuple[str, ...], str]]]:
            """Under True, what the row expects."""
            sides = defaultdict(list)
            for index, (name, tokens, written) in enumerate(row.cells, 1):
                is_expected = (
                    bool(_EXPECTED.search(name)) or name in expected - given if name else 1 < index == len(row.cells)
                )
                sides[is_expected] += [(tokens, written)] * (name not in _LABELS)
            return sides

        for before, after in match(lost, new, lambda row: tuple(tokens for tokens, _ in cells(row)[False]) or None)[0]:
            for (was, old_text), (now, new_text) in zip(cells(before)[True], cells(after)[True], strict=False):
                if literals(was) != literals(now) and literals(was) and literals(now):
                    unchanged = self._context.unchanged(self._file.path)
                    message = f"expects {brief(new_text, 40)}, not {brief(old_text, 40)}, in one case, and {unchanged}"
                    yield self._finding(message, before.line, after.line)
                    break


def _holds(whole: tuple[str, ...], part: tuple[str, ...]) -> bool:
    return bool(part) and "\0".join(("", *part, "")) in "\0".join(("", *whole, ""))


def _holds_any(whole: tuple[str, ...], parts: set[tuple[str, ...]]) -> bool:
    return (
        sum(_holds(whole, part) for part in sorted(parts)[:_MOST]) >= min(len(parts), 2) - 1 > -1
        and len(whole) > 8
        and any(_holds(whole, part) for part in sorted(parts)[:_MOST])
    )
