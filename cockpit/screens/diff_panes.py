"""The panes of the diff screen, and moving in them. It reads and keeps nothing."""

from textual.app import ComposeResult
from textual.containers import Horizontal, Vertical
from textual.widgets import Static

from ...models.diff.layout import RowKind
from ...widgets.diff.files import CommitList, FileList
from ...widgets.diff.view import DiffView
from ...widgets.ink import ink
from ...widgets.lines import CursorView, LineView
from ..core.backend import Backend
from .base import tell
from .full_screen import FullScreen
from .keys import KeyGroup
from .paired import PositionChanged
from .searching import Searching

_SIDEWAYS = 16


class DiffPanes(FullScreen[None], Searching[None]):
    AUTO_FOCUS = "DiffView"
    FIRST_IN_HELP = KeyGroup.DIFF

    def __init__(self, backend: Backend) -> None:
        super().__init__(backend)
        self._top, self._facts = Static(classes="top"), Static(classes="facts")
        self._commits, self._files, self._view = CommitList(), FileList(), DiffView()
        self._facts.display = False
        self.search_in(self._view)

    def compose(self) -> ComposeResult:
        yield from (
            self._top,
            self._facts,
            Horizontal(Vertical(self._commits, self._files, classes="side"), self._view, classes="panes"),
            self.search_bar,
            self.key_bar,
        )

    def on_diff_view_moved(self) -> None:
        diff = self._view.file
        self._files.point_at(diff.path if diff else None)
        self._view.border_title = ink(diff.path if diff else "")
        self.post_message(PositionChanged())

    def on_cursor_view_moved(self, event: CursorView.Moved) -> None:
        self._view.go_to_file(str(event.view.cursor))

    def on_cursor_view_chosen(self) -> None:
        self.action_next_pane()

    def _step(self, kind: RowKind, step: int) -> None:
        if not self._view.step(kind, step):
            tell(self.app, f"This is the {'last' if step > 0 else 'first'} {kind.name.lower()}.")

    def action_next_hunk(self) -> None:
        self._step(RowKind.HUNK, 1)

    def action_previous_hunk(self) -> None:
        self._step(RowKind.HUNK, -1)

    def action_next_file(self) -> None:
        self._step(RowKind.FILE, 1)

    def action_previous_file(self) -> None:
        self._step(RowKind.FILE, -1)

    def action_right(self) -> None:
        self._view.shift_sideways(_SIDEWAYS)

    def action_left(self) -> None:
        self._view.shift_sideways(-_SIDEWAYS)

    def action_split(self) -> None:
        self._view.toggle_split()

    def action_fold(self) -> None:
        self._view.toggle_fold()

    def action_open(self) -> None:
        self._view.toggle_fold() if self._view.has_focus else self._enter(self._view)

    def action_next_pane(self) -> None:
        if self._files.has_focus and self._commits.display:
            self._enter(self._commits)
        else:
            self._enter(self._files if self._view.has_focus else self._view)

    def _enter(self, pane: LineView) -> None:
        self.set_class(pane is not self._view, "-listing")
        self.set_focus(pane)
