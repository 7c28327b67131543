"""The others in one diff: where they are, what they are typing, and being led by one of them."""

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
        """`showing` is the item, and its stretch."""
        self._view, self.showing, self.everyone = view, showing, everyone
        self.followed = ""
        # Where the person who is followed is, and where that put the cursor.
        self._wanted: DiffPosition | None = None
        self._led_to = DiffPosition()

    @property
    def strayed(self) -> bool:
        return self._view.spot != self._led_to

    def lead_to(self, spot: DiffPosition | None) -> None:
        """Each spot is gone to once: side by side, or in another worktree, the nearest row may not be that spot."""
        if spot and spot != self._wanted:
            self._view.go_to_spot(spot)
        self._wanted, self._led_to = spot, self._view.spot

    def lead_again(self) -> None:
        """After the diff has been read anew."""
        wanted, self._wanted = self._wanted, None
        self.lead_to(wanted if self.followed else None)

    def _readers(self) -> list[Person]:
        here = (
            each for each in self.everyone.people if (each.position.item, each.position.commit_range) == self.showing
        )
        return [each for each in here if each.position.spot]

    def show_comments(self, kept: Sequence[Comment], placed: Callable[[Comment], Comment]) -> None:
        """With those that are being typed. Rows that come or go under the cursor are no move of the reader's."""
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
