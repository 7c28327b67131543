"""Caches each transcript's cursor and batches between runs. If the cache fails, the transcripts are read again."""

import os
import sqlite3
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from types import TracebackType
from typing import Self, TypeVar

import msgspec
from msgspec.msgpack import Decoder

from ....models.transcripts.records import PARSER_VERSION, Batch
from .cursor import (
    TOKENS_ONLY,
    Cursor,
    Observers,
    ReadStep,
    is_current,
    read_on,
    unread_bytes,
)
from .listing import Transcript

T = TypeVar("T")

FILE_NAME = "transcripts.sqlite3"
_SCHEMA = (
    "DROP TABLE IF EXISTS cursors",
    "DROP TABLE IF EXISTS batches",
    "DROP TABLE IF EXISTS notes",
    "CREATE TABLE notes (name TEXT PRIMARY KEY, version TEXT NOT NULL, note BLOB NOT NULL)",
    "CREATE TABLE cursors (path BLOB PRIMARY KEY, cursor BLOB NOT NULL, batches INTEGER NOT NULL)",
    "CREATE TABLE batches (path BLOB, number INTEGER, batch BLOB NOT NULL, PRIMARY KEY (path, number))",
    f"PRAGMA user_version = {PARSER_VERSION}",
)
_BUSY_SECONDS = 0.5
# SQLITE_ERROR is what a missing table gives.
_DAMAGED = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_ERROR, sqlite3.SQLITE_CONSTRAINT)
_CURSOR, _BATCH = Decoder(Cursor), Decoder(Batch)


def _checksum(body: bytes) -> bytes:
    """A checksum, since SQLite misses a changed byte in a value. It is seeded so that other parser versions fail it."""
    return zlib.crc32(body, PARSER_VERSION).to_bytes(4)


def _sealed(value: object) -> bytes:
    body = msgspec.msgpack.encode(value)
    return _checksum(body) + body


def _is_intact(blob: object) -> bool:
    return isinstance(blob, bytes) and blob[:4] == _checksum(blob[4:])


class Cache:
    """The transcript cache, for one pass on one thread. The database is opened only if it is needed."""

    def __init__(self, folder: Path) -> None:
        self._path = folder / FILE_NAME
        self._database: sqlite3.Connection | None = None
        self._rebuilt = self._given_up = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: object, problem: object, traceback: TracebackType | None) -> None:
        self._close()

    def recall(self, transcript: Transcript) -> tuple[Cursor | None, Iterator[Batch]]:
        """What an earlier run read of this file, which may have changed since."""
        cursor, blobs = self._attempt(_load, os.fsencode(transcript.path), single=True) or (None, [])
        return cursor, (_BATCH.decode(blob[4:]) for blob in blobs)

    def read_on(
        self, transcript: Transcript, cursor: Cursor | None, observers: Observers = TOKENS_ONLY
    ) -> Iterator[ReadStep]:
        """Reads what is new in the file, and keeps each step. Raises `OSError` for the transcript only."""
        if not is_current(cursor, transcript):
            for step in read_on(transcript, cursor, observers):
                self._attempt(_save, os.fsencode(transcript.path), step, writing=True)
                yield step

    def fill(self, transcripts: list[Transcript]) -> None:
        """Reads these files' token counts and saves them in one transaction. Unreadable files are skipped."""
        paths = [os.fsencode(transcript.path) for transcript in transcripts]
        cursors = self._attempt(lambda database: [_stored(database, path)[0] for path in paths]) or ()
        steps: list[tuple[bytes, ReadStep]] = []
        for transcript, path, cursor in zip(transcripts, paths, cursors, strict=False):
            with suppress(OSError):
                steps += ((path, step) for step in read_on(transcript, cursor))
        self._attempt(_save_all, steps, writing=True)

    def unread(self, transcripts: list[Transcript]) -> dict[Transcript, int]:
        """The files that must be opened, in the same order, with the bytes to be read in each."""
        cursors = (self._attempt(_cursors) if transcripts else None) or {}
        pairs = ((each, cursors.get(os.fsencode(each.path))) for each in transcripts)
        return {each: unread_bytes(cursor, each) for each, cursor in pairs if not is_current(cursor, each)}

    def recall_note(self, name: str, version: str, decoder: "Decoder[T]") -> T | None:
        """A cached value by name, or None unless it was saved under this `version`."""
        blob = self._attempt(_load_note, name, version)
        return decoder.decode(blob[4:]) if blob and _is_intact(blob) else None

    def keep_note(self, name: str, version: str, value: object) -> None:
        self._attempt(_save_note, name, version, value, writing=True)

    def forget_deleted(self, present: Iterable[Transcript]) -> None:
        known = {os.fsencode(transcript.path) for transcript in present}
        if os.path.lexists(self._path) and (gone := self._attempt(_deleted, known)):
            self._attempt(_forget, gone, writing=True)

    def _attempt(
        self, work: Callable[..., T], *arguments: object, writing: bool = False, single: bool = False
    ) -> T | None:
        """Runs `work` on the database in a transaction. A `single` statement needs no explicit one."""
        while not self._given_up:
            try:
                database = self._database or self._open()
                if single:
                    return work(database, *arguments)
                database.execute("BEGIN IMMEDIATE" if writing else "BEGIN")
                result = work(database, *arguments)
                database.execute("COMMIT")
                return result
            except (sqlite3.Error, OSError, UnicodeDecodeError) as problem:
                self._close()
                # A damaged schema is quoted in SQLite's message, which is then not valid text.
                code = getattr(problem, "sqlite_errorcode", 0) & 0xFF
                if (code in _DAMAGED or isinstance(problem, UnicodeDecodeError)) and not self._rebuilt:
                    self._discard()
                else:
                    self._given_up = True
        return None

    def _open(self) -> sqlite3.Connection:
        self._path.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
        # The cache holds prompts. An existing file is left alone: closing it would drop this process's locks on it.
        with suppress(FileExistsError):
            self._path.touch(mode=0o600, exist_ok=False)
        database = self._database = sqlite3.connect(self._path, timeout=_BUSY_SECONDS, isolation_level=None)
        database.execute("PRAGMA synchronous = OFF")
        if _version(database) != PARSER_VERSION:
            database.execute("PRAGMA journal_mode = WAL")
            database.execute("BEGIN IMMEDIATE")
            if _version(database) != PARSER_VERSION:
                for statement in _SCHEMA:
                    database.execute(statement)
            database.execute("COMMIT")
        return database

    def _discard(self) -> None:
        self._rebuilt = True
        for suffix in ("-wal", "-shm", ""):
            with suppress(OSError):
                self._path.with_name(FILE_NAME + suffix).unlink()

    def _close(self) -> None:
        if self._database:
            with suppress(sqlite3.Error):
                self._database.close()
        self._database = None


def _version(database: sqlite3.Connection) -> int:
    return int(database.execute("PRAGMA user_version").fetchone()[0])


def _stored(database: sqlite3.Connection, path: bytes) -> tuple[Cursor | None, int]:
    row = database.execute("SELECT cursor, batches FROM cursors WHERE path = ?", (path,)).fetchone()
    intact = row and _is_intact(row[0]) and isinstance(row[1], int)
    return (_CURSOR.decode(row[0][4:]), row[1]) if intact else (None, 0)


def _load(database: sqlite3.Connection, path: bytes) -> tuple[Cursor | None, list[bytes]]:
    query = "SELECT cursor, batches, batch FROM cursors LEFT JOIN batches USING (path) WHERE path = ? ORDER BY number"
    rows = database.execute(query, (path,)).fetchall()
    blobs = [blob for _, _, blob in rows if blob is not None]
    if rows and len(blobs) == rows[0][1] and all(map(_is_intact, [rows[0][0], *blobs])):
        return _CURSOR.decode(rows[0][0][4:]), blobs
    return None, []


def _save(database: sqlite3.Connection, path: bytes, step: ReadStep) -> None:
    if step.start is None:
        _forget(database, [path])
        count = 0
    else:
        cursor, count = _stored(database, path)
        if cursor is None or cursor.position != step.start:
            return  # another process has moved the cursor, and its batches must not be mixed with ours
        if step.cursor.context.observed and not cursor.context.observed:
            return  # the stored batches lack the activity that our cursor says was read
        if cursor.context.observed and cursor.position.offset and not step.cursor.context.observed:
            return  # the board would have to read the file again from its start
    if step.batch:
        database.execute("INSERT INTO batches VALUES (?, ?, ?)", (path, count, _sealed(step.batch)))
        count += 1
    database.execute("INSERT OR REPLACE INTO cursors VALUES (?, ?, ?)", (path, _sealed(step.cursor), count))


def _save_all(database: sqlite3.Connection, steps: list[tuple[bytes, ReadStep]]) -> None:
    for path, step in steps:
        _save(database, path, step)


def _cursors(database: sqlite3.Connection) -> dict[bytes, Cursor]:
    rows = database.execute("SELECT path, cursor FROM cursors")
    return {path: _CURSOR.decode(blob[4:]) for path, blob in rows if _is_intact(blob)}


def _load_note(database: sqlite3.Connection, name: str, version: str) -> bytes | None:
    row = database.execute("SELECT note FROM notes WHERE name = ? AND version = ?", (name, version)).fetchone()
    return row[0] if row else None


def _save_note(database: sqlite3.Connection, name: str, version: str, value: object) -> None:
    database.execute("INSERT OR REPLACE INTO notes VALUES (?, ?, ?)", (name, version, _sealed(value)))


def _deleted(database: sqlite3.Connection, present: set[bytes]) -> list[bytes]:
    paths = database.execute("SELECT path FROM cursors")
    return [path for (path,) in paths if isinstance(path, bytes) and path not in present and not os.path.lexists(path)]


def _forget(database: sqlite3.Connection, paths: list[bytes]) -> None:
    for table in ("cursors", "batches"):
        database.executemany(f"DELETE FROM {table} WHERE path = ?", [(path,) for path in paths])
