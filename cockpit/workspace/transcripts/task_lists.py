"""The task lists that Claude Code keeps beside its transcripts, one file for each task."""

import os
from collections.abc import Sequence
from pathlib import Path

from msgspec.structs import replace

from ....models.burn import Dispatch
from ....models.transcripts.codex_lines import table_of, value_of
from ....models.transcripts.recorder import title_of
from ....models.transcripts.records import Todo
from ....models.wording import natural_order
from ..disk import open_regular

_MOST_TASKS, _MOST_BYTES = 100, 2**16


def _names(folder: Path) -> list[str]:
    try:
        return os.listdir(folder)  # noqa: PTH208 - only the names are wanted
    except OSError:
        return []


def _todo(path: Path) -> Todo | None:
    try:
        with open_regular(str(path)) as file:
            task = table_of(value_of(file.read(_MOST_BYTES)))
    except OSError:
        return None
    subject, status = task.get("subject"), str(task.get("status"))
    return Todo(path.stem, title_of(subject), status) if isinstance(subject, str) and status != "deleted" else None


class TaskLists:
    """Reads the task lists. A teammate's progress is in these files, and not in its lead's transcript."""

    def __init__(self, claude_folders: Sequence[Path]) -> None:
        self._homes = [folder / "tasks" for folder in claude_folders]
        self._listed: dict[str, tuple[Dispatch, Dispatch]] = {}

    def added_to(self, sessions: Sequence[Dispatch], since: float) -> tuple[Dispatch, ...]:
        """The sessions, with task lists added to those active after `since`. An unchanged one stays the same object."""
        folders = {name: home / name for home in self._homes for name in _names(home)}
        return tuple(self._with_list(each, folders) if (each.last_active or 0) > since else each for each in sessions)

    def _with_list(self, session: Dispatch, folders: dict[str, Path]) -> Dispatch:
        folder = folders.get(session.id) or folders.get(f"session-{session.id[:8]}")
        names = sorted((name for name in _names(folder) if name.endswith(".json")), key=natural_order) if folder else []
        todos = tuple(filter(None, (_todo(folder / name) for name in names[:_MOST_TASKS]))) if folder else ()
        if not todos or todos == session.turn.todos:
            return session
        known = self._listed.get(session.id)
        if not (known and known[0] is session and known[1].turn.todos == todos):
            listed = session.model_copy(update={"turn": replace(session.turn, todos=todos)})
            known = self._listed[session.id] = (session, listed)
        return known[1]
