"""What an agent's hooks have recorded, and the lead's messages."""

from collections.abc import Sequence
from typing import NamedTuple

from .kinds import BLOCKED, OF_THE_GATE, STATES, WORKING

# A transcript line may be dated a little after the hook that it led to.
_SLACK_SECONDS = 1.0


class Signal(NamedTuple):
    """One entry of an agent's hook log."""

    at: float
    kind: str
    text: str = ""
    # For the gate: this entry is the first of a turn, and it was made at a hand-back.
    new_turn: bool = False
    handback: bool = False
    # For a delivered message: the (harness, kind, id) of the item that it is about.
    item: Sequence[str] = ()


class Message(NamedTuple):
    item: tuple[str, ...]
    agent: str
    text: str
    # When it was sent, or delivered.
    at: float
    delivered: bool = False

    @property
    def state(self) -> str:
        return "delivered" if self.delivered else "sent"


def known_state(signals: Sequence[Signal], last_active: float) -> Signal | None:
    """What the hooks say that the agent is doing. None if its transcript has gone on since, or they say nothing."""
    last = next((each for each in reversed(signals) if each.kind in (*STATES, BLOCKED)), None)
    if last is None or last.at + _SLACK_SECONDS < last_active:
        return None
    return last._replace(kind=WORKING) if last.kind == BLOCKED else last


def last_of_the_gate(signals: Sequence[Signal]) -> Signal | None:
    return next((each for each in reversed(signals) if each.kind in OF_THE_GATE), None)
