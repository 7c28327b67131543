"""One root (a folder that holds journals, or a checkout), as adapters and actions see it."""

import getpass
import os
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path

from ...models.document import Document
from ...models.errors import Unreadable
from ...models.wording import digest, one_line
from .files import Files, read_document, require_document
from .git import Git, GitError
from .locations import Locations
from .store import Store
from .worktrees import stand_in_for_bare


class Workspace:
    """One root, with access to its files as they are now and to its git repository."""

    def __init__(self, root: Path, locations: Locations) -> None:
        self.root = root
        self.locations = locations
        self.store = Store(locations.state, root)
        # For files that the cockpit keeps about this root, outside it.
        self.kept = locations.state / "roots" / digest(str(root))

    def read(self, path: str) -> Document | None:
        """The file as it is now, to plan an edit on. None if it is missing; raises `Unreadable`."""
        return read_document(self.root, path)

    def require(self, path: str) -> Document:
        """Like `read`, but raises `Unreadable` if the file is missing."""
        return require_document(self.root, path)

    def git(self) -> Git:
        """Opens the root's git repository for reading. Raises `GitError`."""
        return Git(self.root)

    def who(self) -> str:
        with suppress(GitError):
            if name := self.git().user_name():
                return one_line(name)
        with suppress(KeyError, OSError):
            return getpass.getuser()
        return f"user {os.getuid()}"


def find_root(path: Path, markers: Iterable[str]) -> Path:
    """The nearest folder, from `path` upwards, that holds journals or is a checkout; else `path` itself."""
    start = Path(os.path.realpath(path))
    if not os.path.isdir(start):  # noqa: PTH112 - Path.is_dir raises on a folder that may not be entered
        raise Unreadable(str(path), "not a folder" if os.path.lexists(start) else "no such folder")
    markers = tuple(markers)
    for folder in (start, *start.parents):
        # Harnesses keep the user's own settings in the home folder, under the same names.
        own_markers = () if folder == Path.home() != start else markers
        if any(os.path.lexists(folder / marker) for marker in own_markers):
            return folder
        if folder != Path.home() and (worktree := stand_in_for_bare(folder)):
            return worktree
        # A harness may keep a checkout of its own among its journals; that is not the root.
        among_journals = any(marker.split("/")[0] in folder.parts[:-1] for marker in markers if marker[0] == ".")
        if os.path.lexists(folder / ".git") and not among_journals:
            return folder
    return start


def roots_at(path: Path, markers: Sequence[str]) -> list[Path]:
    """The root of a path; or, for a folder of repositories that has no journals itself, each of those."""

    def holds(folder: Path, *names: str) -> bool:
        return any(os.path.lexists(folder / name) for name in names)

    root, start = find_root(path, markers), Path(os.path.realpath(path))
    # A folder of repositories may lie in a checkout of the user's dotfiles.
    if holds(root, *markers) or (holds(root, ".git") and root != Path.home()):
        return [root]
    inside = [start / name for name in Files(start).folders("")]
    return [find_root(each, markers) for each in inside if holds(each, ".git", *markers)] or [root]
