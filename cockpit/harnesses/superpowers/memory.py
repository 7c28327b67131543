"""What the cockpit stores about ledgers between readings. With no store it keeps nothing."""

from collections.abc import Sequence
from contextlib import suppress

from ....models.superpowers.dating import TaskDates, line_dates
from ....models.superpowers.run import PlanRun
from ...workspace.store import Store, StoreError

_DATES = "superpowers.dates"


def remembered_dates(runs: Sequence[PlanRun], store: Store) -> dict[str, dict[str, TaskDates]]:
    """When each task's lines were first seen, by run folder. A ledger that is empty or unreadable keeps its dates."""
    known: dict[str, dict[str, TaskDates]] = {}
    with suppress(StoreError):
        for folder, saved in store.recall(_DATES).items():
            known[folder] = {task: TaskDates(*dated) for task, dated in saved.items()}
    earlier = ((run, known.get(run.folder, {})) for run in runs if not run.finished)
    found = {run.folder: dates | line_dates(run, dates) for run, dates in earlier}
    changed = {folder: found.get(folder) for folder in found | known if found.get(folder, {}) != known.get(folder, {})}
    with suppress(StoreError):
        store.remember(_DATES, changed)
    return found
