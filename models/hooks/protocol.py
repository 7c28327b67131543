"""A hook's input and its answers, which Claude Code and Codex have in common. It imports nothing, to load quickly."""

CLAUDE, CODEX = "claude", "codex"
# The tool by which a subagent of Claude Code hands its report back.
HANDBACK = "SubagentHandback"
Output = dict[str, object]


class HookEvent:
    """A field that is missing, or is not text, reads as empty."""

    def __init__(self, fields: dict[str, object]) -> None:
        self.fields = fields
        self.name, self.session, self.tool = map(self.text, ("hook_event_name", "session_id", "tool_name"))
        # The subagent in which it fires, else the session.
        self.agent = self.text("agent_id") or self.session

    def text(self, key: str) -> str:
        return value if isinstance(value := self.fields.get(key), str) else ""

    def given(self, key: str) -> object:
        """One of the tool's arguments."""
        return arguments.get(key) if isinstance(arguments := self.fields.get("tool_input"), dict) else None

    @property
    def is_stop(self) -> bool:
        return self.name in ("Stop", "SubagentStop")

    @property
    def is_handback(self) -> bool:
        return self.name == "PreToolUse" and self.tool == HANDBACK

    @property
    def last_words(self) -> str:
        words = self.given("message") if self.is_handback else self.fields.get("last_assistant_message")
        return words if isinstance(words, str) else ""

    @property
    def was_sent_back(self) -> bool | None:
        """Whether a stop hook has prolonged this turn already; None if the event does not say."""
        return flag if isinstance(flag := self.fields.get("stop_hook_active"), bool) else None


def sent_back(reason: str) -> Output:
    """At a stop. Codex refuses any other form."""
    return {"decision": "block", "reason": reason}


def denied(reason: str) -> Output:
    """Before a tool call."""
    decision = {"hookEventName": "PreToolUse", "permissionDecision": "deny", "permissionDecisionReason": reason}
    return {"hookSpecificOutput": decision}


def for_the_agent(event_name: str, text: str) -> Output:
    return {"hookSpecificOutput": {"hookEventName": event_name, "additionalContext": text}}


def for_the_person(text: str) -> Output:
    return {"systemMessage": text}
