"""Tokens by model over any number of transcripts, with each call counted once, at its largest."""

from array import array
from typing import NamedTuple

from harness_cockpit.models.transcripts.records import Batch, Tokens

# The model's number, then the four counts.
_ROW = 5


class Amount(NamedTuple):
    calls: int = 0
    input: int = 0
    output: int = 0
    cache_creation: int = 0
    cache_read: int = 0


class Totals:
    """Holds numbers only, about 150 bytes a call: gigabytes of transcripts have half a million calls."""

    def __init__(self) -> None:
        self.files = 0
        self.unreadable_files = 0
        self.unreadable_lines = 0
        self._models: dict[str, int] = {}
        # By the key's 64-bit hash. Among a million calls, two share one in 3 runs out of 100 million.
        self._places: dict[int, int] = {}
        self._rows = array("q")

    def add(self, batch: Batch) -> None:
        self.unreadable_lines += batch.unreadable_lines
        rows = self._rows
        for call in batch.calls:
            place = self._places.setdefault(hash(call.key), len(rows))
            if place == len(rows):
                rows.extend(self._row(call.model, call.tokens))
            elif call.tokens.total > sum(rows[place + 1 : place + _ROW]):
                rows[place : place + _ROW] = array("q", self._row(call.model, call.tokens))

    def _row(self, model: str, tokens: Tokens) -> tuple[int, ...]:
        number = self._models.setdefault(model, len(self._models))
        return (number, tokens.input, tokens.output, tokens.cache_creation, tokens.cache_read)

    def by_model(self) -> dict[str, Amount]:
        """In the order of the models' names."""
        sums = [[0] * _ROW for _ in self._models]
        for number, uncached, output, creation, read in zip(*[iter(self._rows)] * _ROW, strict=True):
            own = sums[number]
            own[:] = own[0] + 1, own[1] + uncached, own[2] + output, own[3] + creation, own[4] + read
        return {model: Amount(*sums[number]) for model, number in sorted(self._models.items()) if sums[number][0]}


def sum_of(amounts: dict[str, Amount]) -> Amount:
    return Amount(*map(sum, zip(*amounts.values(), strict=True)))
