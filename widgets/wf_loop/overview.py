"""A loop at a glance: is it alive, is it waiting, is it doing any good."""

from collections.abc import Sequence

from textual.content import Content

from ...models.board import UNREADABLE, Item, Tone
from ...models.wf_loop.attribution import has_yielded, last_call
from ...models.wf_loop.audit import Audit
from ...models.wf_loop.cycle import CycleResult, CycleVerdict
from ...models.wf_loop.guards import Guard, GuardStatus
from ...models.wf_loop.items import LoopDetail, State, span
from ...models.wf_loop.modes import Mode
from ...models.wording import counted
from ..gauges import marks
from ..ink import Ink, claimed, dotted, ink, joined, refuted, remarked, shape, toned, unchecked
from ..review_sheets import draw_burn
from ..sheet import Sheet
from .cycles import list_cycles
from .guards import draw_gate

_MACHINE = (Mode.INTERNAL, Mode.SPARK, Mode.CHECKPOINT, Mode.PAUSED, Mode.EXHAUSTED)
# Worst first: a mark that stands for several cycles shows the worst of them.
_LEGEND = {
    Tone.BAD: "broke a rule",
    Tone.ATTENTION: "blocked or reverted",
    Tone.WAITING: "no change",
    Tone.TENTATIVE: "negligible or unsaid",
    Tone.BUSY: "under way",
    Tone.GOOD: "accepted",
}
_STRIP_ROWS, _LATEST = 3, 5


def _ago(sheet: Sheet, moment: float) -> str:
    return "just now" if sheet.now - moment < 60 else f"{span(sheet.now - moment)} ago"


def _draw_machine(sheet: Sheet, item: Item, mode: Mode) -> None:
    if mode is Mode.ACTIVE and isinstance(item.detail, LoopDetail) and (cycles := item.detail.audit.cycles):
        mode = Mode.SPARK if cycles[-1].cycle.is_spark else Mode.INTERNAL
    modes = _MACHINE if mode in _MACHINE else (mode, *_MACHINE) if not mode.halted else (*_MACHINE, mode)
    here = Tone.ATTENTION if item.tone is Tone.GOOD or mode is Mode.IDLE else item.tone
    sheet.steps([(each.removeprefix("auto."), here if each is mode else Tone.WAITING) for each in modes])
    sheet.blank()


def _alive(sheet: Sheet, item: Item, detail: LoopDetail) -> Content:
    written, mode = detail.written, detail.loop.journal.mode
    if written is None:
        return unchecked(f"it has no journal yet; {item.to_copy} starts it")
    word = "active" if mode in (Mode.INTERNAL, Mode.SPARK) else mode.removeprefix("auto.")
    wrote = ink(f"last written {_ago(sheet, written)}", Ink.BAD if detail.quiet else Ink.STRONG)
    return joined(refuted("quiet: ") if detail.quiet else "", "says ", claimed(word), ", ", wrote)


def _waiting(sheet: Sheet, item: Item, detail: LoopDetail) -> Content:
    loop = detail.loop
    if detail.waiting:
        way_on = ("loop-answer", "answers") if loop.state is State.CHECKPOINT else ("loop-resume", "resumes")
        return remarked(toned(detail.waiting, Tone.ATTENTION), sheet.hint(*way_on))
    if loop.state is State.STOP_REQUESTED:
        since = f"; {counted(loop.cycles_since_stop, 'cycle')} since" * bool(loop.cycles_since_stop)
        said = toned(f"stop requested, and not confirmed by the journal{since}", Tone.ATTENTION)
        return remarked(said, sheet.hint("loop-resume", "takes it back"))
    if loop.state is State.PAUSED and loop.stop.exists:
        return remarked(ink("it paused, as you asked"), sheet.hint("loop-resume", "resumes"))
    if detail.quiet:
        said = unchecked(f"it may have died, or be asking in its session; {item.to_copy} starts it again")
        return remarked(said, sheet.hint("copy", "copies it"))
    if loop.state in (State.CHECKPOINT, State.PAUSED):
        return ink("your word is in PLAN.md; the journal has not moved yet")
    if loop.state is State.ACTIVE and item.burn and has_yielded(item.burn):
        return toned("perhaps: its session has ended its turn, and may be asking you something there", Tone.ATTENTION)
    return ink("no, as far as its journal shows", Ink.MUTED)


def _draw_worth(sheet: Sheet, audit: Audit) -> None:
    results = [f"{audit.results[result]:,} {result}" for result in CycleResult if audit.results[result]]
    sheet.field("cycles", joined(ink(f"{len(audit.cycles):,}", Ink.STRONG), claimed(", ".join(results)), gap="  "))
    verdicts = ", ".join(
        f"{audit.verdicts[verdict]:,} {verdict}" for verdict in CycleVerdict if audit.verdicts[verdict]
    )
    idle = toned(f"the last {audit.idle_run:,} changed nothing", Tone.ATTENTION) if audit.idle_run > 1 else ""
    sheet.field("impact", dotted(claimed(verdicts) if verdicts else unchecked("no cycle has measured its own"), idle))
    broken, unmeasured = audit.tones.count(Tone.BAD), audit.tally[Guard.SIZE, GuardStatus.UNKNOWN]
    sheet.field(
        "rules",
        dotted(
            refuted(f"{counted(broken, 'cycle')} broke one") if broken else "no cycle is seen to break one",
            unchecked(f"cannot check the size of {counted(unmeasured, 'cycle')}") if unmeasured else "",
        ),
    )


def _draw_strip(sheet: Sheet, tones: Sequence[Tone]) -> None:
    each = -(-len(tones) // (sheet.width * _STRIP_ROWS))
    groups = (set(tones[start : start + each]) for start in range(0, len(tones), each))
    shown = [next(tone for tone in _LEGEND if tone in group) for group in groups]
    sheet.heading("All cycles", "oldest first" + f", the worst of each {each}" * (each > 1))
    for start in range(0, len(shown), sheet.width):
        sheet.picture(marks(shown[start : start + sheet.width]))
    # A row may break between two keys, and not inside one.
    words = {tone: f" {word}".replace(" ", "\N{NO-BREAK SPACE}") for tone, word in reversed(_LEGEND.items())}
    keys = (joined(shape(tone), ink(word, Ink.MUTED)) for tone, word in words.items() if tone in shown)
    sheet.line(joined(*keys, gap="  "))


def draw_overview(item: Item, sheet: Sheet) -> None:
    detail = item.detail
    assert isinstance(detail, LoopDetail)
    audit = detail.audit
    if item.state != UNREADABLE:
        _draw_machine(sheet, item, audit.journal.mode)
        sheet.field("alive", _alive(sheet, item, detail))
        if called := last_call(item.burn):
            sheet.field("", f"its agents were last at work {_ago(sheet, called)}")
        sheet.field("waiting", _waiting(sheet, item, detail))
    if audit.cycles:
        _draw_worth(sheet, audit)
        if item.burn and item.burn.dispatches:
            draw_burn(sheet, item.burn)
        elif item.burn and item.burn.checking:
            sheet.field("burn", unchecked("checking the transcripts…"))
        else:
            sheet.field("burn", unchecked("unknown: no transcript shows a session writing this journal"))
        _draw_strip(sheet, audit.tones)
        sheet.heading("Latest")
        list_cycles(sheet, audit, _LATEST)
    if audit.journal.mode is Mode.EXHAUSTED:
        draw_gate(sheet, audit)
    sheet.findings(item.findings)
    sheet.notes(item.findings)
