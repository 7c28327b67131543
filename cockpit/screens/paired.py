"""How a screen reports its position to other cockpits, and receives theirs."""

from textual.message import Message

from ...models.board import Key
from ...models.pairing import OtherPeople, Overtaken, Position
from ...models.wording import clean

_MOST_QUOTED = 6


class PositionChanged(Message):
    """The result of `placed` may have changed."""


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
        """The position, with this screen's part added to that of the screens beneath."""
        return position

    def meet(self, other_people: OtherPeople, *, news: bool) -> None:
        """Called with the other people present.

        With `news`, a comment or a decision was written since the last call.
        """

    def decides(self, key: Key) -> bool:
        return False
