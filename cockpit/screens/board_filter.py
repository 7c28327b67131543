"""The lead's filter on the live board: one repository only, or the board frozen at one moment."""

from ...models.board import Board
from ...models.history.item_state import ItemState
from ...models.wording import counted


def _with_details(frozen: Board, live: Board) -> Board:
    """The frozen board, with the summarised work that has since been read and is still finished."""
    now = (live.find(item.key) for item in frozen.summarised)
    read = {item.key: [item] for item in now if item and item.finished and not (item.summary or live.checking)}
    for item in live.items if read else ():
        if item.parent in read:
            read[item.parent].append(item)
    return frozen.holding(each for item in frozen.items for each in read.get(item.key, [item])) if read else frozen


class BoardFilter:
    def __init__(self) -> None:
        self.live = Board.model_construct()
        self.root: str | None = None
        self.frozen: Board | None = None

    def _narrowed(self, board: Board) -> Board:
        return board.of(self.root) if self.root else board

    @property
    def shown(self) -> Board:
        return self._narrowed(self.frozen or self.live)

    def follow(self, board: Board) -> None:
        self.live = board
        if self.frozen and self.frozen.summarised:
            self.frozen = _with_details(self.frozen, board)
        if not self.frozen and all(each.root != self.root for each in board.repositories):
            self.root = None

    @property
    def frozen_words(self) -> str:
        if self.frozen is None:
            return ""
        then, now = (
            {
                (item.key, ItemState.of(item).position, item.need and item.need.gist, item.journals)
                for item in self._narrowed(board).items
            }
            for board in (self.frozen, self.live)
        )
        waiting = len({key for key, *_ in then ^ now})
        return f"frozen, {counted(waiting, 'change')} waiting" if waiting else "frozen"
