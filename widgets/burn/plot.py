"""Burn over time, under its ceiling."""

from collections.abc import Sequence
from itertools import accumulate

from ...models.amounts import Slice
from ...models.wording import tokens
from ..ink import Ink, fit, ink, joined, spread
from ..review_sheets import ago
from ..sheet import Sheet

HEIGHT = 8
_AXIS = 7
_EIGHTHS = " ▁▂▃▄▅▆▇█"
# Work that stopped longer ago than this is drawn up to its end, and not squeezed by the idle time since.
_IDLE_MINUTES = 30


def running_totals(usage: Sequence[Slice], first: int, last: int, columns: int) -> list[int]:
    """The cumulative tokens at the end of each column. A call with no time counts from the start."""
    amounts = [0] * columns
    for piece in usage:
        amounts[max(0, (piece.minute - first) * columns // (last - first + 1))] += piece.amount.cache_read
    return list(accumulate(amounts))


def draw_plot(sheet: Sheet, usage: Sequence[Slice], ceiling: int | None, style: Ink) -> None:
    minutes = [piece.minute for piece in usage if piece.minute]
    if not minutes:
        return
    now, first, last = int(sheet.now // 60), min(minutes), max(minutes)
    last = max(last, now) if now - last <= _IDLE_MINUTES else last
    totals = running_totals(usage, first, last, sheet.width - _AXIS - 1)
    # The ceiling runs through the middle of a row, so that a total under it never reaches its line.
    ceiling_row = min(HEIGHT - 1, int(HEIGHT * ceiling / max(totals[-1], 1) - 0.5)) if ceiling else None
    ceiling_row = None if ceiling_row is None else max(0, ceiling_row)
    top = max(totals[-1], 1) if ceiling is None or ceiling_row is None else ceiling * HEIGHT / (ceiling_row + 0.5)
    heights = [max(bool(total), round(total / top * HEIGHT * 8)) for total in totals]
    for row in reversed(range(HEIGHT)):
        cells = [_EIGHTHS[max(0, min(8, height - 8 * row))] for height in heights]
        empty = len(cells) - len("".join(cells).lstrip(" "))
        at_ceiling = row == ceiling_row
        label = tokens(ceiling or 0) if at_ceiling else tokens(top) if row == HEIGHT - 1 else ""
        line = (" ceiling " if empty > 12 else "").center(empty, "╌") if at_ceiling else " " * empty
        above = ceiling_row is not None and row > ceiling_row
        colour = Ink.BAD if above else Ink.ATTENTION if style is Ink.BAD else style
        area = ink("".join(cells[empty:]), f"{colour} 65%")
        axis = fit(ink(f"{label} ", Ink.BAD if at_ceiling else Ink.MUTED), _AXIS, right=True)
        sheet.picture(joined(axis, ink("┤" if label else "│", Ink.FAINT), ink(line, Ink.BAD), area))
    sheet.picture(joined(fit(ink("0 ", Ink.MUTED), _AXIS, right=True), ink("└" + "─" * len(totals), Ink.FAINT)))
    ends = (ink(ago(sheet, minute * 60.0), Ink.MUTED) for minute in (first, last))
    sheet.picture(joined(" " * (_AXIS + 1), spread(next(ends), next(ends), len(totals))))
