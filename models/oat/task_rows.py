"""Tasks that a journal records in a table or a ticked list, and not under a heading. OAT counts none of them."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from ..markdown import Line, TableRow, plain, table
from .grammar import TaskHeading, leading_task
from .markers import Marker, MarkerStatus, Sha, StatusMarker, sha_of, status_of

_STATUS_TITLES = ("status", "state", "result")
_TICKED = re.compile(r" {0,3}[-*+] \[[xX]\] (.*)")
_TEMPLATE = re.compile(r"\{(?:task name|commit sha)\}", re.IGNORECASE)
# Seven letters from a to f can be a word, so a commit in free text needs a digit.
_LAST_SHA = re.compile(r"(?<![\w/#-])(?=[a-f]*[0-9])([0-9a-f]{7,40})\W*$")


class TaskRow(NamedTuple):
    heading: TaskHeading
    marker: StatusMarker
    commit: Sha | None


def _status(line: int, cell: str) -> StatusMarker | None:
    return status_of(Marker(line, "status", cell, False))


def _commit(line: int, cells: Sequence[str]) -> Sha | None:
    return sha_of(Marker(line, "commit", cell, False) for cell in cells)


def _table_row(row: TableRow, titles: Sequence[str], under: str | None) -> TaskRow | None:
    heading = leading_task(row.line, plain(row.cells[0])) if row.cells else None
    if heading is None:
        return None
    named = list(zip(titles, row.cells, strict=False))
    if said := [cell for title, cell in named if title in _STATUS_TITLES]:
        marker = _status(row.line, said[0])
    else:
        # Tables of deviations and of tests name tasks too, so this takes a bare status under the task's own phase.
        found = (_status(row.line, cell) for cell in row.cells[1:] if under == heading.phase)
        marker = next((each for each in found if each and not each.remark), None)
    commits = [cell for title, cell in named if title.startswith(("commit", "sha"))]
    commits = commits or [cell for cell in row.cells[1:] if not titles and _LAST_SHA.fullmatch(plain(cell))]
    return TaskRow(heading, marker, _commit(row.line, commits)) if marker else None


def _table_rows(lines: Sequence[Line], under: str | None) -> Iterator[TaskRow]:
    rows = table(lines)
    titles = [plain(cell).lower() for cell in rows[0].cells]
    titles = [] if leading_task(rows[0].line, titles[0]) else titles
    return filter(None, (_table_row(row, titles, under) for row in rows))


def _ticked_row(line: Line) -> TaskRow | None:
    box = _TICKED.match(line.text)
    heading = leading_task(line.number, plain(box[1])) if box and not _TEMPLATE.search(box[1]) else None
    if heading is None:
        return None
    marker = StatusMarker(line=line.number, status=MarkerStatus.COMPLETED, remark="", exact=False)
    return TaskRow(heading, marker, _commit(line.number, _LAST_SHA.findall(heading.title[-200:])))


def task_rows(lines: Sequence[Line], under: str | None) -> Iterator[TaskRow]:
    """The rows among the lines of one heading. `under` is the phase that the heading stands in."""
    for is_table, block in groupby(lines, lambda line: line.text.lstrip().startswith("|")):
        own = list(block)
        yield from _table_rows(own, under) if is_table else filter(None, map(_ticked_row, own))
