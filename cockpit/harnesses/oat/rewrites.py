"""Finds the recorded commits that git lacks only because a rebase or a squash merge replaced them."""

import re
from collections.abc import Collection, Mapping

from ....models.oat.project import Project
from ....models.oat.records import tasks_of_message
from ....models.oat.scopes import JOURNAL
from ...api import Git, log_of
from ...workspace.commits import remembered
from ...workspace.git import split_nul

_MOST_COMMITS = 5000
_SQUASH = re.compile(r"\(#[0-9]+\)$|^Squashed commit|^Merged PR [0-9]+")


def _task_commits(git: Git, head: str) -> list[tuple[str, float, set[str]]]:
    """Each commit whose message names tasks, with its time and those tasks."""
    options = ("-z", f"-n{_MOST_COMMITS}", "--no-patch", "--format=%H %ct %B", "--basic-regexp", "--grep=[0-9]-t[0-9]")
    entries = (entry.split(" ", 2) for entry in split_nul(git.read("log", *options, head, "--")))
    return [(commit, float(at or 0), tasks_of_message(message)) for commit, at, message in entries]


def _journal_as_squashed(git: Git, head: str, path: str, or_imported: bool) -> str:
    """The journal as the last squash merge brought it. The commits that it names stayed on the merged branch."""
    commits = log_of(git, f"-n{_MOST_COMMITS}", head, under=[path])
    squash = next((c.id for c in commits if _SQUASH.search(c.subject) or (or_imported and not c.parent)), None)
    return git.contents(squash, [path]).get(path, b"").decode(errors="replace").lower() if squash else ""


def rewritten_commits(
    project: Project, git: Git, head: str, commits: Mapping[str, str | None], of_others: Collection[str | None]
) -> frozenset[str]:
    """The project's SHAs that were replaced. `of_others` are the commits that other projects name."""
    missing = {sha for phase in project.phases for sha in phase.named_commits if not commits[sha]}
    if not missing:
        return frozenset()
    # Every project has a p01-t01, so another's commit must not stand in for this one's.
    landed = {
        task
        for commit, at, tasks in remembered(_task_commits, git, head)
        if commit not in of_others and at >= (project.state.created or 0)
        for task in tasks
    }
    records = (task.record for phase in project.phases for task in phase.tasks if task.record)
    rebased = {record.commit.digits for record in records if record.commit and record.heading.id in landed}
    path = project.home.path(JOURNAL)
    is_outside = path.startswith("/") or git.from_top(path).startswith("../")
    if is_outside or missing <= rebased:
        return frozenset(missing & rebased)
    # A first commit squashes all earlier history. But a brief's reviews rest on its commits, so it must be mended.
    squashed = remembered(_journal_as_squashed, git, head, path, not project.mode.counts_phases)
    return frozenset(sha for sha in missing if sha in rebased or sha in squashed)
