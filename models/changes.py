"""Changed files and commits, as git reports them. Shared by all harnesses."""

from bisect import bisect_left
from collections.abc import Sequence
from enum import StrEnum
from typing import NamedTuple

from .value import Value


class ChangeKind(StrEnum):
    """Whether a path was added, modified or deleted."""

    ADDED = "added"
    MODIFIED = "modified"
    DELETED = "deleted"


class Change(Value):
    """One path's net difference between a commit and the working tree. A binary file has no line counts."""

    path: str
    kind: ChangeKind
    added: int | None = 0
    removed: int | None = 0
    # A digest of the content in the working tree, so committing does not change it.
    digest: str = ""
    # One side is past the limit on a file's size, and was not read.
    too_large: bool = False

    @property
    def stat(self) -> str:
        return "too large" if self.too_large else "binary" if self.added is None else f"+{self.added} -{self.removed}"


class Commit(NamedTuple):
    """One commit from `git log`. `at` is its commit time, in seconds since the epoch."""

    id: str
    # The first parent; empty for a root commit.
    parent: str
    at: float
    subject: str
    # The files that it changed, if they were asked for.
    paths: tuple[str, ...] = ()


def full_id(sha: str, sorted_ids: Sequence[str]) -> str | None:
    """The id that starts with `sha`. None if there is none, or more than one."""
    first = bisect_left(sorted_ids, sha)
    found = [full for full in sorted_ids[first : first + 2] if full.startswith(sha)]
    return found[0] if len(found) == 1 else None
