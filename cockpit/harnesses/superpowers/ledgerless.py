"""Which plans have no ledger, so that none is shown twice."""

import posixpath
from collections.abc import Sequence

from ....models.superpowers.ledger import read_ledger
from ....models.superpowers.run import PlanRun
from ...api import Files, Source
from ...workspace.worktrees import other_worktrees
from . import SDD
from .plans import Checklist, read_plans
from .reading import LEDGER

# One title may be a common one, such as "Update the docs".
_TITLES_TO_MATCH = 2


def _run_in_worktrees(files: Files) -> set[str]:
    """The names of the plans that other worktrees have a ledger for. The skill asks for a worktree."""
    names: set[str] = set()
    for root in other_worktrees(files) if files.exists(".git/HEAD") else ():
        flat = files.load(f"{root}/{SDD}/{LEDGER}", read_ledger).value
        named = (feature.plan for feature in (flat.features if flat else ()) if feature.plan)
        names |= {*files.folders(f"{root}/{SDD}"), *(posixpath.basename(plan).removesuffix(".md") for plan in named)}
    return names


def ledgerless_plans(files: Files, runs: Sequence[PlanRun]) -> dict[str, Source[Checklist]]:
    plans = read_plans(files, {plan.path for run in runs for plan in run.plans}, {run.id for run in runs})
    elsewhere = _run_in_worktrees(files) if plans else set()
    # A ledger that names no plan is known by the titles in its briefs, which are cut from the plan.
    titles = {(task.number, task.title) for run in runs if not run.plan.exists for task in run.tasks if task.title}

    def has_ledger(name: str, plan: Checklist) -> bool:
        same = sum((task.id, task.title) in titles for task in plan.tasks)
        return same >= _TITLES_TO_MATCH or (name in elsewhere and not plan.is_ticked)

    return {name: plan for name, plan in plans.items() if not (plan.value and has_ledger(name, plan.value))}
