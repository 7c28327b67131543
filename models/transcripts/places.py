"""Where a path in a transcript lies in the repository."""

import re
from collections.abc import Iterable, Sequence

from ..burn import Dispatch

WORKTREE = re.compile(r"/\.claude/worktrees/[^/]+")


def homes_of(root: str, dispatches: Iterable[Dispatch]) -> tuple[str, ...]:
    """The root, and each other way in which these transcripts spell it."""
    folders = (WORKTREE.sub("", dispatch.folder) for dispatch in dispatches if dispatch.folder)
    return tuple(dict.fromkeys((root, *folders)))


def within(homes: Sequence[str], path: str) -> str | None:
    """What follows the root, slash and all, also in an agent's worktree. None for a path outside."""
    path = WORKTREE.sub("", path)
    return next((path.removeprefix(home) for home in homes if f"{path}/".startswith(f"{home}/")), None)
