"""The tab of an item whose harness draws none."""

from harness_cockpit.models.board import Item
from harness_cockpit.widgets.gauges import progress_line
from harness_cockpit.widgets.ink import as_told
from harness_cockpit.widgets.review_sheets import draw_burn
from harness_cockpit.widgets.sheet import Sheet, View


def _draw(item: Item, sheet: Sheet) -> None:
    sheet.field("state", as_told(item.state, item.tone))
    if item.progress:
        sheet.field("progress", progress_line(item.progress, "done"))
    if item.burn:
        draw_burn(sheet, item.burn)
    sheet.findings(item.findings)
    sheet.notes(item.findings)


OVERVIEW = View("Overview", _draw)
