"""The probe ledger: one block of `key: value` lines for each time that the loop looked for work."""

import re
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from ..markdown import Field
from .words import bare, entries, is_nothing, shares

LEAST_SHARE = 0.8
STRATEGY = re.compile(r"\b(breadth|depth|change.first|failure.first|contract.first)\b")
_KEYS = ("profile", "goal", "selected", "skipped", "strategy", "coverage", "confidence", "findings", "next")
_COUNT = re.compile(r"[0-9]{1,9}")


class Scan(NamedTuple):
    line: int
    strategy: str
    selected: tuple[str, ...]
    # Each with its reason, if it has one.
    skipped: tuple[str, ...]
    # The lowest, where each probe has its own.
    coverage: float | None
    confidence: float | None
    findings: int | None

    @property
    def shortfall(self) -> str:
        measures = {"coverage": self.coverage, "confidence": self.confidence}
        return " and ".join(f"{name} {n:g}" for name, n in measures.items() if n is not None and n < LEAST_SHARE)


def _scan(block: Mapping[str, Field]) -> Scan:
    def value(key: str) -> str:
        return block[key].value if key in block else ""

    count, strategy = _COUNT.match(bare(value("findings"))), bare(value("strategy"))
    known = STRATEGY.search(strategy)
    return Scan(
        line=min(field.line for field in block.values()),
        strategy=re.sub(r"[ _]", "-", known[1]) if known else "".join(entries(strategy)[:1]),
        selected=tuple(entries(value("selected"))),
        skipped=()
        if is_nothing(value("skipped"))
        else tuple(filter(None, map(str.strip, value("skipped").split(";")))),
        coverage=min(shares(value("coverage")), default=None),
        confidence=min(shares(value("confidence")), default=None),
        findings=int(count[0]) if count else 0 if value("findings") and is_nothing(value("findings")) else None,
    )


def scans_in(fields: Iterable[Field]) -> Iterator[Scan]:
    """The scans in a probe ledger. It has no heading, so a block ends where a key repeats, or after a gap."""
    blocks: list[dict[str, Field]] = []
    last_line = 0
    for field in fields:
        if field.key in _KEYS:
            if not blocks or field.key in blocks[-1] or field.line > last_line + 3:
                blocks.append({})
            blocks[-1][field.key], last_line = field, field.line
    return (_scan(block) for block in blocks if len(block) > 1 and ("strategy" in block or "selected" in block))
