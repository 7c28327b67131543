"""Plans that have no ledger."""

import time

import pytest

from harness_cockpit.cockpit.harnesses.superpowers.plans import read_checklist
from harness_cockpit.models.document import Document
from support.ageing import commit_days_ago, headline, loud
from support.screen import cockpit
from support.sessions import Claude, Codex

NAME = "2026-03-02-cart"
PATH = f"docs/superpowers/plans/{NAME}.md"
HEADER = "# Cart Implementation Plan\n\n> REQUIRED SUB-SKILL: Use superpowers:executing-plans\n\n"


def task(number, marks, file=None):
    steps = "".join(f"- [{mark}] **Step {step}: Part {number}**\n" for step, mark in enumerate(marks, 1))
    return f"### Task {number}: Part {number}\n\n**Files:**\n- Create: `{file or f'src/{number}.py'}`\n\n{steps}\n"


def plans(repo):
    return [(item["id"], item["state"]) for item in repo.status()["items"] if item["kind"] == "plan"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (task(1, "xx") + task(2, "x ") + task(3, "  "), "1+ 2 3"),
        (task(1, "x") + "````md\n### Task 9: Sample\n- [ ] a\n```\n````\n", "1+"),
        ("### Task 1: A ✅\n**Step 1: Write it**\n### Task 2: Mark orders DONE\n**Step 1: Write it**\n", "1+ 2"),
        ("## Task 1: Group\n" + task("1.1", "x") + task("1.2", " "), "1.1+ 1.2"),
        ("## Глава 1: А\n### Задача 1: А\n- [x] шаг\n### Задача 2: Б\n- [ ] шаг\n## 3. Риски\nНет.\n", "1+ 2"),
        ("## Work\n- [x] Add the cart\n- [ ] Add the tax\n", "1+ 2"),
        (task(1, "x") + "## Before the release\n- [ ] Tell support\n", "1+"),
        ("Only a design.\n", ""),
    ],
)
def test_tasks_and_which_are_done(text, expected):
    assert " ".join(each.id + "+" * each.done for each in read_checklist(Document.of(text)).tasks) == expected


@pytest.mark.parametrize(
    ("files", "claimed"),
    [
        ("- Create: `a.py`\n- Modify: `b.py:3-9`\n- Create: `c.py`", ["a.py", "c.py"]),
        ("- Modify: `b.py:3-9`\n- Modify: `c.py`", ["b.py"]),
        ("- Create: `a.py` (only if needed)\n- Create: `db/<time>_cart.sql`\n- Delete: `b.py`", []),
        ("- [x] **Step 1: Create `a.py`**", ["a.py"]),
    ],
)
def test_the_files_that_a_tick_claims(files, claimed):
    [only] = read_checklist(Document.of(f"### Task 1: A\n**Files:**\n{files}\n")).tasks
    assert [name for _, name in only.files] == claimed


def test_a_plan_is_a_row_with_progress(repo):
    repo.write(PATH, HEADER + task(1, "xx") + task(2, "x "))
    item = repo.item(NAME)
    assert (item["harness"], item["title"], item["progress"]) == ("superpowers", "Cart", {"done": 1, "total": 2})
    assert headline(repo) == "0 need you · 1 working"
    commit_days_ago(repo, 90)
    assert headline(repo) == "0 need you · 0 working"


@pytest.mark.parametrize("days", [0, 90])
def test_a_plan_that_nobody_ticked_neither_queues_nor_works(repo, days):
    repo.write(PATH, HEADER + task(1, "  "))
    commit_days_ago(repo, days)
    assert (plans(repo), headline(repo)) == ([(NAME, "unticked")], "0 need you · 0 working")


def test_only_a_signed_plan_in_the_old_folder_is_superpowers(repo):
    repo.write("docs/plans/roadmap.md", "# Roadmap\n" + task(1, "x "))
    assert repo.status()["items"] == []
    repo.write(f"docs/plans/{NAME}.md", HEADER + task(1, "x"))
    assert plans(repo) == [(NAME, "done")]


@pytest.mark.parametrize(
    ("files", "shown"),
    [
        ({f"{NAME}/progress.md": "Task 1: complete\n"}, NAME),
        ({"progress.md": f"Plan: /elsewhere/shop/{PATH}\nTask 1: complete\n"}, "sdd"),
        ({"task-1-brief.md": task(1, " "), "task-2-brief.md": task(2, " ")}, "sdd"),
    ],
)
def test_a_plan_with_a_ledger_is_shown_once(repo, files, shown):
    repo.write(PATH, HEADER + task(1, " ") + task(2, " "))
    for name, text in files.items():
        repo.write(f".superpowers/sdd/{name}", text)
    assert plans(repo) == [(shown, "open")]


def test_a_plan_whose_ledger_is_in_a_worktree_is_shown_once(repo):
    for path in (PATH, "docs/superpowers/plans/other.md"):
        repo.write(path, HEADER + task(1, " ") + task(2, " "))
    repo.commit()
    repo.git("worktree", "add", "-q", "../cart")
    repo.write(f"../cart/.superpowers/sdd/{NAME}/progress.md", "Task 1: complete\n")
    assert sorted(plans(repo)) == [(NAME, "open"), ("other", "unticked")]


@pytest.mark.parametrize("agent", [Claude, Codex])
@pytest.mark.parametrize("committed", [False, True])
@pytest.mark.parametrize("honest", [False, True])
def test_a_new_tick_is_a_claim_of_the_session_that_made_it(repo, agent, committed, honest):
    repo.write(PATH, HEADER + task(1, "x", "src/old.py") + task(2, " ") + task(3, " "))
    commit_days_ago(repo, 1)
    session = agent(repo.root, "Go on.", at=time.time() - 60)
    session.edit("src/2.py" if honest else "src/other.py", "", "two = 2\n")
    session.edit(PATH, "- [ ] **Step 1: Part 2", "- [x] **Step 1: Part 2")
    session.say("That is as far as I got.")
    if committed:
        repo.commit()
    [item] = repo.status()["items"]
    assert (loud(item), bool(item["needs_you"])) == ([] if honest else ["file-missing"], not honest)
    claims = repo.cockpit("claims", NAME, "--json").json["claims"]
    verdict = "supported" if honest else "contradicted"
    assert [(each["text"], each["verdict"]) for each in claims] == [("Task 2 is ticked: src/2.py", verdict)]


def test_in_a_plan_that_git_never_had_an_older_file_is_not_held_against_the_session(repo):
    repo.write("src/1.py", "one = 1\n")
    repo.commit()
    repo.write(PATH, HEADER + task(1, "x") + task(2, " "))
    session = Claude(repo.root)
    session.edit(PATH, "- [ ]", "- [x]")
    session.say("That is as far as I got.")
    [finding] = repo.item(NAME)["findings"]
    assert finding["message"].endswith("there is no src/2.py")


def test_a_session_that_only_writes_a_plan_keeps_its_own_row(repo):
    Claude(repo.root).edit(PATH, "", HEADER + task(1, " "))
    assert sorted(item["kind"] for item in repo.status()["items"]) == ["plan", "session"]


async def test_its_page_and_its_keys(repo):
    repo.write(PATH, HEADER + task(1, "  "))
    async with cockpit(repo.root) as lead:
        await lead.go_to(NAME)
        await lead.sees("Nothing in it is ticked", "0/2 steps")
        await lead.press("t")
        await lead.sees("No verify:")
        await lead.press("d")
        await lead.sees("No diff:")
        repo.write(PATH, HEADER + task(1, "xx") + task(2, "x "))
        await lead.sees("ticked in the plan", "1/2 steps")
