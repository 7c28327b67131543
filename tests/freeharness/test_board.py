import os
import shutil

import pytest

from support.freeharness import (
    ACCEPTED,
    AT_THE_CAP,
    RULING,
    SDD,
    TASKS,
    brief,
    brief_path,
    dispatch,
    hand_off,
    handoff,
    report_path,
    tick,
)
from support.repo import codes
from support.screen import cockpit
from support.transcripts import Transcript

APPROVED = ACCEPTED + "round 1/5: 0/0\n"


def errors(repo, task="1.1"):
    return [(f["code"], f["path"]) for f in repo.item(f"checkout/{task}")["findings"] if f["severity"] == "error"]


def test_a_change_is_openspec_until_its_first_brief(repo):
    repo.write(TASKS, "- [x] 1.0 a\n- [ ] 1.1 b\n")
    assert (repo.item("checkout")["harness"], repo.item("checkout")["progress"]) == (
        "openspec",
        {"done": 1, "total": 2},
    )
    dispatch(repo)
    assert (repo.item("checkout")["harness"], repo.item("checkout/1.1")["state"]) == ("freeharness", "briefed")


@pytest.mark.quick
def test_a_task_in_json(repo):
    hand_off(repo, then=AT_THE_CAP)
    item = repo.item("checkout/1.1")
    assert item["needs_you"] == "ruling due: 1 finding open at round 5/5"
    assert (item["root"], item["path"], codes(item, "error")) == (str(repo.root), brief_path(), [])
    assert item["detail"]["round"] == {"number": 5, "cap": 5, "addressed": 0, "open": 1}
    assert item["detail"]["burn"] == {"cache_read": None, "ceiling": 25_000_000}


def test_the_queue_is_by_urgency_then_age(repo):
    sections = {"1": APPROVED, "2": "", "3": "", "4": ACCEPTED, "5": "", "6": "", "7": AT_THE_CAP, "8": ACCEPTED}
    for task, then in sections.items():
        hand_off(repo, task, [f"{task}.py"], then, scope=[f"{task}.py"], Ceiling=10)
    os.utime(repo.root / report_path("3"), (1, 1))
    Transcript.lead(repo.root).dispatch("impl-4").call(cache_read=11)
    (repo.root / "5.py").unlink()
    repo.write(report_path("6"), handoff(["6.py"], "6", status="blocked", blocked_reason="ambiguous: which?"))
    items = repo.status()["items"]
    assert [item["id"][-1] for item in items if item["needs_you"]] == list("7654321")
    assert [item["id"] for item in items[7:]] == ["checkout", "checkout/8"]


def test_a_siblings_work_is_not_charged_and_is_listed(repo):
    hand_off(repo)
    dispatch(repo, "1.2", scope=["web/"])
    repo.write("web/app.ts", "x\n")
    excused = [f["path"] for f in repo.item("checkout/1.1")["findings"] if f["severity"] == "info"]
    assert (errors(repo), excused) == ([], [TASKS, "web/app.ts"])
    repo.write(report_path(), handoff(["src/a.py", "web/app.ts"]))
    assert errors(repo) == [("peer-scope", "web/app.ts")]


def test_a_file_out_of_scope_is_charged_to_the_task_that_claims_it(repo):
    hand_off(repo)
    hand_off(repo, "1.2", ["web/app.ts", "db.py"], scope=["web/"])
    assert (errors(repo), errors(repo, "1.2")) == ([], [("scope", "db.py")])


def unexplained(repo):
    [finding] = repo.item("unexplained")["findings"]
    return finding["message"].rpartition(": ")[2].split(", ")


def doubts(repo):
    return [f["message"] for f in repo.item("checkout/1.1")["findings"] if f["code"] == "cannot-check"]


def accept(repo):
    return repo.cockpit("evaluate", "1.1", "--accept", "--reason", "good", "--yes")


@pytest.mark.parametrize("base", ["deadbeef00", None, "<sha>", "unrelated"])
def test_a_peer_with_no_usable_base_answers_for_its_claim_and_excuses_no_other_stray(repo, base):
    if base == "unrelated":
        base = repo.git("commit-tree", "-m", "apart", "HEAD^{tree}").strip()
    hand_off(repo)
    hand_off(repo, "1.2", ["web/app.ts", "db.py"], scope=["web/"], base=base)
    doubt = "cannot check who changed db.py: 1.2 claims it, and has no usable Base"
    assert (errors(repo), doubts(repo), repo.item("checkout/1.1")["detail"]["guard"]) == ([], [doubt], None)
    assert accept(repo).code == 0
    assert (doubt in repo.read(report_path()), "The guard passed" in repo.read(report_path())) == (True, False)
    repo.write("stray.py", "x\n")
    assert (errors(repo), unexplained(repo)) == ([], ["stray.py"])


def test_a_finished_peers_claim_that_cannot_be_dated_needs_an_override(repo):
    hand_off(repo, "1.2", ["db.py"], APPROVED, scope=["db.py"], base="deadbeef00")
    tick(repo, "1.2")
    hand_off(repo)
    assert (errors(repo), len(doubts(repo))) == ([], 1)
    assert "needs an override that says why: the guard cannot check who changed db.py" in accept(repo).err


@pytest.mark.parametrize("journals_ignored", [False, True])
def test_a_task_that_base_shows_as_finished_casts_no_doubt_when_its_own_base_is_lost(repo, journals_ignored):
    repo.write(".gitignore", ".freeharness/\n" * journals_ignored)
    hand_off(repo, "1.2", ["db.py"], APPROVED, scope=["db.py"], base="deadbeef00")
    tick(repo, "1.2")
    repo.commit()
    hand_off(repo)
    repo.write("db.py", "a stray edit\n")
    checked = repo.cockpit("status", "--check")
    assert (checked.code, "cannot check who changed db.py" in checked.out) == (
        (0, True) if journals_ignored else (1, False)
    )


@pytest.mark.parametrize(
    ("path", "content", "part"),
    [
        (report_path("1.2"), "```json\n{oops}\n```\n", "handoff"),
        (report_path("1.2"), b"\0\1", "handoff"),
        (report_path("1.2"), handoff(task="1.2", files_changed="db.py"), "handoff"),
        (brief_path("1.2"), b"\0\1", "write scope"),
        (brief_path("1.2"), brief("1.2", scope=()), "write scope"),
    ],
)
def test_a_change_that_may_be_an_unreadable_peers_is_neither_charged_nor_passed(repo, path, content, part):
    hand_off(repo)
    dispatch(repo, "1.2", scope=["web/"])
    repo.status()
    repo.write("db.py", "x\n")
    repo.write(path, content)
    assert (errors(repo), doubts(repo)) == ([], [f"cannot check who changed db.py: the {part} of 1.2 cannot be read"])
    assert "cannot check who changed db.py" in accept(repo).err
    repo.write("src/unclaimed.py", "x\n")
    assert errors(repo) == [("changed-unclaimed", "src/unclaimed.py")]


def test_a_draft_of_a_brief_casts_no_doubt(repo):
    hand_off(repo)
    dispatch(repo, "1.2", scope=["<paths>"])
    repo.write("db.py", "x\n")
    assert (errors(repo), doubts(repo)) == ([("scope", "db.py"), ("changed-unclaimed", "db.py")], [])


async def test_a_doubt_is_not_drawn_as_a_pass(repo):
    hand_off(repo)
    hand_off(repo, "1.2", ["db.py"], APPROVED, scope=["db.py"], base="deadbeef00")
    tick(repo, "1.2")
    async with cockpit(repo.root) as lead:
        await lead.sees("git: 1 changed, cannot check 1")
        await lead.press("d")
        await lead.sees("perhaps 1.2")


def test_a_finished_sibling_excuses_only_what_it_claimed_and_only_until_that_is_in_base(repo):
    hand_off(repo, "1.2", ["web/app.ts"], APPROVED, scope=["web/"])
    tick(repo, "1.2")
    hand_off(repo)
    assert errors(repo) == []
    repo.write("web/other.ts", "x\n")
    assert errors(repo) == [("scope", "web/other.ts"), ("changed-unclaimed", "web/other.ts")]
    repo.commit()
    hand_off(repo, "1.3", ["lib/c.py"], scope=["lib/"])
    repo.write("web/app.ts", "changed again\n")
    assert (errors(repo, "1.3"), unexplained(repo)) == ([], ["web/other.ts", "web/app.ts"])


def test_a_journal_of_another_harness_is_excused_whether_it_is_marked_by_a_folder_or_a_file(repo):
    hand_off(repo)
    for path in ("Harness/tasks/auto/PROGRESS.md", "Harness/PROGRESS.md", "Harness/PROGRESS.md.py"):
        repo.write(path, "x\n")
    assert {path for _, path in errors(repo)} == {"Harness/PROGRESS.md.py"}


def test_dirt_seen_before_the_brief_is_excused_until_it_changes(repo):
    repo.write("notes.txt", "mine\n")
    repo.status()
    hand_off(repo)
    assert errors(repo) == []
    repo.write("notes.txt", "the worker's\n")
    assert errors(repo) == [("scope", "notes.txt"), ("changed-unclaimed", "notes.txt")]


def test_dirt_first_seen_after_the_brief_is_charged_even_if_the_brief_is_moved_away_and_back(repo):
    hand_off(repo)
    repo.status()
    repo.write("notes.txt", "whose?\n")
    text = repo.read(brief_path())
    (repo.root / brief_path()).unlink()
    repo.status()
    repo.write(brief_path(), text)
    assert ("scope", "notes.txt") in errors(repo)


def test_scopes_overlap_only_between_tasks_in_flight_together(repo):
    dispatch(repo, "1.1", scope=["src/*.py"])
    dispatch(repo, "1.2", scope=["src/a*"])
    assert "src/a.py" in repo.item("checkout/1.2")["needs_you"]
    dispatch(repo, "1.3", scope=["lib/"], depends="1.1")
    dispatch(repo, "1.2", scope=["src/a*"], depends="1.3")
    assert errors(repo) == errors(repo, "1.2") == []


def test_a_brief_that_grows_after_it_was_seen_is_flagged(repo):
    dispatch(repo, Ceiling=100)
    repo.status()
    repo.commit()
    dispatch(repo, Ceiling=200, scope=["src/a.py", "db.py"])
    assert codes(repo.item("checkout/1.1")) == ["base-moved", "ceiling-raised", "scope-widened"]


@pytest.mark.parametrize(
    ("then", "state", "found"),
    [
        ("", "handed-off", ["ticked-unverified"]),
        (ACCEPTED, "done", ["unreviewed"]),
        (APPROVED, "done", []),
        (AT_THE_CAP, "needs-ruling", ["ticked-unverified"]),
        (AT_THE_CAP + RULING, "done", []),
        ("round 1/5: 0/0\n", "approved", ["ticked-unverified"]),
    ],
)
def test_a_tick_is_never_the_acceptance(repo, then, state, found):
    hand_off(repo, then=then)
    tick(repo)
    item = repo.item("checkout/1.1")
    assert (item["state"], codes(item, "error") + codes(item, "warning")) == (state, found)
    assert (item["needs_you"] is None) == (state == "done")


def test_a_done_task_is_no_longer_checked_and_2_1_is_not_2_10(repo):
    hand_off(repo, "2.1", then=APPROVED)
    dispatch(repo, "2.10", scope=["web/"])
    tick(repo, "2.1")
    repo.write("db.py", "later work\n")
    assert (repo.item("checkout/2.1")["findings"], repo.item("checkout/2.10")["state"]) == ([], "briefed")


def test_a_batch_is_one_item_and_a_task_in_two_briefs_is_an_error(repo):
    repo.write(TASKS, "- [x] 1.3 a\n- [x] 1.4 b\n")
    repo.write(brief_path("batch"), brief("1.3, 1.4 (batch)", base=repo.head(), Report=report_path("both")))
    repo.write(report_path("both"), handoff([], "1.3, 1.4") + APPROVED)
    assert [(item["id"], item["state"]) for item in repo.status()["items"]] == [
        ("checkout", "done"),
        ("checkout/batch", "done"),
    ]
    dispatch(repo, "1.4")
    assert "brief-duplicate" in codes(repo.item("checkout/1.4"))


def test_an_archived_change_takes_its_tasks_with_it(repo):
    hand_off(repo)
    shutil.move(
        repo.root / "openspec/changes/checkout",
        repo.write("openspec/changes/archive/x", "").with_name("2026-01-02-checkout"),
    )
    assert repo.status()["items"] == []
    assert [(i["id"], i["needs_you"]) for i in repo.status("--all")["items"]] == [
        ("2026-01-02-checkout", None),
        ("checkout/1.1", None),
    ]


def test_one_bad_file_is_one_bad_row(repo):
    hand_off(repo)
    for task in ("2", "3", "4"):
        dispatch(repo, task, scope=[f"{task}/"])
    repo.write(report_path("2"), b"\0\1binary")
    os.mkfifo(repo.root / report_path("3"))
    repo.write(report_path("4"), "```json\n{oops}\n```\n")
    repo.write(report_path("5"), handoff([], "5"))
    (repo.root / brief_path("6")).symlink_to("6.brief.md")
    states = {
        item["id"][9:]: (item["state"], codes(item, "error"))
        for item in repo.status()["items"]
        if item["kind"] == "task"
    }
    assert states == {
        "1.1": ("handed-off", []),
        "2": ("unreadable", ["unreadable"]),
        "3": ("unreadable", ["unreadable"]),
        "4": ("unreadable", ["handoff-schema"]),
        "5": ("handed-off", ["brief-missing"]),
        "6": ("unreadable", ["unreadable"]),
    }


def test_a_handoff_that_stays_half_written_becomes_an_error(repo):
    dispatch(repo)
    file = repo.write(report_path(), handoff()[:40])
    assert codes(repo.item("checkout/1.1"), "info") == ["handoff-unfinished"]
    os.utime(file, (1, 1))
    assert errors(repo) == [("handoff-unfinished", report_path())]


def test_an_unknown_base_is_an_error(repo):
    hand_off(repo, base="deadbeef")
    assert (errors(repo), repo.item("checkout/1.1")["detail"]["guard"]) == ([("base-unknown", brief_path())], None)


@pytest.mark.parametrize("lack", ["not a git repository", "no commits", "git is not installed"])
def test_without_git_the_rest_works_and_says_what_it_cannot_check(repo, monkeypatch, lack):
    hand_off(repo)
    if lack == "git is not installed":
        monkeypatch.setenv("PATH", str(repo.root / SDD))
    else:
        shutil.rmtree(repo.root / ".git")
    if lack == "no commits":
        repo.git("init", "-q")
    item = repo.item("checkout/1.1")
    assert (item["state"], codes(item), item["detail"]["guard"]) == ("handed-off", ["cannot-check"], None)
    assert lack in repo.status()["roots"][0]["cannot_check"][0]


def test_a_task_that_waits_its_turn_excuses_nothing_in_this_tasks_scope(repo):
    hand_off(repo)
    dispatch(repo, "1.2", depends="1.1")
    repo.write("src/unclaimed.py", "x\n")
    assert errors(repo) == [("changed-unclaimed", "src/unclaimed.py")]


def test_an_ignore_file_that_hides_itself_is_pointed_out_and_a_tools_cache_is_not(repo):
    hand_off(repo)
    repo.write("src/.cache/.gitignore", "*\n")
    assert codes(repo.item("checkout/1.1"), "warning") == []
    repo.write("src/.gitignore", ".gitignore\nconftest.py\n")
    assert codes(repo.item("checkout/1.1"), "warning") == ["hidden-files"]
