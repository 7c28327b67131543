"""The superpowers adapter."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, NamedTuple

from ....models.idle import CommitTimes, aged, idle_days, woken
from ....models.superpowers.evidence import Evidence
from ....models.superpowers.items import TASK, PlanDetail, TaskDetail, board_items
from ....models.superpowers.run import PlanRun
from ...api import (
    Action,
    Adapter,
    ChangeSet,
    CommitRange,
    EvidenceContext,
    Files,
    Item,
    ItemContext,
    Refused,
    Source,
    Workspace,
)
from ...workspace.last_touched import commit_times
from . import OLD_SDD, SDD
from .actions import Rule
from .commits import commits_change_set, gather_evidence
from .ledgerless import ledgerless_plans
from .memory import remembered_dates
from .plan_items import ChecklistDetail, plan_item, ticked_before
from .plans import Checklist
from .reading import read_runs

if TYPE_CHECKING:
    from ...api import Scene, View

_NO_COMMITS = "the ledger names no commits for this task"


class Journals(NamedTuple):
    runs: tuple[PlanRun, ...]
    # By id, the plans that have no ledger.
    plans: Mapping[str, Source[Checklist]]


class Gathered(NamedTuple):
    runs: Evidence
    # By a plan's path, the tasks that were ticked before the work in hand.
    ticked_before: Mapping[str, frozenset[str] | None]


class Superpowers(Adapter[Journals | None, Gathered]):
    def read(self, files: Files, previous: Journals | None) -> Journals | None:
        runs = read_runs(files, previous.runs if previous else None)
        plans = ledgerless_plans(files, runs)
        return Journals(runs, plans) if plans or files.exists(SDD) or files.exists(OLD_SDD) else None

    def gather(self, journals: Journals | None, context: EvidenceContext) -> Gathered:
        runs, plans = journals or ((), {})
        times = commit_times(context.git, (*(source for run in runs for source in run.sources), *plans.values()))
        dates = remembered_dates(runs, context.workspace.store)
        # Only a plan that was written since shortly before the last commit can have a new tick.
        recent = (plan for plan in plans.values() if idle_days(times.written(plan), times.head or 0.0) is None)
        before = {plan.path: ticked_before(plan, context, is_committed=times.is_committed(plan)) for plan in recent}
        return Gathered(replace(gather_evidence(runs, context), dates=dates, times=times), before)

    def items(self, journals: Journals | None, evidence: Gathered | None, context: ItemContext) -> Iterator[Item]:
        runs, plans = journals or ((), {})
        only = context.log if context.only_own_decisions and evidence else None  # the log is read with the evidence
        yield from board_items(
            runs, evidence.runs if evidence else None, context.ledger, context.root, context.now, only
        )
        times = evidence.runs.times if evidence else CommitTimes()
        for name, plan in plans.items():
            written, before = times.written(plan), evidence.ticked_before.get(plan.path) if evidence else None
            item = plan_item(name, plan, before, written, context, is_old=idle_days(written, context.now) is not None)
            yield item if item.idle else aged(item, written, times, context.now)

    def judged(self, item: Item) -> Item:
        return woken(item)

    def views(self, item: Item) -> "Sequence[View]":
        if isinstance(item.detail, ChecklistDetail):
            from .plan_view import VIEW

            return (VIEW,)
        if not isinstance(item.detail, PlanDetail | TaskDetail):
            return ()
        from ....widgets.superpowers import PLAN_VIEWS, TASK_VIEWS

        return TASK_VIEWS if item.key.kind == TASK else PLAN_VIEWS

    def diff(self, item: Item) -> ChangeSet:
        if isinstance(item.detail, ChecklistDetail):
            raise Refused("no-diff", "it has no ledger to name commits, and no session is seen to work on it")
        raise Refused("no-diff", _NO_COMMITS if item.key.kind == TASK else "pick one of the plan's tasks")

    def commit_ranges(self, item: Item) -> Sequence[CommitRange]:
        has_commits = isinstance(item.detail, TaskDetail) and item.detail.work
        return (CommitRange(name="commits", title="Its commits"),) if has_commits else ()

    def range_diff(self, item: Item, name: str, workspace: Workspace) -> ChangeSet:
        if not (isinstance(item.detail, TaskDetail) and item.detail.work):
            return self.diff(item)
        commits, caution = item.detail.work
        return commits_change_set(workspace.git(), commits, item.detail.task.files, caution)

    def actions(self) -> Sequence[Action]:
        return (Rule(),)

    def scene(self) -> "Scene":
        from .demo import SCENE

        return SCENE


ADAPTER = Superpowers()
