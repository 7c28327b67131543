"""The views of a task capsule."""

from collections.abc import Sequence

from harness_cockpit.models.board import UNREADABLE, Item
from harness_cockpit.widgets.sheet import View
from harness_cockpit.widgets.wf_capsule.dispatches import draw_dispatches
from harness_cockpit.widgets.wf_capsule.gate import draw_gate
from harness_cockpit.widgets.wf_capsule.overview import draw_overview

OVERVIEW, GATE, DISPATCHES = View("Overview", draw_overview), View("Gate", draw_gate), View("Ledger", draw_dispatches)


def views_of(item: Item) -> Sequence[View]:
    return (OVERVIEW,) if item.state == UNREADABLE else (OVERVIEW, GATE, DISPATCHES)
