"""Support for NO_COLOR. Textual's own gives shades of grey, which are still colours."""

from functools import lru_cache

from rich.color import Color as RichColour
from rich.segment import Segment
from rich.style import Style
from textual.color import Color
from textual.filter import LineFilter

from ..models.theme import Colours

_BRIGHT, _DIM = 0.5, 0.35


def _brightness(colour: RichColour | None, otherwise: float) -> float:
    return Color.from_rich_color(colour).brightness if colour and colour.triplet else otherwise


class NoColour(LineFilter):
    """Takes the colours of a dark theme away, and gives those that carry a meaning an attribute instead."""

    def __init__(self, colours: Colours) -> None:
        super().__init__()
        self._reversed = {colours.inks[name] for name in ("selected", "match")}
        self._underlined = {colours.inks[name] for name in ("selected-blurred", "added-word", "removed-word")}
        self._plain = lru_cache(1024)(self._without_colour)

    def _without_colour(self, style: Style) -> Style:
        ground = style.bgcolor.triplet.hex if style.bgcolor and style.bgcolor.triplet else ""
        # A bright background is a cursor or the focused button; a dark foreground is a ruler line.
        reverse = ground in self._reversed or _brightness(style.bgcolor, 0) > _BRIGHT
        dim = not reverse and _brightness(style.color, 1) < _DIM
        marks = Style(reverse=reverse or None, underline=ground in self._underlined or None, dim=dim or None)
        return style.without_color + marks + Style(meta=style.meta)

    def apply(self, segments: list[Segment], background: Color) -> list[Segment]:
        return [Segment(text, style and self._plain(style), control) for text, style, control in segments]
