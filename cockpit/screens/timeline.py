"""The timeline: what happened, and each item as it was then. Nothing here can act."""

from asyncio import to_thread
from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import ClassVar

from textual import events, work
from textual.app import ComposeResult
from textual.binding import BindingType
from textual.containers import Horizontal
from textual.widget import Widget
from textual.widgets import Static

from ...models.board import Board, Detail, Item, Journal, Key, Tone
from ...models.history.events import Event, EventKind
from ...models.history.summary import HistorySummary, time_words
from ...widgets.detail_pane import DetailPane
from ...widgets.ink import Ink, ink, joined
from ...widgets.lines import CursorView
from ...widgets.sheet import View
from ...widgets.timeline import EventList, draw_summary, draw_then
from ..core.history.observer import News
from ..core.history.reports import all_events
from ..workspace.files import may_read
from ..workspace.history_store import HistoryStore
from ..workspace.store import StoreError
from .base import tell
from .decisions import Decisions
from .full_screen import ListScreen
from .keys import bindings
from .pages import page_of

_NOT_KEPT = "This version is no longer kept."
_NOT_SHARED = "This journal lies outside what is shared with a browser."


class TimelineScreen(ListScreen[Key]):
    """The timeline. It returns the key of an item that the lead wants to see as it is now."""

    BINDINGS: ClassVar[list[BindingType]] = [*bindings("next_tab", "previous_tab", "timeline", "next_need")]
    AUTO_FOCUS = "EventList"

    def __init__(self, decisions: Decisions, board: Board, summary: HistorySummary | None, root: str | None) -> None:
        super().__init__(decisions.backend)
        self._decisions, self._board, self._summary, self._root = decisions, board, summary, root
        self._history_store = HistoryStore(self.backend.readers[0].workspace.store)
        self._list, self._detail, self._top = EventList(), DetailPane(), Static(classes="top")
        self._events: Sequence[Event] = ()

    def compose(self) -> ComposeResult:
        yield from (self._top, Horizontal(self._list, self._detail, classes="panes"), self.key_bar)

    def on_mount(self) -> None:
        self.show_hints()
        self._load()

    @property
    def panes(self) -> tuple[Widget, Widget]:
        return self._list, self._detail.body

    def hear(self, news: News) -> None:
        self._board, self._summary = news.board, self._summary or news.summary
        if news.events or news.summary:
            self._load()

    def _shown(self, every: Sequence[Event]) -> list[Event]:
        roots = {self._root, *(each.root for each in self._board.of(self._root).repositories)} if self._root else None
        return [event for event in every if roots is None or event.key.root in roots]

    @work(group="events", exclusive=True)
    async def _load(self) -> None:
        try:
            every = await to_thread(all_events, self.backend, self._board)
        except StoreError as problem:
            every = []
            tell(self.app, f"No timeline: {problem}", trouble=True)
        now, self._events = self.backend.clock(), self._shown(every)
        self._list.update(self._summary.title(now) if self._summary else "Reading…", self._events, self._board, now)
        self._draw()

    @property
    def _event(self) -> Event | None:
        row = self._list.current
        return row.target if row and isinstance(row.target, Event) else None

    def _draw(self) -> None:
        event, now = self._event, self.backend.clock()
        of_an_event = (self.keys["next_tab"].hint(), self.keys["next_need"].hint("see it now")) if event else ()
        self.show_hints(self.keys["open"].hint(), *of_an_event)
        when = f"as it was {time_words(event, now)}" if event and event.at else ""
        self._top.update(
            joined(
                ink(" the past ", f"bold reverse {Ink.ATTENTION}"), when, ink("actions are off", Ink.MUTED), gap="  "
            )
        )
        if event is None:
            if summary := self._summary:
                summary = summary.brought_up_to(self._events, self._board)
                draw = partial(draw_summary, summary, self._board, len(self._events))
                self._detail.show_note(summary.title(now), draw, now)
            return
        snapshot = None
        with suppress(StoreError):
            snapshot = None if event.kind is EventKind.ACTION else self._history_store.snapshot(event)
        journals = (
            Journal(title=page.title, path=page.path, version=page.blob)
            for page in (snapshot.pages if snapshot else ())
        )
        then = Item(
            key=event.key,
            title=event.title,
            short_id=event.key.id[:8] * (event.key.kind == "session"),
            path="",
            state="",
            tone=Tone.WAITING,
            detail=Detail(),
            journals=tuple(journals),
        )
        self._detail.show(then, [View("Then", lambda _item, sheet: draw_then(event, snapshot, sheet))], now)

    def on_detail_pane_journal_wanted(self, message: DetailPane.JournalWanted) -> None:
        text = None
        if not may_read(Path(message.key.root), message.journal.path):
            text = _NOT_SHARED  # whoever recorded it could read more than a viewer may
        with suppress(StoreError):
            text = text or self._history_store.page(message.journal.version)
        self._detail.show_journal(message.key, message.journal, *page_of(text or _NOT_KEPT, message.journal.path))

    def on_cursor_view_moved(self, event: CursorView.Moved) -> None:
        if event.view is self._list:
            self._draw()

    def on_cursor_view_chosen(self, event: CursorView.Chosen) -> None:
        if event.view is self._list:
            self.action_next_pane()
        elif isinstance(event.row.target, Event):
            self._list.go_to(event.row.target)
            self._draw()

    def on_key(self, event: events.Key) -> None:
        if self._decisions.named_by(event, None):
            event.stop()
            tell(
                self.app,
                self.keys.fill("This is the past, so actions are off. Press {next_need} to see the item as it is now."),
                trouble=True,
            )

    def action_next_tab(self) -> None:
        self._detail.step_tab(1)

    def action_previous_tab(self) -> None:
        self._detail.step_tab(-1)

    def action_next_need(self) -> None:
        if self._event and self._board.row(self._event.key):
            self.dismiss(self._event.key)
        else:
            tell(self.app, "It is no longer on the board." if self._event else "Pick an event first.", trouble=True)

    def action_timeline(self) -> None:
        self.dismiss(None)
