"""Ends all that a command started, even what has left its process group or outlived its parent."""

import os
import signal
import sys
import time
from contextlib import suppress

import psutil

# An environment variable with a unique value for each run, which all its processes inherit.
RUN_MARK = "COCKPIT_RUN"
_GRACE_SECONDS, _MOST_SECONDS = 1.0, 5.0


def _started_by(leader: int | None, mark: str) -> set[psutil.Process]:
    found = set()
    for process in psutil.process_iter():
        with suppress(psutil.Error, OSError):
            ours = os.getsid(process.pid) == leader or process.environ().get(RUN_MARK) == mark
            if ours and process not in found:
                found |= {process, *process.children(recursive=True)}
    return found


def _is_alive(process: psutil.Process) -> bool:
    with suppress(psutil.Error):
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    return False


def end_processes(leader: int | None, mark: str) -> None:
    """Ends the processes of session `leader` or with this mark.

    Lists them again after each signal, as they may fork.
    """
    began, asked = time.monotonic(), set[psutil.Process]()
    while alive := set(filter(_is_alive, asked | _started_by(leader, mark))):
        waited = time.monotonic() - began
        if waited > _MOST_SECONDS:  # another user's, or stuck in the kernel
            return
        for process in alive if waited > _GRACE_SECONDS else alive - asked:
            with suppress(psutil.Error):
                process.send_signal(signal.SIGKILL if waited > _GRACE_SECONDS else signal.SIGTERM)
        asked |= alive
        time.sleep(0.02)


def kill_with_children(process_id: int) -> None:
    family = []
    with suppress(psutil.Error):
        family.append(psutil.Process(process_id))
        family += family[0].children(recursive=True)
    for process in family:
        with suppress(psutil.Error):
            process.kill()


if __name__ == "__main__":  # after a kill, with a run's mark, and its leader if it had one by then
    end_processes(next(map(int, sys.argv[2:]), None), sys.argv[1])
