"""The Textual application: wiring only."""

import os
import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from textual import events, on
from textual.app import App
from textual.filter import LineFilter
from textual.message import Message

from ..models.board import Board
from ..models.remote.rows import each_root_once
from ..models.settings import Alerts
from ..models.wording import clean
from ..themes import NAMES, NO_COLOUR_STYLESHEET, STYLESHEET, built_in
from ..widgets.board_panes import BoardPanes
from ..widgets.no_colour import NoColour
from ..widgets.theme import textual_theme
from .core.backend import Backend
from .core.history.observer import News, Observer
from .core.live.board import LiveBoard
from .core.live.burn_alerts import BurnAlerts
from .core.reading.boards import merged
from .screens.attention import Attention
from .screens.base import Movable, tell
from .screens.board import BoardScreen
from .screens.keyboard import Keyboard
from .screens.keys import Keymap
from .screens.paired import PositionChanged
from .screens.pairing import Pairing
from .screens.visits import Visit
from .workspace.clipboard import copy_sequence, copy_through_tmux
from .workspace.locations import Locations
from .workspace.settings import load_themes

if TYPE_CHECKING:
    from .core.remote.machine import Machine

_MOST_ALERTS, _FIRST_BOARD_SECONDS = 5, 0.3
# A browser viewer's cockpit runs on the lead's machine, so it must not alert there.
_SILENT = Alerts.model_construct(desktop=False, title=False)


def _machines(backend: Backend, changed: Callable[[], None]) -> "list[Machine]":
    if not backend.machines:
        return []
    from .core.remote.machine import Machine

    return [Machine(address, changed) for address in backend.machines]


class CockpitApp(App[str]):
    TITLE = "cockpit"
    ENABLE_COMMAND_PALETTE = False

    @dataclass
    class BoardRead(Message):
        board: Board
        alerts: list[str]

    @dataclass
    class NewsCame(Message):
        news: News

    def __init__(
        self,
        backend: Backend,
        theme: str = "",
        once_shown: Callable[[], None] = lambda: None,
        opens_on: str = "",
        visit: Visit | None = None,
    ) -> None:
        plain = bool(os.environ.get("NO_COLOR"))
        super().__init__(css_path=[STYLESHEET, *[NO_COLOUR_STYLESHEET] * plain])
        self.no_color = plain
        self._once_shown, self._opens_on, self._visit = once_shown, opens_on, visit
        self.animation_level = "none"
        self.keys = Keymap(backend.settings.keys)
        self._themes = load_themes(backend.readers[0].workspace.locations if backend.opened else Locations.of_user())
        for name, colours in self._themes.items():
            self.register_theme(textual_theme(name, colours))
        self._line_filters = [NoColour(self._themes[NAMES[0]])] * self.no_color
        self.theme = NAMES[0] if self.no_color else theme or backend.settings.theme
        self._styled_for = self.theme
        self.stylesheet.set_variables(self.get_css_variables())
        self._newest: Board | None = None
        self._has_board = threading.Event()
        self._live = LiveBoard(backend, self._deliver)
        self._own, self._joining = Board.model_construct(), threading.Lock()
        self._machines = _machines(backend, self._join)
        self._backend, self._alerts = backend, BurnAlerts(backend)
        self._observer = Observer(
            backend, lambda news: self.post_message(self.NewsCame(news)), looking=not backend.remote
        )
        self._attention = Attention(self, _SILENT if backend.remote else backend.settings.alerts)
        self.keyboard = Keyboard(self, super().on_event)

    def get_line_filters(self) -> Sequence[LineFilter]:
        """Omits Textual's default filter, which would scan every line of every frame for ANSI colours."""
        return self._line_filters

    def refresh_css(self, animate: bool = True) -> None:
        """Refreshes only when the theme has changed; Textual would parse the stylesheet again at start-up."""
        if self.theme != self._styled_for:
            self._styled_for = self.theme
            super().refresh_css(animate)

    def get_theme_variable_defaults(self) -> dict[str, str]:
        return textual_theme(NAMES[0], built_in()[NAMES[0]]).variables

    def action_next_theme(self) -> None:
        names = [self.theme] if self.no_color else list(self._themes)
        self.theme = names[(names.index(self.theme) + 1) % len(names)]
        tell(self, "NO_COLOR is set, so there are no themes." if self.no_color else f"Theme: {self.theme}")

    def copy_to_clipboard(self, text: str) -> None:
        self._clipboard = text
        if self._driver and not self.is_headless:
            self._driver.write(copy_sequence(text))
            if not self._backend.remote:
                copy_through_tmux(text)

    def on_load(self) -> None:
        """The first frame waits a moment for a board, so that the screen is laid out once and not twice."""
        self._live.shown.clear()
        self._live.start()
        for machine in self._machines:
            machine.start()
        if not self._backend.opened:
            self._join()
        self._has_board.wait(_FIRST_BOARD_SECONDS)

    def get_default_screen(self) -> BoardScreen:
        self.board_screen = BoardScreen(self._backend, self._reread, self._newest, self._visit)
        self.board_screen.panes.opens_on = self._opens_on
        self.board_screen.bulk.on_result = self._live.reread_reviews
        self._pairing = Pairing(self, self._backend, self.board_screen)
        return self.board_screen

    def on_mount(self) -> None:
        self.run_worker(self.keyboard.run(), group="keyboard")

    def _start_the_rest(self) -> None:
        """Starts the work that the first frame does not need."""
        if self.is_running and not self._live.shown.is_set():
            self._once_shown()
            self._live.shown.set()
            self._pairing.start(self._live.watcher, self._read_news)
            self._observer.start()

    def _reread(self) -> None:
        self._live.refresh()
        for machine in self._machines:
            machine.try_now()

    def _read_news(self) -> None:
        self._observer.wake()
        self._live.reread_reviews()

    async def on_event(self, event: events.Event) -> None:
        if isinstance(event, events.Key | events.Paste) and not event.is_forwarded:
            # Keys typed while a visit opens would act on some other row.
            if not self.board_screen.visit:
                self.keyboard.waiting.put_nowait(event)
        else:
            await super().on_event(event)

    def on_unmount(self) -> None:
        self._attention.leave()
        self.board_screen.bulk.close()
        for machine in self._machines:
            machine.stop()
        self._live.stop()
        self._observer.stop()
        self._pairing.stop()

    @on(BoardPanes.Changed)
    @on(PositionChanged)
    def _catch_up(self) -> None:
        self._pairing.catch_up()

    def on_follow_asked(self) -> None:
        self._pairing.follow_next()

    def _deliver(self, board: Board) -> None:
        self._own = board
        self._observer.offer(board)
        self._join(self._alerts.new(board))

    def _join(self, alerts: Sequence[str] = ()) -> None:
        """Shows this machine's board and the others' as one."""
        with self._joining:
            own, others = self._own, each_root_once(machine.board for machine in self._machines)
            self._newest = board = merged([own, *others], own.watch_trouble) if others else own
            self._has_board.set()
            self.post_message(self.BoardRead(board, list(alerts)))

    def on_cockpit_app_board_read(self, message: BoardRead) -> None:
        if message.alerts:
            if self._backend.settings.alerts.bell:
                self.bell()
            self.notify(clean("\n".join(message.alerts[:_MOST_ALERTS])), severity="warning", timeout=8, markup=False)
        if not self.board_screen.is_mounted:  # it was made without this board, and no other may follow
            self.board_screen.call_later(self.post_message, self.BoardRead(message.board, []))
            return
        # A board that is already out of date is skipped, so a busy screen never falls behind.
        if message.board is self._newest:
            self._attention.show_count(message.board)
            if self._machines:
                self._attention.tell_of_machines(message.board)
            for screen in self.screen_stack:
                if isinstance(screen, Movable) and screen.is_mounted:
                    screen.follow(message.board)
            if not self._live.shown.is_set():
                self.board_screen.call_after_refresh(self._start_the_rest)

    def on_cockpit_app_news_came(self, message: NewsCame) -> None:
        self._attention.tell(message.news)
        for screen in self.screen_stack:
            if isinstance(screen, Movable) and screen.is_mounted:
                screen.hear(message.news)
