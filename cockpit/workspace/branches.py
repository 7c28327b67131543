"""The writes of a landing: committing a worktree's work, moving the target, and removing what has landed."""

import os
import re
from collections.abc import Collection, Sequence
from contextlib import suppress
from pathlib import Path

from ...models.edits import BranchMove
from ...models.errors import Refused
from ...models.wording import listed
from .commits import remembered
from .git import DIFF_OPTIONS, Git, GitError, in_batches, split_nul


def checkouts_by_branch(git: Git) -> dict[str, Path]:
    """The top of each checkout that is on a branch, and still there."""
    listing = os.fsdecode(git.read("for-each-ref", "--format=%(refname:lstrip=2)%00%(worktreepath)%00", "refs/heads"))
    pairs = (line.split("\0")[:2] for line in listing.split("\0\n") if line)
    return {name: Path(top) for name, top in pairs if top and os.path.lexists(Path(top, ".git"))}


def worktrees_inside(git: Git, top: Path) -> list[str]:
    """Relative to `top`. Git would delete one in an ignored folder together with the worktree around it."""
    lines = os.fsdecode(git.read("worktree", "list", "--porcelain")).split("\n")
    tops = (Path(line.removeprefix("worktree ")).resolve() for line in lines if line.startswith("worktree "))
    return [str(each.relative_to(top)) for each in tops if top in each.parents and each.exists()]


def branches_where(git: Git, *conditions: str, among: str = "refs/heads") -> list[str]:
    return os.fsdecode(git.read("for-each-ref", "--format=%(refname:lstrip=2)", *conditions, among)).split("\n")[:-1]


def changed_paths(git: Git, *revisions: str) -> list[str]:
    """From the top."""
    return split_nul(git.read("diff", "--name-only", "-z", "--no-renames", *DIFF_OPTIONS, *revisions, "--"))


def take_commits(git: Git, other: Path, commit: str) -> None:
    """Copies a commit and its history from another repository. No reference is changed."""
    options = ("--quiet", "--no-tags", "--no-write-fetch-head", "--no-recurse-submodules")
    git.write("fetch", *options, "--", str(other), commit, environment={"GIT_ALLOW_PROTOCOL": "file"})


def _put_back(checkout: Git, move: BranchMove, paths: Sequence[str]) -> None:
    """After git has failed part of the way: restores the files that it had begun to write, and no other."""
    with suppress(GitError, OSError):
        for batch in in_batches(paths):
            old, new = checkout.blobs(move.old, batch), checkout.contents(move.new, batch)
            files = {path: checkout.top / path for path in batch}
            written = [
                p for p, file in files.items() if p in new and file.is_file() and new[p].startswith(file.read_bytes())
            ]
            for path in written:
                if path not in old:
                    files[path].unlink()
            if held := [path for path in old if path in written or not os.path.lexists(files[path])]:
                checkout.write("checkout", "--quiet", move.old, "--", *held)


def _refuse_to_overwrite(checkout: Git, move: BranchMove, paths: Collection[str]) -> None:
    in_the_way = set[str]()
    for batch in in_batches(paths):
        status = checkout.read("status", "--porcelain", "-z", "--no-renames", "--ignored", "-uall", "--", *batch)
        in_the_way.update(entry[3:] for entry in split_nul(status))
    if in_the_way:
        message = f"{checkout.top} has uncommitted work in {listed(sorted(in_the_way))}; {move.branch} was not moved"
        raise Refused("target-dirty", message, {"files": sorted(in_the_way)})


def move_branch(git: Git, move: BranchMove) -> None:
    """Only from `old`, and with the files of the checkout that is on it. Raises `Refused`."""
    reference = f"refs/heads/{move.branch}"
    try:
        for name, commit in move.restores:
            if name and git.commit_id(f"refs/heads/{name}") is None:
                git.write("update-ref", f"refs/heads/{name}", commit, "")
        if git.commit_id(reference) != move.old:
            raise Refused("target-moved", f"{move.branch} has moved meanwhile, so it was left as it is")
        if (top := checkouts_by_branch(git).get(move.branch)) is None:
            git.write("update-ref", "-m", "cockpit", reference, move.new, move.old)
            return
        checkout, paths = Git(top), changed_paths(git, move.old, move.new)
        checkout.check_writable(paths)
        _refuse_to_overwrite(checkout, move, paths)
        forward = git.is_ancestor(move.old, move.new)
        how = ("merge", "--ff-only", "--no-autostash", "--no-verify-signatures") if forward else ("reset", "--keep")
        try:
            checkout.write(*how, "--quiet", move.new)
        except GitError as problem:
            # With a lock or a file of the user's in the way, git has not begun.
            if git.commit_id(reference) == move.old and not re.search(r"lock': File exists|overwritten", str(problem)):
                _put_back(checkout, move, paths)
            raise
    except GitError as problem:
        if git.commit_id(reference) != move.new:
            raise Refused("write-failed", f"{move.branch} was not moved: {problem}") from None


def remove_branch(git: Git, folder: str, branch: str, head: str, to_delete: Sequence[str]) -> None:
    """Removes its worktree first, which git refuses if it holds more than `to_delete`. Raises `GitError`."""
    if folder:
        for path in to_delete:
            Path(folder, path).unlink(missing_ok=True)
        git.write("worktree", "remove", "--", str(Git(Path(folder)).top))
    if branch:
        git.write("update-ref", "-d", f"refs/heads/{branch}", head)


def still_holds(git: Git, move: BranchMove) -> bool:
    """Whether the branch that was moved has not been reset since."""
    tip = git.commit_id(f"refs/heads/{move.branch}")
    return tip is not None and (tip == move.new or remembered(Git.is_ancestor, git, move.new, tip))
