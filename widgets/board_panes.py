"""The queue, the work list and the detail pane, around one selection."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial

from textual import events
from textual.app import ComposeResult
from textual.containers import Horizontal, Vertical
from textual.message import Message
from textual.timer import Timer

from ..models.board import Board, Item, Key, Tone
from ..models.findings import Place
from ..models.selection import matches, narrowed
from .detail_pane import DetailPane
from .ink import Ink, as_told, ink
from .item_lists import Fold, WorkList
from .lines import CursorView
from .queue_list import QueueList
from .row_hold import Aim, RowHold
from .sheet import Page, Sheet, Text, View

# From this many rows on, each item of the queue gets two.
_ROOMY_HEIGHT = 30
_SECONDS_BETWEEN_TRIES = 1.0


def _draw_fold(items: Sequence[Item], sheet: Sheet) -> None:
    def row(item: Item) -> tuple[Text, ...]:
        state = as_told(item.state, item.tone)
        if item.is_session:
            return ink(item.title, Ink.STRONG), state, ink(item.label, Ink.MUTED)
        return ink(item.label, Ink.STRONG), state, item.title

    sheet.table((), list(map(row, items[:200])), targets=[item.key for item in items[:200]])


def _draw_gone(item: Item, sheet: Sheet) -> None:
    sheet.line(ink(f"{item.path} is no longer there. It shows again if it comes back.", Ink.MUTED))


def _draw_unread(item: Item, sheet: Sheet) -> None:
    sheet.line(ink(f"Reading {item.path}…", Ink.MUTED))


def _gone(item: Item) -> Item:
    return item.model_copy(update={"state": "gone", "tone": Tone.WAITING, "need": None})


class _Lists(Vertical):
    BLANK = True


class BoardPanes(Horizontal):
    """Only the lead moves the selection: an item that is settled, folded or gone stays under the cursor."""

    # Its children cover it, so Textual need not draw it behind them.
    BLANK = True

    class Changed(Message):
        """The selection, the focus or the tab has changed."""

    @dataclass
    class EvidenceWanted(Message):
        """A row of the detail pane leads to a screen of its own: a command's output, a diff or a transcript."""

        target: object

    def __init__(self, views_of: Callable[[Item], Sequence[View]], clock: Callable[[], float]) -> None:
        super().__init__(id="panes")
        self.queue, self.work, self.detail = QueueList(), WorkList(), DetailPane()
        # The list that was last in use, and so the one that `back` returns to.
        self.list: QueueList | WorkList = self.queue
        self.queue.when_moved = self.work.when_moved = self._moved_to
        self.queue.when_pointed = partial(self._pointed, Aim.POINTER_ON_QUEUE)
        self.work.when_pointed = partial(self._pointed, Aim.POINTER_ON_WORK)
        self._row_hold = RowHold(clock)
        self._next_try: Timer | None = None
        self.board = Board.model_construct()
        self.filter = ""
        # Called with a selection whose journals are not read yet.
        self.when_wanted: Callable[[Key], None] = lambda _key: None
        # The id of an item to select first, in place of the most urgent.
        self.opens_on = ""
        self._views_of, self._clock = views_of, clock
        self._selection: Hashable | None = None
        # A provisional selection, replaced once the first reading finds an item that needs the lead.
        self._stand_in: Hashable | None = None
        self._last_seen: Item | None = None

    def compose(self) -> ComposeResult:
        yield _Lists(self.queue, self.work, id="lists")
        yield self.detail

    @property
    def selected(self) -> Item | None:
        """None until a summarised item is read, so that no view or action meets a row with no detail."""
        item = self.board.find(self._selection) if isinstance(self._selection, Key) else None
        return None if item and item.summary else item

    @property
    def _selected_row(self) -> Item | None:
        return self.board.row(self._selection) if isinstance(self._selection, Key) else None

    @property
    def _rows(self) -> Sequence[Item]:
        """A filter also finds the children of summarised work."""
        return (self.board.unfolded if self.filter.strip() else self.board).items

    @property
    def reading(self) -> bool:
        return self.detail.has_focus_within

    def show(self, board: Board) -> None:
        self.board = board
        if board.repositories and not board.checking:
            self._row_hold.checked()
        self.redraw()
        untouched = self._stand_in == self._selection and self.screen.is_active and self.screen.focused is self.work
        if board.items and (self._selection is None or (untouched and self._waiting())):
            self._select_first(focus=not self.filter)  # the lead may be typing it
            self._stand_in = None if self._waiting() else self._selection
            if wanted := next((item.key for item in board.items if item.key.id == self.opens_on), None):
                self.go_to(wanted)
                for rows in (self.queue, self.work):
                    rows.call_after_refresh(rows.reveal)
        if not board.checking:
            self._stand_in = None

    def show_visitors(self, visitors: Mapping[Key, Sequence[str]]) -> None:
        for rows in (self.queue, self.work):
            if visitors != rows.visitors:
                rows.visitors = visitors
                rows.show(rows.rows)

    def show_tags(self, chosen: frozenset[Key], running: Mapping[Key, str]) -> None:
        for rows in (self.queue, self.work):
            if (chosen, running) != (rows.chosen, rows.running):
                rows.chosen, rows.running = chosen, running
                rows.show(rows.rows)
        self.post_message(self.Changed())

    def waiting_work(self) -> list[Item]:
        """The work that waits for a verdict, as far as the filter shows it."""
        return [item for item in self.board.waiting if matches(item, self.filter)]

    def set_filter(self, text: str) -> None:
        self.filter = text
        self._row_hold.take(None)
        self.work.border_title = ink(f"Work · /{text}" if text else "Work")
        if text and not ((row := self._selected_row) and matches(row, text)):
            self._selection = self._last_seen = self.queue.cursor = self.work.cursor = None
        self.redraw()
        if self._selection is None:
            self._select_first(focus=False)

    def leave_what_is_gone(self) -> None:
        """Selects the first item if a new filter has hidden the selection."""
        self._aim_at(None)
        if self._selected_row is None:
            self._selection = self._last_seen = self.queue.cursor = self.work.cursor = None
            self.redraw()
            self._select_first(focus=True)

    def _waiting(self) -> list[Item]:
        return [item for item in self.board.queue if matches(item, self.filter)]

    def _select_first(self, *, focus: bool) -> None:
        waiting, matching = self._waiting(), [item for item in self._rows if matches(item, self.filter)]
        self.list = self.queue if waiting else self.work
        first = next(iter(waiting or [item for item in matching if not item.finished] or matching), None)
        self.select(first.key if first else None)
        if focus:
            self.list.focus()

    def redraw(self) -> None:
        if not self.board.repositories:  # nothing has been read, so nothing can be said to be missing
            self.post_message(self.Changed())
            return
        kept, items = self._selected_row, narrowed(self._rows, self.filter)
        if kept is None and self._last_seen and self._last_seen.key == self._selection:
            kept = _gone(self._last_seen)
        if kept and all(item.key != kept.key for item in items):
            items.append(kept)
        self._last_seen = kept
        self.queue.roomy = self.work.roomy = self.app.size.height >= _ROOMY_HEIGHT
        self.work.update(items, self.board.where, filtered=bool(self.filter), still=self._pointer_on_work)
        self.redraw_times()

    def redraw_times(self) -> None:
        """Redraws everything that shows a time. The work list shows none and may be long."""
        if not self.board.repositories:
            return
        queue = self.queue
        # A queue that grew or shrank would move the work list.
        if self._pointer_on_work != queue.styles.inline.has_rule("height"):
            queue.styles.height = queue.outer_size.height if self._pointer_on_work else None
        queue.update(
            self._waiting(),
            self._last_seen,
            self._clock(),
            self.board.where,
            filtered=bool(self.filter),
            checking=self.board.checking,
            still=self._still_in_queue(),
        )
        if self._is_held and not self._next_try:
            self._next_try = self.set_timer(_SECONDS_BETWEEN_TRIES, self._try_to_let_go)
        self._draw_detail()

    @property
    def _pointer_on_work(self) -> bool:
        return self._row_hold.aim is Aim.POINTER_ON_WORK

    @property
    def _is_held(self) -> bool:
        return self.queue.held or self.work.held or self.queue.styles.inline.has_rule("height")

    def _still_in_queue(self) -> list[Item]:
        """The queue rows to keep in place: all under the pointer, else down to the selection if in use or checking."""
        listed, aim = self.queue.listed, self._row_hold.aim
        if aim is not Aim.POINTER_ON_QUEUE:
            keys = [item.key for item in listed] if aim is Aim.CURSOR_IN_QUEUE or self.board.checking else []
            listed = listed[: keys.index(self._selection) + 1] if self._selection in keys else []
        roots = {repository.root for repository in self.board.repositories}
        current = (self.board.find(item.key) or _gone(item) for item in listed if item.key.root in roots)
        return [item for item in current if matches(item, self.filter)]

    def _try_to_let_go(self) -> None:
        if self._row_hold.aim:
            self._next_try = self.set_timer(_SECONDS_BETWEEN_TRIES, self._try_to_let_go)
            return
        if self._is_held:
            self.redraw()
        # Rows that are still held wait for a check, whose board redraws them.
        self._next_try = None

    def _aim_at(self, aim: Aim | None) -> None:
        before = self._row_hold.aim
        self._row_hold.take(aim)
        if aim is not before and self._is_held:
            self.redraw()

    def _pointed(self, aim: Aim, here: bool) -> None:
        if here or self._row_hold.aim is aim:
            self._aim_at(aim if here else None)

    def _moved_to(self, key: Hashable | None) -> None:
        """Handles a move by key or click. A pointer resting on the same list keeps its rows in place."""
        in_queue = self.screen.focused is self.queue
        if self._row_hold.aim is not (Aim.POINTER_ON_QUEUE if in_queue else Aim.POINTER_ON_WORK):
            self._row_hold.take(Aim.CURSOR_IN_QUEUE if in_queue else None)
        self.select(key)
        if self._is_held:
            self.redraw()

    def _draw_detail(self) -> None:
        if item := self.selected:
            self._last_seen = item
            self.detail.show(item, self._views_of(item), self._clock(), self.board.where(item.key))
        elif row := self._selected_row:
            self._last_seen = row
            self.detail.show_note(row.label, partial(_draw_unread, row))
            self.when_wanted(row.key)
        elif isinstance(self._selection, Fold):
            self.detail.show_note("Finished", partial(_draw_fold, self.work.folded_in(self._selection)))
        elif self._last_seen:
            self.detail.show_note(self._last_seen.label, partial(_draw_gone, self._last_seen))
        else:
            self.detail.show_note("", lambda _sheet: None)
        self.post_message(self.Changed())

    def select(self, key: Hashable | None) -> None:
        was_kept = self._last_seen is not None and self._last_seen.need is None and self.queue.holds(self._selection)
        was_gone = self._selected_row is None
        self._selection = key
        self.work.point_at(key)
        self.queue.point_at(key if self.queue.holds(key) else None)
        is_unlisted = isinstance(key, Key) and self.board.find(key) is None
        self.redraw() if was_kept or was_gone or is_unlisted else self._draw_detail()

    def go_to(self, key: Key) -> None:
        if self.filter and not ((item := self.board.row(key)) and matches(item, self.filter)):
            self.set_filter("")
        self.select(key)
        self.list = self.queue if self.queue.holds(key) else self.work
        if not self.reading:
            self.list.focus()

    def go_to_next_need(self) -> bool:
        waiting = [item.key for item in self.queue.listed if item.need and not item.finished]
        if waiting:
            after = waiting.index(self._selection) + 1 if self._selection in waiting else 0
            self.go_to(waiting[after % len(waiting)])
        return bool(waiting)

    def focus_pane(self, pane: QueueList | WorkList | DetailPane) -> None:
        # In a narrow terminal the pane is hidden until the screen has this class, and could not take the focus.
        self.screen.set_class(pane is self.detail, "-reading")
        self.screen.set_focus(pane.body if isinstance(pane, DetailPane) else pane)

    def step_pane(self, step: int) -> None:
        panes: list[QueueList | WorkList | DetailPane] = [self.work, self.detail]
        current = self.detail if self.reading else self.list
        if self._waiting() or current is self.queue:
            panes.insert(0, self.queue)
        self.focus_pane(panes[(panes.index(current) + step) % len(panes)])

    def on_descendant_focus(self, event: events.DescendantFocus) -> None:
        if isinstance(event.widget, QueueList | WorkList):
            self.list = event.widget
            if self.list is self.queue and not self.queue.holds(self._selection) and (waiting := self._waiting()):
                self.select(waiting[0].key)
        self.screen.set_class(self.reading, "-reading")
        self.post_message(self.Changed())

    def on_cursor_view_chosen(self, event: CursorView.Chosen) -> None:
        target = event.row.target
        if isinstance(target, View):
            self.detail.open_view(target)
        elif isinstance(target, Fold):
            self.work.set_open(None)
        elif isinstance(target, Place):
            self.detail.go_to(target)
        elif isinstance(target, Page):
            self.detail.open_page(target)
        elif isinstance(target, Key) and event.view is self.detail.sheet:
            self.go_to(target)
        elif target and event.view is self.detail.sheet:
            self.post_message(self.EvidenceWanted(target))
        else:
            self.focus_pane(self.detail)
        self.post_message(self.Changed())
