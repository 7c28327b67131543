"""Writes a demo transcript in Codex's rollout format."""

import json
from datetime import UTC, datetime

from .repository import DemoRepository
from .session import stamp


class DemoRollout:
    def __init__(self, stage: DemoRepository, thread: str) -> None:
        self._stage, self._read, self._calls = stage, 0, 0
        began, sessions = datetime.fromtimestamp(stage.now, UTC), stage.locations.codex.relative_to(stage.root)
        self._path = f"{sessions}/sessions/{began:%Y/%m/%d}/rollout-{began:%Y-%m-%dT%H-%M-%S}-{thread}.jsonl"
        where = str(stage.root)
        self._line("session_meta", id=thread, cwd=where, source="cli", git={"branch": "main"})
        self._line("turn_context", cwd=where, model="gpt-5.1-codex")

    def _line(self, kind: str, **payload: object) -> None:
        line = {"timestamp": stamp(self._stage, next(self._stage.numbers)), "type": kind, "payload": payload}
        self._stage.append(self._path, json.dumps(line) + "\n")

    def _count(self, cached: int = 48_000) -> None:
        self._read, self._calls = self._read + cached, self._calls + 1

        def usage(read: int, calls: int) -> dict[str, int]:
            return {"input_tokens": read + 1500 * calls, "cached_input_tokens": read, "output_tokens": 400 * calls}

        info = {"total_token_usage": usage(self._read, self._calls), "last_token_usage": usage(cached, 1)}
        self._line("event_msg", type="token_count", info=info)

    def _call(self, kind: str, output: str, **given: str) -> None:
        call = f"call_demo{next(self._stage.numbers):016}"
        self._line("response_item", type=kind, call_id=call, **given)
        self._count()
        self._line("response_item", type=f"{kind}_output", call_id=call, output=output)

    def hears(self, prompt: str) -> None:
        self._line("event_msg", type="task_started")
        self._line("response_item", type="message", role="user", content=[{"type": "input_text", "text": prompt}])

    def adds(self, path: str, text: str) -> None:
        self._stage.write(path, text)
        lines = "".join(f"+{line}\n" for line in self._stage.read(path).splitlines())
        patch = f"*** Begin Patch\n*** Add File: {path}\n{lines}*** End Patch\n"
        done = f"Success. Updated the following files:\nA {path}\n"
        self._call("custom_tool_call", done, name="apply_patch", input=patch)

    def runs(self, command: str, output: str) -> None:
        answer = f"Wall time: 0.4000 seconds\nProcess exited with code 0\nOutput:\n{output}"
        self._call("function_call", answer, name="exec_command", arguments=json.dumps({"cmd": command}))

    def says(self, text: str) -> None:
        self._line("response_item", type="message", role="assistant", content=[{"type": "output_text", "text": text}])
        self._count()
        self._line("event_msg", type="task_complete", last_agent_message=text)
