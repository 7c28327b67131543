"""The events between two recorded states of an item, and the time of each."""

from collections import Counter
from collections.abc import Iterator
from enum import StrEnum

from ..board import Item, Key, Urgency
from ..burn import Burn
from ..hooks.kinds import BLOCKED, LET_GO, MENDED, WARNED
from ..hooks.signals import Signal
from ..log import ActionOutcome, LogEntry
from ..value import Value
from ..wording import clean_json, instant
from .item_state import ItemState

_GATE_WORDS = {
    BLOCKED: "sent back",
    WARNED: "the gate only warns",
    LET_GO: "not put right, so it is left to you",
    MENDED: "that no longer stands",
}


class EventKind(StrEnum):
    """The kinds of event, in the order in which a summary lists them."""

    CAPPED = "hit-cap"
    BLOCKED = "blocked"
    FAILED = "failed"
    OVER_BUDGET = "over-budget"
    STALLED = "stalled"
    WAITING = "waiting"
    FINISHED = "finished"
    # The gate found a false claim as an agent stopped, and the agent then corrected it.
    CAUGHT = "caught"
    PUT_RIGHT = "put-right"
    APPEARED = "appeared"
    CHANGED = "changed"
    SETTLED = "settled"
    GONE = "gone"
    ACTION = "action"

    @property
    def needs_you(self) -> bool:
        return self in list(EventKind)[: list(EventKind).index(EventKind.FINISHED)]

    @property
    def words(self) -> str:
        return "hit a cap" if self is EventKind.CAPPED else self.replace("-", " ")


class TimeSource(StrEnum):
    """How an event's time is known."""

    SEEN = "seen"
    # The journal's last write, so it had happened by then.
    FILE = "file time"
    COMMIT = "commit time"
    TRANSCRIPT = "transcript"
    UNKNOWN = "unknown"


class Event(Value):
    key: Key
    title: str
    kind: EventKind
    text: str
    # When a cockpit first knew of it.
    noticed: float
    at: float | None
    basis: TimeSource
    # For an event while no cockpit ran: when the last cockpit stopped watching.
    gap_from: float | None = None
    id: int = 0

    @classmethod
    def of_action(cls, entry: LogEntry) -> "Event":
        text = f"{entry.signature}: {entry.summary}" + f" ({entry.outcome})" * (entry.outcome is not ActionOutcome.DONE)
        return cls(
            key=entry.key,
            title="",
            kind=EventKind.ACTION,
            text=text,
            noticed=entry.at,
            at=entry.at,
            basis=TimeSource.SEEN,
            id=entry.id,
        )

    @classmethod
    def of_the_gate(cls, item: Item, signal: Signal) -> "Event":
        """It is not in the store, so its id is one that no stored event has."""
        return cls(
            key=item.key,
            title=item.title,
            kind=EventKind.PUT_RIGHT if signal.kind == MENDED else EventKind.CAUGHT,
            text=f"{signal.text}; {_GATE_WORDS[signal.kind]}",
            noticed=signal.at,
            at=signal.at,
            basis=TimeSource.SEEN,
            id=-int(signal.at * 1e6),
        )

    @property
    def order(self) -> tuple[float, bool, int]:
        """A sort key. An event with no time goes at the end of its gap."""
        return (self.at or self.noticed, self.kind is not EventKind.ACTION, self.id)

    @property
    def words(self) -> str:
        """The event's text for a row that already names the item, without repeating its id or the event's kind."""
        text = self.text.replace(f": {self.key.id}: ", ": ", 1) if self.kind is EventKind.ACTION else self.text
        said = text.startswith(self.kind.words) or text.partition(":")[0].split()[1:] == [self.kind.words]
        return text if said and self.kind is not EventKind.ACTION else f"{self.kind.words}: {text}"

    def public(self) -> dict[str, object]:
        told: dict[str, object] = {
            "event": self.kind,
            **self.key._asdict(),
            "title": self.title,
            "text": self.text,
            "needs_you": self.kind.needs_you,
            "at": instant(self.at) if self.at else None,
            "time_from": self.basis,
            "gap": {"from": instant(self.gap_from), "to": instant(self.noticed)} if self.gap_from else None,
        }
        return {name: clean_json(value) for name, value in told.items()}


_ASKS = {
    Urgency.RULING: EventKind.CAPPED,
    Urgency.BLOCKED: EventKind.BLOCKED,
    Urgency.EVALUATION: EventKind.WAITING,
    Urgency.CLOSING: EventKind.WAITING,
}
_NOTHING = ItemState.model_construct(title="", state="")


def _turns(before: ItemState, after: ItemState) -> Iterator[tuple[EventKind, str]]:
    if before.snoozed and not after.snoozed:  # a need whose snooze has ended is reported again
        before = before.model_copy(update={"need": None, "failure": "", "over": False, "stalled": False})
    need = after.need
    if need and need.urgency in _ASKS and need.gist != (before.need and before.need.gist):
        yield _ASKS[need.urgency], need.reason
    if after.failure and after.failure != before.failure:
        yield EventKind.FAILED, after.failure
    if after.over and not before.over and not after.finished:
        yield (
            EventKind.OVER_BUDGET,
            need.reason if need and need.urgency is Urgency.OVER_CEILING else "over its ceiling",
        )
    if need and after.stalled and not before.stalled:
        yield EventKind.STALLED, need.reason
    if after.finished and not (before.finished or after.idle):
        yield EventKind.FINISHED, after.position


def changes(before: ItemState | None, after: ItemState | None) -> list[tuple[EventKind, str]]:
    """The events between two states of an item. A reason is reported once, even as the age in it changes."""
    if after is None:
        return (
            [(EventKind.GONE, f"its files are gone; it was {before.position}")]
            if before and not (before.finished or before.idle)
            else []
        )
    if turns := list(_turns(before or _NOTHING, after)):
        return turns
    if before is None:
        return [] if after.idle else [(EventKind.APPEARED, after.position)]
    if before.position != after.position:
        return [(EventKind.CHANGED, before.way_to(after))]
    return [(EventKind.SETTLED, f"no longer: {before.need.reason}")] if before.need and not after.need else []


def _went_over(burn: Burn) -> float | None:
    minutes: Counter[int] = Counter()
    for dispatch in burn.dispatches:
        minutes.update(dict(dispatch.by_minute))
    spent = 0
    for minute in sorted(minutes):
        if (spent := spent + minutes[minute]) > (burn.ceiling or 0):
            return minute * 60.0
    return None


def time_in_gap(
    kind: EventKind, item: Item | None, moved: bool, acted: float, since: float, now: float
) -> tuple[float | None, TimeSource]:
    """Dates an unwatched event from a file or a transcript. `moved` says that its journals changed its position.

    `acted` is when the cockpit last wrote for the item, perhaps by removing a file, which leaves no time.
    """
    if item and item.burn and kind is EventKind.OVER_BUDGET:
        at, basis = _went_over(item.burn), TimeSource.TRANSCRIPT
    else:
        written = max(item.updated or 0.0, acted) if item and moved else None
        at, basis = None if kind is EventKind.STALLED else written, TimeSource.FILE
    return (at, basis) if at and since <= at <= now + 1 else (None, TimeSource.UNKNOWN)
