"""One thing that the controller recorded in a ledger."""

import re
from enum import StrEnum
from typing import NamedTuple

from ..rounds import Round, Ruling

OPENING = re.compile(r"(?i)^\W*(?:blocked|needs[_ ]context|parked|deferred|minors?)\b(?: ?\([^()]*\))?[\s:—–-]*")
_BLOCKED = re.compile(r"(?i)^\W*(?:blocked|needs[_ ]context)\b[\s:—–-]*")


class EntryKind(StrEnum):
    COMPLETE = "complete"
    ROUND = "round"
    BLOCKED = "blocked"
    PARKED = "parked"
    DEFERRED = "deferred"
    RULING = "ruling"
    STARTED = "started"
    PENDING = "pending"
    NOTE = "note"


class Commits(NamedTuple):
    """A range of commits. With no base, the one commit `head`."""

    base: str | None
    head: str

    @property
    def start(self) -> str:
        """The revision that it is compared with."""
        return self.base or f"{self.head}^"

    def __str__(self) -> str:
        return f"{self.base[:8]}..{self.head[:8]}" if self.base else self.head[:8]


class Entry(NamedTuple):
    # Empty for one that is about the whole plan.
    tasks: tuple[str, ...]
    kind: EntryKind
    # Without the label.
    text: str
    line: int
    commits: Commits | None = None
    round: Round | None = None
    ruling: Ruling | None = None
    # Empty unless the ledger is kept for several.
    feature: str = ""
    # A checkbox is ticked where it stands, so its line does not tell what came after it.
    in_place: bool = False

    @property
    def gist(self) -> str:
        """The text without the words that give its kind."""
        if self.kind is EntryKind.BLOCKED:  # its reason may be what the brackets hold
            return _BLOCKED.sub("", self.text, 1)
        return self.ruling.finding if self.kind is EntryKind.PARKED and self.ruling else OPENING.sub("", self.text, 1)
