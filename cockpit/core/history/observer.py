"""Records a live board's events on its own thread, and delivers them as `News`."""

import threading
from collections.abc import Callable, Sequence
from contextlib import suppress
from itertools import chain
from typing import NamedTuple

from ....models.board import Board
from ....models.history.events import Event
from ....models.history.summary import HistorySummary
from ...workspace.store import StoreError
from ..backend import Backend
from .event_recorder import HEARTBEAT_SECONDS, EventRecorder
from .reports import since_last_look

# A file is often caught half written, and agents write in bursts.
_REST_SECONDS = 0.3
# Limits the wait: under constant writes, the evidence never catches up.
_MOST_RESTS = 15


class News(NamedTuple):
    board: Board
    # The new events, whichever cockpit recorded them.
    events: list[Event]
    # The events whose alert command this cockpit runs. Each event goes to only one cockpit.
    own: list[Event]
    # Set only on the first `News`.
    summary: HistorySummary | None = None
    # Events delivered earlier, which this board is the first to show.
    borne_out: Sequence[Event] = ()

    def calls(self, events: list[Event]) -> list[Event]:
        """The events that need a person now. Empty for the first `News`, whose summary covers them."""
        waiting = {item.key for item in self.board.queue}
        return [] if self.summary else [event for event in events if event.kind.needs_you and event.key in waiting]


class Observer:
    """Records events from live boards. With `looking`, a person sees the board, so this time counts as seen.

    Without `alerting` it claims no event, and so leaves each to a cockpit that runs the alert command.
    """

    def __init__(
        self, backend: Backend, deliver: Callable[[News], object], *, looking: bool, alerting: bool = True
    ) -> None:
        self._backend, self._deliver, self._looking, self._alerting = backend, deliver, looking, alerting
        self._recorders = [EventRecorder(checkouts, backend.owner) for checkouts in backend.opened]
        self._told: dict[EventRecorder, int] = {}
        # Events needing a person that another process recorded before this board showed them: git is read at intervals.
        self._early: dict[EventRecorder, list[Event]] = {}
        self._looked = 0.0
        self._board: Board | None = None
        self._woken, self._stop = threading.Event(), threading.Event()
        self._thread = threading.Thread(target=self._run, name="history", daemon=True)

    def start(self) -> None:
        self._thread.start()

    def offer(self, board: Board) -> None:
        self._board = board
        self._woken.set()

    def wake(self) -> None:
        """Makes the observer check for events that another cockpit may have recorded."""
        self._woken.set()

    def stop(self) -> None:
        self._stop.set()
        self._woken.set()
        if self._thread.is_alive():
            self._thread.join(2.0)

    def _run(self) -> None:
        rests = 0
        while not self._stop.is_set():
            self._woken.wait(HEARTBEAT_SECONDS)
            self._woken.clear()
            self._stop.wait(_REST_SECONDS * bool(self._told))
            board, rests = self._board, rests + 1
            if board and (all(each.settled for each in board.repositories) or (self._told and rests > _MOST_RESTS)):
                rests = 0
                with suppress(StoreError):  # the board already reports the store's failure
                    self._observe(board)
        with suppress(StoreError):
            for recorder in () if self._backend.remote else self._told:
                recorder.note_watched(self._backend.clock())
            self._note_look(self._backend.clock())

    def _observe(self, board: Board) -> None:
        now, first = self._backend.clock(), not self._told
        told = self._told or {recorder: recorder.history_store.last_id() for recorder in self._recorders}
        # A viewer runs no alert command, and leaves the recording to the server.
        recording = () if self._backend.remote else self._recorders
        if not all(recorder.can_record(board) for recorder in recording):
            return
        for recorder in recording:
            recorder.record(board, now)
        summary = since_last_look(self._recorders, board, now) if first else None
        fresh = {recorder: recorder.history_store.events(last) for recorder, last in told.items()}
        events = sorted((event for each in fresh.values() for event in each), key=lambda event: event.order)
        news, overtaken = News(board, events, [], summary), {event.key for event in events}
        early = {each: [e for e in self._early.get(each, ()) if e.key not in overtaken] for each in fresh}
        untold = {each: early[each] + fresh[each] for each in fresh}
        # Not just those recorded here: `status` and `log` record too, and run no alert command.
        claiming = recording if self._alerting else ()
        own = [event for recorder in claiming for event in recorder.history_store.claim(news.calls(untold[recorder]))]
        waiting = {item.key for item in board.queue}
        for recorder in () if first else untold:
            self._early[recorder] = [e for e in untold[recorder] if e.kind.needs_you and e.key not in waiting]
        self._told = {recorder: new[-1].id if new else told[recorder] for recorder, new in fresh.items()}
        self._deliver(news._replace(own=own, borne_out=news.calls([*chain(*early.values())])))
        if events or now - self._looked >= HEARTBEAT_SECONDS:
            self._note_look(now)

    def _note_look(self, now: float) -> None:
        for recorder, last in self._told.items() if self._looking else ():
            recorder.note_look(now, last)
        self._looked = now
