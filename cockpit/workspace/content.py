"""What is at a path of the working tree, as a digest and a count of lines."""

import hashlib
import os
import stat
from collections.abc import Iterator
from functools import lru_cache
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from .disk import Stamp
from .files import MOST_BYTES

ABSENT = "absent"
_MOST_NESTED_FOLDERS = 500


class Content(NamedTuple):
    digest: str
    # None for a binary file.
    lines: int | None = 0
    too_large: bool = False


def is_too_large(path: Path) -> bool:
    try:
        return path.lstat().st_size > MOST_BYTES
    except OSError:
        return False


def content_of(path: Path) -> Content:
    """What is at a path now. Links are not followed, and only regular files are opened."""
    try:
        status = path.lstat()
        if stat.S_ISLNK(status.st_mode):
            return Content(hashlib.sha256(b"link" + os.fsencode(path.readlink())).hexdigest()[:16], 1)
        if stat.S_ISDIR(status.st_mode):
            return _folder_content(path)
        if not stat.S_ISREG(status.st_mode):
            return Content("not a file", None)
        stamp = Stamp.of(status)
        if stamp.size > MOST_BYTES:  # use the stamp: every write changes it, and no program can reset it
            return Content(hashlib.sha256(stamp.version.encode()).hexdigest()[:16], None, too_large=True)
        read = _file_content if stamp.settled else _file_content.__wrapped__
        return read(path, stamp, bool(status.st_mode & stat.S_IXUSR))
    except (FileNotFoundError, NotADirectoryError):
        return Content(ABSENT)
    except OSError:
        return Content("unreadable", None)


def files_under(folder: Path) -> Iterator[str]:
    """The files under a folder, relative to it, in a fixed order and without `.git` folders."""
    for parent, folders, names in islice(os.walk(folder), _MOST_NESTED_FOLDERS):
        folders[:] = sorted(name for name in folders if name != ".git")
        yield from (str(Path(parent, name).relative_to(folder)) for name in sorted(names))


def _folder_content(folder: Path) -> Content:
    """A digest of all files in a nested repository. Git lists it as one entry, but an edit inside must count."""
    hashed = hashlib.sha256()
    for path in files_under(folder):
        hashed.update(os.fsencode(path) + content_of(folder / path).digest.encode())
    return Content(hashed.hexdigest()[:16], None)


@lru_cache(maxsize=20_000)
def _file_content(path: Path, _stamp: Stamp, executable: bool) -> Content:
    hashed, lines, binary, last = hashlib.sha256(b"x" if executable else b"-"), 0, False, b"\n"
    with path.open("rb") as file:
        # Check the size again: the file may be growing.
        while file.tell() <= MOST_BYTES and (chunk := file.read(2**20)):
            hashed.update(chunk)
            lines, binary, last = lines + chunk.count(b"\n"), binary or b"\0" in chunk, chunk[-1:]
    return Content(hashed.hexdigest()[:16], None if binary else lines + (last != b"\n"))
