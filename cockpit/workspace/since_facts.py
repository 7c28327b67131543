"""Asks git what has changed since a plan was written, whoever changed it."""

import os
from collections.abc import Collection, Iterable, Sequence
from contextlib import suppress
from pathlib import Path

from ...models.claims.work import EVER, GitQuestion, SinceFacts
from .commits import log_of, remembered
from .git import DIFF_OPTIONS, Git, GitError, in_batches, split_nul

_MOST_COMMITS = 1000


def _paths_of(git: Git, *arguments: str) -> frozenset[str]:
    return frozenset(path for commit in log_of(git, *arguments, with_paths=True) for path in commit.paths)


def _changed(git: Git, since: str, head: str) -> frozenset[str]:
    """The log shows a file that has been renamed or put back since, and the diff what lies beyond the log's limit."""
    base, span = (git.empty_tree(), head) if since == EVER else (since, f"{since}..{head}")
    net = split_nul(git.read("diff", "--name-only", "-z", "--no-renames", *DIFF_OPTIONS, base, head, "--"))
    return _paths_of(git, f"-{_MOST_COMMITS}", span) | frozenset(map(git.from_root, net))


def _ignored(git: Git, names: Iterable[str]) -> set[str]:
    found = set[str]()
    for batch in in_batches(git.from_top(name) for name in names if not name.startswith(("/", "../", ":"))):
        with suppress(GitError):  # it exits 1 when none is ignored
            listing = git.read("--no-literal-pathspecs", "-c", "core.quotePath=false", "check-ignore", "--", *batch)
            found.update(map(git.from_root, os.fsdecode(listing).splitlines()))
    return found


def _was_rewritten(git: Git, head: str, journal: str) -> bool:
    """A rebase gives a commit a second date. A squash puts the journal in one commit with the code that it reports."""
    options = ("-1", "-z", "--format=%at %ct", "--name-only", "--full-diff", *DIFF_OPTIONS)
    dates, *paths = split_nul(git.read("log", *options, head, "--", git.from_top(journal))) or [""]
    home = f"{journal.partition('/')[0]}/"
    return len(set(dates.split())) > 1 or any(not git.from_root(path.lstrip("\n")).startswith(home) for path in paths)


def since_facts(
    git: Git,
    root: Path,
    question: GitQuestion,
    commits: Collection[str],
    uncommitted: frozenset[str],
    files: Sequence[str],
) -> SinceFacts:
    """`commits` are the named ones that git has, and `files` all that it does not ignore. Raises `GitError`."""
    head = git.commit_id("HEAD") or ""
    since = EVER if question.since == EVER else git.commit_id(question.since) or EVER
    changed = remembered(_changed, git, since, head) | uncommitted
    if commits:
        changed |= remembered(_paths_of, git, "--no-walk", *sorted(commits))
    left, known = {name for name in question.files if name not in changed}, set(files)
    unlisted = {name for name in left - known if os.path.lexists(root / name)}
    # Of a submodule's commits, this repository shows only the submodule's folder.
    inner = {name for name in left if any(str(folder) in changed for folder in Path(name).parents)}
    lacks_commits = len(commits) < len(set(question.ids))
    journals = (path for path in question.journals if lacks_commits and path not in uncommitted)
    has_start = left and since != EVER
    return SinceFacts(
        changed,
        remembered(_paths_of, git, "-1", since) if has_start else frozenset(),
        remembered(_paths_of, git, "--no-walk", "--diff-filter=M", since) if has_start else frozenset(),
        frozenset(unlisted | inner | _ignored(git, left - known)),
        frozenset(path for path in journals if remembered(_was_rewritten, git, head, path)),
    )
