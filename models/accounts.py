"""A board's burn, as accounts that add up to the total: one for each item, the lead's, and the unattributed."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from .amounts import Amount, Slice, total_of
from .board import Board, Item
from .burn import Burn
from .transcripts.records import day_of

LEAD, UNATTRIBUTED = "(the lead)", "(unattributed)"


class Account(NamedTuple):
    name: str
    usage: Sequence[Slice]
    burn: Burn | None = None
    item: Item | None = None

    def tag(self, name: str) -> str:
        """The account's class or tier. An account with no item uses its own name, so that the rows still add up."""
        return self.burn.tags.get(name, "untagged") if self.burn and self.item else self.name


def accounts_of(board: Board, *, remembered: bool = True) -> list[Account]:
    """The board's accounts. Without `remembered`, dispatches whose transcripts are deleted are left out."""

    def usage(burn: Burn) -> list[Slice]:
        return [
            each for dispatch in burn.dispatches if remembered or not dispatch.cleaned_up for each in dispatch.usage
        ]

    own = ((item, item.burn) for item in board.items if item.burn and item.burn.own_account)
    burning = ((item, burn) for item, burn in own if burn.dispatches or not item.archived)
    accounts = [Account(item.key.id, usage(burn), burn, item) for item, burn in burning]
    if spendings := [repository.spending for repository in board.repositories if repository.spending]:
        strays = Burn(ceiling=None, dispatches=tuple(dispatch for each in spendings for dispatch in each.strays))
        accounts.append(Account(LEAD, [piece for each in spendings for piece in each.lead_usage]))
        accounts.append(Account(UNATTRIBUTED, usage(strays), strays))
    return accounts


_GROUPINGS: dict[str, Callable[[Account, Slice], str]] = {
    "task": lambda account, _piece: account.name,
    "class": lambda account, _piece: account.tag("class"),
    "tier": lambda account, _piece: account.tag("tier"),
    "model": lambda _account, piece: piece.model,
    "day": lambda _account, piece: day_of(piece.minute),
}


def grouped(accounts: Iterable[Account], by: str, since: float | None = None) -> dict[str, Amount]:
    groups, first = defaultdict(list), 0 if since is None else int(since // 60)
    for account in accounts:
        for piece in account.usage:
            if piece.minute >= first:
                groups[_GROUPINGS[by](account, piece)].append(piece.amount)
    names = groups if by == "task" else sorted(groups, key=lambda name: (name.startswith("("), name))
    return {name: total_of(groups[name]) for name in names}
