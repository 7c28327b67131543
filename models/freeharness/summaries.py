"""A finished change in brief, which the board shows until its journals are wanted.

It holds only what the journals say. Where the clock, the log or a transcript could reopen a task, the change is read.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cache, cached_property
from typing import TYPE_CHECKING, NamedTuple

from ..board import Item, Summary
from ..burn import Burn, Dispatch
from ..claims.work import Work
from ..roles import round_parts
from ..triage import triaged

if TYPE_CHECKING:
    from .authorship import KnownAuthors
    from .journals import Task


class TaskSummary(NamedTuple):
    stem: str
    members: tuple[str, ...]
    claimed: tuple[str, ...]
    # Of its evaluation's text; empty with none.
    digest: str
    rounds: int
    # Its item as JSON, without the detail.
    row: str


class ChangeHead(NamedTuple):
    # The name of its briefs' folder; empty with no tasks.
    briefed: str
    tasks: int
    # When the newest review file was written.
    newest: float
    row: str


class ChangeSummary:
    """`tasks` unpacks the tasks' summaries, and `read_tasks` reads their journals; neither is called unless needed."""

    def __init__(
        self, head: ChangeHead, tasks: Callable[[], Sequence[TaskSummary]], read_tasks: "Callable[[], Sequence[Task]]"
    ) -> None:
        self.head, self.tasks, self.read_tasks = head, tasks, cache(read_tasks)

    @cached_property
    def claimed(self) -> frozenset[str]:
        """The files that its tasks' handoffs name."""
        return frozenset(path for task in self.tasks() for path in task.claimed)

    @cached_property
    def _digests(self) -> frozenset[str]:
        return frozenset(task.digest for task in self.tasks())

    def may_be_disputed(self, known: "KnownAuthors", *, on_record: bool) -> bool:
        """`on_record` says that the log or a transcript has something about one of its tasks."""
        if not self.head.tasks or self.head.newest < known.recent_from:
            return False
        return on_record or known.only_own or (bool(known.records) and not known.records.isdisjoint(self._digests))

    def item(self, dispatches: Mapping[str, Sequence[Dispatch]], *, due: bool) -> Item:
        """The change's row. It carries the burn of its tasks, which `dispatches` has by task id."""
        row = Item.model_validate_json(self.head.row)
        rows = cache(lambda: tuple(self._rows(dispatches)))
        spent = tuple(each for own in dispatches.values() for each in own)
        update = {
            "summary": Summary(self.head.briefed, self.head.tasks, rows, self._has, due),
            "burn": Burn(ceiling=None, dispatches=spent) if spent else None,
            "work": Work() if self.head.tasks else None,
        }
        return row.model_copy(update=update)

    def _has(self, stem: str) -> bool:
        return any(task.stem == stem for task in self.tasks())

    def _rows(self, dispatches: Mapping[str, Sequence[Dispatch]]) -> Iterator[Item]:
        for task in self.tasks():
            row = Item.model_validate_json(task.row)
            if row.burn and (own := dispatches.get(row.key.id)):
                burn = row.burn.model_copy(update={"dispatches": tuple(own), "parts": round_parts(own, task.rounds)})
                row = row.model_copy(update={"burn": burn})
            yield triaged(row)


def row_of(item: Item) -> str:
    """Raises `ValueError` for text that is not valid."""
    left_out = {"detail", "work", *(["journals"] if item.parent else [])}
    return item.model_dump_json(exclude=left_out, exclude_defaults=True)


def task_summary(task: "Task", item: Item) -> TaskSummary:
    evaluation, claimed = task.standing.evaluation, task.handoff.files_changed if task.handoff else ()
    digest = evaluation.text_digest if evaluation else ""
    return TaskSummary(task.stem, task.members, tuple(claimed), digest, len(task.standing.review.rounds), row_of(item))
