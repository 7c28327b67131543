"""Reads journals. `Files` records every folder that a reading touches, and those folders are watched."""

import hashlib
import math
import os
import time
from collections.abc import Callable, Collection, Hashable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from ...models.document import Document, Source
from ...models.errors import Unreadable
from ...models.findings import Finding, error
from ...models.wording import natural_order
from .disk import Stamp, is_folder, open_regular
from .summaries import Summaries, Summariser
from .summary_cache import Entry

T = TypeVar("T")

MOST_BYTES, LONGEST_LINE, MOST_LINES = 32 * 2**20, 2 * 2**20, 1_000_000
TOO_LARGE = f"larger than the limit of {MOST_BYTES >> 20} MB"
_confinements: list[Callable[[Path, str], bool]] = []


def cause_of(problem: OSError) -> str:
    return (problem.strerror or str(problem)).lower()


def confine_reading(allowed: Callable[[Path, str], bool]) -> None:
    """For the rest of this process, a file is unreadable unless `allowed(root, path)`. It cannot be taken back."""
    _confinements.append(allowed)


def may_read(root: Path, path: str) -> bool:
    return all(allowed(root, path) for allowed in _confinements)


def within_limits(path: str, raw: bytes) -> bytes:
    """Returns `raw`, or raises `Unreadable` if it has too many lines or too long a line. Binary files pass."""
    if len(raw) <= MOST_LINES or b"\0\0\0\0" in raw:
        return raw
    end = b"\n" if b"\n" in raw else b"\r"
    if raw.count(end) > MOST_LINES:
        raise Unreadable(path, f"longer than the limit of {MOST_LINES:,} lines")
    start = 0
    while len(raw) - start > LONGEST_LINE:
        if (last := raw.rfind(end, start, start + LONGEST_LINE + 1)) < 0:
            line = raw.count(end, 0, start) + 1
            raise Unreadable(path, f"line {line:,} is longer than the limit of {LONGEST_LINE >> 20} MB")
        start = last + 1
    return raw


def read_bytes(root: Path, path: str) -> bytes | None:
    """A file's bytes, or None if there is no such file. Raises `Unreadable`."""
    try:
        if not may_read(root, path):
            raise Unreadable(path, "outside what is shared with a browser")
        with open_regular(str(root / path)) as file:
            if os.fstat(file.fileno()).st_size > MOST_BYTES:
                raise Unreadable(path, TOO_LARGE)
            return within_limits(path, file.read())
    except (FileNotFoundError, NotADirectoryError):
        return None
    except OSError as problem:
        raise Unreadable(path, cause_of(problem)) from None
    except ValueError:
        raise Unreadable(path, "not a valid file name") from None


def blob_id(raw: bytes) -> str:
    """The blob id that a SHA-1 git repository gives these bytes."""
    return hashlib.sha1(b"blob %d\0%b" % (len(raw), raw), usedforsecurity=False).hexdigest()


def read_document(root: Path, path: str) -> Document | None:
    raw = read_bytes(root, path)
    return None if raw is None else Document.decode(path, raw)


def require_document(root: Path, path: str) -> Document:
    document = read_document(root, path)
    if document is None:
        raise Unreadable(path, "no such file")
    return document


class _Cached(NamedTuple):
    stamp: Stamp | None
    source: Source[Any]
    # The bytes of a file too new for its stamp to be trusted. If they are the same next time, it is not parsed again.
    raw: bytes | None = None


@dataclass
class _Part:
    """The result of one `Files.part` call, with the files and folders that it read."""

    # The previous run's files, kept until this run ends.
    earlier: dict[tuple[str, object], _Cached]
    files: dict[tuple[str, object], _Cached] = field(default_factory=dict)
    folders: set[str] = field(default_factory=set)
    problems: list[Finding] = field(default_factory=list)
    deferred: int = 0
    value: Any = None
    # Set if the value comes from a summary, and no file was read.
    summary: Entry | None = None


def _soundly_read(part: _Part) -> dict[str, tuple[Stamp, str]]:
    """Each file's stamp and blob id. Empty if one is too new or unreadable, or lies outside the root."""
    files = {
        path: (cached.stamp, cached.source.blob)
        for (path, _), cached in part.files.items()
        if cached.stamp and cached.source.blob
    }
    inside = not any(folder.startswith(("/", "..")) for folder in part.folders)
    return files if inside and len(files) == len(part.files) and not part.problems else {}


class Files:
    """Reads the journals under one root, parsing each again only when it changes. For one thread at a time.

    Paths are relative to the root, with forward slashes; one that lies outside is absolute.
    """

    def __init__(self, root: Path, kept: Path | None = None, summaries: Summaries | None = None) -> None:
        self.root, self._summaries = root, summaries
        # The root's folder in the user's state folder (`Workspace.kept`).
        self.kept = kept
        self.touched: frozenset[Path] = frozenset()
        self._part = _Part({})
        self._parts: dict[Hashable, _Part] = {None: self._part}
        self._last_parts = self._parts
        self._paths: dict[str, Path] = {}
        self._changed: set[str] | None = None
        self._allowance = math.inf
        self._summarised: dict[str, Entry | None] = {}
        self._blobs: tuple[object, dict[str, str]] = (None, {})

    @contextmanager
    def reading(self, changed: Collection[Path] | None = None, allowance: float = math.inf) -> Iterator[None]:
        """Wraps one pass over all journals. Files that the pass does not load are dropped from the cache.

        `changed` is the set of folders that changed, if known. After `allowance` files have been parsed, `has_time`
        turns false.
        """
        self._changed = None if changed is None else {name for name, path in self._paths.items() if path in changed}
        self._part, self._allowance = _Part(self._last_parts[None].files), allowance
        self._parts, self._summarised = {None: self._part}, {}
        yield
        self._part.earlier, self._last_parts = {}, self._parts
        if self._summaries:
            in_use = {name: entry for name, entry in self._summarised.items() if entry}
            self._summaries.end_pass(in_use, self._summarised.keys(), whole=self.share_read is None)
        folders = set[str]().union(*(part.folders for part in self._parts.values()))
        if folders != self._paths.keys():
            self._paths = {folder: self._paths.get(folder) or self.root / folder for folder in folders}
            self.touched = frozenset(self._paths.values())

    def part(self, name: Hashable, read: Callable[[T | None], T]) -> T:
        """Calls `read` with its previous result, or reuses that result if none of the folders that it read changed."""
        last = self._last_parts.get(name)
        last = None if last and last.summary else last
        unchanged = last and self._changed is not None and self._changed.isdisjoint(last.folders)
        if last and unchanged and not (last.deferred and self.has_time):
            part = last
        else:
            outer, part = self._part, _Part(last.files if last else {})
            self._part = part
            try:
                part.value, part.earlier = read(last.value if last else None), {}
            finally:
                self._part = outer
        self._parts[name] = part
        value: T = part.value
        return value

    def summarised_part(self, name: str, read: Callable[[T | None], T], summariser: Summariser[T]) -> T:
        """Like `part`, but finished work comes from its summary in the cache, until it changes or is wanted."""
        # A summary may tell what lies outside a confinement.
        summaries = None if _confinements else self._summaries
        if summaries is None:
            return self.part(name, read)
        last, started = self._last_parts.get(name), time.time_ns()
        entry = self._summarised[name] = self._summary(summaries, name, last)
        if entry:
            part = last or _Part({}, folders=set(entry.folders), value=summariser.restore(entry), summary=entry)
            self._parts[name] = part
            restored: T = part.value
            return restored
        value, part = self.part(name, read), self._parts[name]
        if part is not last and not part.deferred:
            if summariser.is_finished(value) and (files := _soundly_read(part)):
                summaries.offer(name, partial(summariser.summarise, value), part.folders, files, started)
            else:
                summaries.drop(name)
        return value

    def _summary(self, summaries: Summaries, name: str, last: _Part | None) -> Entry | None:
        """Work that this process has read stays read, so that no row goes from under the cursor."""
        entry = summaries.entries.get(name)
        if entry is None or (last and last.summary is not entry):
            return None
        if summaries.wanted.has(entry.ids):
            if self.has_time:
                return None
            self.defer(entry.files)
        if last and self._changed is not None:
            is_hit = not self._changed.isdisjoint(last.folders)
            return entry if not is_hit or summaries.holds(name, entry, thoroughly=True) else None
        return entry if summaries.holds(name, entry, thoroughly=False) else None

    @property
    def has_time(self) -> bool:
        """Whether this pass may still parse files that can wait, such as finished work."""
        return self._allowance > 0

    @property
    def may_defer(self) -> bool:
        """Whether another pass follows for whatever this one defers. A command has only one."""
        return self._allowance < math.inf

    def defer(self, files: int) -> None:
        """Records that about this many files were left for a later pass."""
        self._part.deferred += files

    @property
    def share_read(self) -> float | None:
        """The share of files read so far; None once nothing is left for a later pass."""
        parts = self._last_parts.values()
        left, read = sum(part.deferred for part in parts), sum(len(part.files) for part in parts)
        return read / (read + left) if left else None

    @property
    def problems(self) -> list[Finding]:
        """The folders that could not be listed."""
        return [problem for part in self._last_parts.values() for problem in part.problems]

    @property
    def blobs(self) -> dict[str, str]:
        """The blob id of each file of the last pass; empty for one that could not be read."""
        parts, known = self._last_parts, self._blobs
        if known[0] is not parts:
            blobs = {path: cached.source.blob for part in parts.values() for (path, _), cached in part.files.items()}
            known = self._blobs = (parts, blobs)
        return known[1]

    def folders(self, folder: str) -> list[str]:
        """The names of the folders in a folder, in natural order, without hidden ones."""
        return [name for name, holds_more in self._entries(folder) if holds_more]

    def names(self, folder: str) -> list[str]:
        """The names of everything in a folder, in natural order, without hidden ones."""
        return [name for name, _ in self._entries(folder)]

    def exists(self, path: str) -> bool:
        """Whether anything is at the path, even a broken link."""
        self._part.folders.add(path.rpartition("/")[0])
        return os.path.lexists(self._full(path))

    def _full(self, path: str) -> str:
        """The absolute path, as a string: joining with pathlib takes longer than the stat that follows."""
        return path if path.startswith("/") else f"{self.root}/{path}"

    def _entries(self, folder: str) -> list[tuple[str, bool]]:
        self._part.folders.add(folder)
        try:
            with os.scandir(self._full(folder)) as entries:
                found = [(entry.name, is_folder(entry)) for entry in entries if not entry.name.startswith(".")]
        except (FileNotFoundError, NotADirectoryError, ValueError):
            return []
        except OSError as problem:
            self._part.problems.append(error("unreadable", cause_of(problem), folder))
            return []
        return sorted(found, key=lambda entry: natural_order(entry[0]))

    def load(self, path: str, parse: Callable[[Document], T]) -> Source[T]:
        """Reads and parses a file, with caching. Never raises: any error becomes the source's `problem`."""
        part = self._part
        part.folders.add(path.rpartition("/")[0])
        try:
            stamp = Stamp.of(os.stat(self._full(path)))  # noqa: PTH116
        except (FileNotFoundError, NotADirectoryError, ValueError):
            return Source(path)
        except OSError as problem:
            return Source(path, problem=error("unreadable", cause_of(problem), path))
        cached = part.files.get((path, parse)) or part.earlier.get((path, parse))
        if cached is None or cached.stamp != stamp:
            settled = stamp.settled
            raw, source = self._parse(path, parse, cached)
            source = replace(source, modified=stamp.modified, version=stamp.version)
            cached = _Cached(stamp, source) if settled else _Cached(None, source, raw)
        part.files[path, parse] = cached
        return cached.source

    def _parse(
        self, path: str, parse: Callable[[Document], T], cached: _Cached | None
    ) -> tuple[bytes | None, Source[T]]:
        try:
            raw = read_bytes(self.root, path)
            if raw is not None and cached and cached.raw == raw:
                return raw, cached.source
            self._allowance -= 1
            if raw is None:
                return raw, Source(path)
            return raw, Source(path, parse(Document.decode(path, raw)), blob=blob_id(raw))
        except Unreadable as problem:
            return None, Source(path, problem=error("unreadable", problem.cause, path))
        except Exception as fault:  # a fault in a parser costs one row, not the board
            return None, Source(path, problem=error("unreadable", f"the cockpit failed to read it: {fault!r}", path))
