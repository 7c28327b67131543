"""Takes out of a Codex fork or subagent the calls that it only replays. Older rollouts give a call no id."""

from array import array
from collections import defaultdict

from msgspec.structs import replace

from .codex import mark_in
from .codex_lines import Thread
from .records import Batch


class Forks:
    """Removes replayed calls from forks. A parent's batches must come before its forks'."""

    def __init__(self) -> None:
        self._parents: dict[str, str | None] = {}
        # Hashes: there is one for every call of every thread.
        self._marks: defaultdict[str, array[int]] = defaultdict(lambda: array("q"))

    def own(self, thread: Thread | None, batch: Batch) -> Batch:
        if thread is None:
            return batch
        self._parents[thread.id] = parent = thread.elder
        self._marks[thread.id].extend(map(hash, batch.marks))
        if not parent or not batch.calls:
            return batch
        replayed: set[int] = set()
        seen = {thread.id}
        while parent and parent not in seen:
            seen.add(parent)
            replayed.update(self._marks.get(parent, ()))
            parent = self._parents.get(parent)
        return replace(batch, calls=[call for call in batch.calls if hash(mark_in(call.key)) not in replayed])
