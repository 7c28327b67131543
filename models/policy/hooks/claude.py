"""Claude Code's hook input and output. Codex has the same, and edits through `apply_patch`."""

from functools import partial
from typing import Any

from ...hooks.protocol import HANDBACK, HookEvent, denied, sent_back
from .calls import Answer, HookCall, HookReport, Write, replaced, required
from .patches import patch_writes, writes_in_script


def read_call(event: Any) -> HookCall:
    name, folder = required(event, "hook_event_name"), str(event.get("cwd") or "")
    # A plugin's agent is `plugin:name`.
    sender = str(event.get("agent_type") or "").rpartition(":")[2]
    if name == "SubagentStop":
        stop = HookEvent(event)
        report = HookReport(stop.last_words, sender, stop.text("agent_transcript_path"))
        return HookCall(folder, report=report, stopping=True, again=bool(stop.was_sent_back))
    if name != "PreToolUse":
        return HookCall(folder)
    tool, given = required(event, "tool_name"), event.get("tool_input")
    if tool == HANDBACK:
        return HookCall(folder, report=HookReport(required(given, "message"), sender))
    # A monitor need not run a command.
    if tool in ("Bash", "PowerShell") or (tool == "Monitor" and required(event, "tool_input", dict).get("command")):
        script = required(given, "command")
        return HookCall(folder, script=script, writes=writes_in_script(script))
    if tool == "apply_patch":
        return HookCall(folder, writes=patch_writes(required(given, "command")))
    if tool == "Write":
        content = required(given, "content")
        return HookCall(folder, writes=[Write(required(given, "file_path"), lambda _: content)])
    if tool in ("Edit", "MultiEdit"):
        edits = [given] if tool == "Edit" else required(given, "edits", list)
        return HookCall(folder, writes=[Write(required(given, "file_path"), partial(_edited, edits))])
    return HookCall(folder)


def _edited(edits: list[Any], text: str) -> str:
    for edit in edits:
        old, new = required(edit, "old_string"), required(edit, "new_string")
        text = replaced(text, old, new, everywhere=bool(edit.get("replace_all")))
    return text


def answer(call: HookCall | None, objection: str) -> Answer:
    """The hook's output. It is empty with no objection: `allow` would skip the user's permission prompt."""
    if not objection:
        return Answer()
    if call is None:  # the event is unknown, and exit 2 blocks whichever it was
        return Answer(exit_code=2, complaint=objection)
    return Answer(sent_back(objection) if call.stopping else denied(objection))
