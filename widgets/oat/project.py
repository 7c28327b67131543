"""The detail pane of an OAT project. What the journal says is drawn as a claim; only git earns a tick."""

from collections.abc import Sequence

from textual.content import Content

from ...models.board import Item, Tone
from ...models.findings import Place
from ...models.oat.anchors import group_of
from ...models.oat.detail import ProjectDetail
from ...models.oat.evidence import Proof
from ...models.oat.handled_reviews import CLEAN, PROCESSED, SUPERSEDED
from ...models.oat.markers import MarkerStatus
from ...models.oat.progress import Phase, ProgressStatus, Task
from ...models.oat.project import Project
from ...models.oat.reviews import PASSED, RECEIVED, ReviewRow
from ...models.oat.scopes import JOURNAL, PLAN
from ...models.wording import counted
from ..gauges import progress_bar
from ..ink import Ink, as_told, dotted, fit, ink, joined, toned
from ..review_sheets import draw_burn
from ..sheet import Sheet

_PROOF_MARK = {
    Proof.CONFIRMED: ("✓", Ink.GOOD, "git has the commit"),
    Proof.MISSING: ("✗", Ink.BAD, "git has no such commit"),
    Proof.REWRITTEN: ("~", Ink.MUTED, "replaced by a rebase or squash"),
    Proof.CANNOT_CHECK: ("?", Ink.MUTED, "cannot check"),
    Proof.CHECKING: ("…", Ink.MUTED, "checking"),
}
_TASK_TONE = {
    MarkerStatus.COMPLETED: Tone.GOOD,
    MarkerStatus.IN_PROGRESS: Tone.BUSY,
    MarkerStatus.FAILED: Tone.BAD,
    MarkerStatus.BLOCKED: Tone.BAD,
    MarkerStatus.PENDING: Tone.WAITING,
}
_REVIEW_TONE = {PASSED: Tone.GOOD, "fixes_added": Tone.BUSY, "fixes_completed": Tone.BUSY, "pending": Tone.WAITING}
_REVIEW_WORDS = {
    RECEIVED: "written, and nobody has acted on its findings yet",
    CLEAN: "its file leaves nothing to fix",
    PROCESSED: "the journal has its receipt, or its file is archived",
    SUPERSEDED: "a later review took its place",
}
_NONE = ink("–", Ink.MUTED)
_SHORT = 7


def _commit(detail: ProjectDetail, digits: str | None) -> Content:
    if digits is None:
        return Content()
    mark, style, _ = _PROOF_MARK[proof := detail.proof(digits)]
    known = proof in (Proof.CONFIRMED, Proof.MISSING)
    return joined(ink(mark, style), ink(digits[:_SHORT], style if known else Ink.CLAIM))


def _anchors(detail: ProjectDetail, phase: Phase) -> Content:
    if not phase.anchors:
        return _NONE
    base, head = (_commit(detail, sha.digits if sha else None) for sha in (phase.base, phase.head))
    return joined(base, ink("..", Ink.MUTED), head)


def _legend(detail: ProjectDetail, shas: Sequence[str]) -> Content:
    evidence, proofs = detail.evidence, {detail.proof(sha) for sha in shas}
    why = evidence.no_git or ("a shallow clone" if evidence.shallow else "finished work may be squashed")
    return dotted(
        *(
            joined(ink(mark, style), ink(f" {words}: {why}" if proof is Proof.CANNOT_CHECK else f" {words}", Ink.MUTED))
            for proof, (mark, style, words) in _PROOF_MARK.items()
            if proof in proofs
        )
    )


def _progress(project: Project) -> Content:
    progress = project.progress
    if progress is None:
        return Content()
    unit = "phases accepted" if project.mode.counts_phases else "tasks done"
    count = joined(ink(f"{progress.done}/{progress.total}", Ink.STRONG), ink(f" {unit}", Ink.CLAIM))
    differs = project.strict_done != progress.done
    strict = ink(f"OAT counts {project.strict_done}", Ink.ATTENTION) if differs else ""
    if project.pending_phases:
        return dotted(count, strict)
    return joined(progress_bar(progress, 16), dotted(count, strict), gap="  ")


def _summary(project: Project, sheet: Sheet) -> None:
    state = project.state
    sheet.field(
        "project",
        dotted(
            f"{project.mode} mode" if state.readable else "",
            project.home.scope or "",
            f"promoted from {project.promoted_from}" if project.promoted_from else "",
            f"{state.milestone} {state.milestone_status or ''}".strip() if state.milestone else "",
        ),
    )
    if progress := _progress(project):
        sheet.field("progress", progress)
    if pending := project.pending_phases:
        text = f"{counted(len(pending), 'phase')} not in that count: {', '.join(pending)}"
        sheet.field("to plan", ink(text, Ink.ATTENTION))
    if project.current:
        says = f"the journal points at {project.pointer or 'nothing'}" if project.pointer != project.current else ""
        sheet.field("current", dotted(project.current, ink(says, Ink.MUTED)), target=project.pointer_place)
    if state.paused:
        sheet.field("paused", state.pause_reason or "no reason given")
    if state.pull_request:
        sheet.field("PR", ink(state.pull_request, Ink.CLAIM))


def _waiting(detail: ProjectDetail, sheet: Sheet) -> None:
    for blocker in detail.project.blockers:
        since = ink(f"since {blocker.since}", Ink.MUTED) if blocker.since else ""
        sheet.field("blocker", dotted(ink(f"✗ {blocker}", Ink.BAD), since), target=blocker.place)
    for review in detail.awaiting:
        said = toned(f"{review.scope} received".strip(), Tone.ATTENTION)
        sheet.field("review", dotted(said, ink(review.artifact or "", Ink.MUTED)), target=review.place)


def _name(project: Project, phase: Phase) -> Content:
    entry = phase.entry
    if entry and phase.standing is ProgressStatus.EXTRACTED:
        return ink(f"→ {entry.extracted_to}", Ink.MUTED)
    aside = f"corrects {entry.corrects}" if entry and entry.corrects else ""
    parallel = ink("∥" if len(group_of(phase.id, project.groups)) > 1 else "", Ink.ACCENT)
    return joined(parallel, ink(aside, Ink.MUTED), phase.heading.name, gap=" ")


def _executor(phase: Phase, width: int) -> Content:
    executor = phase.entry and phase.entry.executor
    if not executor:
        return _NONE
    # In a narrow column the id after the colon says more than the start of the role.
    name = executor.split()[0]
    name = name if len(name) <= width else name.rpartition(":")[2]
    return fit(ink(name, Ink.CLAIM), min(width, ink(name).cell_length))


def _phase_table(detail: ProjectDetail, current: Phase | None, sheet: Sheet) -> None:
    project = detail.project
    phases = [project.copies[phase.id].phase if phase.id in project.copies else phase for phase in project.phases]
    entries = [phase.entry for phase in phases if phase.entry]
    anchors = [sha.digits for phase in phases for _, sha in phase.anchors]
    columns = {
        "": [ink(phase.id, Ink.HEADING if current and phase.id == current.id else Ink.MUTED) for phase in phases]
    }
    if any(phase.milestone for phase in phases):
        columns["in"] = [ink(phase.milestone or "–", Ink.MUTED) for phase in phases]
    columns["phase"] = [_name(project, phase) for phase in phases]
    columns["status"] = [as_told(each.replace("-", " "), each.tone) for each in map(project.standing_of, phases)]
    if not project.mode.counts_phases:
        columns["tasks"] = [ink(f"{p.tasks_done.done}/{len(p.tasks)}") if p.tasks else _NONE for p in phases]
    if anchors:
        columns["base..head"] = [_anchors(detail, phase) for phase in phases]
    if project.mode.counts_phases and any(entry.executor for entry in entries):
        columns["executor"] = [_executor(phase, max(10, sheet.width - 84)) for phase in phases]
    parallel = any(len(group_of(phase.id, project.groups)) > 1 for phase in phases)
    sheet.heading("Phases", dotted(_legend(detail, anchors), ink("∥ in parallel" * parallel, Ink.MUTED)))
    rows = list(zip(*columns.values(), strict=True))
    sheet.table(list(columns), rows, targets=[project.place_of(phase) for phase in phases])
    if anchors:
        sheet.line(ink("base..head: a phase's anchors, the commits at which it began and ended", Ink.MUTED))
    if any(phase.standing is ProgressStatus.PROVISIONAL for phase in phases):
        sheet.line(ink("provisional: only sketched, and to be agreed before it starts", Ink.MUTED))
    for copy in project.copies.values():
        status = copy.phase.entry.status if copy.phase.entry else None
        said = joined(
            ink(copy.worktree, Ink.CODE),
            f" has {copy.phase.id} ",
            ink(f"{status or 'further on'}".replace("_", " "), Ink.CLAIM),
        )
        sheet.field("worktree", said, target=project.place_of(copy.phase))


def _task_row(detail: ProjectDetail, task: Task) -> list[Content]:
    status, commit = task.status, task.record and task.record.commit
    tone = _TASK_TONE.get(status, Tone.TENTATIVE) if status else Tone.WAITING
    return [
        ink(task.heading.id, Ink.HEADING if task.heading.written == detail.project.pointer else Ink.MUTED),
        ink(task.heading.title),
        as_told(status or ("no status" if task.record else "no record"), tone),
        _commit(detail, commit.digits if commit else None),
    ]


def _current_phase(detail: ProjectDetail, phase: Phase, sheet: Sheet) -> None:
    home = detail.project.home
    sheet.heading(phase.id, ink(phase.heading.name, Ink.STRONG))
    planned = Place(path=home.path(PLAN), line=phase.heading.line)
    for label, text in (("intent", phase.intent), ("exit", phase.exit_evidence)):
        if text:
            sheet.field(label, text, target=planned)
    if phase.entry and phase.entry.executor:
        sheet.field("executor", ink(phase.entry.executor, Ink.CLAIM))
    if phase.tasks:
        if phase.intent or phase.exit_evidence:
            sheet.blank()
        places = [
            Place(path=home.path(JOURNAL), line=task.record.heading.line)
            if task.record
            else Place(path=home.path(PLAN), line=task.heading.line)
            for task in phase.tasks
        ]
        sheet.table((), [_task_row(detail, task) for task in phase.tasks], targets=places)


def draw_overview(item: Item, sheet: Sheet) -> None:
    if isinstance(detail := item.detail, ProjectDetail):
        project, current = detail.project, detail.project.phase_in_hand
        if project.phases:
            sheet.steps([(phase.id, project.standing_of(phase).tone) for phase in project.phases])
            sheet.blank()
        _summary(project, sheet)
        if item.burn:
            draw_burn(sheet, item.burn)
        _waiting(detail, sheet)
        sheet.findings(item.findings)
        if project.phases:
            _phase_table(detail, current, sheet)
        if current:
            _current_phase(detail, current, sheet)
    else:
        sheet.findings(item.findings)
    sheet.notes(item.findings)


def _review_word(detail: ProjectDetail, review: ReviewRow) -> str:
    is_past = review.status == RECEIVED and review not in detail.awaiting
    return (review.handled or SUPERSEDED) if is_past else review.status


def _review_status(detail: ProjectDetail, review: ReviewRow) -> Content:
    if review in detail.awaiting:
        return toned(RECEIVED, Tone.ATTENTION)
    word = _review_word(detail, review)
    return as_told(word, _REVIEW_TONE.get(word, Tone.TENTATIVE))


def draw_reviews(item: Item, sheet: Sheet) -> None:
    detail = item.detail
    assert isinstance(detail, ProjectDetail)
    reviews = detail.project.reviews
    if not reviews:
        sheet.line(ink("The plan lists no reviews.", Ink.MUTED))
        return
    heads = [review.head for review in reviews if review.head]
    columns = {
        "scope": [
            joined(ink(review.scope, Ink.STRONG), ink("no row" * (not review.listed), Ink.MUTED), gap=" ")
            for review in reviews
        ],
        "type": [ink(f"{r.type} gate" if r.invocation == "gate" else r.type, Ink.MUTED) for r in reviews],
        "status": [_review_status(detail, review) for review in reviews],
    }
    if any(review.date for review in reviews):
        columns["date"] = [ink(review.date or "", Ink.MUTED) or _NONE for review in reviews]
    if heads:
        columns["head"] = [_commit(detail, review.head) or _NONE for review in reviews]
    names = [(review.artifact or "").removeprefix("reviews/").removeprefix("archived/") for review in reviews]
    if any(names):
        columns["artifact"] = [ink(name) or _NONE for name in names]
    waiting = ink(f"{len(detail.awaiting)} received and not acted on", Ink.ATTENTION) if detail.awaiting else ""
    sheet.heading("Reviews", dotted(waiting, _legend(detail, heads)))
    sheet.table(list(columns), list(zip(*columns.values(), strict=True)), targets=[review.place for review in reviews])
    sheet.blank()
    shown = {_review_word(detail, review) for review in reviews}
    for word in filter(shown.__contains__, _REVIEW_WORDS):
        sheet.line(ink(f"{word}: {_REVIEW_WORDS[word]}", Ink.MUTED))
