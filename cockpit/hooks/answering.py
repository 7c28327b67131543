"""`cockpit hook`: notes what the agent is doing, hands over the lead's messages, and asks the gate at a stop.

Whatever goes wrong, the agent goes on. It runs after every tool call, so only the gate imports anything large.
"""

import json
import os
import sys

from ...models.hooks import kinds
from ...models.hooks.protocol import CLAUDE, CODEX, HookEvent, Output, denied, for_the_agent, for_the_person, sent_back
from ..workspace.hook_files import HookFiles, state_folder

_MOST_INPUT_BYTES, _MOST_CHARACTERS, _LONGEST_NOTE = 2**26, 9000, 200
# The events whose answer may carry text for the agent.
_TAKES_CONTEXT = {
    CLAUDE: ("SessionStart", "UserPromptSubmit", "PreToolUse", "PostToolUse"),
    CODEX: ("SessionStart", "UserPromptSubmit", "PostToolUse"),
}


def _question(event: HookEvent) -> str:
    """What the tool that is about to run asks the person; empty for any other tool."""
    if event.tool == "ExitPlanMode":
        return "approve its plan?"
    if event.tool not in ("AskUserQuestion", "request_user_input"):
        return ""
    first = questions[0] if isinstance(questions := event.given("questions"), list) and questions else None
    return str(first.get("question") if isinstance(first, dict) else "") or "a question"


def _wait_of(event: HookEvent) -> tuple[str, str] | None:
    """What the agent begins to wait for: the kind, and the words."""
    if event.name in ("PreToolUse", "PermissionRequest") and (question := _question(event)):
        return kinds.QUESTION, question
    if event.name == "PermissionRequest":
        about = event.given("command") or event.given("file_path") or event.given("url")
        return kinds.PERMISSION, f"{event.tool}: {about}" if about else event.tool
    notice = event.text("notification_type") if event.name == "Notification" else ""
    if notice in ("permission_prompt", "agent_needs_input", "elicitation_dialog"):
        return kinds.PERMISSION if notice == "permission_prompt" else kinds.QUESTION, event.text("message")
    return None


def _note_state(files: HookFiles, event: HookEvent) -> None:
    """When a subagent waits for the person, it is its session that the person must go to."""
    if wait := _wait_of(event):
        # A notification follows the request that it is about, and says less.
        if files.start_waiting(event.agent) or event.name != "Notification":
            files.log(event.session, wait[0], text=" ".join(wait[1].split())[:_LONGEST_NOTE])
    elif event.name == "SessionEnd":
        files.log(event.session, kinds.CLOSED)
        files.forget_old()
    elif event.name != "Notification" and (files.stop_waiting(event.agent) or event.name == "UserPromptSubmit"):
        files.log(event.session, kinds.WORKING)


def _take_messages(files: HookFiles, event: HookEvent, room: int) -> str:
    """As many as fit in one answer; the rest wait for the next hook."""
    texts: list[str] = []
    for name, message in files.pending(event.agent).items():
        text = str(message.get("text"))
        if message["quoted"] and event.name == "SessionStart":  # the prompt that follows may hold it
            continue
        if len(text) > room:
            break
        if files.take(name):
            if text not in event.text("prompt"):
                texts.append(text)
                room -= len(text)
            try:
                files.log(event.agent, kinds.DELIVERED, text=text[: 2 * _LONGEST_NOTE], item=message.get("item"))
            except OSError:  # it has been taken, so it must still be handed over
                continue
    return "\n\n".join(texts)


def _at_the_end(files: HookFiles, platform: str, event: HookEvent) -> Output | None:
    """At a stop or a hand-back."""
    objection = notice = ""
    try:
        from .gate import ask_gate

        objection, notice = ask_gate(files, event)
    except Exception as fault:  # messages must still be handed over
        files.note_error(f"{platform} {event.name}: the gate let {event.agent} go on: {fault!r}")
    if reason := "\n\n".join(
        filter(None, (objection, _take_messages(files, event, _MOST_CHARACTERS - len(objection))))
    ):
        if event.is_stop and not objection:
            files.log(event.agent, kinds.WORKING)
        return (
            sent_back(reason) if event.is_stop else denied(reason) if objection else for_the_agent(event.name, reason)
        )
    # With a task in the background it has only paused.
    if event.is_stop and not event.fields.get("background_tasks"):
        files.log(event.agent, kinds.FINISHED)
    return for_the_person(notice) if notice else None


def answer(files: HookFiles, platform: str, given: bytes) -> Output | None:
    if platform not in _TAKES_CONTEXT:
        raise ValueError(f"the agent should be {CLAUDE} or {CODEX}")
    if len(given) > _MOST_INPUT_BYTES:
        raise ValueError("the input is larger than 64 MB")
    event = HookEvent(fields if isinstance(fields := json.loads(given), dict) else {})
    if not (event.name and event.session):
        raise ValueError("the input has no hook_event_name or no session_id")
    files.note_fired(platform, event.name)
    _note_state(files, event)
    if event.is_stop or event.is_handback:
        return _at_the_end(files, platform, event)
    text = _take_messages(files, event, _MOST_CHARACTERS) if event.name in _TAKES_CONTEXT[platform] else ""
    return for_the_agent(event.name, text) if text else None


def run_hook(platform: str) -> None:
    """Ends the process with status 0, since 2 would block the agent."""
    files = HookFiles(state_folder())
    try:
        if output := answer(files, platform, b"" if os.isatty(0) else sys.stdin.buffer.read(_MOST_INPUT_BYTES + 1)):
            print(json.dumps(output), flush=True)
    except BaseException as fault:
        complaint = f"cockpit hook {platform}: {fault!r}"
        try:
            print(complaint, file=sys.stderr, flush=True)
            files.note_error(complaint)
        except OSError:
            os._exit(0)
    os._exit(0)  # Python's own tidying up would take as long as the hook did
