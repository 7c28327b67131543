"""Asks git when journals were committed."""

from collections.abc import Iterable
from typing import Any

from ...models.ageing import CommitTimes
from ...models.document import Source
from .commits import log_of, remembered
from .git import Git, GitError
from .last_touched import last_touched


def _time_of(git: Git, commit: str) -> float:
    return log_of(git, "-1", commit)[0].at


def commit_times(git: Git | None, sources: Iterable[Source[Any]]) -> CommitTimes:
    """Empty if git cannot say: the files' own times then stand."""
    modified = {source.path: source.modified for source in sources if source.modified}
    try:
        if git is None or not modified or (head := git.commit_id("HEAD")) is None:
            return CommitTimes()
        # An uncommitted change is dated by its file.
        found = {path: at for path, at in last_touched(git, modified).items() if at != modified[path]}
        return CommitTimes({(path, modified[path]): at for path, at in found.items()}, remembered(_time_of, git, head))
    except GitError:
        return CommitTimes()
