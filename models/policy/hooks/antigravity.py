"""Antigravity's hook input and output. Its input does not name the event, so the fields tell it."""

from functools import partial
from typing import Any

from .calls import Answer, HookCall, HookReport, Write, replaced, required


def read_call(event: Any) -> HookCall:
    if isinstance(event, dict) and "terminationReason" in event:
        # Stop carries neither the agent's name nor its message, so there is nothing to check.
        return HookCall("", stopping=True)
    tool_call = required(event, "toolCall", dict)
    tool, given = required(tool_call, "name"), tool_call.get("args")
    folder = str(required(event, "workspacePaths", list)[0]) if event.get("workspacePaths") else ""
    if tool == "run_command":
        script = required(given, "CommandLine")
        return HookCall(str(tool_call["args"].get("Cwd") or folder), script=script, workspace=folder)
    if tool == "write_to_file":
        content = required(given, "CodeContent")
        return HookCall(folder, writes=[Write(required(given, "TargetFile"), lambda _: content)])
    if tool in ("replace_file_content", "multi_replace_file_content"):
        chunks = [given] if tool == "replace_file_content" else required(given, "ReplacementChunks", list)
        return HookCall(folder, writes=[Write(required(given, "TargetFile"), partial(_edited, chunks))])
    if tool == "send_message":
        report = HookReport(required(given, "Message"), "")
        # A message with no verdict is allowed even while the registry is broken.
        return HookCall(folder, report=report if report.is_due(agents=()) else None)
    return HookCall(folder)


def _first_line(chunk: Any) -> int:
    line = chunk.get("StartLine") if isinstance(chunk, dict) else None
    return line if isinstance(line, int) else 1


def _edited(chunks: list[Any], text: str) -> str:
    # From the bottom up, so that each chunk's line still holds.
    for chunk in sorted(chunks, key=_first_line, reverse=True):
        old, new = required(chunk, "TargetContent"), required(chunk, "ReplacementContent")
        text = replaced(text, old, new, everywhere=bool(chunk.get("AllowMultiple")), first_line=_first_line(chunk))
    return text


def answer(call: HookCall | None, objection: str) -> Answer:
    """The hook's output. A decision is required, so with no objection it is `ask`, which keeps the user's own rules."""
    if call and call.stopping:
        return Answer({"decision": "stop"})
    return Answer({"decision": "deny", "reason": objection} if objection else {"decision": "ask"})
