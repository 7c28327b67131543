"""Asking git about the commits that journals name."""

from collections.abc import Callable, Collection, Sequence
from typing import Any, TypeVar

from harness_cockpit.cockpit.workspace.git import Git, in_batches, split_nul
from harness_cockpit.cockpit.workspace.tree import changes_between
from harness_cockpit.models.changes import Change, full_id
from harness_cockpit.models.diff.subject import LabelledCommit, MarkedFile, Subject

T = TypeVar("T")

_MOST_ANSWERS = 10_000
_answers: dict[tuple[object, ...], Any] = {}


def remembered(ask: Callable[..., T], git: Git, *about: str) -> T:
    """Commits never change, so what git says of them is kept."""
    key = (ask, git.top / git.from_top("."), *about)  # paths are relative to the root, and a checkout may hold several
    if key not in _answers:
        if len(_answers) > _MOST_ANSWERS:
            _answers.clear()
        _answers[key] = ask(git, *about)
    answer: T = _answers[key]
    return answer


def resolve_commits(git: Git, shas: Collection[str]) -> dict[str, str | None]:
    """Each SHA's full id, or None. They are hex digits alone, so none can read as an option."""
    found = []
    for batch in in_batches(shas):
        found += git.read("rev-list", "--no-walk", "--ignore-missing", *batch, "--").decode().split()
    found = sorted(set(found))
    return {sha: full_id(sha, found) for sha in sorted(shas)}


def commits_between(git: Git, base: str, head: str) -> list[tuple[str, str]]:
    """(commit, subject), oldest first."""
    entries = split_nul(git.read("log", "-z", "--reverse", "--format=%H %s", f"{base}..{head}", "--"))
    return [(commit, subject) for commit, _, subject in (entry.partition(" ") for entry in entries)]


def range_subject(
    git: Git,
    base: str,
    head: str,
    *,
    mark: Callable[[Change], MarkedFile],
    label: Callable[[str, str], str] = lambda _commit, _subject: "",
) -> Subject:
    """The diff between two commits, with folded files last. `label` is given each commit's id and subject."""
    files = sorted(map(mark, changes_between(git, base, head)), key=lambda file: file.aside)
    commits = tuple(
        LabelledCommit(id=commit, label=label(commit, subject), subject=subject)
        for commit, subject in commits_between(git, base, head)
    )
    return Subject(base=base, head=head, files=tuple(files), commits=commits)


def blobs_in(git: Git, commit: str, folders: Sequence[str]) -> dict[str, str]:
    """The id of each file under some folders. Paths are relative to the root."""
    listing = git.read("ls-tree", "-r", "-z", commit, "--", *map(git.from_top, folders))
    entries = (entry.partition("\t") for entry in split_nul(listing))
    return {git.from_root(path): facts.split()[2] for facts, _, path in entries}
