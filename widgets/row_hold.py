"""Decides when a list keeps its rows in place, because the lead may be about to select one."""

from collections.abc import Callable
from enum import Enum, auto


class Aim(Enum):
    POINTER_ON_QUEUE = auto()
    POINTER_ON_WORK = auto()
    CURSOR_IN_QUEUE = auto()


# Seconds after the last movement. A terminal does not report the pointer leaving its window, so each hold must expire.
# A held queue hides nothing, since new rows join its end; a held work list does.
_PATIENCE = {Aim.POINTER_ON_QUEUE: 30.0, Aim.POINTER_ON_WORK: 5.0, Aim.CURSOR_IN_QUEUE: 5.0}


class RowHold:
    def __init__(self, clock: Callable[[], float]) -> None:
        self._clock = clock
        self._aim: Aim | None = None
        self._since = 0.0
        self._first_check = True

    @property
    def aim(self) -> Aim | None:
        """What is holding the rows, if anything. No hold expires during the first check, which changes the most."""
        if self._aim and (self._first_check or self._clock() - self._since < _PATIENCE[self._aim]):
            return self._aim
        return None

    def take(self, aim: Aim | None) -> None:
        self._aim, self._since = aim, self._clock()

    def checked(self) -> None:
        if self._first_check:
            self._first_check, self._since = False, self._clock()
