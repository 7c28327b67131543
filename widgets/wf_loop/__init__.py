"""The views of a perpetual loop."""

from collections.abc import Sequence

from ...models.board import Item
from ..sheet import View
from .cycles import audit_in, draw_cycles
from .guards import draw_guards
from .overview import draw_overview

OVERVIEW, CYCLES, GUARDS = View("Overview", draw_overview), View("Cycles", draw_cycles), View("Guards", draw_guards)


def views_of(item: Item) -> Sequence[View]:
    audit = audit_in(item)
    return (OVERVIEW, *[CYCLES] * bool(audit.cycles), *[GUARDS] * bool(audit.cycles or audit.journal.mark))
