"""The action log, and undo."""

from asyncio import to_thread
from collections.abc import Sequence
from datetime import datetime
from functools import partial
from pathlib import Path
from typing import Any, ClassVar

from textual import work
from textual.app import App, ComposeResult
from textual.binding import BindingType

from ...models.board import Key
from ...models.errors import BadInput, Refused
from ...models.log import ActionOutcome, LogEntry
from ...models.preview import unified_diff
from ...models.wording import clean
from ...widgets.ink import Ink, fit, ink, joined
from ...widgets.lines import CursorView
from ...widgets.painters import paint_diff
from ...widgets.sheet import Row
from ...widgets.text_view import TextView
from ..core.backend import Backend
from ..core.deciding.undo import carry_out_undo, last_actions, plan_undo
from ..core.repairs.interrupted import UNDO
from ..workspace.workspace import Workspace
from .base import Dialog, tell
from .decisions import why_read_only
from .keys import bindings
from .preview import PreviewScreen

_HEIGHT_WHEN_EMPTY = 7


async def undo(app: App[Any], backend: Backend, workspace: Workspace) -> None:
    """Takes back this person's own last decision. Call it from a worker."""
    try:
        if backend.read_only:
            raise Refused("read-only", why_read_only(backend))
        workspaces = backend.workspaces_of(Key(str(workspace.root), "", "", ""))
        entries = await to_thread(lambda: last_actions(workspaces, backend.who(workspace)))
        replan, write = partial(plan_undo, workspaces, entries), partial(carry_out_undo, backend)
        about = entries[0].summary if len(entries) == 1 else f"{len(entries)} decisions that were made together"
        preview = PreviewScreen(f"Undo · {about}", Path(entries[0].key.root), await to_thread(replan), replan, write)
    except (Refused, BadInput) as problem:
        of_another = isinstance(problem, Refused) and problem.code in ("not-yours", "decided-meanwhile")
        way_out = " `cockpit undo` takes back anyone's last." * (of_another and not backend.remote)
        tell(app, f"No undo: {problem}.{way_out}", trouble=True)
        return
    app.clear_notifications()
    if written := await app.push_screen_wait(preview):
        tell(app, f"Written. {written.summary}")


def _row(entry: LogEntry, action_width: int) -> Row:
    done = entry.outcome is ActionOutcome.DONE
    content = joined(
        ink(f"{datetime.fromtimestamp(entry.at):%b %d %H:%M}", Ink.MUTED),
        fit(ink(entry.action, Ink.ACCENT), action_width),
        ink("" if done else entry.outcome, Ink.ATTENTION),
        ink(entry.summary, Ink.PLAIN if done else Ink.MUTED),
        ink(entry.signature, Ink.MUTED),
        gap="  ",
    )
    return Row(content, entry.id, entry)


class LogScreen(Dialog[str]):
    """The action log, newest first, above what the selected action wrote. Returns UNDO if the lead asks to undo."""

    BINDINGS: ClassVar[list[BindingType]] = [*bindings("undo")]

    def __init__(self, workspace: Workspace) -> None:
        super().__init__("Action log", "-tall")
        self._workspace = workspace
        self._entries, self._diff = CursorView(classes="entries"), TextView(hanging=True)
        self.frame.border_subtitle = ink(self.keys.fill("{close} closes"))

    def compose(self) -> ComposeResult:
        with self.frame:
            yield from (self._entries, self._diff)

    @work(group="log")
    async def on_mount(self) -> None:
        try:
            log: Sequence[LogEntry] = await to_thread(self._workspace.store.log)
            nothing = "You have done nothing in this repository yet."
        except BadInput as problem:
            log, nothing = [], str(problem)
        if not log:
            self._entries.display, self.frame.styles.height = False, _HEIGHT_WHEN_EMPTY
            self._diff.show(clean(nothing).split("\n"))
            return
        hints = "tab goes to the diff · {undo} takes back your last · {close} closes"
        self.frame.border_subtitle = ink(self.keys.fill(hints))
        width = max(len(entry.action) for entry in log)
        self._entries.show([_row(entry, width) for entry in reversed(log)])
        self._entries.point_at_first()
        self.on_cursor_view_moved()

    @work(group="written", exclusive=True)
    async def on_cursor_view_moved(self) -> None:
        if (row := self._entries.current) and isinstance(entry := row.target, LogEntry):
            try:
                lines = await to_thread(lambda: unified_diff(self._workspace.store.plan_of(entry).edits))
            except BadInput as problem:
                lines = [str(problem)]
            self._diff.show(list(map(clean, lines)), paint_diff)

    def action_undo(self) -> None:
        self.dismiss(UNDO)
