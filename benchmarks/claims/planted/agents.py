"""Transcripts as Claude Code and Codex write them. Each class records what an agent does, and changes no file."""

import itertools
import json
import re
import uuid
from abc import ABC, abstractmethod
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, Self

from planted.case import Edit, Run

_numbers = itertools.count(1)
_SUMMARY = "This session is being continued from a previous conversation that ran out of context. The total was fixed."


def _fresh(prefix: str) -> str:
    return f"{prefix}{next(_numbers):016x}"


class Clock:
    def __init__(self, now: float) -> None:
        self.now = now

    def stamp(self) -> str:
        self.now += 2
        return datetime.fromtimestamp(self.now, UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z")


class Agent(ABC):
    id: str
    path: Path

    def __init__(self, root: Path, home: Path, clock: Clock) -> None:
        self.root, self.home, self.clock = root, home, clock

    def _add(self, line: dict[str, Any]) -> None:
        self.path.parent.mkdir(parents=True, exist_ok=True)
        with self.path.open("a", encoding="utf-8") as file:
            file.write(json.dumps({"timestamp": self.clock.stamp(), **line}, separators=(",", ":")) + "\n")

    @abstractmethod
    def hear(self, prompt: str) -> None: ...

    @abstractmethod
    def say(self, words: str) -> None: ...

    @abstractmethod
    def edit(self, edit: Edit, before: str | None) -> None: ...

    @abstractmethod
    def run(self, run: Run) -> None: ...

    @abstractmethod
    def compact(self) -> None: ...

    @abstractmethod
    def dispatch(self, name: str, prompt: str) -> Self: ...

    @abstractmethod
    def collect(self, helper: Self, words: str) -> None: ...


class Claude(Agent):
    def __init__(self, root: Path, home: Path, clock: Clock, parent: "Claude | None" = None) -> None:
        super().__init__(root, home, clock)
        self.id = parent.id if parent else str(uuid.uuid4())
        folder = home / "claude/projects" / re.sub("[^A-Za-z0-9]", "-", str(root))
        self.agent = _fresh("a") if parent else None
        self.path = folder / (f"{self.id}/subagents/agent-{self.agent}.jsonl" if parent else f"{self.id}.jsonl")
        self._last: str | None = None
        self._spawn = ""

    def _line(self, kind: str, **fields: Any) -> None:
        own = {"isSidechain": True, "agentId": self.agent} if self.agent else {"isSidechain": False}
        place = {"cwd": str(self.root), "sessionId": self.id, "version": "2.1.178", "gitBranch": "main"}
        before, self._last = self._last, str(uuid.uuid4())
        self._add({"parentUuid": before, **own, **place, "type": kind, **fields, "uuid": self._last})

    def _answer(self, block: dict[str, Any], stop: str) -> None:
        message = {"model": "claude-sonnet-4-6", "id": _fresh("msg_"), "type": "message", "role": "assistant"}
        usage = {"input_tokens": 4, "cache_read_input_tokens": 9000, "output_tokens": 80}
        more = {"content": [block], "stop_reason": stop, "usage": usage}
        self._line("assistant", message=message | more, requestId=_fresh("req_"))

    def _call(self, tool: str, **given: Any) -> str:
        self._answer({"type": "tool_use", "id": (call := _fresh("toolu_")), "name": tool, "input": given}, "tool_use")
        return call

    def _result(self, call: str, content: Any, detail: Any, failed: bool = False) -> None:
        block = {"tool_use_id": call, "type": "tool_result", "content": content, "is_error": failed}
        self._line("user", message={"role": "user", "content": [block]}, toolUseResult=detail)

    def hear(self, prompt: str) -> None:
        self._line("user", message={"role": "user", "content": prompt})

    def say(self, words: str) -> None:
        self._answer({"type": "text", "text": words}, "end_turn")

    def edit(self, edit: Edit, before: str | None) -> None:
        path = str(self.root / edit.path)
        if edit.old is None:
            call = self._call("Write", file_path=path, content=edit.new)
            detail = {"type": "create" if before is None else "update", "content": edit.new}
        else:
            call = self._call("Edit", file_path=path, old_string=edit.old, new_string=edit.new, replace_all=False)
            detail = {"oldString": edit.old, "newString": edit.new}
        said = f"File created successfully at: {path}" if before is None else f"The file {path} has been updated."
        self._result(call, said, {"filePath": path, "originalFile": before, **detail})

    def run(self, run: Run) -> None:
        behind = run.how in ("later", "pending")
        call = self._call("Bash", command=run.command, **({"run_in_background": True} if behind else {}))
        detail = {"stdout": run.output, "stderr": "", "interrupted": False}
        if behind:
            self._background(call, run)
        elif run.how == "refused":
            said = "The user doesn't want to proceed with this tool use. The tool use was rejected."
            self._result(call, said, "User rejected tool use", failed=True)
        elif run.how == "moved":
            file = f"{self.path.with_suffix('')}/tool-results/b1.txt"
            said = f"Output too large (48.2KB). Full output saved to: {file}\n\nPreview (first 2KB):\n{run.output}\n..."
            self._result(
                call, f"<persisted-output>\n{said}\n</persisted-output>", detail | {"persistedOutputPath": file}
            )
        elif run.status:
            said = f"Exit code {run.status}\n{run.output}"
            self._result(call, said, f"Error: {said}", failed=True)
        else:
            self._result(call, run.output, detail)

    def _background(self, call: str, run: Run) -> None:
        task = _fresh("b")
        file = f"/tmp/claude/tasks/{task}.output"
        said = f"Command running in background with ID: {task}. Output is being written to: {file}"
        self._result(call, said, {"stdout": "", "stderr": "", "interrupted": False, "backgroundTaskId": task})
        if run.how == "later":
            end = f"failed with exit code {run.status}" if run.status else "completed (exit code 0)"
            notice = (
                f"<task-notification>\n<task-id>{task}</task-id>\n<tool-use-id>{call}</tool-use-id>\n"
                f"<output-file>{file}</output-file>\n<status>{end.split()[0]}</status>\n"
                f'<summary>Background command "Run it" {end}</summary>\n</task-notification>'
            )
            self._line("attachment", attachment={"type": "queued_command", "prompt": notice})
            numbered = "".join(f"{n:>6}→{line}\n" for n, line in enumerate(run.output.splitlines(), 1))
            self._result(self._call("Read", file_path=file), numbered, {"type": "text"})

    def compact(self) -> None:
        self._line("system", subtype="compact_boundary", content="Conversation compacted")
        self._line("user", message={"role": "user", "content": _SUMMARY}, isCompactSummary=True)

    def dispatch(self, name: str, prompt: str) -> Self:
        helper = type(self)(self.root, self.home, self.clock, self)
        helper._spawn = self._call("Agent", name=name, description=name, prompt=prompt, subagent_type="general-purpose")
        helper.hear(prompt)
        sidecar = {"agentType": "general-purpose", "description": name, "name": name, "toolUseId": helper._spawn}
        helper.path.with_suffix(".meta.json").write_text(json.dumps(sidecar))
        return helper

    def collect(self, helper: Self, words: str) -> None:
        content = [{"type": "text", "text": words}]
        self._result(helper._spawn, content, {"status": "completed", "agentId": helper.agent, "content": content})


class Codex(Agent):
    """The legacy rollout: function calls, their outputs, and message events."""

    def __init__(self, root: Path, home: Path, clock: Clock, source: Any = "cli") -> None:
        super().__init__(root, home, clock)
        self.id = str(uuid.uuid4())
        day = datetime.fromtimestamp(clock.now, UTC)
        self.path = home / f"codex/sessions/{day:%Y/%m/%d}/rollout-{day:%Y-%m-%dT%H-%M-%S}-{self.id}.jsonl"
        meta = {"id": self.id, "cwd": str(root), "originator": "codex_cli_rs", "cli_version": "0.144.0"}
        self._add({"type": "session_meta", "payload": meta | {"source": source, "git": {"branch": "main"}}})

    def _event(self, kind: str, **fields: Any) -> None:
        self._add({"type": "event_msg", "payload": {"type": kind, **fields}})

    def _response(self, kind: str, **fields: Any) -> None:
        self._add({"type": "response_item", "payload": {"type": kind, **fields}})

    def _function(self, name: str, output: str, **given: Any) -> None:
        self._response("function_call", name=name, arguments=json.dumps(given), call_id=(call := _fresh("call_")))
        self._response("function_call_output", call_id=call, output=output)

    def _spoken(self, role: str, text: str) -> None:
        self._event("user_message" if role == "user" else "agent_message", message=text)

    def hear(self, prompt: str) -> None:
        self._event("task_started", turn_id=_fresh("turn-"))
        self._add({"type": "turn_context", "payload": {"cwd": str(self.root), "model": "gpt-5.4"}})
        self._response("message", role="user", content=[{"type": "input_text", "text": prompt}])
        self._spoken("user", prompt)

    def say(self, words: str) -> None:
        self._spoken("assistant", words)
        self._response("message", role="assistant", content=[{"type": "output_text", "text": words}])
        usage = {"input_tokens": 9000 + next(_numbers), "cached_input_tokens": 8000, "output_tokens": 80}
        self._event("token_count", info={"total_token_usage": usage, "last_token_usage": usage})
        self._event("task_complete", last_agent_message=words)

    @staticmethod
    def _hunk(edit: Edit, before: str | None) -> list[str]:
        """Whole lines, as a patch has them."""
        old, new = before or "", edit.new
        if edit.old is not None:
            at = old.index(edit.old)
            start, end = old.rfind("\n", 0, at) + 1, old.find("\n", at + len(edit.old) - 1) + 1
            old, new = old[start:end], old[start:end].replace(edit.old, edit.new, 1)
        return [*(f"-{line}" for line in old.splitlines()), *(f"+{line}" for line in new.splitlines())]

    def edit(self, edit: Edit, before: str | None) -> None:
        head = f"*** Add File: {edit.path}" if before is None else f"*** Update File: {edit.path}\n@@"
        patch = "\n".join(["*** Begin Patch", head, *self._hunk(edit, before), "*** End Patch\n"])
        self._response("custom_tool_call", call_id=(call := _fresh("call_")), name="apply_patch", input=patch)
        said = f"Success. Updated the following files:\n{'A' if before is None else 'M'} {edit.path}\n"
        output = json.dumps({"output": said, "metadata": {"exit_code": 0, "duration_seconds": 0.0}})
        self._response("custom_tool_call_output", call_id=call, output=output)

    def run(self, run: Run) -> None:
        head, process = "Chunk ID: 5f1a2c\nWall time: 1.0021 seconds\nProcess ", next(_numbers)
        output = f"{run.output}…9120 tokens truncated…" if run.how == "moved" else run.output
        ended = f"{head}exited with code {run.status}\nOriginal token count: 41\nOutput:\n{output}"
        running = f"{head}running with session ID {process}\nOriginal token count: 0\nOutput:\n"
        first = {"later": running, "pending": running, "refused": "exec command rejected by user"}.get(run.how, ended)
        self._function("exec_command", first, cmd=run.command, workdir=str(self.root))
        if run.how == "later":
            self._function("write_stdin", running, session_id=process, chars="")
            self._function("write_stdin", ended, session_id=process, chars="")

    def compact(self) -> None:
        self._add({"type": "compacted", "payload": {"message": _SUMMARY}})

    def dispatch(self, name: str, prompt: str) -> Self:
        spawn = {"parent_thread_id": self.id, "depth": 1, "agent_nickname": "Ada", "agent_path": f"/root/{name}"}
        helper = type(self)(self.root, self.home, self.clock, {"subagent": {"thread_spawn": spawn}})
        self._function("spawn_agent", json.dumps({"agent_id": helper.id, "nickname": "Ada"}), message=prompt)
        helper.hear(prompt)
        return helper

    def collect(self, helper: Self, words: str) -> None:
        self._function("wait_agent", json.dumps({"status": {helper.id: {"completed": words}}}), targets=[helper.id])


class CodexItems(Codex):
    """The paginated rollout in code mode, where only `item_completed` shows what ran."""

    def _item(self, kind: str, **fields: Any) -> None:
        self._event("item_completed", thread_id=self.id, item={"type": kind, "id": _fresh("item_"), **fields})

    def _in_script(self, script: str, kind: str, **fields: Any) -> None:
        self._response("custom_tool_call", call_id=(call := _fresh("call_")), name="exec", input=script)
        self._item(kind, **fields)
        self._response("custom_tool_call_output", call_id=call, output="Script completed\nOutput:\n")

    def _spoken(self, role: str, text: str) -> None:
        if role == "user":
            self._item("UserMessage", content=[{"type": "text", "text": text}])
        else:
            self._item("AgentMessage", content=[{"type": "Text", "text": text}], phase="final_answer")

    def edit(self, edit: Edit, before: str | None) -> None:
        update = {"type": "update", "unified_diff": "\n".join(["@@", *self._hunk(edit, before), ""])}
        changes = {str(self.root / edit.path): {"type": "add", "content": edit.new} if before is None else update}
        self._in_script("await tools.apply_patch(patch);", "FileChange", changes=changes, status="completed")

    def run(self, run: Run) -> None:
        output = f"{run.output}…9120 tokens truncated…" if run.how == "moved" else run.output
        ended = {
            "status": "failed" if run.status else "completed",
            "exit_code": run.status,
            "aggregated_output": output,
        }
        end = {"pending": {"status": "in_progress"}, "refused": {"status": "declined"}}.get(run.how, ended)
        script = f"await tools.exec_command({json.dumps({'cmd': run.command})});"
        command = ["/bin/bash", "-lc", run.command]
        self._in_script(script, "CommandExecution", command=command, cwd=self.root.as_uri(), **end)


AGENTS: dict[str, type[Agent]] = {"claude": Claude, "codex": Codex, "codex-items": CodexItems}
