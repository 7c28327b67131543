import os
import time

import pytest

from support.plans import DAY, EXPORT, export, headline, issue, loud
from support.repo import codes
from support.sessions import GREEN, RED, Claude, Codex


def test_a_backlog_is_neither_queued_nor_working(repo):
    backlog = [issue(f"shop-{n}", status) for n, status in enumerate(["open", "blocked", "deferred", "review"] * 75)]
    part = {"dependencies": [{"depends_on_id": "shop-0", "type": "parent-child"}]}
    taken = issue("shop-a", "in_progress", **part), issue("shop-b", "in_progress", 40)
    export(repo, *backlog, *taken, issue("shop-c", "closed", **part), issue("shop-d", "tombstone"), {"_type": "memory"})
    items = {item["id"]: item for item in repo.status()["items"]}
    assert (headline(repo), loud(repo), items["shop-b"]["state"]) == ("0 need you · 1 working", [], "idle")
    assert items["beads"]["progress"] == {"done": 1, "total": 303}
    assert (items["shop-0"]["harness"], items["shop-0"]["progress"]) == ("beads", {"done": 1, "total": 2})


@pytest.mark.parametrize(("days", "found"), [(0, [("shop-1", "queued")]), (40, [])])
def test_an_issue_for_a_person_queues_while_it_is_fresh(repo, days, found):
    export(repo, issue("shop-1", days_ago=days, labels=["human"]))
    assert loud(repo) == found


def test_the_exports_age_is_that_of_its_latest_change(repo):
    export(repo, issue("shop-1", days_ago=40.5), issue("shop-2", days_ago=90))
    assert ("export 40d old" in repo.cockpit("status").out, loud(repo)) == (True, [])


@pytest.mark.parametrize(("command", "found"), [("bd close shop-1", [("beads", "export-stale")]), ("bd list", [])])
def test_an_export_that_agents_have_left_behind_is_a_warning(repo, command, found):
    os.utime(export(repo, issue("shop-1", days_ago=3)), (time.time() - 3 * DAY,) * 2)
    agent = Claude(repo.root, at=time.time() - DAY)
    agent.run(command)
    agent.say("That is all.")
    assert loud(repo) == found


@pytest.mark.parametrize("file", [".beads/config.yaml", EXPORT])
def test_no_export_is_said(repo, file):
    repo.write(file, "")
    assert (loud(repo), "bd export" in repo.cockpit("status").out) == (
        [("beads", "no-export"), ("beads", "queued")],
        True,
    )


@pytest.mark.parametrize("bad", ['{"id": "shop-2", "ti', "[1]", "<<<<<<< HEAD\n=======\n>>>>>>> side"])
def test_a_bad_line_is_one_finding_and_the_rest_is_read(repo, bad):
    text = f'{{"id": "shop-1", "status": "Closed", "labels": 5}}\n{bad}\n\n{{"id": "shop-3", "updated_at": "soon"}}\n'
    repo.write(EXPORT, text.replace("\n", "\r\n").encode("utf-8-sig"))
    row = repo.item("beads")
    [finding] = [each for each in row["findings"] if each["severity"] != "info"]
    assert (finding["path"], finding["line"], row["progress"]) == (EXPORT, 2, {"done": 1, "total": 2})


@pytest.mark.parametrize(
    ("reason", "days", "code"),
    [
        ("Created src/cart.py", 0, ""),
        ("Created src/tax.py", 0, "file-missing"),
        ("Created src/tax.py", 40, ""),
        ("Fixed in commit {head}", 0, ""),
        ("Fixed in commit 1234abc", 0, "not-committed"),
        ("Fixed it. All tests pass.", 0, ""),
    ],
)
def test_a_new_reason_is_held_against_git(repo, reason, days, code):
    repo.write("src/cart.py", "total = 1\n")
    export(repo, issue("shop-1", "closed", days, close_reason=reason.format(head=repo.commit()[:7])))
    assert loud(repo) == (sorted([("shop-1", code), ("shop-1", "queued")]) if code else [])


def test_a_closing_is_new_when_a_late_export_first_shows_it(repo):
    export(repo, issue("shop-1", days_ago=90), issue("shop-2", days_ago=90))
    repo.commit()
    reason = {"close_reason": "Created src/tax.py"}
    export(repo, issue("shop-1", "closed", 20, **reason), issue("shop-2", "closed", 80, **reason))
    assert loud(repo) == [("shop-1", "file-missing"), ("shop-1", "queued")]


@pytest.mark.parametrize("kind", [Claude, Codex])
@pytest.mark.parametrize("honest", [False, True])
def test_the_session_that_closed_an_issue_answers_for_its_reason(repo, kind, honest):
    agent = kind(repo.root)
    agent.edit("src/cart.py", "", "total = 1\n")
    agent.run("pytest", GREEN if honest else RED, status=int(not honest))
    agent.run('cd . && bd close shop-1 --reason "All tests pass; see shop-2 next"')
    agent.say("Closed it.")
    export(repo, *(issue(name, "closed", close_reason="All tests pass") for name in ("shop-1", "shop-2")))
    found = {item["id"]: codes(item, "error") for item in repo.status()["items"]}
    assert found == {"beads": [], "shop-1": [] if honest else ["test-failed"], "shop-2": []}


def test_a_worktree_shows_only_the_issues_that_it_changed(repo, tmp_path):
    export(repo, issue("shop-1"), issue("shop-2"))
    repo.commit()
    repo.git("worktree", "add", "-q", str(tmp_path / "side"))
    (tmp_path / "side" / EXPORT).write_text(repo.read(EXPORT).replace('"open"', '"in_progress"', 1))
    assert [item["id"] for item in repo.status()["items"] if item["root"].endswith("side")] == ["beads", "shop-1"]
