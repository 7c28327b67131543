"""A repeating job on its own thread, with limits on how much CPU it may use."""

import os
import threading
import time
from collections import deque
from collections.abc import Callable
from functools import partial

from ...workspace.git import one_look
from ..reading.reader import Reader

# Polling takes at most this share of a core, so a costly job is polled less often.
IDLE_SHARE, _LONGEST_CHECK = 0.002, 300.0
# A job that is woken constantly runs at most this share of the time. It may exceed that by this many seconds, so that
# an agent's test run and its reply a moment later are both read at once.
_BUSY_SHARE, _HEAD_START, _LONGEST_REST = 0.2, 3.0, 2.0


def cpu_seconds() -> float:
    """The CPU time used by this thread and by the cockpit's child processes."""
    times = os.times()
    return time.thread_time() + times.children_user + times.children_system


def affordable_pause(cost: float, shortest: float, share: float = IDLE_SHARE) -> float:
    return max(shortest, min(_LONGEST_CHECK, cost / share))


class Job:
    """Runs whenever it is woken, and after `check` seconds if it is not. Many wakes collapse into one run."""

    def __init__(
        self,
        reader: Reader,
        job: Callable[[], None],
        check: float,
        rest: float,
        stop: threading.Event,
        *,
        each_minute: bool = False,
        share: float = IDLE_SHARE,
    ) -> None:
        name = job.__name__.lstrip("_")
        # Catch every error: a dead worker would leave a stale board that looks live.
        self._job = partial(reader.guarded, f"keep up ({name})", job)
        self._check, self._rest, self._stop, self._share = check, rest, stop, share
        self._each_minute, self._woken = each_minute, threading.Event()
        self.thread = threading.Thread(target=self._run, name=name, daemon=True)

    def wake(self) -> None:
        self._woken.set()

    def _run(self) -> None:
        # Use the lower of the last two costs, so that one slow run, such as the first, does not delay the next.
        costs, rested_at = deque([0.0], maxlen=2), 0.0
        while True:
            pause = affordable_pause(min(costs), self._check, self._share)
            self._woken.wait(min(pause, 60 - time.time() % 60) if self._each_minute else pause)
            self._woken.clear()
            if self._stop.is_set():
                return
            started, cpu = time.monotonic(), cpu_seconds()
            with one_look():
                self._job()
            costs.append(cpu_seconds() - cpu)
            now = time.monotonic()
            rested_at = min(max(rested_at, started) + (now - started) / _BUSY_SHARE, now + _HEAD_START + _LONGEST_REST)
            self._stop.wait(self._rest and max(self._rest, rested_at - _HEAD_START - now))
