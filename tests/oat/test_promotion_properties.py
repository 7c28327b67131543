"""For any valid brief, promotion loses nothing, is all or nothing, and can be taken back."""

import errno
import itertools
import os
import shutil
import signal
import sys
from functools import partial

import pytest
from hypothesis import HealthCheck, given, settings, strategies as st

from harness_cockpit.cockpit.commands.main import run
from support.oat import FOLDER, REVIEWS, SHA, phase, record, review, write_project
from support.repo import codes

PROMOTE = ("promote", "search", "--to", "quick")
TEXT = st.sampled_from(
    ["plain words", "café → 日本", "`## Reviews` is quoted", "```\n## Phase 9: fenced\n\n\n\nx\n```", "- a\n- b"]
)
RECORDS = st.lists(st.sampled_from(["completed", "complete", "in_progress", "failed", "cancelled"]), max_size=3)
PHASES = st.lists(
    st.tuples(st.sampled_from(["completed", "in_progress", "failed", "pending"]), RECORDS), min_size=1, max_size=4
)
SECTIONS = st.dictionaries(
    st.sampled_from(["Goal", "Outcomes", "Approach", "Decisions", "Known Unknowns", "Parallelism"]), TEXT
)


def lay(repo, phases, sections, reviews, newline="\n"):
    ids = [f"p{number:02}" for number in range(1, len(phases) + 1)]
    plan = "---\noat_plan_source: brief # kept\n---\n" + "".join(
        f"## {name}\n\n{text}\n\n" for name, text in sections.items()
    )
    plan += "".join(f"## Phase {name}: N\n\n**Intent:** do {name}\n**Exit evidence:** e\n\n" for name in ids)
    plan += REVIEWS + "".join(review(ids[0], status) for status in reviews)
    journal = "".join(
        phase(name, status, head=SHA)
        + "".join(record(f"{name}-t0{n}", each, f"body of {name}-{n}") for n, each in enumerate(records, 1))
        for name, (status, records) in zip(ids, phases, strict=True)
    )
    shutil.rmtree(repo.root / ".oat", ignore_errors=True)
    write_project(repo, plan.replace("\n", newline), journal.replace("\n", newline))
    repo.write(f"{FOLDER}/discovery.md", "earlier notes\n")
    return ids


@settings(max_examples=25, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    PHASES,
    SECTIONS,
    st.lists(st.sampled_from(["passed", "received", "pending"]), max_size=3),
    st.sampled_from(["\n", "\r\n"]),
)
def test_nothing_is_lost_and_undo_restores_every_byte(repo, phases, sections, reviews, newline):
    ids, before = lay(repo, phases, sections, reviews, newline), repo.files()
    assert repo.cockpit(*PROMOTE).code == 0
    plan, journal, discovery = (repo.read(f"{FOLDER}/{name}.md") for name in ("plan", "implementation", "discovery"))
    assert repo.files()[f"{FOLDER}/references/brief-archive.md"] == before[f"{FOLDER}/plan.md"]
    assert b"earlier notes\n" in repo.files().values() and "# kept" in plan
    assert all(text in plan + discovery for text in sections.values())
    assert [row for row in plan.splitlines(True) if row.startswith("| p01")] == [
        review("p01", status) for status in reviews
    ]
    for name, (status, records) in zip(ids, phases, strict=True):
        for number, each in enumerate(records, 1):
            assert f"body of {name}-{number}" in journal
            assert (f"### Task {name}-t0{number}:" in plan) == (each.startswith("complete") and status != "pending")
    pending = [name for name, (status, _) in zip(ids, phases, strict=True) if status != "completed"]
    assert repo.item("search")["detail"]["pending_phases"] == pending
    assert (repo.cockpit("undo").code, repo.files()) == (0, before)


def promote_in_a_child(write, how):
    """Its exit code, when that write fails or is its last moment. A fork has the program loaded already."""
    files = itertools.count()

    def stop(event, given):
        new = event == "os.rename" and given[0].endswith(".cockpit-new")
        if (new or (event == "open" and given[1] == "r+")) and next(files) == write:
            if how == "kill":
                os.kill(os.getpid(), signal.SIGKILL)
            raise OSError(errno.ENOSPC, "No space left on device")

    if not (child := os.fork()):
        try:
            sys.addaudithook(stop)
            os._exit(run(list(PROMOTE)))
        finally:
            os._exit(70)
    return os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])


@pytest.mark.parametrize("write", range(6))
def test_a_failure_or_a_kill_at_any_write_leaves_all_or_none(repo, write):
    lay(repo, [("Completed", []), ("in_progress", ["complete"])], {"Goal": "g"}, [])
    before = repo.files()
    stopped = partial(promote_in_a_child, write)
    assert (stopped("fail"), repo.files()) == (1, before)
    assert stopped("kill") == -9
    if repo.files() == before:
        assert (write, "interrupted" in codes(repo.item("search"), "error")) == (0, False)
        return
    assert "interrupted" in codes(repo.item("search"), "error")
    assert (repo.cockpit("roll-back", "search").code, repo.files()) == (0, before)
    assert (stopped("kill"), repo.cockpit("finish", "search").code) == (-9, 0)
    assert (repo.item("search")["detail"]["mode"], repo.cockpit("undo").code, repo.files()) == ("quick", 0, before)
