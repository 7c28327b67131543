"""The views of freeharness changes and tasks."""

from ..sheet import View
from .change import draw_briefs, draw_change
from .task import draw_overview, draw_task_rounds

CHANGE_VIEWS = (View("Overview", draw_change), View("Briefs", draw_briefs))
TASK_VIEWS = (View("Overview", draw_overview), View("Rounds", draw_task_rounds))
