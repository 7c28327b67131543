"""Views that draw only the lines on screen, so their cost does not grow with their content."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

from textual import events
from textual.content import Content
from textual.geometry import Region, Size
from textual.message import Message
from textual.scroll_view import ScrollView
from textual.strip import Strip

from .ink import Ink, ink, joined
from .line_widget import LineWidget
from .sheet import Row, Sheet

SELECTED, SELECTED_BLURRED = "on $selected", "on $selected-blurred"
_EDGE, _NO_EDGE = ink("▌", Ink.ACCENT), Content(" ")
_BLANK = (Content(), "")


class LineView(ScrollView, LineWidget, can_focus=True):
    ALLOW_SELECT = False

    def __init__(self, *, classes: str = "") -> None:
        # What each line on the screen was drawn from.
        self._on_screen: dict[int, tuple[Content, str]] = {}
        self._held_width: int | None = None
        super().__init__(classes=classes)

    def content_at(self, index: int) -> Content:
        raise NotImplementedError

    def background_at(self, index: int) -> str:
        return ""

    @property
    def width(self) -> int:
        return self._held_width or self.scrollable_content_region.width

    @contextmanager
    def _one_width(self) -> Iterator[None]:
        """Each line asks for the width, which Textual takes as long to find as the line takes to make."""
        self._held_width = self.scrollable_content_region.width
        try:
            yield
        finally:
            self._held_width = None

    @property
    def height(self) -> int:
        return self.scrollable_content_region.height

    @property
    def top(self) -> int:
        return self.scroll_offset.y

    def set_length(self, rows: int) -> None:
        """Sets the number of rows. Setting `virtual_size` the usual way would lay out and repaint the whole screen."""
        size, height = Size(0, rows), self.styles.height
        if height is None or height.is_auto or not self.size:
            self.virtual_size = size
        elif size != self.virtual_size:
            self.set_reactive(ScrollView.virtual_size, size)
            self._scroll_update(size)
        self.repaint()

    def _to_draw(self, index: int) -> tuple[Content, str]:
        return (self.content_at(index), self.background_at(index)) if index < self.virtual_size.height else _BLANK

    def repaint(self, lines: Iterable[int] | None = None) -> None:
        """Repaints only the lines that changed: sending a line costs far more than comparing it."""
        top, width, stale = self.top, self.size.width, []
        if not width:  # hidden: a row drawn now would be empty, and be kept
            self.refresh()
            return
        with self._one_width():
            for y in list(self._on_screen) if lines is None else lines:
                (old, old_background), (new, background) = self._on_screen[y], self._to_draw(top + y)
                if background != old_background or not new.is_same(old):
                    stale.append(Region(0, y, width, 1))
        if stale:
            self.refresh(*stale)

    def scroll_to_row(self, row: int) -> None:
        if row != self.scroll_y:
            self.scroll_to(y=row, animate=False, immediate=True, force=True)

    def watch_scroll_y(self, old_value: float, new_value: float) -> None:
        """The scrollbar costs as much to draw as the lines, so it follows a frame later."""
        if round(old_value) != round(new_value):
            self.refresh(self.size.region)
        self.call_after_refresh(self._move_scrollbar)

    def _move_scrollbar(self) -> None:
        """Updates the scrollbar, even while hidden, or it would come back at its old place."""
        self.vertical_scrollbar.position = self.scroll_y

    def render_lines(self, crop: Region) -> list[Strip]:
        with self._one_width():
            return super().render_lines(crop)

    def render_line(self, y: int) -> Strip:
        drawn = self._on_screen[y] = self._to_draw(self.top + y)
        return self.strip_of(*drawn, self.width)

    def move(self, rows: int) -> None:
        self.scroll_to_row(self.top + rows)

    def action_scroll_down(self) -> None:
        self.move(1)

    def action_scroll_up(self) -> None:
        self.move(-1)

    def action_page_down(self) -> None:
        self.move(max(2, self.height // 2))

    def action_page_up(self) -> None:
        self.move(-max(2, self.height // 2))

    def action_scroll_home(self) -> None:
        self.move(-self.virtual_size.height - 2)

    def action_scroll_end(self) -> None:
        self.move(self.virtual_size.height + 2)


class CursorView(LineView):
    """Rows with a cursor that holds a key and not a position, so new content never moves it to another row."""

    CLICKS_TO_CHOOSE = 2

    @dataclass
    class Moved(Message):
        """The user moved the cursor."""

        view: "CursorView"

    @dataclass
    class Chosen(Message):
        view: "CursorView"
        row: Row

    def __init__(self, *, classes: str = "") -> None:
        super().__init__(classes=classes)
        self.rows: Sequence[Row] = ()
        self.cursor: Hashable | None = None
        # In place of `Moved`, for what must be drawn in the same frame as the cursor.
        self.when_moved: Callable[[Hashable | None], None] | None = None
        self._first_row: dict[Hashable, int] = {}
        # By (row, width, whether it has the cursor's edge), until new rows are shown.
        self._texts: dict[tuple[int, int, bool], Content] = {}

    @property
    def current(self) -> Row | None:
        return self.rows[self._first_row[self.cursor]] if self.cursor in self._first_row else None

    def holds(self, key: Hashable | None) -> bool:
        return key in self._first_row

    def show(self, rows: Sequence[Row]) -> None:
        """Shows these rows. When rows are added or removed above the cursor, the view scrolls with it."""
        before = self._first_row.get(self.cursor)
        was_in_view = before is not None and self.top <= before < self.top + self.height
        self.rows, self._texts = rows, {}
        self._first_row = {row.key: index for index, row in reversed(list(enumerate(rows))) if row.key is not None}
        self.set_length(len(rows))
        if was_in_view and before is not None and self._first_row.get(self.cursor, before) != before:
            if self.top:
                self.scroll_to_row(self.top + self._first_row[self.cursor] - before)
            self.call_after_refresh(self.reveal)

    def point_at(self, key: Hashable | None) -> None:
        self.cursor = key
        self.reveal()
        top, rows = self.top, self.rows
        lit = [y for y, (_, background) in self._on_screen.items() if background]
        self.repaint([*lit, *(y for y in self._on_screen if top + y < len(rows) and rows[top + y].key == key)])

    def point_at_first(self) -> None:
        self.point_at(next((row.key for row in self.rows if row.key is not None), None))

    def reveal(self) -> None:
        if (first := self._first_row.get(self.cursor)) is not None and self.height:
            length = 1
            while first + length < len(self.rows) and self.rows[first + length].key == self.cursor:
                length += 1
            if first < self.top or first + length > self.top + self.height:
                region = Region(0, first, 1, length)
                self.scroll_to_region(region, animate=False, immediate=True, force=True, x_axis=False)

    def text_at(self, index: int) -> Content:
        return self.rows[index].shown

    @property
    def _is_active(self) -> bool:
        """Whether to draw the cursor as active.

        A list that cannot take the focus is steered from the input beside it.
        """
        return self.has_focus or not self.can_focus

    def _is_current(self, index: int) -> bool:
        return self.cursor is not None and self.rows[index].key == self.cursor

    def content_at(self, index: int) -> Content:
        edged = self._is_current(index) and self._is_active
        if (place := (index, self.width, edged)) not in self._texts:
            self._texts[place] = joined(_EDGE if edged else _NO_EDGE, self.text_at(index))
        return self._texts[place]

    def background_at(self, index: int) -> str:
        return "" if not self._is_current(index) else SELECTED if self._is_active else SELECTED_BLURRED

    def next_stop(self, rows: int) -> int | None:
        """The first selectable row at least `rows` rows away, or else the last one in that direction."""
        start = self._first_row.get(self.cursor, self.top - 1)
        ahead = [stop for stop in sorted(self._first_row.values(), reverse=rows < 0) if (stop - start) * rows > 0]
        return next((stop for stop in ahead if abs(stop - start) >= abs(rows)), ahead[-1] if ahead else None)

    def move(self, rows: int) -> None:
        if (stop := self.next_stop(rows)) is not None:
            self.point_at(self.rows[stop].key)
            self.moved()

    def moved(self) -> None:
        self.when_moved(self.cursor) if self.when_moved else self.post_message(self.Moved(self))

    def choose(self) -> None:
        if row := self.current:
            self.post_message(self.Chosen(self, row))

    def on_click(self, event: events.Click) -> None:
        offset = event.get_content_offset(self)
        index = self.top + offset.y if offset else len(self.rows)
        if index < len(self.rows) and self.rows[index].key is not None:
            self.point_at(self.rows[index].key)
            self.moved()
            if event.chain >= self.CLICKS_TO_CHOOSE:
                self.choose()

    def on_focus(self) -> None:
        self.refresh()

    def on_blur(self) -> None:
        self.refresh()


class SheetView(CursorView):
    """Shows a `Sheet`. Only some of its rows are selectable, so moving scrolls through the text between them."""

    CLICKS_TO_CHOOSE = 1
    WIDEST = 140

    def __init__(self, *, classes: str = "") -> None:
        super().__init__(classes=classes)
        self._draw: Callable[[Sheet], None] = lambda _sheet: None
        self._now, self._pointing = 0.0, False
        self.key_of: Callable[[str], str] = lambda _name: ""

    def draw(self, draw: Callable[[Sheet], None], now: float = 0.0, *, pointing: bool = False) -> None:
        """Draws the sheet. With `pointing`, the cursor starts on the first visible selectable row."""
        self._draw, self._now, self._pointing = draw, now, pointing
        if not self.width:  # it is drawn once it has a size
            return
        sheet = Sheet(min(self.WIDEST, self.width - 2), now, self.key_of)
        draw(sheet)
        # Until the lead focuses this view, the cursor moves to a claim that arrives above it.
        if pointing and (self.cursor is None or self.screen.focused is not self):
            in_sight = sheet.rows[self.top : self.top + self.height]
            self.cursor = next((row.key for row in in_sight if row.key is not None), None)
        self.show(sheet.rows)

    def on_resize(self) -> None:
        self.draw(self._draw, self._now, pointing=self._pointing)

    def background_at(self, index: int) -> str:
        return super().background_at(index) if self.has_focus else ""

    def move(self, rows: int) -> None:
        stop = self.next_stop(rows)
        if abs(rows) > 1 or stop is None or not self.top - 1 <= stop <= self.top + self.height:
            self.scroll_to_row(self.top + rows)
        if stop is not None and self.top - 1 <= stop <= self.top + self.height:
            super().move(rows)
