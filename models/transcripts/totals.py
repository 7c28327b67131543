"""Tokens and cost over any number of transcripts, with each call counted once, at its largest."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from hashlib import blake2b
from operator import itemgetter
from struct import Struct
from typing import Any, NamedTuple
from zlib import crc32

from msgspec.structs import astuple

from ..amounts import Amount
from .records import Batch, Tokens
from .tariff import PER_DOLLAR, Rates, Tariff, Tariffs

# The key's hash, the minute, the model's checksum, then the fields of `Tokens`.
# Among a million calls, two share a 64-bit hash in 3 runs out of 100 million.
_ROW = Struct("<8sII5q")
_SHARDS = 64
# Unpacked, a row takes six times the room.
_MOST_UNPACKED_BYTES = 4 * 2**20

Row = tuple[Any, ...]
# Key: model, minute and amount.
Found = dict[str, tuple[str, int, Tokens]]


class Totals(NamedTuple):
    # In the order of their names.
    rows: dict[str, Amount]
    files: int = 0
    unreadable_files: int = 0
    unreadable_lines: int = 0
    # Codex forks whose replayed calls cannot be told from their own, because the parent's file is gone.
    orphan_forks: int = 0


def packed(found: Found) -> dict[str, bytes]:
    """Calls as packed rows, by model. Rows go from the cache to the sums without an object being built for each."""
    rows: defaultdict[str, list[bytes]] = defaultdict(list)
    for key, (model, minute, tokens) in found.items():
        rows[model].append(_row(key, model, minute, tokens))
    return {model: b"".join(own) for model, own in rows.items()}


def _row(key: str, model: str, minute: int, tokens: Tokens) -> bytes:
    return _ROW.pack(blake2b(key.encode(), digest_size=8).digest(), minute, crc32(model.encode()), *astuple(tokens))


class Calls:
    """All calls, at 56 bytes a copy. Duplicates are found one shard at a time: gigabytes have half a million calls."""

    def __init__(self, tariffs: Tariffs) -> None:
        self._tariff_of = tariffs
        self._tariffs: dict[str, Tariff | None] = {}
        self._rows = bytearray()
        # Empty until there are too many rows to unpack at once.
        self._shards: list[bytearray] = []

    def add(self, batch: Batch) -> None:
        for model in {*batch.rows, *(call.model for call in batch.calls)} - self._tariffs.keys():
            self._tariffs[model] = self._tariff_of(model)
        for rows in batch.rows.values():
            self._rows += rows
        for call in batch.calls:
            self._rows += _row(call.key, call.model, call.origin.minute, call.tokens)
        if self._shards or len(self._rows) > _MOST_UNPACKED_BYTES:
            self._spread()

    def _spread(self) -> None:
        rows, self._rows = self._rows, bytearray()
        shards = self._shards = self._shards or [bytearray() for _ in range(_SHARDS)]
        for start in range(0, len(rows), _ROW.size):
            shards[rows[start] % _SHARDS] += rows[start : start + _ROW.size]

    def amounts(self, first_minute: int = 0, day_of: Callable[[int], str] | None = None) -> dict[str, Amount]:
        """The totals by model, or by the day that `day_of` gives for each minute."""
        names = {crc32(model.encode()): model for model in self._tariffs}
        tariffs = {number: self._tariffs[model] for number, model in names.items()}
        flat = {number: tariff.flat if tariff else None for number, tariff in tariffs.items()}
        sums: defaultdict[str, list[int]] = defaultdict(lambda: [0] * len(Amount._fields))
        for shard in self._shards or [self._rows]:
            groups: defaultdict[tuple[str, Rates | None], list[Row]] = defaultdict(list)
            for row in _each_once(shard):
                _, minute, model, uncached, _, written, read, _ = row
                if minute >= first_minute:
                    rates = flat[model]
                    if rates is None and (tariff := tariffs[model]):
                        rates = tariff.at(minute, uncached + written + read)
                    groups[day_of(minute) if day_of else names[model], rates].append(row)
            for (name, rates), rows in groups.items():
                counts = [len(rows), *(sum(map(itemgetter(column), rows)) for column in range(3, 8))]
                part = (*counts[:5], rates.cost(*counts) if rates else 0, 0 if rates else len(rows))
                sums[name] = list(map(sum, zip(sums[name], part, strict=True)))
        return {name: amount_of(sums[name]) for name in sorted(sums)}


def amount_of(sums: list[int]) -> Amount:
    """An `Amount` from its fields in order, with the cost in picodollars."""
    calls, uncached, output, written, read, cost, unpriced = sums
    return Amount(calls, uncached, output, written, read, cost / PER_DOLLAR, unpriced)


def _each_once(shard: bytearray) -> Iterable[Row]:
    """One row for each call: the largest copy's amount at the earliest copy's time, as a replay may have a new time."""
    rows: dict[bytes, Row] = {}
    for row in _ROW.iter_unpack(shard):
        known = rows.setdefault(row[0], row)
        if known is not row and known != row:
            largest = row if sum(row[3:7]) > sum(known[3:7]) else known
            rows[row[0]] = (row[0], min(row[1], known[1]) or row[1] or known[1], *largest[2:])
    return rows.values()
