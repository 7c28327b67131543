"""Searching a view as you type."""

from typing import Protocol

from textual.widget import Widget
from textual.widgets import Input

from .bars import Prompt


class Searchable(Protocol):
    def search(self, text: str) -> bool: ...

    def find(self, step: int) -> bool: ...


class SearchBar(Prompt):
    """Hidden until it is opened. It gives the focus back to where it was."""

    def __init__(self, target: Searchable) -> None:
        super().__init__("search")
        self._target = target
        self._return_to: Widget | None = None
        self.display = False

    def open(self) -> None:
        self._return_to, self.display, self.input.value = self.screen.focused, True, ""
        self.screen.set_focus(self.input)

    def close(self) -> None:
        self.screen.set_focus(self._return_to)
        self.display = False

    def cancel(self) -> None:
        self._target.search("")
        self.close()

    def on_input_changed(self, event: Input.Changed) -> None:
        event.stop()
        self.label.update("search" if self._target.search(event.value) else "no match")

    def on_input_submitted(self, event: Input.Submitted) -> None:
        event.stop()
        self.close()
