"""How far a transcript has been read, and reading on from there."""

import os
import zlib
from collections.abc import Iterator
from copy import deepcopy
from typing import NamedTuple

from msgspec import Struct

from ....models.transcripts import claude, codex
from ....models.transcripts.claude import Context
from ....models.transcripts.codex import Rollout
from ....models.transcripts.records import Batch
from ..disk import Stamp
from .listing import COMPRESSED, Transcript, open_transcript

# Bounds memory, and the wait for a reader that is told to stop.
CHUNK_BYTES = 2 * 2**20
_FINGERPRINT_BYTES = 2048


class ReadPosition(NamedTuple):
    inode: int
    # Always just after a line break.
    offset: int
    # A checksum of the first bytes and of those before the offset, to tell a replaced file from an appended one.
    fingerprint: int


class Cursor(Struct, frozen=True, array_like=True):
    position: ReadPosition
    context: Context | Rollout
    stamp: Stamp
    # True when the file need not be opened again until its stamp changes.
    at_rest: bool


class Observers(NamedTuple):
    """The readers of Claude Code's and Codex's activity. Token counting does not need or import them."""

    of_claude: claude.Observer | None = None
    of_codex: codex.Observer | None = None


TOKENS_ONLY = Observers()


class ReadStep(NamedTuple):
    # Where the batch begins. None means the top of the file, so earlier batches must be discarded.
    start: ReadPosition | None
    batch: Batch
    cursor: Cursor

    @property
    def size(self) -> int:
        return self.cursor.position.offset - (self.start.offset if self.start else 0)


def is_current(cursor: Cursor | None, transcript: Transcript) -> bool:
    return cursor is not None and cursor.at_rest and cursor.stamp == transcript.stamp


def unread_bytes(cursor: Cursor | None, transcript: Transcript) -> int:
    """An estimate of the bytes left to read in a file whose cursor is out of date."""
    size = transcript.stamp.size
    if cursor is None or cursor.position.inode != transcript.stamp.inode or cursor.position.offset > size:
        return size
    return size - cursor.position.offset


def read_on(transcript: Transcript, cursor: Cursor | None, observers: Observers = TOKENS_ONLY) -> Iterator[ReadStep]:
    """The whole lines after the cursor, chunk by chunk, in at least one step. Raises `OSError`."""
    # A compressed file is not appended to, and is read from its top.
    plain = not transcript.path.endswith(COMPRESSED)
    with open_transcript(transcript.path) as file:
        stamp = Stamp.of(os.fstat(file.fileno()))
        settled = stamp.settled
        if plain and cursor and _only_grew(file.fileno(), stamp, cursor):
            start, offset, context = cursor.position, cursor.position.offset, cursor.context
        else:
            start, offset, context = None, 0, first_context(transcript)
        file.seek(offset)
        finished = False
        while not finished:
            lines = file.read(min(CHUNK_BYTES, stamp.size - offset) if plain else CHUNK_BYTES)
            lines += file.readline()
            finished = len(lines) < CHUNK_BYTES or not lines.endswith(b"\n")
            lines = lines[: lines.rfind(b"\n") + 1]  # the rest is still being written
            offset += len(lines)
            finished = finished or (plain and offset >= stamp.size)
            context = deepcopy(context) if start else context
            batch = parse(lines, context, observers)
            del lines
            position = ReadPosition(stamp.inode, offset, _fingerprint(file.fileno(), offset) if plain else 0)
            yield ReadStep(start, batch, Cursor(position, context, stamp, at_rest=finished and settled))
            start = position


def parse(lines: bytes, context: Context | Rollout, observers: Observers) -> Batch:
    if isinstance(context, Rollout):
        return codex.parse(lines, context, observers.of_codex)
    return claude.parse(lines, context, observers.of_claude)


def first_context(transcript: Transcript) -> Context | Rollout:
    return Rollout(transcript.thread) if transcript.thread else Context(transcript.session, transcript.agent)


def _only_grew(descriptor: int, stamp: Stamp, cursor: Cursor) -> bool:
    inode, offset, fingerprint = cursor.position
    rewritten = stamp.size == cursor.stamp.size and stamp != cursor.stamp
    same_file = stamp.inode == inode and stamp.size >= offset and not rewritten
    return same_file and _fingerprint(descriptor, offset) == fingerprint


def _fingerprint(descriptor: int, offset: int) -> int:
    size = min(offset, _FINGERPRINT_BYTES)
    return zlib.crc32(os.pread(descriptor, size, 0) + os.pread(descriptor, size, offset - size))
