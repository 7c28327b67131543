import os
import time

import pytest

from support.repo import codes
from support.screen import cockpit
from support.transcripts import Transcript

RUN = ".superpowers/sdd/login"
LEDGER = f"{RUN}/progress.md"
PLAN = "# Login Implementation Plan\n" + "".join(
    f"### Task {task}: Step {task}\n**Files:**\n- Create: `src/{task}.py`\n" for task in ("1", "6", "6b")
)
AT_THE_CAP = (
    "Task 6: fix round 4/5 (1 addressed, 1 open)\nTask 6: fix round 5/5 (0 addressed, 1 open — the lock leaks)\n"
)
RULING = ("--finding", "the lock leaks", "--decision", "ship it", "--cost", "a restart")


@pytest.fixture
def run(repo):
    repo.write("docs/login.md", PLAN)
    repo.write(".superpowers/sdd/.gitignore", "*\n")
    base = repo.commit()[:7]
    repo.write("src/1.py", "one = 1\n")
    repo.write("src/extra.py", "extra = 1\n")
    head = repo.commit("Add step 1")[:7]
    repo.write(LEDGER, f"# SDD ledger — plan: docs/login.md\nTask 1: complete (commits {base}..{head}, review clean)\n")
    return repo


def test_a_plans_tasks_are_its_own_and_like_ids_stay_apart(run):
    run.append(LEDGER, "Task 6: complete\n")
    plan = run.item("login")
    assert (plan["harness"], plan["kind"], plan["title"]) == ("superpowers", "plan", "Login")
    assert plan["progress"] == {"done": 2, "total": 3}
    assert [(task["id"], task["state"], task["reviewed"]) for task in plan["detail"]["tasks"]] == [
        ("1", "complete", True),
        ("6", "complete", False),
        ("6b", "pending", False),
    ]


def test_a_folder_called_tasks_belongs_to_the_change_that_it_names(repo):
    for change in ("login", "billing"):
        repo.write(f"openspec/changes/{change}/tasks.md", "## 1. Work\n- [ ] 2.1 a\n- [ ] 2.10 b\n")
    repo.write(
        ".superpowers/sdd/tasks/progress.md",
        "# SDD ledger — plan: openspec/changes/login/tasks.md\nTask 2.1: complete\n",
    )
    plan = repo.item("tasks")
    assert (plan["title"], plan["progress"]) == ("login", {"done": 1, "total": 2})
    assert repo.item("tasks/2.10")["state"] == "pending"
    assert repo.item("billing")["progress"] == {"done": 0, "total": 2}


def test_without_the_plan_tasks_are_those_named_and_a_ledger_that_is_behind_is_said(repo):
    for task in (1, 2):
        repo.write(f".superpowers/sdd/task-{task}-report.md", "**Status:** DONE\n")
    repo.write(".superpowers/sdd/task-3-brief.md", "### Task 3: Third\n")
    plan = repo.item("sdd")
    assert (plan["progress"], codes(plan)) == ({"done": 0, "total": 3}, ["ledger-behind", "no-plan"])
    assert (repo.item("sdd/2")["state"], repo.item("sdd/3")["title"]) == ("reported", "Third")


@pytest.mark.parametrize(
    ("lines", "state", "found"),
    [
        (AT_THE_CAP, "needs-ruling", []),
        ("Task 6: fix round 5/5 dispatched\n", "in-review", []),
        ("Task 6: fix round 5/5 dispatched\nTask 6: fix round 5/5 (1 addressed, 0 open)\n", "in-review", []),
        ("Task 6: fix round 5/6 (1 addressed, 1 open)\n", "in-review", []),
        ("Task 6: Ruling: early\n" + AT_THE_CAP, "needs-ruling", []),
        (AT_THE_CAP + "Task 6: parked — the lock — ruling: rare\n", "ruled", []),
        (AT_THE_CAP + "Task 6: complete (1 parked)\n", "complete", []),
        (AT_THE_CAP + "Task 6: complete (review clean)\n", "complete", ["complete-with-open"]),
        ("Task 6: complete (review clean)\nTask 6: fix round 1/5 (0 addressed, 2 open)\n", "in-review", ["reopened"]),
        ("Task 6: BLOCKED — no API key\n", "blocked", []),
        ("Task 6: BLOCKED — no API key\nTask 6: dispatched\n", "in-progress", []),
        ("Task 6: complete (commits 1234567..89abcde, review clean)\n", "complete", ["commit-missing"]),
    ],
)
def test_where_a_task_stands(run, lines, state, found):
    run.append(LEDGER, lines)
    task = run.item("login/6")
    assert (task["state"], codes(task)) == (state, found)
    assert bool(task["needs_you"]) == (state in ("needs-ruling", "blocked") or found == ["commit-missing"])


def test_a_report_that_needs_context_queues_until_it_is_answered(run):
    run.write(f"{RUN}/task-6-report.md", "Status: NEEDS_CONTEXT\n")
    assert run.item("login/6")["needs_you"] == "blocked: its report says NEEDS_CONTEXT"
    assert run.cockpit("rule", "login/6", *RULING).code == 0
    assert run.item("login/6")["state"] == "ruled"


def test_another_tasks_line_does_not_answer_a_blocked_report(run):
    write_at(run, 9, "Task 6: fix round 1/5 (0 addressed, 1 open)\n")
    report = run.write(f"{RUN}/task-6-report.md", "Status: BLOCKED\n")
    os.utime(report, (time.time() - 300,) * 2)
    assert run.item("login/6")["state"] == "blocked"
    write_at(run, 3, "Task 6b: dispatched\n")
    assert run.item("login/6")["needs_you"] == "blocked: its report says BLOCKED"
    assert run.item("login")["detail"]["tasks"][1]["state"] == "blocked"
    assert "no ruling is due" not in str(run.cockpit("rule", "login/6", *RULING, "--dry-run"))
    write_at(run, 1, "Task 6: fix round 2/5 (0 addressed, 1 open)\n")
    assert run.item("login/6")["state"] == "in-review"


def test_the_ruling_is_one_line_in_the_ledgers_form_and_can_be_undone(run):
    run.append(LEDGER, AT_THE_CAP)
    before = run.read(LEDGER)
    assert "+Task 6: Ruling" in run.cockpit("rule", "login/6", *RULING, "--dry-run").out
    assert run.cockpit("rule", "login/6", *RULING).code == 0
    added = run.read(LEDGER).removeprefix(before)
    assert added.startswith("Task 6: Ruling: ship it — the lock leaks — a restart (decided by lead, ")
    assert (added.count("\n"), run.item("login/6")["needs_you"]) == (1, None)
    assert (run.cockpit("undo").code, run.read(LEDGER)) == (0, before)


def test_a_ruling_keeps_crlf_and_a_last_line_without_its_end(run):
    run.write(LEDGER, b"Task 6: BLOCKED\r\nTask 1: complete")
    run.cockpit("rule", "login/6", *RULING, "--outcome", "parked")
    assert (
        (run.root / LEDGER).read_bytes().startswith("Task 6: BLOCKED\r\nTask 1: complete\r\nTask 6: parked —".encode())
    )


def test_the_diff_is_that_of_the_tasks_commits(run):
    run.write("src/later.py", "later = 1\n")
    run.commit()
    shown = run.cockpit("diff", "login/1").out
    assert ("+one = 1" in shown, "not planned" in shown, "later" in shown) == (True, True, False)
    assert codes(run.item("login/1")) == ["outside-files"]
    run.write(f"{RUN}/task-6-brief.md", "### Task 6: Step 6\n")
    shown = run.cockpit("diff", "login/6").out
    assert ("+later = 1" in shown, "one = 1" in shown) == (True, False)
    assert run.cockpit("diff", "login/6b").code == 1


def test_burn_follows_the_brief_in_the_prompt_and_never_a_bare_number(run):
    lead = Transcript.lead(run.root)
    lead.dispatch(None, f"Read {run.root}/{RUN}/task-6-brief.md", "Implement Task 6").call(cache_read=100)
    lead.dispatch(None, f"Review against {RUN}/task-6-report.md", "Review Task 6").call(cache_read=20)
    lead.dispatch(None, f"Read {RUN}/task-6b-brief.md").call(cache_read=3)
    lead.dispatch(None, "Of another plan.", "Implement Task 6").call(cache_read=5000)
    assert [run.item(f"login/{task}")["detail"]["burn"]["cache_read"] for task in ("6", "6b")] == [120, 3]


def test_a_malformed_ledger_is_one_row_with_a_finding(run):
    run.write(LEDGER, b"\0\1")
    [item] = run.status()["items"]
    assert (item["state"], item["findings"][0]["path"], bool(item["needs_you"])) == ("unreadable", LEDGER, True)


def test_a_plan_outside_the_repository_is_not_opened(run, tmp_path):
    (tmp_path / "other.md").write_text(PLAN)
    run.write(LEDGER, f"# SDD ledger — plan: {tmp_path}/other.md\n")
    assert run.item("login")["progress"] == {"done": 0, "total": 0}


def test_the_oldest_layout_is_read_and_never_written(repo):
    repo.write(".git/sdd/progress.md", "Task 1: BLOCKED — no key\n")
    assert repo.item("sdd/1")["state"] == "blocked"
    assert "git's own folder" in repo.cockpit("rule", "sdd/1", *RULING).err


async def test_ruling_from_the_screen_and_the_folder_vanishing(run):
    run.append(LEDGER, AT_THE_CAP)
    async with cockpit(run.root) as lead:
        await lead.sees("ruling due: 1 finding open at round 5/5", "C ruling")
        await lead.press("C")
        await lead.sees("Cost if wrong", "open findings went 1 → 1")
        await lead.press(*"ship", "tab", *"little")
        await lead.confirm()
        assert "Task 6: Ruling: ship — the lock leaks — little" in run.read(LEDGER)
        (run.root / RUN).rename(run.root / "gone")
        await lead.sees("no agent's work found")


@pytest.mark.parametrize("line", ["unblocked, the key came", "resumed", "re-dispatched", "implementation complete"])
def test_a_task_that_goes_on_is_no_longer_blocked(run, line):
    run.append(LEDGER, f"Task 6: BLOCKED — no key\nTask 6: {line}\n")
    item = run.item("login/6")
    assert (item["state"], item["needs_you"]) == ("in-progress", None)


async def test_a_small_screen_does_not_pass_planned_files_off_as_checked(run):
    run.append(LEDGER, f"Ruling: keep the name — it is public — one rename\n{AT_THE_CAP}")
    async with cockpit(run.root, size=(80, 24)) as lead:
        await lead.sees("ruling due")
        await lead.press("enter")
        await lead.sees("needs ruling 5/5", "the lock leaks", "src/6.py", "? no commits to check")
        await lead.press("escape", "tab", "g", "enter", "]")
        await lead.sees("keep the name", "why: it is public", "if wrong: one rename")


async def test_t_runs_a_complete_task_and_says_why_not_for_a_pending_one(run):
    async with cockpit(run.root) as lead:
        await lead.go_to("login/6")
        await lead.press("t")
        await lead.sees("No verify: login/6")
        await lead.go_to("login/1")
        await lead.press("t")
        await lead.sees("Verify · login/1")


# A row with no time ends in its title, "Step 6".
TITLE_ALONE = "6"


def write_at(run, minutes_ago, lines):
    run.append(LEDGER, lines)
    os.utime(run.root / LEDGER, (time.time() - 60 * minutes_ago,) * 2)


def waits(lead):
    rows = (line.split("│")[1].split() for line in lead.text.splitlines() if "◆ login/" in line or "✗ login/" in line)
    return [(row[1], row[-1]) for row in rows]


async def test_a_tasks_wait_does_not_start_again_when_another_task_writes(run):
    write_at(run, 9, "Task 6b: BLOCKED — no terms\n")
    run.status()
    write_at(run, 3, "Task 6: BLOCKED — no printer\n")
    async with cockpit(run.root) as lead:
        await lead.until(lambda: waits(lead) == [("login/6b", "9m"), ("login/6", "3m")])
        write_at(run, 0, "Task 6b: BLOCKED — no paper\n")
        await lead.until(lambda: dict(waits(lead)) == {"login/6": "3m", "login/6b": "now"})


@pytest.mark.parametrize(("minutes", "shown"), [(9, ["9m+", "9m"]), (0, [TITLE_ALONE, "now"])])
async def test_a_line_that_was_never_seen_last_gets_no_exact_time(run, minutes, shown):
    write_at(run, minutes, "Task 6: BLOCKED — no terms\nTask 6b: BLOCKED — no printer\n")
    async with cockpit(run.root) as lead:
        await lead.until(lambda: [end for _, end in waits(lead)] == shown)
