"""What one model's calls cost. Amounts are whole picodollars, so sums are exact in any order."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable
from typing import NamedTuple

from msgspec import Struct

from .records import Tokens

PER_DOLLAR = 10**12
MINUTES_A_DAY = 1440


class Rates(NamedTuple):
    """The price of one call, then of one token of each kind."""

    call: int
    input: int
    output: int
    write_5m: int
    write_1h: int
    cache_read: int

    def cost(self, calls: int, uncached: int, output: int, written: int, read: int, written_1h: int) -> int:
        """The cost of calls that each had these rates. Many small requests must not be priced as one large one."""
        writes = (written - written_1h) * self.write_5m + written_1h * self.write_1h
        return calls * self.call + uncached * self.input + output * self.output + writes + read * self.cache_read


class Tariff(Struct, frozen=True, array_like=True):
    """Rates by date, time of day and size of request. Each list holds the points at which they change."""

    # In minutes since the epoch.
    dates: list[int]
    # In minutes since midnight, UTC.
    times: list[int]
    # A request with more prompt tokens than one of these is in the next tier.
    sizes: list[int]
    rates: list[list[list[Rates]]]

    @property
    def flat(self) -> Rates | None:
        return None if self.dates or self.times or self.sizes else self.rates[0][0][0]

    def at(self, minute: int, size: int) -> Rates:
        """The rates for a request of this size at this minute. A call with no time, in minute 0, gets the newest."""
        by_time = self.rates[bisect_right(self.dates, minute) if minute else -1]
        return by_time[bisect_right(self.times, minute % MINUTES_A_DAY)][bisect_left(self.sizes, size)]

    def cost(self, minute: int, tokens: Tokens) -> int:
        rates = self.at(minute, tokens.total - tokens.output)
        return rates.cost(1, tokens.input, tokens.output, tokens.cache_creation, tokens.cache_read, tokens.written_1h)


# None for a model that has no price.
Tariffs = Callable[[str], Tariff | None]
