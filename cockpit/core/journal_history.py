"""Tells what is new in a folder of journals from what is history, and when anyone last worked on it."""

import posixpath
import time
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from ...models.changes import Commit
from ...models.claims.work import EVER
from ...models.document import Document, Source
from ...models.errors import Unreadable
from ..workspace.commits import blobs_in, log_of, remembered
from ..workspace.git import Git
from ..workspace.last_touched import edited_since
from ..workspace.worktrees import fork_point
from .adapter import EvidenceContext


class JournalHistory(NamedTuple):
    """What git and the transcripts know about one folder's journals."""

    # When one last changed. A clone dates every file today, so for a committed file git's date counts.
    touched: float | None = None
    # For `Work.since`. Empty if nothing in them is new.
    since: str = ""
    # The journals as they were before the new work. What these already said is history.
    earlier: tuple[Document, ...] = ()
    # The journals that an agent wrote lately.
    written: frozenset[str] = frozenset()


def _log(git: Git, head: str, *homes: str) -> list[Commit]:
    return log_of(git, "--first-parent", "-m", head, under=homes, with_paths=True)


def _files(git: Git, commit: str, *homes: str) -> frozenset[str]:
    return frozenset(blobs_in(git, commit, homes))


def _documents(git: Git, commit: str, *paths: str) -> tuple[Document, ...]:
    found = []
    for path, raw in git.contents(commit, paths).items():
        with suppress(Unreadable):
            found.append(Document.decode(path, raw))
    return tuple(found)


def _written(context: EvidenceContext, after: float) -> Iterator[str]:
    ledger, locator, root = context.ledger, context.locator, str(context.workspace.root)
    for agent in (*ledger.sessions, *ledger.dispatches) if ledger else ():
        for edit in agent.activity.edits:
            if locator and edit.at > after and (found := locator.locate(edit.path)) and found.checkout == root:
                yield found.path


class _Past:
    """One look at git, for all the folders."""

    def __init__(self, context: EvidenceContext, git: Git, head: str, folders: Collection[str]) -> None:
        self._git, self._head, self._root = git, head, context.workspace.root
        self._homes = sorted({posixpath.dirname(folder) or folder for folder in folders})
        self._recent = time.time() - context.thresholds.recent_days * 86400
        self._written, self._fork = frozenset(_written(context, self._recent)), fork_point(git)
        self._committed = self._files_in(head).difference(edited_since(git, head, self._homes))
        # By file and by each folder above it, newest first.
        self._commits = defaultdict[str, list[Commit]](list)
        for commit in remembered(_log, git, head, *self._homes):
            above = {path[:end] for path in commit.paths for end, mark in enumerate(f"{path}/") if mark == "/"}
            for path in above:
                self._commits[path].append(commit)

    def _files_in(self, commit: str) -> frozenset[str]:
        return remembered(_files, self._git, commit, *self._homes)

    def _touched(self, source: Source[Any]) -> float:
        commits = self._commits[source.path] if source.path in self._committed else []
        return min([source.modified or 0.0, *(commit.at for commit in commits[:1])])

    def _base(self, commits: Sequence[Commit], *, is_own: bool) -> str:
        """The commit before the recent ones. A folder that arrived whole, by a merge or an import, is not new work."""
        base = self._head
        for commit in commits:
            if commit.at < self._recent or not commit.parent or (commit is commits[-1] and not is_own):
                break
            base = commit.parent
        return base

    def _earlier(self, base: str, paths: Sequence[str]) -> tuple[Document, ...]:
        """A renamed folder's journals are among those that have gone."""
        then, names = self._files_in(base), {posixpath.basename(path) for path in paths}
        gone = (path for path in then if posixpath.basename(path) in names and not (self._root / path).exists())
        return remembered(_documents, self._git, base, *sorted(then.intersection(paths) or gone))

    def of(self, folder: str, sources: Sequence[Source[Any]]) -> JournalHistory:
        paths, commits = [source.path for source in sources], self._commits[folder]
        touched, written = max(map(self._touched, sources), default=None), self._written.intersection(paths)
        if touched is None or touched < self._recent:
            return JournalHistory(touched)
        on_branch = self._fork is not None and self._files_in(self._fork).isdisjoint(paths)
        base = self._base(commits, is_own=on_branch or bool(written))
        if base == self._head and self._committed.issuperset(paths):
            return JournalHistory(touched)
        if on_branch and self._fork and commits:
            since = self._fork
        else:
            # A plan that was first committed with its boxes ticked may have been written after the code.
            since = commits[-1].id if commits and base != commits[-1].parent else EVER
        return JournalHistory(touched, since, self._earlier(base, paths), written)


def journal_histories(
    context: EvidenceContext, folders: Mapping[str, Sequence[Source[Any]]]
) -> dict[str, JournalHistory]:
    """The history of each folder's journals, for `Adapter.gather`. Without git, nothing is new.

    New is what is uncommitted or was committed within `recent_days`, except by the folder's first commit: that one
    counts only if it is on this branch alone, or if an agent wrote the journal.
    """
    present = {folder: [source for source in own if source.exists] for folder, own in folders.items()}
    git = context.git
    if not (git and present and (head := git.commit_id("HEAD"))):
        times = {folder: [source.modified or 0.0 for source in own] for folder, own in present.items()}
        return {folder: JournalHistory(max(own, default=None)) for folder, own in times.items()}
    past = _Past(context, git, head, present)
    return {folder: past.of(folder, own) for folder, own in present.items()}
