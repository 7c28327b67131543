"""Screens that replace the board until they are closed."""

from typing import ClassVar

from textual import events
from textual.binding import BindingType
from textual.widget import Widget

from ...models.board import Item
from ...widgets.bars import Hint, KeyBar
from ..core.backend import Backend
from .base import NARROW, Movable, Result
from .help import HelpScreen
from .keys import KeyGroup, bindings


class FullScreen(Movable[Result]):
    BINDINGS: ClassVar[list[BindingType]] = [*bindings("open", "back", "next_pane", "help", "quit")]
    FIRST_IN_HELP = KeyGroup.BOARD

    def __init__(self, backend: Backend) -> None:
        super().__init__()
        self.backend, self.key_bar = backend, KeyBar()

    def show_hints(self, *hints: Hint) -> None:
        self.key_bar.update(hints, [self.keys["help"].hint(), self.keys["back"].hint()])

    def on_resize(self, event: events.Resize) -> None:
        self.set_class(event.size.width < NARROW, "-narrow")

    async def on_key_bar_pressed(self, message: KeyBar.Pressed) -> None:
        await self.perform(message.name)

    async def perform(self, name: str) -> None:
        await self.run_action(name)

    def item_in_help(self) -> Item | None:
        """The item that can be decided on from this screen."""
        return None

    def action_help(self) -> None:
        self.app.push_screen(HelpScreen(self.backend, self.item_in_help(), self.FIRST_IN_HELP))

    def action_quit(self) -> None:
        self.dismiss(None)


class ListScreen(FullScreen[Result]):
    """A list, and a pane that describes its selected row. Going back leads from the pane to the list, then out."""

    @property
    def panes(self) -> tuple[Widget, Widget]:
        """The list, and what takes the focus beside it."""
        raise NotImplementedError

    def action_next_pane(self) -> None:
        rows, beside = self.panes
        reading = rows.has_focus
        self.set_class(reading, "-reading")
        self.set_focus(beside if reading else rows)

    def action_back(self) -> None:
        self.dismiss(None) if self.panes[0].has_focus else self.action_next_pane()
