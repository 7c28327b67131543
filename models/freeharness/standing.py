"""Where a task stands. The latest section of its review file decides."""

from bisect import bisect_left, bisect_right
from enum import StrEnum

from ..rounds import Review, Round, Ruling
from ..value import Value
from .evaluation import UNKNOWN, Evaluation
from .handoff import Handoff, HandoffStatus
from .report import Event, Fix, Report, Reviewed
from .verdict import EvaluationVerdict


class State(StrEnum):
    BRIEFED = "briefed"
    HANDED_OFF = "handed-off"
    PARTIAL = "partial"
    BLOCKED = "blocked"
    RETURNED = "returned"
    IN_REVIEW = "in-review"
    NEEDS_RULING = "needs-ruling"
    RULED = "ruled"
    APPROVED = "approved"
    DONE = "done"
    UNREADABLE = "unreadable"


class TaskStanding(Value):
    state: State = State.BRIEFED
    evaluation: Evaluation | None = None
    review: Review = Review()
    # A fix has been made that no round line has answered yet.
    awaits_rereview: bool = False

    @property
    def accepted(self) -> bool:
        return self.evaluation is not None and self.evaluation.verdict is EvaluationVerdict.ACCEPTED

    @property
    def may_be_ticked(self) -> bool:
        """Whether the present handoff was accepted, and no open finding lacks a ruling."""
        settled = self.state in (State.APPROVED, State.RULED) or (
            self.state is State.IN_REVIEW and not self.review.open
        )
        return (
            self.accepted
            and settled
            and not self.awaits_rereview
            and (self.review.open == 0 or self.review.ruling is not None)
        )


def _as_handed_off(handoff: Handoff | None) -> State:
    if handoff is None:
        return State.UNREADABLE
    stopped: dict[HandoffStatus | None, State] = {
        HandoffStatus.PARTIAL: State.PARTIAL,
        HandoffStatus.BLOCKED: State.BLOCKED,
    }
    return stopped.get(handoff.status, State.HANDED_OFF)


def _state_of(review: Review) -> State:
    if review.needs_ruling:
        return State.NEEDS_RULING
    return State.APPROVED if review.held and review.open == 0 else State.IN_REVIEW


def _after(before: TaskStanding, event: Event, handed_off: State) -> TaskStanding:
    review = before.review
    match event:
        case Evaluation():
            # An evaluation after a ruling starts the rounds again. A clean round before any was no review of it.
            review = Review() if review.ruling or (before.evaluation is None and review.open == 0) else review
            state = State.RETURNED if event.verdict is EvaluationVerdict.RETURNED else _state_of(review)
            return TaskStanding(state=state, evaluation=event, review=review)
        case Fix():
            under_review = (before.accepted or (review.rounds and not before.evaluation)) and not review.ruling
            if not under_review or handed_off in (State.PARTIAL, State.BLOCKED):
                return before.model_copy(update={"state": handed_off})
            state = State.NEEDS_RULING if review.needs_ruling else State.IN_REVIEW
            return before.model_copy(update={"state": state, "awaits_rereview": True})
        case Reviewed():
            review = _with_findings(review, event, before.accepted)
            if not before.accepted or review.ruling or (before.awaits_rereview and review.rounds):
                return before.model_copy(update={"review": review})
        case Round():
            # The last line for a number wins.
            at = bisect_left(review.rounds, event.number, key=lambda each: each.number)
            after = bisect_right(review.rounds, event.number, key=lambda each: each.number)
            rounds = (*review.rounds[:at], event, *review.rounds[after:])
            review = review.model_copy(update={"rounds": rounds, "open": rounds[-1].open, "held": True, "ruling": None})
        case Ruling():
            review = review.model_copy(update={"ruling": event})
            return TaskStanding(state=State.RULED, evaluation=before.evaluation, review=review)
    return TaskStanding(state=_state_of(review), evaluation=before.evaluation, review=review)


def _with_findings(review: Review, event: Reviewed, accepted: bool) -> Review:
    """Adds a reviewer's findings.

    Before any round line they count as open; after one, only a round line closes them.
    """
    if not event.findings and not accepted:
        return review
    findings = (*review.findings, *event.findings)
    fresh = sum(not finding.resolved for finding in event.findings)
    still_open = review.open
    if not review.rounds or (review.open == 0 and event.line > review.rounds[-1].line):
        still_open = (review.open or 0) + fresh or (None if event.unclear and not review.rounds else 0)
    return review.model_copy(update={"findings": findings, "open": still_open, "held": True})


def standing_of(report: Report | None) -> TaskStanding:
    if report is None:
        return TaskStanding()
    handed_off = _as_handed_off(report.handoff)
    standing, fixing = TaskStanding(state=handed_off), False
    for event in report.events:
        standing = _after(standing, event, handed_off)
        fixing = (fixing and not isinstance(event, Evaluation)) or standing.review.open != 0 or isinstance(event, Fix)
    judged = standing.evaluation.handoff if standing.evaluation else None
    if judged is None or judged == (report.handoff.digest if report.handoff else UNKNOWN):
        return standing
    # Fixes rewrite the block, so since a finding was open another block is expected, unless the worker has stopped.
    expected = standing.state is State.RULED or (standing.accepted and fixing and handed_off is State.HANDED_OFF)
    return standing if expected else standing.model_copy(update={"state": handed_off})
