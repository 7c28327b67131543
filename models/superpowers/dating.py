"""When each task's lines were written. Tasks share one ledger, whose lines carry no time."""

from collections.abc import Mapping
from dataclasses import replace
from typing import NamedTuple

from ..wording import digest
from .run import PlanRun
from .task_files import STOPPED


class TaskDates(NamedTuple):
    """When a task's ledger lines were first seen. This is stored: add fields with defaults, and remove none."""

    # A digest of the task's lines.
    lines: str
    # The ledger's time when they were first seen.
    at: float
    # False when other lines followed by then, so that `at` is only the latest that it can have been.
    exact: bool


def line_dates(run: PlanRun, known: Mapping[str, TaskDates]) -> dict[str, TaskDates]:
    """The dates by task id. Lines that were seen before keep their time, whatever has been written since."""
    found = {}
    for task in run.tasks:
        if task.entries and run.ledger.modified:
            lines, earlier = digest(repr([entry.text for entry in task.entries])), known.get(task.id)
            last = task.entries[-1] is run.entries[-1]
            found[task.id] = (
                earlier if earlier and earlier.lines == lines else TaskDates(lines, run.ledger.modified, last)
            )
    return found


def with_dates(run: PlanRun, dates: Mapping[str, TaskDates]) -> PlanRun:
    """The run with its tasks' dates, so that another task's line is not taken as the answer to a blocking report."""
    reports = ((task.id, task.papers.report.value) for task in run.tasks)
    written = {
        task: dates[task].at for task, report in reports if report and report.status in STOPPED and task in dates
    }
    return replace(run, written=written) if written else run
