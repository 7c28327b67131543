"""Reads what Claude Code's agents do from their lines. Token counting skips this module."""

import re
from typing import Any

from msgspec.structs import replace

from ..runners.pasted import PASTED, tells_of_a_pass
from .claude import Context, ParsedLine
from .claude_results import note_notices, note_result
from .codex_lines import table_of
from .lines import (
    SPAWNING_TOOLS,
    SYNTHETIC_MODEL,
    Block,
    ToolResult,
    blocks_of,
    sent_by,
    text_of,
    tool_line,
)
from .links import is_dispatch
from .recorder import COMPACTED, Recorder, remember, result_of, title_of, todos_in
from .records import Batch, EditKind, Exit, Todo, ToolUseKind, Turn, gap, idle_key
from .remarks import latest, remarks_in, typed_in

_SHELL_TOOLS = ("Bash", "PowerShell", "Monitor")
_EDITING_TOOLS = ("Edit", "Write", "MultiEdit", "NotebookEdit")
_SIGNS_OF_AN_ENDING = (b"task-notification", b"idle_notification")
_NOTIFICATION = re.compile(r"<task-id>([^<]+)</task-id>.{0,2000}?<status>(?:completed|failed|killed|stopped)<", re.S)
_IDLE = re.compile(r'"type":\s*"idle_notification",\s*"from":\s*"([^"]+)"')
_OWN_COMMAND = re.compile(r"<bash-input>(.*)</bash-input>", re.DOTALL)
_CREATED_TASK = re.compile(r"Task #(\w{1,20}) created[^:]{0,40}: (.*)")
_OUTPUT_FILE = re.compile(r"/(?:tasks|tool-results)/([\w-]{1,80})\.(?:output|txt)\b")


def observe(said: ParsedLine, context: Context, batch: Batch) -> None:
    blocks, before = blocks_of(said.message), context.turns.get(said.agent.id, Turn())
    line, at = said.line, said.origin.at or before.at
    turn = replace(before, at=at, cwd=said.origin.cwd, branch=_text(line.git_branch) or before.branch)
    if line.type in ("assistant", "user"):
        if not is_dispatch(said.agent) and (remarks := remarks_in(said, blocks, context.awaited)):
            batch.remarks[said.agent.id] = latest([*batch.remarks.get(said.agent.id, ()), *remarks])
        read = _read_answer if line.type == "assistant" else _read_hearing
        turn = read(said, blocks, turn, context, batch)
    else:
        turn = _read_note(said, turn, context, batch)
    batch.turns[said.agent.id] = turn
    remember(context.turns, said.agent.id, turn)


def _text(value: object) -> str:
    return value if isinstance(value, str) else ""


def _key(said: ParsedLine) -> str:
    return said.line.uuid or f"{said.line.type}@{said.origin.at}/{len(said.raw)}"


def _read_note(said: ParsedLine, turn: Turn, context: Context, batch: Batch) -> Turn:
    """Updates the turn from a line that Claude Code itself wrote."""
    line = said.line
    if title := title_of(_text(line.custom_title)):
        return replace(turn, title=title, named=True)
    if title := title_of(_text(line.ai_title)):
        return turn if turn.named else replace(turn, title=title)
    if line.subtype == "compact_boundary":
        batch.uses.append(gap(COMPACTED, said.agent.id))
    elif line.subtype == "turn_duration":
        return replace(turn, ended=True)
    elif line.type in ("attachment", "queue-operation"):
        _note_notices(said, line.notice, context, batch)
    return turn


def _note_notices(said: ParsedLine, text: str, context: Context, batch: Batch) -> None:
    note_notices(text, _key(said), context, batch)
    if said.origin.at is not None:
        keys = [*_NOTIFICATION.findall(text), *map(idle_key, _IDLE.findall(text))]
        batch.endings.update(dict.fromkeys(keys, said.origin.at))


def _note_endings(said: ParsedLine, blocks: list[Block], context: Context, batch: Batch) -> None:
    """Records that a dispatch stopped, from its parent's line: a result, an error or a notice."""
    result, keys = said.line.tool_use_result, []
    if isinstance(result, ToolResult):
        if result.status == "completed" and isinstance(result.agent_id, str):
            keys = [result.agent_id]
    elif isinstance(result, str):
        keys = [block.tool_use_id for block in blocks if block.is_error and block.tool_use_id]
    elif any(sign in said.raw for sign in _SIGNS_OF_AN_ENDING):
        _note_notices(said, text_of(blocks), context, batch)
    if said.origin.at is not None:
        batch.endings.update(dict.fromkeys(keys, said.origin.at))


def _read_answer(said: ParsedLine, blocks: list[Block], turn: Turn, context: Context, batch: Batch) -> Turn:
    if said.message.model == SYNTHETIC_MODEL:
        # An error from the API, after which nothing more is tried.
        return replace(turn, ended=True, interrupted=turn.interrupted or not turn.ended)
    recorder, text = Recorder(batch, said.origin, said.call), text_of(blocks)
    uses = [block for block in blocks if block.type == "tool_use"]
    recorder.said(_key(said), text)
    for block in uses:
        if block.id and isinstance(block.input, dict):
            _note_call(recorder, block.id, block.name or "", block.input, context)
            turn = _planned(turn, block.name, block.input)
        if (reply := sent_by(block)) is not None:
            recorder.said(block.id or _key(said), reply * is_dispatch(said.agent))
            turn = replace(turn, sent=len(reply))
    if uses:
        last = uses[-1]
        turn = replace(turn, tool=tool_line(last.name or "tool", last.input), tool_at=said.origin.at, said=0)
        handed_back = last.name == "SubagentHandback"
        return replace(turn, ended=handed_back, calling=not handed_back, asks=_question(last), interrupted=False)
    stopped = said.message.stop_reason in ("end_turn", "stop_sequence", "refusal")
    return replace(turn, said=turn.said + len(text), ended=turn.ended or stopped, calling=turn.calling and not stopped)


def _note_call(recorder: Recorder, tool_use: str, name: str, given: dict[str, Any], context: Context) -> None:
    command, path = _text(given.get("command")), _text(given.get("file_path") or given.get("notebook_path"))
    # A call that fetches the output of an earlier command.
    read = _OUTPUT_FILE.search(command or path)
    if earlier := context.outputs.get(read[1] if read else _text(given.get("task_id") or given.get("bash_id"))):
        remember(context.outputs, f"read by {tool_use}", earlier)
    if command and (name in _SHELL_TOOLS or name.startswith("mcp__")):
        recorder.command(tool_use, command)
        detached = name == "Monitor" or given.get("run_in_background") in (True, "true")
        remember(context.awaited, tool_use, ToolUseKind.BACKGROUND if detached else ToolUseKind.COMMAND)
    elif path and name in _EDITING_TOOLS:
        parts = given["edits"] if isinstance(given.get("edits"), list) else [given]
        pairs = [(_text(p["old_string"]), _text(p.get("new_string"))) for p in parts if "old_string" in table_of(p)]
        kind = EditKind.WRITTEN if name == "Write" else EditKind.CHANGED
        recorder.edit(tool_use, path, kind, pairs, _text(given.get("content")))
        remember(context.awaited, tool_use, ToolUseKind.EDIT)
    elif name in SPAWNING_TOOLS:
        recorder.add(tool_use, ToolUseKind.SPAWN)
        remember(context.awaited, tool_use, ToolUseKind.SPAWN)
    elif name.startswith("mcp__") or name in ("Workflow", "REPL"):
        recorder.other_tool(tool_use, name.replace("Workflow", "Workflow run"))
    elif name in ("Read", "Grep", "Glob", "WebFetch", "WebSearch"):
        recorder.add(tool_use, ToolUseKind.LOOK)


def _planned(turn: Turn, tool: str | None, given: dict[str, Any]) -> Turn:
    if tool == "TodoWrite":
        return replace(turn, todos=todos_in(given.get("todos"), "content"))
    if tool == "TaskUpdate" and (status := _text(given.get("status"))):
        todos = (replace(each, status=status) if each.id == str(given.get("taskId")) else each for each in turn.todos)
        return replace(turn, todos=tuple(each for each in todos if each.status != "deleted"))
    return turn


def _question(call: Block) -> str:
    if call.name == "AskUserQuestion":
        asked = table_of(call.input).get("questions")
        first = table_of(asked[0] if asked and isinstance(asked, list) else call.input)
        return title_of(_text(first.get("question"))) or "a question"
    return "approve its plan?" if call.name == "ExitPlanMode" else ""


def _read_hearing(said: ParsedLine, blocks: list[Block], turn: Turn, context: Context, batch: Batch) -> Turn:
    _note_endings(said, blocks, context, batch)
    results, text = [block for block in blocks if block.type == "tool_result"], text_of(blocks).strip()
    for block in results:
        note_result(block, said.line.tool_use_result, context, batch)
        if b"Task #" in said.raw and (made := _CREATED_TASK.match(text_of(blocks_of(block)))):
            turn = replace(turn, todos=(*turn.todos[-99:], Todo(made[1], title_of(made[2]), "pending")))
    turn = replace(turn, calling=False, asks="")
    if text.startswith("[Request interrupted"):
        return replace(turn, ended=True, interrupted=True)
    return turn if results else _read_prompt(said, text, turn, context, batch)


def _read_prompt(said: ParsedLine, text: str, turn: Turn, context: Context, batch: Batch) -> Turn:
    recorder, key = Recorder(batch, said.origin), _key(said)
    if said.line.is_compact_summary or text.startswith("This session is being continued"):
        batch.uses.append(gap(COMPACTED, said.agent.id))
        return turn
    # What the person runs with `!`, and Claude Code's own commands, start no turn.
    if own := _OWN_COMMAND.match(text):
        recorder.add(f"prompt {key}", ToolUseKind.PROMPT)
        recorder.command(key, own[1])
        remember(context.outputs, "typed command", key)
    elif text.startswith("<bash-std") and (command := context.outputs.pop("typed command", None)):
        batch.add_result(command, result_of(Exit.UNSTATED, re.sub(r"</?bash-std\w+>", "\n", text), key))
    elif not text.startswith(("<local-command-", "<command-name>", "Caveat:")):
        recorder.add(key, ToolUseKind.PROMPT)
        if not is_dispatch(said.agent) and tells_of_a_pass(text):
            recorder.add(f"pasted {key}", ToolUseKind.GAP, PASTED)
        turn = replace(turn, ended=False, said=0, interrupted=False)
        return turn if turn.title else replace(turn, title=title_of(typed_in(said, text)))
    return turn
