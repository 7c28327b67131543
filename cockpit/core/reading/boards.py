"""Builds the one `Board` that the screen and the commands consume."""

from collections.abc import Sequence
from itertools import chain

from ....models.board import Board, Repository
from ....models.burn import spending_of
from .checkouts import Checkouts


def board_of(checkouts: Checkouts, now: float) -> Board:
    """One repository's part of the board. A worktree is included only while it has work of its own."""
    # Read before the items are built: it may turn true meanwhile, and the items would be stale.
    settled = checkouts.settled
    found, ledger, first = checkouts.items(now), checkouts.ledger, checkouts.first
    burns = (item.burn for own in found.values() for item in own if item.burn and item.burn.dispatches)
    shared = {
        "settled": settled and checkouts.settled,
        "spending": spending_of(ledger, burns, now) if ledger and ledger.found else None,
        "scanned": None if ledger else checkouts.scanned,
    }
    repositories = (
        Repository(
            root=str(reader.workspace.root),
            branch=reader.branch,
            limits=reader.limits,
            faulty=reader.faulty,
            unread=reader.unread(own) if reader is first else (),
            read=reader.share_read,
        ).model_copy(update=shared if reader is first else {"worktree_of": str(first.workspace.root)})
        for reader, own in found.items()
        if reader is first or own or reader.faulty
    )
    return Board.model_construct(repositories=tuple(repositories), items=tuple(chain.from_iterable(found.values())))


def merged(parts: Sequence[Board], watch_trouble: str | None = None) -> Board:
    return Board.model_construct(
        repositories=tuple(chain.from_iterable(part.repositories for part in parts)),
        items=tuple(chain.from_iterable(part.items for part in parts)),
        watch_trouble=watch_trouble,
    )


def assemble(opened: Sequence[Checkouts], now: float) -> Board:
    return merged([board_of(checkouts, now) for checkouts in opened])
