"""What the cockpit stores about tasks between readings. With no store it keeps nothing, and the board says so."""

from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from typing import Any

from ....models.freeharness.evidence import FirstSight, LastRun
from ....models.freeharness.journals import Task
from ....models.wording import digest
from ...api import errors
from ...workspace.store import Store, StoreError

_FIRST_SIGHT, _DIGESTS, _RUNS = "freeharness.first-sight", "freeharness.digests", "freeharness.runs"
_LAST_LOOK, _DIRT = "freeharness.last-look", "freeharness.dirt"


class Memory:
    def __init__(self, store: Store) -> None:
        self._store = store

    def _recall(self, topic: str) -> dict[str, Any]:
        try:
            return self._store.recall(topic)
        except StoreError:
            return {}

    def _remember(self, topic: str, values: Mapping[str, object], *, keep_first: bool = False) -> None:
        with suppress(StoreError):
            self._store.remember(topic, values, keep_first=keep_first)

    def first_sights(self, tasks: Sequence[Task]) -> dict[str, FirstSight]:
        """The first recorded version of each brief seen before this reading, by path. New briefs are recorded."""
        known = self._recall(_FIRST_SIGHT)
        # A brief with errors may be half written, and could not be dispatched as it is.
        whole = (task.brief for task in tasks if task.brief_file.value and not errors(task.brief.findings))
        new = {brief.path: FirstSight.of(brief).model_dump() for brief in whole if brief.path not in known}
        self._remember(_FIRST_SIGHT, new, keep_first=True)
        return {path: FirstSight(**saved) for path, saved in known.items()}

    def digests_since(self, tasks: Sequence[Task]) -> dict[str, float | None]:
        """For each task, the latest time at which its digest of rulings can have changed."""
        known = self._recall(_DIGESTS)
        now: dict[str, Any] = {task.id: [digest(task.brief.digest), task.brief_file.modified] for task in tasks}
        changed = {name: seen for name, seen in now.items() if known.get(name, [None])[0] != seen[0]}
        self._remember(_DIGESTS, changed)
        return {name: seen[1] for name, seen in (known | changed).items()}

    def dirt_before_briefs(
        self, dirt: Mapping[str, str], briefs: Sequence[str], seen_before: Collection[str]
    ) -> dict[str, dict[str, str]]:
        """For each brief, the files that were uncommitted at the last reading before it existed.

        `dirt` is the uncommitted files now. List `briefs` after it: a brief that is then missing cannot have caused
        any.
        """
        look = {"dirt": dirt, "briefs": briefs if dirt else []}
        last = self._recall(_LAST_LOOK).get("", {"dirt": {}, "briefs": []})
        if look != last:
            # A brief that was seen once, moved away and put back is not new.
            new = set(briefs) - set(last["briefs"]) - set(seen_before) if last["dirt"] else ()
            self._remember(_DIRT, dict.fromkeys(new, last["dirt"]), keep_first=True)
            self._remember(_LAST_LOOK, {"": look})
        return self._recall(_DIRT) if briefs else {}

    def last_runs(self) -> dict[str, LastRun]:
        return {task: LastRun(**saved) for task, saved in self._recall(_RUNS).items()}

    def note_run(self, task: str, run: LastRun) -> None:
        self._remember(_RUNS, {task: run.model_dump()})
