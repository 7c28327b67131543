"""Compares the plan with the journal: each phase's and task's status, as intended and as OAT counts it."""

from collections import defaultdict
from collections.abc import Sequence
from enum import StrEnum

from ..board import Progress, Tone
from ..value import Value
from .grammar import PhaseHeading, TaskHeading, phase_of
from .journal import PhaseEntry, ProjectJournal, TaskRecord
from .markers import MarkerStatus, Sha
from .plan import PlannedPhase, PlannedTask, ProjectPlan
from .state import Mode


class ProgressStatus(StrEnum):
    ACCEPTED = "accepted"
    ACTIVE = "active"
    FAILED = "failed"
    PENDING = "pending"
    PROVISIONAL = "provisional"
    EXTRACTED = "extracted"
    # Only where tasks are counted: all of them are done; or a promotion left the phase to be planned.
    DONE = "done"
    NEEDS_TASKS = "needs-tasks"

    @property
    def settled(self) -> bool:
        return self in (ProgressStatus.ACCEPTED, ProgressStatus.DONE, ProgressStatus.EXTRACTED)

    @property
    def tone(self) -> Tone:
        return _TONES[self]


_TONES = {
    ProgressStatus.ACCEPTED: Tone.GOOD,
    ProgressStatus.ACTIVE: Tone.BUSY,
    ProgressStatus.FAILED: Tone.BAD,
    ProgressStatus.PENDING: Tone.WAITING,
    ProgressStatus.PROVISIONAL: Tone.TENTATIVE,
    ProgressStatus.EXTRACTED: Tone.TENTATIVE,
    ProgressStatus.DONE: Tone.GOOD,
    ProgressStatus.NEEDS_TASKS: Tone.WAITING,
}
_BY_STATUS = {
    MarkerStatus.COMPLETED: ProgressStatus.ACCEPTED,
    MarkerStatus.IN_PROGRESS: ProgressStatus.ACTIVE,
    MarkerStatus.FAILED: ProgressStatus.FAILED,
}


class Task(Value):
    """A planned task and its record, or, in a brief, a record alone."""

    heading: TaskHeading
    record: TaskRecord | None

    @property
    def status(self) -> MarkerStatus | None:
        return self.record.status if self.record else None

    @property
    def completed(self) -> bool:
        return self.status is MarkerStatus.COMPLETED

    @property
    def is_open(self) -> bool:
        return self.status in (MarkerStatus.PENDING, MarkerStatus.IN_PROGRESS)


class Phase(Value):
    heading: PhaseHeading
    standing: ProgressStatus
    intent: str = ""
    exit_evidence: str = ""
    entry: PhaseEntry | None
    tasks: tuple[Task, ...]
    milestone: str | None = None

    @property
    def is_revision(self) -> bool:
        return self.id.startswith("p-rev")

    @property
    def id(self) -> str:
        return self.heading.id

    @property
    def base(self) -> Sha | None:
        return self.entry.base if self.entry else None

    @property
    def head(self) -> Sha | None:
        return self.entry.head if self.entry else None

    @property
    def anchors(self) -> list[tuple[str, Sha]]:
        return [(label, sha) for label, sha in (("Base", self.base), ("Head", self.head)) if sha]

    @property
    def named_commits(self) -> set[str]:
        """Its anchors, and the commits of its records."""
        recorded = (task.record.commit for task in self.tasks if task.record)
        return {sha.digits for sha in (self.base, self.head, *recorded) if sha}

    @property
    def tasks_done(self) -> Progress:
        return Progress(done=sum(task.completed for task in self.tasks), total=len(self.tasks))


def standing_of(planned: PlannedPhase, entry: PhaseEntry | None, mode: Mode) -> ProgressStatus:
    """A phase's status. Extracted with a target comes first, then provisional, then whatever the journal says."""
    if mode is Mode.GOAL and entry and entry.status is MarkerStatus.EXTRACTED and entry.extracted_to:
        return ProgressStatus.EXTRACTED
    if planned.provisional:
        return ProgressStatus.PROVISIONAL
    return _BY_STATUS.get(entry.status, ProgressStatus.PENDING) if entry and entry.status else ProgressStatus.PENDING


def is_strictly_done(record: TaskRecord, journal: ProjectJournal) -> bool:
    exact = record.heading.exact and record.heading.line not in journal.crlf and len(record.status_lines) == 1
    return exact and record.completed and record.marker is not None and record.marker.exact


def _by_id(records: Sequence[TaskRecord], journal: ProjectJournal) -> dict[str, TaskRecord]:
    """One record for each id. A task that was tried twice is done if either try was, else as the later one says."""
    chosen: dict[str, TaskRecord] = {}
    for record in records:
        earlier = chosen.get(record.heading.id)
        if earlier is None or not earlier.completed or is_strictly_done(record, journal):
            chosen[record.heading.id] = record
    return chosen


def _with_rows(records: dict[str, TaskRecord], journal: ProjectJournal) -> dict[str, TaskRecord]:
    """Adds each task's last row, unless its own block says more than the scaffold's `pending`."""
    begun = {task: each for task, each in records.items() if each.status not in (None, MarkerStatus.PENDING)}
    return records | {row.heading.id: row for row in journal.rows} | begun


def _first_of_each(phases: Sequence[PlannedPhase]) -> dict[str, PlannedPhase]:
    first: dict[str, PlannedPhase] = {}
    for phase in phases:
        first.setdefault(phase.heading.id, phase)
    return first


def brief_phases(plan: ProjectPlan, journal: ProjectJournal, mode: Mode) -> tuple[Phase, ...]:
    tasks = defaultdict(list)
    for record in _by_id([each for each in journal.records if each.under == each.heading.phase], journal).values():
        tasks[record.under].append(Task(heading=record.heading, record=record))
    milestones = {phase: milestone.id for milestone in reversed(plan.milestones) for phase in milestone.phases}
    return tuple(
        Phase(
            heading=planned.heading,
            standing=standing_of(planned, journal.phases.get(phase), mode),
            intent=planned.intent,
            exit_evidence=planned.exit_evidence,
            entry=journal.phases.get(phase),
            tasks=tuple(tasks[phase]),
            milestone=milestones.get(phase) if mode is Mode.GOAL else None,
        )
        for phase, planned in _first_of_each(plan.phases).items()
    )


def _standing_by_tasks(tasks: Sequence[Task]) -> ProgressStatus:
    if all(task.completed for task in tasks):
        return ProgressStatus.DONE
    return (
        ProgressStatus.PENDING
        if all(task.status in (None, MarkerStatus.PENDING) for task in tasks)
        else ProgressStatus.ACTIVE
    )


def task_phases(plan: ProjectPlan, journal: ProjectJournal) -> tuple[Phase, ...]:
    """The phases of a plan that counts tasks. One with no tasks is left out, unless it is still to be planned."""
    records, planned = _with_rows(_by_id(journal.records, journal), journal), _first_of_each(plan.phases)
    headings = {phase: each.heading for phase, each in planned.items()}
    tasks: dict[str, dict[str, Task]] = defaultdict(dict)
    # A real heading goes before a fenced example that has its id.
    for task in sorted(plan.tasks, key=lambda task: task.fenced):
        if task.under and task.in_place:
            headings.setdefault(task.under.id, task.under)
            own = Task(heading=task.heading, record=records.get(task.heading.id))
            tasks[task.under.id].setdefault(task.heading.id, own)
    phases = []
    for heading in sorted(headings.values()):
        found = sorted(tasks[heading.id].values(), key=lambda task: task.heading.line)
        unplanned, described = heading.id in plan.pending_phases, planned.get(heading.id)
        if found or unplanned:
            phase = Phase(
                heading=heading,
                standing=ProgressStatus.NEEDS_TASKS if unplanned else _standing_by_tasks(found),
                intent=described.intent if described else "",
                exit_evidence=described.exit_evidence if described else "",
                entry=journal.phases.get(heading.id),
                tasks=tuple(found),
            )
            phases.append(phase)
    return tuple(phases)


def phases_of(plan: ProjectPlan, journal: ProjectJournal, mode: Mode) -> tuple[Phase, ...]:
    if mode is Mode.FREESTYLE:
        return ()
    return brief_phases(plan, journal, mode) if mode.counts_phases else task_phases(plan, journal)


def progress_of(phases: Sequence[Phase], mode: Mode) -> Progress | None:
    if mode.counts_phases:
        units = [
            phase.standing is ProgressStatus.ACCEPTED
            for phase in phases
            if phase.standing is not ProgressStatus.EXTRACTED
        ]
    else:
        units = [task.completed for phase in phases for task in phase.tasks]
    return Progress(done=sum(units), total=len(units)) if units else None


def _oat_sees(task: PlannedTask, plan: ProjectPlan) -> bool:
    headings = (task.heading, task.under)
    exact = all(each and each.exact and each.line not in plan.crlf for each in headings)
    return exact and task.in_place and task.cut_off_at is None


def strict_done(plan: ProjectPlan, journal: ProjectJournal, mode: Mode) -> int:
    """OAT's own count: exact lines only, and a repeated heading counts twice."""
    if not mode.counts_phases:
        done = {record.heading.id for record in journal.records if is_strictly_done(record, journal)}
        return sum(task.heading.id in done for task in plan.tasks if _oat_sees(task, plan))
    accepted = {phase for phase, entry in journal.phases.items() if entry.strict_status is MarkerStatus.COMPLETED}
    seen = (phase for phase in plan.phases if phase.heading.exact and phase.heading.line not in plan.crlf)
    return sum(phase.heading.id in accepted and not phase.strictly_provisional for phase in seen)


def resolve_pointer(pointer: str | None, phases: Sequence[Phase], milestone: str | None) -> str | None:
    """The phase that the pointer names if it is still open, else the first open one; in a goal, of its milestone."""
    in_scope = [phase for phase in phases if milestone and phase.milestone == milestone] or phases
    incomplete = [phase.id for phase in in_scope if not phase.standing.settled]
    named = phase_of(pointer)
    return named if named in incomplete else next(iter(incomplete), None)
