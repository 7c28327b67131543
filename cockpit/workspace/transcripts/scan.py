"""One pass over every transcript of every project."""

import functools
import gc
import os
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from hashlib import blake2b
from typing import Literal

from msgspec.msgpack import Decoder, encode

from ....models.transcripts.forks import Forks
from ....models.transcripts.records import Batch, day_of
from ....models.transcripts.totals import Calls, Totals
from ..locations import Locations
from .cache import Cache
from .listing import Transcript, project_folders, transcripts_in
from .prices import Prices, library_version
from .progress import Progress, ProgressMeter
from .read_ahead import reading_ahead
from .rollouts import Rollouts, orphan_forks

# Every time zone's midnight falls on a quarter of an hour.
_QUARTER = 15
_LAST_ANSWER, _TOTALS = "totals", Decoder(Totals)


@contextmanager
def _without_collection() -> Iterator[None]:
    """Pauses garbage collection: a scan makes many objects and no cycles."""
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
    """Totals the usage in all transcripts.

    `since` is compared by the minute; `progress` gets the share of bytes read.
    """
    transcripts = [each for project in project_folders(locations) for each in transcripts_in(project.path)]
    transcripts += Rollouts(locations.codex).transcripts()
    first_minute = int(since // 60) if since else 0
    question = _question(transcripts, first_minute, by)
    with Cache(locations.cache) as cache:
        if question and (answer := cache.recall_note(_LAST_ANSWER, question, _TOTALS)):
            return answer
        unread = cache.unread(transcripts)
        cache.forget_deleted(transcripts)
    totals = _scan(locations, transcripts, unread, progress, first_minute, by)
    if question and not totals.unreadable_files:
        with Cache(locations.cache) as cache:
            cache.keep_note(_LAST_ANSWER, question, totals)
    return totals


def _question(transcripts: list[Transcript], first_minute: int, by: str) -> str | None:
    """A hash of all that the totals depend on. None when a file could still change and keep its stamp."""
    if not transcripts or not all(each.stamp.settled for each in transcripts):
        return None
    files = [(os.fsencode(each.path), each.stamp) for each in transcripts]
    zone = (time.tzname, time.timezone, time.altzone)
    return blake2b(encode((files, first_minute, by, zone, library_version()))).hexdigest()


def _scan(
    locations: Locations,
    transcripts: list[Transcript],
    unread: dict[Transcript, int],
    progress: Progress | None,
    first_minute: int,
    by: str,
) -> Totals:
    calls, forks, meter = Calls(Prices(locations.cache).tariff), Forks(), ProgressMeter(progress, sum(unread.values()))
    files = unreadable_files = unreadable_lines = 0
    with reading_ahead(locations.cache, unread) as wait_for, Cache(locations.cache) as cache:
        for transcript in transcripts:
            if (size := unread.get(transcript)) is not None:
                meter.begin(size)
                wait_for(transcript)
            try:
                for batch in _batches(transcript, cache, meter):
                    calls.add(forks.own(transcript.thread, batch))
                    unreadable_lines += batch.unreadable_lines
                files += 1
            except FileNotFoundError:
                continue
            except OSError:
                unreadable_files += 1
    meter.finish()
    rows = calls.amounts(first_minute, _quick_day_of() if by == "day" else None)
    return Totals(rows, files, unreadable_files, unreadable_lines, orphan_forks(transcripts))


def _batches(transcript: Transcript, cache: Cache, meter: ProgressMeter) -> Iterator[Batch]:
    cursor, cached = cache.recall(transcript)
    # Only reading the file shows whether the cached batches are still valid, so they are used last.
    for step in cache.read_on(transcript, cursor):
        if step.start is None:
            cached = iter(())
        meter.advance(step.size)
        yield step.batch
    yield from cached


def _quick_day_of() -> Callable[[int], str]:
    remembered = functools.cache(day_of)
    return lambda minute: remembered(minute - minute % _QUARTER)
