"""Which transcripts are a repository's, and how they are followed."""

import json
import os
import threading

import pytest

from harness_cockpit.cockpit.workspace.transcripts.tail import TranscriptTail
from harness_cockpit.models.burn import AgentLedger
from support.transcripts import Transcript, answer, user

pytestmark = pytest.mark.on_disk


def test_no_transcripts_is_not_found_until_one_appears(tail, lead, locations):
    assert tail.read() == AgentLedger()
    assert set(tail.folders()) == {locations.claude[0] / "projects"}
    lead.add(user("hello"))
    assert (tail.read().found, tail.read().dispatches, tail.read().lead_cache_read) == (True, (), 0)


@pytest.mark.parametrize(
    ("cwd", "belongs"),
    [
        ("{root}", True),
        ("{root}/src", True),
        ("{root}/.claude/worktrees/agent-1", True),
        ("{root}-link/src", True),
        ("{root}2", False),
        ("{root}/..", False),
        (".", False),
        ("{root}/\0", False),
    ],
)
@pytest.mark.parametrize("oddly_named", [True, False])
def test_the_lines_cwd_decides(root, lead, tail, monkeypatch, cwd, belongs, oddly_named):
    monkeypatch.chdir(root)
    root.with_name("shop-link").symlink_to(root)
    Transcript.lead(cwd.format(root=root), folder="odd" if oddly_named else lead.path.parent.name).call(cache_read=9)
    assert (tail.read().found, tail.read().lead_cache_read) == (belongs, 9 if belongs else 0)


def test_a_session_that_passes_through_from_above(root, tail):
    session = Transcript.lead(root.parent)
    session.call(cache_read=1)
    session.call(cache_read=20, cwd=str(root))
    session.call(cache_read=300, cwd=None)
    session.add(user("x" * 100_000))
    session.call(cache_read=4000)
    assert tail.read().lead_cache_read == 320


def test_a_session_elsewhere_that_sends_a_subagent_here(root, tail):
    elsewhere = Transcript.lead("/elsewhere")
    worker = elsewhere.dispatch("impl-2_1")
    elsewhere.call(cache_read=1)
    assert not tail.read().found
    worker.call(cache_read=20, cwd=str(root))
    ledger = tail.read()
    assert (ledger.lead_cache_read, [(each.name, each.cache_read) for each in ledger.dispatches]) == (
        0,
        [("impl-2_1", 20)],
    )


def test_other_projects_are_neither_read_nor_watched(tail, locations):
    Transcript.lead("/elsewhere").call(cache_read=1)
    assert tail.read() == AgentLedger()
    assert not locations.cache.exists()
    assert set(tail.folders()) == {locations.claude[0] / "projects"}


def test_only_recent_sessions_are_watched(root, lead, tail):
    old = Transcript.lead(root)
    for transcript in (old.dispatch(), old):
        os.utime(transcript.path, (0, 0))
    lead.call()
    tail.read()
    project, session = lead.path.parent, lead.path.with_suffix("")
    assert set(tail.folders()) == {project.parent, project, session, session / "subagents"}


def test_nothing_new_gives_the_same_ledger(lead, tail):
    lead.dispatch("a").call(cache_read=1)
    assert tail.read() is tail.read()


def test_a_torn_line_waits(lead, tail):
    lead.call(cache_read=1)
    raw = json.dumps(answer(cache_read=20)).encode()
    for part, expected in ((raw[:30], 1), (raw[30:], 1), (b"\n", 21)):
        lead.append(part)
        assert (tail.read().lead_cache_read, tail.read().unreadable_lines) == (expected, 0)


def test_a_later_copy_replaces_the_amount_in_its_first_minute(lead, tail):
    lead.call(cache_read=10, id="msg_1", at=119)
    tail.read()
    lead.call(cache_read=30, id="msg_1", at=121)
    assert (tail.read().lead_cache_read, tail.read().lead_by_minute) == (30, ((1, 30),))


def test_a_call_passes_to_its_copy_when_the_file_goes(lead, tail):
    worker = lead.subagent()
    worker.add(lead.call(cache_read=10) | worker.fields)
    assert (tail.read().lead_cache_read, tail.read().dispatches[0].cache_read) == (10, 0)
    lead.path.unlink()
    assert (tail.read().lead_cache_read, tail.read().dispatches[0].cache_read) == (0, 10)
    worker.path.unlink()
    assert tail.read() == AgentLedger()


def test_a_stopped_reading_gives_the_last_ledger_and_loses_nothing(lead, tail):
    lead.call(cache_read=1)
    before, stop = tail.read(), threading.Event()
    lead.call(cache_read=20)
    stop.set()
    assert tail.read(stop) == before
    assert tail.read().lead_cache_read == 21


def test_following_gives_what_one_reading_gives(lead, tail, locations, root):
    for number in range(5):
        worker = lead.dispatch(f"impl-{number}")
        tail.read()
        for transcript in (worker, lead, worker.dispatch("nested")):
            transcript.call(cache_read=10**number)
            tail.read()
    assert sum(each.cache_read for each in tail.read().dispatches) == 22222
    assert TranscriptTail(locations, root).read() == tail.read()
