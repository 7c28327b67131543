"""The burn view."""

from functools import partial
from typing import ClassVar

from textual import events
from textual.app import ComposeResult
from textual.binding import BindingType
from textual.containers import Horizontal

from harness_cockpit.cockpit.core.desk import Desk
from harness_cockpit.cockpit.screens.base import NARROW, Movable
from harness_cockpit.cockpit.screens.keys import bindings
from harness_cockpit.cockpit.screens.transcript import TranscriptScreen
from harness_cockpit.models.accounts import Account, accounts_of
from harness_cockpit.models.board import Board, Item
from harness_cockpit.widgets.bars import KeyBar, TopBar
from harness_cockpit.widgets.burn.account import Transcribed, draw_account, draw_total
from harness_cockpit.widgets.burn.accounts import TOTAL, AccountList, key_of
from harness_cockpit.widgets.ink import ink, joined
from harness_cockpit.widgets.lines import CursorView, SheetView

_AGE_SECONDS = 20


class BurnScreen(Movable[None]):
    BINDINGS: ClassVar[list[BindingType]] = [*bindings("open", "back", "next_pane", "burn", "quit")]
    AUTO_FOCUS = "AccountList"

    def __init__(self, desk: Desk, board: Board, selected: Item | None) -> None:
        super().__init__()
        self._clock, self._board = desk.clock, board
        self._accounts: list[Account] = []
        self._top, self._key_bar = TopBar(read_only=desk.read_only), KeyBar()
        self._list, self._sheet = AccountList(), SheetView(classes="pane")
        self._sheet.key_of = lambda name: self.keys[name].shown_keys[0]
        self._list.cursor = selected.key if selected and selected.burn else TOTAL

    def compose(self) -> ComposeResult:
        yield from (self._top, Horizontal(self._list, self._sheet, classes="panes"), self._key_bar)

    def on_mount(self) -> None:
        self._key_bar.update([self.keys[name].hint() for name in ("open", "next_pane")], [self.keys["back"].hint()])
        self.follow(self._board)
        self.call_after_refresh(self._list.reveal)
        self.set_interval(_AGE_SECONDS, self._draw)

    def on_resize(self, event: events.Resize) -> None:
        self.set_class(event.size.width < NARROW, "-narrow")

    def follow(self, board: Board) -> None:
        self._board, self._accounts = board, accounts_of(board)
        self._top.update(board)
        self._list.update(self._accounts)
        self._draw()

    def _draw(self) -> None:
        account = next((account for account in self._accounts if key_of(account) == self._list.cursor), None)
        title = account.item.title if account and account.item and account.item.title != account.name else ""
        self._sheet.border_title = joined(ink(account.name if account else "Total"), title, gap="  ")
        self._sheet.draw(
            partial(draw_account, account) if account else partial(draw_total, self._accounts), self._clock()
        )

    def on_cursor_view_moved(self, event: CursorView.Moved) -> None:
        if event.view is self._list:
            self._sheet.point_at(None)
            self._sheet.scroll_to_row(0)
            self._draw()

    def on_cursor_view_chosen(self, event: CursorView.Chosen) -> None:
        if isinstance(event.row.target, Transcribed):
            self.app.push_screen(TranscriptScreen(event.row.target))
        else:
            self.action_next_pane()

    async def on_key_bar_pressed(self, message: KeyBar.Pressed) -> None:
        await self.run_action(message.name)

    def action_open(self) -> None:
        if isinstance(self.focused, CursorView):
            self.focused.choose() if self.focused.current else self.focused.move(1)

    def action_next_pane(self) -> None:
        reading = not self._sheet.has_focus
        self.set_class(reading, "-reading")
        self.set_focus(self._sheet if reading else self._list)

    def action_back(self) -> None:
        self.action_next_pane() if self._sheet.has_focus else self.dismiss(None)

    def action_burn(self) -> None:
        self.dismiss(None)

    def action_quit(self) -> None:
        self.dismiss(None)
