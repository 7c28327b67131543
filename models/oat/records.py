"""The rules for a journal's execution records and revision phases."""

import re
from collections.abc import Callable, Iterator, Sequence

from ..findings import Finding, error, info, warning
from ..wording import counted
from .evidence import Proof
from .grammar import leading_task, phase_of, task_id
from .markers import MarkerStatus
from .progress import Phase

_EXECUTOR = re.compile(r"(?:root|reconciled|(?:phase-implementer|worker|inline):[^\s<>]+)(?: +[(—–-].*)?")
_TASK_IN_SUBJECT = re.compile(r"\((p(?:-?rev)?[0-9]+)-t([0-9]{1,9})\)")
# A squash merge lists the subjects that it joins, one to a line.
_SCOPE_OF_LINE = re.compile(r"^[ \t*-]*\w+\(([^()\n]{1,200})\)!?:|\(([\w-]{1,30})\)$", re.MULTILINE)
_WITHOUT_COMMIT = (MarkerStatus.FAILED, MarkerStatus.CANCELLED, MarkerStatus.NO_CHANGE)


def task_of_commit(subject: str) -> str | None:
    """The task that a commit's subject names: `feat(p01-t02): ...`."""
    match = _TASK_IN_SUBJECT.search(subject)
    phase = match and phase_of(match[1])
    return task_id(phase, int(match[2])) if match and phase else None


def tasks_of_message(message: str) -> set[str]:
    """The tasks that a commit's message names as its scope. A mention elsewhere is usually the journal's upkeep."""
    words = (word for scopes in _SCOPE_OF_LINE.findall(message) for word in re.split(r"[\s,+/]+", "".join(scopes)))
    return {task.id for word in words if (task := leading_task(0, word))}


def journal_findings(phases: Sequence[Phase], path: str) -> Iterator[Finding]:
    """Notes on where a brief's journal departs from the contract, in ways that change nothing OAT does."""
    for index, phase in enumerate(phases):
        entry, records = phase.entry, [task.record for task in phase.tasks if task.record]
        executors = [(phase.id, entry.executor, entry.heading.line)] if entry else []
        for name, executor, line in (*executors, *((r.heading.id, r.executor, r.heading.line) for r in records)):
            if executor and not _EXECUTOR.fullmatch(executor):
                yield info(
                    "executor-invalid",
                    f"{name}'s Executor is none that the contract allows: {executor[:60]}",
                    path,
                    line,
                )
        for record in records:
            if record.status in _WITHOUT_COMMIT and record.commit:
                message = f"{record.heading.id} is {record.status}, but names the commit {record.commit.digits[:8]}"
                yield info("record-has-commit", message, path, record.commit.line)
        if entry and phase.is_revision:
            corrected = {phase_of(word) for word in re.split(r"[,\s]+", entry.corrects or "")}
            if corrected.isdisjoint(earlier.id for earlier in phases[:index]):
                message = f"{phase.id} needs a **Corrects:** line that names an earlier phase"
                yield info("revision-corrects", message, path, entry.heading.line)


def commit_findings(
    phases: Sequence[Phase], proof: Callable[[str], Proof], path: str, *, strict: bool
) -> Iterator[Finding]:
    """Findings for completed records whose commit git lacks. Those that were replaced share one note."""
    replaced = []
    for record in (task.record for phase in phases for task in phase.tasks if task.record):
        if record.commit and proof(record.commit.digits) is Proof.REWRITTEN:
            replaced.append(record.commit)
        elif record.completed and record.commit and proof(record.commit.digits) is Proof.MISSING:
            message = f"{record.heading.id} is completed, but git knows no commit {record.commit.digits[:12]}"
            yield (error if strict else warning)("record-commit-missing", message, path, record.commit.line)
    if replaced:
        message = f"a rebase or a squash merge replaced {counted(len(replaced), 'recorded commit')}"
        yield info("commits-rewritten", message, path, replaced[0].line)


def unclosed_records(phase: Phase, landed: Sequence[tuple[str, str]], path: str) -> Iterator[Finding]:
    """Notes on open tasks whose commit exists, as each is for a moment before its record is written.

    `landed` is each (commit, subject) since the phase's Base.
    """
    commits = {task_of_commit(subject): commit for commit, subject in landed}
    for task in phase.tasks:
        if task.is_open and task.heading.id in commits:
            message = f"{task.heading.id} is still open, but its commit {commits[task.heading.id][:8]} has landed"
            yield info("record-not-closed", message, path, task.heading.line)
