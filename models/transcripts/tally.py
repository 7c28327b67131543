"""One agent's calls, priced, by minute and model. A call can be taken out again when a better copy arrives."""

from collections import Counter
from collections.abc import Iterable

from ..amounts import Slice
from .records import Call
from .tariff import Tariff
from .totals import amount_of


class Tally:
    def __init__(self) -> None:
        self.calls = 0
        self.cache_read = 0
        self._sums: dict[tuple[int, str], list[int]] = {}
        self._slices: dict[tuple[int, str], Slice] = {}
        self._changed: set[tuple[int, str]] = set()

    def count(self, call: Call, tariff: Tariff | None, sign: int) -> None:
        own, place = call.tokens, (call.origin.minute, call.model)
        self.calls += sign
        self.cache_read += sign * own.cache_read
        cost = tariff.cost(place[0], own) if tariff else 0
        part = (1, own.input, own.output, own.cache_creation, own.cache_read, cost, tariff is None)
        before = self._sums.get(place) or [0] * len(part)
        self._sums[place] = [known + sign * added for known, added in zip(before, part, strict=True)]
        self._changed.add(place)

    def usage(self) -> tuple[Slice, ...]:
        """The agent's usage, oldest first. Only the slices that have changed are built again."""
        for place in sorted(self._changed):
            if self._sums[place][0]:
                self._slices[place] = Slice(*place, amount_of(self._sums[place]))
            else:
                del self._sums[place]
                self._slices.pop(place, None)
        self._changed.clear()
        return tuple(sorted(self._slices.values()))


def by_minute(usage: Iterable[Slice]) -> tuple[tuple[int, int], ...]:
    """Cache-read tokens in each minute that has any."""
    amounts: Counter[int] = Counter()
    for minute, _, amount in usage:
        if minute and amount.cache_read:
            amounts[minute] += amount.cache_read
    return tuple(sorted(amounts.items()))
