"""Reads a Claude Code transcript for its tokens alone, into packed rows. This loop is most of a first scan."""

from collections.abc import Iterable

import msgspec
from msgspec.json import Decoder

from harness_cockpit.models.transcripts.lines import (
    SYNTHETIC_MODEL,
    UNKNOWN_MODEL,
    CountedLine,
    Message,
    decode_line,
    key_of,
    seconds_of,
)
from harness_cockpit.models.transcripts.records import Batch, Tokens, minute_of
from harness_cockpit.models.transcripts.totals import Found, packed

_QUICK = Decoder(CountedLine)


def count(lines: Iterable[bytes]) -> Batch:
    found: Found = {}
    unreadable, decode = 0, _QUICK.decode
    line: CountedLine | None
    last_id = last_usage = None
    for raw in lines:
        try:
            line = decode(raw)
        except (msgspec.DecodeError, UnicodeDecodeError, RecursionError):
            if (line := decode_line(raw)) is None:
                unreadable += not raw.isspace()
                continue
        timestamp = line.timestamp
        if line.type != "assistant":
            if line.type != "progress" or line.data is None or line.data.type != "agent_progress":
                continue
            if (line := decode_line(line.data.message)) is None or line.type != "assistant":
                continue
            timestamp = line.timestamp or timestamp
        message = line.message
        if not isinstance(message, Message) or (usage := message.usage) is None or message.model == SYNTHETIC_MODEL:
            continue
        if message.id and message.id == last_id and usage == last_usage:
            continue  # another block of the same call
        last_id, last_usage, tokens = message.id, usage, usage.tokens()
        key = key_of(line, message, tokens, raw)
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
