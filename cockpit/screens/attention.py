"""Telling a lead who is looking elsewhere: the terminal's title, the bell, the desktop, and their own command."""

import threading
from typing import Any

from textual.app import App

from ...models.board import Board, Key
from ...models.remote.rows import remote_detail
from ...models.settings import Alerts
from ...models.wording import clean, listed
from ..core.history.alert_runner import AlertRunner
from ..core.history.observer import News
from ..workspace.notices import notification_sequence, notify_desktop

_KEEP_TITLE, _RESTORE_TITLE = "\x1b[22;0t", "\x1b[23;0t"
_MOST_NOTIFICATIONS = 3


class Attention:
    def __init__(self, app: App[Any], settings: Alerts) -> None:
        self._app, self._settings, self._title = app, settings, ""
        self._needs_there: dict[Key, str | None] = {}
        self._alert_runner = AlertRunner(
            settings.command, lambda text: app.notify(clean(text), severity="warning", markup=False)
        )

    def _write(self, sequence: str) -> None:
        if (driver := self._app._driver) and not self._app.is_headless:
            driver.write(sequence)

    def show_count(self, board: Board) -> None:
        title = f"({len(board.queue)}) cockpit" if board.queue else "cockpit"
        if self._settings.title and title != self._title:
            self._write(_KEEP_TITLE * (not self._title) + f"\x1b]2;{title}\x07")
            self._title = title

    def leave(self) -> None:
        """Restores the terminal's title. A terminal with no title stack is left with an empty one."""
        if self._title:
            self._write(f"\x1b]2;\x07{_RESTORE_TITLE}")

    def tell(self, news: News) -> None:
        self._alert_runner.send(news.own)
        calls = [*news.borne_out, *news.calls(news.events)]
        self._call({news.board.name_of(event.key, event.title): event.text for event in reversed(calls)})

    def tell_of_machines(self, board: Board) -> None:
        """Their events are recorded over there, so a new need is found by comparing boards. The first is not news."""
        live = [item for item in board.items if (detail := remote_detail(item)) and not detail.offline]
        known, needs = self._needs_there, {item.key: item.need.gist if item.need else None for item in live}
        heard = {key.root for key in known}
        new = (i for i in live if i.key.root in heard and needs[i.key] != known.get(i.key))
        self._call({board.name_of(item.key): item.need.reason for item in new if item.need})
        self._needs_there = known | needs

    def _call(self, said: dict[str, str]) -> None:
        if len(said) > _MOST_NOTIFICATIONS:
            said = {f"{len(said)} items need you": listed(list(said), 6)}
        if said and self._settings.bell:
            self._app.bell()
        if said and self._settings.desktop and not self._app.is_headless:
            threading.Thread(target=self._notify, args=(said,), name="desktop", daemon=True).start()

    def _notify(self, said: dict[str, str]) -> None:
        for title, text in said.items():
            if not notify_desktop(title, text):
                self._app.call_later(self._write, notification_sequence(title, text))
