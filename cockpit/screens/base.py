"""What all screens share: moving in the focused view, telling the lead something, and the frame of a dialog."""

from collections.abc import Callable
from typing import Any, ClassVar, TypeVar

from textual.app import App, SuspendNotSupported
from textual.binding import BindingType
from textual.containers import Horizontal, Vertical
from textual.content import Content
from textual.events import Key
from textual.screen import ModalScreen, Screen
from textual.widget import Widget
from textual.widgets import Button, Label, Static

from ...models.board import Board
from ...models.errors import BadInput
from ...models.wording import clean
from ...widgets.ink import Ink, ink, joined
from ...widgets.lines import CursorView, LineView
from ...widgets.search_bar import Searchable
from ..core.backend import REMOTE
from ..core.history.observer import News
from .keys import KeyGroup, Keymap, bindings

Result = TypeVar("Result")
# Below this many columns, only one pane is shown at a time.
NARROW = 110


def keys_of(app: Any) -> Keymap:
    keys: Keymap = app.keys
    return keys


def tell(app: App[Any], message: str, *, trouble: bool = False) -> None:
    app.clear_notifications()
    app.notify(clean(message), severity="warning" if trouble else "information", markup=False)


def in_terminal(app: App[Any], work: Callable[[], Result]) -> Result | None:
    """Hands the terminal to another program while `work` runs."""
    if app.is_web:
        tell(app, f"No editor: {REMOTE}.", trouble=True)
        return None
    problem = "this terminal cannot be handed to an editor"
    try:
        with app.suspend():
            try:
                return work()
            except BadInput as fault:  # caught inside, or the screen would never come back
                problem = str(fault)
    except SuspendNotSupported:
        pass
    tell(app, problem, trouble=True)
    return None


class Movable(Screen[Result]):
    BINDINGS: ClassVar[list[BindingType]] = [*bindings(KeyGroup.MOVE)]

    def __init__(self) -> None:
        super().__init__()
        self.keys = keys_of(self.app)
        self._bindings = self.keys.rebound(self._bindings)

    @property
    def moving(self) -> LineView | None:
        """The view that the movement keys act on."""
        if isinstance(self.focused, LineView):
            return self.focused
        return next((view for view in self.query(LineView) if view.display), None)

    def _in_view(self, move: Callable[[LineView], None]) -> None:
        if view := self.moving:
            move(view)

    def movement_for(self, key: Key) -> str | None:
        """The action of a key that moves in the focused view."""
        moves = (each for each in self.keys.commands.values() if each.group is KeyGroup.MOVE and each.has(key))
        return next((each.name for each in moves), None) if isinstance(self.focused, LineView) else None

    def follow(self, board: Board) -> None:
        """Called with each new board, on every screen that is open."""

    def hear(self, news: News) -> None:
        """Called when the history has been brought up to date, on every screen that is open."""

    def find_in(self, view: Searchable, step: int) -> None:
        if not view.find(step):
            tell(self.app, self.keys.fill("No match. Press {filter} to search."), trouble=True)

    def action_open(self) -> None:
        if isinstance(self.focused, CursorView):
            self.focused.choose() if self.focused.current else self.focused.move(1)

    def action_down(self) -> None:
        self._in_view(LineView.action_scroll_down)

    def action_up(self) -> None:
        self._in_view(LineView.action_scroll_up)

    def action_page_down(self) -> None:
        self._in_view(LineView.action_page_down)

    def action_page_up(self) -> None:
        self._in_view(LineView.action_page_up)

    def action_top(self) -> None:
        self._in_view(LineView.action_scroll_home)

    def action_bottom(self) -> None:
        self._in_view(LineView.action_scroll_end)


def button(command: str, label: str, *, primary: bool = False) -> Button:
    made = Button(action=f"screen.{command}", compact=True, variant="primary" if primary else "default")
    # Textual ignores a press while the last one is still being shown.
    made.active_effect_duration = 0
    relabel(made, command, label)
    return made


def relabel(made: Button, command: str, label: str) -> None:
    made.label = joined(label, ink(keys_of(made.app)[command].shown_keys[0], "not bold"), gap="  ")
    made.refresh(layout=True)


class Dialog(Movable[Result], ModalScreen[Result]):
    BINDINGS: ClassVar[list[BindingType]] = [*bindings("submit", "close", priority=True), *bindings("quit")]

    def __init__(self, title: str, classes: str = "") -> None:
        super().__init__()
        self.frame = Vertical(classes=f"dialog {classes}")
        self.frame.border_title = ink(title)
        self._message = Static(classes="message")

    def bottom(self, *buttons: Button, hint: str = "") -> Widget:
        row = Horizontal(*buttons, Label(ink(hint), classes="hint"), classes="buttons")
        return Vertical(self._message, row, classes="bottom")

    def say(self, message: str | Content, style: Ink = Ink.BAD) -> None:
        """Shows a message above the buttons; an empty one hides the line."""
        self._message.update(ink(message, style) if isinstance(message, str) else message)
        self._message.set_class(bool(message), "-shown")

    def action_close(self) -> None:
        self.dismiss(None)

    def action_quit(self) -> None:
        self.action_close()

    def on_screen_suspend(self) -> None:
        self.add_class("-covered")

    def on_screen_resume(self) -> None:
        self.remove_class("-covered")
