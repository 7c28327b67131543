"""The selected item: its harness's views, then its files, each on a tab."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from functools import partial

from textual.app import ComposeResult
from textual.containers import Vertical
from textual.message import Message

from ..models.board import Item, Journal, Key
from ..models.claims.work import DiffLine
from ..models.findings import Place
from ..models.wording import counted
from .bars import TabBar
from .claims import CLAIMS, draw_pointer, flag_of
from .ink import Ink, entitle, ink, joined
from .lead_review import draw_review
from .lines import LineView, SheetView
from .sheet import Page, Sheet, View
from .text_view import Painter, TextView


def _view_of(page: Page) -> View:
    return View(page.title, lambda item, sheet: page.draw(item, sheet, page.subject))


def _draw_overview(view: View, item: Item, sheet: Sheet) -> None:
    draw_review(item, sheet)
    if view.title != CLAIMS:
        draw_pointer(item, sheet)
    view.draw(item, sheet)


class DetailPane(Vertical):
    @dataclass
    class JournalWanted(Message):
        """Answer with `show_journal`."""

        key: Key
        journal: Journal

    def __init__(self) -> None:
        super().__init__(classes="pane")
        self.tab_bar, self.sheet, self.text = TabBar(), SheetView(), TextView(numbered=True)
        self.item: Item | None = None
        self._views: Sequence[View] = ()
        self._now = 0.0
        # By title, so that moving to the next item stays on the same tab.
        self._tab = self._last_view = ""
        # A file that a finding led to, which is none of the item's journals.
        self._visited: Journal | None = None
        # A part of the item that a row led to, with that row's tab and cursor.
        self._page: tuple[Page, str, Hashable] | None = None
        self._wanted: tuple[Key, Journal] | None = None
        self._shown: tuple[Key, str] | None = None
        self._line_to_mark: int | None = None
        self.text.display = False

    def compose(self) -> ComposeResult:
        yield from (self.tab_bar, self.sheet, self.text)

    @property
    def _tabs(self) -> list[View | Journal]:
        pages = [_view_of(self._page[0])] if self._page else []
        return [*self._views, *pages, *(self.item.journals if self.item else ()), *filter(None, [self._visited])]

    @property
    def shows_claims(self) -> bool:
        return self._last_view == CLAIMS and self.sheet.display

    @property
    def has_tabs(self) -> bool:
        return len(self._tabs) > 1

    @property
    def _active(self) -> int:
        return next((index for index, tab in enumerate(self._tabs) if tab.title == self._tab), 0)

    @property
    def body(self) -> LineView:
        return self.text if self.text.display else self.sheet

    @property
    def place(self) -> Place | None:
        """What is being looked at, for the editor."""
        if self.text.display and self._wanted:
            marked = self.text.marked
            return Place(path=self._wanted[1].path, line=(self.text.top_line if marked is None else marked) + 1)
        target = self.sheet.current.target if self.sheet.has_focus and self.sheet.current else None
        if self._page and self._page[0].title == self._tab:
            target = self._page[0]
        if isinstance(target, DiffLine):
            return Place(path=target.path, line=target.line)
        if isinstance(target, Place | Page):
            return target.place if isinstance(target, Page) else target
        return Place(path=self.item.journals[0].path if self.item.journals else self.item.path) if self.item else None

    def show(self, item: Item, views: Sequence[View], now: float, where: str = "") -> None:
        if self.item is None or self.item.key != item.key:
            self._visited = self._page = None
            self._start_sheet_again()
        self.item, self._views, self._now = item, views, now
        name, aside = (item.title, item.label) if item.is_session else (item.key.id, item.own_title)
        name = f"{where} {name}".strip()
        entitle(self, joined(ink(name, Ink.STRONG), ink(aside, "not bold $foreground"), gap="  "))
        self._draw()

    def show_note(self, title: str, draw: Callable[[Sheet], None], now: float = 0.0) -> None:
        """Shows a note for a row that is not an item."""
        self.item, self._views, self._visited, self._wanted = None, (), None, None
        self._page = None
        self.border_title, self.border_subtitle = ink(title), ""
        self.tab_bar.update([], 0)
        self._bring_forward(self.sheet)
        self.sheet.draw(draw, now)

    def _start_sheet_again(self) -> None:
        self.sheet.point_at(None)
        self.sheet.scroll_to_row(0)

    def _bring_forward(self, view: LineView) -> None:
        other = self.body
        if view is not other:
            view.display = True
            if other.has_focus:
                self.screen.set_focus(view)
            other.display = False

    def _draw(self) -> None:
        if self.item is None:
            return
        tab = self._tabs[self._active]
        self.tab_bar.update([each.title for each in self._tabs], self._active, {CLAIMS: flag_of(self.item)})
        if isinstance(tab, View):
            self._wanted, self._last_view = None, tab.title
            self._bring_forward(self.sheet)
            is_claims = tab.title == CLAIMS
            draw = tab.draw if self._active else partial(_draw_overview, tab)
            self.sheet.draw(partial(draw, self.item), self._now, pointing=is_claims)
        elif self._wanted != (self.item.key, tab):
            self._wanted = (self.item.key, tab)
            if self._shown != (self.item.key, tab.path):
                self._shown = None
                self.text.show([])
            self._bring_forward(self.text)
            # Textual takes the running handler's widget for the sender, and a message never bubbles past its sender.
            self.post_message(self.JournalWanted(self.item.key, tab).set_sender(self))
        self._say_where()

    def show_journal(self, key: Key, journal: Journal, lines: list[str], paint: Painter) -> None:
        """Shows a loaded journal, unless the selection has moved since it was asked for."""
        if self._wanted == (key, journal):
            (self.text.update if self._shown == (key, journal.path) else self.text.show)(lines, paint)
            self._shown = (key, journal.path)
            if self._line_to_mark is not None:
                self.text.mark(self._line_to_mark - 1)
            self._line_to_mark = None
            self._say_where()

    def _say_where(self) -> None:
        if self._wanted is None:
            entitle(self, subtitle=ink(self.item.harness if self.item else ""))
            return
        news = ink(f"↓ {counted(self.text.unseen, 'new line')}" if self.text.unseen else "", Ink.ATTENTION)
        position = f"{self.text.top_line + 1}/{len(self.text.lines)}" if self.text.lines else ""
        self.border_subtitle = joined(news, position, self._wanted[1].path, gap="  ")

    def open_tab(self, index: int) -> None:
        if self.item:
            self._tab, self._line_to_mark = self._tabs[index % len(self._tabs)].title, None
            self._start_sheet_again()
            self._draw()

    def open_view(self, view: View) -> None:
        if view in self._views:
            self.open_tab(self._views.index(view))

    def step_tab(self, step: int) -> None:
        self.open_tab(self._active + step)

    def go_back(self) -> bool:
        """Returns from a file or a page to the view that led there, with its cursor where it was."""
        was_in_file, self._visited = self.text.display, None
        if was_in_file:
            self._tab = self._last_view
            self._draw()
        elif self._page and self._page[0].title == self._tab:
            (_, self._tab, cursor), self._page = self._page, None
            self._draw()
            self.sheet.call_after_refresh(self.sheet.point_at, cursor)
            return True
        return was_in_file

    def open_page(self, page: Page) -> None:
        came_from = self._page[1:] if self._page and self._page[0].title == self._tab else None
        self._page, self._tab = (page, *(came_from or (self._tab, self.sheet.cursor))), page.title
        self._start_sheet_again()
        self._draw()

    def go_to(self, place: Place) -> None:
        if self.item is None:
            return
        journal = next((journal for journal in self.item.journals if journal.path == place.path), None)
        if journal is None:
            journal = self._visited = Journal(title=place.path.rpartition("/")[2], path=place.path, version="")
        self._tab, self._line_to_mark, self._wanted = journal.title, place.line, None
        self._draw()

    def on_tab_bar_picked(self, message: TabBar.Picked) -> None:
        self.open_tab(message.index)

    def on_text_view_scrolled(self) -> None:
        self._say_where()
