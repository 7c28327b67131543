"""Reads what Codex's agents do from their lines. A call may be logged twice: as a response item, and as an event."""

import posixpath
import re
import shlex
from typing import Any
from urllib.parse import unquote

from msgspec.structs import replace

from ..runners.pasted import PASTED, tells_of_a_pass
from ..wording import digest
from .codex import Rollout
from .codex_lines import table_of, value_of
from .lines import tool_line
from .patches import patch_parts
from .prompts import prompt_of
from .recorder import COMPACTED, Recorder, remember, result_of, title_of, todos_in
from .records import Agent, Batch, EditKind, Exit, Origin, Result, ToolUseKind, gap

_TOOL_CALLS = ("function_call", "custom_tool_call", "local_shell_call", "web_search_call")
_SHELL_TOOLS = ("exec_command", "shell_command", "shell", "local_shell", "container.exec")
_ENDINGS = ("task_complete", "turn_complete", "turn_aborted", "shutdown_complete")
_CHANGES = {"add": EditKind.CREATED, "delete": EditKind.DELETED}
_HEADER_END = re.compile(r"^Output:\n?", re.MULTILINE)
_EXITED = re.compile(r"^(?:Process exited with code|Exit code:) (-?\d{1,9})$", re.MULTILINE)
_RUNNING = re.compile(r"^Process running with session ID (\d{1,12})$", re.MULTILINE)
_REFUSED = re.compile(r"(?i).{0,300}\b(?:rejected|declined|denied|not approved|aborted by user|blocked)\b")
# Text that Codex itself writes as a user message.
_NOT_TYPED = ("<", "# AGENTS.md")
_MOST_RUNNING, _KEPT_OUTPUT = 8, 2**14


def _text(value: object) -> str:
    """The text of a string, or of a list of text items."""
    if isinstance(value, list):
        return "\n".join(text for each in value if isinstance(text := table_of(each).get("text"), str))
    return value if isinstance(value, str) else ""


def _script(command: object) -> str:
    if not isinstance(command, list):
        return _text(command)
    words = [str(word) for word in command]
    if len(words) == 3 and re.fullmatch(r"-[a-z]*c", words[1]) and words[0].endswith("sh"):
        return words[2]
    return f"apply_patch <<'PATCH'\n{words[-1]}\nPATCH" if words[:1] == ["apply_patch"] else shlex.join(words)


def _sides(lines: list[str]) -> list[tuple[str, str]]:
    old, new = ("\n".join(line[1:] for line in lines if line[:1] == sign and line[:3] != sign * 3) for sign in "-+")
    return [(old, new)]


def _answer(output: str) -> tuple[Exit, str, str]:
    """A tool's exit, its session if it still runs, and its text. Only the header counts: the text can imitate it."""
    wrapped = table_of(value_of(output.encode())) if output.startswith("{") else {}
    if isinstance(code := table_of(wrapped.get("metadata")).get("exit_code"), int):
        return Exit.ERROR if code else Exit.ZERO, "", _text(wrapped.get("output"))
    if not (end := _HEADER_END.search(output[:500])):
        return Exit.DENIED if _REFUSED.match(output) else Exit.UNSTATED, "", output
    header, text = output[: end.start()], output[end.end() :]
    if exited := _EXITED.search(header):
        return Exit.ERROR if int(exited[1]) else Exit.ZERO, "", text
    running = _RUNNING.search(header)
    return (Exit.UNKNOWN, running[1], text) if running else (Exit.UNSTATED, "", text)


def observe(raw: bytes, origin: Origin, agent: Agent, rollout: Rollout, batch: Batch) -> None:
    line = table_of(value_of(raw))
    _Reader(origin, agent, rollout, batch).read(_text(line.get("type")), table_of(line.get("payload")))
    rollout.turn = batch.turns[agent.id] = replace(rollout.turn, at=origin.at or rollout.turn.at)


class _Reader:
    def __init__(self, origin: Origin, agent: Agent, rollout: Rollout, batch: Batch) -> None:
        self._origin, self._agent, self._rollout, self._batch = origin, agent, rollout, batch
        self._recorder = Recorder(batch, origin)

    def _turn(self, **changes: Any) -> None:
        self._rollout.turn = replace(self._rollout.turn, **changes)

    def read(self, line_type: str, payload: dict[str, Any]) -> None:
        kind, call = _text(payload.get("type")), _text(payload.get("call_id"))
        if line_type in ("session_meta", "turn_context"):
            branch = _text(table_of(payload.get("git")).get("branch")) or self._rollout.turn.branch
            self._turn(cwd=self._origin.cwd, branch=branch)
            if self._rollout.thread.forked_from:
                self._batch.uses.append(gap("it goes on from another session", self._agent.id))
        elif line_type == "compacted":
            self._batch.uses.append(gap(COMPACTED, self._agent.id))
        elif kind in _TOOL_CALLS:
            self._call(call or _text(payload.get("id")), payload)
        elif kind.endswith("_call_output"):
            self._output(call, _text(payload.get("output")))
        elif kind == "exec_command_end":
            self._execution(call, payload)
        elif kind == "patch_apply_end":
            self._changes(call, payload, failed=payload.get("success") is False)
        elif kind == "item_completed":
            self._item(table_of(payload.get("item")))
        elif kind == "thread_name_updated":
            self._turn(title=title_of(_text(payload.get("thread_name"))) or self._rollout.turn.title)
        else:
            self._agent_text(kind, payload)

    def _agent_text(self, kind: str, payload: dict[str, Any]) -> None:
        role = payload.get("role") if kind == "message" else None
        text = _text(payload.get("message") or payload.get("content"))
        if kind in ("task_started", "turn_started", "user_message") or role == "user":
            self._prompt(text)
        elif kind == "agent_message" or role == "assistant":
            self._said(text, payload.get("phase"))
        elif kind in _ENDINGS:
            self._said(_text(payload.get("last_agent_message")), None)
            self._turn(ended=True, calling=False, asks="", interrupted=kind == "turn_aborted")

    def _prompt(self, text: str) -> None:
        rollout = self._rollout
        if text.lstrip().startswith(_NOT_TYPED):
            return
        self._recorder.add(f"prompt@{self._origin.at}/{rollout.lines}", ToolUseKind.PROMPT)
        if tells_of_a_pass(text):
            self._recorder.add(f"pasted@{self._origin.at}/{rollout.lines}", ToolUseKind.GAP, PASTED)
        self._turn(ended=False, said=0, interrupted=False, title=rollout.turn.title or title_of(text))
        rollout.last_said = ""
        # With no ordinal to go by, a fork's first message may be its parent's.
        is_own = not rollout.thread.forked_from or rollout.thread.own_from is not None
        if text and is_own and not rollout.prompted:
            self._agent.prompt, rollout.prompted = prompt_of(text), True

    def _said(self, text: str, phase: object) -> None:
        if text and phase != "commentary" and (mark := digest(text.strip())) != self._rollout.last_said:
            self._rollout.last_said = mark
            self._recorder.said(f"said@{self._origin.at}/{self._rollout.lines}", text)
            self._turn(said=len(text), ended=self._rollout.turn.ended or phase == "final_answer")

    def _command(self, call: str, script: str, folder: object) -> None:
        place = unquote(str(folder).removeprefix("file://")) if _text(folder).startswith("file://") else _text(folder)
        cwd = posixpath.normpath(posixpath.join(self._origin.cwd or "", place)) if place else self._origin.cwd
        Recorder(self._batch, replace(self._origin, cwd=cwd)).command(call, script)
        remember(self._rollout.calls, call, ToolUseKind.COMMAND)
        self._rollout.last_said = ""

    def _call(self, call: str, payload: dict[str, Any]) -> None:
        name = _text(payload.get("name")) or payload["type"].removesuffix("_call")
        given = table_of(value_of(_text(payload.get("arguments")).encode()) or payload.get("action"))
        script = _script(given.get("cmd") or given.get("command"))
        asks = "a question" if name == "request_user_input" else ""
        tool = tool_line(name, given or payload.get("input"))
        self._turn(ended=False, said=0, tool=tool, tool_at=self._origin.at, calling=True, asks=asks)
        if name in _SHELL_TOOLS and script:
            self._command(call, script, given.get("workdir") or given.get("working_directory"))
        elif name == "write_stdin":
            remember(self._rollout.polls, call, str(given.get("session_id")))
        elif name == "apply_patch":
            self._patch(call, _text(payload.get("input") or given.get("input")))
        elif name == "update_plan":
            self._turn(todos=todos_in(given.get("plan"), "step"))
        elif name == "spawn_agent":
            self._recorder.add(call, ToolUseKind.SPAWN)
        elif name == "exec":
            remember(self._rollout.calls, call, ToolUseKind.GAP)
        else:
            self._recorder.other_tool(call, name)

    def _patch(self, call: str, patch: str) -> None:
        edits = [(path, part) for part in patch_parts(patch) for path in part.paths]
        for number, (path, part) in enumerate(edits):
            sides = _sides(part.lines) if len(part.paths) == 1 else ()
            self._recorder.edit(f"{call}#{number}", path, EditKind(part.kind), sides)
        remember(self._rollout.calls, call, ToolUseKind.EDIT)

    def _output(self, call: str, output: str) -> None:
        rollout, (ending, session, text) = self._rollout, _answer(output)
        kind, polled = rollout.calls.get(call), rollout.polls.pop(call, "")
        self._turn(calling=False, asks="")
        if kind is ToolUseKind.GAP and not rollout.has_items:
            self._recorder.add(call, ToolUseKind.GAP, "it ran code whose commands this rollout does not record")
        elif kind is ToolUseKind.EDIT and ending is not Exit.ZERO and not text.startswith(("Success", "Done")):
            self._batch.add_result(call, Result(Exit.DENIED))
        elif kind is ToolUseKind.COMMAND or polled in rollout.running:
            command, before = rollout.running.pop(polled, (call, ""))
            if session:
                # A summary may straddle two polls, so the output is read once it is all there.
                remember(rollout.running, session, (command, (before + text)[-_KEPT_OUTPUT:]), _MOST_RUNNING)
                self._batch.add_result(command, Result(Exit.UNKNOWN, sources=(call,)))
            else:
                ending = Exit.UNKNOWN if polled and ending is Exit.DENIED else ending
                self._batch.add_result(command, result_of(ending, before + text, call))

    def _execution(self, call: str, told: dict[str, Any]) -> None:
        """Records a command that has ended, with all its output."""
        rollout, process = self._rollout, str(told.get("process_id"))
        if call in rollout.polls or (process in rollout.running and call not in rollout.calls):
            call = rollout.running.get(rollout.polls.get(call, process), (call, ""))[0]
        if call not in rollout.calls:
            self._command(call, _script(told.get("command")), told.get("cwd"))
        code, status = told.get("exit_code"), _text(told.get("status"))
        ending = {"declined": Exit.DENIED, "failed": Exit.ERROR, "completed": Exit.UNSTATED}.get(status, Exit.UNKNOWN)
        if isinstance(code, int) and ending is not Exit.DENIED:
            ending = Exit.ERROR if code else Exit.ZERO
        output = _text(told.get("aggregated_output")) or f"{_text(told.get('stdout'))}\n{_text(told.get('stderr'))}"
        self._batch.add_result(call, result_of(ending, output, call))

    def _changes(self, call: str, told: dict[str, Any], *, failed: bool) -> None:
        if failed or told.get("status") in ("failed", "declined"):
            self._batch.add_result(call, Result(Exit.DENIED))
        elif call not in self._rollout.calls:
            for number, (path, change) in enumerate(table_of(told.get("changes")).items()):
                own = table_of(change)
                kind = _CHANGES.get(_text(own.get("type")), EditKind.CHANGED)
                self._recorder.edit(f"{call}#{number}", path, kind, _sides(_text(own.get("unified_diff")).split("\n")))
                if moved := _text(own.get("move_path")):
                    self._recorder.edit(f"{call}#{number}+", moved, EditKind.CREATED)

    def _item(self, item: dict[str, Any]) -> None:
        kind, call = item.get("type"), _text(item.get("id")) or f"item/{self._rollout.lines}"
        # Every mode keeps plans and sleeps.
        self._rollout.has_items |= kind in ("CommandExecution", "FileChange", "UserMessage", "AgentMessage")
        if kind == "CommandExecution":
            self._execution(call, item)
        elif kind == "FileChange":
            self._changes(call, item, failed=False)
        elif kind == "AgentMessage":
            self._said(_text(item.get("content")), item.get("phase"))
        elif kind == "UserMessage":
            self._prompt(_text(item.get("content")))
        elif kind == "CollabAgentToolCall" and item.get("tool") == "spawn_agent":
            self._recorder.add(call, ToolUseKind.SPAWN)
