"""How each guard stands over the whole loop, and the exhaustion gate as a checklist."""

from textual.content import Content

from ...models.board import Item
from ...models.findings import Place
from ...models.wf_loop.audit import GATE_FAILURES, IDLE_CYCLES, WEAK_SPARKS, Audit
from ...models.wf_loop.guards import Guard, GuardStatus
from ...models.wf_loop.modes import Mode
from ..ink import Ink, ink, joined, unchecked
from ..sheet import Sheet
from .cycles import GUARD_NAMES, as_held, audit_in, named

_LATEST_SCANS = 8
_WORDS = (
    "A spark is an idea from outside the code, and the Value Gate is the five scores that it must reach. "
    "The reflector is the agent with the last word on a cycle. At a checkpoint the loop asks you if it is on course."
)
_BOXES = {
    GuardStatus.CLAIMED: ink("[x] ", Ink.CLAIM),
    GuardStatus.BROKEN: ink("[ ] ", Ink.ATTENTION),
    GuardStatus.UNKNOWN: ink("[?] ", Ink.MUTED),
}


def draw_gate(sheet: Sheet, audit: Audit) -> None:
    """Draws the exhaustion gate. An unmet condition is an error only once the loop says that it is exhausted."""
    declared = audit.journal.mode is Mode.EXHAUSTED
    sheet.heading("Exhaustion gate", "the loop says it has passed" if declared else "what it needs to stop by itself")
    for each in audit.gate:
        pending = each.holds is GuardStatus.UNKNOWN or (each.holds is GuardStatus.BROKEN and not declared)
        why = ink(each.text, Ink.MUTED) if pending else as_held(each.holds, each.text)
        sheet.line(joined(each.title, why, gap="  "), lead=_BOXES[each.holds])


def _tally(audit: Audit, guard: Guard) -> Content:
    counts = ((holds, audit.tally[guard, holds]) for holds in reversed(GuardStatus))
    return joined(*(as_held(holds, f"{count:,} {holds}") for holds, count in counts if count), gap="  ")


def _against(count: int, limit: int, what: str) -> Content:
    text = f"{count:,} {what}; the alarm is at {limit}"
    return as_held(GuardStatus.DOUBTFUL, text) if count >= limit else ink(text)


def _draw_alarms(sheet: Sheet, audit: Audit) -> None:
    sheet.heading("Alarms", "counted from the record, and git where it can tell")
    sheet.line(_against(audit.idle_run, IDLE_CYCLES, "in a row changed nothing"), lead=named("idle"))
    unjudged = any(each.cycle.is_spark and not each.cycle.verdict for each in audit.cycles)
    weak = _against(len(audit.weak_sparks), WEAK_SPARKS, "negligible or reverted")
    sheet.line(joined(weak, unchecked("some have no verdict") if unjudged else "", gap="  "), lead=named("weak sparks"))
    if audit.tally[Guard.VALUE, GuardStatus.VERIFIED] or audit.gate_failures:
        sheet.line(_against(audit.gate_failures, GATE_FAILURES, "in a row"), lead=named("gate failures"))
    last = "none on record" if audit.last_checkpoint is None else f"last after cycle {audit.last_checkpoint}"
    sheet.line(f"{last}; due after cycle {audit.checkpoint_due_after}", lead=named("checkpoint"))


def _draw_scans(sheet: Sheet, audit: Audit) -> None:
    sheet.heading("Latest scans", "its searches for work; a probe is one angle")
    scans = list(reversed(audit.journal.scans[-_LATEST_SCANS:]))
    if not scans:
        sheet.line(unchecked("no probe ledger is on record, so coverage and confidence cannot be checked"))
        return
    rows = [
        (
            ink(str(cycle)),
            ink(scan.strategy),
            *(
                ink("?" if number is None else f"{number:g}", Ink.ATTENTION if scan.shortfall else Ink.CLAIM)
                for number in (scan.coverage, scan.confidence, scan.findings)
            ),
            ink(", ".join(scan.selected), Ink.MUTED),
        )
        for cycle, scan in scans
    ]
    places = [Place(path=audit.journal.path, line=scan.line) for _, scan in scans]
    sheet.table(("cycle", "strategy", "coverage", "confidence", "findings", "probes"), rows, targets=places)


def draw_guards(item: Item, sheet: Sheet) -> None:
    audit = audit_in(item)
    if audit.cycles:
        sheet.heading("Guards", "the loop's rules, and how many cycles kept each")
        for guard in Guard:
            if (tally := _tally(audit, guard)) or guard is not Guard.VERIFY:
                sheet.line(tally or ink("bears on no cycle yet", Ink.MUTED), lead=named(GUARD_NAMES[guard]))
        _draw_alarms(sheet, audit)
        sheet.blank()
        sheet.line(ink(_WORDS, Ink.MUTED))
    draw_gate(sheet, audit)
    _draw_scans(sheet, audit)
