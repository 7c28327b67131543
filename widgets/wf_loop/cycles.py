"""The list of a loop's cycles, and the page of one."""

from collections.abc import Sequence
from functools import lru_cache

from textual.content import Content

from ...models.board import Item, Tone
from ...models.findings import Place
from ...models.wf_loop.audit import Audit, AuditedCycle
from ...models.wf_loop.cycle import key_of
from ...models.wf_loop.guards import MOST_FILES, MOST_FIX_ATTEMPTS, MOST_LINES, Guard, GuardStatus
from ...models.wf_loop.items import LoopDetail
from ...models.wf_loop.measures import Measure, is_listed
from ..ink import (
    TONE_INK,
    Ink,
    claimed,
    fit,
    ink,
    joined,
    refuted,
    shape,
    spread,
    unchecked,
    verified,
)
from ..sheet import Page, Sheet

GUARD_NAMES = {
    Guard.SIZE: f"{MOST_FILES} files, {MOST_LINES} lines",
    Guard.ATTEMPTS: f"{MOST_FIX_ATTEMPTS} fix attempts",
    Guard.REVIEW: "review PASS",
    Guard.REFLECTOR: "reflector PASS",
    Guard.VERIFY: "verify PASS",
    Guard.REVIEWERS: "two reviewers",
    Guard.VALUE: "Value Gate",
}
NAME_WIDTH = 20
_RECORD = ("source", "finding", "change", "files", "value gate", "review", "verify", "reflector", "residual risk")
_LEDGER = ("evidence type", "expected impact", "verification method", "measured result", "verdict")
_MOST_ROWS = 60


def audit_in(item: Item) -> Audit:
    assert isinstance(item.detail, LoopDetail)
    return item.detail.audit


def as_held(holds: GuardStatus, text: str) -> Content:
    if holds is GuardStatus.DOUBTFUL:
        return ink(f"▲ {text}", Ink.ATTENTION)
    return {GuardStatus.VERIFIED: verified, GuardStatus.CLAIMED: claimed, GuardStatus.BROKEN: refuted}.get(
        holds, unchecked
    )(text)


def named(name: str) -> Content:
    return fit(ink(name, Ink.MUTED), NAME_WIDTH + 1)


def _outcome(judged: AuditedCycle) -> Content:
    """How a cycle ended. That is the journal's claim, so it is never coloured as verified."""
    if judged.tone is Tone.BAD:
        guard = next(check.guard for check in judged.off if check.holds is GuardStatus.BROKEN)
        return ink(guard.removeprefix("accepted-"), Ink.BAD)
    word = judged.cycle.verdict or judged.result
    return ink(word, Ink.CLAIM if judged.tone is Tone.GOOD else TONE_INK[judged.tone])


def _stat(measure: Measure | str) -> Content:
    if isinstance(measure, str):
        return unchecked("unknown")
    return ink(f"+{sum(file.added for file in measure.files)} -{sum(file.removed for file in measure.files)}")


def _row(judged: AuditedCycle, digits: int, width: int) -> Content:
    number = fit(ink(str(judged.cycle.number), Ink.STRONG), digits, right=True)
    source = fit(ink(judged.cycle.text("source").partition("(")[0], Ink.MUTED), 17 if width >= 90 else 0)
    left = joined(shape(judged.tone), " ", number, "  ", judged.cycle.title)
    return spread(
        left, joined(" ", source, fit(_outcome(judged), 14), fit(_stat(judged.measure), 9, right=True)), width
    )


def _page(judged: AuditedCycle, path: str) -> Page:
    return Page(f"Cycle {judged.cycle.number}", draw_cycle, judged.cycle.number, path, judged.cycle.line)


@lru_cache(maxsize=4)
def _pages(audit: Audit) -> Sequence[Page]:
    return [_page(judged, audit.journal.path) for judged in reversed(audit.cycles)]


def list_cycles(sheet: Sheet, audit: Audit, most: int | None = None) -> None:
    """Lists the cycles, newest first."""
    digits = len(str(audit.journal.last_number))
    pages = [_page(each, audit.journal.path) for each in audit.cycles[: -most - 1 : -1]] if most else _pages(audit)
    sheet.listing(pages, lambda index: _row(audit.cycles[-1 - index], digits, sheet.width))


def draw_cycles(item: Item, sheet: Sheet) -> None:
    hints = (sheet.hint("open", "opens one"), sheet.hint("diff", "shows its diff"))
    sheet.heading("Newest first", " · ".join(filter(None, hints)))
    list_cycles(sheet, audit_in(item))


def _draw_commits(sheet: Sheet, judged: AuditedCycle) -> None:
    measure, listed = judged.measure, judged.cycle.claim.files
    sheet.heading("In git", "" if isinstance(measure, str) else sheet.hint("diff", "shows the diff"))
    if isinstance(measure, str):
        sheet.line(unchecked(measure))
        return
    for commit in measure.commits[:_MOST_ROWS]:
        sheet.line(commit.subject, lead=ink(f"{commit.id[:7]}  ", Ink.CODE))
    sheet.line(ink(f"Tied to this cycle because {measure.tie}.", Ink.MUTED))
    for file in measure.files[:_MOST_ROWS]:
        stray = ink("not listed" * bool(listed and not is_listed(file.path, listed)), Ink.ATTENTION)
        sheet.line(joined(file.path, ink(f"+{file.added} -{file.removed}", Ink.MUTED), stray, gap="  "))
    if len(measure.files) > _MOST_ROWS:
        sheet.line(ink(f"and {len(measure.files) - _MOST_ROWS:,} more", Ink.MUTED))


def draw_cycle(item: Item, sheet: Sheet, number: int) -> None:
    audit = audit_in(item)
    judged = audit.by_number.get(number)
    if judged is None:
        sheet.line(ink(f"Cycle {number} is no longer in the journal.", Ink.MUTED))
        return
    cycle = judged.cycle

    def say(label: str, value: str, line: int) -> None:
        said = claimed(value) if value else ink("not on record", Ink.MUTED)
        sheet.line(said, lead=named(label), target=Place(path=audit.journal.path, line=line))

    sheet.line(joined(shape(judged.tone), ink(judged.result, Ink.CLAIM), ink(cycle.heading, Ink.MUTED), gap="  "))
    sheet.heading("Record")
    for key in _RECORD:
        if cycle.text(key) or key not in ("change", "value gate", "residual risk"):
            say(key, cycle.text(key), cycle.line_of(key))
    sheet.heading("Guards")
    for check in sorted(judged.checks, key=lambda check: not check.is_off):
        sheet.line(as_held(check.holds, check.text), lead=named(GUARD_NAMES[check.guard]))
    if not judged.checks:
        sheet.line(ink("None bears on a cycle that changed nothing.", Ink.MUTED))
    _draw_commits(sheet, judged)
    sheet.heading("Evidence ledger")
    for key in filter(cycle.text, _LEDGER):
        say(key, cycle.text(key), cycle.line_of(key))
    if not any(map(cycle.text, _LEDGER)):
        sheet.line(unchecked("none on record"))
    if others := [field for field in cycle.fields if field.value and key_of(field) not in (*_RECORD, *_LEDGER)]:
        sheet.heading("Also on record")
        for field in others[:_MOST_ROWS]:
            say(field.key, field.value, field.line)
