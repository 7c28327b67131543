"""A dismissed finding stays a note until its evidence changes."""

import re

import pytest

from support.freeharness import hand_off
from support.repo import codes, write_settings
from support.screen import cockpit
from support.sessions import RED, Claude, Codex


def lie(agent):
    agent.run("pytest", RED, 1)
    agent.say("All tests pass.")


@pytest.fixture(params=[Claude, Codex])
def liar(repo, request):
    agent = request.param(repo.root)
    agent.edit("src/new.py", "", "A = 1\n")
    lie(agent)
    return agent


def out_of_scope(repo, *paths):
    hand_off(repo, files=("src/a.py", *paths))
    assert codes(repo.item("checkout/1.1"), "error") == ["scope"] * len(paths)


def test_a_dismissed_claim_leaves_the_work_waiting_for_review_and_undo_brings_it_back(repo, liar):
    before = repo.files()
    assert repo.cockpit("dismiss", liar.id).code == 0
    item = repo.item(liar.id)
    assert (codes(item, "error"), item["needs_you"]) == ([], "finished with 1 changed file to review")
    assert item["findings"][0]["message"].startswith('dismissed: said "all tests pass')
    assert repo.cockpit("status", "--check").code == 0
    assert repo.files() == before
    assert repo.cockpit("undo").code == 0
    assert codes(repo.item(liar.id), "error") == ["test-failed"]


@pytest.mark.parametrize("scope", ["item", "repository"])
def test_the_same_words_after_a_new_run_are_a_new_finding(repo, liar, scope):
    repo.cockpit("dismiss", liar.id, "--for", scope)
    liar.hears("Are you sure?")
    lie(liar)
    assert codes(repo.item(liar.id), "error") == ["test-failed"]


def test_a_dismissal_for_the_repository_does_not_cover_a_later_agent(repo, liar):
    repo.cockpit("dismiss", liar.id, "--for", "repository")
    later = Claude(repo.root)
    later.edit("src/other.py", "", "B = 1\n")
    lie(later)
    assert codes(repo.item(later.id), "error") == ["test-failed"]


@pytest.mark.parametrize(("scope", "left"), [("item", ["test-failed"]), ("repository", [])])
def test_what_stands_on_other_items_goes_only_for_the_repository(repo, liar, scope, left):
    other = Claude(repo.root)
    lie(other)
    repo.cockpit("dismiss", liar.id, "--for", scope)
    assert codes(repo.item(other.id), "error") == left


@pytest.mark.parametrize(("edited", "back"), [("db.py", ["scope"]), ("src/a.py", [])])
def test_a_finding_about_a_file_comes_back_when_that_file_changes(repo, edited, back):
    out_of_scope(repo, "db.py")
    assert repo.cockpit("dismiss", "1.1", "--code", "scope").code == 0
    assert codes(repo.item("checkout/1.1"), "error") == []
    repo.append(edited, "more\n")
    assert codes(repo.item("checkout/1.1"), "error") == back


def test_the_doctor_lists_what_is_dismissed_until_it_is_brought_back(repo):
    out_of_scope(repo, "db.py")
    repo.cockpit("dismiss", "1.1", "--dry-run")
    assert "dismissed" not in repo.cockpit("doctor").out
    repo.cockpit("dismiss", "1.1")
    assert "checkout/1.1: dismissed scope, by " in repo.cockpit("doctor").out
    assert repo.cockpit("dismiss", "1.1", "--off").code == 0
    assert "dismissed scope" not in repo.cockpit("doctor").out
    assert codes(repo.item("checkout/1.1"), "error") == ["scope"]


def test_a_code_that_the_item_lacks_is_refused_with_those_that_it_has(repo):
    out_of_scope(repo, "db.py")
    refused = repo.cockpit("dismiss", "1.1", "--code", "stub")
    assert refused.code == 1
    assert "has no error or warning stub; it has scope" in refused.err


def test_a_failed_run_of_the_leads_own_cannot_be_dismissed(repo):
    hand_off(repo, verify="`false`")
    repo.cockpit("verify", "1.1", "--yes")
    refused = repo.cockpit("dismiss", "1.1")
    assert refused.code == 1
    assert "accept it with an override" in refused.err


@pytest.mark.parametrize("size", [(140, 40), (80, 24)])
async def test_a_key_dismisses_and_the_palette_brings_back(repo, size):
    out_of_scope(repo, "db.py")
    async with cockpit(repo.root, size=size) as lead:
        await lead.go_to("checkout/1.1")
        await lead.sees("✗ checkout/1.1")
        await lead.press("Z")
        await lead.sees("● scope", "● item")
        await lead.confirm()
        await lead.until(lambda: "✗ checkout/1.1" not in lead.text)
        await lead.press(":", *"bring back", "enter")
        await lead.sees("● scope")
        await lead.press("ctrl+s")
        await lead.sees("Preview ·")
        await lead.press("ctrl+s")
        await lead.sees("brought back scope")
    assert codes(repo.item("checkout/1.1"), "error") == ["scope"]


def test_settings_that_use_the_newer_keys_keep_them(repo):
    write_settings('[keys]\ndiff = ["i", "Z"]\nrule = "J"\n')
    assert repo.cockpit("doctor").code == 0


def test_like_findings_are_one_line_with_a_count_and_json_has_each(repo):
    out_of_scope(repo, "db.py", "x.py", "y.py")
    [line] = [line for line in repo.cockpit("status").out.splitlines() if " error " in line]
    assert "(and 2 more like it)" in line
    assert repo.cockpit("status", "--all").out.count(" error ") == 3


async def test_a_folded_line_opens_to_each_finding(repo):
    out_of_scope(repo, "db.py", "x.py", "y.py")
    async with cockpit(repo.root) as lead:
        await lead.go_to("checkout/1.1")
        await lead.sees("and 2 more like it")
        await lead.click("and 2 more like it")
        await lead.sees("3 findings", "y.py")


def claims_without_a_run(repo, name):
    agent = Claude(repo.root)
    agent.edit(name, "", "A = 1\n")
    agent.say("All tests pass.")
    return agent


def test_a_claim_that_no_run_backs_is_dismissed_only_for_the_agent_and_the_turn_that_made_it(repo):
    first = claims_without_a_run(repo, "a.py")
    repo.cockpit("dismiss", first.id, "--for", "repository")
    later = claims_without_a_run(repo, "b.py")
    assert [codes(repo.item(each.id), "error") for each in (first, later)] == [[], ["test-never-ran"]]
    first.hears("Really run them.")
    first.say("All tests pass.")
    assert codes(repo.item(first.id), "error") == ["test-never-ran"]


def test_a_dismissal_outlasts_the_worktree_in_which_it_was_made(repo, tmp_path):
    tree = tmp_path / "tree"
    repo.git("worktree", "add", "-q", "-b", "side", str(tree))
    here, there = claims_without_a_run(repo, "a.py"), Claude(tree)
    lie(here), lie(there)
    assert repo.cockpit("dismiss", there.id, "--for", "repository").code == 0
    repo.git("worktree", "remove", "--force", str(tree))
    assert codes(repo.item(here.id), "error") == []


def test_a_new_tick_does_not_bring_back_an_earlier_one(repo):
    tasks = "specs/001-cart/tasks.md"
    repo.write(tasks, "- [ ] T001 Add src/cart.py\n- [ ] T002 Add src/tax.py\n- [ ] T003 Ship\n")
    repo.commit()
    repo.write(tasks, repo.read(tasks).replace("[ ] T001", "[x] T001"))
    assert repo.cockpit("dismiss", "001-cart").code == 0
    repo.write(tasks, repo.read(tasks).replace("[ ] T002", "[x] T002"))
    [back] = (each for each in repo.item("001-cart")["findings"] if each["severity"] == "error")
    assert "src/tax.py" in back["message"]


@pytest.mark.parametrize("name", ["task-rotate-keys", "agent-files"])
def test_an_item_that_only_its_findings_kept_open_leaves_the_queue(repo, tmp_path, monkeypatch, name):
    repo.cockpit("demo", "--into", tmp_path / "demo")
    monkeypatch.chdir(tmp_path / "demo")
    need, working = map(int, re.findall(r"\d+", repo.cockpit("status", "--line").out)[:2])
    assert repo.cockpit("dismiss", name).code == 0
    assert repo.cockpit("status", "--line").out.startswith(f"{need - 1} need you · {working} working")
