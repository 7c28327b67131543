"""Which files a viewer's cockpit may read. Agents write the paths in journals, and can make links."""

import os
from collections.abc import Iterator
from pathlib import Path

from ..workspace.files import Files
from ..workspace.worktrees import checkout_top, other_worktrees

# Each holds one path and nothing else. Worktrees are found through them.
_GIT_POINTERS = (".git", "commondir", "gitdir")


def _repository_of(root: Path) -> Path:
    """The folder to share for a root: the top of its checkout, unless that would include the home folder."""
    top = checkout_top(root) or root
    return root if Path.home().resolve().is_relative_to(top) else top


def _shared_folders(kept: Path, root: Path) -> Iterator[Path]:
    """The folders that a viewer may read, yielded lazily because nearly every file is in the first."""
    yield _repository_of(root)
    yield kept.resolve()
    yield from map(_repository_of, other_worktrees(Files(root)))


def may_show(kept: Path, root: Path, path: str) -> bool:
    """Whether a viewer may read the file. `kept` is where the cockpit keeps its own files about roots."""
    real = Path(os.path.realpath(root / path))
    if Path(path).name in _GIT_POINTERS:
        return real.name in _GIT_POINTERS
    for folder in _shared_folders(kept, root.resolve()):
        if real.is_relative_to(folder):
            # git's configuration can hold a token.
            return ".git" not in (part.lower() for part in real.relative_to(folder).parts)
    return False
