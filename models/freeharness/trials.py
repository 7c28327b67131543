"""A task as a case of the workers' track record."""

from ..rounds import Review
from .evaluation import GUARD_FAILED, Evaluation
from .handoff import HandoffStatus
from .report import Report
from .verdict import EvaluationVerdict


def survived(judged: Report, record: str) -> bool | None:
    """Whether a "completed" claim was upheld. `judged` is the review file just after the evaluation `record`."""
    evaluation = next((event for event in reversed(judged.events) if isinstance(event, Evaluation)), None)
    if evaluation is None or judged.handoff is None or judged.handoff.status is not HandoffStatus.COMPLETED:
        return None
    failed = GUARD_FAILED in record.split("\n") or not all(run.passed for run in evaluation.runs)
    if failed or evaluation.verdict is EvaluationVerdict.RETURNED:
        return False
    # With nothing failed, an override stands for a check that could not run.
    return None if evaluation.override else True


def fix_rounds(review: Review) -> int | None:
    """The number of fix rounds. A round line of 0/0 records a clean review, and no fix."""
    if not review.held:
        return None
    return sum(bool(each.addressed or each.open or each.addressed is None) for each in review.rounds)
