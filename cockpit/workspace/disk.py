"""What is at a path, and whether it has changed. `cockpit usage` imports this, so it needs no pydantic."""

import errno
import os
import stat
import time
from typing import BinaryIO, NamedTuple

# File times are coarse: a file this young may change again without its stamp changing.
_SETTLING_NS = 50_000_000


class Stamp(NamedTuple):
    """The file metadata that shows whether a file changed. Cached with transcript cursors: see `PARSER_VERSION`."""

    modified: float
    changed_ns: int
    size: int
    inode: int

    @classmethod
    def of(cls, status: os.stat_result) -> "Stamp":
        return cls(status.st_mtime, status.st_ctime_ns, status.st_size, status.st_ino)

    @property
    def version(self) -> str:
        return "-".join(map(str, self))

    @property
    def settled(self) -> bool:
        return abs(time.time_ns() - self.changed_ns) > _SETTLING_NS

    def settled_by(self, time_ns: int) -> bool:
        return time_ns - self.changed_ns > _SETTLING_NS


def is_folder(entry: os.DirEntry[str]) -> bool:
    try:
        return entry.is_dir()
    except OSError:
        return False


def open_regular(path: str, buffering: int = -1) -> BinaryIO:
    """Opens without blocking, since the name may be a FIFO's. Raises `OSError` for all but a regular file."""
    descriptor = os.open(path, os.O_RDONLY | os.O_NONBLOCK)
    if not stat.S_ISREG(os.fstat(descriptor).st_mode):
        os.close(descriptor)
        raise OSError(errno.EINVAL, "not a regular file", path)
    return os.fdopen(descriptor, "rb", buffering)
