"""The views of an OAT project."""

from collections.abc import Sequence

from ...models.board import Item
from ...models.oat.detail import ProjectDetail
from ..sheet import View
from .brief import draw_brief, draw_ladder, draw_milestones
from .project import draw_overview, draw_reviews

OVERVIEW, REVIEWS = View("Overview", draw_overview), View("Reviews", draw_reviews)
LADDER, BRIEF, MILESTONES = View("Ladder", draw_ladder), View("Brief", draw_brief), View("Goal", draw_milestones)


def views_of(item: Item) -> Sequence[View]:
    project = item.detail.project if isinstance(item.detail, ProjectDetail) else None
    if project is None or not project.checked_out:
        return (OVERVIEW,)
    of_a_brief = (LADDER, BRIEF) if project.mode.counts_phases else ()
    return (OVERVIEW, *[MILESTONES] * bool(project.milestones), REVIEWS, *of_a_brief)
