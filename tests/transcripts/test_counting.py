"""Each call counts once, at its largest, and `cockpit usage` says so."""

import json
import os
import subprocess
import sys
import tracemalloc

import pytest

from harness_cockpit.cockpit.commands.main import run
from harness_cockpit.cockpit.workspace.transcripts.cursor import CHUNK_BYTES
from support.transcripts import MODEL, Transcript, answer, progress, result, spawn, user


@pytest.mark.parametrize("outputs", [(2, 400), (400, 2)])
def test_the_largest_copy_is_kept(lead, totals, outputs):
    for output in outputs:
        lead.call(3, output, 50, 1000, id="A", requestId="r1")
        totals()
    assert totals() == (3, 400, 50, 1000)


def test_copies_with_no_request_id_count_once(lead, totals):
    for _ in range(3):
        lead.call(3, 40, 50, 1000, id="A", requestId=None)
    assert totals() == (3, 40, 50, 1000)


def test_a_relay_that_gives_one_short_id_to_every_call(lead, totals):
    lead.call(3, 40, 50, 1000, id="A", requestId=None)
    lead.call(1, 7, 0, 1050, id="A", requestId=None)
    assert totals() == (4, 47, 50, 2050)


def test_with_no_message_id_the_request_then_the_line_is_the_key(lead, totals):
    lead.call(1, id="", requestId="r1")
    lead.call(1, id="", requestId="r1")
    lead.add(lead.call(10, id="", requestId=None))
    lead.call(10, id="", requestId=None)
    assert totals() == (21, 0, 0, 0)


def test_a_replay_under_a_new_request_id_stays_the_leads(lead, totals, tail):
    opening = lead.add(user("Dispatch 2.1.brief.md"))
    lead.call(3, 40, 50, 1000, id="A", requestId="r1")
    aside = lead.subagent("aside_question-0123456789abcdef")
    aside.add(opening | aside.fields)
    aside.call(3, 40, 50, 1000, id="A", requestId="r9")
    aside.call(1, 7, 0, 1050, id="B", requestId="r2")
    assert totals() == (4, 47, 50, 2050)
    ledger = tail.read()
    assert ledger.lead_cache_read == 1000
    assert [(each.cache_read, each.calls, each.name, each.prompt) for each in ledger.dispatches] == [
        (1050, 1, None, "")
    ]


def test_a_fork_in_another_root_counts_once(root, tmp_path, monkeypatch, totals):
    monkeypatch.setenv("CLAUDE_CONFIG_DIR", f"{tmp_path / 'one'},{tmp_path / 'two'}")
    original, fork = (Transcript.lead(root, claude=tmp_path / name) for name in ("one", "two"))
    fork.add(original.call(cache_read=1000) | fork.fields)
    fork.call(cache_read=7)
    assert totals() == (0, 0, 0, 1007)


def test_half_a_surrogate_pair_is_counted_and_displays(lead, totals, tail):
    lead.call(3, 40, 50, 1000, id="A", content=[{"type": "text", "text": "cut \ud83d"}])
    lead.dispatch(prompt="cut \ud83d")
    assert totals() == (3, 40, 50, 1000)
    assert tail.read().dispatches[0].prompt == "cut ?"


def test_made_up_lines_and_results_add_nothing(lead, usage):
    lead.call(5, model="<synthetic>")
    ended = result(spawn(), "a1")
    ended["toolUseResult"]["usage"] = answer(9, 9, 9, 9)["message"]["usage"]
    lead.add(ended)
    lead.add({"type": "not-yet-invented", "message": [1], "data": 7})
    assert (usage()["calls"], usage()["unreadable_lines"]) == (0, 0)


def test_an_advisor_is_added_once_under_its_own_model(lead, usage):
    line = answer(3, 40)
    line["message"]["usage"]["iterations"] = [
        {"type": "message", "input_tokens": 3, "output_tokens": 40},
        {"type": "advisor_message", "model": "advisor", "input_tokens": 100},
        {"type": "advisor_message", "model": None, "input_tokens": 20},
    ]
    lead.add(line)
    lead.add(line)
    inputs = {model: tokens["input"] for model, tokens in usage()["by_model"].items()}
    assert inputs == {MODEL: 3, "advisor": 100, "unknown": 20}


def test_a_progress_copy_counts_until_its_original_arrives(lead, tail, totals):
    block, line = spawn(name="impl-2_1"), answer(cache_read=500)
    lead.call(content=[block])
    lead.add(progress(block, "a1", line))
    assert [(each.name, each.cache_read, each.transcripts) for each in tail.read().dispatches] == [
        ("impl-2_1", 500, ())
    ]
    lead.subagent("a1").add(line)
    assert [(each.name, each.cache_read) for each in tail.read().dispatches] == [("impl-2_1", 500)]
    assert (tail.read().lead_cache_read, totals()) == (0, (0, 0, 0, 500))


def test_unreadable_lines_are_counted_and_blank_ones_are_not(lead, usage, tail):
    lead.append(b"{broken\n\n[1]\n\xff\xfe\n" + b"[" * 100_000 + b"\n")
    lead.call(cache_read="many")
    lead.call(cache_read=-5)
    lead.call(cache_read=2**70)
    lead.call(None, cache_read=9, timestamp="soon")
    assert (usage()["unreadable_lines"], usage()["totals"]["cache_read"]) == (7, 9)
    assert (tail.read().unreadable_lines, tail.read().lead_cache_read) == (7, 9)


def test_odd_files_cost_only_themselves(lead, usage, tail):
    lead.call(cache_read=9)
    folder = lead.path.parent
    os.mkfifo(folder / "pipe.jsonl")
    (folder / "gone.jsonl").symlink_to("nowhere")
    (folder / "loop.jsonl").symlink_to("loop.jsonl")
    (folder / "folder.jsonl").mkdir()
    (folder / "empty.jsonl").touch()
    worker = lead.subagent()
    worker.call(cache_read=1)
    os.mkfifo(worker.path.with_suffix(".meta.json"))
    assert (usage()["totals"]["cache_read"], usage()["unreadable_files"]) == (10, 1)
    assert (tail.read().lead_cache_read, tail.read().dispatches[0].cache_read) == (9, 1)


@pytest.mark.skipif(sys.platform == "darwin", reason="its file systems refuse such a name")
def test_a_file_name_that_is_not_utf8(lead, tail):
    worker = lead.subagent(os.fsdecode(b"a\xff"), agentId=None)
    worker.call(cache_read=4)
    assert [(each.cache_read, each.transcripts) for each in tail.read().dispatches] == [(4, (str(worker.path),))]


def test_memory_follows_the_chunk_and_not_the_file(lead, totals):
    filler = json.dumps(user("x" * 100_000)).encode() + b"\n"
    for _ in range(20):
        lead.append(filler * (CHUNK_BYTES // len(filler)))
        lead.call(cache_read=1)
    tracemalloc.start()
    try:
        assert totals() == (0, 0, 0, 20)
        assert tracemalloc.get_traced_memory()[1] < 4 * CHUNK_BYTES
    finally:
        tracemalloc.stop()


def test_the_table_is_by_model_with_a_total(lead, capsys):
    lead.call(1, 2, 3, 4000, model="haiku")
    lead.call(10, 20, 30, 40000, model="opus\x1b")
    lead.append(b"broken\n")
    assert run(["usage"]) == 0
    lines = [" ".join(line.split()) for line in capsys.readouterr().out.splitlines()]
    assert lines == [
        "model calls input output (at least) cache creation cache read cost (at least)",
        "haiku 1 1 2 3 4,000 unpriced",
        "opus\ufffd 1 10 20 30 40,000 unpriced",
        "total 2 11 22 33 44,000 unpriced",
        "",
        "From 1 transcript, each call once.",
        "Left out: 1 unreadable line.",
    ]


def test_with_no_transcripts_it_says_where_it_looked(locations, capsys, usage):
    assert run(["usage"]) == 0
    assert f"No transcripts in {locations.claude[0] / 'projects'} or {locations.codex}" in capsys.readouterr().out
    assert usage()["files"] == 0
    assert not locations.cache.exists()


def test_usage_starts_without_the_heavy_imports(lead, usage):
    lead.call(1)
    lead.call(1, model="no-such-model")
    usage()  # only a new model needs the price list
    script = (
        "import sys; from harness_cockpit.cockpit.commands.main import run; run(['usage']);"
        "print(sorted({'pydantic', 'textual', 'git', 'genai_prices'} & set(sys.modules)))"
    )
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True)
    assert done.stdout.splitlines()[-1] == "[]"
