"""Days, `since`, progress, and scans that are long enough to be shared out."""

import json
import os
import subprocess
from datetime import datetime

import pytest

from harness_cockpit.cockpit.workspace.transcripts.cursor import CHUNK_BYTES
from harness_cockpit.cockpit.workspace.transcripts.read_ahead import WORTH_FORKING_BYTES
from harness_cockpit.cockpit.workspace.transcripts.scan import total_usage
from support.repo import COCKPIT
from support.transcripts import Transcript, answer, user

MIDNIGHT = datetime(2026, 5, 2).timestamp()


def cache_reads(locations, **options):
    return {name: row.cache_read for name, row in total_usage(locations, **options).rows.items()}


def test_days_are_local_and_a_copy_stays_in_its_first_day(lead, root, locations):
    line = lead.call(cache_read=1, at=MIDNIGHT - 1)
    Transcript.lead(root).call(cache_read=1, id=line["message"]["id"], at=MIDNIGHT + 1)
    lead.call(cache_read=2, at=MIDNIGHT)
    lead.call(cache_read=4, timestamp=None)
    lead.call(cache_read=8, timestamp="0001-01-01T00:00:00Z")
    assert cache_reads(locations, by="day") == {"2026-05-01": 1, "2026-05-02": 2, "unknown": 12}
    assert cache_reads(locations, by="day", since=MIDNIGHT + 59) == {"2026-05-02": 2}


@pytest.mark.parametrize("reader", ["usage", "tail"])
def test_progress_is_told_only_while_there_is_reading(lead, locations, tail, reader):
    def shares():
        told = []
        total_usage(locations, progress=told.append) if reader == "usage" else tail.read(progress=told.append)
        return told

    for _ in range(4):
        lead.add(user("x" * CHUNK_BYTES))
    assert shares() == pytest.approx([0.25, 0.5, 0.75, 1.0], abs=0.001)
    assert shares() == []


def test_usage_and_the_ledger_share_one_cache(lead, tail, totals):
    lead.call(cache_read=1, id="msg_1")
    lead.call(cache_read=2, id="", requestId=None, uuid=None)
    Transcript(lead.path.with_name("fork.jsonl")).append(lead.path.read_bytes())
    assert tail.read().lead_cache_read == 3
    lead.call(cache_read=10, id="msg_1")
    Transcript(lead.path.with_name("later.jsonl")).append(lead.path.read_bytes())
    assert totals()[3] == tail.read().lead_cache_read == 12


@pytest.mark.parametrize("cache_works", [True, False])
def test_a_long_scan_with_many_calls(root, locations, cache_works):
    if not cache_works:
        locations.cache.parent.touch()
    template = json.dumps(answer(cache_read=3, id="msg_%012d")) + "\n"
    for first in range(0, 100_000, 2500):
        lead = Transcript.lead(root)
        lead.append("".join(template % number for number in range(first, first + 3000)).encode() + b"broken\n")
    assert sum(path.stat().st_size for path in lead.path.parent.iterdir()) > WORTH_FORKING_BYTES
    os.mkfifo(lead.path.with_name("pipe.jsonl"))
    found = json.loads(subprocess.check_output([COCKPIT, "usage", "--json"]))
    assert (found["calls"], found["totals"]["cache_read"]) == (100_500, 301_500)
    assert (found["files"], found["unreadable_files"], found["unreadable_lines"]) == (40, 1, 40)
