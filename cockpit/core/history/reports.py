"""Reading the history back. These raise `StoreError`."""

from collections.abc import Sequence

from harness_cockpit.cockpit.core.desk import Desk
from harness_cockpit.cockpit.core.history.chronicler import FIRST_LOOK_SECONDS, Chronicler
from harness_cockpit.cockpit.workspace.annals import Annals
from harness_cockpit.models.board import Board
from harness_cockpit.models.history.events import Event
from harness_cockpit.models.history.summary import Summary
from harness_cockpit.models.log import LogEntry


def actions_of(desk: Desk) -> list[LogEntry]:
    return sorted(
        (entry for reader in desk.readers for entry in reader.workspace.store.log()), key=lambda entry: entry.at
    )


def all_events(desk: Desk) -> list[Event]:
    """What happened, and what the lead did."""
    happened = (event for each in desk.opened for event in Annals(each.first.workspace.store).events())
    return [*happened, *map(Event.of_action, actions_of(desk))]


def since_last_look(chroniclers: Sequence[Chronicler], board: Board, now: float) -> Summary:
    looks = [chronicler.last_look() for chronicler in chroniclers]
    events = [
        event
        for each, look in zip(chroniclers, looks, strict=True)
        for event in each.annals.events(look[1] if look else 0)
    ]
    starts = [*(look[0] for look in looks if look)] or [now - FIRST_LOOK_SECONDS, *(each.order[0] for each in events)]
    return Summary.of(events, board, min(starts), first_look=not any(looks))
