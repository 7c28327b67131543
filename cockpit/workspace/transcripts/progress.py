"""Tells a caller what share of the bytes has been read."""

from collections.abc import Callable

Progress = Callable[[float], None]
_SMALLEST_STEP = 0.01


class ProgressMeter:
    def __init__(self, progress: Progress | None, total: int) -> None:
        self._progress = progress if total else None
        self._total = total
        self._done = self._left_in_file = 0
        self._told = 0.0

    def begin(self, size: int) -> None:
        """Starts a file of `size` bytes. The rest of the previous file counts as done."""
        self.advance(self._left_in_file)
        self._left_in_file = size

    def advance(self, size: int) -> None:
        # A file may have grown, or be compressed.
        size = min(size, self._left_in_file)
        self._left_in_file -= size
        self._done += size
        if self._progress and size:
            share = min(1.0, self._done / self._total)
            if share - self._told >= _SMALLEST_STEP or self._told < share == 1.0:
                self._told = share
                self._progress(share)

    def finish(self) -> None:
        self.begin(0)
