"""The base of the widgets that draw one line at a time."""

from rich.segment import Segment
from textual.content import Content
from textual.strip import Strip
from textual.style import Style
from textual.widget import Widget


class LineWidget(Widget):
    def strip_of(self, content: Content, background: str = "") -> Strip:
        """A line of content, as wide as the widget."""
        base = self.visual_style + Style.parse(background) if background else self.visual_style
        strip = Strip([Segment(text, style.rich_style) for text, style in content.render(base, end="")])
        return strip.adjust_cell_length(self.scrollable_content_region.width, base.rich_style)
