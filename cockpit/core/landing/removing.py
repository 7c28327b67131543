"""Removes the worktrees and branches of work that has landed. No file that exists only there is lost."""

import shutil
from collections.abc import Iterator, Sequence
from pathlib import Path

from ....models.board import Item
from ....models.verifying.review import CodePlace, CodeState
from ....models.wording import listed
from ...workspace.branches import checkouts_by_branch, remove_branch
from ...workspace.git import Git, GitError, split_nul
from ..verifying.repository import Repository
from .choosing import holds_up


def removable(board: Sequence[Item]) -> list[CodeState]:
    """Those on which all work has landed, and nobody is at work."""
    busy = {i.checkout for i in board if holds_up(i) or (i.is_session and i.state in ("working", "waiting"))}
    landed = (item.review.code for item in board if item.review and item.review.landed and item.review.code)
    return list(dict.fromkeys(code for code in landed if code.is_separate and code.folder not in busy))


def _journals_only_there(repository: Repository, folder: Path) -> list[str]:
    """Those that git does not track, ignored ones included."""
    git = Git(folder)
    roots = [git.from_top(each) for each in repository.journals if not each.startswith(".git/")]
    return (
        [git.from_root(path) for path in split_nul(git.read("ls-files", "-z", "--others", "--", *roots))]
        if roots
        else []
    )


def _carry_over(folder: Path, home: Path, paths: Sequence[str]) -> None:
    """Copies journals to the main checkout. One that is there already may only be added to. Raises `GitError`."""
    theirs = {path: (home / path).read_bytes() for path in paths if (home / path).is_file()}
    ours = {path: (folder / path).read_bytes() for path in theirs}
    if differing := [p for p in theirs if not (ours[p].startswith(theirs[p]) or theirs[p].startswith(ours[p]))]:
        raise GitError(f"{listed(differing)} is not the same there as in the main checkout")
    for path in paths:
        if path not in theirs:
            (home / path).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy2(folder / path, home / path, follow_symlinks=False)
        elif addition := ours[path][len(theirs[path]) :]:
            with (home / path).open("ab") as file:
                file.write(addition)


def _remove(repository: Repository, git: Git, code: CodeState) -> None:
    now, spare = repository.state_of(CodePlace(code.folder or str(repository.workspace.root), code.branch)), []
    if now.uncommitted or now.head != code.head:
        raise GitError("it has changed since it landed")
    if not code.folder and code.branch in checkouts_by_branch(git):
        raise GitError("it is checked out")
    if code.folder:
        folder = Path(code.folder)
        if Path.cwd().is_relative_to(Git(folder).top):
            raise GitError("the cockpit runs in it")
        journals = _journals_only_there(repository, folder)
        _carry_over(folder, repository.workspace.root, journals)
        spare = [*journals, *repository.records().left_in(code.folder)]
    remove_branch(git, code.folder, code.branch, code.head, spare)


def remove_landed(repository: Repository, branches: Sequence[CodeState]) -> Iterator[tuple[CodeState, str]]:
    """Each with why it was kept; empty if it is gone."""
    git = Git(repository.workspace.root)
    for code in branches:
        try:
            _remove(repository, git, code)
            yield code, ""
        except (GitError, OSError) as problem:
            yield code, str(problem)
