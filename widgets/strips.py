"""From lines of content to what the terminal takes. Textual's own way restyles each line for each frame."""

from dataclasses import dataclass
from functools import lru_cache
from typing import Any, Self

from rich.segment import Segment
from textual.content import Content, Span
from textual.geometry import Region
from textual.strip import Strip
from textual.style import Style
from textual.widget import Widget


@dataclass(frozen=True, eq=False)
class Pen:
    """All that a strip depends on beside its content. Asking the widget for it on every line adds up."""

    base: Style
    # It gives the names in a style their colours.
    theme: str
    width: int
    # The border and padding on each side.
    left: tuple[Segment, ...] = ()
    right: tuple[Segment, ...] = ()

    def strip(self, content: Content, background: str = "") -> Strip:
        return _strip(content.plain, tuple(content.spans), background, self)


# Equal pens are one pen, and so share their strips.
_pen = lru_cache(maxsize=100)(Pen)


@lru_cache(maxsize=1000)
def _strip(text: str, spans: tuple[Span, ...], background: str, pen: Pen) -> Strip:
    """A strip remembers its escape sequences, so a line that comes back costs little."""
    base = pen.base + Style.parse(background) if background else pen.base
    parts = Content(text, list(spans), strip_control_codes=False).render(base, end="")
    line = Segment.adjust_line_length(
        [Segment(part, style.rich_style) for part, style in parts], pen.width, base.rich_style
    )
    return Strip([*pen.left, *line, *pen.right])


class Penned(Widget):
    """Its `render_line` draws with `pen`, and those lines go to the compositor as they are. Textual draws the frame."""

    def __init__(self, **options: Any) -> None:
        self.pen = Pen(Style(), "", 0)
        # By the line of the content; those of the border lie outside its range.
        self._strips: dict[int, Strip] = {}
        self._drawn_for: object = None
        super().__init__(**options)

    def refresh(self, *regions: Region, **options: Any) -> Self:
        for y in (y for region in regions for y in region.line_range):
            self._strips.pop(y, None)
        if not regions:
            self._drawn_for = None
        return super().refresh(*regions, **options)

    def _framed_by_textual(self, y: int) -> Strip:
        return super().render_lines(Region(0, y, self.region.width, 1))[0]

    def _start_again(self, inner: Region) -> None:
        self.pen, self._strips = _pen(self.visual_style, self.app.theme, inner.width), {}
        sample = self._framed_by_textual(inner.y)
        sides = (tuple(sample.crop(0, inner.x)), tuple(sample.crop(inner.right)))
        self.pen = _pen(self.pen.base, self.pen.theme, inner.width, *sides)

    def render_lines(self, crop: Region) -> list[Strip]:
        outer = self.region
        inner = self.scrollable_content_region.translate(-outer.offset)
        if (drawing_for := (outer.size, inner, self.app.theme)) != self._drawn_for:
            self._start_again(inner)
            self._drawn_for = drawing_for
        lines = range(crop.y - inner.y, crop.bottom - inner.y)
        for y in lines:
            if y not in self._strips:
                self._strips[y] = self.render_line(y) if 0 <= y < inner.height else self._framed_by_textual(y + inner.y)
        strips = [self._strips[y] for y in lines]
        for each in self.get_line_filters():
            strips = [strip.apply_filter(each, self.background_colors[1]) for strip in strips]
        return strips if crop.width == outer.width else [strip.crop(crop.x, crop.right) for strip in strips]
