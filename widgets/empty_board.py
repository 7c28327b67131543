"""What a folder with no agent's work shows."""

from collections.abc import Sequence

from textual.content import Content
from textual.widget import Widget

from .ink import Ink, fit, ink, joined


class EmptyBoard(Widget):
    def __init__(self, looks_for: Sequence[tuple[str, str]], demo_key: str) -> None:
        super().__init__()
        self._looks_for, self._demo_key = looks_for, demo_key
        self._unread: Sequence[str] = ()

    def show(self, unread: Sequence[str]) -> None:
        if unread != self._unread:
            self._unread = unread
            self.refresh()

    def _places(self, rows: int) -> list[Content]:
        """One line for each place, or only their names where the terminal is too short."""
        if len(self._looks_for) > rows:
            return [ink(", ".join(what for what, _ in self._looks_for) + ".", Ink.MUTED)]
        width = max(len(what) for what, _ in self._looks_for) + 2
        return [joined("  ", fit(ink(what, Ink.MUTED), width), ink(where, Ink.CODE)) for what, where in self._looks_for]

    def render(self) -> Content:
        above = [
            ink("No sessions or journals here yet", Ink.HEADING),
            *(ink(f"▲ {note}", Ink.ATTENTION) for note in self._unread),
            Content(),
            ink("Looked for, and still watching for:"),
        ]
        below = [
            Content(),
            ink("Start an agent in this folder, or open a repository where one has worked."),
            joined("Press ", ink(self._demo_key, Ink.HEADING), " to watch agents at work in the demo."),
        ]
        return Content("\n").join([*above, *self._places(self.size.height - len(above) - len(below)), *below])
