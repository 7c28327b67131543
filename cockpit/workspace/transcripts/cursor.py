"""How far a transcript has been read, and reading on from there."""

import os
import time
import zlib
from collections.abc import Iterator
from copy import deepcopy
from typing import NamedTuple

from msgspec import Struct

from harness_cockpit.cockpit.workspace.transcripts.listing import Stamp, Transcript, open_regular
from harness_cockpit.models.transcripts.claude import Context, Observer, parse
from harness_cockpit.models.transcripts.records import Batch

# Bounds memory, and the wait for a reader that is told to stop.
CHUNK_BYTES = 2 * 2**20
_BUFFER_BYTES = 2**17
_FINGERPRINT_BYTES = 2048
# File times are coarse: a file this young may change again without its stamp changing.
_SETTLING_NS = 50_000_000


class Position(NamedTuple):
    inode: int
    # Always just after a line break.
    offset: int
    # Of the first bytes and of those before the offset. It tells a longer replacement from an append.
    fingerprint: int


class Cursor(Struct, frozen=True, array_like=True):
    position: Position
    context: Context
    stamp: Stamp
    # True when the file need not be opened again until its stamp changes.
    at_rest: bool


class Step(NamedTuple):
    # Where the batch begins. None is the top of the file: whatever was read of it before is void.
    start: Position | None
    batch: Batch
    cursor: Cursor


def is_current(cursor: Cursor | None, transcript: Transcript) -> bool:
    return cursor is not None and cursor.at_rest and cursor.stamp == transcript.stamp


def is_settled(stamp: Stamp) -> bool:
    return abs(time.time_ns() - stamp.changed_ns) > _SETTLING_NS


def read_on(transcript: Transcript, cursor: Cursor | None, observer: Observer | None = None) -> Iterator[Step]:
    """The whole lines after the cursor, chunk by chunk, in at least one step. Raises `OSError`."""
    with open_regular(transcript.path, _BUFFER_BYTES) as file:
        stamp = Stamp.of(os.fstat(file.fileno()))
        settled = is_settled(stamp)
        if cursor and _only_grew(file.fileno(), stamp, cursor):
            start, offset, context = cursor.position, cursor.position.offset, cursor.context
        else:
            start, offset, context = None, 0, Context(transcript.session, transcript.agent)
        file.seek(offset)
        finished = False
        while not finished:
            lines = file.readlines(CHUNK_BYTES)
            finished = not lines or not lines[-1].endswith(b"\n")
            if lines and finished:
                lines.pop()  # still being written
            offset += sum(map(len, lines))
            finished = finished or offset >= stamp.size
            context = deepcopy(context) if start else context
            batch = parse(lines, context, observer)
            del lines
            position = Position(stamp.inode, offset, _fingerprint(file.fileno(), offset))
            yield Step(start, batch, Cursor(position, context, stamp, at_rest=finished and settled))
            start = position


def _only_grew(descriptor: int, stamp: Stamp, cursor: Cursor) -> bool:
    inode, offset, fingerprint = cursor.position
    rewritten = stamp.size == cursor.stamp.size and stamp != cursor.stamp
    same_file = stamp.inode == inode and stamp.size >= offset and not rewritten
    return same_file and _fingerprint(descriptor, offset) == fingerprint


def _fingerprint(descriptor: int, offset: int) -> int:
    size = min(offset, _FINGERPRINT_BYTES)
    return zlib.crc32(os.pread(descriptor, size, 0) + os.pread(descriptor, size, offset - size))
