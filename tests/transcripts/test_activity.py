import pytest

from harness_cockpit.models.activity import CommandOutcome
from harness_cockpit.models.transcripts.activity_builder import MOST_COMMANDS
from support.transcripts import dispatches_in, result, spawn, user


@pytest.mark.parametrize(
    ("call", "outcome"),
    [
        ({"output": "3 passed in 0.1s"}, CommandOutcome.PASSED),
        ({"output": [{"type": "text", "text": "\x1b[31m1 failed, 2 passed in 0.1s\x1b[0m"}]}, CommandOutcome.FAILED),
        ({"output": "no tests ran in 0.1s"}, CommandOutcome.FAILED),
        ({"output": "Exit code 1\npermission denied", "failed": True}, CommandOutcome.FAILED),
        ({"output": None}, CommandOutcome.NO_RESULT),
        ({"output": "started", "run_in_background": True}, CommandOutcome.NO_RESULT),
        ({"output": "Command running in background with ID: b1"}, CommandOutcome.NO_RESULT),
        ({"output": "Permission to use Bash has been denied.", "failed": True}, CommandOutcome.DENIED),
    ],
)
def test_a_commands_outcome(lead, tail, root, call, outcome):
    lead.dispatch().use("Bash", command="pytest | tail", at=50, **call)
    [command] = tail.read().dispatches[0].activity.commands
    assert (command.text, command.at, command.cwd, command.outcome) == ("pytest | tail", 50, str(root), outcome)


def test_a_result_that_comes_in_a_later_run_finds_its_command(lead, root, usage):
    worker = lead.dispatch()
    block = worker.run("pytest", None)
    assert dispatches_in(root)[0].activity.commands[0].outcome is CommandOutcome.NO_RESULT
    worker.add(user([{"type": "tool_result", "tool_use_id": block["id"], "content": "1 failed in 1s"}]))
    assert dispatches_in(root)[0].activity.commands[0].outcome is CommandOutcome.FAILED
    worker.run("mypy")
    usage()
    assert [command.text for command in dispatches_in(root)[0].activity.commands] == ["pytest", "mypy"]


def test_edits_subagents_and_the_reply(lead, tail, root):
    worker = lead.dispatch()
    worker.use("Write", file_path=f"{root}/a.py", at=1)
    worker.use("NotebookEdit", notebook_path="b.ipynb", at=2)
    worker.use("MultiEdit", file_path=f"{root}/a.py", at=3)
    worker.use("Edit", "no match", failed=True, file_path=f"{root}/c.py", at=4)
    worker.use("Agent", prompt="Look.")
    worker.use("SendMessage", message="x" * 90)
    worker.say("Sent.")
    activity = tail.read().dispatches[0].activity
    assert [(edit.path, edit.at) for edit in activity.edits] == [(f"{root}/b.ipynb", 2), (f"{root}/a.py", 3)]
    assert (activity.subagents, activity.reply_length) == (1, 90)


def test_a_forks_copy_counts_once(lead, tail):
    worker = lead.dispatch("impl")
    line = worker.call(content=[spawn("Bash", command="pytest")], at=10)
    worker.add(line)
    lead.subagent("afork").add({"type": "assistant", "message": line["message"]}, at=20)
    assert {each.name: len(each.activity.commands) for each in tail.read().dispatches} == {"impl": 1, None: 0}


@pytest.mark.parametrize(
    "end",
    [
        lambda lead, worker: worker.say("Done."),
        lambda lead, worker: worker.use("SubagentHandback", message="Done."),
        lambda lead, worker: worker.add(user("[Request interrupted by user]")),
        lambda lead, worker: lead.add(result({"id": "toolu_1"}, worker.agent)),
        lambda lead, worker: lead.add(
            user(f"<task-notification><task-id>{worker.agent}</task-id><status>killed</status>")
        ),
        lambda lead, worker: lead.add(user('<teammate-message>{"type":"idle_notification","from":"impl"}')),
    ],
)
def test_a_dispatch_ends_and_is_resumed(lead, tail, end):
    worker = lead.dispatch("impl")
    worker.say("Let me look.", final=False)
    assert not tail.read().dispatches[0].ended
    end(lead, worker)
    assert tail.read().dispatches[0].ended
    worker.add(user("Fix the findings."))
    assert not tail.read().dispatches[0].ended


def test_commands_are_bounded(lead, tail):
    worker = lead.dispatch()
    worker.call(content=[spawn("Bash", command=f"echo {number}") for number in range(MOST_COMMANDS + 1)])
    activity = tail.read().dispatches[0].activity
    assert (len(activity.commands), activity.commands[0].text, activity.whole) == (MOST_COMMANDS, "echo 1", False)


def test_the_last_tool_call_is_on_one_line_and_outlasts_later_text(lead, tail):
    worker = lead.dispatch(at=60)
    worker.use("Read", file_path="a.py", at=70)
    assert tail.read().dispatches[0].last_tool == "Read: a.py"
    worker.run("pytest \n -q", at=80)
    worker.say("Done.", at=90)
    assert [(each.last_tool, each.last_tool_at) for each in tail.read().dispatches] == [("Bash: pytest -q", 80)]
