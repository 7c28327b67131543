"""A Claude Code or Codex transcript, as text that a person can follow."""

import json
from collections.abc import Iterable, Iterator, Sequence
from enum import Enum, auto
from typing import Any, NamedTuple

from .wording import clean, without_colour

_RESULT_LINES = 6
_LONGEST_LINE = 2000
_TELLING_INPUTS = ("command", "cmd", "file_path", "path", "pattern", "message", "prompt", "query", "url")


class Voice(Enum):
    PROMPT = auto()
    AGENT = auto()
    TOOL = auto()
    RESULT = auto()
    FAILURE = auto()


class Utterance(NamedTuple):
    voice: Voice
    text: str


def _text_of(content: Any) -> str:
    if isinstance(content, list):
        return "\n".join(filter(None, map(_text_of, content)))
    return _text_of(content.get("text", "")) if isinstance(content, dict) else str(content or "")


def _call(name: Any, given: Any) -> Utterance:
    if isinstance(given, str) and given.startswith("{"):
        given = _json(given) or given
    if isinstance(given, dict):
        given = next((given[key] for key in _TELLING_INPUTS if key in given), json.dumps(given, ensure_ascii=False))
    return Utterance(Voice.TOOL, f"{name}  {' '.join(map(str, given)) if isinstance(given, list) else given}")


def _json(raw: bytes | str) -> dict[str, Any] | None:
    try:
        value = json.loads(raw)
    except (ValueError, RecursionError):
        return None
    return value if isinstance(value, dict) else None


def _spoken(line: dict[str, Any]) -> Iterator[Utterance]:
    message = line.get("payload") if line.get("type") == "response_item" else line.get("message")
    if not isinstance(message, dict) or message.get("role") in ("developer", "system"):
        return
    voice = Voice.AGENT if "assistant" in (line.get("type"), message.get("role")) else Voice.PROMPT
    content = message.get("content", [message])
    for block in content if isinstance(content, list) else [{"type": "text", "text": content}]:
        kind = block.get("type") if isinstance(block, dict) else None
        if kind in ("text", "input_text", "output_text"):
            yield Utterance(voice, _text_of(block))
        elif kind in ("tool_use", "function_call", "custom_tool_call"):
            yield _call(block.get("name"), block.get("input", block.get("arguments", "")))
        elif kind in ("tool_result", "function_call_output", "custom_tool_call_output"):
            output = _text_of(block.get("content", block.get("output")))
            yield Utterance(Voice.FAILURE if block.get("is_error") else Voice.RESULT, output)


def _results(line: dict[str, Any]) -> Iterator[tuple[object, str]]:
    """Each output in a line, with the call or line that names it."""
    payload, message = line.get("payload"), line.get("message")
    if isinstance(payload, dict):
        told = payload["item"] if isinstance(payload.get("item"), dict) else payload
        output = _text_of(told.get("output") or told.get("aggregated_output") or told.get("stdout"))
        yield told.get("call_id") or told.get("id"), _text_of((_json(output) or {}).get("output", output))
    content = message.get("content") if isinstance(message, dict) else line.get("content")
    for block in content if isinstance(content, list) else ():
        if isinstance(block, dict) and block.get("type") == "tool_result":
            yield block.get("tool_use_id"), _text_of(block.get("content"))
    attached = line.get("attachment")
    yield line.get("uuid"), _text_of(attached.get("prompt") if isinstance(attached, dict) else content)


def output_in(raw_lines: Iterable[bytes], sources: Sequence[str]) -> list[str]:
    """The lines of one command's output, which may have come in several parts."""
    wanted, parts = [source.encode() for source in sources], dict[object, str]()
    for raw in raw_lines:
        line = _json(raw) if any(source in raw for source in wanted) else None
        parts |= {
            name: text for name, text in _results(line or {}) if text and isinstance(name, str) and name in sources
        }
    lines = (line for text in parts.values() for line in without_colour(text).rstrip("\n").split("\n"))
    return [clean(line.rstrip("\r").rpartition("\r")[2][:_LONGEST_LINE]) for line in lines]


_LEADS = {Voice.PROMPT: "> ", Voice.AGENT: "", Voice.TOOL: "● ", Voice.RESULT: "  │ ", Voice.FAILURE: "  ✗ "}


def conversation(raw_lines: Iterable[bytes], agent: str) -> Iterator[Utterance]:
    """One `Utterance` for each line of the screen. Thinking is left out, and a tool's output is cut to its ends."""
    for line in filter(None, map(_json, raw_lines)):
        if line.get("agentId", agent) != agent:
            continue
        time = str(line.get("timestamp") or "")[11:19]
        for voice, text in (said for said in _spoken(line) if said.text.strip()):
            lines = without_colour(text).strip("\n").split("\n")
            if voice not in (Voice.PROMPT, Voice.AGENT) and len(lines) > _RESULT_LINES + 1:
                half = _RESULT_LINES // 2
                lines = [*lines[:half], f"… {len(lines) - 2 * half} more lines", *lines[-half:]]
            for index, each in enumerate(lines):
                stamp = time if index == 0 and voice not in (Voice.RESULT, Voice.FAILURE) else ""
                yield Utterance(voice, clean(f"{stamp:8} {_LEADS[voice]}{each.rstrip()[:_LONGEST_LINE]}"))
