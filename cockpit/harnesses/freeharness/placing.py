"""In which checkout a task's code is, and which commit its changes are counted from."""

from collections.abc import Collection, Sequence
from contextlib import suppress
from functools import cached_property
from pathlib import Path

from harness_cockpit.cockpit.workspace.git import Git, GitError
from harness_cockpit.cockpit.workspace.tree import WorkingTree
from harness_cockpit.cockpit.workspace.worktrees import fork_point
from harness_cockpit.models.burn import Dispatch
from harness_cockpit.models.changes import Change
from harness_cockpit.models.claims.locator import Locator
from harness_cockpit.models.freeharness.journals import Task
from harness_cockpit.models.freeharness.scope import is_journal
from harness_cockpit.models.scopes import allows


class Checkout:
    """One look at a checkout. Raises `GitError`."""

    def __init__(self, root: Path, git: Git) -> None:
        head = git.commit_id("HEAD")
        if head is None:
            raise GitError("the repository has no commits")
        self.root, self.git, self.head, self.tree = root, git, head, WorkingTree(git)
        self._commits: dict[str, tuple[str | None, bool]] = {}
        self._forked: dict[str, bool] = {}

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

    def own_changes(self, base: str, claimed: Collection[str]) -> tuple[str, Sequence[Change]]:
        """The commit to count from, and the changes since. What a rebase or a merge brought in is the trunk's."""
        fork, changes = self._fork, self.tree.changes_since(base)
        if fork is None or fork == base:
            return base, changes
        if base not in self._forked:
            self._forked[base] = self.git.is_ancestor(base, fork)
        on_branch = self.tree.changes_since(fork)
        paths = {change.path for change in on_branch}
        if any(change.path in claimed and change.path not in paths for change in changes):
            return base, changes  # its own work has reached the trunk
        if self._forked[base]:
            return fork, on_branch
        return base, changes if self.commit(base)[1] else [change for change in changes if change.path in paths]

    def share_of(self, task: Task) -> int:
        """How many of the task's files are changed here. With no handoff, a branch must be all in its scope."""
        base, claimed = self.commit(task.brief.base)[0], task.handoff.files_changed if task.handoff else ()
        paths = [c.path for c in self.own_changes(base, ())[1] if not is_journal(c.path)] if base else []
        if claimed:
            return len(set(paths) & set(claimed))
        in_scope = sum(allows(task.brief.scope, path) for path in paths)
        return in_scope if in_scope == len(paths) or not self.git.is_linked else 0


class Placing:
    def __init__(self, home: Checkout, locator: Locator | None) -> None:
        """`home` holds the journals. Those in a linked worktree are about that worktree."""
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
        """Where its workers edited; else where most of its files are changed, and between equals, by the name."""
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
