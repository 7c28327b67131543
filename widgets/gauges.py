"""Small pictures of numbers."""

from collections.abc import Sequence

from textual.content import Content

from ..models.board import Progress, Tone
from ..models.burn import Burn
from .ink import Ink, ink, joined, shape

_LEVELS = "▁▂▃▄▅▆▇█"


def bar(share: float, width: int, style: Ink) -> Content:
    """A bar whose parts differ in weight as well as colour. It is full only at 100%, and empty only at 0."""
    filled = width if share >= 1 else min(width - 1, max(int(share > 0), round(share * width)))
    return joined(ink("━" * filled, style), ink("─" * (width - filled), Ink.FAINT))


def progress_bar(progress: Progress, width: int) -> Content:
    share = progress.done / progress.total if progress.total else 0
    return bar(share, width, Ink.CLAIM_MARK if share >= 1 else Ink.ACCENT)


def progress_line(progress: Progress, counting: str) -> Content:
    """A progress bar followed by "3 of 5" and `counting`, the name of what is counted."""
    count = ink(f"{progress.done} of {progress.total} ", Ink.STRONG)
    return joined(progress_bar(progress, 24), "  ", count, ink(counting, Ink.MUTED))


def burn_ink(burn: Burn) -> Ink:
    return Ink.BAD if burn.over else Ink.ATTENTION if burn.near else Ink.BUSY


def burn_share(burn: Burn) -> Content:
    if burn.share is None:
        return ink("…" if burn.checking else "–", Ink.MUTED)
    style = burn_ink(burn)
    return ink(f"{min(burn.share, 9.99):.0%}", Ink.MUTED if style is Ink.BUSY else style)


def marks(tones: Sequence[Tone]) -> Content:
    return joined(*map(shape, tones))


def sparkline(values: Sequence[int]) -> str:
    top = max(values, default=0) or 1
    return "".join(_LEVELS[round(value / top * (len(_LEVELS) - 1))] for value in values)
