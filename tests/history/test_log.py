import os
import sqlite3
import time
from datetime import datetime

import pytest

from harness_cockpit.cockpit.core.history.event_recorder import EventRecorder
from harness_cockpit.cockpit.opening import open_backend
from harness_cockpit.cockpit.workspace import history_store
from harness_cockpit.cockpit.workspace.migrations import MIGRATIONS
from harness_cockpit.models.board import Key
from harness_cockpit.models.history.events import Event, EventKind, TimeSource
from support import wf_loop
from support.freeharness import AT_THE_CAP, TASKS, dispatch, hand_off, report_path, tick
from support.transcripts import Transcript

HOUR = 3600


def look(hours_ago):
    backend = open_backend()
    recorder = EventRecorder(backend.opened[0])
    recorder.record(backend.read_board(), time.time() - hours_ago * HOUR)
    return recorder


def date(repo, path, hours_ago):
    os.utime(repo.root / path, (time.time() - hours_ago * HOUR,) * 2)


def commit_at(repo, hours_ago, monkeypatch):
    monkeypatch.setenv("GIT_COMMITTER_DATE", f"{int(time.time() - hours_ago * HOUR)} +0000")
    repo.commit()


def told(repo, *arguments):
    """(id, event, hours ago, where the time is from)"""
    result = repo.cockpit("log", "--json", *arguments)
    assert result.code == 0, result.err
    return [
        (
            e["id"],
            e["event"],
            e["at"] and round((time.time() - datetime.fromisoformat(e["at"]).timestamp()) / HOUR),
            e["time_from"],
        )
        for e in result.json["events"]
    ]


@pytest.fixture
def evening(repo, monkeypatch):
    """Two tasks were briefed long ago, and the last cockpit closed ten hours ago."""
    for task in ("1.1", "1.2"):
        dispatch(repo, task, scope=[f"src/{task}.py"], Ceiling=1000)
    for path in repo.files():
        date(repo, path, 50)
    commit_at(repo, 50, monkeypatch)
    look(10)
    return repo


def test_what_nobody_saw_is_dated_by_its_file_or_not_at_all(evening):
    hand_off(evening, "1.1", ["src/1.1.py"], AT_THE_CAP, scope=["src/1.1.py"])
    date(evening, report_path("1.1"), 4)
    (evening.root / ".freeharness/sdd/checkout/1.2.brief.md").unlink()
    assert told(evening) == [("checkout/1.1", "hit-cap", 4, "file time"), ("checkout/1.2", "gone", None, "unknown")]
    shown = evening.cockpit("log").out
    assert "nobody watched from" in shown.split("\n")[0]
    assert "time unknown  checkout/1.2" in shown
    assert len(told(evening)) == 2


def test_a_failure_that_no_journal_explains_gets_no_time(evening):
    hand_off(evening, "1.1", ["src/1.1.py"], scope=["src/1.1.py"])
    date(evening, report_path("1.1"), 9)
    look(8)
    evening.write("elsewhere.py", "x\n")
    assert ("checkout/1.1", "failed", None, "unknown") in told(evening)


def test_going_over_budget_is_dated_by_the_transcript_and_the_burn_is_that_of_the_stretch(evening):
    worker = Transcript.lead(evening.root).dispatch("impl-1_1", at=time.time() - 12 * HOUR)
    for hours_ago, amount in ((12, 600), (6, 500), (2, 30)):
        worker.call(cache_read=amount, at=time.time() - hours_ago * HOUR)
    assert ("checkout/1.1", "over-budget", 6, "transcript") in told(evening)
    assert evening.cockpit("log", "--since", "10h", "--json").json["cache_read"] == 530


def test_commits_tell_the_steps_in_between_and_keep_each_journal_as_it_was(evening, monkeypatch):
    evening.write("openspec/changes/login/tasks.md", "- [ ] a\n- [ ] b\n")
    commit_at(evening, 8, monkeypatch)
    evening.write("openspec/changes/login/tasks.md", "- [x] a\n- [ ] b\n")
    commit_at(evening, 5, monkeypatch)
    evening.write("openspec/changes/login/tasks.md", "- [x] a\n- [x] b\n")
    commit_at(evening, 3, monkeypatch)
    assert told(evening) == [
        ("login", kind, hours, "commit time") for kind, hours in (("appeared", 8), ("changed", 5), ("finished", 3))
    ]
    kept = look(0).history_store
    assert kept.page(kept.snapshot(kept.events()[1]).pages[0].blob) == "- [x] a\n- [ ] b\n"


def test_a_fresh_clone_of_old_work_is_no_news(repo, monkeypatch):
    repo.write(TASKS, "- [x] 1.1 a\n")
    monkeypatch.setenv("GIT_COMMITTER_DATE", "2020-01-01T00:00:00Z")
    repo.git("add", "-A")
    repo.git("commit", "-q", "--amend", "-m", "old")
    assert told(repo) == []


def test_a_reason_is_told_once_however_it_ages_and_two_cockpits_record_it_once(repo):
    journal = "Harness/tasks/auto/PROGRESS.md"
    repo.write(journal, "## Status: ACTIVE\n")
    backend = open_backend()
    both = [EventRecorder(backend.opened[0]), EventRecorder(backend.opened[0])]
    for hours_ago in (0, 5, 9):
        date(repo, journal, hours_ago)
        for recorder in both:
            recorder.record(backend.read_board(), time.time())
    assert [kind for _, kind, *_ in told(repo)] == ["appeared", "stalled"]


def test_the_handover_says_what_waits_and_who_decided_and_escapes_what_agents_wrote(evening):
    hand_off(evening, "1.1", ["src/1.1.py"], AT_THE_CAP, scope=["src/1.1.py"])
    evening.write(".superpowers/sdd/a/progress.md", "Task 1: BLOCKED — ![x](http://example.invalid) <b>\n")
    evening.status()
    evening.cockpit("rule", "1.1", "--finding", "f", "--decision", "d", "--cost", "c", "--outcome", "scope")
    tick(evening)
    text = evening.cockpit("log", "--markdown").out
    assert "## Needs a person now\n\n- **a/1**: blocked: !\\[x\\](http://example.invalid) \\<b\\>" in text
    assert all(words in text for words in ("## Hit a cap", "## Finished", "1.1** action: lead: ruled scope", "*Gap: "))


def test_what_is_stored_is_bounded(repo, monkeypatch):
    monkeypatch.setattr(history_store, "MOST_EVENTS", 5)
    monkeypatch.setattr(history_store, "MOST_PAGES", 2)
    for done in range(12):
        repo.write(TASKS, "long\n" * 50_000 + "- [x] a\n" * done + "- [ ] b\n")
        kept = (recorder := look(0)).history_store
        assert len(kept.claim(kept.events())) == 1
    assert len(recorder.store.recall("history.alerted")) == 5
    pages = [kept.page(kept.snapshot(event).pages[0].blob) for event in kept.events()]
    assert [page and len(page) <= history_store.LONGEST_PAGE + 30 for page in pages] == [None, None, None, True, True]


def test_a_store_of_the_first_version_keeps_what_it_held(repo):
    store = open_backend().readers[0].workspace.store
    store.path.parent.mkdir(parents=True)
    database = sqlite3.connect(store.path)
    database.executescript(f"{MIGRATIONS[0]} PRAGMA user_version = 1;")
    database.execute("INSERT INTO memory VALUES (?, 'drafts', ?, '\"kept\"')", (store.root, b"a"))
    database.commit()
    database.close()
    assert (told(repo), store.recall("drafts")) == ([], {"a": "kept"})


def test_a_change_that_the_cockpit_made_has_the_time_of_its_action(repo):
    repo.write(wf_loop.JOURNAL, wf_loop.ACTIVE + wf_loop.cycles(1, 2))
    date(repo, wf_loop.JOURNAL, 0.1)
    for step in (("loop", "stop"), ("status",), ("loop", "resume")):
        assert repo.cockpit(*step).code == 0
    action, change = repo.cockpit("log", "--json").json["events"][-2:]
    assert (action["event"], change["text"], change["at"]) == ("action", "stop requested → active", action["at"])


@pytest.mark.parametrize(
    ("kind", "text", "words"),
    [
        (EventKind.ACTION, "lead: checkout/2.4: ruled scope", "action: lead: ruled scope"),
        (EventKind.ACTION, "lead: undid rule: checkout/2.4: ruled scope", "action: lead: undid rule: ruled scope"),
        (EventKind.WAITING, "handoff waiting: run /dev", "handoff waiting: run /dev"),
        (EventKind.WAITING, "waiting for an evaluation", "waiting for an evaluation"),
        (EventKind.BLOCKED, "dev asks: am I blocked", "blocked: dev asks: am I blocked"),
    ],
)
def test_a_row_says_nothing_twice(kind, text, words):
    key = Key("/shop", "freeharness", "task", "checkout/2.4")
    assert Event(key=key, title="", kind=kind, text=text, noticed=1, at=1, basis=TimeSource.SEEN).words == words
