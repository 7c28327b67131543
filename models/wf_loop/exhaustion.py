"""The exhaustion gate: what must hold before the loop may stop by itself."""

import re
from collections.abc import Sequence
from itertools import takewhile
from typing import NamedTuple

from ..wording import listed
from .cycle import CycleResult
from .guards import GuardStatus
from .journal import LoopJournal
from .scans import LEAST_SHARE, STRATEGY, Scan

# The two probes that every project is obliged to keep on.
_ALWAYS_ON = {"goal/value": ("goal", "value"), "correctness/safety": ("correctness", "safety")}
_UNCOVERED = re.compile(r"\b(?:uncovered|not covered|not yet|missing)\b|^no\b")
_NONE_UNCOVERED = re.compile(
    r"\b(?:0|no|none|nothing) (?:\w+ )?(?:uncovered|missing)|(?:uncovered|missing): (?:0|none)"
)
_RATIO = re.compile(r"\b([0-9]{1,4}) ?(?:/|of) ?([0-9]{1,4})\b")


class Condition(NamedTuple):
    title: str
    holds: GuardStatus
    text: str


def _closing(journal: LoopJournal, word: str) -> str:
    """What the last cycle and the summary after it say under a key with that word."""
    fields = (*(journal.cycles[-1].fields if journal.cycles else journal.header), *journal.closing)
    return "; ".join(field.value for field in fields if word in field.key and field.value).lower()


def confirmations(journal: LoopJournal) -> list[Scan]:
    """The empty scans at the end of the journal, back to the last finding or change."""
    changed = next((c.number for c in reversed(journal.cycles) if c.stated_result is CycleResult.ACCEPTED), 0)
    return [scan for _, scan in takewhile(lambda s: s[0] >= changed and s[1].findings == 0, reversed(journal.scans))]


def _obligations(journal: LoopJournal, scans: Sequence[Scan]) -> tuple[GuardStatus, str]:
    said = _closing(journal, "obligation")
    ratio, probes = _RATIO.search(said), " ".join(probe for scan in scans for probe in scan.selected).lower()
    if _UNCOVERED.search(_NONE_UNCOVERED.sub("", said)) or (ratio and int(ratio[1]) < int(ratio[2])):
        return GuardStatus.BROKEN, f"not every obligation is covered ({said})"
    if probes and (left := [name for name, words in _ALWAYS_ON.items() if not any(w in probes for w in words)]):
        return GuardStatus.BROKEN, f"no empty scan ran {listed(left)}, which is always on"
    if said:
        return GuardStatus.CLAIMED, said
    return GuardStatus.UNKNOWN, "no obligations are on record"


def _strategies(journal: LoopJournal, scans: Sequence[Scan]) -> tuple[GuardStatus, str]:
    counting = sorted({scan.strategy for scan in scans if scan.strategy and not scan.shortfall})
    if len(counting) >= 2:
        return GuardStatus.CLAIMED, f"{listed(counting)} found nothing"
    if journal.scans:
        return (
            GuardStatus.BROKEN,
            f"only {counting[0]} came back empty" if counting else "no sound scan has come back empty",
        )
    summed_up = sorted(set(STRATEGY.findall(f"{_closing(journal, 'strateg')} {_closing(journal, 'confirm')}")))
    if len(summed_up) >= 2:
        return GuardStatus.UNKNOWN, f"the summary names {listed(summed_up)}, but no scan is on record"
    return GuardStatus.BROKEN, "no scan is on record"


def _thoroughness(scans: Sequence[Scan]) -> tuple[GuardStatus, str]:
    latest = {scan.strategy: scan for scan in reversed(scans)}.values()
    if weak := [f"{scan.strategy} has {scan.shortfall}" for scan in latest if scan.shortfall]:
        return GuardStatus.BROKEN, listed(weak)
    if not scans or any(scan.coverage is None for scan in latest):
        return GuardStatus.UNKNOWN, "an empty scan gives no coverage" if scans else "no empty scan to judge"
    return GuardStatus.CLAIMED, f"the lowest coverage is {min(scan.coverage or 0 for scan in latest):g}"


def _reasons(scans: Sequence[Scan]) -> tuple[GuardStatus, str]:
    skipped = sorted({probe for scan in scans for probe in scan.skipped})
    if bare := [probe for probe in skipped if not re.search(r"[(\[（:—–]| - ", probe)]:
        return GuardStatus.BROKEN, f"no reason is given for {listed(bare)}"
    if not scans:
        return GuardStatus.UNKNOWN, "no empty scan to judge"
    return GuardStatus.CLAIMED, listed(skipped) or "none was skipped"


def _oracle(journal: LoopJournal) -> tuple[GuardStatus, str]:
    said = _closing(journal, "oracle")
    return (GuardStatus.CLAIMED, said) if said else (GuardStatus.UNKNOWN, "not on record; needed only in doubt")


def exhaustion_gate(journal: LoopJournal) -> tuple[Condition, ...]:
    scans = confirmations(journal)
    return (
        Condition("Two different strategies came back empty", *_strategies(journal, scans)),
        Condition("High-risk obligations are covered", *_obligations(journal, scans)),
        Condition(f"Coverage and confidence reach {LEAST_SHARE}", *_thoroughness(scans)),
        Condition("Each skipped probe has a reason", *_reasons(scans)),
        Condition("The oracle (a second model) was asked, or was unavailable", *_oracle(journal)),
    )
