"""The Phase History and Handoff History tables. Agents write these times, so each is checked."""

import re
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime
from typing import NamedTuple

from ..markdown import Line, named_cells, plain

_NAME = re.compile(r"[^\W_][\w-]{0,59}")
_MOMENT = re.compile(
    r"(2[0-9]{3}-[0-9]{2}-[0-9]{2})[T ]([0-9]{2}:[0-9]{2}(?::[0-9]{2})?)(?:\.[0-9]+)?([+-][0-9]{2}:?[0-9]{2})?"
)
_DURATION = re.compile(r"(?:[0-9]{1,7} ?[dhms] ?){1,4}")
_SECONDS = {"d": 86400, "h": 3600, "m": 60, "s": 1}


class PhaseVisit(NamedTuple):
    """One stay in a phase. Rework visits a phase again."""

    phase: str
    line: int
    started: float | None
    seconds: float | None
    ended: bool


class Handover(NamedTuple):
    line: int
    # By the column's title: there are several sets of columns.
    cells: tuple[tuple[str, str], ...]


def name_in(text: str) -> str | None:
    """The first word of a phase or workflow name, which may have more after it: `tdd (phased: ...)`."""
    found = None if text.lstrip().startswith("{") else _NAME.search(text[:200])
    return found and found[0].lower().strip("_")


def moment_in(text: str) -> float | None:
    """The time in a cell. None for a bare date or midnight, which agents write when they do not know the time."""
    found = _MOMENT.search(text[:200])
    if found is None or found[2] in ("00:00", "00:00:00"):
        return None
    try:
        moment = datetime.fromisoformat(f"{found[1]}T{found[2]}{found[3] or ''}")
        return moment.replace(tzinfo=moment.tzinfo or UTC).timestamp()
    except (ValueError, OverflowError):
        return None


def _seconds(started: str, ended: str, duration: str) -> float | None:
    start, end = moment_in(started), moment_in(ended)
    # A duration is worked out from the start, so it is no better than that.
    if start is None and started.strip("-–— "):
        return None
    if _DURATION.fullmatch(duration):
        return sum(int(amount) * _SECONDS[unit] for amount, unit in re.findall(r"([0-9]+) ?([dhms])", duration))
    return end - start if start is not None and end is not None and end >= start else None


def _records(lines: Sequence[Line]) -> Iterator[tuple[int, dict[str, str]]]:
    for line, cells in named_cells(lines):
        if any(cell.strip("-: ") for cell in cells.values()):
            yield line, {title: plain(cell) for title, cell in cells.items()}


def visits_in(lines: Sequence[Line]) -> Iterator[PhaseVisit]:
    for line, cells in _records(lines):
        started, ended, duration = (cells.get(title, "") for title in ("started", "ended", "duration"))
        if phase := name_in(cells.get("phase", "")):
            is_over = any(character.isdigit() for character in ended + duration)
            yield PhaseVisit(phase, line, moment_in(started), _seconds(started, ended, duration), is_over)


def handovers_in(lines: Sequence[Line]) -> Iterator[Handover]:
    return (Handover(line, tuple(cells.items())) for line, cells in _records(lines))
