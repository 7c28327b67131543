"""What the assistant said and did in one transcript: a Claude Code session or stream-json, or a Codex rollout."""

import hashlib
import json
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

from ..errors import BadInput
from ..transcripts.codex_lines import thread_of
from ..transcripts.lines import SYNTHETIC_MODEL

SKILL = "Skill"
_TEXTS = ("text", "output_text")
_CALLS = ("tool_use", "server_tool_use", "function_call", "custom_tool_call", "local_shell_call", "web_search_call")
# Cases are written with Claude Code's present names. A `not_expected` must not pass because a tool has another.
_ALSO_CALLED = {
    **dict.fromkeys(("exec_command", "shell", "shell_command", "local_shell"), "bash"),
    **dict.fromkeys(("task", "spawn_agent"), "agent"),
}


def _same_name(tool: str) -> str:
    return _ALSO_CALLED.get(tool.lower(), tool.lower())


class TranscriptStep(NamedTuple):
    """A message, or with `tool` a call and the values of its input."""

    line: int
    text: str
    tool: str = ""
    skill: str = ""

    def is_call(self, wanted: str) -> bool:
        """`Tool`, or `Tool:text` with the text somewhere in its input. A skill's name must be exact."""
        tool, _, text = wanted.partition(":")
        if _same_name(tool) != _same_name(self.tool):
            return False
        return text.strip() in ("", self.skill) if self.tool == SKILL else text.strip() in self.text


@dataclass(frozen=True)
class GradedTranscript:
    steps: tuple[TranscriptStep, ...]
    # A digest of the whole transcript.
    digest: str

    @property
    def text(self) -> str:
        return "\n".join(step.text for step in self.steps if not step.tool)


def read_performance(raw_lines: Iterable[bytes], path: str) -> GradedTranscript:
    """Reads a transcript for grading. Raises `BadInput` for a damaged line, which could hide what a case forbids."""
    whole, own_from = hashlib.sha256(), None
    own: dict[object, TranscriptStep] = {}
    subagents: dict[object, TranscriptStep] = {}
    for number, raw in enumerate(raw_lines, 1):
        whole.update(raw)
        for line in _records(raw, f"{path}:{number}"):
            if line.get("type") == "session_meta" and own_from is None and (thread := thread_of(raw)):
                own_from = thread.own_from or 0
            if isinstance(ordinal := line.get("ordinal"), int) and ordinal < (own_from or 0):
                continue  # a fork opens with its parent's history
            steps = subagents if line.get("isSidechain") or line.get("parent_tool_use_id") else own
            for index, step in enumerate(_steps(line, number)):
                # A resumed session repeats lines under their old ids.
                steps.setdefault((str(line.get("uuid") or (number, len(steps))), index, step.text), step)
    if not (own or subagents):
        raise BadInput(f"{path}: no assistant message in it; is it a Claude Code or Codex transcript?")
    return GradedTranscript(tuple((own or subagents).values()), whole.hexdigest())


def _records(raw: bytes, place: str) -> list[dict[str, Any]]:
    """The records in one line. `--output-format json --verbose` puts all of them in one list."""
    text = raw.decode("utf-8-sig", "replace")
    try:
        value = json.loads(text) if text.strip() else []
    except (ValueError, RecursionError):
        raise BadInput(f"{place}: not a line of JSON, so the transcript cannot be graded") from None
    return [record for record in (value if isinstance(value, list) else [value]) if isinstance(record, dict)]


def _steps(line: dict[str, Any], number: int) -> Iterator[TranscriptStep]:
    kind = line.get("type")
    message = line.get("payload" if kind == "response_item" else "message")
    if kind not in ("assistant", "response_item") or not isinstance(message, dict):
        return
    if message.get("type") in _CALLS:
        yield _call(message, number)
    elif (kind == "assistant" or message.get("role") == "assistant") and message.get("model") != SYNTHETIC_MODEL:
        content = message.get("content")
        for block in content if isinstance(content, list) else [{"type": "text", "text": content}]:
            if isinstance(block, dict) and block.get("type") in _CALLS:
                yield _call(block, number)
            elif isinstance(block, dict) and block.get("type") in _TEXTS and isinstance(block.get("text"), str):
                yield TranscriptStep(number, block["text"])


def _call(block: dict[str, Any], number: int) -> TranscriptStep:
    tool = str(block.get("name") or block["type"].removesuffix("_call"))
    given = block.get("input") or block.get("arguments") or block.get("action")
    if isinstance(given, str) and given.startswith("{"):
        try:
            given = json.loads(given)
        except (ValueError, RecursionError):
            return TranscriptStep(number, str(given), tool)
    named = (given.get("skill") or given.get("command")) if tool == SKILL and isinstance(given, dict) else ""
    return TranscriptStep(number, " ".join(_values(given)), tool, str(named or "").removeprefix("/"))


def _values(given: object) -> Iterator[str]:
    """Every value in a tool's input, as given and without JSON escapes."""
    waiting = [given]
    while waiting:
        value = waiting.pop()
        if isinstance(value, dict | list):
            waiting.extend(reversed(value.values() if isinstance(value, dict) else value))
        elif value is not None:
            yield value if isinstance(value, str) else json.dumps(value)
