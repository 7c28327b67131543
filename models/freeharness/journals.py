"""Changes and their tasks, as the journals alone have them."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain, permutations
from typing import NamedTuple

from ..document import Source
from ..findings import Finding, error
from ..memo import Memo
from ..tasklist import Box, TaskList
from .brief import SDD, Brief
from .handoff import Handoff
from .names import dispatch_name
from .report import Report
from .scope import Neighbours, shared_path
from .standing import State, TaskStanding, standing_of
from .summaries import ChangeSummary

CHANGES, ARCHIVE = "openspec/changes", "openspec/changes/archive"


class TaskName(NamedTuple):
    change: str
    stem: str
    members: tuple[str, ...]


@dataclass(frozen=True)
class Task:
    change: str
    stem: str
    brief_file: Source[Brief]
    report_file: Source[Report]
    # The last report that was whole, while the file is being written again.
    stale_report: Report | None
    # Its boxes in `tasks.md`; none if a member has no box.
    boxes: tuple[Box, ...]
    task_list_path: str
    archived: bool
    # Caches its item once it has finished.
    drawn: Memo = field(default_factory=Memo, compare=False)

    @property
    def id(self) -> str:
        return f"{self.change}/{self.stem}"

    @property
    def dispatch_name(self) -> str:
        return dispatch_name(f"impl-{self.stem}")

    def name_beside(self, other: "Task") -> str:
        """The task's name as shown beside `other`: only its stem if both are in one change."""
        return self.stem if self.change == other.change else self.id

    @property
    def brief(self) -> Brief:
        return self.brief_file.value or Brief(path=self.brief_file.path)

    @property
    def members(self) -> tuple[str, ...]:
        return self.brief.tasks or (self.stem,)

    @property
    def report(self) -> Report | None:
        return self.stale_report or self.report_file.value

    @property
    def handoff(self) -> Handoff | None:
        return self.report.handoff if self.report else None

    @cached_property
    def standing(self) -> TaskStanding:
        return standing_of(self.report)

    @property
    def ticked(self) -> bool:
        return bool(self.boxes) and all(box.done for box in self.boxes)

    @cached_property
    def state(self) -> State:
        if self.brief_file.problem or self.report_file.problem:
            return State.UNREADABLE
        if self.report and self.report.unfinished and not self.report.events:
            return State.BRIEFED
        return State.DONE if self.ticked and self.standing.may_be_ticked else self.standing.state

    @property
    def in_flight(self) -> bool:
        return self.state is not State.DONE and not self.archived

    @property
    def claim(self) -> str:
        """A key for the task's Base, scope and handoff. Evidence counts only for the key that it was gathered for."""
        return repr((self.brief.base, self.brief.scope, self.handoff and self.handoff.digest))


@dataclass(frozen=True)
class SpecChange:
    """An OpenSpec change. Its id is its folder's name, which has a date in front once it is archived."""

    id: str
    folder: str
    task_list: Source[TaskList]
    tasks: tuple[Task, ...]
    archived: bool
    # False when briefs name a change that OpenSpec does not have.
    planned: bool = True
    # Set while a summary stands in for its journals. It then has no task list and no tasks.
    summary: ChangeSummary | None = None
    # Caches its items once none of its tasks is in flight.
    drawn: Memo = field(default_factory=Memo, compare=False)

    @cached_property
    def in_flight(self) -> tuple[Task, ...]:
        return tuple(task for task in self.tasks if task.in_flight)

    @cached_property
    def is_done(self) -> bool:
        boxes = self.task_list.value.boxes if self.task_list.value else ()
        return bool(boxes) and all(box.done for box in boxes)

    @cached_property
    def live_folders(self) -> dict[str, float | None]:
        """The folders in which work on it would show, each with its newest journal's time. Empty once it is over."""
        if self.archived or self.summary or (self.is_done and not self.tasks):
            return {}
        found = {self.folder: self.task_list.modified}
        if self.tasks:
            times = (file.modified for task in self.tasks for file in (task.brief_file, task.report_file))
            found[f"{SDD}/{self.tasks[0].change}"] = max(filter(None, times), default=None)
        return found

    @cached_property
    def names(self) -> tuple[TaskName, ...]:
        if summary := self.summary:
            return tuple(TaskName(summary.head.briefed, task.stem, task.members) for task in summary.tasks())
        return tuple(TaskName(task.change, task.stem, task.members) for task in self.tasks)

    @cached_property
    def by_member(self) -> dict[str, list[Task]]:
        found = defaultdict(list)
        for task in self.tasks:
            for member in task.members:
                found[member].append(task)
        return dict(found)

    @cached_property
    def duplicates(self) -> tuple[tuple[str, Finding], ...]:
        """A finding for each task that has two briefs, with the task's id."""
        pairs = ((member, pair) for member, tasks in self.by_member.items() for pair in permutations(tasks, 2))
        return tuple((task.id, briefed_twice(member, task.brief, other.stem)) for member, (task, other) in pairs)


@dataclass(frozen=True)
class Journals:
    changes: tuple[SpecChange, ...]

    @cached_property
    def in_flight(self) -> tuple[Task, ...]:
        return tuple(chain.from_iterable(change.in_flight for change in self.changes))

    @cached_property
    def _prerequisites(self) -> dict[str, set[str]]:
        """For each task in flight, all that it depends on, directly or not."""
        found: dict[str, set[str]] = {}
        for change, task in ((each, task) for each in self.changes for task in each.in_flight):
            reached, pending = found.setdefault(task.id, set()), [task]
            while pending:
                current = pending.pop()
                for member in current.brief.depends:
                    new = [t for t in change.by_member.get(member, ()) if t.id not in reached]
                    reached.update(each.id for each in new)
                    pending += new
        return found

    def concurrent(self, one: Task, other: Task) -> bool:
        """Both are in flight, and neither depends on the other."""
        ordered = other.id in self._prerequisites.get(one.id, ()) or one.id in self._prerequisites.get(other.id, ())
        return one.in_flight and other.in_flight and not ordered

    @cached_property
    def _neighbours(self) -> Neighbours:
        return Neighbours(task.brief.scope for task in self.in_flight)

    def neighbours(self, task: Task) -> list[Task]:
        """The other tasks in flight whose scopes may overlap this one's."""
        near = (self.in_flight[place] for place in self._neighbours.of(task.brief.scope))
        return [other for other in near if other is not task]

    @cached_property
    def clashes(self) -> dict[str, list[Finding]]:
        """What is wrong between briefs, by task id."""
        found = defaultdict(list)
        for task_id, finding in chain.from_iterable(change.duplicates for change in self.changes):
            found[task_id].append(finding)
        for task in self.in_flight:
            for peer in self.neighbours(task):
                if shared_path(task.brief.scope, peer.brief.scope) and self.concurrent(task, peer):
                    found[task.id] += overlap(task.brief, peer.brief, peer.id)
        return dict(found)


def briefed_twice(member: str, brief: Brief, other: str) -> Finding:
    return error("brief-duplicate", f"task {member} is also in the brief {other}", brief.path, 1)


def overlap(brief: Brief, other: Brief, other_name: str) -> Iterator[Finding]:
    for entry in brief.entries:
        if path := shared_path([entry.pattern], other.scope):
            yield error("scope-overlap", f"its scope overlaps {other_name} at {path}", brief.path, entry.line)
            return


def boxes_for(members: Sequence[str], task_list: TaskList | None) -> tuple[Box, ...]:
    found = [task_list.boxes_of(member) for member in members] if task_list else [[]]
    return tuple(box for boxes in found for box in boxes) if all(found) else ()
