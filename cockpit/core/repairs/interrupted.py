"""Actions that stopped part of the way: finding them, finishing them, rolling them back."""

import os
import time
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from ....models.board import Item
from ....models.edits import Edit, Plan
from ....models.errors import Refused, Unreadable
from ....models.findings import Finding, error
from ....models.half_written import WriteStage, reached
from ....models.log import ActionOutcome, LogEntry
from ...workspace.files import read_bytes
from ...workspace.git import TIME_LIMIT, GitError
from ...workspace.store import StoreError
from ...workspace.workspace import Workspace
from ...workspace.writes import staging_path
from ..action import Action, Request, Shortcut

INTERRUPTED, UNDO = "interrupted", "undo"


def _is_running(process: int) -> bool:
    try:
        os.kill(process, 0)
    except (ProcessLookupError, PermissionError):  # the store is per user, so another user's process is not the writer
        return False
    return True


def _found(workspace: Workspace, edit: Edit) -> bytes | None:
    try:
        return read_bytes(workspace.root, edit.path)
    except Unreadable:
        return edit.before


def _stage(workspace: Workspace, edit: Edit) -> WriteStage:
    """How far an edit got. A file changed beyond recognition counts as written; a lost decision is detected later."""
    found = reached(edit, _found(workspace, edit))
    return found.stage if found else WriteStage.WRITTEN


def _staged(workspace: Workspace, edit: Edit) -> str:
    """The path of the edit's temporary file. For a symlink it lies beside the link's target."""
    staged = staging_path(Path(os.path.realpath(workspace.root / edit.path)))
    return str(staged.relative_to(workspace.root) if staged.is_relative_to(workspace.root) else staged)


def _outcome(workspace: Workspace, edits: Sequence[Edit]) -> ActionOutcome:
    stages = {_stage(workspace, edit) for edit in edits}
    staged = any(os.path.lexists(workspace.root / _staged(workspace, edit)) for edit in edits)
    if staged or len(stages) > 1 or WriteStage.HALF_WRITTEN in stages:
        return ActionOutcome.INTERRUPTED
    return ActionOutcome.FAILED if WriteStage.NOT_BEGUN in stages else ActionOutcome.DONE


def _move_outcome(workspace: Workspace, entry: LogEntry) -> ActionOutcome:
    """A branch moves in one step, so it has or has not. The git that moves it may outlive the cockpit by a little."""
    assert entry.move
    with suppress(GitError):
        git, move = workspace.git(), entry.move
        tip = git.commit_id(f"refs/heads/{move.branch}") or ""
        if tip == move.new or (git.is_ancestor(move.old, move.new) and git.is_ancestor(move.new, tip)):
            return ActionOutcome.DONE
        return ActionOutcome.FAILED if time.time() - entry.at > TIME_LIMIT else entry.outcome
    return entry.outcome


def outcomes_in(workspace: Workspace, log: Sequence[LogEntry]) -> dict[int, ActionOutcome]:
    """Each entry's outcome. If the writer died before logging one, it is inferred from the files and logged."""
    logged = {entry.id: entry.outcome for entry in log}
    outcomes = dict(logged)
    for entry in log:
        if entry.outcome is ActionOutcome.INTERRUPTED or (
            entry.outcome is ActionOutcome.STARTED and not _is_running(entry.process)
        ):
            edits = workspace.store.plan_of(entry).edits
            outcomes[entry.id] = _move_outcome(workspace, entry) if entry.move else _outcome(workspace, edits)
        if entry.action == UNDO and entry.settles and outcomes[entry.id] is ActionOutcome.DONE:
            outcomes[entry.settles] = ActionOutcome.UNDONE
    if late := {
        entry: new for entry, new in outcomes.items() if new not in (logged.get(entry), ActionOutcome.INTERRUPTED)
    }:
        with suppress(StoreError):  # the next reading works it out again
            workspace.store.settle(late, patient=False)
    return outcomes


def interrupted_entries(workspace: Workspace, log: Sequence[LogEntry]) -> list[LogEntry]:
    """Entries whose writer died with only some files written. Other unfinished entries get their outcome logged."""
    outcomes = outcomes_in(workspace, log)
    return [entry for entry in log if outcomes[entry.id] is ActionOutcome.INTERRUPTED]


def interruption_finding(entry: LogEntry, item: Item) -> Finding:
    return error(INTERRUPTED, f"{entry.action} was interrupted: finish it or roll it back", item.path)


class _Recovery(Action):
    argument = "ITEM"
    acts_on = None

    def refusal(self, item: Item) -> Refused | None:
        if any(finding.code == INTERRUPTED for finding in item.findings):
            return None
        return Refused("not-interrupted", f"no action on {item.key.id} was interrupted")

    def _recover(self, request: Request, summary: str, outcome: ActionOutcome) -> Plan:
        workspace = request.workspace
        entries = [e for e in interrupted_entries(workspace, workspace.store.log()) if e.key == request.item.key]
        if not entries:
            raise Refused("not-interrupted", f"no action on {request.item.key.id} was interrupted")
        plan = workspace.store.plan_of(entries[-1])
        finishing = outcome is ActionOutcome.DONE
        wanted = [(e, e.after) for e in plan.edits] if finishing else [(e, e.before) for e in reversed(plan.edits)]
        edits = [remaining for edit, content in wanted for remaining in _remaining(workspace, edit, content)]
        update = {"summary": f"{summary}: {plan.summary}", "edits": tuple(edits), "settles": (entries[-1].id, outcome)}
        return plan.model_copy(update=update)


class FinishInterrupted(_Recovery):
    name = "finish"
    title = "Finish the interrupted action"
    help = "Write the files that an interrupted action had not reached."
    shortcuts = (Shortcut("finish", "F", "finish", "Finish an interrupted action"),)

    def plan(self, request: Request) -> Plan:
        return self._recover(request, "finished", ActionOutcome.DONE)


class RollBackInterrupted(_Recovery):
    name = "roll-back"
    title = "Roll back the interrupted action"
    help = "Restore the files that an interrupted action had written."
    shortcuts = (Shortcut("roll-back", "B", "roll back", "Roll back an interrupted action"),)

    def plan(self, request: Request) -> Plan:
        return self._recover(request, "rolled back", ActionOutcome.UNDONE)


def _remaining(workspace: Workspace, edit: Edit, wanted: bytes | None) -> list[Edit]:
    """The edits still needed for one file: removing its temporary copy, and the edit itself if it is not yet made."""
    staged = _staged(workspace, edit)
    leftover = read_bytes(workspace.root, staged)
    edits = [] if leftover is None else [Edit(path=staged, before=leftover, after=None)]
    found = read_bytes(workspace.root, edit.path)
    state = reached(edit, found)
    if state is None or (state.rest and wanted is None):
        by_hand = "put it right by hand" + f", and delete {staged}" * bool(edits)
        raise Refused("file-changed", f"{edit.path} was changed after the interruption; {by_hand}")
    whole = None if wanted is None else wanted + state.rest
    return edits if found == whole else [*edits, Edit(path=edit.path, before=found, after=whole)]
