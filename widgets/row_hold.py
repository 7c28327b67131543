"""When a list must keep its rows where they are, because the lead may be aiming at one."""

from collections.abc import Callable
from enum import Enum, auto


class Aim(Enum):
    POINTER_ON_QUEUE = auto()
    POINTER_ON_WORK = auto()
    CURSOR_IN_QUEUE = auto()


# Seconds after the last movement. A terminal does not say when the pointer leaves its window, so each must end.
# A still queue hides nothing, since new rows join its end; a still work list does.
_PATIENCE = {Aim.POINTER_ON_QUEUE: 30.0, Aim.POINTER_ON_WORK: 5.0, Aim.CURSOR_IN_QUEUE: 5.0}


class RowHold:
    def __init__(self, clock: Callable[[], float]) -> None:
        self._clock = clock
        self._aim: Aim | None = None
        self._since = 0.0
        self._first_check = True

    @property
    def aim(self) -> Aim | None:
        """The first check changes the most, so no aim lapses before it ends."""
        if self._aim and (self._first_check or self._clock() - self._since < _PATIENCE[self._aim]):
            return self._aim
        return None

    def take(self, aim: Aim | None) -> None:
        self._aim, self._since = aim, self._clock()

    def checked(self) -> None:
        if self._first_check:
            self._first_check, self._since = False, self._clock()
