"""One run of a plan, and which tasks it has."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from ..document import Source
from ..findings import Finding, info, warning
from ..wording import counted, listed, natural_order
from .entry import Entry
from .features import Feature
from .labels import same_task
from .ledger import Ledger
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
    # By name, the plans of the features after the first.
    later_plans: Mapping[str, Source[PlanText]] = field(default_factory=dict)

    @property
    def features(self) -> tuple[Feature, ...]:
        return self.ledger.value.features if self.ledger.value else (Feature(),)

    @property
    def plans(self) -> tuple[Source[PlanText], ...]:
        return (self.plan, *self.later_plans.values())

    @property
    def sources(self) -> tuple[Source[Any], ...]:
        """The files that work on it writes."""
        return (self.ledger, *(source for own in self.papers.values() for source in own.sources))

    @property
    def entries(self) -> tuple[Entry, ...]:
        return self.ledger.value.entries if self.ledger.value else ()

    @property
    def title(self) -> str:
        if len(names := [each.name for each in self.features if each.name and not each.prefix]) > 1:
            return f"{counted(len(names), 'feature')}, the last {names[-1]}"
        folder, _, name = self.plan.path.rpartition("/")
        if name == "tasks.md":
            return folder.rpartition("/")[2]
        return (self.plan.value and self.plan.value.title) or self.id

    def _plan_of(self, feature: Feature) -> Source[PlanText]:
        return self.plan if feature is self.features[0] else self.later_plans.get(feature.name, Source(""))

    @cached_property
    def _lines(self) -> dict[str, dict[str, list[Entry]]]:
        """The entries by feature, then by task."""
        found: dict[str, dict[str, list[Entry]]] = {feature.name: {} for feature in self.features}
        for entry in self.entries:
            for task in entry.tasks:
                found[entry.feature].setdefault(same_task(task), []).append(entry)
        return found

    def _owner(self, task: str, papers: TaskFiles) -> Feature:
        """Whose a task's files are. Each feature writes over those of the one before."""
        briefed = [each.title for each in papers.brief.value.tasks[:1]] if papers.brief.value else []
        for feature in reversed(self.features):
            plan = self._plan_of(feature).value
            if same_task(task) in self._lines[feature.name] or (plan and any(t.title in briefed for t in plan.tasks)):
                return feature
        return self.features[-1]

    def _tasks_of(self, feature: Feature, files: Mapping[str, TaskFiles]) -> Iterator[Task]:
        """The tasks of its plan, then any other that the ledger or a file names."""
        entries, papers = self._lines[feature.name], {same_task(task): own for task, own in files.items()}
        named = {same_task(task): task for task in files}
        named |= {key: next(t for t in own[-1].tasks if same_task(t) == key) for key, own in entries.items()}
        planned: dict[str, PlannedTask] = {}
        for each in _planned(self._plan_of(feature).value, named):
            planned.setdefault(same_task(each.id), each)
        titles = self.ledger.value.titles if self.ledger.value else {}
        in_hand = feature is next(each for each in reversed(self.features) if not each.prefix)
        others = sorted(named.keys() - planned.keys(), key=lambda key: (key[:1].isalpha(), natural_order(key)))
        for key in (*planned, *others):
            own, number = papers.get(key, TaskFiles()), planned[key].id if key in planned else named[key]
            lines = tuple(entries.get(key, ()))
            title = next((titles[entry.line] for entry in lines if entry.line in titles), "")
            briefed = own.brief.value.tasks[:1] if own.brief.value else ()
            told = next(iter(briefed), None) or planned.get(key) or PlannedTask(number, title, 0)
            task = Task(
                number,
                told.title,
                told.files,
                lines,
                own,
                self.ledger.path,
                self.ledger.modified,
                planned=key in planned or not planned,
                feature=feature.name,
                prefix="" if in_hand or not feature.name else f"{feature.prefix or feature.name} ",
            )
            yield replace(task, written=self.written[task.id]) if task.id in self.written else task

    @cached_property
    def tasks(self) -> tuple[Task, ...]:
        files: dict[str, dict[str, TaskFiles]] = defaultdict(dict)
        for task, own in self.papers.items():
            files[self._owner(task, own).name][task] = own
        return tuple(task for feature in self.features for task in self._tasks_of(feature, files[feature.name]))

    @cached_property
    def by_number(self) -> dict[str, Task]:
        """The task that a file name such as `task-3-brief.md` means."""
        return {same_task(task.number): task for task in sorted(self.tasks, key=lambda task: bool(task.papers.sources))}

    @cached_property
    def _features_since(self) -> dict[str, int]:
        """For each feature, how many others have a line after its last."""
        latest_first = dict.fromkeys(entry.feature for entry in reversed(self.entries) if entry.tasks)
        return {name: index for index, name in enumerate(latest_first)}

    def features_since(self, task: Task) -> int:
        return self._features_since.get(task.feature, 0)

    @cached_property
    def behind(self) -> list[Task]:
        """The reported tasks with no line. Implementers run one at a time, so later files mean that they are over."""
        started = [task for task in self.tasks if task.papers.sources or task.completion]
        return [task for task in started[:-1] if task.papers.report.exists and not task.entries]

    @property
    def counted_tasks(self) -> list[Task]:
        return [task for task in self.tasks if task.planned]

    @cached_property
    def finished(self) -> bool:
        return bool(self.tasks) and all(
            task.state is State.COMPLETE for task in self.tasks if task.planned or task.entries
        )

    @cached_property
    def findings(self) -> tuple[Finding, ...]:
        read = (*self.ledger.problems, *(problem for plan in self.plans for problem in plan.problems))
        return (*self.problems, *read, *(self.ledger.value.findings if self.ledger.value else ()), *self._gaps())

    def _gaps(self) -> Iterator[Finding]:
        if not self.plan.exists:
            why = f"its plan {self.plan.path} is not here" if self.plan.path else "nothing names its plan"
            yield info("no-plan", f"{why}, so only tasks that have started are counted", self.ledger.path)
        unread = self.ledger.value.unread if self.ledger.value else None
        if unread and (self.behind or not any(task.completion for task in self.tasks)):
            message = "could not read which tasks this line is about, so more may be complete than are counted"
            yield info("ledger-unread", message, self.ledger.path, unread)
        elif self.behind:
            names = listed([task.id for task in self.behind], 5)
            # The flat folder keeps the reports of earlier plans.
            make = info if self.flat else warning
            yield make(
                "ledger-behind", f"the ledger is behind: it has no line for the reported Task {names}", self.ledger.path
            )


def _planned(plan: PlanText | None, named: Mapping[str, str]) -> tuple[PlannedTask, ...]:
    if plan is None or plan.tasks:
        return plan.tasks if plan else ()
    return max(plan.other_numberings, key=lambda tasks: (sum(same_task(t.id) in named for t in tasks), len(tasks)))
