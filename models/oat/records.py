"""The rules for a journal's execution records and revision phases."""

import re
from collections.abc import Callable, Iterator, Sequence

from ..findings import Finding, error, warning
from .evidence import Proof
from .grammar import phase_of, task_id
from .markers import MarkerStatus
from .progress import Phase

_EXECUTOR = re.compile(r"(?:root|reconciled|(?:phase-implementer|worker|inline):[^\s<>]+)(?: +[(—–-].*)?")
_TASK_IN_SUBJECT = re.compile(r"\((p(?:-?rev)?[0-9]+)-t([0-9]{1,9})\)")
_WITHOUT_COMMIT = (MarkerStatus.FAILED, MarkerStatus.CANCELLED, MarkerStatus.NO_CHANGE)


def task_of_commit(subject: str) -> str | None:
    """The task that a commit's subject names: `feat(p01-t02): ...`."""
    match = _TASK_IN_SUBJECT.search(subject)
    phase = match and phase_of(match[1])
    return task_id(phase, int(match[2])) if match and phase else None


def journal_findings(phases: Sequence[Phase], path: str) -> Iterator[Finding]:
    """The findings about a brief's journal that need no git."""
    for index, phase in enumerate(phases):
        entry, records = phase.entry, [task.record for task in phase.tasks if task.record]
        executors = [(phase.id, entry.executor, entry.heading.line)] if entry else []
        for name, executor, line in (*executors, *((r.heading.id, r.executor, r.heading.line) for r in records)):
            if executor and not _EXECUTOR.fullmatch(executor):
                yield warning(
                    "executor-invalid",
                    f"{name}'s Executor is none that the contract allows: {executor[:60]}",
                    path,
                    line,
                )
        for record in records:
            if record.status in _WITHOUT_COMMIT and record.commit:
                message = f"{record.heading.id} is {record.status}, but names the commit {record.commit.digits[:8]}"
                yield warning("record-has-commit", message, path, record.commit.line)
        if entry and phase.is_revision:
            corrected = {phase_of(word) for word in re.split(r"[,\s]+", entry.corrects or "")}
            if corrected.isdisjoint(earlier.id for earlier in phases[:index]):
                message = f"{phase.id} needs a **Corrects:** line that names an earlier phase"
                yield warning("revision-corrects", message, path, entry.heading.line)


def commit_findings(
    phases: Sequence[Phase], proof: Callable[[str], Proof], path: str, *, strict: bool
) -> Iterator[Finding]:
    """Findings for completed records whose commit git lacks. Outside a brief they warn: commits are often rebased."""
    for record in (task.record for phase in phases for task in phase.tasks if task.record):
        if record.completed and record.commit and proof(record.commit.digits) is Proof.MISSING:
            message = f"{record.heading.id} is completed, but git knows no commit {record.commit.digits[:12]}"
            yield (error if strict else warning)("record-commit-missing", message, path, record.commit.line)


def unclosed_records(phase: Phase, landed: Sequence[tuple[str, str]], path: str) -> Iterator[Finding]:
    """Warnings for open tasks whose commit exists. `landed` is each (commit, subject) since the phase's Base."""
    commits = {task_of_commit(subject): commit for commit, subject in landed}
    for task in phase.tasks:
        if task.is_open and task.heading.id in commits:
            message = f"{task.heading.id} is still open, but its commit {commits[task.heading.id][:8]} has landed"
            yield warning("record-not-closed", message, path, task.heading.line)
