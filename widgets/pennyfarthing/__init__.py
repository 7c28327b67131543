"""The views of Pennyfarthing's stories and agent files."""

from collections.abc import Sequence

from ...models.board import UNREADABLE, Item
from ...models.pennyfarthing.details import AgentDetail, RosterDetail, StoryDetail
from ..sheet import Sheet, View
from .agents import draw_agent, draw_roster
from .signals import draw_unplaced
from .story import draw_assessments, draw_history, draw_overview


def _draw_unreadable(item: Item, sheet: Sheet) -> None:
    sheet.findings(item.findings)


def views_of(item: Item) -> Sequence[View]:
    if item.state == UNREADABLE:
        return (View("Overview", _draw_unreadable),)
    if isinstance(item.detail, StoryDetail):
        return View("Overview", draw_overview), View("Assessments", draw_assessments), View("History", draw_history)
    if isinstance(item.detail, AgentDetail):
        return (View("Overview", draw_agent),)
    return (View("Overview", draw_roster if isinstance(item.detail, RosterDetail) else draw_unplaced),)
