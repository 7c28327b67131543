"""What a screen tells the other cockpits, and hears from them."""

from textual.message import Message

from ...models.board import Key
from ...models.pairing import OtherPeople, Overtaken, Position
from ...models.wording import clean

_MOST_QUOTED = 6


class PositionChanged(Message):
    """What `placed` gives may have changed."""


class FollowAsked(Message):
    pass


def stopped_words(overtaken: Overtaken) -> str:
    return f"{overtaken}. Nothing of yours was written, and your draft is kept."


def their_words(overtaken: Overtaken) -> list[str]:
    """The end of what the first decision wrote, where its verdict and reasons are."""
    return [clean(line) for line in (overtaken.entry.record or "").split("\n") if line.strip()][-_MOST_QUOTED:]


class Paired:
    is_diff = False

    def placed(self, position: Position) -> Position:
        """Adds to what the screens beneath have said."""
        return position

    def meet(self, other_people: OtherPeople, *, news: bool) -> None:
        """With `news`, a comment or a decision has been written since the last call."""

    def decides(self, key: Key) -> bool:
        return False
