"""One run of a plan, and which tasks it has."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property

from ..document import Source
from ..findings import Finding, info, warning
from ..wording import listed, natural_order
from .labels import same_task
from .ledger import Entry, Ledger
from .task import State, Task, TaskFiles
from .task_files import PlannedTask, PlanText


@dataclass(frozen=True)
class PlanRun:
    id: str
    folder: str
    ledger: Source[Ledger]
    # Its path is empty when nothing names the plan.
    plan: Source[PlanText]
    # By task id, as the file names spell it.
    papers: Mapping[str, TaskFiles]
    # The flat layouts give one folder to plan after plan.
    flat: bool = False
    problems: tuple[Finding, ...] = ()
    # By task id, where a task's lines are known to be older than the ledger.
    written: Mapping[str, float] = field(default_factory=dict)

    @property
    def entries(self) -> tuple[Entry, ...]:
        return self.ledger.value.entries if self.ledger.value else ()

    @property
    def title(self) -> str:
        folder, _, name = self.plan.path.rpartition("/")
        if name == "tasks.md":
            return folder.rpartition("/")[2]
        return (self.plan.value and self.plan.value.title) or self.id

    def _planned(self, named: Mapping[str, str]) -> tuple[PlannedTask, ...]:
        plan = self.plan.value
        if plan is None or plan.tasks:
            return plan.tasks if plan else ()
        return max(plan.other_numberings, key=lambda tasks: (sum(same_task(t.id) in named for t in tasks), len(tasks)))

    @cached_property
    def tasks(self) -> tuple[Task, ...]:
        """The plan's tasks, then any other that the ledger or a file names."""
        entries: dict[str, list[Entry]] = defaultdict(list)
        named = {same_task(task): task for task in self.papers}
        for entry in self.entries:
            for task in entry.tasks:
                entries[same_task(task)].append(entry)
                named[same_task(task)] = task
        papers = {same_task(task): own for task, own in self.papers.items()}
        planned: dict[str, PlannedTask] = {}
        for each in self._planned(named):
            planned.setdefault(same_task(each.id), each)
        titles, tasks = self.ledger.value.titles if self.ledger.value else {}, []
        for key in (
            *planned,
            *sorted(named.keys() - planned.keys(), key=lambda key: (key[:1].isalpha(), natural_order(key))),
        ):
            own, task = papers.get(key, TaskFiles()), planned[key].id if key in planned else named[key]
            briefed = own.brief.value.tasks[:1] if own.brief.value else ()
            told = next(iter(briefed), None) or planned.get(key) or PlannedTask(task, titles.get(task, ""), 0)
            is_planned = key in planned or not planned
            own_entries, written = tuple(entries.get(key, ())), self.written.get(task, self.ledger.modified)
            tasks.append(Task(task, told.title, told.files, own_entries, own, self.ledger.path, written, is_planned))
        return tuple(tasks)

    @property
    def counted_tasks(self) -> list[Task]:
        return [task for task in self.tasks if task.planned]

    @property
    def finished(self) -> bool:
        return bool(self.tasks) and all(
            task.state is State.COMPLETE for task in self.tasks if task.planned or task.entries
        )

    @cached_property
    def findings(self) -> tuple[Finding, ...]:
        read = (*self.ledger.problems, *self.plan.problems, *(self.ledger.value.findings if self.ledger.value else ()))
        return (*self.problems, *read, *self._gaps())

    def _gaps(self) -> Iterator[Finding]:
        if not self.plan.exists:
            why = f"its plan {self.plan.path} is not here" if self.plan.path else "nothing names its plan"
            yield info("no-plan", f"{why}, so only tasks that have started are counted", self.ledger.path)
        # Implementers run one at a time, so a later task's files mean that an earlier one is over.
        started = [task for task in self.tasks if task.papers.sources or task.completion]
        if behind := [task.id for task in started[:-1] if task.papers.report.exists and not task.entries]:
            message = f"the ledger is behind: it has no line for the reported Task {listed(behind, 5)}"
            yield warning("ledger-behind", message, self.ledger.path)
