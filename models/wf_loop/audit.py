"""Checks a whole journal against its guards, once for each journal and its measures."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import takewhile
from typing import NamedTuple

from ..board import Tone
from ..findings import Finding, error, info, warning
from ..wording import counted, listed
from .cycle import Cycle, CycleResult, CycleVerdict
from .exhaustion import Condition, exhaustion_gate
from .guards import Guard, GuardCheck, GuardStatus, record_checks, shortfalls, size_checks
from .journal import CYCLES_KEPT, LoopJournal
from .measures import Measure, Measures
from .modes import Mode
from .scans import LEAST_SHARE
from .steering import Directions

# A breach is an error for this many cycles. The journal is permanent, so an old breach must not stay queued.
RECENT = 10
MOST_LISTED = 10
IDLE_CYCLES, WEAK_SPARKS, GATE_FAILURES = 5, 3, 5
IDLE_ALARM, WEAK_SPARK, CHECKPOINT_DUE = "idle-alarm", "weak-sparks", "checkpoint-due"
FALSE_EXHAUSTION = "false-exhaustion"
_RESULT_TONE = {
    CycleResult.ACCEPTED: Tone.GOOD,
    CycleResult.REVERTED: Tone.ATTENTION,
    CycleResult.BLOCKED: Tone.ATTENTION,
    CycleResult.REJECTED: Tone.WAITING,
    CycleResult.EMPTY: Tone.WAITING,
    CycleResult.OPEN: Tone.BUSY,
    CycleResult.UNSAID: Tone.TENTATIVE,
}


class AuditedCycle(NamedTuple):
    cycle: Cycle
    result: CycleResult
    measure: Measure | str
    checks: tuple[GuardCheck, ...]
    # Those of the checks that are broken or doubtful.
    off: tuple[GuardCheck, ...]
    tone: Tone

    @property
    def changed_nothing(self) -> bool:
        """Whether the cycle changed no file, according to git if it was measured, else to the record."""
        if isinstance(self.measure, Measure):
            return not self.measure.files
        return self.result in (CycleResult.EMPTY, CycleResult.REJECTED, CycleResult.BLOCKED)


@lru_cache(maxsize=CYCLES_KEPT)
def _by_its_record(cycle: Cycle, over: bool) -> tuple[CycleResult, tuple[GuardCheck, ...]]:
    """The result and checks that need only the record. Separate, so that git's answer does not redo them."""
    result = cycle.result(over=over)
    return result, tuple(record_checks(cycle, result))


@lru_cache(maxsize=CYCLES_KEPT)
def _judged(cycle: Cycle, over: bool, measure: Measure | str) -> AuditedCycle:
    result, on_record = _by_its_record(cycle, over)
    checks = (*size_checks(cycle, result, measure), *on_record)
    off = tuple(check for check in checks if check.is_off)
    tone = Tone.TENTATIVE if cycle.verdict is CycleVerdict.NEGLIGIBLE else _RESULT_TONE[result]
    return AuditedCycle(
        cycle, result, measure, checks, off, Tone.BAD if any(c.holds is GuardStatus.BROKEN for c in off) else tone
    )


@dataclass(frozen=True, eq=False)
class Audit:
    journal: LoopJournal
    directions: Directions
    cycles: Sequence[AuditedCycle]

    @cached_property
    def by_number(self) -> dict[int, AuditedCycle]:
        return {each.cycle.number: each for each in self.cycles}

    @cached_property
    def results(self) -> Counter[CycleResult]:
        return Counter(each.result for each in self.cycles)

    @cached_property
    def verdicts(self) -> Counter[CycleVerdict | None]:
        return Counter(each.cycle.verdict for each in self.cycles)

    @cached_property
    def tones(self) -> list[Tone]:
        return [each.tone for each in self.cycles]

    @cached_property
    def tally(self) -> Counter[tuple[Guard, GuardStatus]]:
        return Counter(check[:2] for each in self.cycles for check in each.checks)

    @cached_property
    def gate(self) -> tuple[Condition, ...]:
        return exhaustion_gate(self.journal)

    def _latest_first(self) -> Iterator[AuditedCycle]:
        return (each for each in reversed(self.cycles) if each.result is not CycleResult.OPEN)

    @cached_property
    def idle_run(self) -> int:
        return sum(1 for _ in takewhile(lambda each: each.changed_nothing, self._latest_first()))

    @cached_property
    def gate_failures(self) -> int:
        sparks = (each.cycle for each in self._latest_first() if each.cycle.text("value gate"))
        return sum(1 for _ in takewhile(shortfalls, sparks))

    @cached_property
    def last_checkpoint(self) -> int | None:
        held = (self.journal.checkpoint_after, self.directions.answered_after)
        return max((cycle for cycle in held if cycle is not None and cycle <= self.journal.last_number), default=None)

    @cached_property
    def weak_sparks(self) -> list[int]:
        """The negligible or reverted sparks since the lead last answered, which is the specification's only reset."""
        since, weak = self.directions.answered_after or 0, (CycleVerdict.NEGLIGIBLE, CycleVerdict.REVERTED)
        cycles = (each.cycle for each in self.cycles)
        return [cycle.number for cycle in cycles if cycle.verdict in weak and cycle.is_spark and cycle.number > since]

    @cached_property
    def checkpoint_due_after(self) -> int:
        """The cycle after which a checkpoint is due: the second, then every five or ten; in spark mode every ten."""
        if self.cycles and self.cycles[-1].cycle.in_spark_mode:
            return (self.last_checkpoint or 0) + 10
        return 2 if self.last_checkpoint is None else self.last_checkpoint + (10 if self.directions.seldom else 5)

    @cached_property
    def findings(self) -> tuple[Finding, ...]:
        running = not self.journal.mode.halted
        return (*self._exhaustion(), *(self._alarms() if running else ()), *self._breaches(), *self._weak_probes())

    def _exhaustion(self) -> Iterator[Finding]:
        if self.journal.mode is Mode.EXHAUSTED and self.journal.mark:
            place = self.journal.path, self.journal.mark.line
            if broken := [each.text for each in self.gate if each.holds is GuardStatus.BROKEN]:
                yield error(FALSE_EXHAUSTION, f"says exhausted, but {'; '.join(broken)}", *place)
            elif unknown := [each.text for each in self.gate[:2] if each.holds is GuardStatus.UNKNOWN]:
                yield info("exhaustion-unproven", f"says exhausted, but {'; '.join(unknown)}", *place)

    def _alarms(self) -> Iterator[Finding]:
        done = next(self._latest_first(), None)
        if done is None:
            return
        place = self.journal.path, done.cycle.line
        if self.idle_run >= IDLE_CYCLES:
            yield warning(IDLE_ALARM, f"idle: the last {self.idle_run:,} cycles changed nothing", *place)
        if len(self.weak_sparks) >= WEAK_SPARKS:
            which = listed([str(number) for number in reversed(self.weak_sparks)])
            yield warning(WEAK_SPARK, f"{len(self.weak_sparks):,} weak sparks: cycles {which}", *place)
        if self.gate_failures >= GATE_FAILURES:
            yield warning(WEAK_SPARK, f"{self.gate_failures:,} candidates in a row failed the Value Gate", *place)
        if done.cycle.number >= self.checkpoint_due_after:
            # WF-AUTO defines no line for a checkpoint that was held, so it may have been.
            yield info(CHECKPOINT_DUE, f"a checkpoint was due after cycle {self.checkpoint_due_after}", *place)

    def _breaches(self) -> Iterator[Finding]:
        """The findings for broken guards, newest first, with a limited number of each kind."""
        counts: dict[Guard, int] = defaultdict(int)
        for age, each in enumerate(reversed(self.cycles)):
            for check in each.off:
                counts[check.guard] += 1
                if counts[check.guard] <= MOST_LISTED:
                    doubted = warning if check.guard is Guard.VERIFY else info
                    make = info if age >= RECENT else error if check.holds is GuardStatus.BROKEN else doubted
                    yield make(
                        check.guard.value, f"cycle {each.cycle.number}: {check.text}", self.journal.path, check.line
                    )
        for guard, count in counts.items():
            if count > MOST_LISTED:
                more = counted(count - MOST_LISTED, "earlier cycle")
                yield info(guard.value, f"and the same in {more}", self.journal.path)

    def _weak_probes(self) -> list[Finding]:
        """Findings for weak scans, unless a sound scan of the same probes follows in the same cycle."""
        found: list[Finding] = []
        rerun_in: dict[str, int] = {}
        for cycle, scan in reversed(self.journal.scans):
            probes = [probe.lower() for probe in scan.selected] or [scan.strategy]
            if not scan.shortfall:
                rerun_in |= dict.fromkeys([*probes, scan.strategy], cycle)
            elif len(found) < MOST_LISTED and not any(rerun_in.get(probe) == cycle for probe in probes):
                name = f"{scan.strategy} scan".strip()
                message = f"a {name} has {scan.shortfall}, under {LEAST_SHARE}, and was not run again"
                found.append(info("weak-probe", message, self.journal.path, scan.line))
        return found


@lru_cache(maxsize=8)
def audit_of(journal: LoopJournal, measures: Measures, directions: Directions) -> Audit:
    # A pause may come in the middle of a cycle; the other halts come between two.
    in_hand = None if journal.mode in (Mode.CHECKPOINT, Mode.STOPPED, Mode.EXHAUSTED) else journal.last_number
    judged = [_judged(cycle, cycle.number != in_hand, measures.of(cycle.claim)) for cycle in journal.cycles]
    return Audit(journal, directions, judged)
