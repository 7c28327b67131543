"""One pass over every transcript of every project."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date
from functools import cache
from typing import Literal

from harness_cockpit.cockpit.workspace.locations import Locations
from harness_cockpit.cockpit.workspace.transcripts.cache import Cache
from harness_cockpit.cockpit.workspace.transcripts.helpers import reading_ahead
from harness_cockpit.cockpit.workspace.transcripts.listing import Transcript, project_folders, transcripts_in
from harness_cockpit.cockpit.workspace.transcripts.meter import Meter, Progress
from harness_cockpit.cockpit.workspace.transcripts.prices import Prices
from harness_cockpit.cockpit.workspace.transcripts.rollouts import Rollouts, orphan_forks
from harness_cockpit.models.transcripts.forks import Forks
from harness_cockpit.models.transcripts.records import Batch
from harness_cockpit.models.transcripts.totals import Calls, Totals

UNKNOWN_DAY = "unknown"
# Every time zone's midnight falls on a quarter of an hour.
_QUARTER = 15


@contextmanager
def _without_collection() -> Iterator[None]:
    """A scan makes many objects and no cycles, so looking for those would only take time."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()


@_without_collection()
def total_usage(
    locations: Locations,
    *,
    since: float | None = None,
    by: Literal["model", "day"] = "model",
    progress: Progress | None = None,
) -> Totals:
    """`since` is compared by the minute. `progress` gets the share done of the bytes that must be read."""
    transcripts = [each for project in project_folders(locations) for each in transcripts_in(project.path)]
    transcripts += Rollouts(locations.codex).transcripts()
    with Cache(locations.cache) as store:
        unread = store.unread(transcripts)
        store.forget_deleted(transcripts)
    calls, forks, meter = Calls(Prices(locations.cache).tariff), Forks(), Meter(progress, sum(unread.values()))
    files = unreadable_files = unreadable_lines = 0
    with reading_ahead(locations.cache, unread) as wait_for, Cache(locations.cache) as store:
        for transcript in transcripts:
            meter.begin(unread.get(transcript, 0))
            wait_for(transcript)
            try:
                for batch in _batches(transcript, store, meter):
                    calls.add(forks.own(transcript.thread, batch))
                    unreadable_lines += batch.unreadable_lines
                files += 1
            except FileNotFoundError:
                continue
            except OSError:
                unreadable_files += 1
    meter.finish()
    rows = calls.amounts(int(since // 60) if since else 0, _day_of if by == "day" else None)
    _day_of_quarter.cache_clear()
    return Totals(rows, files, unreadable_files, unreadable_lines, orphan_forks(transcripts))


def _batches(transcript: Transcript, store: Cache, meter: Meter) -> Iterator[Batch]:
    cursor, cached = store.recall(transcript)
    # Only reading on tells whether the cached batches still hold, so they come last.
    for step in store.read_on(transcript, cursor):
        if step.start is None:
            cached = iter(())
        meter.advance(step.size)
        yield step.batch
    yield from cached


def _day_of(minute: int) -> str:
    return _day_of_quarter(minute // _QUARTER) if minute else UNKNOWN_DAY


@cache
def _day_of_quarter(quarter: int) -> str:
    try:
        return date.fromtimestamp(quarter * _QUARTER * 60).isoformat()
    except (ValueError, OverflowError, OSError):
        return UNKNOWN_DAY
