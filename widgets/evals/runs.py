"""A graded run: the rubric and the input, beside what the assistant said and did."""

from collections.abc import Callable
from itertools import zip_longest

from textual.content import Content

from ...models.board import Item
from ...models.evals.cases import GraderKind
from ...models.evals.graders import GraderResult, asked
from ...models.evals.items import RunDetail
from ...models.findings import Place
from ...models.wording import one_line
from ..ink import Ink, fit, ink, joined, refuted, unchecked, verified
from ..sheet import Sheet, View

_SIDE_BY_SIDE, _GAP = 76, 3
_DRAWN: dict[GraderResult, Callable[[str], Content]] = {
    GraderResult.PASSED: verified,
    GraderResult.FAILED: refuted,
    GraderResult.NOT_GRADED: unchecked,
}


def _paragraphs(sheet: Sheet, text: str, style: Ink = Ink.PLAIN) -> None:
    for line in text.strip("\n").split("\n"):
        sheet.line(ink(line, style))


def _question(detail: RunDetail, sheet: Sheet) -> None:
    rubrics = [each for each in detail.marks if each.demand.kind is GraderKind.LLM]
    for number, each in enumerate(rubrics, 1):
        sheet.heading(f"Rubric {number}" if rubrics[1:] else "Rubric")
        _paragraphs(sheet, each.demand.text)
        said = "not graded" if each.result is GraderResult.NOT_GRADED else f"{each.result} by {each.evidence}"
        sheet.line(_DRAWN[each.result](said))
    sheet.heading("Input")
    _paragraphs(sheet, detail.run.input)


def _answer(detail: RunDetail, sheet: Sheet) -> None:
    sheet.heading("The assistant", "" if detail.run.whole else "in part; the transcript has all")
    for step in detail.run.steps:
        if step.tool:
            sheet.line(joined(ink(step.tool, Ink.ACCENT), ink(one_line(step.text), Ink.CODE), gap="  "), lead="● ")
        else:
            _paragraphs(sheet, step.text, Ink.CLAIM)


def _overview(item: Item, sheet: Sheet) -> None:
    sheet.findings(item.findings)
    if not isinstance(detail := item.detail, RunDetail):
        return
    automatic = [each for each in detail.marks if each.demand.kind is not GraderKind.LLM]
    failed = [each for each in automatic if each.result is GraderResult.FAILED]
    for each in failed:
        sheet.field(each.demand.kind, refuted(f"{asked(each.demand)}: {each.evidence}"))
    if automatic and not failed:
        sheet.field("graders", verified(f"{len(automatic)} of {len(automatic)} automatic checks passed"))
    if sheet.width < _SIDE_BY_SIDE:
        _question(detail, sheet)
        _answer(detail, sheet)
        return
    left = Sheet(sheet.width * 2 // 5, sheet.now)
    right = Sheet(sheet.width - left.width - _GAP, sheet.now)
    _question(detail, left)
    _answer(detail, right)
    sheet.blank()
    columns = ([row.shown for row in side.rows] for side in (left, right))
    for first, second in zip_longest(*columns, fillvalue=Content()):
        sheet.picture(joined(fit(first, left.width + _GAP), second))


def _graders(item: Item, sheet: Sheet) -> None:
    if not isinstance(detail := item.detail, RunDetail):
        sheet.findings(item.findings)
        return
    run, half = detail.run, (sheet.width - 17) // 2
    widths = (11, half, half)
    sheet.columns([ink(title, Ink.MUTED) for title in ("grader", "asks", "found")], widths)
    for each in detail.marks:
        cells = (ink(each.demand.kind, Ink.MUTED), asked(each.demand), _DRAWN[each.result](each.evidence))
        sheet.columns(cells, widths, target=Place(path=run.cases_path, line=each.demand.line))
    sheet.heading("Case", run.skill)
    width = min(sheet.width // 3, max(map(len, ("transcript", *run.about))) + 2)
    for label, path in (("file", run.cases_path), ("transcript", run.transcript)):
        sheet.line(ink(path, Ink.CODE), lead=fit(ink(label, Ink.MUTED), width), target=Place(path=path))
    for key, value in run.about.items():
        sheet.line(one_line(value), lead=fit(ink(key, Ink.MUTED), width))


VIEWS = (View("Overview", _overview), View("Graders", _graders))
