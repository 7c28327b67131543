"""Lines of the ledger that are the controller's to write, and that a task's own implementer wrote."""

from collections.abc import Iterator, Sequence

from ..burn import Dispatch
from ..findings import Finding, error
from ..log import ActionOutcome, LogEntry
from ..roles import is_reviewer
from ..transcripts.verdict_lines import SELF_APPROVED, verdict_lines
from .entry import EntryKind
from .task import Task


def self_approvals(task: Task, dispatches: Sequence[Dispatch]) -> Iterator[Finding]:
    """Findings for lines that the implementer wrote. A later line of the same kind by someone else clears one."""
    # One that dispatches others is a controller itself.
    workers = (each for each in dispatches if not each.activity.spawns and not is_reviewer(each))
    edits = (edit for each in workers for edit in each.activity.deciding_edits)
    written = [line for edit in edits if edit.path.endswith(f"/{task.ledger_path}") for line in edit.verdicts]
    if not written:
        return
    ruling = next(reversed(task.of_kind(EntryKind.RULING, EntryKind.PARKED)), None)
    for entry, what in ((task.completion if task.reviewed else None, "that it passed review"), (ruling, "the ruling")):
        own = verdict_lines(f"{task.prefix}Task {task.number}: {entry.text}") if entry else ()
        if entry and own and written.count(own[0]) >= sum(each.text == entry.text for each in task.entries):
            yield error(SELF_APPROVED, f"its implementer wrote {what} itself", task.ledger_path, entry.line)


def rests_on_foreign_ruling(task: Task, log: Sequence[LogEntry]) -> bool:
    """Whether a ruling took it off the queue, at the cap or after a blocker, and the cockpit did not write the last."""
    ruling, review = next(reversed(task.of_kind(EntryKind.RULING, EntryKind.PARKED)), None), task.review
    at_cap = review.ruling and review.last_round and review.last_round.at_cap and review.open != 0
    if ruling is None or not (at_cap or any(each.line < ruling.line for each in task.of_kind(EntryKind.BLOCKED))):
        return False
    ours = {line for entry in log if entry.outcome is ActionOutcome.DONE for line in verdict_lines(entry.record or "")}
    return ours.isdisjoint(verdict_lines(f"{task.prefix}Task {task.number}: {ruling.text}")[:1])
