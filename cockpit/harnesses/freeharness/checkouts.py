"""In which checkout a task's code is, and which commit its changes are counted from."""

import os
import re
from collections.abc import Collection, Iterable, Sequence
from contextlib import suppress
from functools import cached_property
from pathlib import Path

from ....models.claims.locator import Locator
from ....models.freeharness.change_index import CodeChanges
from ....models.freeharness.journals import Task
from ....models.freeharness.scope import is_journal
from ...api import Dispatch, Git, GitError, resolve_commits
from ...workspace.git import in_batches
from ...workspace.tree import WorkingTree
from ...workspace.worktrees import fork_point

_MOST_BRANCHES = 50


class Checkout:
    """One reading of a checkout. Raises `GitError`."""

    def __init__(self, root: Path, git: Git) -> None:
        head = git.commit_id("HEAD")
        if head is None:
            raise GitError("the repository has no commits")
        self.root, self.git, self.head, self.tree = root, git, head, WorkingTree(git)
        self._commits: dict[str, tuple[str | None, bool]] = {}
        self._changes: dict[str, CodeChanges] = {}
        self._on_branch: dict[str, tuple[str, CodeChanges]] = {}

    def look_up(self, revisions: Iterable[str | None]) -> None:
        """Resolves in two git calls the revisions that are ids of HEAD's ancestors.

        `commit` needs two for each other.
        """
        for batch in in_batches({each for each in revisions if each and re.fullmatch("[0-9a-f]{7,64}", each)}):
            with suppress(GitError):
                found = {sha: commit for sha, commit in resolve_commits(self.git, batch).items() if commit}
                astray = set(self.git.read("rev-list", *found.values(), f"^{self.head}", "--").decode().split())
                self._commits |= {sha: (commit, True) for sha, commit in found.items() if commit not in astray}

    def commit(self, revision: str | None) -> tuple[str | None, bool]:
        """The commit that a Base names, and whether HEAD descends from it."""
        if revision is None:
            return None, False
        if revision not in self._commits:
            commit = self.git.commit_id(revision)
            self._commits[revision] = (commit, commit is not None and self.git.is_ancestor(commit, self.head))
        return self._commits[revision]

    @cached_property
    def _fork(self) -> str | None:
        return fork_point(self.git)

    def _since(self, commit: str) -> CodeChanges:
        if commit not in self._changes:
            self._changes[commit] = CodeChanges(self.tree.changes_since(commit))
        return self._changes[commit]

    def own_changes(self, base: str, claimed: Collection[str]) -> tuple[str, CodeChanges]:
        """The commit to count from, and the changes since. What a rebase or a merge brought in is the trunk's."""
        fork, changes = self._fork, self._since(base)
        if fork is None or fork == base:
            return base, changes
        if any(path in changes.by_path and path not in self._since(fork).by_path for path in claimed):
            return base, changes  # its own work has reached the trunk
        if base not in self._on_branch:
            self._on_branch[base] = self._without_trunk(base, fork)
        return self._on_branch[base]

    def _without_trunk(self, base: str, fork: str) -> tuple[str, CodeChanges]:
        changes, on_branch = self._since(base), self._since(fork)
        if self.git.is_ancestor(base, fork):
            return fork, on_branch
        if self.commit(base)[1]:
            return base, changes
        return base, CodeChanges(change for path, change in changes.by_path.items() if path in on_branch.by_path)

    def branch_with(self, base: str, paths: Collection[str]) -> str | None:
        """An unmerged branch that changes all of them, as is left when a worktree is removed."""
        for branch in self.git.unmerged_branches(_MOST_BRANCHES, containing=base):
            changed = os.fsdecode(self.git.read("diff-tree", "-r", "-z", "--name-only", base, branch, "--")).split("\0")
            if set(map(self.git.from_top, paths)) <= set(changed):
                return branch.removeprefix("refs/heads/")
        return None

    def share_of(self, task: Task) -> int:
        """How many of the task's files changed here.

        With no handoff, all of a branch's changes must be in its scope.
        """
        base, claimed = self.commit(task.brief.base)[0], task.handoff.files_changed if task.handoff else ()
        if base is None:
            return 0
        changes = self.own_changes(base, ())[1]
        if claimed:
            return len(changes.by_path.keys() & set(claimed))
        in_scope = changes.count_in(task.brief.scope)
        return in_scope if in_scope == len(changes.by_path) or not self.git.is_linked else 0


class CheckoutFinder:
    def __init__(self, home: Checkout, locator: Locator | None) -> None:
        """`home` holds the journals. If it is a linked worktree, its tasks are checked only there."""
        self.home, self._locator = home, locator
        self._roots = [] if locator is None or home.git.is_linked else locator.checkouts

    @cached_property
    def _others(self) -> dict[str, Checkout]:
        found = {}
        for root in self._roots:
            with suppress(GitError):
                if root != str(self.home.root):
                    found[root] = Checkout(Path(root), Git(Path(root)))
        return found

    def checkout_of(self, task: Task, workers: Sequence[Dispatch]) -> Checkout:
        """The checkout where the task's workers edited; else where most of its files changed. The name breaks a tie."""
        locator = self._locator
        if locator is None or len(self._roots) < 2:
            return self.home
        if any(locator.work_file(edit.path) for worker in workers for edit in worker.activity.edits):
            return self._others.get(locator.checkout_of(workers) or "", self.home)
        wanted = len([path for path in task.handoff.files_changed if not is_journal(path)]) if task.handoff else 1
        if (at_home := self.home.share_of(task)) >= wanted:
            return self.home
        names = {task.stem, task.stem.replace(".", "-"), task.stem.replace(".", "_")}

        def rank(other: Checkout) -> tuple[int, bool]:
            share = other.share_of(task)
            return share, share > 0 and any(n in f"{other.root.name} {other.git.branch()}" for n in names)

        best = max(self._others.values(), key=rank, default=self.home)
        return best if best.share_of(task) > at_home else self.home
