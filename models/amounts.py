"""Tokens and cost, as sums. `cockpit usage` imports this, so it needs no pydantic."""

from collections.abc import Iterable
from typing import NamedTuple


class Amount(NamedTuple):
    calls: int = 0
    # The uncached part alone.
    input: int = 0
    output: int = 0
    cache_creation: int = 0
    cache_read: int = 0
    # In US dollars, of the calls that have a price.
    priced: float = 0.0
    unpriced_calls: int = 0

    @property
    def cost(self) -> float | None:
        """The cost in US dollars. None when no call has a price: unknown is not $0."""
        return round(self.priced, 6) if self.calls > self.unpriced_calls else None

    @property
    def shown_cost(self) -> str:
        if self.cost is None:
            return "unpriced" if self.calls else "–"
        return ("<$0.01" if self.cost < 0.01 else f"${self.cost:,.2f}") + " + unpriced" * bool(self.unpriced_calls)


class Slice(NamedTuple):
    """The calls to one model in one minute since the epoch. Calls with no time are in minute 0."""

    minute: int
    model: str
    amount: Amount


def total_of(amounts: Iterable[Amount]) -> Amount:
    return Amount._make(map(sum, zip(Amount(), *amounts, strict=True)))
