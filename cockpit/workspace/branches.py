"""The writes of a landing: committing a worktree's work, moving the target, and removing what has landed."""

import os
from collections.abc import Collection, Sequence
from contextlib import suppress
from pathlib import Path

from ...models.edits import BranchMove
from ...models.errors import Refused
from ...models.wording import listed
from .git import DIFF_OPTIONS, Git, GitError, in_batches, split_nul


def checkouts_by_branch(git: Git) -> dict[str, Path]:
    """The top of each checkout that is on a branch, and still there."""
    listing = os.fsdecode(git.read("for-each-ref", "--format=%(refname:lstrip=2)%00%(worktreepath)%00", "refs/heads"))
    pairs = (line.split("\0")[:2] for line in listing.split("\0\n") if line)
    return {name: Path(top) for name, top in pairs if top and os.path.lexists(Path(top, ".git"))}


def branches_where(git: Git, *conditions: str, among: str = "refs/heads") -> list[str]:
    return os.fsdecode(git.read("for-each-ref", "--format=%(refname:lstrip=2)", *conditions, among)).split("\n")[:-1]


def changed_paths(git: Git, *revisions: str) -> list[str]:
    """From the top."""
    return split_nul(git.read("diff", "--name-only", "-z", "--no-renames", *DIFF_OPTIONS, *revisions, "--"))


def take_commits(git: Git, other: Path, commit: str) -> None:
    """Copies a commit and its history from another repository. No reference is changed."""
    options = ("--quiet", "--no-tags", "--no-write-fetch-head", "--no-recurse-submodules")
    git.write("fetch", *options, "--", str(other), commit, environment={"GIT_ALLOW_PROTOCOL": "file"})


def _put_back(checkout: Git, move: BranchMove, paths: Collection[str]) -> None:
    """After git has failed part of the way through the files. None of these held uncommitted work."""
    with suppress(GitError, OSError):
        for batch in in_batches(paths):
            held = split_nul(checkout.read("ls-tree", "-z", "--name-only", move.old, "--", *batch))
            for path in set(batch) - set(held):
                (checkout.top / path).unlink(missing_ok=True)
            checkout.write("reset", "--quiet", move.old, "--", *batch)
            if held:
                checkout.write("checkout", "--quiet", move.old, "--", *held)


def _refuse_to_overwrite(checkout: Git, move: BranchMove, paths: Collection[str]) -> None:
    in_the_way = set[str]()
    for batch in in_batches(paths):
        status = checkout.read("status", "--porcelain", "-z", "--no-renames", "--ignored", "-uall", "--", *batch)
        in_the_way.update(entry[3:] for entry in split_nul(status))
    if in_the_way:
        message = f"{checkout.top} has uncommitted work in {listed(sorted(in_the_way))}; {move.branch} was not moved"
        raise Refused("target-dirty", message)


def move_branch(git: Git, move: BranchMove) -> None:
    """Only from `old`, and with the files of the checkout that is on it. Raises `Refused`."""
    reference = f"refs/heads/{move.branch}"
    try:
        for name, commit in move.restores:
            if git.commit_id(f"refs/heads/{name}") is None:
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
            # With a lock in the way git has not begun, and whoever holds it may be writing.
            if git.commit_id(reference) == move.old and "index.lock': File exists" not in str(problem):
                _put_back(checkout, move, paths)
            raise
    except GitError as problem:
        if git.commit_id(reference) != move.new:
            raise Refused("write-failed", f"{move.branch} was not moved: {problem}") from None


def remove_branch(git: Git, folder: str, branch: str, head: str, spare: Sequence[str]) -> None:
    """Its worktree first, with the `spare` files. Git refuses one that holds anything else. Raises `GitError`."""
    if folder:
        for path in spare:
            Path(folder, path).unlink(missing_ok=True)
        git.write("worktree", "remove", "--", str(Git(Path(folder)).top))
    if branch:
        git.write("update-ref", "-d", f"refs/heads/{branch}", head)
