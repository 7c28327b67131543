import os
import subprocess

from support.repo import write_settings
from support.screen import cockpit
from support.sessions import RED

AWKWARD = 'it\'s $(touch pwned) `id` "quoted"; --help\n[bold]next[/] line'


def test_a_running_agent_gets_a_message_once(repo, either):
    assert repo.cockpit("tell", either.id, AWKWARD).code == 0
    assert repo.item(either.id)["message"] == "sent"
    assert either.run().endswith(AWKWARD)
    assert either.run() is None
    assert repo.item(either.id)["message"] == "delivered"


def test_a_message_keeps_an_agent_from_stopping(repo, claude):
    repo.cockpit("tell", claude.id, "Also fix the tax.")
    assert "Also fix the tax." in claude.stop("Done.")
    assert claude.stop("Done.") is None


def test_undo_takes_back_a_message_that_waits(repo, claude):
    repo.cockpit("tell", claude.id, "Delete it all.")
    assert repo.cockpit("undo").code == 0
    assert claude.run() is None


def test_a_return_carries_its_reason_and_comments_and_comes_back_with_new_code(repo, claude):
    claude.run("pytest", RED, 1)
    claude.stop("I could not finish.")
    repo.cockpit("comment", claude.id, "shop/cart.py:1", "--text", "Why two?")
    assert repo.cockpit("return", claude.id, "--reason", "The total is wrong.").code == 0
    assert not repo.item(claude.id)["needs_you"]
    told = claude.fire("UserPromptSubmit", prompt="Go on.")["hookSpecificOutput"]["additionalContext"]
    assert all(text in told for text in ("The total is wrong.", "shop/cart.py:1", "Why two?"))
    claude.agent.hears("Go on.")
    claude.agent.edit("shop/cart.py", "total = 2", "total = 3")
    claude.stop("Changed.")
    assert repo.item(claude.id)["needs_you"]


def test_the_resume_command_passes_the_message_as_one_argument(repo, either, tmp_path):
    either.stop("Done.")
    repo.cockpit("tell", either.id, AWKWARD)
    for name in ("claude", "codex"):
        (tmp_path / name).write_text('#!/bin/sh\nprintf "%s\\0" "$@"\n')
        (tmp_path / name).chmod(0o755)
    command, path = repo.cockpit("resume", either.id).out, f"{tmp_path}:{os.environ['PATH']}"
    ran = subprocess.run(["sh", "-c", command], env={"PATH": path}, capture_output=True, text=True, check=True)
    *_, session, prompt, _ = ran.stdout.split("\0")
    assert (session, prompt.endswith(AWKWARD)) == (either.id, True)
    assert not (repo.root / "pwned").exists()
    assert either.fire("UserPromptSubmit", prompt=prompt) == {}
    assert repo.item(either.id)["message"] == "delivered"


def test_the_leads_own_resume_command_gets_variables(repo, claude, tmp_path):
    write_settings(f"[hooks]\nresume = 'printf %s \"$COCKPIT_SESSION $COCKPIT_MESSAGE\" > {tmp_path}/got'\n")
    assert "still at work" in repo.cockpit("resume", claude.id, "--run").err
    claude.stop("Done.")
    repo.cockpit("tell", claude.id, AWKWARD)
    assert repo.cockpit("resume", claude.id, "--run").code == 0
    got = (tmp_path / "got").read_text()
    assert (got.startswith(claude.id), got.endswith(AWKWARD)) == (True, True)


def test_states_are_known_from_hooks(repo, claude):
    assert repo.item(claude.id)["state"] == "working"
    claude.fire("PermissionRequest", tool_name="Bash", tool_input={"command": "rm -r build"})
    assert "rm -r build" in repo.item(claude.id)["needs_you"]
    claude.run()
    assert repo.item(claude.id)["state"] == "working"
    claude.fire("PreToolUse", tool_name="AskUserQuestion", tool_input={"questions": [{"question": "Which tax?"}]})
    item = repo.item(claude.id)
    assert (item["state"], "Which tax?" in item["needs_you"]) == ("waiting", True)
    claude.run()
    claude.fire("Stop", last_assistant_message="Done.", stop_hook_active=False)
    assert repo.item(claude.id)["state"] == "finished"


async def test_the_board_sends_a_message_and_follows_the_hooks(repo, claude):
    async with cockpit(repo.root) as screen:
        await screen.sees("Fix the total")
        await screen.go_to(claude.id)
        await screen.press("i")
        await screen.sees("The agent gets it once")
        await screen.type("Mind the tax")
        await screen.confirm()
        await screen.sees("sent")
        assert "Mind the tax" in claude.run()
        await screen.sees("delivered")
        claude.fire("PermissionRequest", tool_name="Bash", tool_input={"command": "rm -r build"})
        await screen.sees("rm -r build")
