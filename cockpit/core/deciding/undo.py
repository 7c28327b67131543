"""Taking back a repository's last action, or one person's. Actions that were one batch go together."""

import time
from collections.abc import Iterable, Sequence
from contextlib import suppress

from ....models.edits import BranchMove, Edit, Plan
from ....models.errors import Refused
from ....models.log import BATCH, ActionOutcome, LogEntry
from ....models.reversal import reversal
from ....models.value import Unvalidated
from ....models.wording import clock_time, counted, listed
from ...workspace.branches import branches_where
from ...workspace.git import Git, GitError
from ...workspace.workspace import Workspace
from ..backend import Backend
from ..repairs.interrupted import UNDO, outcomes_in
from .batch import Batch, BatchStep, PlannedWorkspace, carry_out_batch
from .messages import TO


def _in_force(workspace: Workspace) -> list[LogEntry]:
    """Oldest first, with an interrupted one marked so. An undo is not itself undone: the next one goes further back."""
    log = workspace.store.log()
    outcomes = outcomes_in(workspace, log)
    entries = (entry.model_copy(update={"outcome": outcomes[entry.id]}) for entry in log)
    return [
        e
        for e in entries
        if e.outcome is ActionOutcome.INTERRUPTED or (e.outcome is ActionOutcome.DONE and e.settles is None)
    ]


def last_actions(workspaces: Iterable[Workspace], who: str | None = None) -> list[LogEntry]:
    """Anyone's last action in a repository's checkouts, or that person's, with the rest of its batch; newest first."""
    workspaces = list(workspaces)
    log, later = sorted((e for each in workspaces for e in _in_force(each)), key=lambda e: -e.id), list[LogEntry]()
    for entry in log:
        if entry.outcome is ActionOutcome.INTERRUPTED:
            raise Refused("interrupted", f"{entry.action} on {entry.key.id} was interrupted: finish it or roll it back")
        if who not in (None, entry.who):
            later.append(entry)
            continue
        batch = (
            [each for each in log if each.fields.get(BATCH) == entry.fields[BATCH]]
            if BATCH in entry.fields
            else [entry]
        )
        keys = {each.key for each in batch}
        if on_top := next((each for each in later if each.key in keys or (each.move and len(batch) > 1)), None):
            # Theirs was made in the light of this one.
            raise Refused("decided-meanwhile", f"{on_top.who} has decided on top of yours: {on_top.summary}")
        return batch
    if later:
        raise Refused("not-yours", f"you have no decision to take back; the last one was made by {later[0].who}")
    raise Refused("nothing-to-undo", f"there is no action to undo in {workspaces[0].root}")


def _is_committed(workspace: Workspace, edit: Edit) -> bool:
    """Whether the edit's result is in HEAD of the checkout that holds the file, which may be a nested one."""
    file = workspace.root / edit.path
    with suppress(GitError):
        return edit.after is not None and Git(file.parent).contents("HEAD", [file.name]).get(file.name) == edit.after
    return False


def _move_back(git: Git, move: BranchMove) -> BranchMove:
    if git.commit_id(f"refs/heads/{move.branch}") != move.new:
        raise Refused("built-on", f"{move.branch} has moved since the landing")
    if pushed := branches_where(git, f"--contains={move.new}", among="refs/remotes"):
        raise Refused("built-on", f"the landing has been pushed to {listed(pushed)}")
    if built := [name for name in branches_where(git, f"--contains={move.new}") if name != move.branch]:
        raise Refused("built-on", f"{listed(built)} is built on the landing")
    return move.model_copy(update={"old": move.new, "new": move.old})


def _plan(workspace: PlannedWorkspace, entry: LogEntry) -> Plan:
    written = workspace.store.plan_of(entry)
    edits = tuple(reversal(edit, workspace.bytes_of(edit.path)) for edit in reversed(written.edits))
    workspace.planned |= {edit.path: edit.after for edit in edits}
    since = [edit.path for edit, was in zip(edits, reversed(written.edits), strict=True) if edit.before != was.after]
    notes = [f"this takes back the decision that {entry.who} made at {clock_time(entry.at, time.time())}"]
    notes += [f"{path} has changed since; all that others wrote stays" for path in since]
    if written.edits and _is_committed(workspace, written.edits[-1]):
        notes.append("it was committed, and the commit stays: the undo is left as an uncommitted change")
    if TO in entry.fields:
        notes.append("its message is taken back too, unless the agent has had it")
    move = _move_back(workspace.git(), entry.move) if entry.move else None
    if move:
        notes.append(f"{move.branch} goes back to {move.new[:8]}, and a landed branch that was removed is made again")
    return Plan(
        summary=f"undid {entry.action}: {entry.summary}",
        edits=edits,
        move=move,
        notes=tuple(notes),
        also_writable=written.also_writable,
        settles=(entry.id, ActionOutcome.UNDONE),
    )


class UndoPlan(Plan):
    """Shows all its steps as one change."""

    steps: Unvalidated[Sequence[BatchStep]]


def carry_out_undo(backend: Backend, plan: Plan) -> str:
    assert isinstance(plan, UndoPlan)
    carry_out_batch(backend, plan.steps)
    return plan.summary


def plan_undo(workspaces: Sequence[Workspace], entries: Sequence[LogEntry]) -> UndoPlan:
    """`entries` are from `last_actions`. Paths are from the first workspace that it writes in."""
    if last_actions(workspaces, entries[0].who) != entries:
        raise Refused("not-the-last", f"“{entries[0].summary}” is no longer the last action")
    planned = {str(each.root): PlannedWorkspace(each) for each in workspaces}
    steps = [BatchStep(entry.key, UNDO, _plan(planned[entry.key.root], entry)) for entry in entries]
    if len(steps) == 1:
        return UndoPlan(**dict(steps[0].plan), steps=steps)
    notes = tuple(dict.fromkeys(note for step in steps for note in step.plan.notes))
    summary = f"undid the decisions on {counted(len({entry.key for entry in entries}), 'item')}"
    return UndoPlan(summary=summary, edits=tuple(Batch("", steps).edits(entries[0].key.root)), notes=notes, steps=steps)
