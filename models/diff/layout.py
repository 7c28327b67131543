"""A file's diff as the rows of a screen, unified or side by side."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from enum import Enum, auto
from itertools import groupby, zip_longest
from textwrap import wrap
from typing import NamedTuple

from ..findings import Finding
from .comments import Comment
from .patch import FileDiff, Hunk, PatchLine

_NARROWEST = 20


class RowKind(Enum):
    FILE = auto()
    HUNK = auto()
    LINE = auto()
    REMARK = auto()
    NOTE = auto()
    COMMENT = auto()


class DiffRow(NamedTuple):
    kind: RowKind
    line: PatchLine | None = None
    # The line that this one replaces or is replaced by. Side by side, it is the removed one, drawn on the left.
    partner: PatchLine | None = None
    text: str = ""
    about: Comment | Finding | None = None
    # What stands before a comment's text.
    lead: str = ""


class DiffPosition(NamedTuple):
    """A place in a diff that means the same at any width, and whatever comments come and go."""

    path: str = ""
    old: int | None = None
    new: int | None = None
    # On the heading of the hunk that starts with this line.
    heading: bool = False


class Margin(NamedTuple):
    """How comments are shown: to whom, in how many columns, and which are still being typed."""

    reader: str = ""
    width: int = 1000
    unfinished: Collection[str] = ()

    def rows(self, comment: Comment) -> Iterator[DiffRow]:
        writing = comment.id in self.unfinished
        author = "" if comment.is_by(self.reader) else f"{comment.author}{' is writing' * writing}: "
        lead = f"{comment.severity} line {comment.line} {author}"
        room, bar = max(_NARROWEST, self.width - len(lead)), "┆" if writing else "┃"
        parts = (part for line in comment.text.split("\n") for part in wrap(line, room) or [""])
        for number, part in enumerate(parts):
            yield DiffRow(
                RowKind.COMMENT, text=part, about=comment, lead=f"{bar} {' ' * len(lead) if number else lead}"
            )


def spot_at(path: str, rows: Sequence[DiffRow], index: int) -> DiffPosition:
    """The position of a row. A comment or a note counts as the line above it."""
    heading = rows[index].kind is RowKind.HUNK
    near = range(index, len(rows)) if heading else range(index, -1, -1)
    line = next(filter(None, (rows[each].line for each in near)), None)
    return DiffPosition(path, line.old, line.new, heading) if line else DiffPosition(path)


def same_row(index: int, before: Sequence[DiffRow], after: Sequence[DiffRow]) -> int:
    """A row's new index after only the comments changed. A removed row maps to the line above it."""
    if isinstance(comment := before[index].about, Comment):
        own = [n for n, row in enumerate(after) if isinstance(row.about, Comment) and row.about.id == comment.id]
        if own:
            return own[min(len(own) - 1, sum(row.about is comment for row in before[:index]))]
    fixed = [n for n, row in enumerate(after) if row.kind is not RowKind.COMMENT]
    return fixed[sum(row.kind is not RowKind.COMMENT for row in before[: index + 1]) - 1]


def _line_rows(hunk: Hunk, *, split: bool) -> Iterator[DiffRow]:
    for unchanged, group in groupby(hunk.lines, lambda line: line.old is not None and line.new is not None):
        lines = list(group)
        if unchanged:
            yield from (DiffRow(RowKind.LINE, line) for line in lines)
            continue
        pairs = list(zip_longest((e for e in lines if e.new is None), (e for e in lines if e.old is None)))
        if split:
            yield from (DiffRow(RowKind.LINE, new or old, old if new else None) for old, new in pairs)
        else:
            yield from (DiffRow(RowKind.LINE, old, new) for old, new in pairs if old)
            yield from (DiffRow(RowKind.LINE, new, old) for old, new in pairs if new)


def rows_of(
    diff: FileDiff, comments: Sequence[Comment], *, split: bool, folded: bool, margin: Margin | None = None
) -> list[DiffRow]:
    """A file's rows. A note or comment goes under its line, or under the file's name if that line is not shown."""
    beneath: dict[tuple[bool, int | None], list[DiffRow]] = defaultdict(list)
    for note in diff.file.notes:
        beneath[False, note.line].append(DiffRow(RowKind.NOTE, text=note.message, about=note))
    for comment in comments:
        beneath[comment.removed, comment.line] += (margin or Margin()).rows(comment)
    body: list[DiffRow] = []
    for hunk in () if folded else diff.hunks:
        body.append(DiffRow(RowKind.HUNK, text=hunk.heading))
        for row in _line_rows(hunk, split=split):
            body.append(row)
            for line in (row.partner if split else None, row.line) if beneath else ():
                if line:
                    body += beneath.pop((line.new is None, line.new or line.old), ())
    remark = [DiffRow(RowKind.REMARK, text=diff.remark)] if diff.remark and not diff.hunks and not folded else []
    return [
        DiffRow(RowKind.FILE),
        *remark,
        *(row for rows in beneath.values() for row in rows),
        *body,
        DiffRow(RowKind.REMARK),
    ]
