"""Ledgers as they are really kept: for many features, as checklists, in other words, and long ago."""

import pytest

from harness_cockpit.models.superpowers.reviewed import says_reviewed
from support.ageing import commit_days_ago, headline, loud
from support.repo import codes

LEDGER = ".superpowers/sdd/progress.md"
RULING = ("--finding", "no key", "--decision", "skip it", "--cost", "none")


def tasks_of(repo, ledger):
    repo.write(LEDGER, ledger)
    return " ".join(f"{task['id']}:{task['state']}" for task in repo.item("sdd")["detail"]["tasks"])


@pytest.mark.parametrize(
    ("ledger", "tasks"),
    [
        ("## Feature: A\nTask 1: complete\n## Feature: B\nTask 1: complete\n", "a/1:complete b/1:complete"),
        ("Task 1: complete\nCorrection 2 Task 1: complete\n", "1:complete correction-2/1:complete"),
        ("# Cart\nTask 1: complete\n# Tax\nTask 1: dispatched\n", "cart/1:complete tax/1:in-progress"),
        ("Plan: docs/a.md\nTask 1: complete\n\nPlan: docs/b.md\nTask 1: BLOCKED\n", "a/1:complete b/1:blocked"),
        ("[cart] Task 1: complete\n[tax] Task 1: started\n", "cart/1:complete tax/1:in-progress"),
        ("# 购物车\nTask 1: complete\n# 税\nTask 1: complete\n", "购物车/1:complete 税/1:complete"),
        ("# Cart\nTasks 1-2: complete\n# Tax\nTask 2: started\n", "cart/1:complete cart/2:complete tax/2:in-progress"),
        # Each of these is one feature.
        ("API Task 2: complete\nAPI Task 3: started\n", "2:complete 3:in-progress"),
        ("## Phase 1\nTask 1: complete\n## Phase 2\nTask 2: complete\n", "1:complete 2:complete"),
        ("Wave 1 Task 1: complete\nWave 2 Task 2: started\n", "1:complete 2:in-progress"),
        ("Task 1: complete\n## Final review\nTask 1: complete (review clean)\n", "1:complete"),
        ("Task 1: complete (1234567..89abcde)\n## Later\nTask 1: complete (1234567..fedcba9)\n", "1:complete"),
        ("## Monday\nTask 1: started\n## Tuesday\nTask 1: complete\n", "1:complete"),
        ("Base before Task 1: 1234567\nRound 2 Task 1: done\n2026-03-02 10:00 Task 1: started\n", "1:in-progress"),
        # Checklists.
        ("- [x] Task 1: Cart\n- [~] Task 2: Tax\n- [ ] Task 3: Docs\n", "1:complete 2:in-progress 3:pending"),
        ("- [x] T1 Cart\n- [ ] T2 Tax\n", "T1:complete T2:pending"),
        ("- [x] Task 1: Cart\n\n## Work\nTask 1: fix round 1/5 (0 addressed, 1 open)\n", "1:complete"),
        ("- [x] Task 1: Cart\nTask 1: BLOCKED — it broke\n", "1:blocked"),
        ("Task 1: complete inline\nTask 2: complete the form first\n", "1:complete 2:pending"),
    ],
)
def test_every_task_is_counted_under_its_feature(repo, ledger, tasks):
    assert tasks_of(repo, ledger) == tasks


def test_each_feature_has_its_own_plan_and_the_files_are_the_last_ones(repo):
    for name in ("cart", "tax"):
        repo.write(f"docs/superpowers/plans/{name}.md", f"### Task 1: {name} one\n### Task 2: {name} two\n")
    repo.write(".superpowers/sdd/task-2-brief.md", "### Task 2: tax two\n")
    ledger = "Plan: docs/superpowers/plans/{}.md\nTasks {}: complete\n"
    tasks = tasks_of(repo, ledger.format("cart", "1-2") + ledger.format("tax", "1"))
    assert tasks == "cart/1:complete cart/2:complete tax/1:complete tax/2:in-progress"
    assert [item["progress"] for item in repo.status()["items"] if item["kind"] == "plan"] == [{"done": 3, "total": 4}]


@pytest.mark.parametrize(
    ("ledger", "task"),
    [
        ("## Feature: A\nTask 1: BLOCKED\n## Feature: B\nTask 1: complete\n", "a/1"),
        ("## Feature: A\nTask 1: complete\n## Feature: B\nTask 1: BLOCKED\n", "b/1"),
        ("Task 1: complete\nCorrection 2 Task 1: BLOCKED\n", "correction-2/1"),
    ],
)
def test_a_ruling_reaches_its_own_features_task(repo, ledger, task):
    before = tasks_of(repo, ledger)
    assert repo.item(f"sdd/{task}")["needs_you"]
    assert repo.cockpit("rule", f"sdd/{task}", *RULING).code == 0
    assert tasks_of(repo, repo.read(LEDGER)) == before.replace("blocked", "ruled")


def test_a_ruling_that_would_reach_another_feature_is_refused(repo):
    repo.write(LEDGER, "Task 1: BLOCKED\n## Feature: B\nTask 1: complete\n")
    assert "another feature's" in repo.cockpit("rule", "sdd/1", *RULING).err


def test_a_blocker_that_later_features_have_left_behind_does_not_queue(repo):
    repo.write(LEDGER, "Task 1: BLOCKED\nCorrection 1 Task 1: complete\nCorrection 2 Task 1: complete\n")
    assert headline(repo) == "0 need you · 0 working"


@pytest.mark.parametrize(
    ("words", "reviewed"),
    [
        ("spec compliant, quality approved", True),
        ("review: spec MET, quality APPROVED", True),
        ("spec ✅ quality ✅", True),
        ("re-review approved", True),
        ("spec+quality review passed, no review findings", True),
        ("reviewed", True),
        ("spec compliant, quality NOT approved", False),
        ("review pending", False),
        ("self-review clean", False),
        ("not reviewed", False),
        ("no review", False),
        ("12 tests pass", False),
    ],
)
def test_a_review_in_other_words(words, reviewed):
    assert says_reviewed(f"complete ({words})") is reviewed


@pytest.mark.parametrize(
    ("extra", "found"), [(".superpowers/sdd/task-1-report.md", []), ("src/b.py", ["outside-files"])]
)
def test_the_harnesss_own_files_are_never_outside_a_tasks(repo, extra, found):
    base = repo.head()
    repo.write("src/a.py", "a = 1\n")
    repo.write(extra, "# Status: DONE\n")
    head = repo.commit()
    repo.write(".superpowers/sdd/task-1-brief.md", "### Task 1: A\n**Files:**\n- Create: `src/a.py`\n")
    repo.write(LEDGER, f"Task 1: complete (commits {base}..{head}, spec compliant, quality approved)\n")
    assert codes(repo.item("sdd/1")) == found
    assert ("not planned" in repo.cockpit("diff", "sdd/1").out) is bool(found)


def test_a_layout_that_cannot_be_read_is_said_once(repo):
    folder = ".superpowers/sdd/cart"
    for task in (1, 2, 3):
        repo.write(f"{folder}/task-{task}-report.md", "Status: DONE\n")
    repo.write(f"{folder}/progress.md", "First part: done.\nSecond part: done.\n")
    assert codes(repo.item("cart")) == ["ledger-unread", "no-plan"]
    repo.write(f"{folder}/progress.md", "# SDD ledger\n")
    assert (loud(repo.item("cart")), headline(repo)) == (["ledger-behind"], "0 need you · 1 working")


@pytest.mark.parametrize(
    ("line", "reason"),
    [
        ("blocked on T2/T3.", None),
        ("blocked by Tasks 1 and 2; it can run beside Task 3", None),
        ("BLOCKED by Task 3's schema, which is wrong", "blocked: by Task 3's schema, which is wrong"),
        ("blocked (no test account)", "blocked: (no test account)"),
        ("BLOCKED — no key\nRuling: use the test key", None),
        ("BLOCKED — no key\nRuling: Task 5 keeps its name", "blocked: no key"),
        ("BLOCKED — no key\nTask 4: AUTHORIZED RESUME — the owner sent one", None),
        ("BLOCKED — no key\nTask 4 second look: RESOLVED", None),
        ("BLOCKED — no key\nTask 4: asked the owner", "blocked: no key"),
        ("fix round 5/5; verdict: all findings addressed", None),
        ("fix round 5/5; not all findings addressed", "ruling due"),
        ("fix round 5/5 (0 addressed, 1 open)\nTask 4: Ruling — ship it", None),
    ],
)
def test_what_waits_for_the_lead(repo, line, reason):
    repo.write(LEDGER, f"Task 4: {line}\n")
    need = repo.item("sdd/4")["needs_you"]
    assert need.startswith(reason) if reason else need is None


def test_a_range_from_a_commit_to_itself_is_that_commit_unless_it_is_another_tasks(repo):
    repo.write("src/a.py", "a = 1\n")
    head = repo.commit()
    for task in (1, 2):
        repo.write(f".superpowers/sdd/task-{task}-brief.md", f"### Task {task}: A\n**Files:**\n- Create: `src/a.py`\n")
    repo.write(LEDGER, "".join(f"Task {task}: complete (commits {head}..{head}, review clean)\n" for task in (1, 2)))
    assert (loud(repo.item("sdd/1")), loud(repo.item("sdd/2"))) == ([], ["empty-range"])


GONE = "".join(f"Task {task}: complete (commits {task}234567..{task}9abcde, review clean)\n" for task in (1, 2, 3))


def test_commits_that_are_all_missing_are_one_row_and_none_if_the_ledger_came_through_git(repo):
    repo.write(LEDGER, GONE)
    [reason] = [item["needs_you"] for item in repo.status()["items"] if item["needs_you"]]
    assert reason == "git has no commit 3234567, 39abcde, nor those of 2 earlier tasks"
    repo.commit()
    assert headline(repo) == "0 need you · 0 working"


@pytest.mark.parametrize(("days", "found"), [(0, ["commit-missing"]), (3, [])])
def test_one_unknown_commit_is_an_error_while_it_is_new(repo, days, found):
    repo.write(LEDGER, "Task 1: complete (commit 1234567, review clean)\nTask 2: started\n")
    commit_days_ago(repo, days)
    assert loud(repo.item("sdd/1")) == found


@pytest.mark.parametrize(("days", "found"), [(0, ["complete-with-open"]), (3, [])])
def test_a_finished_run_does_not_warn_about_history(repo, days, found):
    repo.write(LEDGER, "Task 1: fix round 2/5 (0 addressed, 1 open)\nTask 1: complete\n")
    commit_days_ago(repo, days)
    assert loud(repo.item("sdd/1")) == found


@pytest.mark.parametrize(("count", "queued"), [("all dealt with", False), ("0 addressed, 1 open", True)])
def test_a_last_round_with_no_count_asks_no_ruling_once_the_run_went_on(repo, count, queued):
    repo.write(LEDGER, f"Task 1: fix round 1/1 ({count})\nTask 2: complete\n")
    assert bool(repo.item("sdd/1")["needs_you"]) is queued


@pytest.mark.parametrize(("days", "working"), [(90, 0), (2, 1)])
def test_an_abandoned_run_is_idle(repo, days, working):
    repo.write(LEDGER, "Task 1: complete\nTask 2: dispatched\n")
    commit_days_ago(repo, days)
    assert headline(repo) == f"0 need you · {working} working"
    assert ("idle" in codes(repo.item("sdd"))) is (not working)
