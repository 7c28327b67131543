"""The one fence-aware line scanner: sections, fields and tables, with line numbers.

A full Markdown parser is far slower, and loses the lines that findings and edits point at.
"""

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from .wording import clean, uncoloured

_FENCE = re.compile(r"([ \t]*)(`{3,}|~{3,})(.*)")
_HEADING = re.compile(r" {0,3}(#{1,6})[ \t]+(.*)")
_BULLET = re.compile(r"(?:[-*+•]|[0-9]{1,9}[.)])[ \t]+")
_FIELD = re.compile(r"([*_`]{0,3})([^\W_][\w '’/()-]{0,39}?)(?:\1[ \t]?:|:\1|:)(?!/)")
_CELL_EDGE = re.compile(r"(?<!\\)\|")
_TABLE_RULE = re.compile(r"[\s|:-]+")


class Line(NamedTuple):
    """One line of a text, with its number counted from 1."""

    number: int
    text: str

    @property
    def indent(self) -> int:
        """The indentation in columns, with tab stops of four."""
        return len(self.text[: len(self.text) - len(self.text.lstrip(" \t"))].expandtabs(4))

    @property
    def words(self) -> str:
        """Its `plain` text, whether or not it is a heading."""
        return plain(self.text.lstrip("# "))


class Heading(NamedTuple):
    """A Markdown heading: its line number, level and title."""

    line: int
    level: int
    title: str


class Fence(NamedTuple):
    """`start` and `end` are the lines of its two markers. An unclosed fence has no end and hides the rest."""

    start: int
    end: int | None
    marker: str
    language: str


class Section(NamedTuple):
    """A heading and all beneath it. `end` is the first line that is no longer part of it."""

    heading: Heading
    end: int


class Field(NamedTuple):
    """A `Key: value` line, with any bullet or emphasis removed. The key is in lower case."""

    line: int
    key: str
    value: str


class TableRow(NamedTuple):
    line: int
    cells: tuple[str, ...]


class Markdown:
    """A scanned Markdown text with LF line ends. Colour codes are removed from its lines, which keep their numbers.

    `frontmatter` keeps a leading `---` block out of the prose, where its comments would read as headings.
    `loose` reads as a person would: a fence may be indented, as under a list item, and a comment is no prose.
    """

    def __init__(self, text: str, *, frontmatter: bool = False, loose: bool = False) -> None:
        self.lines = uncoloured(text.removesuffix("\n")).split("\n") if text else []
        self.frontmatter_end = self._frontmatter_end() if frontmatter else 0
        self.prose: list[Line] = []
        self.headings: list[Heading] = []
        self.fences: list[Fence] = []
        self._scan(loose)

    def _frontmatter_end(self) -> int:
        if not self.lines or self.lines[0].rstrip() != "---":
            return 0
        return next((number for number, text in enumerate(self.lines[1:], 2) if text.rstrip() == "---"), 0)

    def _scan(self, loose: bool) -> None:
        fence: Fence | None = None
        closing_indent, in_comment = 0, False
        # A comment that never closes hides nothing.
        last_comment_end = max([n for n, text in enumerate(self.lines, 1) if "-->" in text], default=0) if loose else 0
        for number, text in enumerate(self.lines[self.frontmatter_end :], self.frontmatter_end + 1):
            text = text.replace("\xa0", " ")  # pasted from a web page
            line, opening = Line(number, text), text.lstrip()[:1]
            marker = _FENCE.match(text) if opening in "`~" else None
            if fence:
                closes = marker and marker[2].startswith(fence.marker) and not marker[3].strip()
                if closes and line.indent <= closing_indent:
                    self.fences.append(fence._replace(end=number))
                    fence = None
            elif in_comment or (number <= last_comment_end and text.lstrip().startswith("<!--")):
                in_comment = "-->" not in text
            elif marker and (loose or line.indent < 4) and not (marker[2][0] == "`" and "`" in marker[3]):
                fence = Fence(number, None, marker[2], "".join(marker[3].lower().split()[:1]))
                closing_indent = 3 + (line.indent if loose else 0)
            else:
                self.prose.append(line)
                if opening == "#" and (heading := _HEADING.match(text)):
                    self.headings.append(Heading(number, len(heading[1]), heading[2].strip()))
        if fence:
            self.fences.append(fence)

    @property
    def end(self) -> int:
        """The number of the line after the last."""
        return len(self.lines) + 1

    @property
    def frontmatter(self) -> str | None:
        return self.text(2, self.frontmatter_end) if self.frontmatter_end else None

    @property
    def unclosed_fence(self) -> Fence | None:
        return self.fences[-1] if self.fences and self.fences[-1].end is None else None

    def line(self, number: int) -> Line:
        return Line(number, self.lines[number - 1])

    def text(self, start: int, end: int) -> str:
        """Lines `start` up to but not including `end`, code included."""
        return "\n".join(self.lines[start - 1 : end - 1])

    def fenced(self, fence: Fence) -> str:
        return self.text(fence.start + 1, fence.end or self.end)

    def prose_between(self, start: int, end: int) -> list[Line]:
        return lines_between(self.prose, start, end)

    def body(self, section: Section) -> list[Line]:
        return self.prose_between(section.heading.line + 1, section.end)

    def sections(self) -> list[Section]:
        """Every heading, each running to the next one of its level or higher."""
        ends = [self.end] * len(self.headings)
        unended: list[int] = []
        for index, heading in enumerate(self.headings):
            while unended and self.headings[unended[-1]].level >= heading.level:
                ends[unended.pop()] = heading.line
            unended.append(index)
        return [Section(heading, end) for heading, end in zip(self.headings, ends, strict=True)]


def lines_between(lines: list[Line], start: int, end: int) -> list[Line]:
    return lines[bisect_left(lines, (start, "")) : bisect_left(lines, (end, ""))]


def is_bullet(text: str) -> bool:
    """Whether the line starts with a list marker."""
    return _BULLET.match(text.lstrip()) is not None


def without_bullet(text: str) -> str:
    """The line without its list marker or surrounding space."""
    text = text.strip()
    bullet = _BULLET.match(text)
    return text[bullet.end() :] if bullet else text


def plain(text: str) -> str:
    """The words alone, without bullet, bold or back-ticks. Not for paths: `**` is a glob there."""
    return without_bullet(text).replace("**", "").replace("`", "").strip("*_ \t")


def field(line: Line) -> Field | None:
    """Reads `Key: v`, `**Key:** v`, `- **Key**: v` and `**Key: v**` alike. A quoted line is no field."""
    if ":" not in line.text:
        return None
    text = without_bullet(line.text)
    match = _FIELD.match(text)
    if not match:
        return None
    value = text[match.end() :].strip()
    if match[1] and match[0].count(match[1]) == 1:
        if match[1] == "`" and not value.endswith("`"):
            return None
        value = value.replace(match[1], "", 1).strip()
    return Field(line.number, match[2].strip().lower(), value)


def fields(lines: Iterable[Line]) -> Iterator[Field]:
    """The `Key: value` fields among these lines."""
    return (found for line in lines if (found := field(line)))


def table(lines: Iterable[Line]) -> list[TableRow]:
    """The `|` rows among some lines, header first, without the rule beneath it."""
    rows: list[TableRow] = []
    for line in lines:
        text = line.text.strip()
        if text.startswith("|") and not (len(rows) == 1 and _TABLE_RULE.fullmatch(text)):
            cells = _CELL_EDGE.split(text[1:].removesuffix("|"))
            rows.append(TableRow(line.number, tuple(cell.strip().replace("\\|", "|") for cell in cells)))
    return rows


def named_cells(lines: Iterable[Line]) -> Iterator[tuple[int, dict[str, str]]]:
    """The line of each row under a table's header, and its cells by their column's title in lower case."""
    rows = table(lines)
    titles = [plain(cell).lower() for cell in rows[0].cells] if rows else []
    return ((row.line, dict(zip(titles, row.cells, strict=False))) for row in rows[1:])


def fence_for(text: str) -> str:
    """A code fence long enough that nothing in the text can close it."""
    return "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])


def as_bullet(lead: str, typed: str) -> str:
    """What a person typed, as a list item. Further lines are quoted, so that none can be a heading or a fence."""
    first, *rest = (clean(line).rstrip() for line in re.split(r"\r\n|\r|\n", typed.strip()))
    return "\n".join([f"- {lead} {first}", *(f"  > {line}".rstrip() for line in rest)])
