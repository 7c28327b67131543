"""Adds the cockpit's hooks to an agent's settings, or takes them out, and changes nothing else."""

import json
import re
from typing import Any

from ..errors import Unreadable
from .protocol import CLAUDE, CODEX, HANDBACK

# Each event with its matcher. Before a tool call, only those tools matter that ask the person or hand a report back.
EVENTS = {
    CLAUDE: {
        **dict.fromkeys(("SessionStart", "UserPromptSubmit", "PermissionRequest", "Notification"), ""),
        "PreToolUse": f"AskUserQuestion|ExitPlanMode|{HANDBACK}",
        **dict.fromkeys(("PostToolUse", "PostToolUseFailure", "Stop", "SubagentStop", "SessionEnd"), ""),
    },
    CODEX: dict.fromkeys(
        ("SessionStart", "UserPromptSubmit", "PermissionRequest", "PostToolUse", "Stop", "SubagentStop"), ""
    ),
}
_OURS = re.compile(r"(?:^|/)cockpit'? hook (?:claude|codex)$")
_TIMEOUT_SECONDS = 20


def _is_ours(handler: object) -> bool:
    return isinstance(handler, dict) and bool(_OURS.search(str(handler.get("command"))))


def _read(path: str, text: str) -> dict[str, Any]:
    try:
        settings = json.loads(text) if text.strip() else {}
    except (ValueError, RecursionError) as problem:
        raise Unreadable(path, f"not valid JSON ({problem}); it was left as it is") from None
    hooks = settings.get("hooks", {}) if isinstance(settings, dict) else None
    if not isinstance(hooks, dict) or not all(isinstance(groups, list) for groups in hooks.values()):
        raise Unreadable(path, "it should be an object whose `hooks` has a list for each event; it was left as it is")
    return dict(settings)


def _handlers(group: Any) -> list[Any]:
    return group["hooks"] if isinstance(group, dict) and isinstance(group.get("hooks"), list) else []


def installed(path: str, text: str) -> dict[str, str]:
    """The command of each event that has our hook. Raises `Unreadable`."""
    hooks = _read(path, text).get("hooks", {})
    return {e: h["command"] for e, groups in hooks.items() for group in groups for h in _handlers(group) if _is_ours(h)}


def are_switched_off(path: str, text: str) -> bool:
    return _read(path, text).get("disableAllHooks") is True


def _without_ours(groups: list[Any]) -> list[Any]:
    """A group goes only if we were all that it held."""
    kept = ((group, [each for each in _handlers(group) if not _is_ours(each)]) for group in groups)
    return [{**group, "hooks": others} if others else group for group, others in kept if others or not _handlers(group)]


def with_hooks(path: str, text: str, agent: str, command: str | None) -> str:
    """The file's text with our hooks running `command`, or without them for None. Raises `Unreadable`."""
    settings = _read(path, text)
    before = settings.get("hooks", {})
    hooks = {event: others for event, groups in before.items() if (others := _without_ours(groups)) or not groups}
    for event, matcher in EVENTS[agent].items() if command else ():
        # All hooks share a short time at the end of a session, which a limit of ours would lengthen.
        handler = {"type": "command", "command": command} | (
            {} if event == "SessionEnd" else {"timeout": _TIMEOUT_SECONDS}
        )
        group = ({"matcher": matcher} if matcher else {}) | {"hooks": [handler]}
        in_place = group in before.get(event, []) and hooks.get(event, []) == [e for e in before[event] if e != group]
        hooks[event] = before[event] if in_place else [*hooks.get(event, []), group]
    if hooks == before:
        return text
    settings["hooks"] = {event: hooks[event] for event in (*before, *hooks) if event in hooks}
    if not hooks:
        del settings["hooks"]
    indent = found[1] if (found := re.search(r'\n([ \t]+)"', text)) else "  "
    return json.dumps(settings, indent=indent, ensure_ascii=False) + "\n" * (text.endswith("\n") or not text.strip())
