"""One root's summaries of finished work, as a file in the cache folder. If that fails, the journals are read again."""

import os
import sys
import tempfile
import time
import zlib
from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import NamedTuple, TypeVar

from .disk import Stamp, open_regular

T = TypeVar("T")

_PACKAGE = Path(__file__).parents[2]
_STARTED_NS = time.time_ns()
# Worktrees come and go, and each has a file.
_UNUSED_SECONDS = 30 * 86400


class Entry(NamedTuple):
    """One summary, and what tells whether it still holds."""

    # The first parts of the ids of the items that it stands for.
    ids: tuple[str, ...]
    folders: tuple[str, ...]
    # The files that are checked as often as the folders are, and a hash of the stamps of both.
    leading: tuple[str, ...]
    quick_stamps: int
    # Each file's blob id by its path, packed, and a hash of all their stamps.
    blobs: bytes
    stamps: int
    files: int
    # What the harness needs at once, and what it needs later if at all; both packed.
    head: bytes
    body: bytes


def packed(value: object) -> bytes:
    """Raises `UnicodeEncodeError` for text that is not valid."""
    import msgspec  # not needed where little is finished

    return zlib.compress(msgspec.msgpack.encode(value), 1)


def unpacked(blob: bytes, kind: type[T]) -> T:
    import msgspec

    return msgspec.msgpack.decode(zlib.decompress(blob), type=kind)


def _code_stamps(folder: str) -> Iterator[Stamp]:
    with os.scandir(folder) as entries:
        for entry in entries:
            if entry.name.endswith(".py"):
                yield Stamp.of(entry.stat())
            elif entry.name != "__pycache__" and entry.is_dir():
                yield from _code_stamps(entry.path)


@cache
def parser_version() -> int | None:
    """Changes with the code that reads journals. None if that has changed under this process, or cannot be listed."""
    with suppress(OSError):
        folders = ("models", "cockpit/harnesses", "cockpit/workspace")
        stamps = sorted(stamp for folder in folders for stamp in _code_stamps(f"{_PACKAGE}/{folder}"))
        if stamps and all(stamp.changed_ns < _STARTED_NS for stamp in stamps):
            return zlib.crc32(repr((sys.version, stamps)).encode())
    return None


def _checksum(body: bytes | memoryview) -> bytes | None:
    """Seeded, so that another version's file fails it as a damaged one does."""
    version = parser_version()
    return None if version is None else zlib.crc32(body, version).to_bytes(4)


def load(path: Path) -> tuple[dict[str, Entry], float]:
    """The entries by name, and when the stamps of all their files were last checked."""
    with suppress(OSError), open_regular(str(path)) as file:
        content = memoryview(file.read())
        if bytes(content[:4]) == _checksum(content[4:]):
            import msgspec

            with suppress(msgspec.DecodeError):
                return msgspec.msgpack.decode(content[4:], type=dict[str, Entry]), os.fstat(file.fileno()).st_mtime
    return {}, 0.0


def note_checked(path: Path, checked: float) -> None:
    with suppress(OSError):
        os.utime(path, (checked, checked))


def save(path: Path, entries: Mapping[str, Entry], checked: float) -> None:
    """Replaces the file whole, so a reader sees one writer's entries and no lock is needed."""
    import msgspec

    body = msgspec.msgpack.encode(entries)
    if checksum := _checksum(body):
        with suppress(OSError):
            path.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
            with tempfile.TemporaryDirectory(dir=path.parent) as scratch:
                new = Path(scratch, path.name)
                new.write_bytes(checksum + body)
                note_checked(new, checked)
                new.replace(path)
            for other in path.parent.iterdir():
                if time.time() - other.stat().st_ctime > _UNUSED_SECONDS and other.is_file():
                    other.unlink()
