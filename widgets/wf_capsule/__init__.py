"""The views of a task capsule."""

from collections.abc import Sequence

from ...models.board import UNREADABLE, Item
from ..sheet import View
from .dispatches import draw_dispatches
from .gate import draw_gate
from .overview import draw_overview

OVERVIEW, GATE, DISPATCHES = View("Overview", draw_overview), View("Gate", draw_gate), View("Ledger", draw_dispatches)


def views_of(item: Item) -> Sequence[View]:
    return (OVERVIEW,) if item.state == UNREADABLE else (OVERVIEW, GATE, DISPATCHES)
