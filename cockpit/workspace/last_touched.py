"""When files were last worked on. A clone or a checkout gives every file a new time, so git is asked first."""

from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from typing import Any

from ...models.document import Source
from ...models.idle import CommitTimes
from .commits import log_of, remembered
from .git import DIFF_OPTIONS, Git, GitError, in_batches, split_nul


def last_touched(git: Git, paths: Collection[str]) -> dict[str, float]:
    """For each file or folder, the time of its last commit, or of a later change that is not committed.

    Paths are relative to the root. One that git knows nothing of, as outside the repository, is left out: use the
    file's own time for it. Raises `GitError`.
    """
    inside = {path for path in paths if not path.startswith("/") and not git.from_top(path).startswith("../")}
    if not inside or (head := git.commit_id("HEAD")) is None:
        return {}
    found: dict[str, float] = {}
    for batch in map(tuple, in_batches(inside)):
        for path, at in (*remembered(_committed, git, head, batch).items(), *_uncommitted(git, head, batch)):
            while path:
                if path in inside:
                    found[path] = max(at, found.get(path, at))
                path = path.rpartition("/")[0]
    return found


def _committed(git: Git, head: str, paths: tuple[str, ...]) -> dict[str, float]:
    commits = sorted(log_of(git, head, under=paths, with_paths=True), key=lambda commit: commit.at)
    return {path: commit.at for commit in commits for path in commit.paths}


def edited_since(git: Git, commit: str, under: Iterable[str]) -> list[str]:
    """The tracked files under these paths whose content differs from the commit's. All are relative to the root."""
    # `--name-only` would also list the files that only have a new time.
    counts = git.read("diff", "--numstat", "-z", "--no-renames", *DIFF_OPTIONS, commit, "--", *map(git.from_top, under))
    return [git.from_root(entry.split("\t", 2)[2]) for entry in split_nul(counts)]


def _uncommitted(git: Git, head: str, paths: tuple[str, ...]) -> Iterator[tuple[str, float]]:
    # Ignored files count: no checkout wrote them, so their times are their own.
    untracked = split_nul(git.read("ls-files", "-z", "--others", "--", *map(git.from_top, paths)))
    # A path that ends in a slash is a repository of its own.
    for path in (
        *edited_since(git, head, paths),
        *(git.from_root(each) for each in untracked if not each.endswith("/")),
    ):
        with suppress(OSError):  # a deleted file has no time
            yield path, (git.top / git.from_top(path)).lstat().st_mtime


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
