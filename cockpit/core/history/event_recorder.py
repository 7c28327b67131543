"""Turns each board into events, by comparing it with the last board that any cockpit stored."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress

from ....models.board import Board, Item, Key
from ....models.history.events import Event, TimeSource, changes, time_in_gap
from ....models.history.item_state import ItemState
from ....models.log import ActionOutcome
from ...workspace.git import GitError, one_look
from ...workspace.history_store import HistoryStore, HistoryWrite
from ...workspace.presence_files import announce
from ...workspace.workspace import Workspace
from ..backend import Backend
from ..reading.checkouts import Checkouts
from .replay import Version, untouched_since, versions_since
from .snapshots import snapshot_of

_TOPIC = "history"
# How far back history is reconstructed when a repository is first opened.
FIRST_LOOK_SECONDS = 86400
HEARTBEAT_SECONDS = 30
# A longer gap between this cockpit's recordings means that the machine slept.
_LONGEST_PAUSE = 4 * HEARTBEAT_SECONDS
_MOST_SNAPSHOTS = 100


class EventRecorder:
    """Records one repository's events. For one thread at a time. Its methods raise `StoreError`."""

    def __init__(self, checkouts: Checkouts, owner: Callable[[Workspace], str] = lambda _: "") -> None:
        self._reader, self._owner = checkouts.first, owner
        self.root, self.store = str(self._reader.workspace.root), self._reader.workspace.store
        self.history_store = HistoryStore(self.store)
        self._states: dict[Key, tuple[Item, ItemState]] = {}
        self._watched: float | None = None
        self._recorded: Board | None = None
        self._wanted = checkouts.wanted

    def can_record(self, board: Board) -> bool:
        """False if summarised work was not yet recorded as finished. It is then wanted, for its children's events."""
        new = [item for item in board.of(self.root).summarised if item.key not in self._states]
        stored = self.history_store.item_states(item.key for item in new) if new else {}
        unrecorded = [item.key for item in new if stored.get(item.key) != ItemState.of(item)]
        self._wanted.add(unrecorded)
        return not unrecorded

    def record(self, board: Board, now: float) -> list[Event]:
        """Returns the events that this cockpit was the first to record."""
        paused = self._watched is None or now - self._watched > _LONGEST_PAUSE
        events = self._compare(board.of(self.root), now, paused=paused) if paused or board is not self._recorded else []
        self._recorded = board
        if events or self._watched is None or now - self._watched >= HEARTBEAT_SECONDS:
            self.note_watched(now)
        if events:
            announce(self.store.path.parent)
        return events

    def _compare(self, board: Board, now: float, *, paused: bool) -> list[Event]:
        earlier = self._states
        states = {
            item.key: known if (known := earlier.get(item.key)) and known[0] is item else (item, ItemState.of(item))
            for item in board.items
        }
        # Items that are missing because of a read error must not be recorded as gone.
        whole = not any(repository.faulty for repository in board.repositories)
        if paused:
            events = self._catch_up(states, now, whole=whole)
        else:
            differing = [key for key, (_, new) in states.items() if key not in earlier or earlier[key][1] != new]
            events = self._keep_up(states, [*differing, *(earlier.keys() - states.keys() if whole else ())], now)
        self._states = states if whole else earlier | states
        return events

    def note_watched(self, now: float) -> None:
        self.store.remember(_TOPIC, {"watched": now})
        self._watched = now

    @property
    def _looked(self) -> str:
        return f"looked {self._owner(self._reader.workspace)}".strip()

    def last_look(self) -> tuple[float, int] | None:
        """When this person last had the screen open, and the id of the last event at that time."""
        look = self.store.recall(_TOPIC).get(self._looked)
        return (look[0], look[1]) if look else None

    def note_look(self, now: float, last_event: int) -> None:
        self.store.remember(_TOPIC, {self._looked: [now, last_event]})

    def _keep_up(self, states: Mapping[Key, tuple[Item, ItemState]], keys: Sequence[Key], now: float) -> list[Event]:
        if not keys:
            return []
        with self.history_store.history_write() as history_write:
            recording = _Recording(history_write, history_write.item_states(keys), now, None, {})
            for key in keys:
                recording.see(key, *states.get(key, (None, None)))
            return recording.finish()

    def _catch_up(self, states: Mapping[Key, tuple[Item, ItemState]], now: float, *, whole: bool) -> list[Event]:
        watched = self.store.recall(_TOPIC).get("watched")
        since, versions, untouched = watched or now - FIRST_LOOK_SECONDS, list[Version](), set[str]()
        if states and now - since > _LONGEST_PAUSE:
            with one_look(), suppress(GitError, OSError):  # without git, file times are used
                untouched = set() if watched else untouched_since(self._reader, since)
                versions = list(versions_since(self._reader, since))
        acted = {entry.key: entry.at for entry in self.store.log() if entry.outcome is ActionOutcome.DONE}
        with self.history_store.history_write() as history_write:
            groups = {i.key._replace(id=i.summary.group) for i, _ in states.values() if i.summary}
            stored = history_write.item_states(but_under=groups)
            names = {(group.root, group.harness, group.id) for group in groups}
            versions = [each for each in versions if (*each.key[:2], each.key.id.rpartition("/")[0]) not in names]
            recording = _Recording(history_write, stored, now, since, acted)
            # Another cockpit may have caught up meanwhile.
            for version in versions if watched or not stored else ():
                recording.replay(version, states[version.key][1] if version.key in states else None)
            for key, (item, item_state) in states.items():
                old = (item.updated or 0) < since or (item_state.journals and untouched.issuperset(item_state.journals))
                if not watched and key not in stored and old:
                    history_write.save_state(key, item_state)
                else:
                    recording.see(key, item, item_state)
            for key in stored.keys() - states.keys() if whole else ():
                recording.see(key, None, None)
            return recording.finish()


class _Recording:
    def __init__(
        self,
        history_write: HistoryWrite,
        known: dict[Key, ItemState],
        now: float,
        gap_from: float | None,
        acted: Mapping[Key, float],
    ) -> None:
        self._history_write, self._known, self._now, self._gap_from = history_write, known, now, gap_from
        self._acted = acted
        self._events: list[Event] = []
        self._replayed: set[Key] = set()

    def replay(self, version: Version, present: ItemState | None) -> None:
        """Records the events of one committed version. A commit has only journals: no git evidence or transcripts."""
        before, seen = self._known.get(version.key), version.snapshot.item_state
        partly_ignored = before and present and not set(seen.journals) >= set(before.journals) & set(present.journals)
        if partly_ignored or (before and before.position == seen.position):
            return
        kept = {name: getattr(before, name) if before else False for name in ("over", "stalled")}
        seen = self._known[version.key] = seen.model_copy(update={**kept, "failure": before.failure if before else ""})
        self._replayed.add(version.key)
        for kind, text in changes(before, seen):
            event = self._event(
                version.key, seen.title, kind=kind, text=text, at=min(version.at, self._now), basis=TimeSource.COMMIT
            )
            self._events.append(self._history_write.add(event, version.snapshot, version.texts))

    def see(self, key: Key, item: Item | None, item_state: ItemState | None) -> None:
        before = self._known.get(key)
        if before == item_state and key not in self._replayed:
            return
        self._history_write.save_state(key, item_state)
        moved = before is None or item_state is None or before.position != item_state.position
        for kind, text in changes(before, item_state):
            at, basis = (
                time_in_gap(kind, item, moved, self._acted.get(key, 0.0), self._gap_from, self._now)
                if self._gap_from
                else (self._now, TimeSource.SEEN)
            )
            named = item_state or before
            event = self._event(key, named.title if named else "", kind=kind, text=text, at=at, basis=basis)
            snapshot = snapshot_of(item) if item and len(self._events) < _MOST_SNAPSHOTS else (None, {})
            self._events.append(self._history_write.add(event, *snapshot))

    def _event(self, key: Key, title: str, **what: object) -> Event:
        return Event.model_validate(
            {"key": key, "title": title, "noticed": self._now, "gap_from": self._gap_from, **what}
        )

    def finish(self) -> list[Event]:
        if self._events:
            self._history_write.trim(self._now)
        return self._events


def record_once(backend: Backend, board: Board) -> list[EventRecorder]:
    """Records one board, for a command. Each recording shortens the gap that the next must reconstruct."""
    recorders = [EventRecorder(checkouts, backend.owner) for checkouts in backend.opened]
    if not all([recorder.can_record(board) for recorder in recorders]):  # noqa: C419 - each must ask
        board = backend.read_board()
    for recorder in recorders:
        recorder.record(board, backend.clock())
    return recorders
