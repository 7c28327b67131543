"""The action log's entries."""

import json
from collections.abc import Sequence
from enum import StrEnum

from .board import Key
from .edits import BranchMove
from .value import Value
from .wording import listed

# The values of an entry's field "verdict".
ACCEPT, RETURN = "accept", "return"
# The field that the entries of one batch have in common, and the one that holds a `BranchMove`.
BATCH, MOVE = "batch", "move"


class ActionOutcome(StrEnum):
    """How a logged action ended, or that it has only started."""

    # Written before the first file is touched, so a kill leaves a trace.
    STARTED = "started"
    # It failed part of the way, and could not put the files back.
    INTERRUPTED = "interrupted"
    DONE = "done"
    FAILED = "failed"
    UNDONE = "undone"


def signature(who: str, present: Sequence[str]) -> str:
    """Who decided, and who else had the repository open."""
    return f"{who} (with {listed(present)})" if present else who


class LogEntry(Value):
    """One action in the cockpit's log: who did what to which item, when, and how it ended."""

    id: int
    at: float
    key: Key
    action: str
    summary: str
    who: str
    outcome: ActionOutcome
    process: int
    record: str | None = None
    # The entry that this one took back or completed.
    settles: int | None = None
    present: tuple[str, ...] = ()
    # What was decided, in a form for code to read. `summary` is for people.
    fields: dict[str, str] = {}  # noqa: RUF012

    def __hash__(self) -> int:
        return hash((self.id, self.key))

    @property
    def move(self) -> BranchMove | None:
        return BranchMove(**json.loads(self.fields[MOVE])) if MOVE in self.fields else None

    @property
    def signature(self) -> str:
        return signature(self.who, self.present)


def by_item(log: Sequence[LogEntry]) -> dict[Key, list[LogEntry]]:
    found: dict[Key, list[LogEntry]] = {}
    for entry in log:
        found.setdefault(entry.key, []).append(entry)
    return found
