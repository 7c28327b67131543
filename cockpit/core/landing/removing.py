"""Removes the worktrees and branches of work that has landed. No file that exists only there is lost."""

import re
import shutil
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from ....models.board import Item
from ....models.verifying.review import CodePlace, CodeState
from ....models.wording import listed
from ...workspace.branches import branches_where, checkouts_by_branch, remove_branch, still_holds, worktrees_inside
from ...workspace.git import Git, GitError, split_nul
from ..verifying.repository import Repository
from .choosing import is_unaccepted_work

_GENERATED = re.compile(
    r"(^|/)(__pycache__|htmlcov|coverage|test-results)/|(^|/)(\.coverage|(junit|report|coverage)\.xml)$"
)


def _taken_by_landings(repository: Repository) -> Iterator[CodeState]:
    """The board does not have them all: a task whose journals have landed too is the main checkout's from then on."""
    git = Git(repository.workspace.root)
    branches, tops = set(branches_where(git)), checkouts_by_branch(git)
    for move in filter(None, (entry.move for entry in repository.workspace.store.log_of_repository(repository.name))):
        for branch, head in move.restores:
            if branch in branches and git.commit_id(f"refs/heads/{branch}") == head and still_holds(git, move):
                folder = tops[branch].resolve() / git.from_top(".") if branch in tops else repository.workspace.root
                with suppress(GitError):
                    yield repository.state_of(CodePlace(str(folder), branch))


def _why_keep(code: CodeState, board: Sequence[Item]) -> str:
    if code.uncommitted:
        return f"it has uncommitted work in {listed(code.uncommitted)}"
    for item in (each for each in board if each.checkout == code.folder):
        if item.is_session and item.state in ("working", "waiting"):
            return f"{item.label} is still {item.state} there"
        if is_unaccepted_work(item):
            return f"it holds {item.label}, which is not accepted"
    return ""


def landed_branches(repository: Repository, board: Sequence[Item]) -> dict[CodeState, str]:
    """Those that are still there, each with why it must stay; empty if it can go."""
    shown = (item.review.code for item in board if item.review and item.review.landed and item.review.code)
    by_name = {code.name: code for code in (*shown, *_taken_by_landings(repository)) if code.is_separate}
    by_name.pop(repository.target(Git(repository.workspace.root)), None)
    return {code: _why_keep(code, board) for code in by_name.values()}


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


def remove_landed(repository: Repository, branches: Mapping[CodeState, str]) -> Iterator[tuple[CodeState, str]]:
    """Of `landed_branches`, each with why it was kept; empty if it is gone."""
    git = Git(repository.workspace.root)
    folders = [Path(code.folder) for code in branches]
    # One that lies inside another goes first.
    for code in sorted(branches, key=lambda code: sum(Path(code.folder) in each.parents for each in folders)):
        try:
            if not branches[code]:
                _remove(repository, git, code)
            yield code, branches[code]
        except (GitError, OSError) as problem:
            yield code, str(problem)
