"""A loop as a row of the board: its state, and whether it needs the lead."""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum

from pydantic import InstanceOf

from ..board import UNREADABLE, CurrentStep, Detail, Item, Journal, Key, Need, Tone, Urgency
from ..burn import Burn
from ..claims.claim import Claim, ClaimKind
from ..claims.work import Words, Work
from ..document import UNCLOSED_FENCE, Source
from ..findings import Finding, errors, info, warning
from ..idle import JUST_FINISHED_SECONDS, CommitTimes, aged, as_notes, idle_days
from ..wording import age, counted
from .attribution import last_call
from .audit import FALSE_EXHAUSTION, IDLE_ALARM, WEAK_SPARK, Audit, audit_of
from .cycle import Cycle, CycleResult
from .journal import LoopJournal
from .measures import Measures
from .modes import Mode
from .steering import Directions, Stop

HARNESS, KIND = "wf", "loop"
NAMES = ("auto", "continuous")
JOURNAL, PLAN, STOP, ROADMAP = "PROGRESS.md", "PLAN.md", "STOP", "SPARK-ROADMAP.md"
# The journal is written once a cycle, so its silence means less than a transcript's.
JOURNAL_PATIENCE = 2
# Past this, busy agents no longer show that the loop is alive: their session may have turned to other work.
LOST_JOURNAL = 3 * 3600
_STRIP = 10


class State(StrEnum):
    NOT_STARTED = "not-started"
    ACTIVE = "active"
    CHECKPOINT = "checkpoint"
    STOP_REQUESTED = "stop-requested"
    PAUSED = "paused"
    STOPPED = "stopped"
    EXHAUSTED = "exhausted"


_STATES = {
    Mode.IDLE: State.NOT_STARTED,
    Mode.CHECKPOINT: State.CHECKPOINT,
    Mode.PAUSED: State.PAUSED,
    Mode.STOPPED: State.STOPPED,
    Mode.EXHAUSTED: State.EXHAUSTED,
}
_TONES = {
    State.NOT_STARTED: Tone.WAITING,
    State.ACTIVE: Tone.BUSY,
    State.STOPPED: Tone.GOOD,
    State.EXHAUSTED: Tone.GOOD,
}


@dataclass(frozen=True)
class Loop:
    """The files of one loop's folder."""

    name: str
    # A missing or unreadable journal reads as an empty one.
    journal: LoopJournal
    source: Source[LoopJournal]
    plan: Source[Directions]
    stop: Source[Stop]
    roadmap: tuple[Journal, ...] = ()

    @property
    def directions(self) -> Directions:
        return self.plan.value or Directions()

    @property
    def state(self) -> State:
        """The loop's state. STOP is only a request until the journal confirms it."""
        mode = self.journal.mode
        return State.STOP_REQUESTED if self.stop.exists and not mode.halted else _STATES.get(mode, State.ACTIVE)

    @property
    def answered(self) -> bool:
        return self.directions.answered_after == self.journal.last_number

    @property
    def resumed(self) -> bool:
        return self.directions.resumed_after == self.journal.last_number

    @property
    def cycles_since_stop(self) -> int:
        after = self.stop.value.after if self.stop.value else None
        return 0 if after is None else max(0, self.journal.last_number - after)


class LoopDetail(Detail):
    loop: InstanceOf[Loop]
    audit: InstanceOf[Audit]
    # Why it is taken for dead, and what it waits for; empty if it is neither.
    quiet: str = ""
    waiting: str = ""
    # By git where the journal is committed, since a clone renews its own time.
    written: float | None = None

    def public(self) -> dict[str, object]:
        journal = self.loop.journal
        return {
            "cycles": len(journal.cycles),
            "last_cycle": journal.last_number if journal.cycles else None,
            "says": journal.mode.value,
            "last_written": self.written,
            "quiet": bool(self.quiet),
            "results": {result.value: count for result, count in self.audit.results.items()},
            "exhaustion_gate": [
                {"condition": each.title, "holds": each.holds.value, "why": each.text} for each in self.audit.gate
            ],
        }


def span(seconds: float) -> str:
    """A duration in words: 3 days, 5 hours, 40 minutes."""
    size, unit = next((u for u in ((86400, "day"), (3600, "hour")) if seconds >= u[0]), (60, "minute"))
    return counted(int(seconds // size), unit)


def _quiet(loop: Loop, burn: Burn, times: CommitTimes, now: float, quiet_after: int) -> str:
    """Why the loop counts as quiet; empty if it does not. After an answer or a resume, the time runs from then."""
    written, state = times.written(loop.source), loop.state
    told = (state is State.CHECKPOINT and loop.answered) or (state is State.PAUSED and loop.resumed)
    if written is None or not (state is State.ACTIVE or told):
        return ""
    silence = now - max(written, (times.written(loop.plan) or 0) if told else 0)
    busy = now - (last_call(burn) or 0) < quiet_after
    if silence < max(LOST_JOURNAL if busy else 0, JOURNAL_PATIENCE * quiet_after):
        return ""
    return f"quiet for {span(silence)}, " + ("since you told it to go on" if told else "though it says active")


def _waiting(loop: Loop) -> str:
    if loop.state is State.CHECKPOINT and not loop.answered:
        return f"checkpoint after cycle {loop.journal.last_number}: it waits for your answer"
    if loop.state is State.PAUSED and not (loop.stop.exists or loop.resumed):
        return "paused: it waits for your direction"
    return ""


def _own_findings(loop: Loop) -> Iterator[Finding]:
    journal = loop.journal
    yield from (*loop.source.problems, *loop.plan.problems)
    if journal.unclosed_fence:
        message = "this code fence never closes, so no cycle after it is read"
        yield warning(UNCLOSED_FENCE, message, journal.path, journal.unclosed_fence)
    if loop.source.value and journal.size and not (journal.mark or journal.cycles or journal.scans):
        yield info("no-state", "could not read a status line or a cycle heading in it", journal.path)
    if journal.mark and journal.mark.mode is Mode.IDLE and journal.cycles:
        yield info("stale-status", "says it has not started, but it has cycles", journal.path, journal.mark.line)
    # The cycle that was under way may still finish.
    if loop.state is State.STOP_REQUESTED and loop.cycles_since_stop > 1:
        message = f"still running: {counted(loop.cycles_since_stop, 'cycle')} since you asked it to stop"
        yield warning("stop-ignored", message, loop.stop.path)


def _need(detail: LoopDetail, findings: tuple[Finding, ...]) -> Need | None:
    def message(*codes: str) -> str:
        return next((finding.message for finding in findings if finding.code in codes), "")

    if reason := detail.waiting or message("stop-ignored"):
        return Need(urgency=Urgency.BLOCKED, reason=reason)
    if detail.quiet:
        # It takes an error's place in the queue, so that the row still says first that the loop is dead.
        failing = len(errors(findings))
        reason = detail.quiet + f" (+{counted(failing, 'error')})" * bool(failing)
        return Need(urgency=Urgency.ERROR if failing else Urgency.QUIET, reason=reason)
    alarm = message(IDLE_ALARM, WEAK_SPARK) if detail.loop.state is State.ACTIVE else ""
    return Need(urgency=Urgency.EVALUATION, reason=alarm) if alarm else None


def _title(journal: LoopJournal) -> str:
    aim = next((field.value for field in journal.header if field.key in ("north star", "goal", "direction")), "")
    return aim or "Perpetual loop"


def _rest_of(cycle: Cycle, path: str) -> Iterator[Words]:
    """The cycle's other text: without the fields that are read separately, or that describe the fault and the plan."""
    keys = ("verify", "tests", "commit", "finding", "source", "source citation", "verification method")
    left_out = {field.line for key in keys for field in cycle.all(key)}
    for first, text in cycle.texts:
        lines = ("" if number in left_out else line for number, line in enumerate(text.split("\n"), first))
        yield Words(path, "\n".join(lines), first)


def _work(loop: Loop, audit: Audit, burn: Burn) -> Work:
    """The loop's `Work`: only its last cycle, which supersedes the earlier ones."""
    agents = None if burn.checking else burn.dispatches
    if not audit.cycles:
        return Work(agents)
    last, path = audit.cycles[-1], loop.source.path
    fields = (field for key in ("verify", "tests", "commit") for field in last.cycle.all(key)[-1:])
    words = [Words(path, f"{field.key.capitalize()}: {field.value}", field.line) for field in fields]
    words += _rest_of(last.cycle, path)
    done = Claim(ClaimKind.DONE, f"cycle {last.cycle.number}: accepted", last.cycle.line, structured=True)
    is_done = last.result is CycleResult.ACCEPTED
    words = (
        [*words, Words(path, claims=(done,) * is_done)] if last.result is not CycleResult.REVERTED else [Words(path)]
    )
    return Work(
        agents,
        tuple(each._replace(written=loop.source.modified) for each in words),
        commits=() if isinstance(last.measure, str) else tuple(commit.id for commit in last.measure.commits),
        goes_on=True,
        repeats=True,
        is_done=is_done,
    )


def item_of(
    loop: Loop, root: str, measures: Measures, burn: Burn, times: CommitTimes, now: float, quiet_after: int
) -> Item:
    audit, state, written = audit_of(loop.journal, measures, loop.directions), loop.state, times.written(loop.source)
    quiet, touched = _quiet(loop, burn, times, now, quiet_after), times.written(loop.source, loop.plan, loop.stop)
    detail = LoopDetail(loop=loop, audit=audit, quiet=quiet, waiting=_waiting(loop), written=written)
    findings, ended = (*_own_findings(loop), *audit.findings), state in (State.STOPPED, State.EXHAUSTED)
    if idle_days(touched, now) is not None:
        findings = as_notes(findings)
    elif ended and now - (written or now) > JUST_FINISHED_SECONDS:
        findings = as_notes(findings, but=(FALSE_EXHAUSTION,))
    unreadable = loop.source.problem is not None
    disputed = any(finding.code == FALSE_EXHAUSTION for finding in errors(findings))
    finished = ended and not disputed
    tone = Tone.ATTENTION if detail.quiet else _TONES.get(state, Tone.ATTENTION)
    last, since = audit.cycles[-1] if audit.cycles else None, age(now - written) if written else ""
    step = last and CurrentStep(
        id=f"cycle {last.cycle.number}", title=last.cycle.title, state=last.result, tone=last.tone
    )
    item = Item(
        key=Key(root, HARNESS, KIND, loop.name),
        title=_title(loop.journal),
        path=loop.source.path,
        state=UNREADABLE if unreadable else state.value,
        tone=Tone.BAD if unreadable or disputed else tone,
        detail=detail,
        need=_need(detail, findings),
        burn=burn,
        work=_work(loop, audit, burn),
        findings=findings,
        journals=(*loop.source.journal("Journal"), *loop.plan.journal("Plan"), *loop.roadmap),
        finished=finished,
        idle=state is State.NOT_STARTED,
        updated=written,
        badge="" if finished or not (last and since) else "just now" if since == "now" else f"{since} ago",
        strip=tuple(audit.tones[-_STRIP:]),
        step=None if finished else step,
        to_copy="/wf-auto-spark" if last and last.cycle.in_spark_mode else "/wf-auto",
    )
    return item if item.idle else aged(item, touched, times, now)
