"""An agent that runs the real hook at each step, and obeys its answers as the makers document them."""

import json
import subprocess
import sys
from pathlib import Path

from support.sessions import Codex

PROGRAM = str(Path(sys.executable).with_name("cockpit"))


def run_hook(platform, given):
    return subprocess.run([PROGRAM, "hook", platform], input=given, capture_output=True, check=False)


class Hooked:
    def __init__(self, agent):
        self.agent, self.id, self._sent_back = agent, agent.id, False

    def fire(self, event, **fields):
        """The hook's answer; empty if it has none."""
        common = {"session_id": self.id, "transcript_path": str(self.agent.file.path), "cwd": str(self.agent.root)}
        given = json.dumps(common | {"hook_event_name": event} | fields).encode()
        ran = run_hook("codex" if isinstance(self.agent, Codex) else "claude", given)
        assert (ran.returncode, ran.stderr) == (0, b"")
        return json.loads(ran.stdout or "{}")

    def run(self, command="ls", output="", status=0):
        """What it is told after the call."""
        self.agent.run(command, output, status)
        answer = self.fire("PostToolUse", tool_name="Bash", tool_input={"command": command})
        return answer.get("hookSpecificOutput", {}).get("additionalContext")

    def stop(self, words):
        """Why it is sent back, if it is. The words reach the transcript only after the hook."""
        self.answer = self.fire("Stop", last_assistant_message=words, stop_hook_active=self._sent_back)
        self.agent.say(words)
        self._sent_back = self.answer.get("decision") == "block"
        return self.answer.get("reason")
