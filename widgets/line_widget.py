"""The base of the widgets that draw one line at a time."""

from itertools import pairwise

from rich.segment import Segment
from rich.style import Style as RichStyle
from textual.content import Content
from textual.strip import Strip
from textual.style import Style
from textual.widget import Widget


class _Palette(dict[str | Style, RichStyle]):
    """Each span's style as it shows on one base. `Content.render` would work that out again for each line."""

    def __init__(self, base: Style) -> None:
        super().__init__({"": base.rich_style})
        self.base = base

    def __missing__(self, style: str | Style) -> RichStyle:
        [(_, shown)] = Content(" ").stylize(style).render(self.base, end="")
        self[style] = shown.rich_style
        return shown.rich_style

    def segments(self, content: Content) -> list[Segment]:
        text, spans, done, found = content.plain, content.spans, 0, list[Segment]()
        if any(one.end > other.start for one, other in pairwise(spans)):
            return [Segment(part, style.rich_style) for part, style in content.render(self.base, end="")]
        for start, end, style in spans:
            found += (Segment(text[done:start], self[""]), Segment(text[start:end], self[style]))
            done = end
        return [each for each in (*found, Segment(text[done:], self[""])) if each.text]


class LineWidget(Widget):
    # By background, for as long as the widget's own style stays the same object.
    _palettes: tuple[Style, dict[str, _Palette]] | None = None

    def notify_style_update(self) -> None:
        self._palettes = None  # a theme may change the spans' colours alone
        super().notify_style_update()

    def strip_of(self, content: Content, background: str = "", width: int | None = None) -> Strip:
        """A line of content, as wide as the widget."""
        own = self.visual_style
        if self._palettes is None or self._palettes[0] is not own:
            self._palettes = (own, {})
        palettes = self._palettes[1]
        if background not in palettes:
            palettes[background] = _Palette(own + Style.parse(background) if background else own)
        palette, width = palettes[background], self.scrollable_content_region.width if width is None else width
        return Strip(palette.segments(content)).adjust_cell_length(width, palette[""])
