"""Asking git about the commits that journals name."""

from collections.abc import Callable, Collection, Hashable, Sequence
from string import hexdigits
from typing import Any, TypeVar

from ...models.changes import Change, Commit, full_id
from ...models.diff.change_set import ChangeSet, LabelledCommit, MarkedFile
from .git import DIFF_OPTIONS, Git, in_batches, split_nul
from .tree import changes_between

T = TypeVar("T")

_MOST_ANSWERS = 10_000
_answers: dict[tuple[object, ...], Any] = {}


def remembered(ask: Callable[..., T], git: Git, *about: Hashable) -> T:
    """Calls `ask(git, *about)` once and caches the result, which is safe because commits never change."""
    key = (ask, git.top / git.from_top("."), *about)  # paths are relative to the root, and a checkout may hold several
    if key not in _answers:
        if len(_answers) > _MOST_ANSWERS:
            _answers.clear()
        _answers[key] = ask(git, *about)
    answer: T = _answers[key]
    return answer


def resolve_commits(git: Git, shas: Collection[str]) -> dict[str, str | None]:
    """Maps each SHA to its full commit id, or None. Only hex strings reach git, so none can act as an option."""
    found = []
    for batch in in_batches({sha for sha in shas if sha and not sha.strip(hexdigits)}):
        found += git.read("rev-list", "--no-walk", "--ignore-missing", *batch, "--").decode().split()
    found = sorted(set(found))
    return {sha: full_id(sha, found) if sha else None for sha in sorted(shas)}


def log_of(git: Git, *arguments: str, under: Sequence[str] = (), with_paths: bool = False) -> list[Commit]:
    """The commits that `git log` lists for these arguments. Paths are relative to the root."""
    shown = ("--name-only", "--no-renames") if with_paths else ("--no-patch",)
    options = ("-z", "--format=%x01%H%x01%P%x01%ct%x01%s", *shown, *DIFF_OPTIONS)
    found: list[tuple[list[str], list[str]]] = []
    for entry in split_nul(git.read("log", *options, *arguments, "--", *map(git.from_top, under))):
        if entry.startswith("\x01"):
            found.append((entry[1:].split("\x01", 3), []))
        else:
            found[-1][1].append(git.from_root(entry.removeprefix("\n")))
    return [
        Commit(own, parents.partition(" ")[0], float(at or 0), subject, tuple(paths))
        for (own, parents, at, subject), paths in found
    ]


def commits_between(git: Git, base: str, head: str) -> list[tuple[str, str]]:
    """The (id, subject) of each commit in `base..head`, oldest first."""
    return [(commit.id, commit.subject) for commit in log_of(git, "--reverse", f"{base}..{head}")]


def range_change_set(
    git: Git,
    base: str,
    head: str,
    *,
    mark: Callable[[Change], MarkedFile],
    label: Callable[[str, str], str] = lambda _commit, _subject: "",
) -> ChangeSet:
    """The diff between two commits.

    `mark` marks each file; `label` labels a commit from its id and subject. Folded files come last.
    """
    files = sorted(map(mark, changes_between(git, base, head)), key=lambda file: file.aside)
    commits = tuple(
        LabelledCommit(id=commit, label=label(commit, subject), subject=subject)
        for commit, subject in commits_between(git, base, head)
    )
    return ChangeSet(base=base, head=head, files=tuple(files), commits=commits)


def blobs_in(git: Git, commit: str, folders: Sequence[str]) -> dict[str, str]:
    """The id of each file under some folders. Paths are relative to the root."""
    listing = git.read("ls-tree", "-r", "-z", commit, "--", *map(git.from_top, folders))
    entries = (entry.partition("\t") for entry in split_nul(listing))
    return {git.from_root(path): facts.split()[2] for facts, _, path in entries}
