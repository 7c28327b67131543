"""The views of a perpetual loop."""

from collections.abc import Sequence

from harness_cockpit.models.board import Item
from harness_cockpit.widgets.sheet import View
from harness_cockpit.widgets.wf_loop.cycles import audit_in, draw_cycles
from harness_cockpit.widgets.wf_loop.guards import draw_guards
from harness_cockpit.widgets.wf_loop.overview import draw_overview

OVERVIEW, CYCLES, GUARDS = View("Overview", draw_overview), View("Cycles", draw_cycles), View("Guards", draw_guards)


def views_of(item: Item) -> Sequence[View]:
    audit = audit_in(item)
    return (OVERVIEW, *[CYCLES] * bool(audit.cycles), *[GUARDS] * bool(audit.cycles or audit.journal.mark))
