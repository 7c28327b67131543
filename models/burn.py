"""Burn: the cache-read tokens that agents spent, measured against a ceiling. Shared by all harnesses."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from pydantic import InstanceOf

from .activity import Activity
from .amounts import Slice
from .hooks.signals import Signal
from .transcripts.records import Remark, Turn
from .value import Unvalidated, Value

RATE_MINUTES = 5
DEFAULT_NEAR_CEILING = 0.8
# A single tool call may take ten minutes, so silence means something only after longer than that.
DEFAULT_QUIET_MINUTES = 15


class Dispatch(Value):
    """One agent (subagent, teammate or main session) as its transcript shows it, with each API call counted once."""

    id: str
    # The dispatch that started this one; None when the lead did.
    parent: str | None = None
    name: str | None = None
    description: str = ""
    prompt: str = ""
    transcripts: tuple[str, ...] = ()
    cache_read: int = 0
    calls: int = 0
    started: float | None = None
    last_active: float | None = None
    # (minutes since the epoch, cache-read tokens), oldest first.
    by_minute: tuple[tuple[int, int], ...] = ()
    agent_type: str = ""
    # The call that started it. Dispatches that share one were started at once.
    dispatched_by: str | None = None
    # Its topmost working folder in the repository, as its transcript spells it.
    folder: str | None = None
    # It has stopped, and has not been resumed.
    ended: bool = False
    activity: Unvalidated[Activity] = Activity()
    # All its calls, oldest first.
    usage: tuple[Slice, ...] = ()
    # Its last tool call, on one line: "Bash: pytest -q".
    last_tool: str = ""
    last_tool_at: float | None = None
    # Its transcript has been deleted, and this is what the cockpit remembers of it.
    cleaned_up: bool = False
    # The id of the main session in which it runs.
    session: str = ""
    # Of a main session: the last few things that each speaker said, oldest first.
    remarks: tuple[InstanceOf[Remark], ...] = ()
    # The seconds of silence after which it is quiet.
    quiet_after: int = 60 * DEFAULT_QUIET_MINUTES
    # The session that dispatched it. For a teammate this differs from `session`.
    started_in: str = ""
    first_folder: str | None = None
    turn: Unvalidated[Turn] = Turn()
    codex: bool = False
    # What its hooks have recorded, oldest first.
    signals: Unvalidated[tuple[Signal, ...]] = ()

    def is_quiet(self, now: float) -> bool:
        return now - (self.last_active or 0.0) >= self.quiet_after


class AgentLedger(Value):
    """All the agents found in one repository's transcripts: main sessions and the dispatches that they started."""

    # False when no transcript belongs to the repository: burn is then unknown, not zero.
    found: bool = False
    dispatches: tuple[Dispatch, ...] = ()
    # The main sessions, oldest first. The `lead_` figures are their sum. A session in an item's burn counts for that
    # item.
    sessions: tuple[Dispatch, ...] = ()
    lead_cache_read: int = 0
    lead_by_minute: tuple[tuple[int, int], ...] = ()
    lead_usage: tuple[Slice, ...] = ()
    unreadable_lines: int = 0

    def with_quiet_after(self, seconds: int) -> "AgentLedger":
        def changed(dispatches: Iterable[Dispatch]) -> tuple[Dispatch, ...]:
            update = {"quiet_after": seconds}
            return tuple(each if each.quiet_after == seconds else each.model_copy(update=update) for each in dispatches)

        return self.model_copy(update={"dispatches": changed(self.dispatches), "sessions": changed(self.sessions)})


class BurnPart(Value):
    """What a dispatch was for: "fix round 2", "p03-t01"."""

    label: str
    # The review round that it belongs to; 0 is the first review.
    round: int | None = None


class Burn(Value):
    """The tokens spent by one item's agents, and the item's ceiling. With no dispatch the amount is unknown."""

    ceiling: int | None
    dispatches: tuple[Dispatch, ...] = ()
    checking: bool = False
    per_minute: float = 0.0
    # By dispatch id.
    parts: dict[str, BurnPart] = {}  # noqa: RUF012
    # Its "class" and "tier", where the harness has them.
    tags: dict[str, str] = {}  # noqa: RUF012
    open_by_round: tuple[tuple[int, int | None], ...] = ()
    # The share of the ceiling from which the burn counts as near it.
    near_from: float = DEFAULT_NEAR_CEILING
    # False for a plain session, whose burn is counted under the lead's and the unattributed accounts.
    own_account: bool = True

    @property
    def cache_read(self) -> int | None:
        return sum(dispatch.cache_read for dispatch in self.dispatches) if self.dispatches else None

    @property
    def share(self) -> float | None:
        return None if self.cache_read is None or not self.ceiling else self.cache_read / self.ceiling

    @property
    def near(self) -> bool:
        return (self.share or 0) >= self.near_from

    @property
    def over(self) -> bool:
        return self.cache_read is not None and self.ceiling is not None and self.cache_read > self.ceiling

    @property
    def minutes_left(self) -> float | None:
        """Minutes until the ceiling is hit at the present rate."""
        if self.cache_read is None or self.ceiling is None or self.over or not self.per_minute:
            return None
        return (self.ceiling - self.cache_read) / self.per_minute

    def public(self) -> dict[str, object]:
        return {"cache_read": self.cache_read, "ceiling": self.ceiling}


class Spending(Value):
    """A repository's whole burn. The items' burns, the lead's and the unattributed (`strays`) add up to `total`."""

    total: int
    lead_usage: tuple[Slice, ...]
    # The dispatches that belong to no item.
    strays: tuple[Dispatch, ...]
    unreadable_lines: int
    # Tokens in each of the last minutes, oldest first.
    recent: tuple[int, ...]

    @property
    def per_minute(self) -> float:
        return sum(self.recent[-RATE_MINUTES:]) / RATE_MINUTES


def recent_minutes(series: Iterable[tuple[tuple[int, int], ...]], now: float, minutes: int) -> tuple[int, ...]:
    first = int(now // 60) - minutes + 1
    amounts: Counter[int] = Counter()
    for by_minute in series:
        for minute, amount in by_minute[-minutes:]:
            amounts[minute] += amount
    return tuple(amounts[minute] for minute in range(first, first + minutes))


def lineages(dispatches: Sequence[Dispatch]) -> Iterator[list[Dispatch]]:
    """For each dispatch, its chain of ancestors: from the one that the lead started down to the dispatch itself."""
    by_id = {dispatch.id: dispatch for dispatch in dispatches}
    for dispatch in dispatches:
        line = [dispatch]
        while (parent := by_id.get(line[0].parent or "")) and len(line) <= len(by_id):
            line.insert(0, parent)
        yield line


def burn_of(dispatches: Iterable[Dispatch], ceiling: int | None, now: float, **about: Any) -> Burn:
    """The `Burn` of these dispatches, with its current rate. `about` sets the other fields of `Burn`."""
    own = tuple(dispatches)
    recent = recent_minutes((dispatch.by_minute for dispatch in own), now, RATE_MINUTES)
    # Agents that have stopped will hit no ceiling, however fast they were.
    burning = any(recent_minutes((dispatch.by_minute for dispatch in own if not dispatch.ended), now, 2))
    return Burn(ceiling=ceiling, dispatches=own, per_minute=sum(recent) / RATE_MINUTES if burning else 0.0, **about)


def spending_of(ledger: AgentLedger, burns: Iterable[Burn], now: float) -> Spending:
    attributed = {dispatch.id for burn in burns if burn.own_account for dispatch in burn.dispatches}
    series = [ledger.lead_by_minute, *(dispatch.by_minute for dispatch in ledger.dispatches)]
    lead_usage = ledger.lead_usage
    if any(session.id in attributed for session in ledger.sessions):
        lead_usage = tuple(piece for each in ledger.sessions if each.id not in attributed for piece in each.usage)
    # Not validated: that would copy the lead's whole history for each board.
    return Spending.model_construct(
        total=ledger.lead_cache_read + sum(dispatch.cache_read for dispatch in ledger.dispatches),
        lead_usage=lead_usage,
        strays=tuple(dispatch for dispatch in ledger.dispatches if dispatch.id not in attributed),
        unreadable_lines=ledger.unreadable_lines,
        recent=recent_minutes(series, now, 10),
    )
