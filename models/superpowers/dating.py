"""When each task's lines were written. Tasks share one ledger, whose lines carry no time."""

from collections.abc import Mapping
from typing import NamedTuple

from harness_cockpit.models.superpowers.run import Run
from harness_cockpit.models.wording import digest


class Dated(NamedTuple):
    """This is stored: add fields with defaults, and remove none."""

    # A digest of the task's lines.
    lines: str
    # The ledger's time when they were first seen.
    at: float
    # False when other lines followed by then, so that `at` is only the latest that it can have been.
    exact: bool


def line_dates(run: Run, known: Mapping[str, Dated]) -> dict[str, Dated]:
    """By task id. Lines that were seen before keep their time, whatever has been written since."""
    found = {}
    for task in run.tasks:
        if task.entries and run.ledger.modified:
            lines, earlier = digest(repr([entry.text for entry in task.entries])), known.get(task.id)
            last = task.entries[-1] is run.entries[-1]
            found[task.id] = earlier if earlier and earlier.lines == lines else Dated(lines, run.ledger.modified, last)
    return found
