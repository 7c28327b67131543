"""What promotion changes in the journal: near misses are corrected, and acceptances get a task to count."""

from collections.abc import Iterator

from harness_cockpit.models.edits import Edit
from harness_cockpit.models.markdown import Line, field
from harness_cockpit.models.oat.grammar import task_id
from harness_cockpit.models.oat.markers import StatusMarker
from harness_cockpit.models.oat.progress import Phase
from harness_cockpit.models.oat.promotion.refusals import Candidate, needs_evidence_task

EVIDENCE_TITLE = "Accepted via phase evidence"


def evidence_task_id(candidate: Candidate, phase: Phase) -> str:
    numbers = (record.heading.number for record in candidate.journal.records if record.heading.phase == phase.id)
    return task_id(phase.id, max(numbers, default=0) + 1)


def head_of(candidate: Candidate, phase: Phase) -> str:
    return candidate.full_sha(phase.head) or ""


def remark_line(remark: str) -> str:
    """A remark must leave the marker's line, and is kept on one of its own."""
    if not remark:
        return ""
    found = field(Line(0, remark))
    return f"{remark}\n" if remark.startswith("**") and found and found.key != "status" else f"**Note:** {remark}\n"


def _status(marker: StatusMarker | None) -> Iterator[tuple[int, str]]:
    if marker and not marker.exact:
        yield marker.line, f"**Status:** {marker.status}\n{remark_line(marker.remark)}"


def _corrections(candidate: Candidate, phase: Phase, lines: list[str]) -> Iterator[tuple[int, str]]:
    if entry := phase.entry:
        yield from ((heading.line, f"{heading.canonical}\n") for heading in entry.loose_headings)
        yield from _status(entry.marker)
        for label, sha in phase.anchors:
            if not sha.exact and (full := candidate.full_sha(sha)):
                yield sha.line, f"**{label}:** {full}\n{remark_line(sha.remark)}"
    for record in (task.record for task in phase.tasks if task.record):
        if not record.heading.exact and lines[record.heading.line - 1] != record.heading.canonical:
            yield record.heading.line, f"{record.heading.canonical}\n"
        yield from _status(record.marker)
        # Quick mode counts a task only when its block has a single Status line.
        for line in record.status_lines[1:] if record.completed else ():
            yield line, lines[line - 1].replace("**Status:**", "**Status note:**", 1) + "\n"


def corrections(candidate: Candidate) -> dict[int, str]:
    """Each line that OAT would misread, and what it should say."""
    lines = candidate.journal_file.text.split("\n") if candidate.journal_file else []
    return dict(change for phase in candidate.phases for change in _corrections(candidate, phase, lines))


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
