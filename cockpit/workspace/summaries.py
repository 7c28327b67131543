"""Decides when a summary of finished work may stand in for its journals, which then are not read."""

import os
import time
from collections.abc import Callable, Collection, Iterable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Generic, NamedTuple, TypeVar

from ...models.board import Key
from . import summary_cache
from .disk import Stamp
from .summary_cache import Entry, packed, unpacked

T = TypeVar("T")

# Fewer finished files than this are read in about the time that a cache would take to load.
FEWEST_FILES = 200
_SECONDS_BETWEEN_SAVES = 5.0


class Draft(NamedTuple):
    """A summary as a harness makes it. See `Entry`."""

    ids: tuple[str, ...]
    leading: tuple[str, ...]
    head: object
    body: object


class Summariser(NamedTuple, Generic[T]):
    """How one kind of value is summarised. `is_finished` is quick; `summarise` may still decline."""

    is_finished: Callable[[T], bool]
    summarise: Callable[[T], Draft | None]
    restore: Callable[[Entry], T]


class Wanted:
    """The finished work whose journals must be read all the same, in every checkout of one repository."""

    def __init__(self) -> None:
        self.everything = True
        self.ids: set[str] = set()
        self.on_added: Callable[[], None] = lambda: None

    def add(self, keys: Iterable[Key]) -> None:
        self.add_ids(key.id.partition("/")[0] for key in keys)

    def add_ids(self, ids: Iterable[str]) -> None:
        if new := set(ids) - self.ids:
            self.ids |= new
            self.on_added()

    def has(self, ids: Collection[str]) -> bool:
        return self.everything or not self.ids.isdisjoint(ids)


def _hashed(stamps: Iterable[Stamp | None]) -> int:
    """Unlike that of text or None, the hash of numbers is the same in every process."""
    return hash(tuple(stamp or 0 for stamp in stamps))


class Summaries:
    """One root's summaries. `check` may run on a thread of its own; the rest is for the journals' thread."""

    def __init__(self, root: Path, file: Path, wanted: Wanted) -> None:
        self.wanted = wanted
        self._root, self._file = str(root), file
        self._entries: dict[str, Entry] | None = None
        # The entries that stand in for journals since the last pass, by name.
        self._in_use: Mapping[str, Entry] = {}
        self._ids_in_use: frozenset[str] = frozenset()
        self._blobs: tuple[object, dict[str, str]] = (None, {})
        # Summaries that are made only once there is enough finished work: how many files each has, and its maker.
        self._offers: dict[str, tuple[int, Callable[[], Entry | None]]] = {}
        self._declined: dict[str, tuple[int, int]] = {}
        self._checked = self._saved = 0.0
        self._unsaved = False

    @property
    def entries(self) -> dict[str, Entry]:
        if self._entries is None:
            self._entries, self._checked = summary_cache.load(self._file)
        return self._entries

    def _stamp(self, path: str) -> Stamp | None:
        try:
            return Stamp.of(os.stat(f"{self._root}/{path}"))  # noqa: PTH116 - pathlib takes longer than the stat
        except (OSError, ValueError):
            return None

    def holds(self, name: str, entry: Entry, *, thoroughly: bool) -> bool:
        """Whether its folders and leading files are unchanged, and with `thoroughly` every file. If not, it goes."""
        same = entry.quick_stamps == _hashed(map(self._stamp, (*entry.folders, *entry.leading)))
        if same and thoroughly:
            same = entry.stamps == _hashed(map(self._stamp, unpacked(entry.blobs, dict[str, str])))
        if not same and self.entries.get(name) is entry:
            self.drop(name)
        return same

    def drop(self, name: str) -> None:
        self._offers.pop(name, None)
        if self.entries.pop(name, None):
            self._unsaved = True

    def check(self, unless_within: float = 0.0) -> bool:
        """Looks at every summarised file, since an edit in place changes no folder. Returns whether one changed."""
        started = time.time()
        if not self._in_use or 0 <= started - self._checked < unless_within:
            return False
        holding = [self.holds(name, entry, thoroughly=True) for name, entry in self.entries.copy().items()]
        self._checked = started
        if all(holding) and not self._unsaved:
            summary_cache.note_checked(self._file, started)
        return not all(holding)

    def offer(
        self,
        name: str,
        make: Callable[[], Draft | None],
        folders: Collection[str],
        files: Mapping[str, tuple[Stamp, str]],
        read_from_ns: int,
    ) -> None:
        """Keeps the summary of what has just been read. `files` has each file's stamp and blob id."""
        listed = sorted(folders)
        seen = [self._stamp(folder) for folder in listed]
        stamps = _hashed(stamp for stamp, _ in files.values())

        def quick_stamps(leading: Iterable[str]) -> int:
            return _hashed((*seen, *(files[path][0] if path in files else None for path in leading)))

        known = self.entries.get(name)
        if known and (known.stamps, known.quick_stamps) == (stamps, quick_stamps(known.leading)):
            return
        self.drop(name)
        # A folder that changed during the reading may hold a file that the reading missed.
        version, unsettled = (stamps, _hashed(seen)), any(each and not each.settled_by(read_from_ns) for each in seen)

        def made() -> Entry | None:
            with suppress(UnicodeEncodeError):
                if draft := make():
                    blobs = packed({path: blob for path, (_, blob) in files.items()})
                    quick = (tuple(listed), draft.leading, quick_stamps(draft.leading))
                    packed((name, draft.ids, quick))  # or it would be the whole file that cannot be saved
                    return Entry(draft.ids, *quick, blobs, stamps, len(files), packed(draft.head), packed(draft.body))
            self._declined[name] = version
            return None

        if not unsettled and self._declined.get(name) != version:
            self._offers[name] = (len(files), made)

    def _take_offers(self) -> None:
        offers = self._offers.copy()
        kept = sum(entry.files for entry in self.entries.copy().values()) if offers else 0
        if kept + sum(files for files, _ in offers.values()) >= FEWEST_FILES:
            self._offers = {}
            for name, (_, made) in offers.items():
                if entry := made():
                    self.entries[name], self._unsaved = entry, True

    def end_pass(self, in_use: Mapping[str, Entry], present: Collection[str], *, whole: bool) -> None:
        """`present` names all the work that there is. Without `whole`, some is left for a later pass."""
        if in_use != self._in_use:
            self._in_use, self._ids_in_use = in_use, frozenset(each for e in in_use.values() for each in e.ids)
        for name in {*(self._entries or ()), *self._offers}.difference(present):
            self.drop(name)
        self._take_offers()
        if self._unsaved and (whole or time.time() - self._saved > _SECONDS_BETWEEN_SAVES):
            entries, self._unsaved, self._saved = self.entries.copy(), False, time.time()
            if sum(entry.files for entry in entries.values()) < FEWEST_FILES:
                with suppress(OSError):
                    self._file.unlink()
            else:
                summary_cache.save(self._file, entries, self._checked or self._saved)

    @property
    def in_use(self) -> bool:
        return bool(self._in_use)

    @property
    def outdated(self) -> bool:
        """Whether a summary stands in for journals that have changed, or that are now wanted."""
        in_use = self._in_use
        return bool(in_use) and (self.wanted.has(self._ids_in_use) or not in_use.keys() <= self.entries.keys())

    @property
    def blobs(self) -> Mapping[str, str]:
        """The blob id of each file that a summary stands in for."""
        in_use, known = self._in_use, self._blobs
        if known[0] is not in_use:
            parts = (unpacked(entry.blobs, dict[str, str]) for entry in in_use.values())
            known = self._blobs = (in_use, {path: blob for part in parts for path, blob in part.items()})
        return known[1]

    def want_files(self, paths: Collection[str]) -> None:
        folders = {path.rpartition("/")[0] for path in paths}
        self.wanted.add_ids(
            each for entry in self._in_use.values() if not folders.isdisjoint(entry.folders) for each in entry.ids
        )
