"""Indexes the changes since one commit once for all tasks, so that each task's guard sees only those relevant to it."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Sequence
from functools import cached_property

from ..changes import Change
from ..scopes import ScopeIndex, allows, composed
from .guard import PeerFile, PeerFiles
from .journals import SpecChange, Task
from .scope import is_journal

# Up to this many, every task lists each of its peers' files.
MOST_LISTED = 30


class CodeChanges:
    """What has changed since a commit, without the journals."""

    def __init__(self, changes: Iterable[Change]) -> None:
        self.by_path = {change.path: change for change in changes if not is_journal(change.path)}
        self._spellings = {composed(path): path for path in self.by_path if not path.isascii()}

    def among(self, paths: Iterable[str]) -> set[str]:
        """Those of `paths` that have changed, spelled as git has them."""
        spelled = (path if path in self.by_path else self._spellings.get(composed(path)) for path in paths)
        return set(filter(None, spelled))

    @cached_property
    def _index(self) -> tuple[list[str], ScopeIndex]:
        return list(self.by_path), ScopeIndex([[path] for path in self.by_path])

    def count_in(self, scope: Sequence[str]) -> int:
        paths, index = self._index
        return sum(allows(scope, paths[place]) for place in index.near(scope))


class CheckoutTasks:
    """The tasks in flight in one checkout, and the finished ones, indexed by the paths in their scopes and claims."""

    def __init__(self, here: Sequence[Task], changes: Sequence[SpecChange]) -> None:
        self._here = here
        self._claimants = defaultdict[str, list[Task]](list)
        # The number of each task's change, and its own number in that.
        self._places: dict[str, tuple[int, int]] = {}
        self._summarised = {number: change.summary for number, change in enumerate(changes) if change.summary}
        self._met: set[str] = set()
        ids = {task.id for task in here}
        for number, change in enumerate(changes):
            self._index(number, change.tasks, ids)
        self.scopes = ScopeIndex([task.brief.scope for task in here])
        self._holders: dict[str, list[Task]] = {}
        self._held_files: dict[str, PeerFile] = {}
        # By task: the paths in its scope, of those that were asked about.
        self.held = defaultdict[str, list[str]](list)

    def _index(self, change: int, tasks: Sequence[Task], here: Collection[str] = ()) -> None:
        for number, task in enumerate(tasks):
            self._places[task.id] = (change, number)
            for path in task.handoff.files_changed if task.handoff and (task.id in here or not task.in_flight) else ():
                self._claimants[path].append(task)

    def meet(self, changed: Collection[str]) -> None:
        """Reads the summarised tasks whose handoffs name any of these paths, since they may explain a change."""
        new = {path for path in changed if path not in self._met} if self._summarised else set()
        self._met |= new
        for number in [each for each, summary in self._summarised.items() if new and new & summary.claimed]:
            self._index(number, self._summarised.pop(number).read_tasks())
        for path in new & self._claimants.keys():
            self._claimants[path].sort(key=lambda task: self._places[task.id])

    def holders(self, path: str) -> list[Task]:
        """The tasks whose scope allows the path."""
        if path not in self._holders:
            self._holders[path] = [self._here[place] for place in self.scopes.allowing(path)]
            for task in self._holders[path]:
                self.held[task.id].append(path)
        return self._holders[path]

    def held_file(self, path: str, change: Change) -> PeerFile | None:
        """The change as a `PeerFile` of the first task whose scope allows it.

        Cached: most are the same from every Base.
        """
        if (file := self._held_files.get(path)) and file.change is change:
            return file
        if not (holders := self.holders(path)):
            return None
        file = self._held_files[path] = PeerFile.of(change, holders[0].change, holders[0].stem, in_scope=True)
        return file

    def claimants(self, path: str) -> Sequence[Task]:
        return self._claimants.get(path, ())

    def around(self, paths: Iterable[str], also: Iterable[Task]) -> list[Task]:
        """The tasks whose scope or claim has one of the paths, and `also`, in the order of the journals."""
        tasks = (*also, *(task for path in paths for task in (*self.holders(path), *self.claimants(path))))
        return sorted({task.id: task for task in tasks}.values(), key=lambda task: self._places[task.id])


class ChangeIndex:
    def __init__(
        self, changes: CodeChanges, checkout_tasks: CheckoutTasks, is_work_of: Callable[[Task, str], bool]
    ) -> None:
        """`is_work_of` says whether a claimant's work on a path is newer than the commit."""
        self._changes, self._checkout_tasks, files = changes, checkout_tasks, {}
        checkout_tasks.meet(changes.by_path)
        for path, change in changes.by_path.items():
            if file := checkout_tasks.held_file(path, change):
                files[path] = file
            elif owner := next((task for task in checkout_tasks.claimants(path) if is_work_of(task, path)), None):
                files[path] = PeerFile.of(change, owner.change, owner.stem, in_scope=False)
        self.peer_files = PeerFiles.of(files if len(files) > MOST_LISTED else {})
        self._open = changes.by_path.keys() - self.peer_files.by_path.keys()

    def concerning(self, task: Task, named: Collection[str]) -> list[Change]:
        """The changes to examine for a task: all but other tasks' files that are not in its scope or in `named`."""
        in_scope = filter(self._changes.by_path.__contains__, self._checkout_tasks.held.get(task.id, ()))
        paths = {*self._open, *in_scope, *self._changes.among(named)}
        return [self._changes.by_path[path] for path in sorted(paths)]
