"""Why a project cannot be promoted. The checks run in OAT's order, so both give the same reason."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

from ...document import Document, refuse_unclosed_fence
from ...errors import Refused, Unreadable
from ...frontmatter import Frontmatter, read_frontmatter
from ...markdown import Markdown
from ...wording import listed
from ...yaml_data import Data, text_of
from ..goal import DELIVERED
from ..journal import ProjectJournal, parse_journal
from ..markers import MarkerStatus, Sha
from ..plan import ProjectPlan, parse_plan
from ..progress import Phase, ProgressStatus, brief_phases
from ..scopes import ARCHIVE, JOURNAL, PLAN, STATE, Home, Scope
from ..state import Mode, State, parse_state

TEMPLATE = ".oat/templates/discovery.md"
_SETTLED_DELIVERIES = ("at_endpoint", "superseded")

# A file as it is now, or None; raises `Unreadable`.
Read = Callable[[str], Document | None]
# The full id of each commit that git knows, among some SHAs.
Resolve = Callable[[set[str]], Mapping[str, str | None]]


@dataclass(frozen=True)
class Candidate:
    """A project that has passed every check, with the bytes that it passed them on."""

    home: Home
    mode: Mode
    state_file: Document
    plan_file: Document
    journal_file: Document | None
    template: Document | None
    plan: ProjectPlan
    journal: ProjectJournal
    phases: tuple[Phase, ...]
    commits: Mapping[str, str | None]

    def full_sha(self, sha: Sha | None) -> str | None:
        return _full_sha(sha, self.commits)

    @property
    def pending_phases(self) -> list[str]:
        return [phase.id for phase in self.phases if phase.standing is not ProgressStatus.ACCEPTED]


def _full_sha(sha: Sha | None, commits: Mapping[str, str | None]) -> str | None:
    return None if sha is None else sha.digits if sha.full else commits.get(sha.digits)


def needs_evidence_task(phase: Phase) -> bool:
    """Whether an accepted phase lacks a done task, which it needs because quick mode counts tasks."""
    return phase.standing is ProgressStatus.ACCEPTED and not any(task.completed for task in phase.tasks)


def optional_file(read: Read, path: str, code: str = "project-unreadable") -> Document | None:
    try:
        return read(path)
    except Unreadable as problem:
        raise Refused(code, str(problem)) from None


def _required_file(read: Read, path: str) -> Document:
    document = optional_file(read, path)
    if document is None:
        raise Refused("project-unreadable", f"{path}: no such file")
    return document


def is_taken(read: Read, path: str) -> bool:
    try:
        return read(path) is not None
    except Unreadable:
        return True


def frontmatter_of(document: Document) -> Frontmatter:
    return read_frontmatter(Markdown(document.text, frontmatter=True), document.path)


def _check_goal(state: State, recovery: Data) -> None:
    if state.milestone_status != DELIVERED:
        milestone, status = state.milestone or "the milestone", state.milestone_status or "not started"
        raise Refused("goal-milestone-active", f"{milestone} is {status}; deliver it first")
    if isinstance(recovery, dict | list) or text_of(recovery):
        raise Refused("goal-recovery-pending", "a recovery is pending in oat_goal_recovery; settle it first")
    unsettled = [delivery.id for delivery in state.deliveries if delivery.status not in _SETTLED_DELIVERIES]
    if unsettled or not state.deliveries:
        message = f"not at its endpoint yet: {listed(unsettled)}" if unsettled else "the goal has no delivery yet"
        raise Refused("goal-delivery-unsettled", message, {"deliveries": unsettled})


def _checked_mode(state_file: Document, slug: str) -> Mode:
    state = parse_state(state_file)
    if not state.readable:
        raise Refused("project-unreadable", str(state.findings[0]))
    if state.mode is Mode.LITE:
        raise Refused("unsupported-mode", f"{slug} is a lite project, which only OAT itself can promote")
    if not state.mode.counts_phases:
        raise Refused("not-lite", f"{slug} is in {state.mode} mode; only a brief or a goal can be promoted")
    if state.mode is Mode.GOAL:
        _check_goal(state, frontmatter_of(state_file).values.get("oat_goal_recovery"))
    return state.mode


def examine(home: Home, target: str, read: Read, resolve: Resolve) -> Candidate:
    """Checks that a project can be promoted. Raises `Refused` with the first reason that applies."""
    if target != Mode.QUICK:
        raise Refused("unsupported-target", f"a project can be promoted only to quick, not to {target}")
    state_file, plan_file = _required_file(read, home.path(STATE)), _required_file(read, home.path(PLAN))
    mode = _checked_mode(state_file, home.slug)
    if is_taken(read, home.path(ARCHIVE)):
        raise Refused("brief-archive-exists", f"{home.path(ARCHIVE)} is there already, and would be overwritten")
    journal_file = optional_file(read, home.path(JOURNAL))
    journal = parse_journal(journal_file) if journal_file else ProjectJournal()
    if extracted := [phase for phase, entry in journal.phases.items() if entry.status is MarkerStatus.EXTRACTED]:
        raise Refused("extracted-phases", f"quick mode has no place for an extracted phase: {listed(extracted)}")
    plan = parse_plan(plan_file)
    if not any(phase.heading.exact for phase in plan.phases):
        raise Refused("invalid-brief-plan", f"{plan_file.path} has no `## Phase pNN: name` heading")

    phases = brief_phases(plan, journal, mode)
    commits = resolve({sha.digits for phase in phases for _, sha in phase.anchors if not sha.full})
    headless = [p.id for p in phases if needs_evidence_task(p) and not _full_sha(p.head, commits)]
    if headless:
        message = f"accepted with no completed record and no Head to stand in for one: {listed(headless, 10)}"
        raise Refused("missing-phase-head", message, {"phases": headless})
    if problem := frontmatter_of(plan_file).problem:
        raise Refused("invalid-brief-plan", str(problem))
    if home.scope in (None, Scope.ARCHIVED):
        raise Refused("scope-unresolved", f"{home.folder} is not in the shared, local or synced scope")
    template = optional_file(read, TEMPLATE, "template-unreadable")
    # Not one of OAT's: it would promote what it sees, and drop the phases or the records that the fence hides.
    refuse_unclosed_fence((*plan.findings, *journal.findings))
    return Candidate(home, mode, state_file, plan_file, journal_file, template, plan, journal, phases, commits)
