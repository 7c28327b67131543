"""The state of a checkout or a branch: its commit, what is uncommitted, and a digest of all its code."""

import os
import stat
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from ...models.changes import Change, ChangeKind
from ...models.claims.code.paths import language
from ...models.scopes import is_under
from ...models.verifying.review import CodePlace, CodeState
from ...models.wording import digest
from .branches import worktrees_inside
from .commits import remembered
from .content import content_of
from .files import blob_id
from .git import SUBMODULE_MODE, Git, GitError, in_batches, split_nul
from .work_facts import CheckoutFacts

_LINK_MODE = "120000"


def _entries(git: Git, changes: Iterable[Change]) -> dict[str, str]:
    """The mode and id that each file would have in a commit. One past the size limit is not read."""
    found, modes, digests = dict[str, str](), dict[str, str](), dict[str, str]()
    for change in changes:
        path = git.from_top(change.path)
        digests[path] = change.digest
        found[path] = "" if change.kind is ChangeKind.DELETED else f"{SUBMODULE_MODE} {change.digest}"
        try:
            mode = (git.top / path).lstat().st_mode
            if stat.S_ISLNK(mode):
                found[path] = f"{_LINK_MODE} {blob_id(os.fsencode((git.top / path).readlink()))}"
            elif stat.S_ISREG(mode) and not change.too_large:
                modes[path] = "100755" if mode & stat.S_IXUSR else "100644"
        except OSError:
            continue
    for batch in in_batches(modes):
        ids = git.read("hash-object", "--", *batch).decode().split()
        found |= {path: f"{modes[path]} {blob}" for path, blob in zip(batch, ids, strict=True)}
    if any(content_of(git.top / path).digest != digests[path] for path in modes):
        raise GitError("its files changed while they were read")
    return found


def _tree_digest(git: Git, commit: str, journals: tuple[str, ...], changes: tuple[Change, ...]) -> str:
    listed = (entry.split("\t", 1) for entry in split_nul(git.read("ls-tree", "-r", "-z", "--full-tree", commit)))
    files = {path: " ".join(facts.split()[::2]) for facts, path in listed} | _entries(git, changes)
    own = [git.from_top(each) for each in journals]
    # Source code counts wherever it lies: a test runner finds a conftest.py among the journals too.
    code = ((path, entry) for path, entry in files.items() if entry and (language(path) or not is_under(path, own)))
    return digest(ascii(sorted(code)))


def _without_worktrees(git: Git, changes: Sequence[Change]) -> tuple[Change, ...]:
    """Git lists a worktree in a folder that is not ignored, such as .claude/worktrees, as one new file."""
    paths = {git.top / git.from_top(each.path): each for each in changes}
    has_any = any(each.kind is ChangeKind.ADDED and os.path.lexists(path / ".git") for path, each in paths.items())
    inner = {git.top / each for each in worktrees_inside(git, git.top)} if has_any else set()
    return tuple(each for path, each in paths.items() if path not in inner)


def state_of(
    place: CodePlace,
    home: Path,
    journals: Sequence[str],
    left_by_runs: Mapping[str, str],
    look: CheckoutFacts | None = None,
    *,
    with_tree: bool = True,
) -> CodeState:
    """`home` is any checkout of the repository. `left_by_runs` has the digests of files that are not code.

    Raises `GitError`.
    """
    if look is None and Path(place.checkout).is_dir():
        look = CheckoutFacts(Path(place.checkout), journals)
    if look and look.head and place.branch in ("", look.branch):
        dirty = [change for change in look.dirty.values() if left_by_runs.get(change.path) != change.digest]
        git, changes = look.git, _without_worktrees(look.git, dirty)
        branch = git.attached_branch() or ""
        state = CodeState(place.checkout, branch, look.head, "", tuple(each.path for each in changes), git.is_linked)
    else:
        git, changes = Git(home), ()
        if not (head := git.commit_id(f"refs/heads/{place.branch}") if place.branch else None):
            raise GitError("the repository has no commits" if look and not look.head else "its worktree is gone")
        state = CodeState("", place.branch, head, is_separate=True)
    return state._replace(tree=remembered(_tree_digest, git, state.head, tuple(journals), changes) if with_tree else "")
