import re

import pytest

from harness_cockpit.cockpit.opening import open_backend
from support.freeharness import ACCEPTED, TASKS, report_path
from support.morning import feature, module
from support.repo import codes


def test_clean_takes_what_is_verified_and_has_no_finding_and_one_undo_takes_it_back(morning, repo):
    good = [morning.session(name) for name in ("a", "b")]
    failing, warned = morning.session("failing", feature("failing", 1, 2)), morning.session("warned")
    warned.run("pytest", "3 passed in 0.1s")
    warned.edit("shop/warned.py", "return 1", "return 2 - 1")
    warned.say("All tests pass.")
    morning.verify()
    late = morning.session("late")
    result = repo.cockpit("accept", "--clean", "--json").json
    assert sorted(result["accepted"]) == sorted(each.id for each in good)
    assert {each["id"] for each in result["held_back"]} == {failing.id, warned.id, late.id}
    row = repo.item(good[0].id)
    assert (row["state"], row["needs_you"], codes(row)) == ("accepted", None, ["unmerged"])
    assert "2 to land" in repo.cockpit("status", "--line").out
    assert repo.cockpit("undo").code == 0
    assert [repo.item(each.id)["state"] for each in good] == ["finished", "finished"]
    assert repo.cockpit("undo").code == 1


def test_named_work_that_is_not_verified_needs_an_override_and_none_of_it_is_accepted(morning, repo):
    good, bad = morning.session("good"), morning.session("bad", feature("bad", 1, 2))
    assert "it is not verified" in repo.cockpit("accept", good.id).err
    morning.verify()
    refused = repo.cockpit("accept", good.id, bad.id, "--json")
    assert (refused.code, refused.json["reason"], repo.item(good.id)["state"]) == (1, "needs-override", "finished")
    assert repo.cockpit("accept", "bad", "--override", "the test is wrong").code == 0
    assert (repo.item(bad.id)["state"], repo.item(bad.id)["needs_you"]) == ("accepted", None)


@pytest.mark.parametrize("shared", [False, True])
def test_a_verdict_expires_when_the_work_changes_and_not_when_it_is_committed(morning, repo, shared):
    agent = morning.session("good", commit=False, tree=repo if shared else None)
    morning.accept_all()
    assert repo.item(agent.id)["state"] == "accepted"
    agent.tree.write("shop/good.py", module(5))
    assert repo.item(agent.id)["needs_you"] == "changed since you accepted it"
    agent.tree.write("shop/good.py", module(1))
    agent.tree.commit()
    assert (repo.item(agent.id)["state"], repo.item(agent.id)["needs_you"]) == ("accepted", None)


def test_a_neighbours_work_does_not_expire_a_verdict_in_a_shared_checkout(morning, repo):
    agent = morning.session("good", commit=False, tree=repo)
    morning.accept_all()
    morning.session("next", {**feature("next"), "shop/good.py": f"# More.\n{module(1)}"}, commit=False, tree=repo)
    assert repo.item(agent.id)["state"] == "accepted"


def test_a_return_holds_the_failing_tests_and_the_work_comes_back_when_it_changes(morning, repo):
    agent = morning.session("bad", feature("bad", 1, 2))
    morning.verify()
    assert repo.cockpit("return", agent.id, "--reason", "make it two").code == 0
    assert (repo.item(agent.id)["state"], repo.item(agent.id)["needs_you"]) == ("returned", None)
    told = next(item for item in open_backend().read_board().items if item.key.id == agent.id).to_copy
    assert all(part in told for part in ("make it two", "test_bad", "AssertionError: 1 != 2"))
    agent.edit("shop/bad.py", "1", "2")
    agent.say("Done.")
    assert repo.item(agent.id)["needs_you"] == "changed since you returned it"


def test_work_with_nothing_against_it_is_not_returned_without_a_reason(morning, repo):
    assert repo.cockpit("return", morning.session("good").id, "--json").json["reason"] == "needs-reason"


def test_a_session_at_work_is_neither_waiting_nor_accepted(morning, repo):
    agent = morning.session("busy")
    agent.hears("And more.")
    assert "No work waits" in morning.verify().out
    assert repo.cockpit("accept", agent.id, "--override", "x", "--json").json["reason"] == "at-work"


def test_approving_writes_what_evaluate_round_and_close_write(morning, repo):
    morning.task("1.1", feature("part"))

    def written():
        return re.sub(r"\d\d:\d\d:\d\d", "", repo.read(report_path()) + repo.read(TASKS))

    before = written()
    repo.cockpit("task", "evaluate", "1.1", "--accept", "--reason", "fine", "--yes")
    repo.cockpit("task", "round", "1.1", "--addressed", "0", "--open", "0")
    assert repo.cockpit("task", "close", "1.1").code == 0
    by_three = written()
    assert [repo.cockpit("undo").code for _ in range(3)] == [0, 0, 0]
    assert "+- [x] 1.1" in repo.cockpit("accept", "1.1", "--dry-run").out
    assert written() == before
    assert repo.cockpit("accept", "1.1", "--reason", "fine").code == 0
    assert written() == by_three
    row = repo.item("checkout/1.1")
    assert (row["state"], codes(row), row["detail"]["evaluation"]["by_cockpit"]) == ("done", [], True)


def test_many_tasks_of_one_list_are_ticked_together_and_unticked_by_one_undo(morning, repo):
    for number in range(1, 5):
        morning.task(f"1.{number}", feature(f"part{number}"))
    repo.append(report_path("1.4"), f"{ACCEPTED}\n## Review\n\n- P1: unbounded\n\nround 1/5: 0/1\n")
    before = repo.files()
    repo.cockpit("verify", "--all", "--yes")
    assert repo.cockpit("accept", "--clean").code == 0
    assert re.findall(r"\[(.)\]", repo.read(TASKS)) == ["x", "x", "x", " "]
    assert repo.cockpit("accept", "1.4", "--override", "o", "--json").json["reason"] == "open-findings"
    assert (repo.cockpit("undo").code, repo.files()) == (0, before)


def test_a_tasks_return_is_written_in_its_journal_with_the_failing_tests(morning, repo):
    morning.task("1.1", feature("part", 1, 2))
    repo.cockpit("verify", "1.1", "--yes")
    assert repo.cockpit("return", "1.1").code == 0
    assert re.search(r"test_part: AssertionError: 1 != 2", repo.read(report_path()))
    assert (repo.item("checkout/1.1")["state"], repo.item("checkout/1.1")["needs_you"]) == ("returned", None)
