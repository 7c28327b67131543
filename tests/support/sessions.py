"""A plain session that really edits a repository, as Claude Code or as Codex."""

import json
import uuid

from support.transcripts import Rollout, Transcript, fresh, user

GREEN, RED = "12 passed in 0.31s", "2 failed, 10 passed in 0.35s"


class Claude:
    harness = "claude-code"

    def __init__(self, root, prompt="Fix the total.", *, at=None):
        self.root, self.id, self.at = root, str(uuid.uuid4()), at
        self.file = Transcript.lead(root, session=self.id, gitBranch="main")
        self.hears(prompt)

    def hears(self, prompt):
        self.file.add(user(prompt), at=self.at)

    def edit(self, path, old, new):
        _change(self.root / path, old, new)
        self.file.use("Edit", file_path=str(self.root / path), old_string=old, new_string=new, at=self.at)

    def run(self, command, output="", status=0):
        self.file.run(command, output, status=status, at=self.at)

    def say(self, text):
        self.file.say(text, at=self.at)


class Codex:
    harness = "codex"

    def __init__(self, root, prompt="Fix the total.", *, at=None):
        self.root, self.at = root, at
        self.file = Rollout(root, git={"branch": "main"}, at=at)
        self.id = self.file.id
        self.hears(prompt)

    def hears(self, prompt):
        self.file.event("task_started", at=self.at)
        self.file.event("user_message", message=prompt, at=self.at)

    def call(self, name, output, **given):
        """A function call, and its output unless that is None."""
        call = fresh("call_")
        payload = {"type": "function_call", "name": name, "call_id": call, "arguments": json.dumps(given)}
        self.file.add("response_item", payload, at=self.at)
        if output is not None:
            self.file.add(
                "response_item", {"type": "function_call_output", "call_id": call, "output": output}, at=self.at
            )
        return call

    def patch(self, text, output='{"output": "Success.", "metadata": {"exit_code": 0}}'):
        call, patch = fresh("call_"), f"*** Begin Patch\n{text}\n*** End Patch"
        for kind, more in (("", {"name": "apply_patch", "input": patch}), ("_output", {"output": output})):
            self.file.add("response_item", {"type": f"custom_tool_call{kind}", "call_id": call, **more}, at=self.at)
        return call

    def edit(self, path, old, new):
        _change(self.root / path, old, new)
        lines = [*(f"-{line}" for line in old.splitlines()), *(f"+{line}" for line in new.splitlines())]
        self.patch("\n".join([f"*** Update File: {path}", "@@", *lines]))

    def run(self, command, output="", status=0):
        return self.call("exec_command", exited(output, status), cmd=command, workdir=str(self.root))

    def say(self, text):
        self.file.event("agent_message", message=text, phase="final_answer", at=self.at)
        self.file.event("task_complete", last_agent_message=text, at=self.at)


def exited(output, status=0):
    return f"Chunk ID: 1a\nWall time: 0.4 seconds\nProcess exited with code {status}\nOutput:\n{output}"


def running(output, session=7):
    return f"Chunk ID: 1a\nWall time: 10.0 seconds\nProcess running with session ID {session}\nOutput:\n{output}"


def _change(file, old, new):
    text = file.read_text() if file.exists() else ""
    assert old in text
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(text.replace(old, new, 1))


def judged(repo, agent):
    """The verdict and finding codes of its one claim about tests, from its transcript alone."""
    found = repo.cockpit("claims", agent.file.path, "--json").json
    [verdict] = [claim["verdict"] for claim in found["claims"] if claim["kind"] == "test"]
    return " ".join([verdict, *(finding["code"] for finding in found["findings"])])
