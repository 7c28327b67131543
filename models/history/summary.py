"""Summarises a period in a few lines, and as a timeline with its gaps."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import NamedTuple

from ..board import Board, Key
from ..wording import age, clock_time, tokens
from .events import Event, EventKind, TimeSource

# A shorter pause, such as that between two calls of `status`, is not worth a line.
_SHORTEST_GAP = 120
_TOLD = [kind for kind in EventKind if kind.needs_you or kind is EventKind.FINISHED]


class UnwatchedGap(NamedTuple):
    start: float
    end: float

    def words(self, now: float) -> str:
        start, end = clock_time(self.start, now), clock_time(self.end, now)
        return f"nobody watched from {start} to {end}" + " today" * (len(end) < len(start))


def time_words(event: Event, now: float) -> str:
    """An event's time in words. One inferred from a file or a commit reads "by 03:12"."""
    if event.at is None:
        return "time unknown"
    return "by " * (event.basis in (TimeSource.FILE, TimeSource.COMMIT)) + clock_time(event.at, now)


def timeline(events: Iterable[Event]) -> Iterator[Event | UnwatchedGap]:
    """Oldest first, with each gap before the first event in it."""
    told: set[tuple[int, int]] = set()
    for event in sorted(events, key=lambda event: event.order):
        if event.gap_from and event.noticed - event.gap_from >= _SHORTEST_GAP:
            # Repositories that were opened together share their gap.
            minutes = (int(event.gap_from // _SHORTEST_GAP), int(event.noticed // _SHORTEST_GAP))
            if minutes not in told:
                told.add(minutes)
                yield UnwatchedGap(event.gap_from, event.noticed)
        yield event


class HistorySummary(NamedTuple):
    since: float
    # No cockpit had shown these repositories before.
    first_look: bool
    events: Sequence[Event]
    # Cache-read tokens since then, in all and by item. None with no transcripts.
    burned: int | None
    burned_by: dict[Key, int]

    @classmethod
    def of(cls, events: Sequence[Event], board: Board, since: float, *, first_look: bool = False) -> "HistorySummary":
        def spent(series: Iterable[tuple[int, int]]) -> int:
            return sum(amount for minute, amount in series if minute >= since // 60)

        own = {
            i.key: sum(spent(d.by_minute) for d in i.burn.dispatches)
            for i in board.items
            if i.burn and i.burn.dispatches
        }
        spendings = [each.spending for each in board.repositories if each.spending]
        rest = sum(spent((piece.minute, piece.amount.cache_read) for piece in each.lead_usage) for each in spendings)
        rest += sum(spent(stray.by_minute) for each in spendings for stray in each.strays)
        burned = rest + sum(own.values()) if spendings else None
        return cls(since, first_look, events, burned, {key: amount for key, amount in own.items() if amount})

    def brought_up_to(self, every: Iterable[Event], board: Board) -> "HistorySummary":
        """The summary, with the events and actions recorded since it was made."""
        told = {event.id for event in self.events}
        events = [e for e in every if e.noticed > self.since or (e.id in told and e.kind is not EventKind.ACTION)]
        return self.of(events, board, self.since, first_look=self.first_look)

    @property
    def by_kind(self) -> dict[EventKind, list[Event]]:
        """The last event of each item under each heading. An item with no such event has merely moved."""
        latest: dict[EventKind, dict[Key, Event]] = defaultdict(dict)
        told = {event.key for event in self.events if event.kind in _TOLD}
        for event in sorted(self.events, key=lambda event: event.order):
            if event.kind in _TOLD or (event.key not in told and event.kind is not EventKind.ACTION):
                latest[event.kind if event.kind in _TOLD else EventKind.CHANGED][event.key] = event
        return {kind: list(latest[kind].values()) for kind in EventKind if kind in latest}

    def without_waits_of(self, keys: Collection[Key]) -> "HistorySummary":
        """For counting, once these items no longer wait. That one of them failed or finished is still true."""
        lasting = set(_TOLD) - {EventKind.WAITING}
        return self._replace(events=[each for each in self.events if each.key not in keys or each.kind in lasting])

    def title(self, now: float) -> str:
        ago = age(now - self.since)
        return "In the last 24 hours" if self.first_look else "Since you last looked" + f", {ago} ago" * (ago != "now")

    @property
    def counts(self) -> str:
        counts = [f"{len(events)} {kind.words}" for kind, events in self.by_kind.items()] or ["nothing happened"]
        return " · ".join([*counts, *([f"burned {tokens(self.burned)}"] if self.burned else [])])
