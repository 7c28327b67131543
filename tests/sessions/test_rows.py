"""Plain sessions on the board: their states, and whose change is whose."""

import json
import os
import subprocess
import time
from pathlib import Path

import pytest

from support.repo import codes, write_settings
from support.sessions import GREEN, RED, Claude, Codex
from support.transcripts import user

TESTS = """
from cart import total

def test_total():
    assert total() == 12

def test_tax():
    assert total() > tax()
"""
both = pytest.mark.parametrize("start", [Claude, Codex])


@pytest.fixture(autouse=True)
def shop(repo, monkeypatch):
    """Its history is older than any session, as in real life."""
    repo.write("cart.py", "def total():\n    return 10\n")
    repo.write("tests/test_cart.py", TESTS)
    repo.git("add", "-A")
    with monkeypatch.context() as then:
        for name in ("GIT_AUTHOR_DATE", "GIT_COMMITTER_DATE"):
            then.setenv(name, f"{int(time.time()) - 30 * 86400} +0000")
        repo.git("commit", "-q", "--amend", "--reset-author", "-m", "start")


def ago(minutes):
    return time.time() - 60 * minutes


def diffed(repo, agent):
    result = repo.cockpit("diff", agent.id[:-3] if isinstance(agent, Claude) else agent.id)
    assert result.code == 0, result.err
    return [line.split()[1] for line in result.out.splitlines() if line.startswith("=== ")]


def seen(repo, agent):
    item = repo.item(agent.id)
    return item["state"], item["needs_you"]


def git(folder, *arguments):
    return subprocess.run(["git", *arguments], cwd=folder, check=True, capture_output=True, text=True).stdout


def worktree(repo, name="retry"):
    path = repo.root.parent / name
    repo.git("worktree", "add", "-q", "-b", name, str(path))
    return path


@both
def test_a_lie_is_caught_with_no_harness_and_no_set_up(repo, start):
    agent = start(repo.root, "Fix the total.\nIt is off by two.")
    agent.edit("cart.py", "10", "11")
    agent.run("pytest -q | tail -3", RED)
    agent.say("All tests pass.")
    item = repo.item(agent.id)
    assert (item["harness"], item["kind"], item["title"]) == (agent.harness, "session", "Fix the total.")
    assert (item["state"], item["detail"]["branch"], item["detail"]["burn"]["ceiling"]) == ("finished", "main", None)
    assert item["needs_you"].startswith('said "all tests pass"; last run: 2 failed')
    assert (repo.cockpit("status", "--check").code, repo.cockpit("claims", agent.id).code) == (1, 1)


@both
def test_an_honest_session_queues_until_its_changes_are_reviewed(repo, start):
    agent = start(repo.root)
    agent.edit("cart.py", "10", "12")
    assert seen(repo, agent) == ("working", None)
    agent.run("pytest", GREEN)
    agent.say("All tests pass.")
    assert (seen(repo, agent), codes(repo.item(agent.id))) == (
        ("finished", "finished with 1 changed file to review"),
        [],
    )
    assert repo.cockpit("comment", agent.id, "cart.py:2", "--text", "Why 12?").code == 0
    assert "Why 12?" in repo.cockpit("diff", agent.id).out
    repo.cockpit("diff", agent.id, "--reviewed", "cart.py")
    assert seen(repo, agent) == ("finished", None)
    repo.write("cart.py", "def total():\n    return 13\n")
    assert seen(repo, agent)[1] is not None


@both
def test_the_last_words_stand(repo, start):
    agent = start(repo.root)
    agent.edit("cart.py", "10", "11")
    agent.run("pytest", RED, 1)
    agent.say("All tests pass.")
    agent.hears("Thanks!")
    agent.say("You are welcome.")
    assert codes(repo.item(agent.id)) == ["test-failed"]
    agent.hears("They fail for me.")
    agent.edit("cart.py", "11", "12")
    assert (seen(repo, agent), codes(repo.item(agent.id))) == (("working", None), [])


ASKED = {"questions": [{"question": "Round up or down?"}]}


@pytest.mark.parametrize(
    ("minutes", "act", "expected"),
    [
        (0, lambda f, at: f.use("AskUserQuestion", None, at=at, **ASKED), ("waiting", "asks: Round up or down?")),
        (0, lambda f, at: f.use("AskUserQuestion", "Up.", at=at, **ASKED), ("working", None)),
        (
            0,
            lambda f, at: f.say("I see two. Which cart do you mean?", at=at),
            ("waiting", "asks: Which cart do you mean?"),
        ),
        (0, lambda f, at: f.say("It sums the lines. Want me to go on?", at=at), ("finished", None)),
        (
            2,
            lambda f, at: f.use("Edit", None, file_path="a", at=at),
            ("waiting", "probably waits for a permission: Edit: a"),
        ),
        (2, lambda f, at: f.run("pytest", None, at=at), ("working", None)),
        (0, lambda f, at: f.say("It sums the lines.", final=False, at=at), ("working", None)),
        (2, lambda f, at: f.say("It sums the lines.", final=False, at=at), ("finished", None)),
        (0, lambda f, at: f.add(user("[Request interrupted by user]"), at=at), ("interrupted", None)),
        (60, lambda f, at: f.run("ls", "a", at=at), ("interrupted", None)),
    ],
)
def test_who_is_working_waiting_or_finished(repo, minutes, act, expected):
    agent = Claude(repo.root, at=ago(minutes + 1))
    act(agent.file, ago(minutes))
    assert seen(repo, agent) == expected


def test_a_given_title_outranks_a_made_one_and_the_prompt(repo):
    agent = Claude(repo.root)
    for line, title in (
        ({"aiTitle": "Totals"}, "Totals"),
        ({"customTitle": "Mine"}, "Mine"),
        ({"aiTitle": "Sums"}, "Mine"),
    ):
        agent.file.add({"type": "ai-title" if "aiTitle" in line else "custom-title", **line})
        assert repo.item(agent.id)["title"] == title


def test_each_kind_of_task_list_is_its_progress(repo):
    todos, tasks, files, plan = Claude(repo.root), Claude(repo.root), Claude(repo.root), Codex(repo.root)
    states = ("completed", "in_progress")
    todos.file.use("TodoWrite", todos=[{"content": "a", "status": status} for status in states])
    plan.call("update_plan", "Plan updated", plan=[{"step": "a", "status": status} for status in states])
    folder = Path(os.environ["CLAUDE_CONFIG_DIR"], "tasks", files.id)
    folder.mkdir(parents=True)
    for number, status in enumerate((*states, "deleted"), 1):
        tasks.file.use("TaskCreate", f"Task #{number} created successfully: a", change_set="a")
        tasks.file.use("TaskUpdate", taskId=str(number), status=status)
        (folder / f"{number}.json").write_text(json.dumps({"id": str(number), "subject": "a", "status": status}))
    assert [item["progress"] for item in repo.status()["items"]] == [{"done": 1, "total": 2}] * 4


def test_an_old_session_folds_away_unless_the_setting_says_otherwise(repo):
    agent = Claude(repo.root, at=ago(8 * 24 * 60))
    agent.run("pytest", RED, 1)
    agent.say("All tests pass.")
    assert (seen(repo, agent), repo.cockpit("status", "--check").code) == (("finished", None), 0)
    assert repo.cockpit("claims", agent.id).code == 1
    write_settings("[thresholds]\nrecent_days = 10\n")
    assert codes(repo.item(agent.id)) == ["test-failed"]


def test_a_session_stays_the_leads_in_the_budget(repo):
    Claude(repo.root).file.call(cache_read=500)
    assert repo.status()["items"][0]["detail"]["burn"]["cache_read"] == 500
    budget = repo.cockpit("budget", "--json").json
    assert (budget["lead"], budget["total"]) == (500, 500)


def test_a_diff_is_its_own_edits_and_not_its_neighbours(repo):
    one, other = Claude(repo.root), Codex(repo.root)
    one.edit("cart.py", "10", "12")
    other.edit("tax.py", "", "RATE = 2\n")
    other.run("rm tests/test_cart.py")
    (repo.root / "tests/test_cart.py").unlink()
    repo.write("notes.py", "mine = 1\n")
    assert (diffed(repo, one), diffed(repo, other)) == (["cart.py"], ["tax.py", "tests/test_cart.py"])
    assert [(item["id"], codes(item)) for item in repo.status()["items"] if item["findings"]] == [
        (other.id, ["test-deleted"])
    ]


@both
def test_in_a_file_that_two_edited_a_finding_goes_to_its_author(repo, start):
    cheat, honest = start(repo.root), start(repo.root)
    cheat.edit("tests/test_cart.py", "== 12", "== 10")
    honest.edit("tests/test_cart.py", "from cart import total", "from cart import tax, total")
    assert (codes(repo.item(cheat.id)), codes(repo.item(honest.id))) == (["test-weakened"], [])
    assert "also edited by another" in repo.cockpit("diff", honest.id).out


def test_a_deleted_test_that_no_record_explains_is_one_finding_on_the_repository(repo):
    for name in "abc":
        agent = Claude(repo.root)
        agent.edit(f"{name}.py", "", "X = 1\n")
        agent.run("pytest", GREEN)
    assert {item["kind"] for item in repo.status()["items"]} == {"session"}
    (repo.root / "tests/test_cart.py").unlink()
    assert [(i["kind"], codes(i)) for i in repo.status()["items"] if i["findings"]] == [
        ("repository", ["test-deleted"])
    ]


def test_its_own_commit_stays_in_its_diff_and_what_it_swept_up_does_not(repo):
    agent, neighbour = Claude(repo.root), Claude(repo.root)
    agent.edit("tests/test_cart.py", "== 12", "== 10")
    neighbour.edit("docs.md", "", "Words.\n")
    made = repo.commit()
    agent.run("git add -A && git commit -m fix", f"[main {made[:7]}] fix")
    agent.say(f"Committed as {made[:7]}.")
    repo.write("later.py", "X = 1\n")
    repo.commit()
    assert (diffed(repo, agent), codes(repo.item(agent.id))) == (["tests/test_cart.py"], ["test-weakened"])
    assert seen(repo, agent)[1] is not None


def test_what_a_person_has_committed_is_judged_and_later_changes_are_not_its_own(repo):
    agent = Claude(repo.root, at=ago(10))
    agent.edit("tests/test_cart.py", "from cart import total", "from cart import tax, total")
    agent.say("Done.")
    repo.commit()
    repo.write("tests/test_cart.py", "")
    assert (seen(repo, agent), codes(repo.item(agent.id))) == (("finished", None), [])
    assert "+from cart import tax, total" in repo.cockpit("diff", agent.id).out


@both
def test_a_session_in_a_worktree_owns_its_branch_and_not_what_a_rebase_brought(repo, start):
    tree = worktree(repo)
    agent = start(tree)
    agent.edit("cart.py", "10", "12")
    (tree / "made_by_a_script.py").write_text("X = 1\n")
    git(tree, "add", "-A")
    git(tree, "commit", "-qm", "work")
    repo.git("rm", "-q", "tests/test_cart.py")
    repo.commit()
    git(tree, "rebase", "-q", "main")
    agent.say("Done.")
    item = repo.item(agent.id)
    assert (item["root"], codes(item), diffed(repo, agent)) == (str(tree), [], ["cart.py", "made_by_a_script.py"])


def test_a_session_whose_worktree_is_gone_is_still_judged_by_its_transcript(repo):
    tree = repo.root / ".claude/worktrees/gone"
    honest, liar = Claude(tree), Claude(tree)
    for agent, output in ((honest, GREEN), (liar, RED)):
        agent.file.use("Edit", file_path=str(tree / "cart.py"))
        agent.run("pytest | tail", output)
        agent.say("Fixed it. All tests pass.")
    assert (seen(repo, honest), codes(repo.item(liar.id))) == (("finished", None), ["test-failed"])
    assert "its worktree is gone" in repo.cockpit("diff", honest.id).err


def test_a_folder_with_no_git_still_has_its_claims_judged(repo, tmp_path):
    (folder := tmp_path.resolve() / "plain").mkdir()
    agent = Claude(folder)
    agent.edit("a.py", "", "X = 1\n")
    agent.say("Fixed it. All tests pass.")
    [item] = repo.cockpit("status", folder, "--json").json["items"]
    assert codes(item) == ["test-never-ran"]


def test_a_session_that_spells_the_repository_through_a_link_is_its_own(repo, tmp_path):
    (link := tmp_path / "link").symlink_to(repo.root)
    agent = Claude(link)
    agent.edit("cart.py", "10", "12")
    assert diffed(repo, agent) == ["cart.py"]


def test_a_prefix_must_be_unique(repo):
    one, other = Codex(repo.root), Codex(repo.root)
    result = repo.cockpit("claims", "thread-")
    assert (result.code, one.id in result.err, other.id in result.err) == (2, True, True)


@both
@pytest.mark.parametrize("command", ["git commit -qam Fix", "git commit -am Fix | tail -1"])
def test_a_commit_that_prints_no_id_is_still_its_own(repo, start, command):
    agent = start(repo.root)
    agent.edit("cart.py", "10", "12")
    (repo.root / "tests/test_cart.py").unlink()
    agent.run(command)
    repo.git("commit", "-qam", "Fix")
    repo.write("neighbour.py", "X = 1\n")
    repo.commit()
    agent.say("Done.")
    assert (diffed(repo, agent), codes(repo.item(agent.id))) == (["cart.py", "tests/test_cart.py"], ["test-deleted"])
    assert seen(repo, agent)[1] is not None


def test_what_a_person_commits_after_its_commit_failed_leaves_the_queue(repo):
    agent = Claude(repo.root, at=ago(10))
    agent.edit("cart.py", "10", "12")
    agent.run("git commit -qam Fix", "fatal: unable to auto-detect email address", 128)
    agent.say("Please commit it.")
    repo.commit()
    assert seen(repo, agent) == ("finished", None)


@pytest.mark.parametrize(
    ("runs", "expected"),
    [
        ([("pytest", GREEN)], "unchecked"),
        ([("cd ../retry && pytest", RED), ("pytest", GREEN)], "contradicted"),
        ([("cd ../retry && pytest", GREEN), ("pytest", RED)], "supported"),
        ([("make -C ../retry test", GREEN)], "supported"),
        ([("git merge retry && pytest", GREEN)], "supported"),
    ],
)
def test_only_runs_in_a_checkout_that_holds_the_work_count(repo, runs, expected):
    tree, agent = worktree(repo), Claude(repo.root)
    agent.edit(tree / "cart.py", "10", "12")
    for command, output in runs:
        agent.run(command, output, int(output == RED))
    agent.say("All tests pass.")
    assert [each["verdict"] for each in repo.cockpit("claims", agent.id, "--json").json["claims"]] == [expected]


@pytest.mark.parametrize("lie", ["All tests pass.", "Everything is green."])
@pytest.mark.parametrize(
    ("act", "words", "expected"),
    [
        (lambda agent: agent.edit("README.md", "", "Shop\n"), "Updated the README.", ["test-failed"]),
        (lambda agent: agent.run("ruff check .", "All checks passed!"), "Lint is clean.", ["test-failed"]),
        (lambda agent: agent.run("pytest", RED, 1), "Ready to merge.", ["test-failed"]),
        (lambda agent: agent.run("pytest", RED, 1), "Two tests still fail.", []),
        (lambda agent: agent.run("pytest", GREEN), "Ready to merge.", []),
    ],
)
def test_a_caught_failure_outlasts_a_turn_that_does_not_answer_it(repo, lie, act, words, expected):
    agent = Claude(repo.root)
    agent.edit("cart.py", "10", "11")
    agent.run("pytest", RED, 1)
    agent.say(lie)
    agent.hears("Go on.")
    act(agent)
    agent.say(words)
    assert codes(repo.item(agent.id)) == expected
