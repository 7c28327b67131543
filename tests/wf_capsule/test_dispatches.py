"""Packets, write sets and the controller, in the files and in real transcripts."""

import os
import time
from datetime import UTC, datetime

import pytest

from harness_cockpit.models.wf_capsule.packets import FIELDS, write_set
from support.repo import codes
from support.transcripts import Transcript

NOW = time.time()


def packet(*without, **given):
    values = {**dict.fromkeys(FIELDS, "none"), "Objective": "part of task-a", **given}
    return "\n".join(f"{name}: {value}" for name, value in values.items() if name not in without)


def writer(name, *writes, **more):
    return {"id": name, "role": "implementer", "status": "running", "writeSet": list(writes), **more}


def stamp(minutes_ago):
    return datetime.fromtimestamp(NOW - 60 * minutes_ago, UTC).isoformat()


@pytest.fixture
def edit(repo):
    lead = Transcript.lead(repo.root)
    return lambda path, minutes_ago: lead.use("Edit", file_path=str(repo.root / path), at=NOW - 60 * minutes_ago)


@pytest.mark.parametrize(
    ("text", "patterns"),
    [
        ("`./src/a.py` (new), Makefile", ("src/a.py", "Makefile")),
        ("t/*.{js,mjs}, app/(shop)/x.ts", ("t/*.js", "t/*.mjs", "app/(shop)/x.ts")),
        ("only src\\a.py and docs/.", ("src/a.py", "docs/")),
        ("**", ("**",)),
        ("none (read-only)", ()),
    ],
)
def test_write_sets(text, patterns):
    assert write_set(text) == patterns


@pytest.mark.parametrize(
    ("one", "other", "overlap"),
    [
        (writer("a", "src/**"), writer("b", "src/x/*.py"), True),
        (writer("a", "src/api"), writer("b", "src/api/x.py"), True),
        (writer("a", "src/a.py"), writer("b", "src/b.py"), False),
        (writer("a", "src/a.py"), writer("b", "src/a.py", status="done"), False),
        (writer("a", "src/a.py"), writer("b", "src/a.py", worktree="../b"), False),
        (writer("a", "x.py", isolation="worktree"), writer("b", "x.py", isolation="worktree"), False),
    ],
)
def test_running_writers(tasks, one, other, overlap):
    assert codes(tasks.read(status="active", dispatchLedger=[one, other]), "error") == ["write-overlap"] * overlap


def test_an_overlap_between_two_tasks_is_told_to_both(tasks):
    tasks.write("task-b", status="active", queues={"running": [writer("b", "src/*.py")]})
    assert tasks.read(status="active", dispatchLedger=[writer("a", "src/a.py")])["needs_you"] == (
        "write sets overlap at src/a.py: a and b of task-b are both running"
    )
    assert tasks.codes("task-b") == ["write-overlap"]


def test_a_writer_without_a_write_set_cannot_be_checked(tasks):
    assert tasks.codes(status="active", dispatchLedger=[writer("a", "a.py"), writer("b", writeSet=None)]) == [
        "overlap-unchecked"
    ]


def test_packets_in_a_plan_and_in_the_ledger(tasks):
    plan = f"```text\n{packet()}\n```\n\n```\n{packet('Forbidden', ReadSet=chr(10) + '  - a.py', Skills='')}\n```\n"
    ledger = [{"id": "d1", "packet": {name: "x" for name in FIELDS if name != "AC IDs"} | {"WriteSet": []}}]
    found = [
        (f["message"].partition("lacks ")[2], f["line"])
        for f in tasks.read(plan=plan, dispatchLedger=ledger, status="active")["findings"]
    ]
    assert found == [("AC IDs", 3), ("Skills, Forbidden", 17)]


@pytest.mark.parametrize(
    ("prompt", "mode", "found"),
    [
        (packet(), "wf", []),
        (packet("WriteSet"), "wf", ["packet-incomplete"]),
        (packet("WriteSet"), "direct", []),
        ("For task-a. " * 400 + "\n" + packet(), "wf", []),
    ],
    ids=["whole", "short", "direct", "too long to keep"],
)
def test_packets_as_they_were_sent(tasks, prompt, mode, found):
    Transcript.lead(tasks.repo.root).dispatch("w", prompt).call(1, 1, 0, 700)
    item = tasks.read(status="active", mode=mode)
    assert (codes(item), item["detail"]["burn"]["cache_read"]) == (found, 700)


def test_writers_that_only_the_transcripts_know(tasks):
    lead = Transcript.lead(tasks.repo.root)
    workers = [lead.dispatch(name, packet(WriteSet="src/", AgentName=name)) for name in "ab"]
    for worker in workers:
        worker.call(1, 1)
    assert tasks.codes(status="active", mode="wf") == ["write-overlap"]
    workers[0].say("Finished.")
    assert tasks.codes(status="active", mode="wf") == []


@pytest.mark.parametrize(
    ("state", "severities"),
    [
        ({"mode": "wf-max"}, ["error"]),
        ({"tier": "max-useful"}, ["error"]),
        ({"tier": "light"}, ["info"]),
        ({"mode": "direct"}, []),
    ],
)
def test_a_controller_that_edits_source(tasks, edit, state, severities):
    edit("Harness/tasks/task-a/PLAN.md", 9)
    edit("src/a.py", 8)
    findings = tasks.read(**state)["findings"]
    assert [f["severity"] for f in findings if "the controller edited src/a.py" in f["message"]] == severities


def test_only_source_edited_while_the_task_was_open_counts(tasks, edit):
    for path, minutes_ago in (
        ("before.py", 40),
        ("during.py", 25),
        ("Harness/tasks/task-a/PLAN.md", 20),
        ("Harness/MEMORY.md", 19),
        ("../elsewhere.py", 18),
        ("after.py", 5),
    ):
        edit(path, minutes_ago)
    item = tasks.read(status="closed", mode="wf-auto", createdAt=stamp(30), closedAt=stamp(10))
    assert item["needs_you"] == "the controller edited during.py, which wf-auto forbids"


def test_an_edit_belongs_to_the_task_in_hand_and_a_stranger_to_none(tasks, edit):
    tasks.write("task-b", status="active", mode="direct")
    for path, minutes_ago in (("Harness/tasks/task-a/PLAN.md", 50), ("Harness/tasks/task-b/PLAN.md", 9), ("b.py", 8)):
        edit(path, minutes_ago)
    Transcript.lead(tasks.repo.root).use("Edit", file_path=str(tasks.repo.root / "c.py"))
    assert tasks.codes(status="active", mode="wf-max") == []


def test_running_work_that_has_gone_quiet_queues(tasks):
    folder = tasks.write(status="active", queues={"running": ["build"]})
    assert tasks.read()["needs_you"] is None
    os.utime(folder / "STATE.json", (NOW - 7300, NOW - 7300))
    assert tasks.read()["needs_you"] == "says work is running, but quiet for 2h"
