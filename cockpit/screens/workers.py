"""The workers' track record."""

from asyncio import to_thread
from functools import partial
from typing import ClassVar

from textual import work
from textual.app import ComposeResult
from textual.binding import BindingType

from harness_cockpit.cockpit.core.backend import Backend
from harness_cockpit.cockpit.core.deciding.track_record import workers_record
from harness_cockpit.cockpit.screens.base import Dialog, tell
from harness_cockpit.cockpit.screens.keys import bindings
from harness_cockpit.models.board import Board
from harness_cockpit.models.errors import BadInput
from harness_cockpit.widgets.ink import ink
from harness_cockpit.widgets.lines import SheetView
from harness_cockpit.widgets.track_record import draw_track_record


class WorkersScreen(Dialog[None]):
    BINDINGS: ClassVar[list[BindingType]] = [*bindings("workers")]

    def __init__(self, backend: Backend, board: Board) -> None:
        super().__init__("Track record, by tier and class", "-tall")
        self._backend, self._board, self._sheet = backend, board, SheetView()
        self.frame.border_subtitle = ink(self.keys.fill("{down} {up} scroll · {close} closes"))

    def compose(self) -> ComposeResult:
        with self.frame:
            yield self._sheet

    @work(group="workers")
    async def on_mount(self) -> None:
        try:
            self._sheet.draw(partial(draw_track_record, await to_thread(workers_record, self._backend, self._board)))
        except BadInput as problem:
            tell(self.app, f"No track record: {problem}", trouble=True)
            self.dismiss(None)

    def action_workers(self) -> None:
        self.dismiss(None)
