"""One project, as its files have it. Git's evidence is added when it becomes an item."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from ..board import Journal, Progress
from ..document import Source
from ..findings import Finding, Place, error, errors, info, warning
from ..value import Value
from . import drift
from .anchors import FINAL, phases_named
from .copies import Copy, copies_ahead
from .goal import DELIVERED, MilestoneStanding, milestone_findings, milestone_standings
from .grammar import phase_of
from .handled_reviews import all_reviews
from .journal import ProjectJournal
from .plan import Passage, ProjectPlan
from .progress import (
    Phase,
    ProgressStatus,
    phases_of,
    progress_of,
    resolve_pointer,
    strict_done,
)
from .records import journal_findings
from .review_files import ReviewFile
from .reviews import ReviewRow
from .scopes import JOURNAL, PLAN, Home, Scope, SyncRecord
from .state import Blocker, LifecycleStage, Mode, State
from .validation import group_findings


@dataclass(frozen=True)
class ProjectFiles:
    home: Home
    state: Source[State]
    plan: Source[ProjectPlan]
    journal: Source[ProjectJournal]
    # By path.
    review_files: Mapping[str, ReviewFile] = field(default_factory=dict)
    has_archive: bool = False
    log: tuple[Journal, ...] = ()
    # The journal as other worktrees have it, by the worktree's name.
    copies: Sequence[tuple[str, Source[ProjectJournal]]] = ()

    @property
    def is_project(self) -> bool:
        """Whether the folder is a project. OAT needs a state.md with content, but one being rewritten keeps its row."""
        has_state = self.state.problem is not None or (self.state.value is not None and not self.state.value.empty)
        return has_state or self.plan.exists or self.journal.exists


class Project(Value):
    home: Home
    state: State = State()
    # Whether every file that the count rests on could be read.
    readable: bool = False
    # False for a synced project of which only the record is here.
    checked_out: bool = True
    phases: tuple[Phase, ...] = ()
    progress: Progress | None = None
    strict_done: int | None = None
    pointer: str | None = None
    pointer_place: Place | None = None
    # The resolved phase where phases count, else the journal's pointer.
    current: str | None = None
    promoted_from: str | None = None
    pending_phases: tuple[str, ...] = ()
    has_archive: bool = False
    blockers: tuple[Blocker, ...] = ()
    reviews: tuple[ReviewRow, ...] = ()
    groups: tuple[tuple[str, ...], ...] = ()
    milestones: tuple[MilestoneStanding, ...] = ()
    passages: tuple[Passage, ...] = ()
    approved: bool = False
    # By phase.
    copies: dict[str, Copy] = {}  # noqa: RUF012
    # What `validate-plan` reports.
    validation: tuple[Finding, ...] = ()
    findings: tuple[Finding, ...] = ()
    journals: tuple[Journal, ...] = ()
    updated: float | None = None

    @cached_property
    def code_reviews(self) -> dict[str, list[tuple[ReviewRow, bool]]]:
        """By phase: the reviews that cover it, each with whether it is of that phase alone."""
        found: dict[str, list[tuple[ReviewRow, bool]]] = defaultdict(list)
        for review in (review for review in self.reviews if review.type == "code" and review.listed):
            named = phases_named(review.scope, self.phases) or []
            for phase in named or [phase for phase in self.phases if phase.milestone == review.scope]:
                found[phase.id].append((review, len(named) == 1 and review.scope != FINAL))
        return dict(found)

    @property
    def phase_in_hand(self) -> Phase | None:
        named = (phase for phase in self.phases if phase.id == phase_of(self.current))
        return next(named, None) or next((phase for phase in self.phases if not phase.standing.settled), None)

    @property
    def phases_to_finalize(self) -> list[Phase]:
        """The phases that finalization waits for: in a goal, the active milestone's."""
        counted = [phase for phase in self.phases if phase.standing is not ProgressStatus.EXTRACTED]
        return [phase for phase in counted if phase.milestone and phase.milestone == self.state.milestone] or counted

    @property
    def undelivered_phases(self) -> list[Phase]:
        """The phases whose commits can be checked: a delivered milestone may have been squashed."""
        delivered = {milestone.id for milestone in self.milestones if milestone.state == DELIVERED}
        return [p for p in self.phases if p.milestone not in delivered and p.standing is not ProgressStatus.EXTRACTED]

    def standing_of(self, phase: Phase) -> ProgressStatus:
        """A phase's status as shown: a worktree's, if that is ahead."""
        return self.copies[phase.id].standing if phase.id in self.copies else phase.standing

    def place_of(self, phase: Phase) -> Place:
        if (copy := self.copies.get(phase.id)) and copy.phase.entry:
            return Place(path=copy.path, line=copy.phase.entry.heading.line)
        if phase.entry and phase.standing not in (
            ProgressStatus.PENDING,
            ProgressStatus.PROVISIONAL,
            ProgressStatus.NEEDS_TASKS,
        ):
            return Place(path=self.home.path(JOURNAL), line=phase.entry.heading.line)
        return Place(path=self.home.path(PLAN), line=phase.heading.line)

    def phase_at(self, place: Place | None) -> Phase | None:
        return next((phase for phase in self.phases if self.place_of(phase) == place), None)

    @property
    def mode(self) -> Mode:
        return self.state.mode

    @property
    def finished(self) -> bool:
        return self.state.complete or self.home.scope is Scope.ARCHIVED

    @property
    def implemented(self) -> bool:
        return self.progress is not None and self.progress.done == self.progress.total and not self.pending_phases

    @property
    def named_commits(self) -> set[str]:
        phases = (*self.phases, *(copy.phase for copy in self.copies.values()))
        heads = {review.head for review in self.reviews if review.head}
        return heads.union(*(phase.named_commits for phase in phases))


def _absences(files: ProjectFiles, state: State) -> list[Finding]:
    """Findings for missing files. Before implementation, a file that is not there yet gets no warning."""
    if not files.state.exists:
        return [error("unreadable", "there is no state.md, so OAT does not see this project", files.state.path)]
    findings = []
    if state.readable and state.mode is not Mode.FREESTYLE:
        due = state.stage is LifecycleStage.IMPLEMENT
        if not files.plan.exists:
            note = warning if due else info
            findings.append(note("plan-missing", "there is no plan.md, so nothing can be counted", files.plan.path))
        if not files.journal.exists:
            note = warning if due else info
            message = "there is no implementation.md, so no work is recorded"
            findings.append(note("journal-missing", message, files.journal.path))
    return findings


def _validation(files: ProjectFiles, state: State, plan: ProjectPlan, phases: Sequence[Phase]) -> tuple[Finding, ...]:
    """The plan's validation findings, in OAT's order: the groups are checked only once the grammar is valid."""
    found, path = [*errors(state.findings), *files.state.problems], files.plan.path
    found += plan.grammar if state.mode.counts_phases else ()
    if not errors(tuple(found)):
        found += milestone_findings(plan, phases, path) if state.mode is Mode.GOAL else ()
        found += group_findings(plan.groups, {phase.id for phase in phases}, path, plan.groups_line)
    return (*found, *(each for each in plan.findings if each.code in ("invalid-frontmatter", "crlf", "bom")))


def read_project(files: ProjectFiles) -> Project:
    home, sources = files.home, (files.state, files.plan, files.journal)
    state = files.state.value or State()
    plan, journal = files.plan.value or ProjectPlan(), files.journal.value or ProjectJournal()
    problems = [problem for source in sources for problem in source.problems]
    findings = [*problems, *_absences(files, state), *state.findings, *plan.findings, *journal.findings]

    mode, readable = state.mode, state.readable and not problems
    phases = phases_of(plan, journal, mode) if readable else ()
    strict = None
    if readable and files.plan.exists and mode is not Mode.FREESTYLE:
        strict = strict_done(plan, journal, mode)
        findings += drift.misread_findings(home, plan, journal, phases, mode, strict)
        if mode.counts_phases:
            findings += (*drift.brief_findings(home, journal, phases), *journal_findings(phases, files.journal.path))
        else:
            findings += drift.task_findings(home, plan, journal, phases)
        findings += filter(None, [drift.tally_finding(home, state, journal, phases)])

    validation = _validation(files, state, plan, phases)
    if readable and files.plan.exists:
        # Promotion leaves phases without tasks, and OAT's groups invalid until they are written.
        findings += (each for each in validation if each not in findings and not plan.pending_phases)
    copies = {(name, copy.path): phases_of(plan, copy.value, mode) for name, copy in files.copies if copy.value}
    blockers: dict[str, Blocker] = {}
    for blocker in (*state.blockers, *journal.blockers, *plan.blockers):
        blockers.setdefault(str(blocker), blocker)
    return Project(
        home=home,
        state=state,
        readable=readable,
        phases=phases,
        progress=progress_of(phases, mode),
        strict_done=strict,
        pointer=journal.pointer,
        pointer_place=Place(path=home.path(JOURNAL), line=journal.pointer_line) if journal.pointer_line else None,
        current=resolve_pointer(journal.pointer, phases, state.milestone) if mode.counts_phases else journal.pointer,
        promoted_from=plan.promoted_from,
        pending_phases=plan.pending_phases,
        has_archive=files.has_archive,
        blockers=tuple(blockers.values()),
        reviews=all_reviews(plan.reviews, files.review_files, journal.processed_reviews),
        groups=plan.groups,
        milestones=tuple(milestone_standings(plan, state)) if mode is Mode.GOAL else (),
        passages=plan.passages,
        approved=plan.approved,
        copies=copies_ahead(phases, copies),
        validation=validation,
        findings=tuple(findings),
        journals=(
            *files.journal.journal("Journal"),
            *files.plan.journal("Plan"),
            *files.state.journal("State"),
            *files.log,
        ),
        updated=max((source.modified for source in sources if source.modified), default=None),
    )


def absent_project(home: Home, source: Source[SyncRecord]) -> Project:
    """A synced project in a clone that has its record and not its checkout."""
    record = source.value or SyncRecord()
    problem = source.problem or record.problem
    ref = record.ref or f"refs/oat/projects/{home.slug}"
    # Every fresh clone starts so.
    absent = info("checkout-missing", f"its checkout is missing: the journals are on {ref}", source.path)
    return Project(
        home=home,
        state=State(complete=record.complete),
        readable=problem is None,
        checked_out=False,
        findings=(problem or absent,),
        journals=source.journal("Record"),
        updated=source.modified,
    )
