"""Claude Code's hook input and output. Codex has the same, and edits through `apply_patch`."""

from functools import partial
from typing import Any

from harness_cockpit.models.policy.hooks.calls import Answer, Call, Report, Write, replaced, required
from harness_cockpit.models.policy.hooks.patches import patch_writes
from harness_cockpit.models.transcripts.patches import BEGIN


def read_call(event: Any) -> Call:
    name, folder = required(event, "hook_event_name"), str(event.get("cwd") or "")
    if name == "SubagentStop":
        # A plugin's agent is `plugin:name`.
        sender = str(event.get("agent_type") or "").rpartition(":")[2]
        report = Report(str(event.get("last_assistant_message") or ""), sender)
        return Call(folder, report=report, stopping=True, again=event.get("stop_hook_active") is True)
    if name != "PreToolUse":
        return Call(folder)
    tool, given = required(event, "tool_name"), event.get("tool_input")
    if tool == "Bash":
        script = required(given, "command")
        patches = f"\n{BEGIN}\n" in script and "apply_patch" in script.partition(BEGIN)[0]
        return Call(folder, script=script, writes=patch_writes(script) if patches else ())
    if tool == "apply_patch":
        return Call(folder, writes=patch_writes(required(given, "command")))
    if tool == "Write":
        content = required(given, "content")
        return Call(folder, writes=[Write(required(given, "file_path"), lambda _: content)])
    if tool in ("Edit", "MultiEdit"):
        edits = [given] if tool == "Edit" else required(given, "edits", list)
        return Call(folder, writes=[Write(required(given, "file_path"), partial(_edited, edits))])
    return Call(folder)


def _edited(edits: list[Any], text: str) -> str:
    for edit in edits:
        old, new = required(edit, "old_string"), required(edit, "new_string")
        text = replaced(text, old, new, everywhere=bool(edit.get("replace_all")))
    return text


def answer(call: Call | None, objection: str) -> Answer:
    """With no objection it says nothing: `allow` would skip the question that the user is otherwise asked."""
    if not objection:
        return Answer()
    if call is None:  # the event is unknown, and exit 2 blocks whichever it was
        return Answer(exit_code=2, complaint=objection)
    if call.stopping:
        return Answer({"decision": "block", "reason": objection})
    decision = {"hookEventName": "PreToolUse", "permissionDecision": "deny", "permissionDecisionReason": objection}
    return Answer({"hookSpecificOutput": decision})
