"""Krippendorff's alpha: 1 − the disagreement within units ÷ the disagreement among all their values."""

from collections import Counter
from collections.abc import Iterable, Mapping
from enum import StrEnum

# The values that the judges gave one thing, in any order. None is a missing value.
Unit = tuple[float | None, ...]


class Scale(StrEnum):
    NOMINAL = "nominal"
    ORDINAL = "ordinal"
    INTERVAL = "interval"


def pairable(units: Iterable[Unit]) -> list[tuple[float, ...]]:
    """The units with two or more values. A single value says nothing about agreement."""
    present = (tuple(sorted(value for value in unit if value is not None)) for unit in units)
    return [unit for unit in present if len(unit) > 1]


def alpha(units: Iterable[Unit], scale: Scale) -> float | None:
    """Krippendorff's alpha. None when all values are the same: chance would then agree as often as any judge."""
    kinds = Counter(units)
    counted = [(Counter(value for value in unit if value is not None), count) for unit, count in kinds.items()]
    counted = [(values, count) for values, count in counted if values.total() > 1]
    everything: Counter[float] = Counter()
    for values, count in counted:
        for value, times in values.items():
            everything[value] += times * count
    if len(everything) < 2:
        return None
    places = _places(everything, scale)
    within = sum(count * _disagreement(values, places) / (values.total() - 1) for values, count in counted)
    return 1 - (everything.total() - 1) * within / _disagreement(everything, places)


def _places(everything: Counter[float], scale: Scale) -> Mapping[float, float] | None:
    """Where each value lies on a line. The ordinal distance is the interval distance between mid-ranks."""
    if scale is Scale.NOMINAL:
        return None
    if scale is Scale.INTERVAL:
        low, high = min(everything), max(everything)
        return {value: (value - low) / (high - low) for value in everything}
    places, below = {}, 0
    for value, count in sorted(everything.items()):
        places[value] = below + count / 2
        below += count
    return places


def _disagreement(values: Counter[float], places: Mapping[float, float] | None) -> float:
    """The sum of the squared distances between all ordered pairs, without visiting each pair."""
    size = values.total()
    if places is None:
        return size**2 - sum(count**2 for count in values.values())
    mean = sum(places[value] * count for value, count in values.items()) / size
    return 2 * size * sum(count * (places[value] - mean) ** 2 for value, count in values.items())
