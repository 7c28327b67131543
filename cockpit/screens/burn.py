"""The burn view."""

from functools import partial
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import BindingType
from textual.containers import Horizontal
from textual.widget import Widget

from ...models.accounts import Account, accounts_of
from ...models.board import Board, Item
from ...models.burn import Burn
from ...widgets.bars import LimitsBar, TopBar
from ...widgets.burn.account import TranscriptLink, draw_account, draw_total
from ...widgets.burn.accounts import TOTAL, AccountList, key_of
from ...widgets.ink import ink, joined
from ...widgets.lines import CursorView, SheetView
from ..core.backend import Backend
from .full_screen import ListScreen
from .keys import bindings
from .transcript import TranscriptScreen

_AGE_SECONDS = 20


def _account_of(session: Item, burn: Burn) -> Account:
    """A session's account, for display only: the total already counts it as the lead's."""
    return Account(session.title, [each for dispatch in burn.dispatches for each in dispatch.usage], burn, session)


class BurnScreen(ListScreen[None]):
    BINDINGS: ClassVar[list[BindingType]] = [*bindings("burn")]
    AUTO_FOCUS = "AccountList"

    def __init__(self, backend: Backend, board: Board, selected: Item | None) -> None:
        super().__init__(backend)
        self._board, self._asked_for = board, selected and selected.key
        self._accounts: list[Account] = []
        self._sessions: list[Account] = []
        self._top, self._limits = TopBar(read_only=backend.read_only), LimitsBar()
        self._list, self._sheet = AccountList(), SheetView(classes="pane")
        self._sheet.key_of = lambda name: self.keys[name].shown_keys[0]
        self._list.cursor = selected.key if selected and selected.burn else TOTAL

    def compose(self) -> ComposeResult:
        yield from (self._top, Horizontal(self._list, self._sheet, classes="panes"), self._limits, self.key_bar)

    def on_mount(self) -> None:
        self.show_hints(self.keys["open"].hint(), self.keys["next_pane"].hint())
        self.follow(self._board)
        self.call_after_refresh(self._list.reveal)
        self.set_interval(_AGE_SECONDS, self._draw)

    @property
    def panes(self) -> tuple[Widget, Widget]:
        return self._list, self._sheet

    def follow(self, board: Board) -> None:
        self._board, self._accounts = board, accounts_of(board.unfolded)
        self._top.update(board)
        self._limits.update(board)
        shown = (item for item in board.items if item.is_session and (not item.finished or item.key == self._asked_for))
        self._sessions = [_account_of(item, item.burn) for item in shown if item.burn]
        self._list.update(self._accounts, self._sessions)
        self._draw()

    def _draw(self) -> None:
        account = next((each for each in (*self._accounts, *self._sessions) if key_of(each) == self._list.cursor), None)
        item = account.item if account else None
        title = "" if item is None else item.label if item.is_session else item.own_title
        self._sheet.border_title = joined(ink(account.name if account else "Total"), title, gap="  ")
        self._sheet.draw(
            partial(draw_account, account) if account else partial(draw_total, self._accounts), self.backend.clock()
        )

    def on_cursor_view_moved(self, event: CursorView.Moved) -> None:
        if event.view is self._list:
            self._sheet.point_at(None)
            self._sheet.scroll_to_row(0)
            self._draw()

    def on_cursor_view_chosen(self, event: CursorView.Chosen) -> None:
        if isinstance(event.row.target, TranscriptLink):
            self.app.push_screen(TranscriptScreen(event.row.target))
        else:
            self.action_next_pane()

    def action_open(self) -> None:
        """Opens the row, or first moves to the dispatches, which a small terminal hides below the plot."""
        self._sheet.point_at_first() if self._sheet.has_focus and not self._sheet.current else super().action_open()

    def action_burn(self) -> None:
        self.dismiss(None)
