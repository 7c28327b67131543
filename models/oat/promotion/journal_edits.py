"""What promotion changes in the journal: near misses are corrected, and acceptances get a task to count."""

from ...edits import Edit
from ..edits import journal_corrections
from ..grammar import task_id
from ..progress import Phase
from .refusals import Candidate, needs_evidence_task

EVIDENCE_TITLE = "Accepted via phase evidence"


def evidence_task_id(candidate: Candidate, phase: Phase) -> str:
    numbers = (record.heading.number for record in candidate.journal.records if record.heading.phase == phase.id)
    return task_id(phase.id, max(numbers, default=0) + 1)


def head_of(candidate: Candidate, phase: Phase) -> str:
    return candidate.full_sha(phase.head) or ""


def corrections(candidate: Candidate) -> dict[int, str]:
    journal = candidate.journal_file
    return journal_corrections(journal, candidate.phases, candidate.full_sha) if journal else {}


def journal_edit(candidate: Candidate, date: str) -> Edit | None:
    document = candidate.journal_file
    if document is None:
        return None
    changes = {(line, 1): text for line, text in corrections(candidate).items()}
    lines = document.text.removesuffix("\n").split("\n")
    for phase in filter(needs_evidence_task, candidate.phases):
        if entry := phase.entry:
            before, after = "\n" * bool(lines[entry.end - 2].strip()), "\n" * (entry.end <= len(lines))
            changes[entry.end, 0] = (
                f"{before}### Task {evidence_task_id(candidate, phase)}: {EVIDENCE_TITLE}\n\n"
                f"**Status:** completed\n**Commit:** {head_of(candidate, phase)}\n**Executor:** reconciled\n\n"
                f"Added by the promotion to quick on {date}: the phase was accepted with no completed record.\n{after}"
            )
    return document.spliced(changes) if changes else None
