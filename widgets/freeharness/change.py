"""A change: its boxes, and the task behind each."""

from textual.content import Content

from ...models.board import Item, Tone
from ...models.findings import Place
from ...models.freeharness.detail import BoxRow, ChangeDetail
from ...models.freeharness.items import TONES
from ...models.freeharness.standing import State
from ..gauges import progress_line
from ..ink import Ink, claimed, ink, joined, refuted, remarked, toned, unchecked, verified
from ..sheet import Sheet


def readiness(waits_for: tuple[str, ...]) -> Content:
    return (
        toned(f"waits: {'; '.join(waits_for)}", Tone.WAITING)
        if waits_for
        else toned("ready to dispatch", Tone.ATTENTION)
    )


def _standing(row: BoxRow) -> Content:
    if row.state is None:
        return claimed("ticked") if row.box.done else ink("no brief", Ink.MUTED)
    if row.waits_for is not None and not row.box.done:
        return readiness(row.waits_for[:1])
    if row.box.done and row.state is not State.DONE:
        return refuted("ticked early")
    return toned(row.state.replace("-", " "), TONES[row.state])


def draw_change(item: Item, sheet: Sheet) -> None:
    detail, progress = item.detail, item.progress
    assert isinstance(detail, ChangeDetail)
    if progress and progress.total:
        sheet.line(remarked(progress_line(progress, "boxes ticked"), "archived" * item.archived))
    else:
        sheet.line(unchecked("tasks.md lists no tasks yet" if progress else "there is no readable tasks.md"))
    sheet.findings(item.findings)
    sheet.notes(item.findings)
    if detail.rows:
        sheet.heading("Tasks")
    rows = [
        (
            ink("[x]" if row.box.done else "[ ]", Ink.MUTED),
            ink(row.box.id or "", Ink.MUTED if row.box.done else Ink.STRONG),
            ink(row.box.text, Ink.MUTED if row.box.done else Ink.PLAIN),
            _standing(row),
        )
        for row in detail.rows
    ]
    targets = [row.task or Place(path=row.box.path or detail.task_list_path, line=row.box.line) for row in detail.rows]
    sheet.table((), rows, targets=targets)


def draw_briefs(item: Item, sheet: Sheet) -> None:
    assert isinstance(item.detail, ChangeDetail)
    if not item.detail.briefs:
        sheet.line(remarked("No brief is in flight.", sheet.hint("draft-brief", "drafts one")))
    for brief in item.detail.briefs:
        sheet.heading(brief.task.id, "" if brief.waits_for is None else readiness(brief.waits_for))
        sheet.field("name", ink(brief.dispatch_name, Ink.CODE), target=brief.task)
        sheet.field("scope", joined(*(ink(pattern, Ink.CODE) for pattern in brief.scope), gap="  "))
        for finding in brief.findings:
            sheet.finding(finding)
        if not brief.findings:
            sheet.field("checks", verified("keeps every rule, and overlaps no brief in flight with it"))
