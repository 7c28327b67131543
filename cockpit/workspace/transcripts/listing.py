"""Lists transcripts, and opens them only if they are regular files."""

import errno
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import BinaryIO, NamedTuple, cast

from ....models.transcripts.codex_lines import Thread
from ..disk import Stamp, is_folder, open_regular
from ..locations import Locations

SUBAGENTS = "subagents"
_SUFFIX, _SIDECAR_SUFFIX, _AGENT_PREFIX = ".jsonl", ".meta.json", "agent-"
COMPRESSED = ".jsonl.zst"
_ROLLOUT_PREFIX = "rollout-"
_BUFFER_BYTES = 2**17
_WORKFLOW_JOURNAL = "journal.jsonl"
# Workflow agents lie four folders down. A limit also ends a loop of links.
_DEEPEST = 6


class Transcript(NamedTuple):
    """One transcript file. Paths are strings: thousands are listed at each reading, and `Path` would be too slow."""

    path: str
    project: str
    session: str
    # The subagent that the file is named for.
    agent: str | None
    stamp: Stamp
    sidecar: Stamp | None = None
    # Only a Codex rollout has one.
    thread: Thread | None = None

    @property
    def sidecar_path(self) -> str:
        return self.path.removesuffix(_SUFFIX) + _SIDECAR_SUFFIX


def project_folders(locations: Locations) -> list[os.DirEntry[str]]:
    entries = (entry for folder in locations.claude for entry in _entries(str(folder / "projects")).values())
    return [entry for entry in entries if is_folder(entry)]


def transcripts_in(project: str) -> Iterator[Transcript]:
    return _walk(project, project, ())


def _walk(project: str, folder: str, names: tuple[str, ...]) -> Iterator[Transcript]:
    entries = _entries(folder)
    for name, entry in entries.items():
        if is_folder(entry):
            if len(names) < _DEEPEST:
                yield from _walk(project, entry.path, (*names, name))
        elif name.endswith(_SUFFIX) and not (names and name == _WORKFLOW_JOURNAL) and (status := _status(entry)):
            stem = name.removesuffix(_SUFFIX)
            is_agent = stem.startswith(_AGENT_PREFIX) or SUBAGENTS in names
            sidecar = _status(entries.get(stem + _SIDECAR_SUFFIX))
            yield Transcript(
                path=entry.path,
                project=project,
                session=_as_id(names[0] if names and is_agent else stem),
                agent=_as_id(stem.removeprefix(_AGENT_PREFIX)) if is_agent else None,
                stamp=Stamp.of(status),
                sidecar=Stamp.of(sidecar) if sidecar else None,
            )


def rollouts_in(folder: str, depth: int = 0) -> Iterator[Transcript]:
    """The Codex rollouts under a folder. Each is named after its file, since the thread id is inside the file."""
    for name, entry in _entries(folder).items():
        if is_folder(entry):
            if depth < _DEEPEST:
                yield from rollouts_in(entry.path, depth + 1)
        elif name.startswith(_ROLLOUT_PREFIX) and name.endswith((_SUFFIX, COMPRESSED)) and (status := _status(entry)):
            stem = _as_id(name.rpartition(_SUFFIX)[0])
            yield Transcript(entry.path, folder, stem, None, Stamp.of(status))


def _as_id(name: str) -> str:
    """A file name as an id. A name need not be valid UTF-8, but an id must be."""
    return name.encode("utf-8", "backslashreplace").decode()


def _entries(folder: str) -> dict[str, os.DirEntry[str]]:
    try:
        with os.scandir(folder) as entries:
            return {entry.name: entry for entry in sorted(entries, key=lambda entry: entry.name)}
    except OSError:
        return {}


def _status(entry: os.DirEntry[str] | None) -> os.stat_result | None:
    try:
        return entry.stat() if entry else None
    except OSError:
        return None


@contextmanager
def open_transcript(path: str) -> Iterator[BinaryIO]:
    """Opens a transcript, decompressing it if needed. Raises `OSError`, also for damaged compression."""
    with open_regular(path, _BUFFER_BYTES) as file:
        if not path.endswith(COMPRESSED):
            yield file
            return
        if sys.version_info >= (3, 14):
            from compression import zstd
        else:
            from backports import zstd
        try:
            with zstd.ZstdFile(file) as plain:
                yield cast(BinaryIO, plain)
        except (zstd.ZstdError, EOFError) as problem:
            raise OSError(errno.EINVAL, str(problem), path) from problem
