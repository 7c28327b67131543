"""A page of lines that a view writes on. Views are plain functions, so they are tested without a screen."""

import posixpath
from collections import Counter
from collections.abc import Callable, Collection, Hashable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple

from textual.content import Content

from ..models.board import Item, Tone
from ..models.findings import Finding, Place, Severity, folded
from ..models.forms import Fact
from ..models.rows import VERDICTS
from ..models.wording import counted
from .ink import (
    SEVERITY_MARK,
    TONE_INK,
    Ink,
    claimed,
    fit,
    ink,
    joined,
    shape,
    toned,
)
from .wrapping import wrapped

Text = str | Content
LABEL_WIDTH = 10
_FORM_LABEL_WIDTH = 15
_GAP = 2
_MOST_FINDINGS = 200


class Row(NamedTuple):
    """One line on the screen. Adjacent rows with the same `key` are selected together."""

    content: Content
    key: Hashable | None = None
    # Where enter leads: a `Place` in a file, another item's `Key`, or a `Page`.
    target: object = None
    # In place of `content`, for a row that is drawn only when it comes into view.
    draw: Callable[[], Content] | None = None

    @property
    def shown(self) -> Content:
        return self.draw() if self.draw else self.content


def _content(text: Text) -> Content:
    return ink(text) if isinstance(text, str) else text


class Sheet:
    """What a view draws on: its methods add headings, fields, tables and text, from top to bottom."""

    def __init__(self, width: int, now: float, key_of: Callable[[str], str] = lambda _name: "") -> None:
        self.width = max(width, 20)
        self.now, self._key_of = now, key_of
        self.rows: list[Row] = []
        self._repeats: Counter[Hashable] = Counter()

    def __str__(self) -> str:
        return "\n".join(row.shown.plain.rstrip() for row in self.rows)

    def _add(self, lines: Iterable[Content], target: Hashable | None) -> None:
        key = None
        if target is not None:
            key = (target, self._repeats[target])
            self._repeats[target] += 1
        self.rows.extend(Row(line, key, target) for line in lines)

    @contextmanager
    def one_stop(self, target: Hashable | None) -> Iterator[None]:
        """Makes all the lines drawn inside the block one selectable row."""
        first = len(self.rows)
        yield
        lines, self.rows[first:] = [row.content for row in self.rows[first:]], []
        self._add(lines, target)

    def hint(self, action: str, does: str) -> str:
        """A key hint such as "y copies it", with the user's own key. Empty when the action has no key."""
        return f"{key} {does}" if (key := self._key_of(action)) else ""

    def blank(self) -> None:
        if self.rows and self.rows[-1].shown:
            self.rows.append(Row(Content()))

    def heading(self, title: str, aside: Text = "") -> None:
        self.blank()
        start = joined(ink(title, Ink.HEADING), ink(aside, Ink.MUTED) if isinstance(aside, str) else aside, gap="  ")
        rule = ink(" " + "─" * (self.width - start.cell_length - 1), Ink.FAINT)
        self._add([fit(joined(start, rule), self.width)], None)

    def line(self, text: Text, *, lead: Text = "", target: Hashable | None = None) -> None:
        """Adds wrapped text, indented to follow `lead`."""
        lead = _content(lead)
        first, *rest = wrapped(_content(text), self.width - lead.cell_length)
        self._add([joined(lead, first), *(row.pad_left(lead.cell_length) for row in rest)], target)

    def picture(self, line: Content) -> None:
        """One line that must not be wrapped."""
        self._add([fit(line, self.width)], None)

    def field(self, label: str, text: Text, *, target: Hashable | None = None) -> None:
        self.line(text, lead=fit(ink(label, Ink.MUTED), max(LABEL_WIDTH, len(label) + 1)), target=target)

    def columns(self, cells: Sequence[Text], widths: Sequence[int], *, target: Hashable | None = None) -> None:
        """One row of cells, each wrapped in its own column."""
        stacks = [wrapped(_content(cell), width) for cell, width in zip(cells, widths, strict=True)]
        lines = (
            Content(" " * _GAP).join(
                fit(stack[depth] if depth < len(stack) else Content(), width)
                for stack, width in zip(stacks, widths, strict=True)
            )
            for depth in range(max(map(len, stacks)))
        )
        self._add(lines, target)

    def table(
        self,
        header: Sequence[str],
        rows: Sequence[Sequence[Text]],
        *,
        targets: Sequence[Hashable | None] = (),
        right: Collection[int] = (),
    ) -> None:
        """Adds a table, one line for each row. If it is too wide, the widest column shrinks. `header` may be empty."""
        cells = [[ink(title, Ink.MUTED) for title in header]] if header else []
        cells += [[_content(cell) for cell in row] for row in rows]
        widths = [min(self.width, max(cell.cell_length for cell in column)) for column in zip(*cells, strict=True)]
        for _ in range(sum(widths) + _GAP * (len(widths) - 1) - self.width):
            widths[widths.index(max(widths))] -= 1
        all_targets = [*[None] * bool(header), *(targets or [None] * len(rows))]
        for row, target in zip(cells, all_targets, strict=True):
            fitted = (fit(cell, widths[index], right=index in right) for index, cell in enumerate(row))
            self._add([Content(" " * _GAP).join(fitted)], target)

    def listing(self, targets: Sequence[Hashable], draw: Callable[[int], Content]) -> None:
        """One line for each target, which must all differ. Only the lines on screen are drawn, so it may be long."""
        empty = Content()

        def fitted(index: int) -> Content:
            return fit(draw(index), self.width)

        self.rows.extend(Row(empty, target, target, partial(fitted, index)) for index, target in enumerate(targets))

    def steps(self, steps: Sequence[tuple[str, Tone]]) -> None:
        """Adds a lifecycle or a strip of phases. Past and future steps are muted."""
        parts = [
            joined(shape(tone), ink(f" {label}", Ink.MUTED))
            if TONE_INK[tone] is Ink.MUTED or (tone is Tone.GOOD and label.partition(" ")[0] not in VERDICTS)
            else toned(label, tone).stylize("bold")
            for label, tone in steps
        ]
        roomy = sum(part.cell_length + 4 for part in parts) - 4 <= self.width
        link, line = ink(" ── " if roomy else "  ", Ink.FAINT), Content()
        for part in parts:
            if line and line.cell_length + link.cell_length + part.cell_length > self.width:
                self._add([line], None)
                line = Content()
            line = joined(line, link, part) if line else part
        self._add([line], None)

    def facts(self, facts: Sequence[Fact]) -> None:
        for fact in facts:
            text = toned(fact.text, fact.tone) if fact.tone else ink(fact.text)
            label, text = fact.label, claimed(fact.text) if fact.claimed else text
            if fact.against:
                label, text = "claimed", joined(claimed(fact.against), ink(f"   {label} ", Ink.MUTED), text)
            self.line(text, lead=fit(ink(label, Ink.MUTED), _FORM_LABEL_WIDTH))

    def findings(self, findings: Sequence[Finding]) -> None:
        """Adds the errors and warnings, which belong near the top. `notes` draws the info findings."""
        self._list("Findings", [finding for finding in findings if finding.severity is not Severity.INFO])

    def notes(self, findings: Sequence[Finding]) -> None:
        self._list("Notes", [finding for finding in findings if finding.severity is Severity.INFO])

    def _list(self, title: str, findings: Sequence[Finding]) -> None:
        if findings:
            self.heading(title)
        for fold in folded(findings):
            first = fold.first
            page = (
                Page(first.code, _draw_fold, (first.code, first.severity), first.path or "", first.line)
                if fold.more
                else None
            )
            self._finding(first, fold.more, page or first.place)

    def finding(self, finding: Finding) -> None:
        self._finding(finding, "", finding.place)

    def _finding(self, finding: Finding, more: str, target: Hashable | None) -> None:
        mark, style = SEVERITY_MARK[finding.severity]
        where = "" if finding.names_its_place else posixpath.basename(str(finding.place))
        message = ink(finding.message, Ink.MUTED if style is Ink.MUTED else Ink.PLAIN)
        text = joined(message, ink(where, Ink.CODE), ink(more, style), ink(finding.code, Ink.MUTED), gap="  ")
        self.line(text, lead=ink(f"{mark} ", style), target=target)


def _draw_fold(item: Item, sheet: Sheet, kind: tuple[str, Severity]) -> None:
    """Lists the findings of one kind as they are now."""
    findings = [each for each in item.findings if (each.code, each.severity) == kind]
    sheet.heading(counted(len(findings), "finding"), kind[0])
    for finding in findings[:_MOST_FINDINGS]:
        sheet.finding(finding)
    if len(findings) > _MOST_FINDINGS:
        sheet.line(ink(f"and {len(findings) - _MOST_FINDINGS} more; `cockpit status --all` lists them", Ink.MUTED))


@dataclass(frozen=True)
class View:
    """One tab of the detail pane: its title, and a function that draws an item on a `Sheet`."""

    title: str
    draw: Callable[[Item, Sheet], None]


class Page(NamedTuple):
    """A row's target that opens one part of the item, such as a cycle, on its own tab. `esc` goes back."""

    title: str
    # A plain function, so that two drawings of the same row give equal pages. It is given `subject`.
    draw: Callable[[Item, Sheet, Any], None]
    subject: Hashable
    # The part's place in its journal: `e` opens it, and `d` opens the commit range that has the same place.
    path: str
    line: int | None = None

    @property
    def place(self) -> Place:
        return Place(path=self.path, line=self.line)
