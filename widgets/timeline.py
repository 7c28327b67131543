"""The timeline's list, the summary of an absence, and an item as it was."""

from collections.abc import Sequence

from textual.content import Content

from ..models.board import Board, Tone
from ..models.history.events import Event, EventKind, TimeSource
from ..models.history.item_state import ItemSnapshot
from ..models.history.summary import HistorySummary, UnwatchedGap, time_words, timeline
from ..models.wording import clock_time, counted, tokens
from .ink import TONE_INK, Ink, fit, ink, joined, remarked, shape, spread, toned, unchecked
from .lines import CursorView
from .review_sheets import burned
from .sheet import Row, Sheet

SUMMARY = "summary"
_MOST_LISTED = 50
_NAME_WIDTH = 12
_TONES = {
    **dict.fromkeys((EventKind.CAPPED, EventKind.STALLED, EventKind.WAITING, EventKind.CAUGHT), Tone.ATTENTION),
    **dict.fromkeys((EventKind.BLOCKED, EventKind.FAILED, EventKind.OVER_BUDGET), Tone.BAD),
    EventKind.FINISHED: Tone.GOOD,
    EventKind.ACTION: Tone.BUSY,
}
_HOW_DATED = {
    TimeSource.SEEN: "seen as it happened",
    TimeSource.FILE: "nobody saw it: this is its journal's last write",
    TimeSource.COMMIT: "nobody saw it: this is when git recorded it",
    TimeSource.TRANSCRIPT: "nobody saw it: this is from the transcripts",
    TimeSource.UNKNOWN: "nobody saw it, and nothing dates it",
}


def _tone(kind: EventKind) -> Tone:
    return _TONES.get(kind, Tone.WAITING)


def _words(event: Event) -> Content:
    start = event.words.index(event.kind.words)
    return ink(event.words).stylize(TONE_INK[_tone(event.kind)].value, start, start + len(event.kind.words))


def _key(event: Event) -> tuple[bool, int]:
    return (event.kind is EventKind.ACTION, event.id)


def _time(event: Event, now: float) -> str:
    return "undated" if event.at is None else time_words(event, now)


class EventList(CursorView):
    """The timeline's events, newest first, under a row for the summary."""

    def __init__(self) -> None:
        super().__init__(classes="pane")
        self.border_title, self.cursor = "Timeline", SUMMARY
        self._board, self._now, self._time_width = Board.model_construct(), 0.0, 0

    def update(self, title: str, events: Sequence[Event], board: Board, now: float) -> None:
        self._board, self._now, empty = board, now, Content()
        self._time_width = max((len(_time(event, now)) for event in events), default=0)
        rows = [Row(empty, _key(each) if isinstance(each, Event) else None, each) for each in timeline(events)]
        self.show([Row(ink(title, Ink.STRONG), SUMMARY), *reversed(rows)])

    def go_to(self, event: Event) -> None:
        self.point_at(_key(event))

    def text_at(self, index: int) -> Content:
        each = self.rows[index].target
        if isinstance(each, UnwatchedGap):
            return fit(ink(f"┄ gap: {each.words(self._now)} ┄", Ink.MUTED), self.width - 1)
        if not isinstance(each, Event):
            return self.rows[index].content
        time = fit(ink(_time(each, self._now), Ink.MUTED), self._time_width, right=True)
        name, words = ink(self._board.name_of(each.key, each.title), Ink.STRONG), _words(each)
        name = fit(name, max(_NAME_WIDTH, name.cell_length) + 1)
        return fit(joined(time, shape(_tone(each.kind)), name, words, gap=" "), self.width - 1)


def _told(name: Content, text: str, aside: str, width: int) -> Content:
    """An event's line, with the aside at the right edge. A text that does not fit wraps to the next line."""
    whole, right = joined(name, text, gap="  "), ink(aside, Ink.MUTED)
    room = width - right.cell_length - 2
    if whole.cell_length <= room:
        return spread(whole, right, width)
    return joined(spread(name, right, width), " ", text) if name.cell_length <= room else remarked(whole, aside)


def draw_summary(summary: HistorySummary, board: Board, listed: int, sheet: Sheet) -> None:
    """Draws the summary of an absence. `listed` counts the events in the list beside it, which goes further back."""
    sheet.field("since", clock_time(summary.since, sheet.now))
    sheet.field("burned", unchecked("no transcripts") if summary.burned is None else burned(summary.burned))
    for gap in [each for each in timeline(summary.events) if isinstance(each, UnwatchedGap)][-3:]:
        sheet.field("gap", ink(gap.words(sheet.now), Ink.MUTED))
    if not summary.by_kind:
        earlier = f"None since then. The list has {counted(listed, 'earlier one')}." if listed else "Nothing happened."
        sheet.field("events", ink(counted(len(summary.events), "decision") if summary.events else earlier, Ink.MUTED))
    waiting = {item.key for item in board.queue}
    for kind, events in summary.by_kind.items():
        sheet.heading(kind.words.capitalize(), str(len(events)))
        for event in events[-_MOST_LISTED:]:
            amount = summary.burned_by.get(event.key)
            aside = time_words(event, sheet.now) + (f", burned {tokens(amount)}" if amount else "")
            aside += ", no longer waits" * (kind.needs_you and event.key not in waiting)
            text = _told(ink(board.name_of(event.key, event.title), Ink.STRONG), event.text, aside, sheet.width - 2)
            sheet.line(text, lead=joined(shape(_tone(kind)), " "), target=event)


def draw_then(event: Event, snapshot: ItemSnapshot | None, sheet: Sheet) -> None:
    sheet.field("event", _words(event))
    sheet.field("when", remarked(time_words(event, sheet.now), _HOW_DATED[event.basis]))
    if event.gap_from:
        sheet.field("gap", ink(UnwatchedGap(event.gap_from, event.noticed).words(sheet.now), Ink.MUTED))
    if snapshot is None:
        return
    seen, in_gap = snapshot.item_state, event.basis not in (TimeSource.SEEN, TimeSource.COMMIT)
    sheet.heading("As it was", f"when it was next seen, at {clock_time(event.noticed, sheet.now)}" * in_gap)
    sheet.field("state", toned(seen.position, seen.tone))
    sheet.field("needed", ink(seen.need.reason, Ink.ATTENTION) if seen.need else ink("nobody", Ink.MUTED))
    if snapshot.cache_read is not None:
        sheet.field(
            "burn", tokens(snapshot.cache_read) + (f" of {tokens(snapshot.ceiling)}" if snapshot.ceiling else "")
        )
    if event.basis is TimeSource.COMMIT:
        sheet.field("evidence", unchecked("cannot check: a commit holds only the journals"))
    sheet.findings(snapshot.findings)
