"""Checks one project against git's history."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import partial
from pathlib import Path

from ....models.oat.anchors import Anchored, contradictions, late_fixes
from ....models.oat.journal import parse_journal
from ....models.oat.markers import digits_of
from ....models.oat.project import Project
from ....models.oat.records import unclosed_records
from ....models.oat.scopes import JOURNAL, PLAN, Scope
from ...api import Document, Finding, Git, GitError, Unreadable, commits_between, log_of
from ...workspace.commits import remembered

_MOST_VERSIONS = 100


def _anchors_at(git: Git, commit: str, path: str) -> Anchored:
    with suppress(Unreadable):
        entries = parse_journal(Document.decode(path, git.contents(commit, [path]).get(path, b""))).phases
        return {name: (digits_of(e.base), digits_of(e.head)) for name, e in entries.items()}
    return {}


def _versions(git: Git, head: str, path: str) -> list[Anchored]:
    """The journal at each commit that touched an anchor, oldest first."""
    commits = log_of(git, "--first-parent", f"-n{_MOST_VERSIONS}", "-G(Base|Head)", head, under=[path])
    return [remembered(_anchors_at, git, commit.id, path) for commit in reversed(commits)]


def _keeper(project: Project, git: Git, root: Path) -> tuple[Git, str]:
    """The repository that keeps a project's files, and their folder in it. A synced project is its own checkout."""
    if project.home.scope is Scope.SYNCED or Path(project.home.folder).is_absolute():
        return Git(root / project.home.folder), ""
    return git, f"{project.home.folder}/"


def is_committed(project: Project, git: Git, root: Path) -> bool | None:
    with suppress(GitError):
        keeper, folder = _keeper(project, git, root)
        if project.home.scope is not Scope.LOCAL:
            return bool(keeper.read("ls-tree", "HEAD", "--", keeper.from_top(folder + PLAN)))
    return None


def history_findings(
    project: Project, git: Git, root: Path, head: str, commits: Mapping[str, str | None]
) -> Iterator[Finding]:
    path, phases = project.home.path(JOURNAL), project.undelivered_phases
    yield from contradictions(phases, project.groups, commits, partial(remembered, Git.is_ancestor, git), path)
    for phase in phases:
        base = commits.get(phase.base.digits) if phase.base else None
        if base and any(task.is_open for task in phase.tasks):
            yield from unclosed_records(phase, remembered(commits_between, git, base, head), path)
    with suppress(GitError):  # a journal that git does not keep has no history to show
        keeper, folder = _keeper(project, git, root)
        if any(phase.head for phase in phases) and (tip := head if keeper is git else keeper.commit_id("HEAD")):
            yield from late_fixes(phases, remembered(_versions, keeper, tip, folder + JOURNAL), project.groups, path)
