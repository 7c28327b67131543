"""Reads a Claude Code transcript for its tokens alone, into packed rows. This loop is most of a first scan."""

from collections.abc import Sequence
from io import BytesIO

import msgspec
from msgspec.json import Decoder

from .lines import (
    SYNTHETIC_MODEL,
    UNKNOWN_MODEL,
    CountedLine,
    Message,
    decode_line,
    key_of,
    seconds_of,
)
from .records import Batch, Tokens, minute_of
from .totals import Found, packed

_QUICK = Decoder(CountedLine)


def _decoded(lines: bytes) -> tuple[Sequence[CountedLine], int]:
    """The decoded lines, and the number that are unreadable."""
    try:
        return _QUICK.decode_lines(lines), 0
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError):
        each = [decode_line(raw) for raw in BytesIO(lines) if not raw.isspace()]
        return [line for line in each if line], each.count(None)


def count(lines: bytes) -> Batch:
    found: Found = {}
    decoded, unreadable = _decoded(lines)
    last_id = last_usage = None
    for line in decoded:
        timestamp = line.timestamp
        if line.type != "assistant":
            if line.type != "progress" or line.data is None or line.data.type != "agent_progress":
                continue
            if (inner := decode_line(line.data.message)) is None or inner.type != "assistant":
                continue
            line, timestamp = inner, inner.timestamp or timestamp
        message = line.message
        if not isinstance(message, Message) or (usage := message.usage) is None or message.model == SYNTHETIC_MODEL:
            continue
        if message.id and message.id == last_id and usage == last_usage:
            continue  # another block of the same call
        last_id, last_usage, tokens = message.id, usage, usage.tokens()
        key = key_of(line, message, tokens)
        _keep(found, key, message.model, tokens, timestamp)
        if usage.iterations:
            for advice_key, advice in usage.advice(key):
                _keep(found, advice_key, advice.model, advice.tokens(), timestamp)
    return Batch(rows=packed(found), unreadable_lines=unreadable)


def _keep(found: Found, key: str, model: str | None, tokens: Tokens, timestamp: object) -> None:
    if (known := found.get(key)) is None:
        found[key] = (model or UNKNOWN_MODEL, minute_of(seconds_of(timestamp)), tokens)
    elif tokens.total > known[2].total:
        found[key] = (model or UNKNOWN_MODEL, known[1] or minute_of(seconds_of(timestamp)), tokens)
