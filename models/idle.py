"""What age does to a row: findings about the past become notes, and abandoned work stops counting as working."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

from .board import UNREADABLE, Item, Tone, Urgency
from .document import Source
from .findings import Finding, as_note, errors, info

IDLE, IDLE_AFTER_DAYS = "idle", 14
# For this long after work ends, the lead may still be about to merge it.
JUST_FINISHED_SECONDS = 86400


def idle_days(touched: float | None, now: float) -> int | None:
    """For how many whole days the work has lain untouched. None if it is not idle, or if nobody knows."""
    days = 0 if touched is None else int((now - touched) // 86400)
    return days if days >= IDLE_AFTER_DAYS else None


def earliest(committed: float | None, modified: float | None) -> float | None:
    """When a file was written: a clone makes its own time too late, and a late commit makes git's."""
    return min(filter(None, (committed, modified)), default=None)


def idle_note(days: int, more: str = "") -> Finding:
    return info(IDLE, f"idle: untouched for {days:,} days, so it does not count as working{more}")


@dataclass(frozen=True)
class CommitTimes:
    """When journals were committed. A clone gives every file a new time, so these are the better witness."""

    # By path and file time, so that an answer from before a write is not used. Only files with no change since.
    files: Mapping[tuple[str, float | None], float] = field(default_factory=dict)
    head: float | None = None

    def is_committed(self, source: Source[Any]) -> bool:
        return (source.path, source.modified) in self.files

    def written(self, *sources: Source[Any]) -> float | None:
        """When the last of these files was really written."""
        times = (min(s.modified, self.files.get((s.path, s.modified), s.modified)) for s in sources if s.modified)
        return max(times, default=None)


def as_notes(findings: Iterable[Finding], but: Collection[str] = ()) -> tuple[Finding, ...]:
    """The findings as notes, except those with these codes. A file that cannot be read is never only history."""
    return tuple(as_note(each, each.code not in (UNREADABLE, *but)) for each in findings)


def aged(item: Item, written: float | None, times: CommitTimes, now: float) -> Item:
    """An open item, made idle if neither its files nor its agents have stirred for long.

    A question, a blocker or an error still waits for a lead who has been away. It leaves the queue only once the
    repository has gone on without it for as long again.
    """
    agents = (item.work and item.work.agents) or ()
    touched = max(filter(None, (written, *(agent.last_active for agent in agents))), default=None)
    if item.finished or item.state == UNREADABLE or (days := idle_days(touched, now)) is None:
        return item
    passed_over = times.head is not None and idle_days(touched, times.head) is not None
    need = None if passed_over or (item.need and item.need.urgency >= Urgency.OVER_CEILING) else item.need
    findings = as_notes(item.findings, () if passed_over else [each.code for each in errors(item.findings)])
    dropped = item.need if item.need and not need and item.need.urgency is not Urgency.QUIET else None
    was = f"; it was left at “{dropped.reason}”" if dropped else ""
    notes = () if item.parent and not was else (idle_note(days, was),)
    update: dict[str, object] = {"idle": True, "need": need, "findings": (*findings, *notes), "updated": touched}
    if not (need or errors(findings)):
        update |= {"tone": Tone.WAITING, "badge": "" if item.parent else f"{IDLE} {days:,}d", "step": None}
    return item.model_copy(update=update)


def woken(item: Item) -> Item:
    """An idle item, no longer so if the core has since placed a session on it that took the work up again."""
    agents = (item.work and item.work.agents) or ()
    last = max((agent.last_active or 0.0 for agent in agents), default=0.0)
    if not any(each.code == IDLE for each in item.findings) or last <= (item.updated or last):
        return item
    findings = tuple(each for each in item.findings if each.code != IDLE)
    tone = Tone.BUSY if item.tone is Tone.WAITING else item.tone
    return item.model_copy(update={"idle": False, "findings": findings, "badge": "", "tone": tone, "updated": last})
