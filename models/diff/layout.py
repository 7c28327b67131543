"""A file's diff as the rows of a screen, unified or side by side."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from enum import Enum, auto
from itertools import groupby, zip_longest
from typing import NamedTuple

from harness_cockpit.models.diff.comments import Comment
from harness_cockpit.models.diff.patch import FileDiff, Hunk, Line
from harness_cockpit.models.findings import Finding


class Kind(Enum):
    FILE = auto()
    HUNK = auto()
    LINE = auto()
    REMARK = auto()
    NOTE = auto()
    COMMENT = auto()


class Row(NamedTuple):
    kind: Kind
    line: Line | None = None
    # The line that this one replaces or is replaced by. Side by side, it is the removed one, drawn on the left.
    partner: Line | None = None
    text: str = ""
    about: Comment | Finding | None = None


def _line_rows(hunk: Hunk, *, split: bool) -> Iterator[Row]:
    for unchanged, group in groupby(hunk.lines, lambda line: line.old is not None and line.new is not None):
        lines = list(group)
        if unchanged:
            yield from (Row(Kind.LINE, line) for line in lines)
            continue
        pairs = list(zip_longest((e for e in lines if e.new is None), (e for e in lines if e.old is None)))
        if split:
            yield from (Row(Kind.LINE, new or old, old if new else None) for old, new in pairs)
        else:
            yield from (Row(Kind.LINE, old, new) for old, new in pairs if old)
            yield from (Row(Kind.LINE, new, old) for old, new in pairs if new)


def rows_of(diff: FileDiff, comments: Sequence[Comment], *, split: bool, folded: bool) -> list[Row]:
    """A note or comment stands under its line. One whose line is not shown stands under the file's name."""
    beneath: dict[tuple[bool, int | None], list[Row]] = defaultdict(list)
    for note in diff.file.notes:
        beneath[False, note.line].append(Row(Kind.NOTE, text=note.message, about=note))
    for comment in comments:
        parts = comment.text.split("\n")
        beneath[comment.removed, comment.line] += (Row(Kind.COMMENT, text=part, about=comment) for part in parts)
    body: list[Row] = []
    for hunk in () if folded else diff.hunks:
        body.append(Row(Kind.HUNK, text=hunk.heading))
        for row in _line_rows(hunk, split=split):
            body.append(row)
            for line in (row.partner if split else None, row.line) if beneath else ():
                if line:
                    body += beneath.pop((line.new is None, line.new or line.old), ())
    remark = [Row(Kind.REMARK, text=diff.remark)] if diff.remark and not diff.hunks and not folded else []
    return [Row(Kind.FILE), *remark, *(row for rows in beneath.values() for row in rows), *body, Row(Kind.REMARK)]
