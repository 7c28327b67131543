"""Reads both sides of a diff, once, so that what is shown does not change.

The sides are compared as copies, in a scratch folder. No attribute or index flag of the repository can then hide a
change, and a text that the cockpit remembered compares just like one from a commit.
"""

import os
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from ...models.board import Tone
from ...models.diff.change_set import MarkedFile
from ...models.diff.patch import FileDiff, Hunk, read_patch
from ...models.document import Document
from ...models.errors import Unreadable
from .files import TOO_LARGE, read_bytes, within_limits
from .git import Git, GitError, compare_folders


class Side(NamedTuple):
    """One side of one file: its text, or why it has none. With neither, there is no such file."""

    text: str | None = None
    remark: str = ""
    # How the text is saved, where that is not plain UTF-8 with LF line ends; None if that is not known.
    form: str | None = None


def _decoded(path: str, raw: bytes | None) -> Side:
    try:
        document = None if raw is None else Document.decode(path, raw)
    except Unreadable:
        return Side(remark=f"binary, {len(raw or b''):,} bytes")
    if document is None:
        return Side()
    # A lone CR ends no line for git, so it ends none here: counts and line numbers must be git's.
    text = document.saved.replace("\r\n", "\n")
    oddities = {
        document.encoding: document.encoding != "utf-8",
        "a BOM": bool(document.bom),
        "CRLF": "\r\n" in document.saved,
        "lone CRs": "\r" in text,
        "no final newline": bool(text) and not text.endswith("\n"),
    }
    return Side(text, form=", ".join(name for name, present in oddities.items() if present))


def working_side(root: Path, path: str) -> Side:
    """A file's side of the diff in the working tree. A symlink shows its target path and is never followed."""
    try:
        if (root / path).is_symlink():
            return Side(os.fspath((root / path).readlink()), form="a symbolic link")
        if (root / path / ".git").exists():
            return Side(remark="a repository of its own; its files are not shown")
        return _decoded(path, read_bytes(root, path))
    except (Unreadable, OSError) as problem:
        return Side(remark=problem.cause if isinstance(problem, Unreadable) else str(problem))


def _committed_side(path: str, raw: bytes | None) -> Side:
    try:
        return Side(remark=TOO_LARGE) if raw is None else _decoded(path, within_limits(path, raw))
    except Unreadable as problem:
        return Side(remark=problem.cause)


def committed_sides(git: Git, commit: str, paths: Sequence[str]) -> dict[str, Side]:
    return {path: _committed_side(path, raw) for path, raw in git.blobs(commit, paths).items()}


def base_sides(git: Git, commit: str, paths: Sequence[str]) -> dict[str, Side]:
    """The old side of each path: from `commit`, or from the submodule's HEAD for a file in a submodule."""
    sides = committed_sides(git, commit, paths)
    missing = {git.from_top(path): path for path in paths if path not in sides}
    folders = {str(folder) for path in missing for folder in PurePosixPath(path).parents[:-1]}
    checkouts = [folder for folder in folders if os.path.lexists(git.top / folder / ".git")]
    for folder in git.submodules_among(checkouts):
        if (inner := git.submodule(folder)) and (head := inner.commit_id("HEAD")):
            inside = [path.removeprefix(f"{folder}/") for path in missing if path.startswith(f"{folder}/")]
            sides |= {missing[f"{folder}/{path}"]: side for path, side in base_sides(inner, head, inside).items()}
    return sides


def _compare(pairs: Sequence[tuple[Side, Side]]) -> Iterator[tuple[int, int, list[Hunk]]]:
    with tempfile.TemporaryDirectory(prefix="cockpit-diff-") as scratch:
        for index, name in enumerate(("old", "new")):
            Path(scratch, name).mkdir()
            for number, pair in enumerate(pairs):
                text = pair[index].text
                if text is not None and not (pair[0].remark or pair[1].remark):
                    Path(scratch, name, str(number)).write_bytes(text.encode("utf-8", "replace"))
        return read_patch(compare_folders(Path(scratch), "old", "new").decode("utf-8", "replace"))


def _remark(file: MarkedFile, old: Side, new: Side, hunks: Sequence[Hunk]) -> str:
    if old == new == Side() or (file.change is None and old == new):
        return "no change"
    if new == Side():
        return "deleted"
    if new.remark or old.remark:
        return new.remark or f"was {old.remark}"
    if old == Side():
        return ", ".join(filter(None, ("new" if hunks else "new and empty", new.form)))
    if old.form != new.form and old.form is not None:
        return f"saved with {new.form or 'plain LF'}; was {old.form or 'plain LF'}"
    return "" if hunks else "only its mode changed" if old.form is not None else "no line changed"


def diff_files(files: Sequence[MarkedFile], old: Mapping[str, Side], new: Mapping[str, Side]) -> list[FileDiff]:
    """Diffs the files. A renamed file is one diff, listed at its new name."""
    own, others = ([file for file in files if file.aside is aside] for aside in (False, True))
    if own and others:  # never pair a file of this task with another task's file as a rename
        return [*diff_files(own, old, new), *diff_files(others, old, new)]
    pairs = [(old.get(file.path, Side()), new.get(file.path, Side())) for file in files]
    try:
        compared = {after: (before, hunks) for before, after, hunks in _compare(pairs)}
    except OSError as problem:
        raise GitError(f"a diff needs scratch files: {problem.strerror}") from None
    renamed = {before for after, (before, _) in compared.items() if before != after}
    diffs = []
    for index, file in enumerate(files):
        before, hunks = compared.get(index, (index, []))
        source = files[before] if before != index else None
        if source:
            tone = source.tone if source.tone is Tone.BAD else file.tone
            file = file.model_copy(update={"tone": tone, "notes": (*source.notes, *file.notes)})
        if index not in renamed:
            lines = [line for hunk in hunks for line in hunk.lines]
            remark = f"renamed from {source.path} ({source.mark})" if source else _remark(file, *pairs[index], hunks)
            added, removed = sum(line.old is None for line in lines), sum(line.new is None for line in lines)
            diffs.append(
                FileDiff(file, hunks, source, remark, pairs[before][0].text, pairs[index][1].text, added, removed)
            )
    return diffs
