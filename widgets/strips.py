"""From lines of content to what the terminal takes. Textual's own way restyles each line for each frame."""

from functools import lru_cache
from typing import Any, NamedTuple, Self

from rich.segment import Segment
from textual.content import Content, Span
from textual.geometry import Region
from textual.strip import Strip
from textual.style import Style
from textual.widget import Widget


class Pen(NamedTuple):
    """All that a strip depends on beside its content. Asking the widget for it on every line adds up."""

    base: Style
    theme: str
    width: int
    # Blank cells on each side.
    left: int = 0
    right: int = 0

    def strip(self, content: Content, background: str = "") -> Strip:
        return _strip(content.plain, tuple(content.spans), background, self)


@lru_cache(maxsize=1000)
def _strip(text: str, spans: tuple[Span, ...], background: str, pen: Pen) -> Strip:
    """A strip remembers its escape sequences, so a line that comes back costs little."""
    base = pen.base + Style.parse(background) if background else pen.base
    parts = Content(text, list(spans), strip_control_codes=False).render(base, end="")
    line = Strip([Segment(part, style.rich_style) for part, style in parts])
    left, right = ([Segment(" " * cells, pen.base.rich_style)] * bool(cells) for cells in (pen.left, pen.right))
    return Strip(
        [*left, *line.adjust_cell_length(pen.width, base.rich_style), *right], pen.left + pen.width + pen.right
    )


class Penned(Widget):
    """Draws its lines with `pen`. Unless it has a border, they go to the compositor as they are."""

    def __init__(self, **options: Any) -> None:
        self.pen = Pen(Style(), "", 0)
        self._height = 0
        self._strips: dict[int, Strip] = {}
        super().__init__(**options)

    def refresh(self, *regions: Region, **options: Any) -> Self:
        stale = {y for region in regions for y in region.line_range} if regions else self._strips.keys()
        self._strips = {y: strip for y, strip in self._strips.items() if y not in stale}
        return super().refresh(*regions, **options)

    def render_lines(self, crop: Region) -> list[Strip]:
        outer, inner = self.region, self.scrollable_content_region
        pen = Pen(self.visual_style, self.app.theme, inner.width)
        if self.styles.border or inner.height != outer.height:
            self.pen = pen
            return super().render_lines(crop)
        pen = pen._replace(left=inner.x - outer.x, right=outer.right - inner.right)
        if (pen, outer.height) != (self.pen, self._height):
            self.pen, self._height, self._strips = pen, outer.height, {}
        for y in crop.line_range:
            if y not in self._strips:
                self._strips[y] = self.render_line(y)
        strips = [self._strips[y] for y in crop.line_range]
        for each in self.get_line_filters():
            strips = [strip.apply_filter(each, pen.base.background or self.colors[1]) for strip in strips]
        return strips if crop.width == outer.width else [strip.crop(crop.x, crop.right) for strip in strips]
