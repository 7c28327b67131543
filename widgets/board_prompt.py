"""The board's `/`: it searches the open file, or else filters the lists. It replaces the key bar while open."""

from textual.widgets import Input

from .bars import KeyBar, Prompt
from .board_panes import BoardPanes


class BoardPrompt(Prompt):
    def __init__(self, panes: BoardPanes, key_bar: KeyBar) -> None:
        super().__init__()
        self._panes, self._key_bar = panes, key_bar
        self._searching = self.display = False

    def _show(self, shown: bool) -> None:
        self.display, self._key_bar.display = shown, not shown

    def open(self) -> None:
        self._searching = self._panes.detail.text.has_focus
        self.label.update("search" if self._searching else "filter")
        with self.input.prevent(Input.Changed):
            self.input.value = "" if self._searching else self._panes.filter
        self.input.cursor_position = len(self.input.value)
        self._show(True)
        if not self._searching:
            self.screen.remove_class("-reading")
        self.screen.set_focus(self.input)

    def cancel(self) -> None:
        self.input.value = ""
        self._apply("")
        self.on_input_submitted()

    def _apply(self, text: str) -> None:
        if self._searching:
            self.label.update("search" if self._panes.detail.text.search(text) else "no match")
        else:
            self._panes.set_filter(text.strip())

    def on_input_changed(self, event: Input.Changed) -> None:
        self._apply(event.value)

    def on_input_submitted(self) -> None:
        self._panes.focus_pane(self._panes.detail if self._searching else self._panes.list)
        self._show(False)

    def on_input_blurred(self) -> None:
        if self.screen.focused not in (None, self.input):
            self._show(False)
