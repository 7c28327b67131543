"""The net difference between a commit and the working tree."""

import os
import stat
from collections.abc import Collection, Iterable, Iterator, Mapping
from functools import cached_property
from typing import NamedTuple

from ...models.changes import Change, ChangeKind
from ...models.scopes import is_under
from .content import ABSENT, content_of, files_under, is_too_large
from .files import MOST_BYTES
from .git import DIFF_OPTIONS, SUBMODULE_MODE, Git, in_batches, split_nul

_Counts = tuple[int | None, int | None]
_FEW_PATHS, _PIECE_BYTES = 100, 2**16
_RAW = ("--raw", "-z", "--no-renames", "--no-abbrev", *DIFF_OPTIONS)


class _Entry(NamedTuple):
    """What a commit has at a path."""

    mode: str
    id: str
    size: int


def _each_of(output: bytes) -> Iterator[str]:
    """Like `split_nul`, a piece at a time: Python would not give the memory for a large listing back."""
    start = 0
    while start < len(output):
        end = output.find(b"\0", start + _PIECE_BYTES) + 1 or len(output)
        yield from split_nul(output[start:end])
        start = end


def changes_between(git: Git, base: str, head: str) -> Iterator[Change]:
    """The changes between two commits. A change's digest is its blob's id."""
    parts = split_nul(git.read("diff", *_RAW, base, head, "--"))
    kinds = {"A": ChangeKind.ADDED, "D": ChangeKind.DELETED}
    for facts, path in zip(parts[::2], parts[1::2], strict=True):
        *_, blob, status = facts.split()
        yield Change(path=git.from_root(path), kind=kinds.get(status, ChangeKind.MODIFIED), digest=blob)


class WorkingTree:
    """The working tree, read once and cached. Paths in results are relative to the root."""

    def __init__(self, git: Git) -> None:
        self._git = git
        self._changes: dict[str, tuple[Change, ...]] = {}
        # By path and by what `diff --raw` says of its sides: tasks with different Bases share most of their changes.
        self._examined: dict[tuple[str, str], Change | None] = {}
        self._large: set[tuple[str, str]] = set()
        self._landed: dict[str, frozenset[str]] = {}

    @cached_property
    def _index(self) -> tuple[dict[str, str], set[str]]:
        output = self._git.read("ls-files", "-z", "-v", "--stage", "--others", "--exclude-standard")
        entries = _each_of(output)
        listing = {each[2:].rstrip("/") if each[0] == "?" else each.partition("\t")[2]: each[0] for each in entries}
        tracked = (e for e in _each_of(output) if e[0] != "?") if f" {SUBMODULE_MODE} ".encode() in output else ()
        return listing, {each.partition("\t")[2] for each in tracked if each.startswith(SUBMODULE_MODE, 2)}

    @cached_property
    def _holders(self) -> set[str]:
        """The folders that the listed files are in."""
        return {path.rpartition("/")[0] for path in self._listing}

    @property
    def _listing(self) -> dict[str, str]:
        """Every file that git does not ignore, with its tag: `H` tracked, `?` untracked, others marked as unchanged."""
        return self._index[0]

    @cached_property
    def _submodules(self) -> dict[str, "WorkingTree"]:
        """The submodules that are checked out, by their path from the root."""
        found = ((path, self._git.submodule(path)) for path in sorted(self._index[1]))
        return {self._git.from_root(path): WorkingTree(git) for path, git in found if git}

    @cached_property
    def _in_submodules(self) -> list[Change]:
        """The uncommitted changes in submodules. Git itself lists a submodule whose commit has moved."""
        found = [
            change.model_copy(update={"path": f"{folder}/{change.path}"})
            for folder, tree in self._submodules.items()
            for change in tree.changes_since(tree._git.commit_id("HEAD") or tree._git.empty_tree())
        ]
        # Git ignores files in a submodule that is not checked out, as in every new worktree.
        for path in self._index[1]:
            folder = self._git.top / path
            if self._git.from_root(path) not in self._submodules and os.path.realpath(folder) == str(folder):
                strays = (self._describe(f"{path}/{file}", None, None) for file in files_under(folder))
                found += filter(None, strays)
        return found

    @cached_property
    def files(self) -> list[str]:
        """Every file that git does not ignore, and those that it tracks and that are gone."""
        inner = (f"{folder}/{path}" for folder, tree in self._submodules.items() for path in tree.files)
        return [*map(self._git.from_root, self._listing), *inner]

    def folders(self, near: Collection[str] = ()) -> set[str]:
        """The folders that git does not ignore. An empty one counts: an agent makes it first, and fills it later.

        Given the folders that matter, git need not look for empty ones elsewhere.
        """
        tops = {self._git.from_top(folder or ".").partition("/")[0] or "." for folder in near}
        under = sorted(tops) if len(tops) <= _FEW_PATHS and ".." not in tops else []
        untracked = self._git.read("ls-files", "-z", "--others", "--exclude-standard", "--directory", "--", *under)
        found = {path.rpartition("/")[0] for path in split_nul(untracked)} | self._holders | self._index[1]
        for folder in list(found):
            while (folder := folder.rpartition("/")[0]) not in found:
                found.add(folder)
        inner = (f"{top}/{folder}" for top, tree in self._submodules.items() for folder in tree.folders() - {"."})
        return {*(self._git.from_root(folder or ".") for folder in found), *inner}

    def hidden_ignore_files(self) -> list[str]:
        """`.gitignore` files that are themselves ignored, beside files that are not. A tool's cache does not match."""
        beside = (f"{folder}/.gitignore".lstrip("/") for folder in self._holders)
        paths = [path for path in beside if path not in self._listing]
        own = (self._git.from_root(path) for path in paths if os.path.lexists(f"{self._git.top}/{path}"))
        inner = (f"{folder}/{path}" for folder, tree in self._submodules.items() for path in tree.hidden_ignore_files())
        return sorted((*own, *inner))

    def changes_since(self, commit: str) -> tuple[Change, ...]:
        """The changes since a commit.

        Untracked files count, a rename is a deletion and an addition, and a touch is none.
        """
        if commit not in self._changes:
            found = {change.path: change for change in (*self._in_submodules, *self._find_changes(commit))}
            self._changes[commit] = tuple(found[path] for path in sorted(found))
        return self._changes[commit]

    @cached_property
    def _untracked(self) -> set[str]:
        return {path for path, tag in self._listing.items() if tag == "?"}

    @cached_property
    def _hidden(self) -> set[str]:
        """The files that git skips: those marked assume-unchanged, and those marked skip-worktree that exist."""
        marked = ((path, tag) for path, tag in self._listing.items() if tag in "hSs")
        return {path for path, tag in marked if tag == "h" or os.path.lexists(self._git.top / path)}

    def _find_changes(self, commit: str) -> Iterable[Change]:
        # This opens no file, so it also lists those that were only touched.
        parts = split_nul(self._git.read("diff", *_RAW, commit, "--"))
        sides = dict.fromkeys(self._untracked | self._hidden, "") | dict(zip(parts[1::2], parts[::2], strict=True))
        if new := {path: side for path, side in sides.items() if (path, side) not in self._examined}:
            self._examine(commit, new, sides)
        return filter(None, map(self._examined.get, sides.items()))

    def _examine(self, commit: str, new: Mapping[str, str], sides: Mapping[str, str]) -> None:
        touched = {path for path, side in new.items() if side}
        untracked, hidden = self._untracked.intersection(new), self._hidden.intersection(new)
        # An untracked file that the commit has is among the touched: to git it is deleted.
        in_commit = self._entries(commit, {path for path in touched if not new[path].endswith("A")} | hidden)
        for path in touched:
            if is_too_large(self._git.top / path) or (path in in_commit and in_commit[path].size > MOST_BYTES):
                self._large.add((path, new[path]))
        large = {path for path, side in self._large if sides.get(path) == side}
        counts = self._line_counts(commit, touched, large, every=len(new) == len(sides))
        # Git also reports a binary file that was only touched, and one that merely left the index.
        doubtful = untracked | hidden | {path for path, (added, _) in counts.items() if added is None}
        same = self._same_as({path: in_commit[path] for path in doubtful & in_commit.keys()})
        changed = (counts.keys() | untracked | hidden) - same
        for path, side in new.items():
            lines = None if path in untracked else counts.get(path)
            self._examined[path, side] = self._describe(path, in_commit.get(path), lines) if path in changed else None

    def _describe(self, path: str, before: _Entry | None, counts: _Counts | None) -> Change | None:
        """The `Change` for one path, if any. With no `counts`, all its lines are new."""
        content = content_of(self._git.top / path)
        gone = content.digest == ABSENT
        if gone and before is None:
            return None
        added, removed = counts or (content.lines, None if content.lines is None else 0)
        return Change(
            path=self._git.from_root(path),
            kind=ChangeKind.DELETED if gone else ChangeKind.MODIFIED if before else ChangeKind.ADDED,
            added=added,
            removed=removed,
            digest=content.digest,
            too_large=content.too_large or (before is not None and before.size > MOST_BYTES),
        )

    def _differing(self, revisions: str) -> set[str]:
        return set(
            split_nul(self._git.read("diff", "--name-only", "-z", "--no-renames", *DIFF_OPTIONS, revisions, "--"))
        )

    def _line_counts(
        self, commit: str, paths: Collection[str], large: Collection[str], *, every: bool
    ) -> dict[str, _Counts]:
        """Lines added and removed by path, without text files that were only touched.

        Git is not run on `large` files.
        """
        # If a folder has replaced a file, that path would make git read everything in the folder.
        counts: dict[str, _Counts] = {p: (None, None) for p in paths if any(is_under(each, [p]) for each in large)}
        # Naming a few paths spares git a second look at every file.
        whole = every and not large and len(paths) > _FEW_PATHS
        for batch in [[]] if whole else in_batches(path for path in paths if path not in counts):
            output = self._git.read("diff", "--numstat", "-z", "--no-renames", *DIFF_OPTIONS, commit, "--", *batch)
            for added, removed, path in (entry.split("\t", 2) for entry in split_nul(output)):
                counts[path] = (None, None) if added == "-" else (int(added), int(removed))
        return counts

    def _entries(self, commit: str, paths: Iterable[str]) -> dict[str, _Entry]:
        entries = {}
        for batch in in_batches(paths):
            for entry in split_nul(self._git.read("ls-tree", "-z", "--long", commit, "--", *batch)):
                facts, _, path = entry.partition("\t")
                mode, kind, object_id, size = facts.split()
                if kind != "tree":
                    entries[path] = _Entry(mode, object_id, int(size) if size.isdigit() else 0)
        return entries

    def _same_as(self, entries: dict[str, _Entry]) -> set[str]:
        def may_be_same(path: str) -> bool:
            file = self._git.top / path
            if not file.is_file() or file.is_symlink() or is_too_large(file):
                return False
            return bool(file.stat().st_mode & stat.S_IXUSR) == (entries[path].mode == "100755")

        same: set[str] = set()
        for batch in in_batches(filter(may_be_same, entries)):
            ids = self._git.read("hash-object", "--", *batch).decode().split()
            same.update(path for path, object_id in zip(batch, ids, strict=True) if object_id == entries[path].id)
        return same

    def landed_between(self, older: str, newer: str) -> frozenset[str]:
        """The paths that `newer` has changed since it parted from `older`."""
        if older == newer:
            return frozenset()
        if (span := f"{older}...{newer}") not in self._landed:
            self._landed[span] = frozenset(map(self._git.from_root, self._differing(span)))
        return self._landed[span]
