"""What became of Claude Code's tool calls: at once, or later, for a command that went to the background."""

import re

from msgspec.structs import replace

from ..runners.summary import Status
from .claude import Context
from .lines import Block, ToolResult, blocks_of, text_of
from .recorder import remember, result_of
from .records import Batch, Exit, Result, ToolUseKind

_EXIT_CODE = re.compile(r"(?:Error: )?Exit code:? (-?\d{1,9})\b")
_DENIAL = re.compile(
    r"<tool_use_error>|.{0,200}(?:\b(?:denied|blocked|rejected|approval|PreToolUse)\b|requested permission|"
    r"want to (?:proceed|take)|Request interrupted)",
    re.IGNORECASE,
)
_BACKGROUND = re.compile(r"Command .{0,120}\bbackground(?:ed)?\b.{0,40}\bID\b")
_TASK_ID = re.compile(r"\b(?:ID:?|task) ([\w-]{1,80})")
_MOVED = re.compile(r"\s*(?:<persisted-output>|Output too large)")
_SAVED_AS = re.compile(r"saved to:? \S*?([\w-]{1,80})\.\w+")
_NOTICE = re.compile(r"<task-notification>(.*?)(?:</task-notification>|\Z)", re.DOTALL)
_ENDED_WITH = re.compile(r"\bexit(?: code)? (-?\d{1,9})\)?[^\"]{0,80}$")
# What the Read tool puts before each line.
_LINE_NUMBER = re.compile(r"^ {0,8}\d{1,9}[→\t]", re.MULTILINE)


def _tag(name: str, text: str) -> str:
    return text.partition(f"<{name}>")[2].partition(f"</{name}>")[0].strip()


def _exit_of(status: str, code: str) -> Exit:
    if code.lstrip("-").isdigit():
        return Exit.ERROR if code.strip("-0") else Exit.ZERO
    return {"completed": Exit.UNSTATED, "failed": Exit.ERROR}.get(status, Exit.UNKNOWN)


def note_notices(text: str, source: str, context: Context, batch: Batch) -> None:
    """Records the notices in a text: the end of a background command, or what a monitor has printed."""
    for notice in _NOTICE.findall(text):
        tool_use = context.outputs.get(_tag("task-id", notice)) or _tag("tool-use-id", notice)
        code = _ENDED_WITH.search(_tag("summary", notice)[-200:])
        if tool_use in context.outputs.values():
            ending = _exit_of(_tag("status", notice), code[1] if code else "")
            batch.add_result(tool_use, result_of(ending, _tag("event", notice), source))


def note_result(block: Block, details: object, context: Context, batch: Batch) -> None:
    tool_use = block.tool_use_id or ""
    kind, earlier = context.awaited.pop(tool_use, None), context.outputs.pop(f"read by {tool_use}", None)
    if earlier and not block.is_error:
        output = _LINE_NUMBER.sub("", text_of(blocks_of(block)))
        ending = _exit_of(_tag("status", output[:500]), _tag("exit_code", output[:500]))
        batch.add_result(earlier, result_of(ending, re.sub(r"</?(?:output|stdout|stderr)>", "\n", output), tool_use))
    if kind in (ToolUseKind.COMMAND, ToolUseKind.BACKGROUND):
        told = details if isinstance(details, ToolResult) else ToolResult()
        batch.add_result(tool_use, _command_result(block, told, context, detached=kind is ToolUseKind.BACKGROUND))
    elif kind and block.is_error:
        batch.add_result(tool_use, Result(Exit.DENIED))


def _command_result(block: Block, told: ToolResult, context: Context, *, detached: bool) -> Result:
    tool_use, output = block.tool_use_id or "", text_of(blocks_of(block))
    task = told.background_task_id or told.task_id
    if (detached and not block.is_error) or task or _BACKGROUND.match(output):
        named = _TASK_ID.search(output[:500])
        remember(context.outputs, str(task or (named[1] if named else tool_use)), tool_use)
        return Result(Exit.UNKNOWN)
    code = _EXIT_CODE.match(output)
    failed = block.is_error or told.interrupted is True or (code is not None and int(code[1]) != 0)
    result = result_of(Exit.ERROR if failed else Exit.ZERO, output, tool_use)
    if block.is_error and not code and not result.summaries and _DENIAL.match(output):
        return Result(Exit.DENIED, sources=result.sources)
    if _MOVED.match(output):
        if saved := _SAVED_AS.search(output[:1000]):
            remember(context.outputs, saved[1], tool_use)
        # Only its start is there, so what passed so far says nothing of the rest.
        return replace(result, moved=True, summaries=tuple(s for s in result.summaries if s.status is Status.FAILED))
    return result
