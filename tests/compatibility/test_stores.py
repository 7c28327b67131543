"""`stores/N.sql` is the dump of a store that the code of schema version N wrote. Add one with each migration.

In each, a lead ruled on checkout/1.1, undid that, ruled again, commented on src/a.py, marked it as reviewed, and left
a draft. The worker's transcript has since been cleaned up.
"""

import json
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from harness_cockpit.cockpit.core.deciding.drafts import Draft
from harness_cockpit.cockpit.opening import open_backend
from harness_cockpit.cockpit.workspace.history_store import HistoryStore
from harness_cockpit.cockpit.workspace.migrations import MIGRATIONS
from harness_cockpit.cockpit.workspace.review_notes import ReviewNotes
from harness_cockpit.models.board import Key
from support.freeharness import AT_THE_CAP, hand_off, report_path

FIRST_WITH_EVENTS = 2


@pytest.mark.parametrize("version", range(1, len(MIGRATIONS) + 1))
def test_a_store_of_each_version_opens_whole(repo, version):
    hand_off(repo, then=AT_THE_CAP)
    unruled, key = repo.read(report_path()), Key(str(repo.root), "freeharness", "task", "checkout/1.1")
    store = open_backend().readers[0].workspace.store
    store.path.parent.mkdir(parents=True, exist_ok=True)
    with closing(sqlite3.connect(store.path)) as database:
        dump = (Path(__file__).parent / f"stores/{version}.sql").read_text(encoding="utf-8")
        database.executescript(dump.replace("/srv/shop", str(repo.root)))
        assert database.execute("PRAGMA user_version").fetchone() == (version,)

    log = store.log()
    assert [(entry.key, entry.action, entry.outcome, entry.who, entry.present) for entry in log] == [
        (key, "rule", "undone", "lead", ()),
        (key, "undo", "done", "lead", ()),
        (key, "rule", "done", "lead", ()),
    ]
    assert Draft(store, key, "rule", "").load().result() == {"finding": "half a thought"}
    review_notes = ReviewNotes(store, key)
    assert [str(comment) for comment in review_notes.comments()] == ["P1 src/a.py:1: naïve retry"]
    assert (list(review_notes.reviewed()), review_notes.looks()["src/a.py"].text) == (["src/a.py"], "made by 1.1\n")
    history_store = HistoryStore(store)
    events = [event for event in history_store.events() if event.key == key]
    assert bool(events) == (version >= FIRST_WITH_EVENTS)
    assert all(history_store.snapshot(event) for event in events)

    [ruling] = store.plan_of(log[-1]).edits
    repo.write(ruling.path, ruling.after)
    item = repo.item("checkout/1.1")
    assert (item["state"], item["detail"]["burn"]["cache_read"]) == ("ruled", 4000)
    assert len(repo.cockpit("log", "--json").json["entries"]) == 3
    assert (repo.cockpit("undo").code, repo.read(report_path())) == (0, unruled)


def test_what_version_3_had_in_summaries_becomes_fields(repo):
    store = open_backend().readers[0].workspace.store
    store.path.parent.mkdir(parents=True, exist_ok=True)
    logged = [
        ("evaluate", "checkout/1.1: returned", {"verdict": "return"}),
        ("evaluate", "checkout/1.1: accepted for review", {"verdict": "accept"}),
        ("accept-phase", "naïve search: accepted p-rev1", {"phase": "p-rev1"}),
        ("rule", "checkout/1.1: ruled returned", {}),
    ]
    with closing(sqlite3.connect(store.path)) as database, database:
        database.executescript(f"{''.join(MIGRATIONS[:3])}; PRAGMA user_version = 3")
        insert = """INSERT INTO actions VALUES
            (NULL, 1, ?, '["h", "k", "i"]', ?, ?, '"lead"', 'done', 1, 'null', NULL, 'null', '[]')"""
        database.executemany(insert, [(store.root, action, json.dumps(summary)) for action, summary, _ in logged])
    assert [(entry.action, entry.summary, entry.fields) for entry in store.log()] == logged
