"""Runs the user's alert command for each event, in order, and never holds up the board."""

import threading
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from queue import Full, Queue

from ....models.history.events import Event
from ...workspace.notices import run_alert_command

_MOST_WAITING = 200


class AlertRunner:
    def __init__(self, command: str | Sequence[str], complain: Callable[[str], object]) -> None:
        self._command, self._complain = command, complain
        self._waiting: Queue[Event] = Queue(_MOST_WAITING)
        if command:
            threading.Thread(target=self._run, name="alerts", daemon=True).start()

    def send(self, events: Iterable[Event]) -> None:
        for event in events if self._command else ():
            with suppress(Full):  # a command that hangs must not fill the memory
                self._waiting.put_nowait(event)

    def _run(self) -> None:
        while True:
            if problem := run_alert_command(self._command, self._waiting.get().public()):
                self._complain(f"The alert command failed: {problem}")
