"""The overview of a spec: its progress, and its tasks by section."""

from itertools import groupby

from textual.content import Content

from ..models.board import Item, Tone
from ..models.checklists import MARKS, Spec
from ..models.findings import Place
from ..models.tasklist import Box
from ..models.wording import age, counted
from .gauges import progress_line
from .ink import Ink, ink, joined, refuted, shape, unchecked
from .sheet import Sheet, View


def _row(box: Box, false_lines: set[int | None]) -> Content:
    text = f"{box.id or ''} {box.text}".strip().replace("`", "").replace("**", "")
    indent = "  " * (box.indent > 0)
    if not false_lines.isdisjoint((box.line, *(each.number for each in box.details))):
        return joined(indent, refuted(text))
    tone = Tone.GOOD if box.done else Tone.BUSY if MARKS.get(box.mark) == "in progress" else Tone.WAITING
    remark = MARKS.get(box.mark) or "optional" * (box.optional and not box.done)
    words = ink(text, Ink.MUTED if box.done else Ink.PLAIN)
    return joined(indent, joined(shape(tone), ink(f"({remark})" if remark else "", Ink.MUTED), words, gap=" "))


def _draw_section(sheet: Sheet, title: str, boxes: list[Box], false_lines: set[int | None]) -> None:
    sheet.heading(title or "Tasks", f"{sum(box.done for box in boxes)} of {len(boxes)}")
    sheet.listing([Place(path=box.path, line=box.line) for box in boxes], lambda at: _row(boxes[at], false_lines))


def _draw(item: Item, sheet: Sheet) -> None:
    spec = Spec.of(item)
    if item.progress:
        sheet.field("ticked", progress_line(item.progress, "tasks"))
    elif not spec.checklist.exists:
        sheet.field("tasks", unchecked(f"{spec.checklist.path} is not written yet"))
    if item.updated:
        since = age(sheet.now - item.updated)
        sheet.field("changed", since if since == "now" else f"{since} ago")
    if item.work and item.work.agents:
        sessions = sum(agent.started_in == agent.id for agent in item.work.agents)
        sheet.field("worked on", f"by {counted(sessions, 'session')}")
    sheet.findings(item.findings)
    # Tasks that name the same missing file share one finding, and each of them is wrong.
    judged = item.claims.claims if item.claims else ()
    false_lines = {each.source.line for each in judged if each.assessment.is_false}
    for title, boxes in groupby(spec.tasks.boxes, key=lambda box: box.section):
        _draw_section(sheet, title, list(boxes), false_lines)
    sheet.notes(item.findings)


CHECKLIST_VIEW = View("Overview", _draw)
