"""One repository's stored history, limited in size: the last board seen, the events, and journal snapshots."""

import json
import sqlite3
import zlib
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager

from ...models.board import Key
from ...models.history.events import Event
from ...models.history.item_state import ItemSnapshot, ItemState
from ...models.value import Value
from .store import Store

MOST_EVENTS, MOST_PAGES, MOST_DAYS = 5000, 500, 90
LONGEST_PAGE = 64 * 2**10
# The store topic that holds the ids of the events whose alert a cockpit has claimed.
_CLAIMED = "history.alerted"


def _json(value: Value) -> str:
    """Serialises with `json`, because pydantic's serialiser refuses a name that is not valid UTF-8."""
    return json.dumps(value.model_dump())


def _group_of(key: str) -> tuple[str, str]:
    """A stored key's root and harness, and its id up to the last slash, still as JSON: parsing each would be slow."""
    start, _kind, name = key.rsplit(', "', 2)
    return start, name.rpartition("/")[0]


class HistoryWrite:
    """One write transaction. Cockpits take turns, so only the first to see a change records it."""

    def __init__(self, database: sqlite3.Connection, root: bytes) -> None:
        self._database, self._root = database, root

    def item_states(self, keys: Iterable[Key] | None = None, but_under: Collection[Key] = ()) -> dict[Key, ItemState]:
        """Leaves out those whose id is one of `but_under`, a slash and a name, of any kind."""
        groups = {(json.dumps(key[:2])[:-1], json.dumps(key.id)[1:-1]) for key in but_under}
        query = "SELECT key, value FROM item_states WHERE root = ?"
        asked = (
            [(query, [self._root])]
            if keys is None
            else [(f"{query} AND key = ?", [self._root, json.dumps(key)]) for key in keys]
        )
        rows = (row for each in asked for row in self._database.execute(*each))
        wanted = ((key, value) for key, value in rows if not groups or _group_of(key) not in groups)
        return {Key(*json.loads(key)): ItemState(**json.loads(value)) for key, value in wanted}

    def save_state(self, key: Key, item_state: ItemState | None) -> None:
        self._database.execute("DELETE FROM item_states WHERE root = ? AND key = ?", (self._root, json.dumps(key)))
        if item_state:
            self._database.execute(
                "INSERT INTO item_states VALUES (?, ?, ?)", (self._root, json.dumps(key), _json(item_state))
            )

    def add(self, event: Event, snapshot: ItemSnapshot | None, texts: Mapping[str, str]) -> Event:
        row = (self._root, event.noticed, _json(event), _json(snapshot) if snapshot else None)
        added = self._database.execute("INSERT INTO events VALUES (NULL, ?, ?, ?, ?)", row)
        for blob, text in texts.items():
            packed = zlib.compress(text.encode("utf-8", "replace"), 1)
            self._database.execute("REPLACE INTO pages VALUES (?, ?, ?, ?)", (self._root, blob, event.noticed, packed))
        return event.model_copy(update={"id": added.lastrowid})

    def trim(self, now: float) -> None:
        for table, time, most in (("events", "noticed", MOST_EVENTS), ("pages", "used", MOST_PAGES)):
            beyond = f"SELECT rowid FROM {table} WHERE root = ? ORDER BY rowid DESC LIMIT -1 OFFSET {most}"
            old = now - MOST_DAYS * 86400
            self._database.execute(f"DELETE FROM {table} WHERE rowid IN ({beyond}) OR {time} < ?", (self._root, old))
        gone = "CAST(name AS INTEGER) NOT IN (SELECT id FROM events)"
        self._database.execute(f"DELETE FROM memory WHERE root = ? AND topic = ? AND {gone}", (self._root, _CLAIMED))


class HistoryStore:
    def __init__(self, store: Store) -> None:
        self._store = store

    @contextmanager
    def history_write(self) -> Iterator[HistoryWrite]:
        with self._store.transaction(writing=True) as database:
            yield HistoryWrite(database, self._store.root)

    def item_states(self, keys: Iterable[Key]) -> dict[Key, ItemState]:
        with self._store.transaction() as database:
            return HistoryWrite(database, self._store.root).item_states(keys)

    def events(self, after: int = 0) -> list[Event]:
        with self._store.transaction() as database:
            rows = database.execute(
                "SELECT id, event FROM events WHERE root = ? AND id > ? ORDER BY id", (self._store.root, after)
            )
            return [Event(**{**json.loads(event), "id": number}) for number, event in rows]

    def claim(self, events: Sequence[Event]) -> list[Event]:
        """Claims the events' alerts for this cockpit, and returns those that no cockpit had claimed before."""
        if not events:
            return []
        insert, root = "INSERT OR IGNORE INTO memory VALUES (?, ?, ?, 'true')", self._store.root
        with self._store.transaction(writing=True) as database:
            return [each for each in events if database.execute(insert, (root, _CLAIMED, b"%d" % each.id)).rowcount]

    def last_id(self) -> int:
        with self._store.transaction() as database:
            return int(
                database.execute("SELECT max(id) FROM events WHERE root = ?", (self._store.root,)).fetchone()[0] or 0
            )

    def snapshot(self, event: Event) -> ItemSnapshot | None:
        """The snapshot stored with an event, which may be of any repository."""
        with self._store.transaction() as database:
            row = database.execute("SELECT snapshot FROM events WHERE id = ?", (event.id,)).fetchone()
            return ItemSnapshot(**json.loads(row[0])) if row and row[0] else None

    def page(self, blob: str) -> str | None:
        with self._store.transaction() as database:
            row = database.execute("SELECT text FROM pages WHERE blob = ?", (blob,)).fetchone()
            return zlib.decompress(row[0]).decode() if row else None
