"""The default tab, for an item whose harness has no views."""

from ..models.board import Item
from .gauges import progress_line
from .ink import as_told
from .review_sheets import draw_burn
from .sheet import Sheet, View


def _draw(item: Item, sheet: Sheet) -> None:
    sheet.field("state", as_told(item.state, item.tone))
    if item.progress:
        sheet.field("progress", progress_line(item.progress, "done"))
    if item.burn:
        draw_burn(sheet, item.burn)
    sheet.findings(item.findings)
    sheet.notes(item.findings)


OVERVIEW = View("Overview", _draw)
