"""Tokens and cost over any number of transcripts, with each call counted once, at its largest."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from struct import Struct
from typing import NamedTuple

from harness_cockpit.models.amounts import Amount
from harness_cockpit.models.transcripts.records import Call
from harness_cockpit.models.transcripts.tariff import PER_DOLLAR, Rates, Tariff, Tariffs

# The key's hash, the minute, the model's number, then the fields of `Tokens`.
# Among a million calls, two share a 64-bit hash in 3 runs out of 100 million.
_ROW = Struct("qII5q")
_SHARDS = 64

Row = tuple[int, ...]


class Totals(NamedTuple):
    # In the order of their names.
    rows: dict[str, Amount]
    files: int = 0
    unreadable_files: int = 0
    unreadable_lines: int = 0
    # Codex forks whose replayed calls cannot be told from their own, because the parent's file is gone.
    orphan_forks: int = 0


class Calls:
    """Holds 56 bytes a copy, and finds the copies one shard at a time: gigabytes have half a million calls."""

    def __init__(self, tariffs: Tariffs) -> None:
        self._tariff_of = tariffs
        self._models: dict[str, int] = {}
        self._tariffs: list[Tariff | None] = []
        self._shards = [bytearray() for _ in range(_SHARDS)]

    def add(self, calls: Iterable[Call]) -> None:
        models, shards, pack = self._models, self._shards, _ROW.pack
        for call in calls:
            if (model := models.get(call.model)) is None:
                model = models[call.model] = len(models)
                self._tariffs.append(self._tariff_of(call.model))
            key, own = hash(call.key), call.tokens
            shards[key % _SHARDS] += pack(
                key,
                call.origin.minute,
                model,
                own.input,
                own.output,
                own.cache_creation,
                own.cache_read,
                own.written_1h,
            )

    def amounts(self, first_minute: int = 0, day_of: Callable[[int], str] | None = None) -> dict[str, Amount]:
        """By model, or by what `day_of` calls a minute."""
        names, tariffs = list(self._models), self._tariffs
        flat = [tariff and tariff.flat for tariff in tariffs]
        sums: defaultdict[str, list[int]] = defaultdict(lambda: [0] * len(Amount._fields))
        for shard in self._shards:
            groups: defaultdict[tuple[str, Rates | None], list[Row]] = defaultdict(list)
            for row in _each_once(shard):
                _, minute, model, uncached, _, written, read, _ = row
                if minute >= first_minute:
                    rates = flat[model]
                    if rates is None and (tariff := tariffs[model]):
                        rates = tariff.at(minute, uncached + written + read)
                    groups[day_of(minute) if day_of else names[model], rates].append(row)
            for (name, rates), rows in groups.items():
                counts = [len(rows), *map(sum, list(zip(*rows, strict=True))[3:])]
                part = (*counts[:5], rates.cost(*counts) if rates else 0, 0 if rates else len(rows))
                sums[name] = list(map(sum, zip(sums[name], part, strict=True)))
        return {name: amount_of(sums[name]) for name in sorted(sums)}


def amount_of(sums: list[int]) -> Amount:
    """From its fields in order, with the cost in picodollars."""
    calls, uncached, output, written, read, cost, unpriced = sums
    return Amount(calls, uncached, output, written, read, cost / PER_DOLLAR, unpriced)


def _each_once(shard: bytearray) -> Iterable[Row]:
    """The largest copy's amount at the earliest copy's time: a replay may be stamped anew."""
    rows: dict[int, Row] = {}
    for row in _ROW.iter_unpack(shard):
        known = rows.setdefault(row[0], row)
        if known is not row and known != row:
            largest = row if sum(row[3:7]) > sum(known[3:7]) else known
            rows[row[0]] = (row[0], min(row[1], known[1]) or row[1] or known[1], *largest[2:])
    return rows.values()
