import json
import sqlite3
import threading
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest

from harness_cockpit.cockpit.core.action import SignedPlan, item_named
from harness_cockpit.cockpit.core.deciding.diffs import review_notes_of
from harness_cockpit.cockpit.harnesses.freeharness.actions import Rule
from harness_cockpit.cockpit.opening import open_backend
from harness_cockpit.cockpit.workspace.migrations import MIGRATIONS
from harness_cockpit.cockpit.workspace.presence_files import PresenceFile, people_present, presence_folder
from harness_cockpit.models.diff.comments import Comment
from harness_cockpit.models.edits import Edit
from harness_cockpit.models.pairing import OtherPeople, Overtaken, Person, Position
from support.freeharness import report_path

RULING = {"finding": "f", "decision": "d", "cost": "c", "outcome": "too-big"}


@pytest.mark.parametrize("same_file", [True, False])
def test_of_decisions_at_one_instant_one_is_written_and_the_rest_are_told_whose(shop, same_file):
    backend, start = open_backend(), threading.Barrier(4)
    item = backend.named("1.1", item_named, transcripts=False)
    plans = [backend.plan(Rule(), replace(backend.begin(Rule(), item), values=RULING))] * 4
    if not same_file:
        edits = (Edit.creating(f"{shop.write(f'{n}/kept', '').parent.name}/ruling", "x") for n in range(4))
        plans = [SignedPlan(summary="ruled", edits=(edit,), present=(), known=frozenset()) for edit in edits]

    def decide(plan):
        start.wait()
        return backend.carry_out(item.key, "rule", plan)

    with ThreadPoolExecutor(4) as pool:
        problems = [future.exception() for future in [pool.submit(decide, plan) for plan in plans]]
    assert [type(problem) for problem in problems if problem] == [Overtaken] * 3
    assert shop.read(report_path()).count("Controller ruling") + len(list(shop.root.glob("*/ruling"))) == 1
    assert len(shop.cockpit("log", "--json").json["entries"]) == 1


def test_marks_and_looks_are_each_persons_own_and_comments_are_shared(shop, monkeypatch):
    shop.cockpit("diff", "1.2", "--reviewed", "src/a.py")
    shop.cockpit("comment", "1.2", "src/a.py:1", "--text", "why")
    assert " reviewed" in shop.cockpit("diff", "1.2").out
    assert "value_0" not in shop.cockpit("diff", "1.2", "--since-last-look").out
    monkeypatch.setenv("COCKPIT_NAME", "bob")
    out = shop.cockpit("diff", "1.2", "--since-last-look").out
    assert (" reviewed" in out, "value_0" in out, "why (by lead)" in out) == (False, True, True)


def test_a_comment_begun_before_a_decision_and_kept_after_it_still_waits(shop):
    backend = open_backend()
    review_notes = review_notes_of(backend, backend.named("1.2", item_named, transcripts=False))
    begun = Comment(path="src/a.py", line=1, severity="P2", text="late", at=backend.clock(), author="bob")
    shop.cockpit("comment", "1.2", "src/a.py:1", "--text", "early")
    assert shop.cockpit("evaluate", "1.2", "--return", "--reason", "no", "--yes").code == 0
    review_notes.keep(begun.model_copy(update={"kept": backend.clock()}))
    assert [comment.text for comment in review_notes.comments()] == ["late"]


@pytest.mark.parametrize("version", [1, 2])
def test_an_older_store_keeps_its_log_and_its_comments(shop, version):
    store, key = open_backend().readers[0].workspace.store, json.dumps(["freeharness", "task", "checkout/1.2"])
    store.path.parent.mkdir(parents=True)
    database = sqlite3.connect(store.path, isolation_level=None)
    database.executescript(f"{''.join(MIGRATIONS[:version])} PRAGMA user_version = {version}")
    action = (store.root, key, '"ruled"', '"lead"')
    database.execute("INSERT INTO actions VALUES (1, 5, ?, ?, 'rule', ?, ?, 'done', 1, 'null', NULL, 'null')", action)
    comment = json.dumps({"path": "src/a.py", "line": 1, "severity": "P2", "text": "old", "at": 9.0})
    database.execute(
        "INSERT INTO memory VALUES (?, ?, ?, ?)", (store.root, f"comments {key}", b"9.0 src/a.py", comment)
    )
    database.close()
    assert [(entry.summary, entry.who, entry.present) for entry in store.log()] == [("ruled", "lead", ())]
    assert "comment P2 src/a.py:1: old\n" in shop.cockpit("diff", "1.2").out


def test_a_name_is_numbered_only_beside_its_twin_and_a_damaged_seat_is_passed_over(tmp_path):
    presence_files = [PresenceFile(tmp_path, repository, str(n), "ana") for n, repository in enumerate("aab")]
    assert [presence_file.name for presence_file in presence_files] == ["ana", "ana #2", "ana"]
    for presence_file in presence_files:
        presence_file.show(Position())
    presence_files[0].leave()
    assert [person.name for _, person in people_present(tmp_path, "a")] == ["ana #2"]
    assert PresenceFile(tmp_path, "a", "3", "ana").name == "ana"
    for path in presence_folder(tmp_path).glob("*.json"):
        path.write_bytes(b'{"name": \xff')
    assert list(people_present(tmp_path, "a")) == []


def test_exactly_one_of_a_ring_of_followers_stands_still():
    follows = {"a": "b", "b": "c", "c": "a", "0": "a"}
    people = [Person(cockpit=me, name=me, position=Position(following=other)) for me, other in follows.items()]
    views = {me: OtherPeople(tuple(person for person in people if person.cockpit != me)) for me in follows}
    assert [me for me, other_people in views.items() if other_people.leads_the_ring(me, follows[me])] == ["a"]
