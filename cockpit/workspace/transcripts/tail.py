"""Follows one repository's transcripts as they grow."""

import operator
import threading
import time
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from ....models.burn import AgentLedger
from ....models.transcripts import activity, codex_activity
from ....models.transcripts.forks import Forks
from ....models.transcripts.ledger import LedgerBuilder
from ....models.transcripts.lines import decode_sidecar
from ....models.transcripts.records import Batch, Sidecar
from ..disk import Stamp, open_regular
from ..locations import Locations
from .cache import Cache
from .cursor import Cursor, Observers, is_current, unread_bytes
from .listing import SUBAGENTS, Transcript
from .prices import Prices
from .progress import Progress, ProgressMeter
from .rollouts import SESSIONS
from .selection import Selection
from .task_lists import TaskLists

OBSERVERS = Observers(activity.observe, codex_activity.observe)
_ACTIVE_SECONDS = 3600
_LISTED_SECONDS = 7 * 86400
_MOST_WATCHED = 12
_MOST_SIDECAR_BYTES = 2**20


@dataclass
class _Followed:
    cursor: Cursor | None
    batches: list[Batch]
    # How many of the batches have been added to the ledger.
    booked: int = 0
    sidecar: Sidecar | None = None
    sidecar_stamp: Stamp | None = None


class TranscriptTail:
    """Builds one repository's `AgentLedger` from its transcripts. For one thread at a time."""

    def __init__(self, locations: Locations, root: Path, worktrees: Iterable[Path] = ()) -> None:
        self._locations = locations
        self._selection = Selection(locations, root, worktrees)
        self._transcripts: list[Transcript] = []
        self._followed: dict[str, _Followed] = {}
        self._prices = Prices(locations.cache)
        self._ledger_builder, self._forks = LedgerBuilder(self._selection.is_inside, self._prices.tariff), Forks()
        self._task_lists = TaskLists(locations.claude)
        self._ledger = AgentLedger()
        self._changed = False
        self._has_read = False

    def read(self, stop: threading.Event | None = None, progress: Progress | None = None) -> AgentLedger:
        """Reads what is new and returns the ledger.

        If `stop` is set, returns the last complete one and resumes next time.
        """
        stop = stop or threading.Event()
        transcripts = self._selection.transcripts(stop)
        if stop.is_set():
            return self._ledger
        self._transcripts = transcripts
        for path in self._followed.keys() - {transcript.path for transcript in transcripts}:
            self._drop(path)
        with Cache(self._locations.cache) as cache:
            for transcript in transcripts:
                if transcript.path not in self._followed:
                    self._recall(transcript, cache)
                if stop.is_set():
                    return self._ledger
            unread = [self._unread_bytes(transcript) for transcript in transcripts]
            meter = ProgressMeter(progress, sum(unread))
            for transcript, size in zip(transcripts, unread, strict=True):
                meter.begin(size)
                try:
                    self._follow(transcript, cache, stop, meter)
                except OSError:
                    self._drop(transcript.path)
                if stop.is_set():
                    return self._ledger
            meter.finish()
            if not self._has_read:
                cache.forget_deleted(transcripts)
        self._has_read = True
        if self._changed:
            self._book(stop)
        sessions = self._task_lists.added_to(self._ledger.sessions, time.time() - _LISTED_SECONDS)
        same = all(map(operator.is_, sessions, self._ledger.sessions))
        return self._ledger if same else self._ledger.model_copy(update={"sessions": sessions})

    def folders(self) -> Iterable[Path]:
        """The folders to watch, not recursively. Changes elsewhere are found at the next reading."""
        everything = sorted(self._transcripts, key=lambda transcript: -transcript.stamp.modified)
        newest = [transcript for transcript in everything if not transcript.thread]
        active = [transcript for transcript in newest if time.time() - transcript.stamp.modified < _ACTIVE_SECONDS]
        folders = {folder / "projects" for folder in self._locations.claude}
        folders.update(map(Path, self._selection.named_projects))
        folders.update(map(Path, _first(transcript.project for transcript in newest)))
        folders.update(map(Path, _first(transcript.path.rpartition("/")[0] for transcript in active)))
        for session in _first(f"{transcript.project}/{transcript.session}" for transcript in active):
            folders.update((Path(session), Path(session, SUBAGENTS)))
        if self._locations.codex.is_dir():
            # A new rollout goes into the folder of its day, which may not exist yet.
            today = self._locations.codex / SESSIONS / time.strftime("%Y/%m/%d")
            folders.update((today, *today.parents[:3]))
            folders.update(map(Path, _first(transcript.project for transcript in everything if transcript.thread)))
        return folders

    def _recall(self, transcript: Transcript, cache: Cache) -> None:
        cursor, cached = cache.recall(transcript)
        if cursor and not cursor.context.observed:
            cursor, cached = None, iter(())  # `cockpit usage` read it, for its tokens alone
        followed = self._followed[transcript.path] = _Followed(cursor, list(cached))
        self._changed |= bool(followed.batches)

    def _unread_bytes(self, transcript: Transcript) -> int:
        cursor = self._followed[transcript.path].cursor
        return 0 if is_current(cursor, transcript) else unread_bytes(cursor, transcript)

    def _follow(self, transcript: Transcript, cache: Cache, stop: threading.Event, meter: ProgressMeter) -> None:
        followed = self._followed[transcript.path]
        for step in cache.read_on(transcript, followed.cursor, OBSERVERS):
            if step.start is None:
                self._void(followed)
            followed.cursor = step.cursor
            meter.advance(step.size)
            if step.batch:
                followed.batches.append(step.batch)
                self._changed = True
            if stop.is_set():
                return
        if transcript.sidecar is None or transcript.sidecar != followed.sidecar_stamp:
            stamp = transcript.sidecar
            followed.sidecar_stamp = stamp if stamp and stamp.settled else None
            sidecar = _read_sidecar(transcript) if stamp else None
            self._changed |= sidecar != followed.sidecar
            followed.sidecar = sidecar

    def _drop(self, path: str) -> None:
        if followed := self._followed.pop(path, None):
            self._void(followed)

    def _void(self, followed: _Followed) -> None:
        """Discards a file's batches. Other files may hold copies of its calls, so the ledger is rebuilt."""
        if followed.booked:
            self._start_again()
        followed.batches, followed.booked = [], 0

    def _start_again(self) -> None:
        self._ledger_builder, self._forks = LedgerBuilder(self._selection.is_inside, self._prices.tariff), Forks()
        self._changed = True
        for followed in self._followed.values():
            followed.booked = 0

    def _book(self, stop: threading.Event) -> None:
        files = [(each, self._followed[each.path]) for each in self._transcripts if each.path in self._followed]
        forked = {each.thread.elder for each, followed in files if each.thread and followed.booked}
        if any(each.thread and each.thread.id in forked and own.batches and not own.booked for each, own in files):
            self._start_again()  # a parent has turned up after its fork
        for transcript, followed in files:
            while followed.booked < len(followed.batches):
                if stop.is_set():
                    return
                batch = self._forks.own(transcript.thread, followed.batches[followed.booked])
                self._ledger_builder.add(transcript.path, batch)
                followed.booked += 1
        sidecars = {path: followed.sidecar for path, followed in self._followed.items() if followed.sidecar}
        self._ledger, self._changed = self._ledger_builder.ledger(sidecars), False


def _first(folders: Iterable[str]) -> list[str]:
    return list(dict.fromkeys(folders))[:_MOST_WATCHED]


def _read_sidecar(transcript: Transcript) -> Sidecar | None:
    try:
        with open_regular(transcript.sidecar_path) as file:
            return decode_sidecar(file.read(_MOST_SIDECAR_BYTES))
    except OSError:
        return None
