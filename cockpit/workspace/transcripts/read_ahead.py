"""Processes that read transcripts into the cache ahead of a long scan. What they miss, the scan reads itself."""

import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NoReturn

from .cache import Cache
from .listing import Transcript

WORTH_FORKING_BYTES = 16 * 2**20
# The scan reads a larger file itself, and so can show progress inside it.
_LARGEST_FILE_BYTES = 64 * 2**20
# Each adds to the peak memory.
_MOST_PROCESSES = 2
# Fewer writes to the cache mean less waiting for its lock.
_FILES_AT_ONCE = 16


@contextmanager
def reading_ahead(folder: Path, unread: dict[Transcript, int]) -> Iterator[Callable[[Transcript], None]]:
    """Gives a function that waits for a file; call it in the order of `unread`. No `Cache` may be open."""
    pipes: dict[str, int] = {}
    children: list[tuple[int, int]] = []

    def wait_for(transcript: Transcript) -> None:
        if (pipe := pipes.get(transcript.path)) is not None:
            os.read(pipe, 1)

    try:
        with suppress(OSError):
            for share in _shares(unread):
                pipe, signals = os.pipe()
                if (process := os.fork()) == 0:
                    _read_share(folder, share, signals, [pipe, *(other for _, other in children)])
                children.append((process, pipe))
                os.close(signals)
                pipes.update((transcript.path, pipe) for transcript in share)
        yield wait_for
    finally:
        for process, pipe in children:
            os.close(pipe)
            with suppress(OSError):
                os.kill(process, signal.SIGTERM)
                os.waitpid(process, 0)


def _shares(unread: dict[Transcript, int]) -> list[list[Transcript]]:
    # Forking is unsafe beside threads, and beside macOS's system libraries.
    if sys.platform != "linux" or threading.active_count() > 1:
        return []
    sizes = {transcript: size for transcript, size in unread.items() if size <= _LARGEST_FILE_BYTES}
    count = min(len(os.sched_getaffinity(0)), _MOST_PROCESSES, len(sizes))
    if count < 2 or sum(sizes.values()) < WORTH_FORKING_BYTES:
        return []
    shares: list[list[Transcript]] = [[] for _ in range(count)]
    loads = [0] * count
    for transcript, size in sizes.items():
        lightest = loads.index(min(loads))
        shares[lightest].append(transcript)
        loads[lightest] += size
    return shares


def _read_share(folder: Path, share: list[Transcript], signals: int, inherited: list[int]) -> NoReturn:
    """Caches these transcripts in a child process, writing a byte to the pipe for each. Exits if the pipe breaks."""
    try:
        signal.signal(signal.SIGTERM, signal.SIG_DFL)
        for pipe in inherited:
            os.close(pipe)
        with Cache(folder) as cache:
            for first in range(0, len(share), _FILES_AT_ONCE):
                files = share[first : first + _FILES_AT_ONCE]
                cache.fill(files)
                os.write(signals, bytes(len(files)))
    finally:
        os._exit(0)
