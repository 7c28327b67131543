"""A promotion as one plan: its edits in OAT's write order, and what the lead should know first."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from itertools import count

from ...edits import Edit, Plan
from ...errors import Refused
from ...forms import Fact
from ...frontmatter import with_settings
from ...markdown import fence_for
from ...wording import counted, listed
from ...yaml_data import BadData
from ..progress import Phase, ProgressStatus
from ..scopes import ARCHIVE, DISCOVERY, JOURNAL, Scope
from ..state import MODE_KEY, Mode
from .discovery import QUICK_START, discovery_text
from .journal_edits import corrections, evidence_task_id, head_of, journal_edit
from .quick_plan import carries_records, is_historical, quick_plan_text
from .refusals import (
    TEMPLATE,
    Candidate,
    Read,
    frontmatter_of,
    is_taken,
    needs_evidence_task,
    optional_file,
)

_DELIVERY_KEYS = ("oat_deliveries", "oat_milestone_gates", "oat_goal_outcome_audit")


@contextmanager
def _refusing_as(code: str, path: str) -> Iterator[None]:
    try:
        yield
    except BadData as problem:
        raise Refused(code, f"{path}:{problem.line}: {problem}") from None


def _delivery_history(candidate: Candidate) -> str:
    state, lines = frontmatter_of(candidate.state_file), candidate.state_file.text.split("\n")
    keys = (
        "\n".join(lines[number - 1] for number in state.span(key)).rstrip() if key in state.lines else f"{key}: null"
        for key in _DELIVERY_KEYS
    )
    history = "\n".join(keys)
    fence = fence_for(history)
    return (
        "## Delivery History (archived at promotion)\n\n"
        f"The goal's deliveries, gates and audit, as `state.md` had them.\n\n{fence}yaml\n{history}\n{fence}\n"
    )


def _archive_edit(candidate: Candidate) -> Edit:
    brief = candidate.plan_file
    after = brief.appended(_delivery_history(candidate)).after if candidate.mode is Mode.GOAL else brief.raw
    return Edit(path=candidate.home.path(ARCHIVE), before=None, after=after)


def _discovery_edits(candidate: Candidate, read: Read, date: str) -> list[Edit]:
    home = candidate.home
    with _refusing_as("template-unreadable", TEMPLATE):
        text = discovery_text(candidate.plan_file, candidate.template, home.slug, date)
    new, old = Edit.creating(home.path(DISCOVERY), text), optional_file(read, home.path(DISCOVERY))
    if old is None:
        return [new]
    names = (home.path(f"references/discovery-before-promotion{f'-{n}' if n > 1 else ''}.md") for n in count(1))
    saved = Edit(path=next(name for name in names if not is_taken(read, name)), before=None, after=old.raw)
    return [saved, Edit(path=new.path, before=old.raw, after=new.after)]


def _state_edit(candidate: Candidate, moment: datetime) -> Edit:
    settings = {
        MODE_KEY: Mode.QUICK.value,
        "oat_phase": "plan",
        "oat_phase_status": "in_progress",
        "oat_ready_for": QUICK_START,
        "oat_project_state_updated": moment.isoformat(timespec="milliseconds").replace("+00:00", "Z"),
    }
    state = candidate.state_file
    with _refusing_as("project-unreadable", state.path):
        return Edit(path=state.path, before=state.raw, after=with_settings(state, settings).raw)


def _notes(candidate: Candidate, files: list[str], *, commit: bool) -> Iterator[str]:
    home = candidate.home
    if files[0] != DISCOVERY:
        yield f"the existing {DISCOVERY} is saved as {files[0]}"
    if lines := sorted(corrections(candidate)):
        yield f"{JOURNAL} is corrected where OAT would misread it: line {listed([str(line) for line in lines], 10)}"
    copied = {task.heading.id for phase in candidate.phases if carries_records(phase) for task in phase.tasks}
    done = {record.heading.id for record in candidate.journal.records if record.completed}
    if left := sorted(done - copied):
        yield f"completed, but under no accepted or active phase, so kept in the journal alone: {listed(left, 10)}"
    if pending := candidate.pending_phases:
        yield f"{QUICK_START} still has to write tasks for {listed(pending, 10)}"
    if commit and home.scope is Scope.LOCAL:
        yield "nothing is committed: a local project is outside git"
    if home.scope is Scope.SYNCED:
        steps = "push" if commit else "commit and push"
        yield f"left to do: {steps} {home.folder} to refs/oat/projects/{home.slug} on origin; the cockpit never pushes"


def promotion_plan(candidate: Candidate, read: Read, now: float, *, commit: bool) -> Plan:
    """The plan for a promotion. state.md is written last: until then the project is still a brief."""
    home, moment = candidate.home, datetime.fromtimestamp(now, UTC)
    date = moment.date().isoformat()
    with _refusing_as("invalid-brief-plan", candidate.plan_file.path):
        quick_plan = candidate.plan_file.rewritten(quick_plan_text(candidate, date))
    edits = (
        *_discovery_edits(candidate, read, date),
        _archive_edit(candidate),
        *filter(None, [journal_edit(candidate, date)]),
        quick_plan,
        _state_edit(candidate, moment),
    )
    files = [edit.path.removeprefix(f"{home.folder}/") for edit in edits]
    committing = commit and home.scope is not Scope.LOCAL
    return Plan(
        summary=f"promoted {home.slug} to quick",
        edits=edits,
        notes=tuple(_notes(candidate, files, commit=commit)),
        commit_message=f"chore(oat): promote {home.slug} to quick" if committing else None,
        result={"status": "promoted", "reason": "promoted", "files": files},
    )


def _fate(candidate: Candidate, phase: Phase) -> Iterator[str]:
    if needs_evidence_task(phase):
        yield f"gets the done task {evidence_task_id(candidate, phase)} at {head_of(candidate, phase)[:7]}"
    if carries_records(phase):
        if done := phase.tasks_done.done:
            yield f"keeps {counted(done, 'done task')}"
        if historical := sum(map(is_historical, phase.tasks)):
            yield f"lists {counted(historical, 'historical record')}"
        if phase.standing is not ProgressStatus.ACCEPTED and (unfinished := sum(task.is_open for task in phase.tasks)):
            yield f"lists {counted(unfinished, 'open record')}"
    if phase.standing is not ProgressStatus.ACCEPTED:
        yield "needs tasks"


def promotion_facts(candidate: Candidate) -> list[Fact]:
    """One line for each phase: what becomes of it."""
    return [
        Fact(
            label=phase.id,
            claimed=phase.standing is ProgressStatus.ACCEPTED,
            text=f"{phase.standing}: {', '.join(_fate(candidate, phase))}",
            tone=phase.standing.tone,
        )
        for phase in candidate.phases
    ]
