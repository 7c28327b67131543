"""The inputs of a form."""

from collections.abc import Sequence
from typing import ClassVar

from textual import events
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal
from textual.content import Content
from textual.message import Message
from textual.widget import Widget
from textual.widgets import Label, TextArea

from ..models.forms import YES, FieldKind, FormField
from ..models.wording import clean
from .ink import Ink, ink, joined

_NO = "no"


def text_input(text: str, placeholder: str = "") -> TextArea:
    area = TextArea(clean(text), compact=True, highlight_cursor_line=False, placeholder=ink(placeholder))
    # A blinking cursor would repaint an idle screen.
    area.cursor_blink = False
    area.move_cursor(area.document.end)
    return area


class Choice(Widget, can_focus=True):
    """One of a few words, side by side. Arrows, space or a first letter pick one."""

    BINDINGS: ClassVar[list[BindingType]] = [Binding("right,space", "step(1)"), Binding("left", "step(-1)")]

    class Changed(Message):
        pass

    def __init__(self, choices: Sequence[str], value: str) -> None:
        super().__init__()
        self._choices, self.value = choices, value

    def _parts(self) -> list[Content]:
        """The choices, spaced widely where there is room, so that each mark clearly belongs to the word after it."""
        spare = self.size.width - sum(len(choice) + 3 for choice in self._choices)
        gap = " " * max(0, min(2, spare // max(1, len(self._choices) - 1)))
        return [
            ink(f" ● {choice}{gap}", Ink.HEADING) if choice == self.value else ink(f" ○ {choice}{gap}", Ink.MUTED)
            for choice in self._choices
        ]

    def render(self) -> Content:
        return joined(*self._parts()).rstrip()

    def _pick(self, index: int) -> None:
        self.value = self._choices[index % len(self._choices)]
        self.refresh()
        self.post_message(self.Changed())

    def action_step(self, step: int) -> None:
        self._pick(self._choices.index(self.value) + step if self.value in self._choices else min(0, step))

    def on_key(self, event: events.Key) -> None:
        starts = [choice[0] for choice in self._choices]
        if event.character in starts:
            self._pick(starts.index(event.character))

    def on_click(self, event: events.Click) -> None:
        x = event.x
        for index, part in enumerate(self._parts()):
            if 0 <= x < part.cell_length:
                self._pick(index)
            x -= part.cell_length


class FieldRow(Horizontal):
    def __init__(self, field: FormField, value: str) -> None:
        super().__init__()
        self.field = field
        self.input: Choice | TextArea
        if field.kind is FieldKind.SWITCH:
            self.input = Choice((_NO, YES), value or _NO)
        else:
            self.input = Choice(field.choices, value) if field.choices else text_input(value, field.help)

    def compose(self) -> ComposeResult:
        yield Label(ink(self.field.label))
        yield self.input

    def fill(self, text: str) -> None:
        if text and isinstance(self.input, TextArea):
            self.input.insert(clean(text))

    @property
    def value(self) -> str:
        if isinstance(self.input, TextArea):
            return self.input.text
        return "" if self.field.kind is FieldKind.SWITCH and self.input.value == _NO else self.input.value
