"""Writes the transcripts that Claude Code would: a main session, and a file for each agent that it dispatches."""

import json
import re
from collections.abc import Mapping
from datetime import UTC, datetime

from .repository import DemoRepository

_MODELS = {"strong": "claude-opus-4-5", "standard": "claude-sonnet-4-5", "fast": "claude-haiku-4-5"}


def stamp(stage: DemoRepository, number: int) -> str:
    """A transcript timestamp. `number` is added as a tiny offset, to order lines written at one instant."""
    moment = datetime.fromtimestamp(stage.now + number / 100_000, UTC)
    return moment.isoformat(timespec="microseconds").replace("+00:00", "Z")


class DemoTranscript:
    """One demo agent's transcript. Its methods append prompts, replies and tool calls."""

    def __init__(self, session: "DemoSession", path: str, agent: str | None, tier: str) -> None:
        self._model = _MODELS[tier]
        self._session, self._path, self._agent = session, path, agent

    def _line(self, kind: str, message: dict[str, object], **more: object) -> None:
        stage, number = self._session.stage, next(self._session.numbers)
        line = {
            "type": kind,
            "uuid": f"line-{number}",
            "timestamp": stamp(stage, number),
            "sessionId": self._session.id,
            "cwd": str(self._session.folder),
            "gitBranch": self._session.branch,
            "isSidechain": self._agent is not None,
            **({"agentId": self._agent} if self._agent else {}),
            "message": {"role": kind, **message},
            **more,
        }
        stage.append(self._path, json.dumps(line) + "\n")

    def hears(self, prompt: str) -> None:
        self._line("user", {"content": prompt})

    def _call(self, block: dict[str, object], cache_read: int) -> None:
        number = next(self._session.numbers)
        usage = {
            "input_tokens": 4,
            "output_tokens": 200 + number % 7 * 90,
            "cache_creation_input_tokens": 900 + number % 5 * 400,
            "cache_read_input_tokens": cache_read,
        }
        message = {"id": f"msg_demo{number:016}", "model": self._model, "content": [block], "usage": usage}
        message["stop_reason"] = "tool_use" if block["type"] == "tool_use" else "end_turn"
        self._line("assistant", dict(message), requestId=f"req_demo{number:016}")

    def says(self, text: str, cache_read: int = 60_000) -> None:
        self._call({"type": "text", "text": text}, cache_read)

    def uses(
        self,
        tool: str,
        given: Mapping[str, object],
        result: str | None = "ok",
        *,
        failed: bool = False,
        cache_read: int = 60_000,
    ) -> str:
        """One tool call, and its result unless it is still running. Returns the call's id."""
        call = f"toolu_demo{next(self._session.numbers):016}"
        self._call({"type": "tool_use", "id": call, "name": tool, "input": given}, cache_read)
        if result is not None:
            self._line(
                "user",
                {"content": [{"type": "tool_result", "tool_use_id": call, "content": result, "is_error": failed}]},
            )
        return call

    def reads(self, path: str) -> None:
        file = self._session.folder / path
        self.uses("Read", {"file_path": str(file)}, self._session.stage.read(str(file)))

    def writes(self, path: str, text: str) -> None:
        stage, file = self._session.stage, str(self._session.folder / path)
        stage.write(file, text)
        self.uses("Write", {"file_path": file, "content": stage.read(file)}, f"File created successfully at: {path}")

    def edits(self, path: str, old: str, new: str) -> None:
        file = str(self._session.folder / path)
        self._session.stage.replace(file, old, new)
        given = {"file_path": file, "old_string": old, "new_string": new}
        self.uses("Edit", given, f"The file {path} has been updated.")


class DemoSession:
    """A demo Claude Code session: `lead` is its own transcript, and `dispatch` starts a subagent."""

    def __init__(self, stage: DemoRepository, session_id: str = "", worktree: str = "", branch: str = "main") -> None:
        self.stage, self.numbers = stage, stage.numbers
        self.id = session_id or f"{next(self.numbers):08x}-0000-4000-8000-000000000000"
        self.folder, self.branch = stage.root / worktree, branch
        projects = stage.locations.claude[0].relative_to(stage.root) / "projects"
        self._folder = f"{projects}/{re.sub('[^A-Za-z0-9]', '-', str(self.folder))[:200]}/{self.id}"
        self.lead = DemoTranscript(self, f"{self._folder}.jsonl", None, "strong")

    def dispatch(self, name: str, prompt: str, tier: str = "standard") -> DemoTranscript:
        given = {"name": name, "description": name, "subagent_type": "general-purpose", "prompt": prompt}
        call, agent = self.lead.uses("Agent", given, None, cache_read=140_000), f"a{next(self.numbers):016x}"
        path = f"{self._folder}/subagents/agent-{agent}"
        self.stage.write(
            f"{path}.meta.json", json.dumps({"agentType": "general-purpose", "name": name, "toolUseId": call})
        )
        transcript = DemoTranscript(self, f"{path}.jsonl", agent, tier)
        transcript.hears(prompt)
        return transcript
