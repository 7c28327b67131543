"""The workers' track record."""

from asyncio import to_thread
from functools import partial
from typing import ClassVar

from textual import work
from textual.app import ComposeResult
from textual.binding import BindingType

from ...models.board import Board
from ...models.errors import BadInput
from ...widgets.ink import ink
from ...widgets.lines import SheetView
from ...widgets.track_record import draw_track_record
from ..core.backend import Backend
from ..core.deciding.track_record import workers_record
from .base import Dialog, tell
from .keys import bindings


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
