"""A task: where it stands, and what is in its way."""

from ...models.board import Item, Tone, Urgency
from ...models.findings import Place, info
from ...models.freeharness.detail import TaskDetail
from ...models.freeharness.evaluation import Evaluation
from ...models.freeharness.standing import State
from ...models.freeharness.verdict import EvaluationVerdict
from ..ink import Ink, ink, joined, remarked, toned, unchecked
from ..review_sheets import (
    draw_burn,
    draw_dispatches,
    draw_review_finding,
    draw_rounds,
    draw_ruling,
    draw_trend,
)
from ..sheet import LABEL_WIDTH, Sheet
from .change import readiness
from .claims import draw_claims

_MOST_EXCUSED = 3
_STEPS = ("briefed", "handed off", "evaluated", "review", "done")
_STEP_OF = {
    State.BRIEFED: 0,
    State.HANDED_OFF: 1,
    State.PARTIAL: 1,
    State.BLOCKED: 1,
    State.UNREADABLE: 1,
    State.RETURNED: 2,
    State.IN_REVIEW: 3,
    State.NEEDS_RULING: 3,
    State.RULED: 3,
    State.APPROVED: 3,
    State.DONE: 4,
}


def _lifecycle(item: Item, detail: TaskDetail) -> list[tuple[str, Tone]]:
    """The task's steps with their tones. A skipped step, such as a missing evaluation, is not drawn as done."""
    here, standing = _STEP_OF[detail.state], detail.standing
    taken = (True, detail.handoff is not None, standing.accepted, standing.review.held, True)
    steps = [(name, Tone.GOOD if index < here and taken[index] else Tone.WAITING) for index, name in enumerate(_STEPS)]
    steps[here] = (f"{detail.state.replace('-', ' ')} {item.badge if here == 3 else ''}".strip(), item.tone)
    return steps


def _draw_evaluation(sheet: Sheet, detail: TaskDetail, evaluation: Evaluation) -> None:
    origin = {True: "written here", False: "found in the journal", None: ""}[detail.evaluated_here]
    sheet.heading("Lead evaluation", " · ".join(filter(None, (evaluation.decided_by, origin))))
    accepted = Tone.CHECKED if detail.evaluated_here else Tone.GOOD
    verdict = toned(
        evaluation.verdict, accepted if evaluation.verdict is EvaluationVerdict.ACCEPTED else Tone.ATTENTION
    )
    place = Place(path=detail.report_path, line=evaluation.line)
    sheet.field("verdict", joined(verdict, evaluation.reason, gap="  "), target=place)
    if evaluation.override:
        sheet.field("override", ink(evaluation.override, Ink.ATTENTION))


def _draw_brief(sheet: Sheet, detail: TaskDetail) -> None:
    brief = detail.brief
    sheet.heading(
        "Brief", " · ".join(filter(None, (brief.tier, brief.task_class, brief.base and f"base {brief.base[:8]}")))
    )
    scope = joined(*(ink(pattern, Ink.CODE) for pattern in brief.scope), gap="  ")
    sheet.field(
        "scope",
        scope or unchecked("empty"),
        target=Place(path=brief.path, line=brief.entries[0].line) if scope else None,
    )
    for index, command in enumerate(brief.verify):
        sheet.field("" if index else "verify", ink(command, Ink.CODE))
    if brief.depends:
        sheet.field("depends", ", ".join(brief.depends))
    sheet.field("name", remarked(ink(detail.dispatch_name, Ink.CODE), sheet.hint("copy", "copies it")))


def draw_overview(item: Item, sheet: Sheet) -> None:
    detail = item.detail
    assert isinstance(detail, TaskDetail)
    review = detail.standing.review
    sheet.steps(_lifecycle(item, detail))
    if detail.waits_for is not None:
        sheet.blank()
        sheet.field("dispatch", readiness(detail.waits_for))
    if item.need and item.need.urgency is Urgency.QUIET:  # no finding says it, and a narrow screen hides the queue
        sheet.blank()
        sheet.field("waiting", toned(item.need.reason, Tone.ATTENTION))
    if detail.state is State.NEEDS_RULING:
        sheet.blank()
        sheet.field("ruling", "the review has used all its rounds, so you decide what is still open")
    sheet.findings(item.findings)
    if review.ruling:
        draw_ruling(sheet, review.ruling, detail.report_path)
    if review.held:
        draw_trend(sheet, review)
        for finding in review.open_findings:
            draw_review_finding(sheet, finding, detail.report_path, indent=LABEL_WIDTH)
    draw_claims(sheet, detail)
    if item.burn:
        sheet.heading("Budget", "burn: the cache-read tokens that its agents used")
        draw_burn(sheet, item.burn)
        if len(item.burn.dispatches) <= 4:
            draw_dispatches(sheet, item.burn)
    if detail.standing.evaluation:
        _draw_evaluation(sheet, detail, detail.standing.evaluation)
    _draw_brief(sheet, detail)
    excused = [finding for finding in item.findings if finding.code == "excused" and finding.path]
    if len(excused) <= _MOST_EXCUSED:
        sheet.notes(item.findings)
    else:
        others = info(
            "excused", f"{len(excused)} files of other tasks and journals not counted here; the diff lists them"
        )
        sheet.notes([*(each for each in item.findings if not (each.code == "excused" and each.path)), others])


def draw_task_rounds(item: Item, sheet: Sheet) -> None:
    assert isinstance(item.detail, TaskDetail)
    draw_rounds(sheet, item.detail.standing.review, item.detail.report_path)
