"""Shows the others where this cockpit is, shows where they are, and follows one of them."""

from asyncio import to_thread
from collections import defaultdict
from collections.abc import Callable
from contextlib import suppress
from typing import TYPE_CHECKING, Any, cast

from textual.app import App

from ...models.board import Item, Key
from ...models.log import ActionOutcome
from ...models.pairing import OtherPeople, Person, Position, selection_of
from ..core.backend import Backend
from ..core.deciding.drafts import wait_for_saves
from ..core.history.reports import actions_of
from ..workspace.store import StoreError
from ..workspace.watcher import Watcher
from .base import tell
from .board import BoardScreen
from .paired import Paired

if TYPE_CHECKING:
    from .diff import DiffScreen


class Pairing:
    def __init__(self, app: App[Any], backend: Backend, board: BoardScreen) -> None:
        self._app, self._backend, self._board = app, backend, board
        self._other_people = OtherPeople()
        self._followed: Person | None = None
        # Where following last put this cockpit. If it is anywhere else, the user has moved.
        self._led_to: tuple[Key | None, DiffScreen | None] = (None, None)
        self._told_until = backend.clock()
        self._on_news: Callable[[], None] = lambda: None

    def start(self, watcher: Watcher, on_news: Callable[[], None]) -> None:
        """`on_news` is called when another process has put something in the store."""
        self._on_news = on_news
        self._backend.join(watcher, lambda other_people: self._app.call_later(self._meet, other_people))
        self._app.screen_change_signal.subscribe(self._app, lambda _screen: self.catch_up())

    def stop(self) -> None:
        wait_for_saves()
        self._backend.presence.leave()

    @property
    def _screens(self) -> list[Paired]:
        return [screen for screen in self._app.screen_stack if isinstance(screen, Paired)]

    def _where(self) -> "tuple[Key | None, DiffScreen | None]":
        diff = next((screen for screen in self._screens if screen.is_diff), None)
        item = self._board.panes.selected
        return item.key if item else None, cast("DiffScreen | None", diff)

    def _meet(self, other_people: OtherPeople) -> None:
        self._notice_a_move()
        news, self._other_people = other_people.news != self._other_people.news, other_people
        if self._followed:
            name, self._followed = self._followed.name, other_people.find(self._followed.cockpit)
            if self._followed is None:
                tell(self._app, f"{name} has left.")
        for screen in self._screens:
            screen.meet(other_people, news=news)
        if news:
            self._on_news()
            self._app.run_worker(self._tell_decisions(), group="decisions")
        self.catch_up()

    async def _tell_decisions(self) -> None:
        with suppress(StoreError):
            for entry in await to_thread(actions_of, self._backend):
                if entry.at > self._told_until and entry.outcome is ActionOutcome.DONE:
                    self._told_until = entry.at
                    mine = entry.who == self._backend.who(self._backend.reader_of(entry.key).workspace)
                    # A dialog about that item says so itself.
                    if not mine and not any(screen.decides(entry.key) for screen in self._screens):
                        tell(self._app, f"{entry.who}: {entry.summary}")

    def follow_next(self) -> None:
        self._notice_a_move()
        if not self._other_people.people:
            tell(self._app, "Nobody else has this repository open.")
        self._followed = self._other_people.after(self._followed.cockpit if self._followed else None)
        self._stay()
        self.catch_up()

    def _stay(self) -> None:
        self._led_to = _, diff = self._where()
        if diff:
            diff.other_people.lead_to(None)

    def _notice_a_move(self) -> None:
        where = _, diff = self._where()
        if where != self._led_to or (diff and diff.other_people.strayed):
            self._followed = None

    def catch_up(self) -> None:
        """Called whenever this cockpit, the board or the other people may have changed."""
        if not self._app.screen_stack:
            return
        self._notice_a_move()
        if self._followed and not self._other_people.leads_the_ring(
            self._backend.presence.cockpit, self._followed.cockpit
        ):
            self._go_to(self._followed)
        position = Position(item=self._where()[0], following=self._followed.cockpit if self._followed else None)
        for screen in self._screens:
            position = screen.placed(position)
        self._backend.presence.move(position)
        self._draw()

    def _go_to(self, person: Person) -> None:
        """Moves to a person's position. While a dialog is open this waits until it closes."""
        selected, diff = self._where()
        item, theirs = selection_of(person, self._board.live), person.position
        if item is None or self._app.screen is not (diff or self._board):
            return
        if diff and (theirs.spot is None or (item.key, theirs.commit_range) != diff.other_people.showing):
            diff.dismiss(None)
            diff = None
        if item.key != selected:
            self._board.go_to(item.key)
        if theirs.spot is not None and not item.summary and self._board.live.find(item.key):
            (diff or self._open_diff(item, theirs.commit_range)).other_people.lead_to(theirs.spot)
        self._led_to = self._where()

    def _open_diff(self, item: Item, commit_range: str | None) -> "DiffScreen":
        from .diff import DiffScreen  # not needed for the first frame

        self._app.push_screen(screen := DiffScreen(self._board.decisions, item, commit_range=commit_range))
        return screen

    def _draw(self) -> None:
        people, visitors = self._other_people.each_once, defaultdict(list)
        for person in people:
            if item := selection_of(person, self._board.panes.board):
                visitors[item.key].append(person.name)
        followed = self._followed.name if self._followed else ""
        self._board.show_others([person.name for person in people], followed, visitors)
        if diff := self._where()[1]:
            diff.show_followed(followed)
