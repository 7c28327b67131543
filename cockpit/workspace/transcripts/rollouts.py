"""Lists Codex's rollouts, each with the thread that its first line names."""

from collections.abc import Iterable
from itertools import islice
from pathlib import Path

from ....models.transcripts.codex_lines import Thread, thread_of
from ..disk import Stamp
from .listing import Transcript, open_transcript, rollouts_in

SESSIONS, ARCHIVE = "sessions", "archived_sessions"
_HEAD_LINES = 5


class Rollouts:
    def __init__(self, home: Path) -> None:
        self._home = home
        self._heads: dict[str, tuple[Stamp, Thread | None]] = {}

    def transcripts(self) -> list[Transcript]:
        """All rollouts, parents before their forks and subagents. Each has its root thread's id as `session`."""
        found = [each for name in (SESSIONS, ARCHIVE) for each in rollouts_in(str(self._home / name))]
        self._heads = {each.path: (each.stamp, self._head(each)) for each in found}
        threads = [self._heads[each.path][1] or Thread(each.session) for each in found]
        parents = {thread.id: thread.elder for thread in threads}
        placed = []
        for transcript, thread in zip(found, threads, strict=True):
            line = [thread.id]
            while (parent := parents.get(line[-1])) and parent not in line:
                line.append(parent)
            placed.append((len(line), transcript._replace(session=line[-1], thread=thread)))
        return [transcript for _, transcript in sorted(placed, key=lambda pair: pair[0])]

    def _head(self, transcript: Transcript) -> Thread | None:
        if (known := self._heads.get(transcript.path)) and known[0] == transcript.stamp:
            return known[1]
        try:
            with open_transcript(transcript.path) as file:
                threads = filter(None, map(thread_of, islice(file, _HEAD_LINES)))
                thread = next(threads, None)
                return thread.followed_by(next(threads, None)) if thread and thread.parent else thread
        except OSError:
            return None


def orphan_forks(transcripts: Iterable[Transcript]) -> int:
    """Counts the forks that do not say where their own lines begin, and have no parent to compare with."""
    threads = {each.thread.id: each.thread for each in transcripts if each.thread}
    parents = (each.forked_from for each in threads.values() if each.forked_from and each.own_from is None)
    return sum(parent not in threads for parent in parents)
