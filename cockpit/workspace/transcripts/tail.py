"""Follows one repository's transcripts as they grow."""

import threading
import time
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from harness_cockpit.cockpit.workspace.locations import Locations
from harness_cockpit.cockpit.workspace.transcripts.cache import Cache
from harness_cockpit.cockpit.workspace.transcripts.cursor import Cursor, is_settled
from harness_cockpit.cockpit.workspace.transcripts.listing import SUBAGENTS, Stamp, Transcript, open_regular
from harness_cockpit.cockpit.workspace.transcripts.selection import Selection
from harness_cockpit.models.burn import Ledger
from harness_cockpit.models.transcripts.activity import observe
from harness_cockpit.models.transcripts.ledger import Bookkeeper
from harness_cockpit.models.transcripts.lines import decode_sidecar
from harness_cockpit.models.transcripts.records import Batch, Sidecar

_ACTIVE_SECONDS = 3600
_MOST_WATCHED = 12
_MOST_SIDECAR_BYTES = 2**20


@dataclass
class _Followed:
    cursor: Cursor | None
    batches: list[Batch]
    # How many of the batches the bookkeeper has had.
    booked: int = 0
    sidecar: Sidecar | None = None
    sidecar_stamp: Stamp | None = None


class TranscriptTail:
    """For one thread at a time."""

    def __init__(self, locations: Locations, root: Path) -> None:
        self._locations = locations
        self._selection = Selection(locations, root)
        self._transcripts: list[Transcript] = []
        self._followed: dict[str, _Followed] = {}
        self._bookkeeper = Bookkeeper(self._selection.is_inside)
        self._ledger = Ledger()
        self._changed = False
        self._has_read = False

    def read(self, stop: threading.Event | None = None) -> Ledger:
        """Once `stop` is set it returns the last whole ledger, and the next reading goes on from there."""
        stop = stop or threading.Event()
        transcripts = self._selection.transcripts(stop)
        if stop.is_set():
            return self._ledger
        self._transcripts = transcripts
        for path in self._followed.keys() - {transcript.path for transcript in transcripts}:
            self._drop(path)
        with Cache(self._locations.cache) as cache:
            for transcript in transcripts:
                try:
                    self._follow(transcript, cache, stop)
                except OSError:
                    self._drop(transcript.path)
                if stop.is_set():
                    return self._ledger
            if not self._has_read:
                cache.forget_deleted()
        self._has_read = True
        if self._changed:
            self._book(stop)
        return self._ledger

    def folders(self) -> Iterable[Path]:
        """Single folders to watch. Work in any other is found by the next reading that something else prompts."""
        newest = sorted(self._transcripts, key=lambda transcript: -transcript.modified)
        active = [transcript for transcript in newest if time.time() - transcript.modified < _ACTIVE_SECONDS]
        folders = {folder / "projects" for folder in self._locations.claude}
        folders.update(map(Path, self._selection.named_projects))
        folders.update(map(Path, _first(transcript.project for transcript in newest)))
        folders.update(map(Path, _first(transcript.path.rpartition("/")[0] for transcript in active)))
        for session in _first(f"{transcript.project}/{transcript.session}" for transcript in active):
            folders.update((Path(session), Path(session, SUBAGENTS)))
        return folders

    def _follow(self, transcript: Transcript, cache: Cache, stop: threading.Event) -> None:
        followed = self._followed.get(transcript.path)
        if followed is None:
            cursor, cached = cache.recall(transcript)
            if cursor and not cursor.context.observed:
                cursor, cached = None, iter(())  # `cockpit usage` read it, for its tokens alone
            followed = self._followed[transcript.path] = _Followed(cursor, list(cached))
            self._changed |= bool(followed.batches)
        for step in cache.read_on(transcript, followed.cursor, observe):
            if step.start is None:
                self._void(followed)
            followed.cursor = step.cursor
            if step.batch:
                followed.batches.append(step.batch)
                self._changed = True
            if stop.is_set():
                return
        if transcript.sidecar is None or transcript.sidecar != followed.sidecar_stamp:
            stamp = transcript.sidecar
            followed.sidecar_stamp = stamp if stamp and is_settled(stamp) else None
            sidecar = _read_sidecar(transcript) if stamp else None
            self._changed |= sidecar != followed.sidecar
            followed.sidecar = sidecar

    def _drop(self, path: str) -> None:
        if followed := self._followed.pop(path, None):
            self._void(followed)

    def _void(self, followed: _Followed) -> None:
        """Other files may hold copies of this one's calls, so all that is left is booked again."""
        if followed.booked:
            self._bookkeeper, self._changed = Bookkeeper(self._selection.is_inside), True
            for other in self._followed.values():
                other.booked = 0
        followed.batches, followed.booked = [], 0

    def _book(self, stop: threading.Event) -> None:
        for path, followed in self._followed.items():
            while followed.booked < len(followed.batches):
                if stop.is_set():
                    return
                self._bookkeeper.add(path, followed.batches[followed.booked])
                followed.booked += 1
        sidecars = {path: followed.sidecar for path, followed in self._followed.items() if followed.sidecar}
        self._ledger, self._changed = self._bookkeeper.ledger(sidecars), False


def _first(folders: Iterable[str]) -> list[str]:
    return list(dict.fromkeys(folders))[:_MOST_WATCHED]


def _read_sidecar(transcript: Transcript) -> Sidecar | None:
    try:
        with open_regular(transcript.sidecar_path) as file:
            return decode_sidecar(file.read(_MOST_SIDECAR_BYTES))
    except OSError:
        return None
