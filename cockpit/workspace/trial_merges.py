"""Predicts merge conflicts. What git has to write for that goes to a temporary folder, not to the repository."""

import os
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import combinations
from pathlib import Path

from ...models.landing.conflicts import Forecast
from ...models.scopes import is_under
from ...models.verifying.review import CodeState
from .commits import remembered
from .content import is_too_large
from .git import DIFF_OPTIONS, Git, GitError, git_version, in_batches, split_nul
from .squashes import graft_arguments

# The first whose `merge-tree` merges as `git merge` does.
PREDICTING_GIT = (2, 38)
_MOST_PAIRS = 300
_NOBODY = {f"GIT_{role}_{part}": "cockpit" for role in ("AUTHOR", "COMMITTER") for part in ("NAME", "EMAIL")}


def _own_paths(git: Git, target: str, head: str) -> tuple[str, frozenset[str]]:
    """Where the branch left the target, and the paths that it has changed since, from the top."""
    if (fork := remembered(Git.merge_base, git, target, head)) is None:
        raise GitError("it shares no commit with the target")
    listing = b"" if fork == head else git.read("diff", "--name-only", "-z", "--no-renames", *DIFF_OPTIONS, fork, head)
    return fork, frozenset(split_nul(listing))


class _Trials:
    """Merges in a temporary object store, which is made only if one is needed."""

    def __init__(self, git: Git, folder: Path) -> None:
        self._git, self._folder, self._commits = git, folder, dict[CodeState, str]()
        self._environment = {
            "GIT_OBJECT_DIRECTORY": str(folder),
            "GIT_INDEX_FILE": str(folder / "index"),
            **_NOBODY,
        }
        (folder / "info").mkdir()
        (folder / "info/alternates").write_bytes(os.fsencode(git.common_folder / "objects"))

    def commit_of(self, code: CodeState) -> str:
        """With its uncommitted work."""
        if code.uncommitted and code not in self._commits:
            git, environment = Git(Path(code.folder)), self._environment
            paths = (git.from_top(path) for path in code.uncommitted if not is_too_large(Path(code.folder, path)))
            git.write("read-tree", code.head, environment=environment)
            for batch in in_batches(paths):
                git.write("update-index", "--add", "--remove", "--replace", "--", *batch, environment=environment)
            tree = git.write("write-tree", environment=environment)
            arguments = ("--no-gpg-sign", "-p", code.head, "-m", "uncommitted", tree)
            self._commits[code] = git.write("commit-tree", *arguments, environment=environment)
        return self._commits.get(code, code.head)

    def merge(self, one: CodeState, other: CodeState) -> tuple[str, list[str]]:
        """The merged tree, and the paths in conflict."""
        ours, theirs = self.commit_of(one), self.commit_of(other)
        tree, paths = self._merge(ours, theirs)
        if paths and ours == one.head and (graft := graft_arguments(self._git, ours, other.head)):
            return self._merge(self._git.write(*graft, environment=self._environment), theirs)
        return tree, paths

    def _merge(self, ours: str, theirs: str) -> tuple[str, list[str]]:
        arguments = ("merge-tree", "--write-tree", "--name-only", "--no-messages", "-z", ours, theirs)
        tree, *paths = self._git.write(*arguments, environment=self._environment, allowed=(0, 1)).split("\0")
        return tree, list(dict.fromkeys(filter(None, paths)))


class Forecaster:
    """Keeps what it has worked out, so a merge is tried again only when one of its sides has changed."""

    def __init__(self) -> None:
        self._known: dict[tuple[object, ...], tuple[str, list[str]]] = {}

    @contextmanager
    def _trials(self, git: Git) -> Iterator[_Trials]:
        try:
            with tempfile.TemporaryDirectory(prefix="cockpit-merge-") as folder:
                yield _Trials(git, Path(folder))
        except OSError as problem:
            raise GitError(f"git needs a scratch folder: {problem.strerror}") from None

    def forecasts(
        self, git: Git, target: str, branches: Sequence[CodeState], journals: Sequence[str]
    ) -> dict[CodeState, Forecast]:
        """`target` is a commit. Journals are left out: landing joins them line by line. Raises `GitError`."""
        forks, paths, whole_target = {}, {}, CodeState("", "", target)
        open_ones = []
        for code in branches:
            forks[code], committed = remembered(_own_paths, git, target, code.head)
            changed = {*map(git.from_root, committed), *code.uncommitted}
            paths[code] = {path for path in changed if not is_under(path, journals)}
            open_ones += [code] if changed else []
        pairs = [(whole_target, code) for code in open_ones if forks[code] != target]
        pairs += [(a, b) for a, b in combinations(open_ones, 2) if paths[a] & paths[b]][:_MOST_PAIRS]
        merges = self._merges(git, pairs if git_version() >= PREDICTING_GIT else [])
        target_tree = git.read("rev-parse", f"{target}^{{tree}}").decode().strip() if merges else ""
        found = {code: Forecast(unmerged=code in open_ones, with_others={}) for code in branches}
        for (one, other), (tree, in_conflict) in merges.items():
            clashing = tuple(path for path in map(git.from_root, in_conflict) if not is_under(path, journals))
            if one is whole_target:
                # A branch that was squashed into the target adds nothing to it.
                found[other] = found[other]._replace(unmerged=tree != target_tree, with_target=clashing)
            elif shared := tuple(path for path in clashing if path in paths[one] & paths[other]):
                for code, rival in ((one, other), (other, one)):
                    found[code] = found[code]._replace(with_others={**found[code].with_others, rival.name: shared})
        return found

    def _merges(
        self, git: Git, pairs: Sequence[tuple[CodeState, CodeState]]
    ) -> dict[tuple[CodeState, CodeState], tuple[str, list[str]]]:
        names = {pair: tuple((code.head, code.uncommitted and code.tree) for code in pair) for pair in pairs}
        known = {name: self._known[name] for name in names.values() if name in self._known}
        if missing := [pair for pair in pairs if names[pair] not in known]:
            with self._trials(git) as trials:
                known |= {names[pair]: trials.merge(*pair) for pair in missing}
        self._known = dict(known.items())
        return {pair: known[name] for pair, name in names.items()}
