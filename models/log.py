"""The action log's entries."""

from enum import StrEnum

from harness_cockpit.models.board import Key
from harness_cockpit.models.value import Value


class Outcome(StrEnum):
    # Written before the first file is touched, so a kill leaves a trace.
    STARTED = "started"
    # It failed part of the way, and could not put the files back.
    INTERRUPTED = "interrupted"
    DONE = "done"
    FAILED = "failed"
    UNDONE = "undone"


class LogEntry(Value):
    id: int
    at: float
    key: Key
    action: str
    summary: str
    who: str
    outcome: Outcome
    process: int
    record: str | None = None
    # The entry that this one took back or completed.
    settles: int | None = None
