"""What the lead has done about a piece of work, above its first tab and on its row."""

from textual.content import Content

from ..models.board import Item
from ..models.findings import Severity
from ..models.hooks.items import GATE_LET_GO, workers_of
from ..models.landing.conflicts import CONFLICT
from ..models.verifying.findings import CODES, VERIFY_FAILED
from ..models.verifying.items import LAND_FAILED, NOBODY_ON_IT
from ..models.verifying.review import CodePlace, LeadReview, RunStatus
from ..models.wording import clock_time, one_line, shortened
from .ink import Ink, ink, joined, refuted, remarked, unchecked, verified
from .sheet import LABEL_WIDTH, Sheet

_MOST_FAILURES = 8


def review_mark(item: Item) -> Content:
    """For a row: how the lead's last message stands, else that its tests passed."""
    if item.message and not item.finished and not (item.message.delivered and item.need):
        return ink(f"→ {item.message.state}", Ink.MUTED if item.message.delivered else Ink.BUSY)
    review = item.review
    passed = review and review.waiting and review.verification.status is RunStatus.PASSED
    return ink("✓ ran", Ink.GOOD) if passed else Content()


def _draw_runs(review: LeadReview, sheet: Sheet) -> None:
    found, indent = review.verification, " " * LABEL_WIDTH
    if found.status is RunStatus.EXPIRED:
        sheet.field("you ran", remarked(unchecked("before its code changed"), sheet.hint("verify", "runs it again")))
    for run in found.runs:
        result = verified(run.summary) if run.passed else refuted(run.summary) if run.failed else unchecked(run.summary)
        sheet.field("you ran", joined(result, ink(run.command, Ink.CODE), gap="  "))
        for each in run.failures[:_MOST_FAILURES]:
            sheet.line(joined(each.name, ink(each.cause, Ink.MUTED), gap="  "), lead=indent)
        if len(run.failures) > _MOST_FAILURES:
            sheet.line(ink(f"and {len(run.failures) - _MOST_FAILURES} more", Ink.MUTED), lead=indent)
    if found.cross == ():
        sheet.field("", verified("the cross-runs found nothing"))


def _draw_verdict(review: LeadReview, sheet: Sheet) -> None:
    if not (verdict := review.verdict) or not (verdict.in_store_only or (verdict.accepts and verdict.branch)):
        return
    said = f"by {verdict.entry.who}, {clock_time(verdict.entry.at, sheet.now)}"
    reason = ink(verdict.entry.fields.get("reason", ""), Ink.MUTED)
    sheet.field("accepted" if verdict.accepts else "returned", joined(said, reason, gap="  "))
    if review.stale:
        sheet.field("", ink("it has changed since", Ink.ATTENTION))
    elif review.landed:
        sheet.field("landed", verified(f"on {review.target or 'its target'}"))
    elif review.can_land and review.code:
        waits = ink(f"{review.code.name} is not merged into {review.target}", Ink.ATTENTION)
        sheet.field("unmerged", remarked(waits, sheet.hint("land", "lands it")))


def _draw_message(item: Item, sheet: Sheet) -> None:
    if (message := item.message) and not item.finished:
        words = ink(shortened(one_line(message.text.partition("\n")[2]), 120), Ink.MUTED)
        sheet.field(message.state, joined(clock_time(message.at, sheet.now), words, gap="  "))
    for finding in (each for each in item.findings if each.code == NOBODY_ON_IT):
        hint = sheet.hint("resume", "resumes its agent") if workers_of(item) else ""
        sheet.field("", remarked(ink(finding.message, Ink.ATTENTION), hint))


def draw_review(item: Item, sheet: Sheet) -> None:
    start, review = len(sheet.rows), item.review or LeadReview(CodePlace(item.checkout))
    if not review.landed:
        _draw_runs(review, sheet)
    _draw_verdict(review, sheet)
    _draw_message(item, sheet)
    # A harness's own tab lists the item's findings, and a session's lists only those about its claims.
    for finding in item.findings if item.is_session else ():
        is_own = finding.code in (*CODES, CONFLICT, LAND_FAILED, GATE_LET_GO) and not (
            item.claims and finding in item.claims.findings
        )
        if is_own and finding.code != VERIFY_FAILED and (finding.severity is not Severity.INFO or review.waiting):
            sheet.finding(finding)
    if len(sheet.rows) > start:
        sheet.blank()
