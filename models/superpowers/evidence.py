"""Checks a task's claimed commits against git."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from typing import NamedTuple

from ..findings import Finding, error, info, warning
from ..wording import counted, listed
from .dating import TaskDates
from .ledger import Commits
from .task import Task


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


def in_files_block(path: str, files: Sequence[str]) -> bool:
    return any(path == each or path.startswith(each.rstrip("/") + "/") or fnmatchcase(path, each) for each in files)


def span_findings(task: Task, span: Span | None, *, run_is_over: bool) -> Iterator[Finding]:
    if span is None or task.completion is None:
        return
    path, line = task.ledger_path, task.completion.line
    if span.missing:
        # Once the run is over, its branch may have been squashed and collected.
        yield (info if run_is_over else error)(
            "commit-missing", f"git has no commit {listed(span.missing)}", path, line
        )
    elif not span.paths:
        yield warning("empty-range", f"complete, but {task.commits} changes nothing", path, line)
    elif task.files and (outside := [each for each in span.paths if not in_files_block(each, task.files)]):
        message = f"{counted(len(outside), 'changed file')} not in its Files block: {listed(outside)}"
        yield info("outside-files", message, path, line)
