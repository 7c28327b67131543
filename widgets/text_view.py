"""Long text, wrapped and searchable: a journal, a command's output, a preview."""

import re
from bisect import bisect_right
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import accumulate

from textual.content import Content
from textual.message import Message

from ..models.preview import shared_ends
from .ink import Ink, ink, joined
from .lines import SELECTED, LineView
from .wrapping import row_starts

# Gives line number `index` its colours, and must keep its characters.
Painter = Callable[[int, str], Content]
_CONTINUED = " ↳ "


def unpainted(_index: int, text: str) -> Content:
    return ink(text)


class TextView(LineView):
    """A scrolling view of wrapped text. Its lines must already be cleaned: wrapping counts their characters."""

    @dataclass
    class Scrolled(Message):
        view: "TextView"

    def __init__(self, *, numbered: bool = False, hanging: bool = False) -> None:
        """`hanging` indents wrapped rows, so that in a diff they are not mistaken for lines with their own sign."""
        super().__init__()
        self.lines: list[str] = []
        # The line that a jump or a search led to, counted from 0.
        self.marked: int | None = None
        # Lines added at the end that have not been scrolled to yet.
        self.unseen = 0
        self._numbered = numbered
        self._hang = _CONTINUED if hanging else ""
        self._paint: Painter = unpainted
        self._sought: re.Pattern[str] | None = None
        self._starts: list[list[int]] = []
        self._first_rows = [0]
        self._wrapped_for = 0

    @property
    def _gutter(self) -> int:
        return max(3, len(str(len(self.lines)))) + 2 if self._numbered else 0

    @property
    def top_line(self) -> int:
        return max(0, min(bisect_right(self._first_rows, self.top), len(self.lines)) - 1)

    @property
    def at_end(self) -> bool:
        return self.top + self.height >= self._first_rows[-1]

    def show(self, lines: Sequence[str], paint: Painter = unpainted) -> None:
        self.lines, self._paint, self.marked, self.unseen = list(lines), paint, None, 0
        self._wrap()
        self.scroll_to_row(0)

    def update(self, lines: list[str], paint: Painter) -> None:
        """Shows a newer version of the same text, keeping the lines in view where they are."""
        head, tail = shared_ends(self.lines, lines)
        grown, top, into = len(lines) - len(self.lines), self.top_line, self.top - self._first_rows[self.top_line]
        moved_from = len(self.lines) - tail
        if self.marked is not None and self.marked >= moved_from:
            self.marked += grown
        self.lines, self._paint = lines, paint
        self._wrap(head, tail)
        self._go_to(top + grown if top >= moved_from and top else top, into)
        self.unseen = 0 if self.at_end else self.unseen + max(0, grown) * (tail == 0)

    def append(self, lines: Sequence[str]) -> None:
        """Adds lines, and scrolls to the end unless the reader has scrolled away from it."""
        following, known = self.at_end, len(self.lines)
        self.lines += lines
        self._wrap(known)
        if following:
            self.scroll_to_row(self._first_rows[-1])
        else:
            self.unseen += len(lines)

    def _wrap(self, head: int = 0, tail: int = 0) -> None:
        """Wraps the lines again, except the first `head` and the last `tail`, which are unchanged."""
        width = self.width - self._gutter if self.width else 10_000
        if width != self._wrapped_for:
            head, tail, self._wrapped_for = 0, 0, width
        fresh = [row_starts(line, width, len(self._hang)) for line in self.lines[head : len(self.lines) - tail]]
        self._starts[head : len(self._starts) - tail] = fresh
        self._first_rows[head:] = accumulate(map(len, self._starts[head:]), initial=self._first_rows[head])
        self.set_length(self._first_rows[-1])

    def _go_to(self, line: int, into: int = 0) -> None:
        self.scroll_to_row(self._first_rows[max(0, min(line, len(self.lines)))] + into)

    def on_resize(self) -> None:
        top, first_layout = self.top_line, self._wrapped_for == 10_000
        if self.width and self.width - self._gutter != self._wrapped_for:
            self._wrap()
            self.mark(self.marked) if first_layout and self.marked is not None else self._go_to(top)

    def watch_scroll_y(self, old_value: float, new_value: float) -> None:
        super().watch_scroll_y(old_value, new_value)
        self.unseen *= not self.at_end
        self.post_message(self.Scrolled(self))

    def mark(self, line: int) -> None:
        self.marked = max(0, min(line, len(self.lines) - 1))
        self._go_to(self.marked, -(self.height // 3))
        self.refresh()

    def search(self, text: str) -> bool:
        self._sought = re.compile(re.escape(text), re.IGNORECASE) if text else None
        self.refresh()
        return not text or self.find(0)

    def find(self, step: int) -> bool:
        """Marks the next match (1), the previous one (-1), or the first from here on (0)."""
        start = (self.top_line if self.marked is None else self.marked) + step
        order = ((start + (step or 1) * count) % len(self.lines) for count in range(len(self.lines)))
        found = next((line for line in order if self._sought and self._sought.search(self.lines[line])), None)
        if found is not None:
            self.mark(found)
        return found is not None

    def _line_at(self, index: int) -> int:
        return bisect_right(self._first_rows, index) - 1

    def background_at(self, index: int) -> str:
        return SELECTED if self._line_at(index) == self.marked else ""

    def content_at(self, index: int) -> Content:
        line = self._line_at(index)
        text, depth, starts = self.lines[line], index - self._first_rows[line], self._starts[line]
        start, end = starts[depth], starts[depth + 1] if depth + 1 < len(starts) else len(text)
        # Painting a very long line whole, for each of its rows, would be quadratic.
        row = self._paint(line, text)[start:end] if len(text) < 5000 else ink(text[start:end])
        if self._sought:
            reach = len(self._sought.pattern)
            for match in self._sought.finditer(text, max(0, start - reach), end + reach):
                if match.end() > start and match.start() < end:
                    row = row.stylize("underline on $match", max(0, match.start() - start), match.end() - start)
        if depth and self._hang:
            row = joined(ink(self._hang, Ink.MUTED), row)
        if not self._numbered:
            return row
        edge = ink("▌", Ink.ACCENT) if line == self.marked else " "
        return joined(edge, ink(f"{'' if depth else line + 1:>{self._gutter - 2}} ", Ink.MUTED), row)
