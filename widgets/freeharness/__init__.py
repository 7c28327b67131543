"""The views of freeharness changes and tasks."""

from harness_cockpit.widgets.freeharness.change import draw_briefs, draw_change
from harness_cockpit.widgets.freeharness.task import draw_overview, draw_task_rounds
from harness_cockpit.widgets.sheet import View

CHANGE_VIEWS = (View("Overview", draw_change), View("Briefs", draw_briefs))
TASK_VIEWS = (View("Overview", draw_overview), View("Rounds", draw_task_rounds))
