"""What the lead's runs and verdicts do to an item of the board, and which items they are for."""

from collections.abc import Sequence

from ..board import Item, Need, Tone, Urgency
from ..claims.items import REPOSITORY
from ..findings import Finding, Severity, error, errors, info
from ..wording import listed, shortened
from .findings import VERIFY_FAILED, verification_findings
from .review import CodePlace, LeadReview, RunStatus

ACCEPTED, RETURNED, LANDED = "accepted", "returned", "landed"
UNMERGED, LAND_FAILED = "unmerged", "land-failed"
NOBODY_ON_IT = "nobody-on-it"
NOBODY = info(NOBODY_ON_IT, "returned, and no agent is at work on it")
_LONGEST_TITLE = 28
_STOPPED = ("finished", "interrupted")


def has_code(item: Item) -> bool:
    """Whether it is a piece of work, as against a list of them or a file of settings."""
    return item.review is not None or (item.work is not None and not item.work.is_empty and item.key.kind != REPOSITORY)


def name_of(item: Item) -> str:
    return f"{shortened(item.title, _LONGEST_TITLE)} {item.label}" if item.is_session else item.label


def place_of(item: Item) -> CodePlace:
    if item.review:
        return item.review.place
    return CodePlace(item.checkout, item.work.branch if item.work else "")


def has_stopped(item: Item) -> bool:
    """Whether its agent, or its harness, says that the work is done."""
    if item.work is None or item.is_session:
        return item.finished or item.state in _STOPPED
    if item.need and not (item.work.is_final and item.need.urgency is Urgency.QUIET):
        return item.need.urgency in (Urgency.EVALUATION, Urgency.CLOSING)
    reopened = bool(item.claims and errors(item.claims.findings)) and item.tone is Tone.BAD
    return item.finished or item.work.is_done or reopened


def is_waiting(item: Item, *, unmerged: bool) -> bool:
    """For an item on which no verdict stands. Finished work waits only while its branch has yet to land."""
    facts = item.claims.facts if item.claims else None
    if item.archived or not has_stopped(item):
        return False
    if not item.finished and (item.need or errors(item.findings) or (item.work and item.work.is_final)):
        return True
    return unmerged and facts is not None and bool(facts.changes or (facts.problem and facts.question.edited))


def _decided(item: Item, review: LeadReview) -> dict[str, object]:
    """For a verdict that no journal holds. What the lead saw no longer queues the item; a new error does."""
    assert review.verdict
    seen = review.verdict.findings
    findings = tuple(
        each.model_copy(update={"answered": True}) if each.code in seen else each for each in item.findings
    )
    word = LANDED if review.landed else ACCEPTED if review.verdict.accepts else RETURNED
    settled = review.verdict.accepts and all(each.answered for each in errors(findings))
    update: dict[str, object] = {"findings": findings, "need": None, "idle": True}
    if not review.verdict.accepts:
        update |= {"to_copy": review.verdict.entry.record or "", "findings": (*findings, NOBODY)}
    if item.is_session:
        return update | {"state": word, "tone": Tone.CHECKED if settled else Tone.WAITING, "finished": settled}
    # Under a harness the item may go on to a next phase, and it keeps the harness's state.
    ended = item.finished or not (item.work and item.work.goes_on)
    return update | {"badge": f"you {word}" if word != LANDED else word, "finished": settled and ended}


def with_review(item: Item, review: LeadReview, conflicts: Sequence[Finding] = ()) -> Item:
    separate = review.code is not None and review.code.is_separate
    own = () if review.landed else verification_findings(item, review.verification, is_separate=separate)
    found = [each for each in (*own, *conflicts) if each not in item.findings]
    # A claim that the transcript refutes says more than the failed run, so it stays the row's reason.
    findings = (*item.findings, *found) if errors(item.findings) else (*found, *item.findings)
    update: dict[str, object] = {"review": review, "findings": findings}
    if review.waiting and any(each.code == VERIFY_FAILED for each in found):
        update |= {"finished": False, "tone": Tone.BAD}
    warned = next((each for each in found if each.severity is Severity.WARNING), None)
    if warned and review.waiting and not (item.claims and item.claims.worst):
        update |= {"need": Need(urgency=Urgency.EVALUATION, reason=warned.message), "finished": False}
    item, verdict = item.model_copy(update=update), review.verdict
    if verdict is None or not has_stopped(item):
        return item
    if review.stale:
        if not (verdict.in_store_only or (item.finished and review.unmerged)):
            return item
        need = Need(
            urgency=Urgency.EVALUATION, reason=f"changed since you {'accepted' if verdict.accepts else 'returned'} it"
        )
        return item.model_copy(update={"need": need, "finished": False})
    item = item.model_copy(update=_decided(item, review)) if verdict.in_store_only else item
    if not review.can_land or not review.code:
        return item
    note = info(UNMERGED, f"accepted, and {review.code.name} is not merged into {review.target}")
    update = {"findings": (*item.findings, note), "finished": False, "idle": True, "badge": UNMERGED}
    if review.left_out:
        failure = error(LAND_FAILED, f"left out of the landing: {review.left_out}")
        update |= {"findings": (failure, *item.findings, note), "tone": Tone.BAD}
    return item.model_copy(update=update)


def doubts(item: Item) -> list[Finding]:
    return [each for each in item.findings if each.severity is not Severity.INFO]


def is_clean(item: Item) -> bool:
    """Waiting, verified on its code as it is now, and with no error or warning."""
    review = item.review
    return bool(review and review.waiting and review.verification.status is RunStatus.PASSED and not doubts(item))


_NOT_VERIFIED = {
    RunStatus.NOT_RUN: "it is not verified",
    RunStatus.EXPIRED: "its code changed after it was verified",
    RunStatus.UNCHECKED: "its tests could not be run",
}


def obstacles(item: Item) -> list[str]:
    """What an accept would have to override."""
    status = item.review.verification.status if item.review else RunStatus.NOT_RUN
    failing = [each.message for each in errors(item.findings)]
    return [*filter(None, [_NOT_VERIFIED.get(status)]), *([listed(failing, 2)] if failing else [])]


def why_not_clean(item: Item) -> str:
    return next(iter([*obstacles(item), *(each.message for each in doubts(item))]), "")
