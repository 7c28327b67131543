"""Queries over the stored history. They raise `StoreError`."""

from collections.abc import Iterator, Sequence

from ....models.board import Board
from ....models.history.events import Event
from ....models.history.summary import HistorySummary
from ....models.hooks.kinds import OF_THE_GATE
from ....models.log import LogEntry
from ...workspace.history_store import HistoryStore
from ..backend import Backend
from .event_recorder import FIRST_LOOK_SECONDS, EventRecorder


def actions_of(backend: Backend) -> list[LogEntry]:
    return sorted(
        (entry for reader in backend.readers for entry in reader.workspace.store.log()), key=lambda entry: entry.at
    )


def _gate_events(board: Board) -> Iterator[Event]:
    signalled = any(each.signals for i in board.summarised if i.burn for each in i.burn.dispatches)
    for item in (board.unfolded if signalled else board).items:
        own = (*(item.burn.dispatches if item.burn else ()), *((item.work and item.work.agents) or ()))
        for agent in {each.id: each for each in own if each.signals}.values():
            yield from (Event.of_the_gate(item, each) for each in agent.signals if each.kind in OF_THE_GATE)


def all_events(backend: Backend, board: Board) -> list[Event]:
    """The recorded events, the gate's about the board's items, and the lead's actions."""
    happened = (event for each in backend.opened for event in HistoryStore(each.first.workspace.store).events())
    return [
        *happened,
        *{each.id: each for each in _gate_events(board)}.values(),
        *map(Event.of_action, actions_of(backend)),
    ]


def since_last_look(recorders: Sequence[EventRecorder], board: Board, now: float) -> HistorySummary:
    looks = [recorder.last_look() for recorder in recorders]
    events = [
        event
        for each, look in zip(recorders, looks, strict=True)
        for event in each.history_store.events(look[1] if look else 0)
    ]
    starts = [*(look[0] for look in looks if look)] or [now - FIRST_LOOK_SECONDS, *(each.order[0] for each in events)]
    return HistorySummary.of(events, board, min(starts), first_look=not any(looks))
