"""Statistics for display. Each figure comes with its number of cases, an interval, and its meaning."""

import math
import random
from collections.abc import Callable, Sequence
from statistics import NormalDist
from typing import NamedTuple, TypeVar

T = TypeVar("T")

# Below this many cases a figure would mislead more than it tells.
FEWEST = 5
CONFIDENCE = 0.95
_RESAMPLES = 1000
# Bounds the time of a bootstrap over many cases, where fewer resamples lose little.
_MOST_DRAWS, _FEWEST_RESAMPLES = 200_000, 200


class Meaning(NamedTuple):
    """What a measurement means: the broad concept, and its definition here. `Figure` holds the result."""

    name: str
    # The broad idea that one cares about.
    concept: str
    # That idea, narrowed to what is measured here.
    definition: str
    method: str
    cannot_tell: str

    @property
    def levels(self) -> list[tuple[str, str]]:
        return [
            ("about", self.concept),
            ("measures", self.definition),
            ("how", self.method),
            ("cannot tell", self.cannot_tell),
        ]

    def public(self) -> dict[str, str]:
        return self._asdict()


class Figure(NamedTuple):
    n: int
    # None with too few cases, and where the statistic is undefined.
    value: float | None = None
    interval: tuple[float, float] | None = None

    @property
    def too_few(self) -> bool:
        return self.n < FEWEST

    def words(self, show: Callable[[float], str]) -> tuple[str, str]:
        """The value, and what qualifies it."""
        if self.value is None:
            return ("no cases", "") if not self.n else ("too few" if self.too_few else "undefined", f"n={self.n}")
        interval = f"{show(self.interval[0])} to {show(self.interval[1])}, " if self.interval else ""
        return show(self.value), f"{interval}n={self.n}"

    def public(self) -> dict[str, object]:
        return {**self._asdict(), "too_few": self.too_few}


def percent(value: float) -> str:
    return f"{value:.0%}"


def decimal(value: float) -> str:
    return f"{value:.2f}"


def proportion(hits: int, n: int) -> Figure:
    """The share `hits / n` with Wilson's interval, which stays valid at 0 of n and n of n."""
    if n < FEWEST:
        return Figure(n)
    z, share = NormalDist().inv_cdf((1 + CONFIDENCE) / 2), hits / n
    centre, spread = share + z * z / (2 * n), z * math.sqrt(share * (1 - share) / n + z * z / (4 * n * n))
    low, high = ((centre + side * spread) / (1 + z * z / n) for side in (-1, 1))
    return Figure(n, share, (max(0.0, low), min(1.0, high)))


def bootstrap(cases: Sequence[T], statistic: Callable[[Sequence[T]], float | None]) -> Figure:
    """The statistic with a bootstrap percentile interval. It is seeded, so the same cases give the same figure."""
    value = statistic(cases) if len(cases) >= FEWEST else None
    if value is None:
        return Figure(len(cases))
    draw, rounds = random.Random(0), max(_FEWEST_RESAMPLES, min(_RESAMPLES, _MOST_DRAWS // len(cases)))
    resampled = (statistic(draw.choices(cases, k=len(cases))) for _ in range(rounds))
    values = sorted(each for each in resampled if each is not None)
    tail = int(len(values) * (1 - CONFIDENCE) / 2)
    return Figure(len(cases), value, (values[tail], values[-1 - tail]) if values else None)
