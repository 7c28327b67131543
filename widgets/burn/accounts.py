"""The list of the burn view: the total, and the accounts that add up to it."""

from collections.abc import Hashable, Sequence

from textual.content import Content

from ...models.accounts import Account
from ...models.wording import tokens
from ..gauges import bar, burn_ink, burn_share
from ..ink import Ink, fit, ink, joined, spread
from ..lines import CursorView
from ..sheet import Row

TOTAL = "total"
_BAR = 8


def key_of(account: Account) -> Hashable:
    return account.item.key if account.item else account.name


def spent_by(account: Account) -> int:
    return sum(piece.amount.cache_read for piece in account.usage)


class AccountList(CursorView):
    def __init__(self) -> None:
        super().__init__(classes="pane")
        self.border_title = "Cache-read tokens"
        self._accounts: Sequence[Account] = ()

    def update(self, accounts: Sequence[Account], sessions: Sequence[Account] = ()) -> None:
        """`sessions` are parts of the accounts, so they add nothing to the total."""
        self._accounts, empty = accounts, Content()
        own, parts = ([Row(empty, key_of(each), each) for each in group] for group in (accounts, sessions))
        heading = [Row(empty), Row(ink("Sessions, counted above", Ink.HEADING))] if parts else []
        self.show([Row(empty, TOTAL), *own, *heading, *parts])

    def text_at(self, index: int) -> Content:
        width = self.width - 1
        if index == 0:
            known = any(account.usage for account in self._accounts)
            total = tokens(sum(map(spent_by, self._accounts))) if known else "unknown"
            return spread(ink("Total", Ink.STRONG), ink(total, Ink.STRONG), width)
        if not isinstance(account := self.rows[index].target, Account):
            return self.rows[index].content
        burn, unknown = account.burn, account.item is not None and not account.usage
        gauge = Content()
        if burn and burn.share is not None:
            gauge = joined(bar(burn.share, _BAR, burn_ink(burn)), fit(burn_share(burn), 5, right=True))
        amount = ink("unknown", Ink.MUTED) if unknown else ink(tokens(spent_by(account)))
        name = ink(account.name, Ink.PLAIN if account.item and not account.item.finished else Ink.MUTED)
        return spread(name, joined(gauge, fit(amount, 8, right=True)), width)
