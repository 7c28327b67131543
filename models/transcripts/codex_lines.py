"""The fields that are read from a line of a Codex rollout."""

from typing import Any

from msgspec import Raw, Struct
from msgspec.json import Decoder
from msgspec.structs import replace

from .lines import NULL, Count, decode
from .records import Tokens


class CodexUsage(Struct, frozen=True, gc=False):
    # Cache reads and writes are inside it, and reasoning is inside the output.
    input_tokens: Count = 0
    cached_input_tokens: Count = 0
    cache_write_input_tokens: Count = 0
    output_tokens: Count = 0

    def tokens(self) -> Tokens:
        read, written = self.cached_input_tokens or 0, self.cache_write_input_tokens or 0
        return Tokens(max(0, (self.input_tokens or 0) - read - written), self.output_tokens or 0, written, read)


class Info(Struct, gc=False):
    total_token_usage: CodexUsage | None = None
    last_token_usage: CodexUsage | None = None


class Payload(Struct, gc=False):
    """The payload of any type of line, so a field that is not a count may hold anything."""

    type: Any = None
    cwd: Any = None
    model: Any = None
    info: Info | None = None
    usage: CodexUsage | None = None
    response_id: Any = None
    thread_id: Any = None
    call_id: Any = None
    new_thread_id: Any = None
    # Long, and seldom needed.
    prompt: Raw = NULL


class CodexLine(Struct, gc=False):
    type: Any = None
    timestamp: Any = None
    ordinal: Any = None
    payload: Payload | None = None


class Thread(Struct, frozen=True, array_like=True):
    """What the first `session_meta` of a rollout says."""

    id: str
    is_subagent: bool = False
    parent: str | None = None
    forked_from: str | None = None
    # Lines with a lower ordinal are the parent's history.
    own_from: int | None = None
    name: str | None = None
    role: str = ""

    @property
    def elder(self) -> str | None:
        """The thread whose history it may replay. A subagent can do that without calling itself a fork."""
        return self.forked_from or self.parent

    def followed_by(self, other: "Thread | None") -> "Thread":
        """The thread, marked as a fork if the next `session_meta` is its parent's."""
        return replace(self, forked_from=self.elder) if other and other.id == self.parent else self


class _Kind(Struct, gc=False):
    type: Any = None


class _Kinds(_Kind, gc=False):
    payload: _Kind | list[Raw] | str | float | bool | None = None


_LINE, _KINDS, _ANY = Decoder(CodexLine), Decoder(_Kinds), Decoder()


def decode_line(raw: bytes) -> CodexLine | None:
    """Decodes a line; None if it is unreadable.

    A line that holds no counts may have any shape, and comes back empty.
    """
    line = decode(_LINE, raw)
    if line is None and (kinds := decode(_KINDS, raw)):
        is_count = isinstance(kinds.payload, _Kind) and kinds.payload.type == "token_count"
        return None if is_count or kinds.type == "token_usage_record" else CodexLine()
    return line


def value_of(raw: bytes | Raw) -> object:
    return decode(_ANY, raw)


def thread_of(raw: bytes) -> Thread | None:
    """The thread that a `session_meta` line describes; None for any other line, or one with no id."""
    line = table_of(value_of(raw))
    meta = table_of(line.get("payload"))
    if line.get("type") != "session_meta" or not (own := _word(meta.get("id"))):
        return None
    kind = table_of(meta.get("source")).get("subagent")
    told = table_of(table_of(kind).get("thread_spawn")) | {
        name: value for name, value in meta.items() if value is not None
    }
    parent, own_from = _word(told.get("parent_thread_id")), meta.get("subagent_history_start_ordinal")
    return Thread(
        id=own,
        is_subagent=bool(kind or parent),
        parent=parent,
        forked_from=_word(meta.get("forked_from_id")),
        own_from=own_from if isinstance(own_from, int) and 0 <= own_from < 2**63 else None,
        name=(_word(told.get("agent_path")) or "").rpartition("/")[2] or _word(told.get("agent_nickname")),
        role=_word(told.get("agent_role")) or _word(kind) or _word(table_of(kind).get("other")) or "",
    )


def table_of(value: object) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def _word(value: object) -> str | None:
    return value if value and isinstance(value, str) else None
