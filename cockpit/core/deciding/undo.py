"""Taking back a repository's last action, or one person's."""

import time
from collections.abc import Iterable
from contextlib import suppress

from ....models.edits import Edit, Plan
from ....models.errors import Refused
from ....models.log import ActionOutcome, LogEntry
from ....models.reversal import reversal
from ....models.wording import clock_time
from ...workspace.files import read_bytes
from ...workspace.git import Git, GitError
from ...workspace.workspace import Workspace
from ..repairs.interrupted import outcomes_in


def last_action(workspace: Workspace, who: str | None = None) -> LogEntry:
    """The last action that can be undone, by `who` if given. Undos are skipped, so each one goes further back."""
    log = workspace.store.log()
    outcomes, later = outcomes_in(workspace, log), list[LogEntry]()
    for entry in reversed(log):
        if outcomes[entry.id] is ActionOutcome.INTERRUPTED:
            raise Refused("interrupted", f"{entry.action} on {entry.key.id} was interrupted: finish it or roll it back")
        if outcomes[entry.id] is not ActionOutcome.DONE or entry.settles is not None:
            continue
        if who not in (None, entry.who):
            later.append(entry)
        elif on_top := next((each for each in later if each.key == entry.key), None):
            # The other person's decision builds on this one.
            raise Refused("decided-meanwhile", f"{on_top.who} has decided on top of yours: {on_top.summary}")
        else:
            return entry.model_copy(update={"outcome": ActionOutcome.DONE})
    if later:
        raise Refused("not-yours", f"you have no decision to take back; the last one was made by {later[0].who}")
    raise Refused("nothing-to-undo", f"there is no action to undo in {workspace.root}")


def last_to_act(workspaces: Iterable[Workspace]) -> Workspace:
    """Of a repository's worktrees, the one whose action an undo takes back."""

    def acted(workspace: Workspace) -> float:
        with suppress(Refused):
            return last_action(workspace).at
        return 0.0

    return max(workspaces, key=acted)


def _is_committed(workspace: Workspace, edit: Edit) -> bool:
    """Whether the edit's result is in HEAD of the checkout that holds the file, which may be a nested one."""
    file = workspace.root / edit.path
    with suppress(GitError):
        return edit.after is not None and Git(file.parent).contents("HEAD", [file.name]).get(file.name) == edit.after
    return False


def plan_undo(workspace: Workspace, entry: LogEntry) -> Plan:
    if last_action(workspace, entry.who) != entry:
        raise Refused("not-the-last", f"“{entry.summary}” is no longer the last action")
    written = workspace.store.plan_of(entry)
    edits = tuple(reversal(edit, read_bytes(workspace.root, edit.path)) for edit in reversed(written.edits))
    since = [edit.path for edit, was in zip(edits, reversed(written.edits), strict=True) if edit.before != was.after]
    notes = [f"this takes back the decision that {entry.who} made at {clock_time(entry.at, time.time())}"]
    notes += [f"{path} has changed since; all that others wrote stays" for path in since]
    if written.edits and _is_committed(workspace, written.edits[-1]):
        notes.append("it was committed, and the commit stays: the undo is left as an uncommitted change")
    return Plan(
        summary=f"undid {entry.action}: {entry.summary}",
        edits=edits,
        notes=tuple(notes),
        also_writable=written.also_writable,
        settles=(entry.id, ActionOutcome.UNDONE),
    )
