"""One pass over every transcript of every project."""

from harness_cockpit.cockpit.workspace.locations import Locations
from harness_cockpit.cockpit.workspace.transcripts.cache import Cache
from harness_cockpit.cockpit.workspace.transcripts.listing import Transcript, project_folders, transcripts_in
from harness_cockpit.models.transcripts.totals import Totals


def total_usage(locations: Locations) -> Totals:
    totals = Totals()
    with Cache(locations.cache) as cache:
        for project in project_folders(locations):
            for transcript in transcripts_in(project.path):
                try:
                    _add(totals, transcript, cache)
                    totals.files += 1
                except FileNotFoundError:
                    continue
                except OSError:
                    totals.unreadable_files += 1
        cache.forget_deleted()
    return totals


def _add(totals: Totals, transcript: Transcript, cache: Cache) -> None:
    cursor, cached = cache.recall(transcript)
    # Only reading on tells whether the cached batches still hold, so they are added last.
    for step in cache.read_on(transcript, cursor):
        if step.start is None:
            cached = iter(())
        totals.add(step.batch)
    for batch in cached:
        totals.add(batch)
