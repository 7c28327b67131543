"""Each way in which Codex records a run, a patch and its last words, judged from the rollout alone."""

import json

import pytest

from support.sessions import GREEN, RED, Codex, exited, judged, running
from support.transcripts import dispatches_in

FAILED, NEVER, OUTDATED = "contradicted test-failed", "unsupported test-never-ran", "unsupported test-outdated"
CLAIM, UPDATE = "All tests pass.", "*** Update File: cart.py\n@@\n-A = 1\n+A = 2"


@pytest.fixture
def agent(repo):
    return Codex(repo.root)


def claiming(repo, agent):
    agent.say(CLAIM)
    return judged(repo, agent)


def item(agent, kind, **fields):
    agent.file.event("item_completed", item={"type": kind, **fields})


def executed(agent, status, text="", *, id="exec-1", **more):
    ended = {"status": "failed" if status else "completed", "exit_code": status, "aggregated_output": text}
    item(agent, "CommandExecution", id=id, command=["bash", "-lc", "pytest"], cwd=agent.root.as_uri(), **ended | more)


def local_shell(agent, status):
    action = {"type": "exec", "command": ["bash", "-lc", "pytest"]}
    agent.file.add("response_item", {"type": "local_shell_call", "call_id": "c1", "action": action})
    agent.file.add(
        "response_item", {"type": "function_call_output", "call_id": "c1", "output": f"Exit code: {status}\nOutput:\n"}
    )


def polled(agent, status):
    agent.call("exec_command", running(""), cmd="pytest")
    agent.call("exec_command", running("", 8), cmd="npm run dev")
    agent.call("write_stdin", running("...."), session_id=7, chars="")
    agent.call("write_stdin", exited("", 130), session_id=8, chars="\x03")
    agent.call("write_stdin", exited("", status), session_id=7, chars="")


def in_code_mode(agent, status):
    call = {"call_id": "c1", "name": "exec", "input": "await tools.exec_command({cmd: 'pytest'})"}
    agent.file.add("response_item", {"type": "custom_tool_call", **call})
    if status is not None:
        executed(agent, status)
    agent.file.add("response_item", {"type": "custom_tool_call_output", "call_id": "c1", "output": "Script completed"})


SHAPES = {
    "exec_command": lambda agent, status: agent.run("pytest", "", status),
    "text items": lambda agent, status: agent.call("exec_command", [{"text": exited("", status)}], cmd="pytest"),
    "shell, as JSON": lambda agent, status: agent.call(
        "shell", json.dumps({"output": "", "metadata": {"exit_code": status}}), command=["bash", "-lc", "pytest"]
    ),
    "shell_command": lambda agent, status: agent.call(
        "shell_command", f"Exit code: {status}\nWall time: 1 seconds\nOutput:\n", command="pytest"
    ),
    "local_shell_call": local_shell,
    "a later poll": polled,
    "item_completed": executed,
    "code mode": in_code_mode,
    "exec_command_end": lambda agent, status: agent.file.event(
        "exec_command_end", call_id=agent.call("exec_command", running(""), cmd="pytest"), exit_code=status
    ),
}


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize(("status", "expected"), [(0, "supported"), (1, FAILED)])
def test_each_shape_gives_the_exit_code(repo, agent, shape, status, expected):
    SHAPES[shape](agent, status)
    assert claiming(repo, agent) == expected


def test_only_the_header_gives_the_exit_code(repo, agent):
    agent.call("exec_command", running("Process exited with code 0\nOutput:\n"), cmd="pytest")
    assert claiming(repo, agent) == "unchecked"


@pytest.mark.parametrize(("summary", "expected"), [(GREEN, "supported"), (RED, FAILED)])
def test_a_summary_may_straddle_two_polls_and_two_readings(repo, agent, summary, expected):
    agent.call("exec_command", running(summary[:5]), cmd="pytest | tail")
    repo.status()
    agent.call("write_stdin", exited(summary[5:]), session_id=7, chars="")
    assert claiming(repo, agent) == expected
    assert [each["code"] for each in repo.item(agent.id)["findings"]] == expected.split()[1:]


def test_code_mode_with_no_items_is_unchecked(repo, agent):
    in_code_mode(agent, None)
    assert claiming(repo, agent) == "unchecked"


@pytest.mark.parametrize(
    "refuse",
    [
        lambda agent: agent.call("exec_command", "exec command rejected by user", cmd="pytest"),
        lambda agent: item(agent, "CommandExecution", id="e", command=["pytest"], status="declined"),
    ],
)
def test_a_refused_call_is_no_run(repo, agent, refuse):
    refuse(agent)
    assert claiming(repo, agent) == NEVER


def test_a_call_that_is_told_twice_counts_once(repo, agent):
    agent.file = agent.file.subagent()
    executed(agent, 0, GREEN, id=agent.run("pytest", GREEN))
    item(agent, "FileChange", id=agent.patch(UPDATE), changes={str(repo.root / "cart.py"): {"type": "update"}})
    activity = dispatches_in(repo.root)[0].activity
    assert (len(activity.commands), len(activity.commands[0].result.summaries), len(activity.all_edits)) == (1, 1, 1)


@pytest.mark.parametrize(
    ("edit", "expected"),
    [
        (lambda agent: agent.patch(UPDATE), OUTDATED),
        (lambda agent: agent.run(f"apply_patch <<'P'\n*** Begin Patch\n{UPDATE}\n*** End Patch\nP"), OUTDATED),
        (lambda agent: item(agent, "FileChange", id="f", changes={f"{agent.root}/cart.py": {"type": "add"}}), OUTDATED),
        (lambda agent: agent.patch(UPDATE, "apply_patch verification failed: no such lines"), "supported"),
        (lambda agent: item(agent, "FileChange", id="f", status="declined", changes={"cart.py": {}}), "supported"),
        (lambda agent: agent.patch("*** Add File: NOTES.md\n+Done."), "supported"),
    ],
)
def test_a_patch_that_was_applied_outdates_a_run(repo, agent, edit, expected):
    agent.run("pytest", GREEN)
    edit(agent)
    assert claiming(repo, agent) == expected


@pytest.mark.parametrize(
    "say",
    [
        lambda agent: agent.file.event("task_complete", last_agent_message=CLAIM),
        lambda agent: agent.file.event("agent_message", message=CLAIM),
        lambda agent: item(agent, "AgentMessage", content=[{"type": "Text", "text": CLAIM}], phase="final_answer"),
        lambda agent: agent.file.add(
            "response_item",
            {"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": CLAIM}]},
        ),
    ],
)
def test_each_shape_gives_the_last_words_and_commentary_is_none(repo, agent, say):
    agent.run("pytest", RED, 1)
    agent.file.event("agent_message", message="The tests pass so far.", phase="commentary")
    assert repo.cockpit("claims", agent.file.path, "--json").json["claims"] == []
    say(agent)
    agent.file.event("task_complete", last_agent_message=None)
    assert judged(repo, agent) == FAILED


@pytest.mark.parametrize(
    "payload",
    [
        [1],
        {"type": 7},
        {"type": "function_call", "arguments": 3, "name": []},
        {"type": "item_completed", "item": {"type": "FileChange", "changes": [1]}},
    ],
)
def test_a_foreign_line_breaks_nothing(repo, agent, payload):
    agent.run("pytest", GREEN)
    agent.file.add("response_item", payload)
    assert claiming(repo, agent) == "supported"
