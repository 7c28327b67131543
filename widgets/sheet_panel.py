"""A short sheet that takes the height it needs."""

from collections.abc import Callable

from textual.content import Content
from textual.geometry import Size
from textual.widget import Widget

from .sheet import Sheet


class SheetPanel(Widget):
    DEFAULT_CSS = "SheetPanel { height: auto; }"

    def __init__(self, draw: Callable[[Sheet], None] = lambda _sheet: None) -> None:
        super().__init__()
        self._draw = draw

    def draw(self, draw: Callable[[Sheet], None]) -> None:
        self._draw = draw
        self.refresh(layout=True)

    def _lines(self, width: int) -> list[Content]:
        sheet = Sheet(width, 0.0)
        self._draw(sheet)
        return [row.content for row in sheet.rows]

    def get_content_height(self, container: Size, viewport: Size, width: int) -> int:
        return len(self._lines(width))

    def render(self) -> Content:
        return Content("\n").join(self._lines(self.size.width))
