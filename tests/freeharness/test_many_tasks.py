"""With many files of peers, a task's guard sums them up, and judges as it does with few."""

import pytest
from hypothesis import given, strategies as st

from harness_cockpit.models.freeharness.change_index import MOST_LISTED
from harness_cockpit.models.scopes import ScopeIndex, allows, shared_path
from support.freeharness import ACCEPTED, dispatch, hand_off, handoff, report_path, tick
from support.transcripts import Transcript

TASK = "checkout/1.1"
_TEXTS = st.lists(st.sampled_from(["a", "b", "/", "*", "**", "é", "e\u0301"]), min_size=1, max_size=5).map("".join)


@given(st.lists(st.lists(_TEXTS, max_size=2), max_size=5), _TEXTS)
def test_the_index_misses_no_scope(scopes, text):
    index = ScopeIndex(scopes)
    assert index.allowing(text) == [place for place, scope in enumerate(scopes) if allows(scope, text)]
    assert set(index.near([text])) >= {place for place, scope in enumerate(scopes) if shared_path([text], scope)}


@pytest.fixture(params=[3, MOST_LISTED + 5])
def theirs(request, repo):
    """Task 1.1 with one file, beside a peer with few or with many."""
    files = [f"web/{number}.ts" for number in range(request.param)]
    hand_off(repo)
    hand_off(repo, "1.2", files, scope=["web/"])
    return files


def findings(repo, severity, task=TASK):
    return [(f["code"], f["path"] or f["message"]) for f in repo.item(task)["findings"] if f["severity"] == severity]


def test_the_peers_files_are_excused_and_each_is_in_the_diff(repo, theirs):
    assert [repo.item(task)["detail"]["guard"] for task in (TASK, "checkout/1.2")] == ["passed", "passed"]
    excused = [text for code, text in findings(repo, "info") if code == "excused" and "openspec" not in text]
    summary = f"{len(theirs)} changed files of other tasks not counted here; the diff lists them"
    assert excused == ([summary] if len(theirs) > MOST_LISTED else theirs)
    diff = repo.cockpit("diff", TASK).out
    assert all(f"{path} (peer 1.2" in diff for path in theirs)


def test_a_claim_on_a_peers_file_still_fails(repo, theirs):
    repo.write(report_path(), handoff(["src/a.py", theirs[0]]))
    assert findings(repo, "error") == [("peer-scope", theirs[0])]


def test_an_unclaimed_file_in_its_own_scope_still_fails(repo, theirs):
    repo.write("src/b.py", "more\n")
    assert findings(repo, "error") == [("changed-unclaimed", "src/b.py")]
    assert findings(repo, "error", "checkout/1.2") == []


def test_a_peers_file_that_its_own_worker_edited_is_still_charged(repo, theirs):
    Transcript.lead(repo.root).dispatch("impl-1_1").run(f"echo x > {theirs[0]}")
    assert {("scope", theirs[0]), ("changed-unclaimed", theirs[0])} <= set(findings(repo, "error"))


def test_a_finished_peers_files_are_excused_and_its_old_scope_excuses_nothing(repo, theirs):
    repo.append(report_path("1.2"), f"{ACCEPTED}\n## Review\n\nround 1/5: 0/0\n")
    tick(repo, "1.2")
    assert (repo.item("checkout/1.2")["state"], findings(repo, "error")) == ("done", [])
    repo.write("web/stray.ts", "stray\n")
    assert findings(repo, "error") == [("scope", "web/stray.ts"), ("changed-unclaimed", "web/stray.ts")]


def test_an_overlap_is_found_among_many_briefs(repo):
    for number in range(1, 13):
        dispatch(repo, f"1.{number}", scope=[f"part{number}/"])
    dispatch(repo, "2.1", scope=["part1/*.py"])
    items = repo.status()["items"]
    overlapping = [item["id"] for item in items if any(f["code"] == "scope-overlap" for f in item["findings"])]
    assert sorted(overlapping) == [TASK, "checkout/2.1"]
