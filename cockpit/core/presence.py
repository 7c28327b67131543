"""Shares this cockpit's position with other open cockpits. Its thread sleeps until someone moves, joins or leaves."""

import os
import threading
import time
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from pathlib import Path

from ...models.pairing import OtherPeople, Person, Position
from ..workspace.presence_files import (
    PresenceFile,
    latest_news,
    people_present,
    presence_folder,
    wait_until_free,
)
from ..workspace.watcher import Watcher
from ..workspace.workspace import Workspace
from ..workspace.worktrees import repository_of

_PATIENCE_SECONDS = 2.0
# A short delay, so that the key press is drawn before the new position is written.
_FRAME_SECONDS = 0.02


class Presence:
    """Tracks who else has a repository open. Commands can query it without joining."""

    def __init__(self) -> None:
        self.cockpit = os.urandom(8).hex()
        self.other_people = OtherPeople()
        self._position: Position | None = None
        self._presence_files: dict[str, PresenceFile] = {}
        self._repositories: dict[Path, str] = {}
        self._awaited: set[Path] = set()
        self._woken, self._joined = threading.Event(), threading.Event()
        self._thread: threading.Thread | None = None
        self._leaving = False

    def _repository(self, root: Path) -> str:
        if root not in self._repositories:
            self._repositories[root] = repository_of(root)
        return self._repositories[root]

    def name_in(self, workspace: Workspace) -> str | None:
        """This cockpit's name in the repository, numbered if the name was taken. None if it has not joined."""
        if self._thread:
            self._joined.wait(_PATIENCE_SECONDS)
        presence_file = self._presence_files.get(self._repository(workspace.root))
        return presence_file.name if presence_file else None

    def others_in(self, workspace: Workspace) -> list[Person]:
        """The other people who have the repository open, read from disk now."""
        people = people_present(workspace.locations.state, self._repository(workspace.root))
        return [person for _, person in people if person.cockpit != self.cockpit]

    def join(
        self,
        workspaces: Iterable[Workspace],
        name_in: Callable[[Workspace], str],
        watcher: Watcher,
        deliver: Callable[[OtherPeople], object],
    ) -> None:
        """Starts the presence thread, which calls `deliver` whenever the other people or their positions change."""
        arguments = (list(workspaces), name_in, watcher, deliver)
        self._thread = threading.Thread(target=self._run, args=arguments, name="presence", daemon=True)
        self._thread.start()

    def move(self, position: Position) -> None:
        """Publishes this cockpit's position. Returns at once. Many moves collapse into one write."""
        if position != self._position:
            self._position = position
            self._woken.set()

    def leave(self) -> None:
        self._leaving = True
        self._woken.set()
        if self._thread:
            self._thread.join(_PATIENCE_SECONDS)

    def _run(
        self,
        workspaces: list[Workspace],
        name_in: Callable[[Workspace], str],
        watcher: Watcher,
        deliver: Callable[[OtherPeople], object],
    ) -> None:
        state = workspaces[0].locations.state
        homes = {self._repository(each.root): each for each in workspaces}
        for repository, workspace in homes.items():
            with suppress(OSError):  # the board already reports that the state folder is unusable
                self._presence_files[repository] = PresenceFile(state, repository, self.cockpit, name_in(workspace))
        self._joined.set()
        if self._presence_files:
            watcher.follow(self._woken.set, [presence_folder(state)])
        while not self._leaving:
            self._show()
            if (other_people := self._look_around(state, homes)) != self.other_people:
                self.other_people = other_people
                deliver(other_people)
            self._woken.wait()
            time.sleep(_FRAME_SECONDS)
            self._woken.clear()
        for presence_file in self._presence_files.values():
            presence_file.leave()

    def _show(self) -> None:
        """Writes this cockpit's position. The selected item is written only for the repository that holds it."""
        position = self._position or Position()
        is_here = position.item and position.item.root.startswith("/")
        home = position.item and is_here and self._repository(Path(position.item.root))
        for repository, presence_file in self._presence_files.items():
            with suppress(OSError):
                presence_file.show(position if repository == home else Position(following=position.following))

    def _look_around(self, state: Path, homes: Mapping[str, Workspace]) -> OtherPeople:
        others = {
            lock: person.model_copy(update={"home": str(home.root)})
            for repository, home in homes.items()
            for lock, person in people_present(state, repository)
            if person.cockpit != self.cockpit
        }
        for lock in others.keys() - self._awaited.copy():
            self._awaited.add(lock)
            threading.Thread(target=self._see_off, args=(lock,), name="partner", daemon=True).start()
        return OtherPeople(tuple(others.values()), latest_news(state))

    def _see_off(self, lock: Path) -> None:
        """Waits for another cockpit's lock to be freed: a killed cockpit gives no other sign that it has gone."""
        wait_until_free(lock)
        self._awaited.discard(lock)
        self._woken.set()
