"""The other people in one diff: where they are, what they are typing, and following one of them."""

from collections.abc import Callable, Sequence

from ...models.board import Key
from ...models.diff.comments import Comment
from ...models.diff.layout import DiffPosition
from ...models.findings import Place
from ...models.pairing import OtherPeople, Person
from ...models.wording import listed
from ...widgets.diff.view import DiffView


class DiffPeople:
    def __init__(self, view: DiffView, showing: tuple[Key, str | None], everyone: OtherPeople) -> None:
        """`showing` is the item's key and the name of its commit range."""
        self._view, self.showing, self.everyone = view, showing, everyone
        self.followed = ""
        # Where the person who is followed is, and where that put the cursor.
        self._wanted: DiffPosition | None = None
        self._led_to = DiffPosition()

    @property
    def strayed(self) -> bool:
        return self._view.spot != self._led_to

    def lead_to(self, spot: DiffPosition | None) -> None:
        """Moves the cursor to the followed person's place, once per place: the nearest row may not match it exactly."""
        if spot and spot != self._wanted:
            self._view.go_to_spot(spot)
        self._wanted, self._led_to = spot, self._view.spot

    def lead_again(self) -> None:
        """Moves to the followed person's place again, after the diff was reloaded."""
        wanted, self._wanted = self._wanted, None
        self.lead_to(wanted if self.followed else None)

    def _readers(self) -> list[Person]:
        here = (
            each for each in self.everyone.people if (each.position.item, each.position.commit_range) == self.showing
        )
        return [each for each in here if each.position.spot]

    def show_comments(self, kept: Sequence[Comment], placed: Callable[[Comment], Comment]) -> None:
        """Shows saved comments and those being typed. Rows that shift the cursor do not count as the reader's move."""
        typed = {comment.id: comment for each in self._readers() if (comment := each.position.writing)}
        comments, strayed = {comment.id: comment for comment in kept} | typed, self.strayed
        self._view.show_comments(sorted(map(placed, comments.values()), key=lambda comment: comment.at), typed.keys())
        self._led_to = self._led_to if strayed else self._view.spot

    @property
    def words(self) -> str:
        if self.followed:
            return f"following {self.followed}"
        spots = ((each.name, each.position.spot) for each in self._readers())
        return listed([f"{name} at {Place(path=s.path, line=s.new or s.old)}" for name, s in spots if s and s.path], 2)
