"""Codex rollouts, in `usage` and in the ledger alike."""

import json
import shutil

import pytest

from harness_cockpit.cockpit.workspace.transcripts.cursor import CHUNK_BYTES
from harness_cockpit.cockpit.workspace.transcripts.listing import open_transcript
from harness_cockpit.cockpit.workspace.transcripts.scan import total_usage
from harness_cockpit.models.amounts import total_of
from support.transcripts import Rollout, Transcript, codex_usage


@pytest.fixture
def thread(root, locations):
    return Rollout(root)


@pytest.fixture(params=["usage", "ledger"])
def counts(request, locations, tail):
    """(input, output, cache creation, cache read)"""

    def read():
        if request.param == "usage":
            return total_of(total_usage(locations).rows.values())[1:5]
        ledger = tail.read()
        slices = [*ledger.lead_usage, *(each for dispatch in ledger.dispatches for each in dispatch.usage)]
        return total_of(each.amount for each in slices)[1:5]

    return read


def test_an_event_that_is_sent_again_counts_once(thread, counts):
    thread.count((100, 60, 10), (100, 60, 10))
    assert counts() == (40, 10, 0, 60)
    thread.count((100, 60, 10), (100, 60, 10))
    thread.count((300, 210, 30), (200, 150, 20))
    assert counts() == (90, 30, 0, 210)


def test_a_count_may_lack_its_info_or_its_last_call(thread, counts):
    thread.event("token_count", info=None)
    thread.count((100, 60, 10), None)
    thread.count((300, 210, 30), None)
    assert counts() == (90, 30, 0, 210)


def test_records_are_preferred_and_include_compaction(thread, counts):
    thread.call(100, 60, 10)
    thread.call(200, 150, 20, recorded=True)
    thread.record(1000, 900, 5)
    thread.call(200, 150, 20, recorded=True)
    assert counts() == (240, 55, 0, 1260)


def test_cache_writes_are_inside_the_input(thread, counts):
    usage = codex_usage(100, 60, 10) | {"cache_write_input_tokens": 30}
    thread.add("token_usage_record", {"response_id": "resp_1", "usage": usage})
    assert counts() == (10, 10, 30, 60)


def test_unrelated_threads_with_equal_calls_both_count(root, thread, counts):
    for each in (thread, Rollout(root)):
        each.call(100, 60, 10)
    assert counts() == (80, 20, 0, 120)


@pytest.mark.parametrize("recorded", [False, True])
def test_forks_count_only_their_own_calls(thread, counts, recorded):
    thread.call(100, 60, 10, recorded=recorded)
    first, second = thread.fork(), thread.fork()
    for fork in (first, second):
        fork.call(200, 150, 20, recorded=recorded)
    first.fork().call(1, 0, 1, recorded=recorded)
    assert counts() == (141, 51, 0, 360)
    thread.archive()
    thread.compress()
    assert counts() == (141, 51, 0, 360)


def test_a_fork_that_says_where_it_begins_needs_no_parent(thread, counts, locations):
    thread.call(100, 60, 10)
    thread.fork(ordinals=True, subagent_history_start_ordinal=5).call(200, 150, 20)
    thread.path.unlink()
    assert (counts(), total_usage(locations).orphan_forks) == ((50, 20, 0, 150), 0)


def test_a_fork_is_flagged_while_its_parent_is_gone(thread, counts, locations, tmp_path):
    thread.call(100, 60, 10)
    thread.fork().call(200, 150, 20)
    away = thread.path.rename(tmp_path / "away")
    assert (counts(), total_usage(locations).orphan_forks) == ((90, 30, 0, 210), 1)
    away.rename(thread.path)
    assert (counts(), total_usage(locations).orphan_forks) == ((90, 30, 0, 210), 0)


def test_threads_that_name_each_other_as_parent(root, thread, counts):
    other = Rollout(root, forked_from_id=thread.id)
    thread.path.write_text(thread.path.read_text().replace('"source"', f'"forked_from_id": "{other.id}", "source"'))
    thread.call(100, 60, 10)
    other.call(200, 150, 20)
    assert counts() == (90, 30, 0, 210)


def test_a_file_both_live_and_archived_counts_once(thread, counts):
    thread.event("agent_message", message="x" * CHUNK_BYTES)
    thread.call(100, 60, 10)
    live, written = thread.path, thread.path.read_bytes()
    thread.archive()
    shutil.copy(thread.path, live)
    thread.compress()
    assert counts() == (40, 10, 0, 60)
    live.unlink()
    assert counts() == (40, 10, 0, 60)
    with open_transcript(str(thread.path)) as file:
        assert file.read() == written


@pytest.mark.parametrize("damage", [lambda whole: whole[:-20], lambda whole: b"not zstd"])
def test_a_damaged_compressed_file_costs_only_itself(root, thread, counts, locations, damage):
    Rollout(root).call(100, 60, 10)
    thread.call(7, 7, 7)
    thread.compress()
    thread.path.write_bytes(damage(thread.path.read_bytes()))
    assert (counts(), total_usage(locations).unreadable_files) == ((40, 10, 0, 60), 1)


def test_bad_lines_are_counted_and_unknown_shapes_are_not(thread, locations, tail):
    thread.event("something_new", info="text", usage=[1])
    thread.add("something_new", [1])
    thread.event("token_count", info={"last_token_usage": codex_usage(-1, 0, 0)})
    Transcript(thread.path).append(b"{broken\n\n{torn")
    assert (total_usage(locations).unreadable_lines, tail.read().unreadable_lines) == (2, 2)


def test_each_call_has_the_model_of_its_turn(thread, locations):
    thread.call(100, 60, 10)
    thread.add("turn_context", {"model": "codex-auto-review"})
    thread.call(200, 150, 20)
    rows = total_usage(locations).rows
    assert {model: (row.cache_read, row.unpriced_calls) for model, row in rows.items()} == {
        "codex-auto-review": (150, 1),
        "gpt-5.4": (60, 0),
    }


def test_subagents_are_dispatches_and_the_root_is_the_lead(thread, tail, tmp_path):
    thread.call(100, 60, 10)
    worker = thread.subagent("impl_2_1", "Read 2.1.brief.md", role="worker")
    worker.call(200, 150, 20)
    nested = worker.subagent()
    nested.event("user_message", message="Look around.")
    nested.call(10, 5, 1)
    Rollout(tmp_path / "elsewhere").call(900, 900, 9)
    ledger = tail.read()
    assert ledger.lead_cache_read == 60
    assert [(d.id, d.parent, d.name, d.prompt, d.agent_type, d.cache_read) for d in ledger.dispatches] == [
        (worker.id, None, "impl_2_1", "Read 2.1.brief.md", "worker", 150),
        (nested.id, worker.id, "Ada", "Look around.", "", 5),
    ]


def test_a_subagents_last_tool_and_ending(thread, tail):
    worker = thread.subagent()
    call = {"type": "function_call", "name": "exec_command", "arguments": json.dumps({"cmd": "pytest\n -q"})}
    worker.add("response_item", call, at=600)
    (dispatch,) = tail.read().dispatches
    assert (dispatch.last_tool, dispatch.last_tool_at, dispatch.ended) == ("exec_command: pytest -q", 600, False)
    worker.event("task_complete")
    assert tail.read().dispatches[0].ended
    worker.event("task_started")
    assert not tail.read().dispatches[0].ended


def test_the_folders_of_rollouts_are_watched(thread, tail, locations):
    tail.read()
    assert {locations.codex / "sessions", thread.path.parent} <= set(tail.folders())
