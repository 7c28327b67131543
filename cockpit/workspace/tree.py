"""The net difference between a commit and the working tree."""

import hashlib
import os
import stat
from collections.abc import Iterable, Iterator
from functools import cached_property, lru_cache
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from harness_cockpit.cockpit.workspace.disk import Stamp
from harness_cockpit.cockpit.workspace.git import DIFF_OPTIONS, Git, in_batches, split_nul
from harness_cockpit.models.changes import Change, ChangeKind

ABSENT = "absent"
_MOST_NESTED_FOLDERS = 500


class Content(NamedTuple):
    digest: str
    # None for a binary file.
    lines: int | None = 0


def content_of(path: Path) -> Content:
    """What is at a path now. Links are not followed, and only regular files are opened."""
    try:
        status = path.lstat()
        if stat.S_ISLNK(status.st_mode):
            return Content(hashlib.sha256(b"link" + os.fsencode(path.readlink())).hexdigest()[:16], 1)
        if stat.S_ISDIR(status.st_mode):
            return _folder_content(path)
        if not stat.S_ISREG(status.st_mode):
            return Content("not a file", None)
        stamp = Stamp.of(status)
        read = _file_content if stamp.settled else _file_content.__wrapped__
        return read(path, stamp, bool(status.st_mode & stat.S_IXUSR))
    except (FileNotFoundError, NotADirectoryError):
        return Content(ABSENT)
    except OSError:
        return Content("unreadable", None)


def _folder_content(folder: Path) -> Content:
    """Git takes a repository inside this one for a single entry. An edit in it must still count as a change."""
    hashed = hashlib.sha256()
    for parent, folders, names in islice(os.walk(folder), _MOST_NESTED_FOLDERS):
        folders[:] = sorted(name for name in folders if name != ".git")
        for path in (Path(parent, name) for name in sorted(names)):
            hashed.update(os.fsencode(path.relative_to(folder)) + content_of(path).digest.encode())
    return Content(hashed.hexdigest()[:16], None)


@lru_cache(maxsize=20_000)
def _file_content(path: Path, _stamp: Stamp, executable: bool) -> Content:
    hashed, lines, binary, last = hashlib.sha256(b"x" if executable else b"-"), 0, False, b"\n"
    with path.open("rb") as file:
        while chunk := file.read(2**20):
            hashed.update(chunk)
            lines, binary, last = lines + chunk.count(b"\n"), binary or b"\0" in chunk, chunk[-1:]
    return Content(hashed.hexdigest()[:16], None if binary else lines + (last != b"\n"))


def changes_between(git: Git, base: str, head: str) -> Iterator[Change]:
    """Between two commits. A change's digest is its blob's id."""
    parts = split_nul(git.read("diff", "--raw", "-z", "--no-renames", "--no-abbrev", *DIFF_OPTIONS, base, head, "--"))
    kinds = {"A": ChangeKind.ADDED, "D": ChangeKind.DELETED}
    for facts, path in zip(parts[::2], parts[1::2], strict=True):
        *_, blob, status = facts.split()
        yield Change(path=git.from_root(path), kind=kinds.get(status, ChangeKind.MODIFIED), digest=blob)


class WorkingTree:
    """One look at the working tree. Paths in its answers are relative to the root."""

    def __init__(self, git: Git) -> None:
        self._git = git
        self._changes: dict[str, tuple[Change, ...]] = {}

    @cached_property
    def _listing(self) -> dict[str, str]:
        """Every file that git does not ignore, with its tag: `H` tracked, `?` untracked, others marked as unchanged."""
        entries = split_nul(self._git.read("ls-files", "-z", "-v", "--cached", "--others", "--exclude-standard"))
        return {entry[2:].rstrip("/"): entry[0] for entry in entries}

    @cached_property
    def files(self) -> list[str]:
        """Every file that git does not ignore, and those that it tracks and that are gone."""
        return [self._git.from_root(path) for path in self._listing]

    def folders(self) -> set[str]:
        """The folders that git does not ignore. An empty one counts: an agent makes it first, and fills it later."""
        untracked = self._git.read("ls-files", "-z", "--others", "--exclude-standard", "--directory")
        found = {path.rpartition("/")[0] for path in (*self._listing, *split_nul(untracked))}
        for folder in list(found):
            while (folder := folder.rpartition("/")[0]) not in found:
                found.add(folder)
        return {self._git.from_root(folder or ".") for folder in found}

    def hidden_ignore_files(self) -> list[str]:
        """`.gitignore` files that are themselves ignored, beside files that are not. A tool's cache has none such."""
        paths = {f"{path.rpartition('/')[0]}/.gitignore".lstrip("/") for path in self._listing} - self._listing.keys()
        return sorted(self._git.from_root(path) for path in paths if os.path.lexists(f"{self._git.top}/{path}"))

    def changes_since(self, commit: str) -> tuple[Change, ...]:
        """Untracked files count, a rename is a deletion and an addition, and a file only touched is unchanged."""
        if commit not in self._changes:
            self._changes[commit] = tuple(sorted(self._find_changes(commit), key=lambda change: change.path))
        return self._changes[commit]

    def _find_changes(self, commit: str) -> Iterator[Change]:
        counts = self._line_counts(commit)
        untracked = {path for path, tag in self._listing.items() if tag == "?"}
        # Git does not look at a file marked assume-unchanged or skip-worktree; a sparse checkout lacks the latter.
        hidden = {
            path
            for path, tag in self._listing.items()
            if tag == "h" or (tag in "Ss" and os.path.lexists(self._git.top / path))
        }
        paths = counts.keys() | untracked | hidden
        in_commit = self._entries(commit, paths)
        # Git also reports a binary file that was only touched, and one that merely left the index.
        doubtful = untracked | hidden | {path for path, (added, _) in counts.items() if added is None}
        same = self._same_as({path: in_commit[path] for path in doubtful & in_commit.keys()})
        for path in paths - same:
            content = content_of(self._git.top / path)
            if content.digest == ABSENT and path not in in_commit:
                continue
            gone = content.digest == ABSENT
            kind = ChangeKind.DELETED if gone else ChangeKind.MODIFIED if path in in_commit else ChangeKind.ADDED
            whole_file = (content.lines, None if content.lines is None else 0)
            added, removed = whole_file if path in untracked else counts.get(path, whole_file)
            yield Change(path=self._git.from_root(path), kind=kind, added=added, removed=removed, digest=content.digest)

    def _line_counts(self, *revisions: str) -> dict[str, tuple[int | None, int | None]]:
        # `--name-only` would also list text files that were only touched.
        output = self._git.read("diff", "--numstat", "-z", "--no-renames", *DIFF_OPTIONS, *revisions, "--")
        rows = (entry.split("\t", 2) for entry in split_nul(output))
        return {path: (None, None) if added == "-" else (int(added), int(removed)) for added, removed, path in rows}

    def _entries(self, commit: str, paths: Iterable[str]) -> dict[str, tuple[str, str]]:
        """The mode and object id that each path has in a commit."""
        entries = {}
        for batch in in_batches(paths):
            for entry in split_nul(self._git.read("ls-tree", "-z", commit, "--", *batch)):
                facts, _, path = entry.partition("\t")
                mode, kind, object_id = facts.split()
                if kind != "tree":
                    entries[path] = (mode, object_id)
        return entries

    def _same_as(self, entries: dict[str, tuple[str, str]]) -> set[str]:
        def has_mode(path: str) -> bool:
            file = self._git.top / path
            executable = entries[path][0] == "100755"
            return file.is_file() and not file.is_symlink() and bool(file.stat().st_mode & stat.S_IXUSR) == executable

        same: set[str] = set()
        for batch in in_batches(filter(has_mode, entries)):
            ids = self._git.read("hash-object", "--", *batch).decode().split()
            same.update(path for path, object_id in zip(batch, ids, strict=True) if object_id == entries[path][1])
        return same

    def landed_between(self, older: str, newer: str) -> frozenset[str]:
        """The paths that `newer` has changed since it parted from `older`."""
        if older == newer:
            return frozenset()
        return frozenset(map(self._git.from_root, self._line_counts(f"{older}...{newer}")))
