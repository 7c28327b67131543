"""A repository's other checkouts. They are read from git's own files, so that one that comes or goes is noticed."""

import os
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from ...models.document import Document
from .commits import blobs_in, remembered
from .disk import open_regular
from .files import Files, blob_id
from .git import Git

TRUNKS = ("origin/HEAD", "origin/main", "origin/master", "main", "master", "trunk")
_SHA1_DIGITS = 40
_BARE = re.compile(r"^[ \t]*bare[ \t]*(?:=[ \t]*(?:true|yes|on|1)[ \t]*)?(?:[#;].*)?$", re.IGNORECASE | re.MULTILINE)


def _path_in(document: Document) -> str:
    return document.text.strip().removeprefix("gitdir: ")


def _followed(files: Files, pointer: Path) -> Path | None:
    named = files.load(str(pointer), _path_in).value
    return Path(os.path.realpath(pointer.parent / named)) if named else None


def _common_folder(files: Files, top: Path) -> Path | None:
    if os.path.isdir(top / ".git"):  # noqa: PTH112 - Path.is_dir raises on a folder that may not be entered
        return top / ".git"
    own = _followed(files, top / ".git")
    return own and (_followed(files, own / "commondir") or own)


def _opening(path: Path) -> str:
    """The start of one of git's files. Bypasses `Files`, which hides them from a browser; this text is never shown."""
    try:
        with open_regular(str(path)) as file:
            return file.read(2**16).decode(errors="replace")
    except OSError:
        return ""


def _is_bare(common: Path) -> bool:
    return any(_BARE.search(_opening(common / name)) for name in ("config", "config.worktree"))


def _tops(files: Files, common: Path) -> Iterator[Path]:
    if common.name == ".git" and not _is_bare(common):
        yield common.parent
    for name in files.folders(str(common / "worktrees")):
        own = common / "worktrees" / name
        # It must point back: a folder that was deleted and made anew is no longer this worktree.
        if (link := _followed(files, own / "gitdir")) and _followed(files, link) == own:
            yield link.parent


def checkout_top(root: Path) -> Path | None:
    return next((folder for folder in (root, *root.parents) if os.path.lexists(folder / ".git")), None)


def stand_in_for_bare(folder: Path) -> Path | None:
    """For a bare repository (or a folder whose `.git` is one), a worktree to use, preferably on the default branch."""
    files = Files(folder)
    with files.reading():
        own = _followed(files, folder / ".git") or (folder / ".git" if files.exists(".git") else folder)
        head = _opening(own / "HEAD")
        tops = list(_tops(files, own)) if head and _is_bare(own) else []
        on_default = (top for top in tops if _opening((_followed(files, top / ".git") or top) / "HEAD") == head)
        return next(on_default, tops[0] if tops else None)


def repository_of(root: Path) -> str:
    """An id of the root's repository that is the same in all its worktrees."""
    files, top = Files(root), checkout_top(root)
    with files.reading():
        common = top and _common_folder(files, top)
    return str(common / root.relative_to(top) if top and common else root)


def other_worktrees(files: Files) -> list[Path]:
    """The root's counterpart in each other worktree. The main checkout comes first."""
    root, top = files.root, checkout_top(files.root)
    common = top and _common_folder(files, top)
    return [other / root.relative_to(top) for other in _tops(files, common) if other != top] if top and common else []


def main_of(roots: Sequence[str]) -> str:
    """The root that is in the main checkout. For a bare repository, the first root."""
    tops = ((root, checkout_top(Path(root))) for root in roots)
    return next((root for root, top in tops if top and os.path.isdir(top / ".git")), roots[0])  # noqa: PTH112


def main_head(git: Git) -> tuple[str, str] | None:
    """For a linked worktree: the commit that the main checkout is on, and its branch."""
    head = git.commit_id("main-worktree/HEAD") if git.is_linked else None
    return (head, git.main_branch() or "the main checkout") if head else None


def fork_point(git: Git) -> str | None:
    """The newest commit that this checkout's branch shares with a trunk. None on a trunk itself."""
    branch, newest = git.branch(), None
    if branch in TRUNKS:
        return None
    head, names = git.commit_id("HEAD"), (*["main-worktree/HEAD"] * git.is_linked, *TRUNKS)
    trunks = git.read("rev-list", "--no-walk=unsorted", "--ignore-missing", *names, "--").decode().split()
    for trunk in trunks if head else ():
        shared = remembered(Git.merge_base, git, trunk, head)
        if shared and shared != newest and (newest is None or git.is_ancestor(newest, shared)):
            newest = shared
    return newest


def inherited_blobs(git: Git, other: Git, folders: Sequence[str]) -> dict[str, str]:
    """The id that each file under some folders had where this checkout parted from the other."""
    theirs, ours = other.commit_id("HEAD"), git.commit_id("HEAD")
    base = git.merge_base(ours, theirs) if ours and theirs else None
    if base and len(base) > _SHA1_DIGITS:
        return remembered(_as_sha1, git, base, *folders)
    return blobs_in(git, base, folders) if base else {}


def _as_sha1(git: Git, commit: str, *folders: str) -> dict[str, str]:
    """Blob ids computed as SHA-1, which `Files` uses whichever hash the repository has."""
    return {path: blob_id(raw) for path, raw in git.contents(commit, list(blobs_in(git, commit, folders))).items()}
