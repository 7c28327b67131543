"""Records who has a repository open, as files in the user's state folder.

A cockpit holds a lock while it runs, and writes its position in a file beside it. The system frees the lock however the
process ends, so no heartbeat is needed.
"""

import fcntl
import json
import os
from collections.abc import Iterator
from contextlib import suppress
from itertools import count
from pathlib import Path

from ...models.pairing import Person, Position, numbered
from ...models.wording import digest

_NEWS = "news"


def presence_folder(state: Path) -> Path:
    return state / "presence"


def announce(state: Path) -> None:
    """Tells open cockpits to read the store again. If the presence folder is missing, none is open."""
    with suppress(OSError):
        (presence_folder(state) / _NEWS).write_text(os.urandom(8).hex())


def latest_news(state: Path) -> str:
    try:
        return (presence_folder(state) / _NEWS).read_text(errors="replace")
    except OSError:
        return ""


def _gets(descriptor: int, kind: int) -> bool:
    try:
        fcntl.flock(descriptor, kind | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    return True


def _take(lock: Path) -> int | None:
    descriptor = os.open(lock, os.O_RDWR | os.O_CREAT, 0o600)
    while not _gets(descriptor, fcntl.LOCK_EX):
        # A shared lock only means that someone is testing whether the name is taken.
        if not _gets(descriptor, fcntl.LOCK_SH):
            os.close(descriptor)
            return None
        fcntl.flock(descriptor, fcntl.LOCK_UN)
    return descriptor


class PresenceFile:
    """Locks the first free file for a name, so a restarted cockpit is the same person. Raises `OSError`."""

    def __init__(self, state: Path, repository: str, cockpit: str, name: str) -> None:
        state.mkdir(parents=True, exist_ok=True, mode=0o700)
        presence_folder(state).mkdir(exist_ok=True, mode=0o700)
        for number in count(1):
            self._lock = presence_folder(state) / f"{digest(repository)}-{digest(name)}-{number}.lock"
            if (descriptor := _take(self._lock)) is not None:
                self._descriptor = descriptor
                break
        self._cockpit, self.name = cockpit, numbered(name, number)
        self._shown: Position | None = None

    def show(self, position: Position) -> None:
        if position != self._shown:
            staged = self._lock.with_suffix(".new")
            person = Person(cockpit=self._cockpit, name=self.name, position=position)
            # Python's own JSON keeps a path that is not valid UTF-8.
            staged.write_text(json.dumps(person.model_dump()))
            staged.replace(self._lock.with_suffix(".json"))
            self._shown = position

    def leave(self) -> None:
        """Removes the position and frees the lock. The lock file stays, or two cockpits could lock the same name."""
        with suppress(OSError):
            self._lock.with_suffix(".json").unlink()
        os.close(self._descriptor)


def person_in(record: bytes | str) -> Person | None:
    """Parses a presence record. None if it is damaged or from another version."""
    try:
        return Person.model_validate(json.loads(record))
    except (ValueError, RecursionError):
        return None


def people_present(state: Path, repository: str) -> Iterator[tuple[Path, Person]]:
    """Each person present, with their lock's path. Files left by a killed cockpit are skipped."""
    for path in sorted(presence_folder(state).glob(f"{digest(repository)}-*.json")):
        with suppress(OSError):
            with path.with_suffix(".lock").open("rb") as lock:
                taken = not _gets(lock.fileno(), fcntl.LOCK_SH)
            if taken and (person := person_in(path.read_bytes())):
                yield path.with_suffix(".lock"), person


def wait_until_free(lock: Path) -> None:
    with suppress(OSError), lock.open("rb") as file:
        fcntl.flock(file, fcntl.LOCK_SH)
