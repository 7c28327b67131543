"""Where a project's files say something that OAT will misread, or that its other files contradict."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from ..board import Progress
from ..findings import Finding, info, warning
from ..wording import counted, listed
from .grammar import is_placeholder, phase_of
from .journal import ProjectJournal, StatedCount
from .markers import MarkerStatus
from .plan import ProjectPlan
from .progress import Phase, ProgressStatus, is_strictly_done, progress_of
from .scopes import JOURNAL, PLAN, STATE, Home
from .state import Mode, State

MISREAD = "oat-misreads"
_PHASE_HEADING = "a phase heading must read `## Phase pNN: name`"
_TASK_HEADING = "a task heading must read `### Task pNN-tNN: title`"
_NOT_DONE = (MarkerStatus.PENDING, MarkerStatus.IN_PROGRESS, MarkerStatus.FAILED, MarkerStatus.BLOCKED)

# File, line, and the rule that the line misses.
Miss = tuple[str, int, str]


def _brief_misses(plan: ProjectPlan, phases: Sequence[Phase]) -> Iterator[Miss]:
    for planned in plan.phases:
        if planned.provisional and not planned.strictly_provisional:
            yield PLAN, planned.provisional.line, "it must be exactly `**Provisional:** yes`"
    for entry in (phase.entry for phase in phases if phase.entry):
        yield from ((JOURNAL, heading.line, _PHASE_HEADING) for heading in entry.loose_headings)
        if (
            entry.marker
            and not entry.marker.exact
            and entry.status is not (entry.strict_status or MarkerStatus.PENDING)
        ):
            yield JOURNAL, entry.marker.line, f"it must be exactly `**Status:** {entry.status}`"


def _task_misses(plan: ProjectPlan, journal: ProjectJournal, phases: Sequence[Phase]) -> Iterator[Miss]:
    for line in filter(None, {planned.cut_off_at for planned in plan.tasks}):
        yield PLAN, line, "a phase heading ends the phase above it even inside a code fence"
    for task in (task for phase in phases for task in phase.tasks):
        if not task.heading.exact:
            yield PLAN, task.heading.line, _TASK_HEADING
        record = task.record
        if (
            record
            and record.marker
            and record.completed
            and not record.is_row
            and not is_strictly_done(record, journal)
        ):
            if not record.heading.exact:
                yield JOURNAL, record.heading.line, _TASK_HEADING
            if not record.marker.exact:
                yield JOURNAL, record.marker.line, "it must be exactly `**Status:** completed`"
            yield from ((JOURNAL, line, "a task may have only one Status line") for line in record.status_lines[1:])


def misread_findings(
    home: Home, plan: ProjectPlan, journal: ProjectJournal, phases: Sequence[Phase], mode: Mode, strict: int
) -> list[Finding]:
    """One finding for each rule that is missed, with all its lines."""
    misses = [(PLAN, phase.heading.line, _PHASE_HEADING) for phase in phases if not phase.heading.exact]
    misses += _brief_misses(plan, phases) if mode.counts_phases else _task_misses(plan, journal, phases)
    lines = defaultdict(list)
    for name, line, rule in sorted(misses):
        lines[name, rule].append(line)
    progress = progress_of(phases, mode)
    counts = f"counts {strict} done, not {progress.done}, and " if progress and progress.done != strict else ""
    findings = []
    for (name, rule), numbers in lines.items():
        where = f"line{'s' * (len(numbers) > 1)} {listed([str(number) for number in numbers], 40)}"
        findings.append(warning(MISREAD, f"OAT {counts}will misread {where}: {rule}", home.path(name), numbers[0]))
        counts = ""
    records = (task.record for phase in phases for task in phase.tasks if task.record and task.completed)
    if rows := [record.heading.line for record in records if record.is_row]:
        message = f"OAT does not count {counted(len(rows), 'task')} marked done only in a table or a list"
        findings.append(info("task-in-table", message, home.path(JOURNAL), min(rows)))
    return findings


def brief_findings(home: Home, journal: ProjectJournal, phases: Sequence[Phase]) -> list[Finding]:
    findings = []
    for phase in phases:
        entry, path = phase.entry, home.path(JOURNAL)
        if entry and (unknown := entry.unknown_status):
            message = f"could not read {phase.id}'s status `{unknown.value}`; OAT takes it as pending"
            findings.append(warning("status-unknown", message, path, unknown.line))
        elif (
            entry
            and entry.marker
            and entry.status is MarkerStatus.EXTRACTED
            and phase.standing is not ProgressStatus.EXTRACTED
        ):
            message = f"{phase.id} still counts: extraction needs a goal project and an `**Extracted to:**` line"
            findings.append(warning("status-ignored", message, path, entry.marker.line))
        elif (
            entry
            and entry.marker
            and entry.status is MarkerStatus.COMPLETED
            and phase.standing is ProgressStatus.PROVISIONAL
        ):
            message = f"{phase.id} is marked completed, but cannot count while the brief calls it provisional"
            findings.append(warning("status-ignored", message, path, entry.marker.line))
    for task in (record.heading for record in journal.records if record.under != record.heading.phase):
        message = f"the record {task.written} does not stand under phase {task.phase}, so it is not counted"
        findings.append(info("task-misplaced", message, home.path(JOURNAL), task.line))
    return findings


def task_findings(home: Home, plan: ProjectPlan, journal: ProjectJournal, phases: Sequence[Phase]) -> list[Finding]:
    findings, lines = [], {task.heading.line for phase in phases for task in phase.tasks}
    done = {record.heading.id for record in (*journal.records, *journal.rows) if record.completed}
    for task in plan.tasks:
        name, where = task.heading.written, (home.path(PLAN), task.heading.line)
        if not task.in_place:
            if not task.fenced:
                message = f"{name} does not stand under phase {task.heading.phase}, so it is not counted"
                findings.append((info if task.heading.id in done else warning)("task-misplaced", message, *where))
        elif task.heading.line not in lines:
            message = f"{name} is in the plan twice: it counts once here, and twice in OAT"
            findings.append(warning("task-duplicate", message, *where))
        elif task.fenced:
            findings.append(info("task-fenced", f"{name} is inside a code fence, and counts all the same", *where))
    return findings


def _counted(phase: Phase, mode: Mode) -> Progress:
    return (
        Progress(done=int(phase.standing is ProgressStatus.ACCEPTED), total=1)
        if mode.counts_phases
        else phase.tasks_done
    )


def _said_to_be_open(phase: Phase, mode: Mode) -> list[str]:
    """The phase, or its tasks, where a Status line says not done. A missing or unread record says nothing."""
    if mode.counts_phases:
        said = phase.entry and phase.entry.status and not is_placeholder(phase.entry.heading.name)
        return [phase.id] if said and not phase.standing.settled else []
    records = (task.record for task in phase.tasks if task.record and not is_placeholder(task.record.heading.title))
    return [record.heading.id for record in records if record.status in _NOT_DONE]


def _overstated(wrong: Sequence[StatedCount], phases: Sequence[Phase], mode: Mode) -> list[str]:
    """What is recorded as not done, although a hand-kept count takes it for done."""
    whole = [tally for tally in wrong if tally.done == tally.total]
    found = []
    for phase in phases:
        # A count that is smaller than the plan's was written before more work was added.
        sizes = {phase.id: _counted(phase, mode).total, None: sum(_counted(each, mode).total for each in phases)}
        if any(tally.phase in sizes and tally.done >= sizes[tally.phase] for tally in whole):
            found += _said_to_be_open(phase, mode)
    return found


def tally_finding(home: Home, state: State, journal: ProjectJournal, phases: Sequence[Phase]) -> Finding | None:
    """One finding for all the hand-kept counts that disagree with the plan and the Status lines.

    They are usually just behind, so it warns only where one calls work done that its own record does not.
    """
    mode, progress = state.mode, progress_of(phases, state.mode)
    if progress is None:
        return None
    actual: dict[str | None, Progress] = {None: progress}
    actual |= {phase.id: _counted(phase, mode) for phase in phases if phase.standing is not ProgressStatus.EXTRACTED}
    # A promoted journal still tallies phases, which says nothing about tasks.
    wrong = [
        tally
        for tally in journal.tallies
        if tally.of_phases == mode.counts_phases
        and tally.phase in actual
        and actual[tally.phase] != Progress(done=tally.done, total=tally.total)
    ]
    said = [f"its total says {tally.done}/{tally.total}" for tally in wrong if tally.phase is None]
    if rows := [f"{tally.phase} {tally.done}/{tally.total}" for tally in wrong if tally.phase]:
        said.append(f"its overview says {listed(rows)}")
    pointers = [phase_of(each) if mode.counts_phases else each for each in (state.pointer, journal.pointer)]
    stale = state.pointer and journal.pointer and pointers[0] != pointers[1]
    pointing = f"state.md points at {state.pointer}, the journal at {journal.pointer}" if stale else ""
    if said:
        counts = f"the journal's records give {progress.done}/{progress.total} of the plan, but {' and '.join(said)}"
        unread = not mode.counts_phases and not any(task.status for phase in phases for task in phase.tasks)
        if unread and any(tally.done for tally in wrong):
            counts = f"could not read which tasks are done: {counts}"
        still_open = _overstated(wrong, phases, mode)
        parts = (f"{listed(still_open)} not recorded as done" * bool(still_open), counts, pointing)
        note = warning if still_open else info
        return note("totals-disagree", "; ".join(filter(None, parts)), home.path(JOURNAL), wrong[0].line)
    return info("totals-disagree", pointing, home.path(STATE), state.pointer_line) if pointing else None
