"""Actions that stopped between two files: finding them, finishing them, rolling them back."""

import os
from collections.abc import Sequence
from pathlib import Path

from harness_cockpit.cockpit.core.action import Action, Request, Shortcut
from harness_cockpit.cockpit.workspace.files import read_bytes
from harness_cockpit.cockpit.workspace.workspace import Workspace
from harness_cockpit.cockpit.workspace.writes import staging_path
from harness_cockpit.models.board import Item
from harness_cockpit.models.edits import Edit, Plan
from harness_cockpit.models.errors import Refused, Unreadable
from harness_cockpit.models.findings import Finding, error
from harness_cockpit.models.log import LogEntry, Outcome

INTERRUPTED = "interrupted"


def _is_running(process: int) -> bool:
    try:
        os.kill(process, 0)
    except (ProcessLookupError, PermissionError):  # the store is this user's, so another's process is not its writer
        return False
    return True


def _is_written(workspace: Workspace, edit: Edit) -> bool:
    try:
        return read_bytes(workspace.root, edit.path) != edit.before
    except Unreadable:
        return False


def interrupted_entries(workspace: Workspace, log: Sequence[LogEntry]) -> list[LogEntry]:
    """Entries whose writer is gone with some files written and some not. The others are settled here."""
    interrupted = []
    for entry in log:
        if entry.outcome is Outcome.INTERRUPTED or (
            entry.outcome is Outcome.STARTED and not _is_running(entry.process)
        ):
            edits = workspace.store.plan_of(entry).edits
            written = [_is_written(workspace, edit) for edit in edits]
            staged = any(staging_path(workspace.root / edit.path).exists() for edit in edits)
            if staged or (any(written) and not all(written)):
                interrupted.append(entry)
            else:
                workspace.store.settle({entry.id: Outcome.DONE if all(written) else Outcome.FAILED})
    return interrupted


def interruption_finding(entry: LogEntry, item: Item) -> Finding:
    return error(INTERRUPTED, f"{entry.action} was interrupted: finish it or roll it back", item.path)


class _Recovery(Action):
    argument = "ITEM"
    acts_on = None

    def refusal(self, item: Item) -> Refused | None:
        if any(finding.code == INTERRUPTED for finding in item.findings):
            return None
        return Refused("not-interrupted", f"no action on {item.key.id} was interrupted")

    def _recover(self, request: Request, summary: str, outcome: Outcome) -> Plan:
        workspace = request.workspace
        entries = [e for e in interrupted_entries(workspace, workspace.store.log()) if e.key == request.item.key]
        if not entries:
            raise Refused("not-interrupted", f"no action on {request.item.key.id} was interrupted")
        plan = workspace.store.plan_of(entries[-1])
        wanted = plan.edits if outcome is Outcome.DONE else [edit.reversed() for edit in reversed(plan.edits)]
        edits = [remaining for edit in wanted for remaining in _remaining(workspace, edit)]
        update = {"summary": f"{summary}: {plan.summary}", "edits": tuple(edits), "settles": (entries[-1].id, outcome)}
        return plan.model_copy(update=update)


class FinishInterrupted(_Recovery):
    name = "finish"
    title = "Finish the interrupted action"
    help = "Write the files that an interrupted action had not reached."
    shortcuts = (Shortcut("finish", "F", "finish", "Finish an interrupted action"),)

    def plan(self, request: Request) -> Plan:
        return self._recover(request, "finished", Outcome.DONE)


class RollBackInterrupted(_Recovery):
    name = "roll-back"
    title = "Roll back the interrupted action"
    help = "Restore the files that an interrupted action had already written."
    shortcuts = (Shortcut("roll-back", "B", "roll back", "Roll back an interrupted action"),)

    def plan(self, request: Request) -> Plan:
        return self._recover(request, "rolled back", Outcome.UNDONE)


def _remaining(workspace: Workspace, edit: Edit) -> list[Edit]:
    """What is left to do for one file: removing a half-made copy of it, and the edit unless it is there."""
    staged = str(staging_path(Path(edit.path)))
    leftover = read_bytes(workspace.root, staged)
    edits = [] if leftover is None else [Edit(path=staged, before=leftover, after=None)]
    found = read_bytes(workspace.root, edit.path)
    if found not in (edit.before, edit.after):
        raise Refused("file-changed", f"{edit.path} was changed after the interruption; put it right by hand")
    return edits if found == edit.after else [*edits, edit]
