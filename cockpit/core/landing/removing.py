"""Removes the worktrees and branches of work that has landed. No file that exists only there is lost."""

import re
import shutil
from collections.abc import Iterator, Sequence
from pathlib import Path

from ....models.board import Item
from ....models.verifying.review import CodePlace, CodeState
from ....models.wording import listed
from ...workspace.branches import checkouts_by_branch, remove_branch, still_holds, worktrees_inside
from ...workspace.git import Git, GitError, split_nul
from ..verifying.repository import Repository
from .choosing import is_unaccepted_work

_GENERATED = re.compile(
    r"(^|/)(__pycache__|htmlcov|coverage|test-results)/|(^|/)(\.coverage|(junit|report|coverage)\.xml)$"
)


def removable(board: Sequence[Item]) -> list[CodeState]:
    """Those on which all work has landed, and nobody is at work."""
    busy = {i.checkout for i in board if is_unaccepted_work(i) or (i.is_session and i.state in ("working", "waiting"))}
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


def _has_landed(repository: Repository, git: Git, code: CodeState) -> bool:
    """Whether the target holds its last commit, or a landing that still stands took exactly that commit."""
    moves = filter(None, (entry.move for entry in repository.workspace.store.log_of_repository(repository.name)))
    if any((code.branch, code.head) in move.restores and still_holds(git, move) for move in moves):
        return True
    return git.is_ancestor(code.head, f"refs/heads/{repository.target(git)}")


def _remove(repository: Repository, git: Git, code: CodeState) -> None:
    now, to_delete = repository.state_of(CodePlace(code.folder or str(repository.workspace.root), code.branch)), []
    if now.uncommitted or now.head != code.head:
        raise GitError("it has changed since it landed")
    if not _has_landed(repository, git, code):
        raise GitError("it has commits that have not landed")
    if not code.folder and code.branch in checkouts_by_branch(git):
        raise GitError("it is checked out")
    if code.folder:
        folder = Path(code.folder)
        if Path.cwd().is_relative_to(Git(folder).top):
            raise GitError("the cockpit runs in it")
        if inner := worktrees_inside(git, Git(folder).top):
            raise GitError(f"it contains another worktree, {listed(inner)}")
        run_files = [path for path in repository.records().run_files_in(code.folder) if (folder / path).exists()]
        if unknown := [path for path in run_files if not _GENERATED.search(path)]:
            raise GitError(f"it holds {listed(unknown)}, which appeared during a test run and is not committed")
        journals = _journals_only_there(repository, folder)
        _carry_over(folder, repository.workspace.root, journals)
        to_delete = [*journals, *run_files]
    remove_branch(git, code.folder, code.branch, code.head, to_delete)


def remove_landed(repository: Repository, branches: Sequence[CodeState]) -> Iterator[tuple[CodeState, str]]:
    """Each with why it was kept; empty if it is gone."""
    git = Git(repository.workspace.root)
    folders = [Path(code.folder) for code in branches]
    # One that lies inside another goes first.
    for code in sorted(branches, key=lambda code: sum(Path(code.folder) in each.parents for each in folders)):
        try:
            _remove(repository, git, code)
            yield code, ""
        except (GitError, OSError) as problem:
            yield code, str(problem)
