"""A change is charged to the work that made it, in the checkout that holds it."""

import time

import pytest

from harness_cockpit.cockpit.opening import open_backend
from support.freeharness import dispatch, hand_off, handoff, report_path
from support.repo import Repo, codes
from support.sessions import GREEN, RED, Claude
from support.transcripts import Transcript

IN_THE_WORKTREE = "`test -f src/a.py`"


def errors(repo):
    return {item["id"]: codes(item, "error") for item in repo.status()["items"] if codes(item, "error")}


@pytest.fixture
def three(repo):
    for number in "123":
        hand_off(repo, f"1.{number}", [f"m{number}/a.py"], scope=[f"m{number}/"])


@pytest.fixture
def tree(repo, capsys):
    repo.git("worktree", "add", "-q", "-b", "work", str(repo.root.parent / "work"))
    return Repo(repo.root.parent / "work", capsys)


def test_a_stray_edit_is_one_finding_on_the_repository_and_blocks_nobody(repo, three):
    assert errors(repo) == {}
    repo.write("db.py", "x = 1\n")
    assert (errors(repo), repo.cockpit("status", "--check").code) == ({"unexplained": ["unexplained-change"]}, 1)
    assert "+x = 1" in repo.cockpit("diff", "unexplained").out
    assert repo.cockpit("evaluate", "1.1", "--accept", "--reason", "good", "--yes").code == 0


@pytest.mark.parametrize("path", ["db.py", "m3/b.py"])
def test_a_stray_edit_is_charged_to_the_worker_that_made_it(repo, three, path):
    repo.write(path, "x = 1\n")
    worker = Transcript.lead(repo.root).dispatch("impl-1_2")
    worker.run(f"echo 'x = 1' > {path} && pytest", GREEN)
    assert errors(repo) == {"checkout/1.2": ["changed-unclaimed", "scope"]}


def test_a_change_is_not_called_unexplained_before_git_is_asked_with_the_transcripts(repo, three):
    Claude(repo.root).edit("db.py", "", "x = 1\n")
    [checkouts] = open_backend().opened
    checkouts.read_all(time.time(), transcripts=False)
    checkouts.read_transcripts()
    assert "unexplained" not in [item.key.id for item in checkouts.items(time.time())[checkouts.first]]


def test_a_plain_sessions_edit_is_not_charged_to_the_only_task(repo):
    hand_off(repo)
    Claude(repo.root).edit("db.py", "", "x = 1\n")
    assert errors(repo) == {}
    repo.write("other.py", "x = 1\n")
    assert errors(repo) == {"checkout/1.1": ["changed-unclaimed", "scope"]}


@pytest.mark.parametrize(("output", "expected"), [(GREEN, {}), (RED, {"checkout/1.1": ["test-failed"]})])
def test_a_session_that_is_a_tasks_worker_shows_there_and_not_twice(repo, output, expected):
    dispatch(repo)
    agent = Claude(repo.root, "Do .freeharness/sdd/checkout/1.1.brief.md")
    agent.edit("src/a.py", "", "x = 1\n")
    agent.run("pytest | tail", output)
    agent.edit(report_path(), "", handoff())
    assert ([item["kind"] for item in repo.status()["items"]].count("session"), errors(repo)) == (0, expected)


def test_the_session_that_wrote_the_brief_is_no_witness(repo):
    hand_off(repo)
    Claude(repo.root).file.use("Write", file_path=str(repo.root / ".freeharness/sdd/checkout/1.1.brief.md"))
    assert codes(repo.item("checkout/1.1"), "warning") + codes(repo.item("checkout/1.1"), "error") == []


def the_task(repo):
    [task] = [item for item in repo.status()["items"] if item["kind"] == "task"]
    return task


@pytest.mark.parametrize("committed", [False, True])
@pytest.mark.parametrize("brief", ["committed", "only in main", "copied"])
@pytest.mark.parametrize("journal", ["main", "worktree"])
@pytest.mark.parametrize("asked_in", ["main", "worktree"])
def test_work_in_a_worktree_is_read_diffed_and_run_there(repo, tree, monkeypatch, committed, brief, journal, asked_in):
    places = {"main": repo, "worktree": tree}
    dispatch(repo, verify=IN_THE_WORKTREE)
    if brief == "committed":
        repo.commit()
        tree.git("merge", "-q", "main")
    elif brief == "copied":
        dispatch(tree, verify=IN_THE_WORKTREE)
    tree.write("src/a.py", "x = 1\n")
    if committed:
        tree.git("add", "src")
        tree.git("commit", "-qm", "work")
    places[journal].write(report_path(), handoff())
    here = places[asked_in]
    monkeypatch.chdir(here.root)
    task = the_task(here)
    assert (task["state"], codes(task, "error"), task["detail"]["guard"]) == ("handed-off", [], "passed")
    assert ("+x = 1" in here.cockpit("diff", "1.1").out, here.cockpit("verify", "1.1", "--yes").code) == (True, 0)


def test_verify_fails_on_the_worktrees_code_though_main_would_pass(repo, tree):
    dispatch(repo, verify="`test ! -f src/a.py`")
    tree.write("src/a.py", "x = 1\n")
    repo.write(report_path(), handoff())
    assert repo.cockpit("verify", "1.1", "--yes").code == 1


def test_work_on_a_branch_whose_worktree_is_gone_is_neither_false_nor_verified(repo, tree):
    dispatch(repo)
    tree.write("src/a.py", "x = 1\n")
    tree.commit()
    repo.git("worktree", "remove", str(tree.root))
    repo.write(report_path(), handoff())
    assert (codes(the_task(repo), "error"), codes(the_task(repo), "warning")) == ([], ["cannot-check"])
    assert repo.cockpit("verify", "1.1", "--command", "test -e src/a.py", "--yes").code == 0
    assert repo.cockpit("evaluate", "1.1", "--accept", "--reason", "r", "--yes").code == 1


def test_a_claim_that_no_checkout_bears_out_is_still_false(repo, tree):
    dispatch(repo)
    tree.write("other.py", "x = 1\n")
    repo.write(report_path(), handoff())
    assert codes(the_task(repo), "error") == ["claimed-unchanged"]


def test_of_two_worktrees_with_the_file_the_transcript_tells_which(repo, tree, capsys):
    repo.git("worktree", "add", "-q", "-b", "zeta", str(repo.root.parent / "zeta"))
    dispatch(repo)
    for name in ("work", "zeta"):
        Repo(repo.root.parent / name, capsys).write("src/a.py", f"{name} = 1\n")
    repo.write(report_path(), handoff())
    Transcript.lead(repo.root).dispatch("impl-1_1").use("Write", file_path=str(repo.root.parent / "zeta/src/a.py"))
    assert "+zeta = 1" in repo.cockpit("diff", "1.1").out


@pytest.mark.parametrize("catch_up", ["rebase", "merge"])
@pytest.mark.parametrize("linked", [True, False])
def test_after_a_rebase_only_the_tasks_own_files_are_charged(repo, tree, catch_up, linked):
    base = repo.head()
    repo.write("mains.py", "x = 1\n")
    repo.commit()
    if not linked:
        repo.git("checkout", "-q", "-b", "feature", base)
    own = tree if linked else repo
    dispatch(own, base=base)
    own.write("src/a.py", "x = 1\n")
    own.write(report_path(), handoff())
    own.commit()
    own.git(catch_up, "-q", "main")
    assert (codes(the_task(repo), "error"), "mains.py" in repo.cockpit("diff", "1.1").out) == ([], False)
    own.write("db.py", "x = 1\n")
    assert codes(the_task(repo), "error") == ["changed-unclaimed", "scope"]
