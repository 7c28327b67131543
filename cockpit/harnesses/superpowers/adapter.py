"""The superpowers adapter."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from ....models.superpowers.evidence import Evidence
from ....models.superpowers.items import TASK, TaskDetail, board_items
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
    Workspace,
)
from .actions import Rule
from .commits import commits_change_set, gather_evidence
from .memory import remembered_dates
from .reading import read_runs

if TYPE_CHECKING:
    from ...api import Scene, View

Runs = tuple[PlanRun, ...]
_NO_COMMITS = "the ledger names no commits for this task"


class Superpowers(Adapter[Runs, Evidence]):
    def read(self, files: Files, previous: Runs | None) -> Runs:
        return read_runs(files, previous)

    def gather(self, journals: Runs, context: EvidenceContext) -> Evidence:
        return replace(gather_evidence(journals, context), dates=remembered_dates(journals, context.workspace.store))

    def items(self, journals: Runs, evidence: Evidence | None, context: ItemContext) -> Iterable[Item]:
        only = context.log if context.only_own_decisions and evidence else None  # the log is read with the evidence
        return board_items(journals, evidence, context.ledger, context.root, context.now, only)

    def views(self, item: Item) -> "Sequence[View]":
        from ....widgets.superpowers import PLAN_VIEWS, TASK_VIEWS

        return TASK_VIEWS if item.key.kind == TASK else PLAN_VIEWS

    def diff(self, item: Item) -> ChangeSet:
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
