"""The fields that are read from a line of a Claude Code transcript. The decoder skips the rest without building it."""

import hashlib
import json
from datetime import UTC, datetime
from typing import Annotated, Any, TypeVar

import msgspec
from msgspec import Meta, Raw, Struct
from msgspec.json import Decoder

from ..wording import one_line
from .records import Sidecar, Tokens

T = TypeVar("T")

# A count outside this range is damage, and would spoil every sum that it joined.
Count = Annotated[int, Meta(ge=0, le=2**48)] | None
SYNTHETIC_MODEL = "<synthetic>"
UNKNOWN_MODEL = "unknown"
SPAWNING_TOOLS = ("Agent", "Task")
_SENDING_TOOLS = ("SendMessage", "SubagentHandback")
NULL = Raw(b"null")
# The arguments that say most about a tool call, best first.
_TELLING = ("command", "cmd", "file_path", "notebook_path", "pattern", "url", "query", "description", "summary", "path")
_LONGEST_TOOL_LINE = 200
_SHORTEST_UNIQUE_ID = 12


class Lifetimes(Struct, gc=False):
    ephemeral_1h_input_tokens: Count = 0


class TokenCounts(Struct, gc=False):
    input_tokens: Count = 0
    output_tokens: Count = 0
    cache_creation_input_tokens: Count = 0
    cache_read_input_tokens: Count = 0
    cache_creation: Lifetimes | None = None

    def tokens(self) -> Tokens:
        written = self.cache_creation_input_tokens or 0
        for_an_hour = (self.cache_creation and self.cache_creation.ephemeral_1h_input_tokens) or 0
        return Tokens(
            self.input_tokens or 0,
            self.output_tokens or 0,
            written,
            self.cache_read_input_tokens or 0,
            for_an_hour if for_an_hour < written else written,
        )


class Iteration(TokenCounts, gc=False):
    type: str | None = None
    model: str | None = None


class Usage(TokenCounts, gc=False):
    iterations: list[Iteration] | None = None

    def advice(self, key: str) -> list[tuple[str, Iteration]]:
        """The advisor's iterations with their keys. They are the only ones that the call's own counts leave out."""
        found: list[tuple[str, Iteration]] = []
        for iteration in self.iterations or ():
            if iteration.type == "advisor_message":
                found.append((f"{key}/advisor/{len(found) + 1}", iteration))
        return found


class Message(Struct, gc=False):
    id: str | None = None
    model: str | None = None
    usage: Usage | None = None
    stop_reason: Any = None
    # Most of a transcript's bytes, and seldom needed.
    content: Raw = NULL


class ToolResult(Struct, rename="camel", gc=False):
    # Any tool may use this name, for anything.
    agent_id: Any = None
    status: Any = None
    background_task_id: Any = None
    task_id: Any = None
    interrupted: Any = None


class ProgressData(Struct, rename="camel", gc=False):
    type: str | None = None
    agent_id: str | None = None
    message: Raw = NULL


class CountedLine(Struct, rename="camel", gc=False):
    """All that counting tokens needs."""

    type: str | None = None
    uuid: str | None = None
    timestamp: Any = None
    request_id: str | None = None
    message: Message | str | None = None
    data: ProgressData | None = None


class ClaudeLine(CountedLine, rename="camel", gc=False):
    parent_uuid: str | None = None
    cwd: str | None = None
    session_id: str | None = None
    is_sidechain: bool | None = None
    # Marks text that Claude Code itself writes as a user message, such as a command's expansion.
    is_meta: Any = None
    agent_id: str | None = None
    agent_name: str | None = None
    team_name: str | None = None
    tool_use_result: ToolResult | list[Raw] | str | float | bool | None = None
    parent_tool_use: str | None = msgspec.field(default=None, name="parentToolUseID")
    git_branch: Any = None
    subtype: Any = None
    is_compact_summary: Any = None
    custom_title: Any = None
    ai_title: Any = None
    attachment: Raw = NULL
    content: Raw = NULL

    @property
    def notice(self) -> str:
        """What was queued for the agent while it was busy."""
        attached = decode(_ANY, self.attachment)
        told = attached.get("prompt") if isinstance(attached, dict) else decode(_ANY, self.content)
        parts = told if isinstance(told, list) else [{"text": told}]
        return "\n".join(text for each in parts if isinstance(each, dict) and isinstance(text := each.get("text"), str))


class Block(Struct, gc=False):
    type: str | None = None
    text: str | None = None
    id: str | None = None
    name: str | None = None
    input: Any = None
    tool_use_id: str | None = None
    is_error: Any = None
    # Of a tool result.
    content: Raw = NULL


class _Typed(Struct, gc=False):
    type: Any = None


_LINE, _TYPED, _SIDECAR, _ANY = Decoder(ClaudeLine), Decoder(_Typed), Decoder(Sidecar), Decoder()
_CONTENT: Decoder[list[Block | str] | str] = Decoder(list[Block | str] | str)


def decode(decoder: Decoder[T], raw: bytes | Raw) -> T | None:
    try:
        return decoder.decode(raw)
    except (msgspec.ValidationError, RecursionError):
        return None
    except (msgspec.DecodeError, UnicodeDecodeError):
        pass
    # msgspec refuses half a surrogate pair, even in a field that it skips. Text cut by length has them.
    try:
        value = json.loads(bytes(raw).decode("utf-8-sig", "replace"))
        return decoder.decode(json.dumps(value, ensure_ascii=False).encode("utf-8", "replace"))
    except (ValueError, msgspec.DecodeError, RecursionError):
        return None


def decode_line(raw: bytes | Raw) -> ClaudeLine | None:
    """Decodes a line; None if it is unreadable. A line of an unused type may have any shape, and comes back empty."""
    line = decode(_LINE, raw)
    if line is None and (typed := decode(_TYPED, raw)) and typed.type not in ("assistant", "user", "progress"):
        return ClaudeLine()
    return line


def decode_sidecar(raw: bytes) -> Sidecar | None:
    return decode(_SIDECAR, raw)


def key_of(line: CountedLine, message: Message, tokens: Tokens) -> str:
    """The key that a call's copies share: normally the message id, as they differ in request id, session and time."""
    if not message.id:
        return (
            line.request_id or line.uuid or hashlib.sha256(msgspec.json.encode((line.timestamp, message))).hexdigest()
        )
    if not line.request_id and len(message.id) < _SHORTEST_UNIQUE_ID:
        # Some relays answer every call with one short id.
        return f"{message.id}/{tokens.input}/{tokens.cache_creation}/{tokens.cache_read}"
    return message.id


def seconds_of(timestamp: object) -> float | None:
    if not isinstance(timestamp, str):
        return None
    try:
        moment = datetime.fromisoformat(timestamp)
    except ValueError:
        return None
    return (moment if moment.tzinfo else moment.replace(tzinfo=UTC)).timestamp()


def tool_line(name: str, given: object) -> str:
    """A tool call on one line: "Bash: pytest -q"."""
    if isinstance(given, dict):
        given = next(filter(None, map(given.get, _TELLING)), None)
    if isinstance(given, list):
        given = " ".join(map(str, given))
    detail = one_line(given[: 4 * _LONGEST_TOOL_LINE]) if isinstance(given, str) else ""
    return (f"{name}: {detail}" if detail else name)[:_LONGEST_TOOL_LINE]


def blocks_of(message: Message | Block) -> list[Block]:
    content = decode(_CONTENT, message.content) or []
    parts = [content] if isinstance(content, str) else content
    return [Block(type="text", text=part) if isinstance(part, str) else part for part in parts]


def text_of(blocks: list[Block]) -> str:
    return "\n".join(block.text for block in blocks if block.type == "text" and block.text)


def sent_by(block: Block) -> str | None:
    """The reply that a tool call carries to the caller. The first teams named it `content`."""
    if block.type != "tool_use" or block.name not in _SENDING_TOOLS or not isinstance(block.input, dict):
        return None
    return next((text for name in ("message", "content") if isinstance(text := block.input.get(name), str)), None)
