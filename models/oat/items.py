"""Projects and git's evidence, as rows of the board."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence

from ..board import UNREADABLE, CurrentStep, Item, Key, Need, Tone, Urgency
from ..burn import Burn, Dispatch
from ..findings import Finding, error, info, warning
from ..idle import IDLE, earliest, idle_days, idle_note
from ..wording import counted
from .authorship import self_approvals
from .detail import ProjectDetail
from .drift import MISREAD
from .evidence import Evidence, Proof
from .ladder import (
    ladder_of,
    unreviewed_findings,
)
from .progress import ProgressStatus
from .project import Project
from .records import commit_findings
from .relevance import for_today
from .reviews import awaiting
from .scopes import ARCHIVE, JOURNAL, Scope
from .state import LifecycleStage, Mode
from .work import work_of

HARNESS, KIND = "oat", "project"
_STAGE_WORDS = {LifecycleStage.PLAN: "planning", LifecycleStage.IMPLEMENT: "implementing"}


def item_ids(projects: Sequence[Project]) -> list[str]:
    """Each project's id: its slug, or `scope/slug` if shared. An archived copy never renames a live project."""
    everywhere = Counter(project.home.slug for project in projects)
    live = Counter(project.home.slug for project in projects if project.home.scope is not Scope.ARCHIVED)
    ids: list[str] = []
    for home in (project.home for project in projects):
        shared = (everywhere if home.scope is Scope.ARCHIVED else live)[home.slug] > 1
        name = f"{home.scope}/{home.slug}" if shared else home.slug
        ids.append(home.folder if name in ids else name)
    return ids


def _anchor_findings(detail: ProjectDetail) -> Iterator[Finding]:
    path = detail.project.home.path(JOURNAL)
    for phase in detail.project.phases:
        for label, sha in phase.anchors:
            proof, name = detail.proof(sha.digits), f"{phase.id}'s {label}"
            ignored = f"OAT will misread line {sha.line}: {name} must be a bare, full, lower-case SHA"
            if proof is Proof.MISSING:
                yield error("anchor-missing", f"git knows no commit {sha.digits[:12]}, {name}", path, sha.line)
            elif not sha.exact and proof is Proof.CONFIRMED:
                yield warning(MISREAD, f"{ignored}, {detail.evidence.commits[sha.digits]}", path, sha.line)
            elif not sha.exact and proof is Proof.CANNOT_CHECK:
                yield info(MISREAD, f"{ignored}; cannot check whether {sha.digits[:12]} is a commit", path, sha.line)


def _interruption(project: Project) -> Finding:
    if project.promoted_from:
        remedy = f"move {ARCHIVE} back over plan.md, then promote again"
    else:
        remedy = f"plan.md is still the brief, so delete {ARCHIVE} and promote again"
    return error("promotion-interrupted", f"a promotion was interrupted: {remedy}", project.home.path(ARCHIVE), 1)


def _more(entries: Sequence[object]) -> str:
    return f" (+{len(entries) - 1})" if len(entries) > 1 else ""


def _failed(project: Project) -> list[str]:
    return [phase.id for phase in project.phases if project.standing_of(phase) is ProgressStatus.FAILED]


def _need(detail: ProjectDetail) -> Need | None:
    if blockers := detail.project.blockers:
        return Need(urgency=Urgency.BLOCKED, reason=f"blocked: {blockers[0]}{_more(blockers)}")
    if failed := _failed(detail.project):
        return Need(urgency=Urgency.BLOCKED, reason=f"phase {failed[0]} failed{_more(failed)}")
    if gates := [gate for gate in detail.project.state.gates_in_force if gate.status == "blocked"]:
        return Need(urgency=Urgency.BLOCKED, reason=f"the {gates[0].kind} gate is blocked")
    if reviews := detail.awaiting:
        subject = reviews[0].scope if reviews[0].listed else reviews[0].artifact
        return Need(urgency=Urgency.EVALUATION, reason=f"review received: {subject}{_more(reviews)}")
    return None


def _state(project: Project) -> tuple[str, Tone]:
    state, progress = project.state, project.progress
    if not project.readable:
        return UNREADABLE, Tone.BAD
    if project.finished:
        return ("complete", Tone.GOOD) if state.complete else ("archived", Tone.WAITING)
    if not project.checked_out:
        return "no-checkout", Tone.WAITING
    if project.blockers:
        return "blocked", Tone.BAD
    if _failed(project):
        return "failed", Tone.BAD
    if state.paused:
        return "paused", Tone.WAITING
    if project.pending_phases:
        return "needs-tasks", Tone.WAITING
    if state.merged:
        return "merged", Tone.GOOD
    if state.pull_request_open:
        return "pr-open", Tone.BUSY
    if project.mode is Mode.FREESTYLE:
        return "active", Tone.BUSY
    if project.implemented:
        return "implemented", Tone.BUSY
    # state.md lags behind the journal. A scaffold's example task is not work, so only a finished one counts.
    started = project.mode.counts_phases and any(phase.standing is ProgressStatus.ACTIVE for phase in project.phases)
    stage = LifecycleStage.IMPLEMENT if started or (progress and progress.done) else state.stage
    return _STAGE_WORDS.get(stage, stage.value), Tone.BUSY if stage is LifecycleStage.IMPLEMENT else Tone.WAITING


def _badge(project: Project) -> str:
    if project.pending_phases:
        return f"+{counted(len(project.pending_phases), 'phase')}"
    return "" if project.finished else (project.current or "")[:12]


def _step(project: Project) -> CurrentStep | None:
    phase = None if project.finished else project.phase_in_hand
    if phase is None:
        return None
    return CurrentStep(
        id=phase.id,
        title=phase.heading.name,
        state=project.standing_of(phase).value,
        tone=project.standing_of(phase).tone,
    )


def _idle_days(project: Project, evidence: Evidence, burn: Burn | None, now: float) -> int | None:
    touched = earliest(evidence.touched.get(project.home.folder), project.updated)
    if touched is None or project.finished or project.copies:
        return None
    return idle_days(max([touched, *(each.last_active or 0.0 for each in (burn.dispatches if burn else ()))]), now)


def item_of(
    project: Project,
    key: Key,
    evidence: Evidence,
    now: float,
    burn: Burn | None = None,
    agents: Sequence[Dispatch] = (),
    yours: Collection[str] = (),
) -> Item:
    """A project's row. `agents` are all in the transcripts, and `yours` the phases accepted in the cockpit."""
    approvals = self_approvals(project, burn, agents) if burn and not project.finished else ()
    forged = [(phases, finding) for phases, finding in approvals if not all(phase in yours for phase in phases)]
    ladder = ladder_of(project, evidence.committed.get(project.home.folder)) if project.mode.counts_phases else ()
    detail = ProjectDetail(
        project=project,
        evidence=evidence,
        awaiting=awaiting(project.reviews, evidence.diverged),
        ladder=tuple(ladder),
        self_approved=frozenset(phase for phases, _ in forged for phase in phases),
        idle_days=_idle_days(project, evidence, burn, now),
    )
    findings = [*project.findings, *(finding for _, finding in forged)]
    if project.mode.counts_phases:
        findings += (*_anchor_findings(detail), *evidence.history.get(project.home.folder, ()))
        findings += () if project.finished else unreviewed_findings(project)
        if project.has_archive and key.id not in evidence.promoting:
            findings.append(_interruption(project))
    findings += commit_findings(
        project.phases, detail.proof, project.home.path(JOURNAL), strict=project.mode.counts_phases
    )
    idle = detail.idle_days is not None
    findings += [idle_note(detail.idle_days)] if detail.idle_days else []
    state, tone = _state(project)
    # A promoted project's tasks are all done at first: a bar would read as 100%.
    strip = project.mode.counts_phases or project.pending_phases
    return Item(
        key=key,
        title=project.home.slug,
        path=project.home.folder,
        state=state,
        tone=Tone.WAITING if idle and tone is Tone.BUSY else tone,
        detail=detail,
        need=None if project.finished or project.state.merged else _need(detail),
        progress=project.progress,
        findings=for_today(findings, project, idle=idle),
        journals=project.journals,
        finished=project.finished,
        archived=project.home.scope is Scope.ARCHIVED,
        idle=not project.finished and (idle or project.state.paused or project.state.merged or not project.checked_out),
        updated=project.updated,
        badge=IDLE if idle else _badge(project),
        burn=burn,
        work=work_of(project, burn.dispatches if burn else ()) if project.readable else None,
        step=None if idle else _step(project),
        shows_copies=bool(project.copies),
        strip=tuple(project.standing_of(phase).tone for phase in project.phases) if strip else (),
    )
