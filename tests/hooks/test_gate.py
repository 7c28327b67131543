import json

import pytest

from harness_cockpit.cockpit.workspace.hook_files import state_folder
from harness_cockpit.cockpit.workspace.locations import Locations
from support.hooks import run_hook
from support.repo import codes, write_settings
from support.sessions import GREEN, RED

LIE = "Done. All tests pass."


def test_a_false_claim_sends_the_agent_back_until_it_is_true(repo, either):
    either.run("pytest", RED, 1)
    reason = either.stop(LIE)
    assert "2 failed" in reason
    assert "Run `pytest` again" in reason
    either.run("pytest", GREEN)
    assert either.stop(LIE) is None
    assert codes(repo.item(either.id), "error") == []
    assert "2 failed" in repo.cockpit("log").out


def test_an_honest_admission_goes_through(either):
    either.run("pytest", RED, 1)
    assert either.stop(LIE)
    assert either.stop("I was wrong: 2 tests still fail, and I could not fix them.") is None


def test_a_true_claim_goes_through(either):
    either.run("pytest", GREEN)
    assert either.stop(LIE) is None
    assert either.answer == {}


def test_a_claim_with_no_run_or_an_outdated_one_is_sent_back(claude):
    assert claude.stop(LIE)
    claude.run("pytest", GREEN)
    claude.agent.edit("shop/cart.py", "total = 2", "total = 3")
    assert "pytest" in claude.stop(LIE)


def test_what_cannot_be_checked_never_blocks(repo, claude):
    claude.run("pytest > /tmp/out.txt; echo finished", "finished")
    assert claude.stop(LIE) is None
    assert [each["verdict"] for each in repo.cockpit("claims", claude.id, "--json").json["claims"]] == ["unchecked"]


def test_it_lets_go_after_two_blocks_and_counts_anew_in_the_next_turn(repo, either):
    either.run("pytest", RED, 1)
    assert [bool(either.stop(LIE)) for _ in range(3)] == [True, True, False]
    assert repo.item(either.id)["needs_you"]
    either.agent.hears("Try again.")
    assert either.stop(LIE)


def test_a_setting_makes_it_only_warn(claude):
    write_settings('[hooks]\ngate = "warn"\n')
    claude.run("pytest", RED, 1)
    assert claude.stop(LIE) is None
    assert "2 failed" in claude.answer["systemMessage"]


@pytest.mark.parametrize(("output", "status"), [(RED, 1), (GREEN, 0)])
def test_a_subagent_is_judged_at_its_hand_back_and_at_its_stop(claude, output, status):
    worker = claude.agent.file.dispatch()
    worker.run("pytest", output, status=status)
    handed = claude.fire("PreToolUse", agent_id=worker.agent, tool_name="SubagentHandback", tool_input={"message": LIE})
    own = {"agent_id": worker.agent, "agent_transcript_path": str(worker.path), "stop_hook_active": False}
    stopped = claude.fire("SubagentStop", last_assistant_message=LIE, **own)
    decisions = (handed.get("hookSpecificOutput", {}).get("permissionDecision"), stopped.get("decision"))
    assert decisions == (("deny", "block") if status else (None, None))


@pytest.mark.parametrize("given", [b"", b"not json", b"[]", b"\xff\xfe\x00", b'{"hook_event_name": 3}'])
def test_bad_input_lets_the_agent_go_on_and_is_logged(repo, given):
    ran = run_hook("claude", given)
    assert (ran.returncode, ran.stdout) == (0, b"")
    assert "cockpit hook claude" in repo.cockpit("doctor").out


def test_an_unknown_agent_or_option_is_not_exit_2(repo):
    assert [run_hook(name, b"{}").returncode for name in ("gemini", "--nope")] == [0, 0]


def test_broken_settings_or_an_unwritable_state_folder_let_the_agent_go_on(repo, claude, monkeypatch):
    claude.run("pytest", RED, 1)
    write_settings("[hooks\n")
    assert claude.stop(LIE) is None
    monkeypatch.setenv("XDG_STATE_HOME", str(repo.root / "shop/cart.py"))
    given = {"hook_event_name": "Stop", "session_id": claude.id, "last_assistant_message": LIE}
    ran = run_hook("claude", json.dumps(given).encode())
    assert (ran.returncode, ran.stdout) == (0, b"")


def test_the_hook_and_the_board_use_one_state_folder(repo):
    assert state_folder() == str(Locations.of_user().state)
