"""The cache saves time, and can never change a result."""

import json
import sqlite3
import subprocess
from contextlib import closing

import pytest

from harness_cockpit.cockpit.workspace.disk import Stamp
from harness_cockpit.cockpit.workspace.transcripts.cache import FILE_NAME
from harness_cockpit.cockpit.workspace.transcripts.scan import total_usage
from harness_cockpit.cockpit.workspace.transcripts.tail import TranscriptTail
from harness_cockpit.models.transcripts.records import PARSER_VERSION
from support.repo import COCKPIT
from support.transcripts import MODEL, Transcript, user

pytestmark = pytest.mark.on_disk


@pytest.fixture(params=["one tail", "a new tail", "usage"])
def cache_read(request, tail, locations, root, totals):
    return {
        "one tail": lambda: tail.read().lead_cache_read,
        "a new tail": lambda: TranscriptTail(locations, root).read().lead_cache_read,
        "usage": lambda: totals()[3],
    }[request.param]


def sql(locations, statement):
    with closing(sqlite3.connect(locations.cache / FILE_NAME, isolation_level=None)) as database:
        return database.execute(statement).fetchall()


def test_an_append_reads_nothing_before_the_offset(lead, cache_read):
    lead.add(user("x" * 10_000))
    lead.call(cache_read=111)
    lead.add(user("x" * 10_000))
    assert cache_read() == 111
    # Only reading the whole file again could find this change.
    lead.path.write_bytes(lead.path.read_bytes().replace(b'tokens": 111', b'tokens": 999'))
    lead.call(cache_read=1000)
    assert cache_read() == 1111


@pytest.mark.parametrize("amounts", [[], [30], [30, 40], [30, 40, 50]])
@pytest.mark.parametrize("renamed", [True, False])
def test_a_truncated_or_replaced_file_is_read_again(lead, cache_read, amounts, renamed):
    lead.call(cache_read=10, at=0)
    lead.call(cache_read=10, at=0)
    assert cache_read() == 20
    new = Transcript(lead.path.with_suffix(".new") if renamed else lead.path, **lead.fields)
    new.path.write_bytes(b"")
    for amount in amounts:
        new.call(cache_read=amount, at=0)
    new.path.replace(lead.path)
    assert cache_read() == cache_read() == sum(amounts)


@pytest.mark.parametrize(
    "damage",
    [
        "DROP TABLE batches",
        "DELETE FROM batches",
        "DELETE FROM cursors",
        "UPDATE batches SET batch = x'0102030405'",
        "UPDATE cursors SET cursor = 7",
        f"PRAGMA user_version = {PARSER_VERSION + 1}",
        None,
    ],
)
def test_a_damaged_or_outdated_cache_is_rebuilt(lead, locations, totals, damage):
    lead.call(cache_read=10)
    totals()
    sql(locations, "DELETE FROM notes")  # the last answer would spare it the damaged rows
    if damage:
        sql(locations, damage)
    else:
        (locations.cache / FILE_NAME).write_bytes(b"not a database" * 1000)
    assert totals() == (0, 0, 0, 10)
    assert sql(locations, "SELECT count(*) FROM batches JOIN cursors USING (path)") == [(1,)]
    assert sql(locations, "PRAGMA user_version") == [(PARSER_VERSION,)]


def test_the_last_answer_serves_only_the_same_question_of_the_same_files(lead, root, locations):
    other = Transcript.lead(root)
    other.call(cache_read=1, at=60)
    lead.call(cache_read=10, at=600)

    def cache_read(**options):
        while not all(Stamp.of(path.stat()).settled for path in lead.path.parent.iterdir()):
            pass
        return {name: row.cache_read for name, row in total_usage(locations, **options).rows.items()}

    assert cache_read() == {MODEL: 11}
    sql(locations, "DELETE FROM cursors")
    assert (cache_read(), sql(locations, "SELECT * FROM cursors")) == ({MODEL: 11}, [])
    assert cache_read(since=300) == {MODEL: 10}
    assert MODEL not in cache_read(since=300, by="day")
    assert cache_read() == {MODEL: 11}
    lead.call(cache_read=100)
    assert cache_read() == {MODEL: 111}
    other.path.unlink()
    assert cache_read() == {MODEL: 110}


def test_a_cache_folder_that_cannot_be_made(lead, locations, cache_read):
    locations.cache.parent.touch()
    for expected in (10, 20):
        lead.call(cache_read=10)
        assert cache_read() == expected


def test_a_cache_that_another_process_keeps_locked(lead, locations, totals):
    lead.call(cache_read=10)
    totals()
    lead.call(cache_read=10)
    with closing(sqlite3.connect(locations.cache / FILE_NAME, isolation_level=None)) as other:
        other.execute("BEGIN IMMEDIATE")
        assert totals()[3] == 20
    assert totals()[3] == 20


def test_readers_at_different_offsets_do_not_mix_their_batches(lead, locations, root, usage):
    tails = [TranscriptTail(locations, root) for _ in range(2)]
    for number in range(1, 8):
        lead.call(cache_read=10)
        lead.append(b"broken\n")
        assert tails[number % 3 == 0].read().lead_cache_read == 10 * number
    assert (usage()["totals"]["cache_read"], usage()["unreadable_lines"]) == (70, 7)


def test_processes_that_start_together(root, totals):
    for _ in range(50):
        Transcript.lead(root).call(cache_read=10)
    running = [subprocess.Popen([COCKPIT, "usage", "--json"], stdout=subprocess.PIPE) for _ in range(3)]
    assert [json.loads(process.communicate()[0])["totals"]["cache_read"] for process in running] == [500] * 3
    assert totals()[3] == 500


def test_the_cache_is_private_and_forgets_deleted_files(lead, locations, totals):
    lead.call(cache_read=10)
    totals()
    assert (locations.cache / FILE_NAME).stat().st_mode & 0o077 == 0
    lead.path.unlink()
    assert totals() == (0, 0, 0, 0)
    assert sql(locations, "SELECT path FROM cursors UNION SELECT path FROM batches") == []
