"""Asks git for the revision, and whether recorded work has been committed."""

import os
import stat
from collections.abc import Sequence
from pathlib import Path

from ....models.policy.evidence import Revision, VerdictRecord
from ....models.policy.items import Journals, WorkingState
from ....models.policy.registry import within
from ....models.policy.risk import risk_of
from ....models.policy.verdict_input import SAVED_AS, is_saved_verdict
from ...api import BadInput, Change, ChangeKind, Git, GitError, Unreadable, errors
from ...core.plugins import harnesses
from ...workspace.files import require_document
from ...workspace.tree import WorkingTree

# Each folder uses one of the system's limited watches. Polling covers the rest.
_MOST_FOLDERS = 2000
_LARGEST_VERDICT = 256 * 1024


def _is_bookkeeping(path: str) -> bool:
    return any(within(path, marker, "/") for harness in harnesses() for marker in harness.markers)


def _is_verdict(git: Git, change: Change) -> bool:
    if change.kind is not ChangeKind.ADDED or not change.path.endswith(SAVED_AS):
        return False
    path = git.from_top(change.path)
    try:
        status = os.lstat(git.top / path)
        small = stat.S_ISREG(status.st_mode) and status.st_size <= _LARGEST_VERDICT
        return small and is_saved_verdict(path, require_document(git.top, path).text)
    except (OSError, Unreadable):
        return False


def _work_since(git: Git, tree: WorkingTree, commit: str) -> tuple[Change, ...]:
    changes = tree.changes_since(commit)
    return tuple(change for change in changes if not (_is_bookkeeping(change.path) or _is_verdict(git, change)))


def _revision(git: Git, tree: WorkingTree) -> Revision:
    # Before the first commit, the empty tree stands for HEAD.
    head = git.commit_id("HEAD") or git.read("hash-object", "-t", "tree", os.devnull).decode().strip()
    return Revision(head=head, changes=_work_since(git, tree, head))


def current_revision(root: Path) -> Revision:
    """The revision of the working tree. Raises `GitError`."""
    git = Git(root)
    return _revision(git, WorkingTree(git))


def changed_paths(root: Path, base: str | None = None) -> list[str]:
    """The uncommitted paths; with a base, all that changed since the merge base with it."""
    if base is None:
        return current_revision(root).paths
    git = Git(root)
    if (commit := git.commit_id(base)) is None:
        raise BadInput(f"{base} is not a commit")
    return [change.path for change in _work_since(git, WorkingTree(git), git.merge_base(commit, "HEAD") or commit)]


def gather_work(journals: Journals, git: Git | None, no_git: str) -> WorkingState:
    if errors(journals.registry.findings):
        return WorkingState(problem="the registry has an error")
    if git is None:
        return WorkingState(problem=no_git)
    try:
        tree = WorkingTree(git)
        revision = _revision(git, tree)
        records = {record.revision: record for record in journals.records if record.revision}
        taken_in = {name: _is_taken_in(record, revision, git, tree) for name, record in records.items()}
        # Any edit changes the revision, but only evidence for uncommitted work needs that seen at once.
        folders = frozenset() if all(taken_in.values()) else _watched(tree, revision.paths)
    except GitError as problem:
        return WorkingState(problem=str(problem))
    return WorkingState(
        revision=revision, risk=risk_of(journals.registry, revision.paths), taken_in=taken_in, folders=folders
    )


def _is_taken_in(record: VerdictRecord, revision: Revision, git: Git, tree: WorkingTree) -> bool:
    """Whether HEAD has moved, and each judged path has since been committed or has no change left."""
    head = record.revision.partition("+")[0]
    if head == revision.head:
        return False
    waiting = record.changed_paths.intersection(revision.paths)
    if waiting and (commit := git.commit_id(head)) and git.merge_base(commit, revision.head):
        waiting -= tree.landed_between(commit, revision.head)
    return not waiting


def _watched(tree: WorkingTree, changed: Sequence[str]) -> frozenset[str]:
    busy = {path.rpartition("/")[0] for path in changed}
    folders = (folder for folder in tree.folders() if not _is_bookkeeping(folder))
    return frozenset(sorted(folders, key=lambda folder: (folder not in busy, folder))[:_MOST_FOLDERS])
