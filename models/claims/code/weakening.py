"""Finds where a test that still exists demands less than it did."""

import re
from collections.abc import Iterable, Iterator
from itertools import islice

from ...wording import counted
from .assertions import OPPOSITE
from .change import CodeFinding
from .context import OtherChanges
from .gains import Gains, by_name, by_value, live
from .losses import title
from .outline import brief
from .pairing import LocatedTest, literals, match
from .parts import Assertion, PlainStatement
from .rows import changed_cells, dropped_rows
from .strength import differs_in_values, is_implied, is_wider, loosening, strength
from .syntax import Tokens

_UNWRAPS = ((".", "unwrap"), (".", "expect"), ("?",))
# Each removed assertion is compared with each new one, so their number per test is limited.
_MOST = 200


class Comparison:
    """Compares one test before and after the change."""

    def __init__(self, old: LocatedTest, new: LocatedTest, gains: Gains, context: OtherChanges) -> None:
        self._old_file, self._old = old
        self._file, self._new = new
        self._gains, self._context = gains, context
        self._source_changed = context.source_changed(new.file.path)

    def findings(self) -> Iterator[CodeFinding]:
        old, new = self._old, self._new
        if old.rows != new.rows and self._is_same_case():
            for row, new_row, was, now in islice(changed_cells(old, new), 3):
                message = f"expects {brief(now.written, 40)}, not {brief(was.written, 40)}, in one case"
                yield self._finding(
                    f"{message}, and {self._context.unchanged(self._file.path)}", row.line, new_row.line
                )
        if dropped := dropped_rows(old, new, self._gains, self._context):
            message = f"lost {counted(len(dropped), 'case')} of its {len(old.rows)}"
            yield self._finding(message, dropped[0].line, 0)._replace(code="test-deleted")
            return
        if any(not skip.conditional for skip in new.skips) and not new.checks:
            return
        kept, lost, gained = match(live(old), live(new), by_value, by_name)
        for before, after in kept:
            if after.guarded and not before.guarded and not gained and len(old.rows) == len(new.rows):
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
    def _has_subject(check: Assertion, gained: list[Assertion]) -> bool:
        """Whether a new assertion has the same subject and relation. If so, this one was changed here, not moved."""
        return any(it.subject == check.subject and it.relation == check.relation for it in gained)

    def _change(self, old: Assertion, new: Assertion, spare: list[Assertion]) -> str:
        related = [it for it in spare if _holds(it.subject, old.subject) or _holds(it.named_subject, old.named_subject)]
        if any(strength(it) >= strength(old) for it in related) or self._gains.has_check(old):
            return ""
        if old.relation == "raises" and old.expected == new.expected and spare:
            return ""
        if old.relation == "==" and new.subject == new.expected and literals(old.named_expected):
            return f"now compares a value with itself, where it expected {brief(old.shown, 40)}"
        # `assert x` may be reworded as `x is not None`; a demand for true or false may not.
        is_exact = old.relation in ("true", "false") and re.search(
            r"[Tt]rue|[Ff]alse", self._old_file.old_lines[old.line - 1]
        )
        if is_exact and new.relation in ("not null", "type") and old.subject == new.subject:
            return loosening(old._replace(relation="==", shown=old.relation), new, self._source_changed)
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

    def _is_same_case(self, old: Assertion | None = None, new: Assertion | None = None) -> bool:
        """Whether the source, the fixtures and the steps before a check, or all of them, are as they were."""
        if self._source_changed or (old and self._old.tables != self._new.tables):
            return False
        wanted = {*old.named_expected, *new.named_expected} - {*old.named_subject} if old and new else set()
        tables = (*self._old.tables[:9], *self._new.tables[:9])

        def inputs(steps: Iterable[PlainStatement]) -> list[Tokens]:
            return [
                tokens for name, tokens in steps if name not in wanted and not any(_holds(tokens, it) for it in tables)
            ]

        # What must raise comes after the check.
        ends = [check.step if check and check.subject else None for check in (old, new)]
        changed = self._context.changed_support(self._old_file, self._file)
        support = [step for name in ("", *self._old.words, *self._new.words) for step in changed.get(name, ())[:_MOST]]
        return inputs(self._old.steps[: ends[0]]) == inputs(self._new.steps[: ends[1]]) and not inputs(support)

    def _is_needless(self, check: Assertion) -> bool:
        """Whether a removed assertion is implied by the remaining ones, or its subject is gone from the source."""
        if not self._context.removed.isdisjoint(word.strip('"') for word in check.subject + check.expected):
            return True
        if (
            check.relation == "helper"
            and _holds(self._new.body, check.named_subject)
            and check.subject not in {it.subject for it in self._new.checks}
        ):
            return True
        if check.expected == ("panic",) and self._source_changed:
            return True
        # Rust's `unwrap` and `?` assert as much as `is_ok` does.
        if strength(check) == 1 and any(_holds(self._new.body, (*check.named_subject, *end)) for end in _UNWRAPS):
            return True
        # In Go, a call that no longer gives an error.
        if (
            self._source_changed
            and check.named_subject == ("err",)
            and self._new.body.count("_") <= self._old.body.count("_")
        ):
            calls = {step.tokens for step in self._new.steps}
            if any(step.tokens not in calls for step in self._old.steps[check.step - 1 : check.step]):
                return True
        return any(is_implied(check, other) for other in live(self._new)[:_MOST]) or self._gains.has_values(
            check.subject + check.expected
        )

    def _removals(self, lost: list[Assertion], spare: list[Assertion], idled: list[Assertion]) -> Iterator[CodeFinding]:
        if not lost or self._hands_over(lost):
            return
        # One assertion on an object may take the place of those on its fields.
        given = {token for check in spare for token in check.expected}
        if all(literals(check.expected) and literals(check.expected) <= given for check in lost):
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

    def _hands_over(self, lost: list[Assertion]) -> bool:
        """Whether a new call receives the values that were checked: it may be a helper in an unchanged file."""
        known = {step.tokens for step in self._old.steps}
        subjects = {token for check in lost for token in check.named_subject if token.isidentifier()}
        for name, tokens in self._new.steps:
            if not name and tokens not in known and "(" in tokens and "=" not in tokens[:3]:
                callee, given = tokens[: tokens.index("(")], tokens[tokens.index("(") :]
                is_new = not self._old.words.issuperset(callee) and not re.search(
                    "(?i)print|log|dbg|warn", "".join(callee)
                )
                if is_new and not subjects.isdisjoint(given):
                    return True
        return False


def _holds(whole: Tokens, part: Tokens) -> bool:
    return bool(part) and "\0".join(("", *part, "")) in "\0".join(("", *whole, ""))
