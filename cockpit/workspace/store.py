"""What the cockpit remembers, in one SQLite file in the user's state folder: the action log, drafts, history."""

import json
import os
import sqlite3
import time
import zlib
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from ...models.board import Key
from ...models.edits import Edit, Plan
from ...models.errors import BadInput
from ...models.log import MOVE, ActionOutcome, LogEntry
from ...models.pairing import Overtaken, decided_since
from .migrations import MIGRATIONS

# How long to wait for another process's lock. A board makes many calls, so after one times out, board calls do not wait
# at all for a while. An action always waits.
ACTION_WAIT, _BOARD_WAIT, _IMPATIENT_SECONDS = 10.0, 2.0, 30.0
_impatient_until: dict[Path, float] = {}
_ADVICE = {
    sqlite3.SQLITE_BUSY: "; another process holds it",
    **dict.fromkeys((sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB), "; move it away to start an empty one"),
}


class StoreError(BadInput):
    """The store cannot be used. Reading continues without it; actions are refused, as they could not be logged."""


def _packed(raw: bytes | None) -> bytes | None:
    return None if raw is None else zlib.compress(raw, 1)


def _unpacked(blob: bytes | None) -> bytes | None:
    return None if blob is None else zlib.decompress(blob)


class Store:
    """One root's part of the store. Each call has its own connection, so threads and processes can share it.

    Paths are kept as bytes and outside text as JSON, because neither need be valid UTF-8.
    """

    def __init__(self, state_folder: Path, root: Path) -> None:
        self.path = state_folder / "store.sqlite3"
        self.root = os.fsencode(root)

    @contextmanager
    def transaction(self, *, writing: bool = False, patient: bool = False) -> Iterator[sqlite3.Connection]:
        impatient = time.monotonic() < _impatient_until.get(self.path, 0.0)
        wait = ACTION_WAIT if patient else 0.0 if impatient else _BOARD_WAIT
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
            with closing(sqlite3.connect(self.path, timeout=wait, isolation_level=None)) as database:
                self._migrate(database)
                database.execute("BEGIN IMMEDIATE" if writing else "BEGIN")
                yield database
                database.execute("COMMIT")
            if writing:
                _impatient_until.pop(self.path, None)
        except (sqlite3.Error, OSError, ValueError, zlib.error) as problem:
            code = getattr(problem, "sqlite_errorcode", 0) & 0xFF
            if code == sqlite3.SQLITE_BUSY and wait:
                _impatient_until[self.path] = time.monotonic() + _IMPATIENT_SECONDS
            raise StoreError(f"{self.path}: {problem}{_ADVICE.get(code, '')}") from None

    def _migrate(self, database: sqlite3.Connection) -> None:
        def version() -> int:
            return int(database.execute("PRAGMA user_version").fetchone()[0])

        if version() == len(MIGRATIONS):
            return
        database.execute("BEGIN IMMEDIATE")
        if version() > len(MIGRATIONS):
            raise StoreError(f"{self.path}: written by a newer cockpit (version {version()}); upgrade to use it")
        for migration in MIGRATIONS[version() :]:
            for statement in migration.split(";"):
                database.execute(statement)
        database.execute(f"PRAGMA user_version = {len(MIGRATIONS)}")
        database.execute("COMMIT")

    def start(
        self,
        key: Key,
        action: str,
        plan: Plan,
        who: str,
        at: float,
        present: Sequence[str] = (),
        known: Collection[LogEntry] | None = None,
    ) -> int:
        """Logs an action, with every byte needed to finish it or take it back, before any file is touched.

        Raises `Overtaken` if the item has a decision beside the `known` ones. Two actions on one item may lock
        different folders, so only this transaction is sure to detect the clash.
        """
        texts = (json.dumps(key[1:]), action, json.dumps(plan.summary), json.dumps(who))
        fields = plan.fields | ({MOVE: json.dumps(plan.move.model_dump())} if plan.move else {})
        settles = plan.settles[0] if plan.settles else None
        rest = (ActionOutcome.STARTED, os.getpid(), json.dumps(plan.record), settles, json.dumps(plan.also_writable))
        with self.transaction(writing=True, patient=True) as database:
            if known is not None and (first := decided_since(known, self._entries(database, key), begun=True)):
                raise Overtaken(first)
            insert = "INSERT INTO actions VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?) RETURNING id"
            values = (at, self.root, *texts, *rest, json.dumps(present), json.dumps(fields))
            [(entry,)] = database.execute(insert, values).fetchall()
            for position, edit in enumerate(plan.edits):
                row = (entry, position, os.fsencode(edit.path), _packed(edit.before), _packed(edit.after))
                database.execute("INSERT INTO edits VALUES (?, ?, ?, ?, ?)", row)
        return int(entry)

    def settle(self, outcomes: Mapping[int, str], *, patient: bool = True) -> None:
        with self.transaction(writing=True, patient=patient) as database:
            for entry, outcome in outcomes.items():
                database.execute("UPDATE actions SET outcome = ? WHERE id = ?", (outcome, entry))

    def log(self, key: Key | None = None) -> list[LogEntry]:
        """The log entries of one item, or of all, oldest first."""
        with self.transaction() as database:
            return self._entries(database, key)

    def log_of_repository(self, repository: str) -> list[LogEntry]:
        """The actions in force whose field `repository` is this, in any worktree that it has had; oldest first."""
        with self.transaction() as database:
            found = self._select(
                database, "outcome = ? AND instr(fields, ?)", ActionOutcome.DONE, json.dumps(repository)
            )
        return [entry for entry in found if entry.fields.get("repository") == repository]

    def _entries(self, database: sqlite3.Connection, only: Key | None) -> list[LogEntry]:
        return self._select(database, "root = ? AND key = coalesce(?, key)", self.root, only and json.dumps(only[1:]))

    def _select(self, database: sqlite3.Connection, condition: str, *values: object) -> list[LogEntry]:
        columns = "id, at, root, key, action, summary, who, outcome, process, record, settles, present, fields"
        rows = database.execute(f"SELECT {columns} FROM actions WHERE {condition} ORDER BY id", values)
        return [
            LogEntry(
                id=entry,
                at=at,
                key=Key(os.fsdecode(root), *json.loads(key)),
                action=action,
                summary=json.loads(summary),
                who=json.loads(who),
                outcome=outcome,
                process=process,
                record=json.loads(record),
                settles=settles,
                present=json.loads(present),
                fields=json.loads(fields),
            )
            for entry, at, root, key, action, summary, who, outcome, process, record, settles, present, fields in rows
        ]

    def plan_of(self, entry: LogEntry) -> Plan:
        """The plan of a logged action, rebuilt from its stored edits."""
        with self.transaction() as database:
            [(outside,)] = database.execute("SELECT also_writable FROM actions WHERE id = ?", (entry.id,)).fetchall()
            query = "SELECT path, before, after FROM edits WHERE action = ? ORDER BY position"
            edits = tuple(
                Edit(path=os.fsdecode(path), before=_unpacked(before), after=_unpacked(after))
                for path, before, after in database.execute(query, (entry.id,))
            )
        return Plan(summary=entry.summary, edits=edits, also_writable=json.loads(outside))

    def recall(self, topic: str) -> dict[str, Any]:
        with self.transaction() as database:
            rows = database.execute("SELECT name, value FROM memory WHERE root = ? AND topic = ?", (self.root, topic))
            return {os.fsdecode(name): json.loads(value) for name, value in rows}

    def remember(self, topic: str, values: Mapping[str, object], *, keep_first: bool = False) -> None:
        """Keeps JSON values by name; None forgets one. With `keep_first`, what is already known stays."""
        if not values:
            return
        insert = f"INSERT OR {'IGNORE' if keep_first else 'REPLACE'} INTO memory VALUES (?, ?, ?, ?)"
        with self.transaction(writing=True) as database:
            for name, value in values.items():
                address = (self.root, topic, os.fsencode(name))
                if value is None:
                    database.execute("DELETE FROM memory WHERE root = ? AND topic = ? AND name = ?", address)
                else:
                    database.execute(insert, (*address, json.dumps(value)))
