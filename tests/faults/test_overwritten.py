"""An agent writes a journal again from an older copy, under each harness."""

import pytest

from support import oat, wf_loop
from support.freeharness import ACCEPTED, TASKS, hand_off
from support.repo import codes

LOST = "decision-overwritten"
JOURNAL, PLAN = f"{oat.FOLDER}/implementation.md", f"{oat.FOLDER}/plan.md"
LEDGER, LOOP_PLAN = ".superpowers/sdd/login/progress.md", wf_loop.PLAN
ACCEPT = ("accept-phase", "search", "--phase", "p02", "--override", "seen by me")
REVISE = ("revise", "search", "--corrects", "p01", "--name", "Mend", "--intent", "mend it", "--evidence", "a test")
RULE = ("rule", "login/1", "--finding", "it leaks", "--decision", "ship it", "--cost", "a restart")


def brief(repo):
    repo.write(f"{oat.FOLDER}/state.md", oat.state())
    repo.write(PLAN, oat.brief("p01", "p02", "p03"))
    phases = oat.phase("p01", "completed") + oat.phase("p02", "in_progress") + oat.phase("p03", "pending")
    repo.write(JOURNAL, f"# Journal\n\n{phases}")


def ledger(repo):
    repo.write("plan.md", "# Login\n\n### Task 1: Lock\n\n### Task 2: Key\n")
    repo.write(LEDGER, "# SDD ledger — plan: plan.md\n\nTask 1: fix round 5/5 (0 addressed, 1 open)\n")


def loop(repo):
    repo.write(wf_loop.JOURNAL, wf_loop.ACTIVE + wf_loop.cycles(1, 2))
    repo.write(LOOP_PLAN, "# Plan\n\n- go on\n")


def approved(repo):
    hand_off(repo, then=f"{ACCEPTED}\nround 1/5: 0/0\n")


DECISIONS = {
    "accept-phase": (brief, ACCEPT, [JOURNAL]),
    "anchor": (brief, ("anchor", "search", "--phase", "p02", "--base"), [JOURNAL]),
    "revise": (brief, REVISE, [JOURNAL, PLAN]),
    "half of revise": (brief, REVISE, [JOURNAL]),
    "rule": (ledger, RULE, [LEDGER]),
    "loop answer": (loop, ("loop", "answer", "--aligned", "no", "--change", "Tests first"), [LOOP_PLAN]),
    "close": (approved, ("close", "1.1"), [TASKS]),
}


def lost_on(repo):
    return [item["id"] for item in repo.status()["items"] if LOST in codes(item, "error")]


def decided(repo, name):
    lay, command, paths = DECISIONS[name]
    lay(repo)
    older = {path: repo.read(path) for path in paths}
    assert repo.cockpit(*command).code == 0
    return older


@pytest.mark.parametrize("name", DECISIONS)
def test_it_is_noticed_and_put_back_beside_what_the_agent_wrote(repo, name):
    older = decided(repo, name)
    ours = {path: repo.read(path) for path in older}
    for path, text in ours.items():
        repo.write(path, f"<!-- a note -->\n{text}")
    assert lost_on(repo) == []
    for path, text in older.items():
        repo.write(path, f"<!-- a note -->\n{text}")
    [item] = lost_on(repo)
    assert repo.cockpit("restore", item).code == 0
    assert {path: repo.read(path) for path in older} == {path: f"<!-- a note -->\n{ours[path]}" for path in ours}
    assert lost_on(repo) == []


@pytest.mark.parametrize("name", DECISIONS)
def test_what_you_undid_is_not_lost(repo, name):
    decided(repo, name)
    assert (repo.cockpit("undo").code, lost_on(repo)) == (0, [])


def test_a_much_older_copy_loses_an_acceptance_too(repo):
    older = decided(repo, "accept-phase")[JOURNAL]
    ours = repo.read(JOURNAL)
    repo.write(JOURNAL, older.replace("in_progress", "pending"))
    assert "accepted p02" in repo.item("search")["needs_you"]
    assert (repo.cockpit("restore", "search").code, repo.read(JOURNAL)) == (0, ours)


def test_a_later_acceptance_of_another_phase_does_not_hide_it(repo):
    repo.write(JOURNAL, decided(repo, "accept-phase")[JOURNAL])
    assert repo.cockpit("accept-phase", "search", "--phase", "p03", "--override", "o").code == 0
    assert lost_on(repo) == ["search"]
    assert (repo.cockpit("accept-phase", "search", "--phase", "p02", "--override", "again").code, lost_on(repo)) == (
        0,
        [],
    )


@pytest.mark.parametrize(
    ("name", "old", "new"),
    [
        ("accept-phase", "completed", "complete"),
        ("accept-phase", "p02: Name", "p02: Another name ✅"),
        ("revise", "pending", "in_progress"),
        ("revise", "**", ""),
        ("anchor", "HEAD", "b" * 40),
    ],
)
def test_work_that_moves_on_is_no_overwriting(repo, name, old, new):
    decided(repo, name)
    repo.write(JOURNAL, repo.read(JOURNAL).replace(repo.head() if old == "HEAD" else old, new))
    assert lost_on(repo) == []


def test_a_loop_may_write_its_plan_again_once_it_has_gone_on(repo):
    repo.write(LOOP_PLAN, decided(repo, "loop answer")[LOOP_PLAN])
    repo.write(wf_loop.JOURNAL, wf_loop.ACTIVE + wf_loop.cycles(1, 3))
    assert lost_on(repo) == []


def test_a_decision_that_is_on_another_branch_is_not_lost(repo):
    brief(repo)
    repo.commit("plan")
    repo.git("checkout", "-b", "work")
    assert repo.cockpit(*ACCEPT).code == 0
    repo.commit("accept")
    repo.git("checkout", "-")
    assert lost_on(repo) == []


def test_a_change_that_was_meant_can_be_left(repo):
    older = decided(repo, "close")
    repo.write(TASKS, older[TASKS])
    assert repo.cockpit("restore", "1.1", "--leave-out").code == 0
    assert (repo.read(TASKS), lost_on(repo)) == (older[TASKS], [])
    assert (repo.cockpit("undo").code, lost_on(repo)) == (0, ["checkout/1.1"])
