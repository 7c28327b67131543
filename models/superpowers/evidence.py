"""Checks a task's claimed commits against git."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from typing import NamedTuple

from ..findings import Finding, error, info, warning
from ..idle import CommitTimes
from ..wording import counted, listed
from .dating import TaskDates
from .entry import Commits
from .task import Task

COMMIT_MISSING = "commit-missing"
_OWN_FOLDERS = (".superpowers/", "docs/superpowers/", "docs/plans/")


class Span(NamedTuple):
    """What git says of some claimed commits."""

    # The ids that it does not have.
    missing: tuple[str, ...] = ()
    commits: int = 0
    paths: tuple[str, ...] = ()


@dataclass(frozen=True)
class Evidence:
    spans: Mapping[Commits, Span] = field(default_factory=dict)
    # Why a missing commit proves nothing, or git cannot be asked at all.
    doubt: str = ""
    # By a run's folder, then by task id.
    dates: Mapping[str, Mapping[str, TaskDates]] = field(default_factory=dict)
    times: CommitTimes = field(default_factory=CommitTimes)


def in_files_block(path: str, files: Sequence[str]) -> bool:
    return any(path == each or path.startswith(each.rstrip("/") + "/") or fnmatchcase(path, each) for each in files)


def is_unplanned(path: str, files: Sequence[str]) -> bool:
    """Whether a changed file is outside a Files block. Reports, the ledger and plans are superpowers' own."""
    return bool(files) and not path.startswith(_OWN_FOLDERS) and not in_files_block(path, files)


def span_findings(task: Task, span: Span | None) -> Iterator[Finding]:
    if span is None or task.completion is None:
        return
    path, line = task.ledger_path, task.completion.line
    if span.missing:
        yield error(COMMIT_MISSING, f"git has no commit {listed(span.missing)}", path, line)
    elif not span.paths:
        # A task that only checks has nothing to commit, and says so with a range from a commit to itself.
        only_checks = not task.files and task.commits and task.commits.base == task.commits.head
        yield (info if only_checks else warning)(
            "empty-range", f"complete, but {task.commits} changes nothing", path, line
        )
    elif outside := [each for each in span.paths if is_unplanned(each, task.files)]:
        message = f"{counted(len(outside), 'changed file')} not in its Files block: {listed(outside)}"
        yield info("outside-files", message, path, line)
