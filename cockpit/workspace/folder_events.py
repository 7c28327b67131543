"""What the system says has happened in a set of folders, in batches."""

import os
import select
import sys
import threading
import time
import weakref
from collections.abc import Collection, Iterator
from contextlib import suppress
from errno import ENOSPC
from pathlib import Path

# A batch ends after so much quiet, so that a file is seldom read between a writer's truncating and its writing.
_QUIET_MS, _LONGEST_BATCH_MS = 5, 50
_POLL_MS = 12


class Interruption(threading.Event):
    """An event that can also end a wait on descriptors."""

    def __init__(self) -> None:
        super().__init__()
        self._out, self._in = os.pipe()
        for end in (self._out, self._in):
            os.set_blocking(end, False)
            weakref.finalize(self, os.close, end).atexit = False

    def fileno(self) -> int:
        return self._out

    def set(self) -> None:
        super().set()
        with suppress(BlockingIOError):
            os.write(self._in, b".")

    def clear(self) -> None:
        super().clear()
        with suppress(BlockingIOError):
            os.read(self._out, 2**16)


def from_inotify(folders: Collection[Path], until: Interruption) -> Iterator[set[Path]]:
    from inotify_simple import INotify, flags

    entries = flags.CREATE | flags.DELETE | flags.MOVED_FROM | flags.MOVED_TO | flags.MODIFY | flags.ATTRIB
    with INotify() as inotify:
        try:
            watched = {inotify.add_watch(each, entries | flags.DELETE_SELF | flags.MOVE_SELF): each for each in folders}
        except OSError as problem:
            if problem.errno == ENOSPC:  # which would read as a full disk
                raise OSError("the system's limit on inotify watches is reached") from None
            raise
        waiting = select.poll()
        for source in (inotify, until):
            waiting.register(source, select.POLLIN)
        yield set()
        while waiting.poll() and not until.is_set():
            batch, deadline = set[Path](), time.monotonic() + _LONGEST_BATCH_MS / 1000
            while time.monotonic() < deadline and (events := inotify.read(_QUIET_MS)):
                for watch, name in {(event.wd, event.name) for event in events}:
                    # An event without a watch says that events were lost.
                    batch.update([watched[watch] / name] if watch in watched else folders)
            yield batch


def from_watchfiles(folders: Collection[Path], until: Interruption) -> Iterator[set[Path]]:
    import watchfiles

    changes = watchfiles.watch(
        *folders,
        watch_filter=None,
        recursive=False,
        debounce=_LONGEST_BATCH_MS,
        step=_POLL_MS,
        rust_timeout=100,
        yield_on_timeout=True,
        stop_event=until,
        # Told to ignore a denied folder, it would also keep quiet when the system has no watches left.
        ignore_permission_denied=False,
        raise_interrupt=False,
    )
    for batch in changes:
        yield {Path(path) for _, path in batch}


# Both give a first batch as soon as the watch stands. watchfiles looks for events in a loop, which costs an idle
# cockpit 0.4% of a core and each write 20 ms, so it serves only where there is no inotify.
batches = from_inotify if sys.platform == "linux" else from_watchfiles
