"""What a folder with no agent's work shows."""

from collections.abc import Sequence

from textual.content import Content
from textual.widget import Widget

from .ink import Ink, fit, ink, joined


class EmptyBoard(Widget):
    def __init__(self, looks_for: Sequence[tuple[str, str]], demo_key: str) -> None:
        super().__init__()
        self._looks_for, self._demo_key = looks_for, demo_key

    def render(self) -> Content:
        width = max(len(what) for what, _ in self._looks_for) + 2
        lines = [
            ink("No sessions or journals here yet", Ink.HEADING),
            Content(),
            ink("They show as soon as an agent starts in this folder. Watching for:"),
            Content(),
            *(joined("  ", fit(ink(what, Ink.MUTED), width), ink(where, Ink.CODE)) for what, where in self._looks_for),
            Content(),
            joined("Press ", ink(self._demo_key, Ink.HEADING), " to watch agents at work in the demo."),
        ]
        return Content("\n").join(lines)
