"""Keeps the end of what is said in a main session: some harnesses signal there, and in no file."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping

from ..markdown import Markdown
from .claude import ParsedLine
from .lines import SYNTHETIC_MODEL, Block, blocks_of, text_of
from .records import Remark, Speaker, ToolUseKind

MOST_OF_EACH_SPEAKER = 12
_LONGEST = {Speaker.PERSON: 2048, Speaker.SKILL: 2048, Speaker.AGENT: 16384, Speaker.TOOL: 2048}
_COMMAND_NAME = re.compile(r"<command-name>/?([^<]{1,200})</command-name>")
_COMMAND_ARGUMENTS = re.compile(r"<command-args>([^<]{0,2000})")
# Text that Claude Code itself writes as a user message.
_NOT_TYPED = ("<local-command-", "[Request interrupted", "<system-reminder>", "This session is being continued")


def _end_of(text: str, longest: int) -> str:
    """The end of a text, cut outside any fence: half of one would turn code into prose, and prose into code."""
    if len(text) <= longest:
        return text
    page, first = Markdown(text, loose=True), text.count("\n", 0, len(text) - longest) + 1
    cut = next((fence for fence in page.fences if fence.start <= first <= (fence.end or page.end)), None)
    return page.text((cut.end or page.end) + 1 if cut else first, page.end)[-longest:]


def _answered(blocks: list[Block]) -> Iterator[tuple[Speaker, str]]:
    yield Speaker.AGENT, text_of(blocks)
    for block in blocks:
        if block.name in ("Skill", "SlashCommand") and isinstance(given := block.input, dict):
            name = str(given.get("skill") or given.get("command") or "").removeprefix("/")
            yield Speaker.SKILL, f"/{name} {given.get('args') or ''}".strip()


def _heard(said: ParsedLine, blocks: list[Block], awaited: Mapping[str, ToolUseKind]) -> Iterator[tuple[Speaker, str]]:
    for block in blocks:
        if awaited.get(block.tool_use_id or "") in (ToolUseKind.COMMAND, ToolUseKind.SPAWN):
            yield Speaker.TOOL, text_of(blocks_of(block))
    text = text_of(blocks).strip()
    if text.startswith(("<task-notification>", "<teammate-message")):
        yield Speaker.TOOL, text
    else:
        yield Speaker.PERSON, typed_in(said, text)


def typed_in(said: ParsedLine, text: str) -> str:
    """What the person typed, if a user line holds that."""
    if text.startswith("<command-") and (name := _COMMAND_NAME.search(text)):
        arguments = _COMMAND_ARGUMENTS.search(text)
        return f"/{name[1]} {arguments[1] if arguments else ''}".strip()
    return "" if said.line.is_meta or text.startswith(_NOT_TYPED) else text[: _LONGEST[Speaker.PERSON]]


def remarks_in(said: ParsedLine, blocks: list[Block], awaited: Mapping[str, ToolUseKind]) -> list[Remark]:
    if said.message.model == SYNTHETIC_MODEL:
        return []
    spoken = _answered(blocks) if said.line.type == "assistant" else _heard(said, blocks, awaited)
    return [Remark(said.origin.at or 0.0, who, _end_of(text, _LONGEST[who])) for who, text in spoken if text.strip()]


def latest(remarks: Iterable[Remark]) -> list[Remark]:
    """The last few of each speaker, oldest first, each once: a resumed session's file repeats its history."""
    kept, counts = [], Counter[Speaker]()
    for remark in sorted(dict.fromkeys(remarks), key=lambda remark: remark.at)[::-1]:
        counts[remark.speaker] += 1
        if counts[remark.speaker] <= MOST_OF_EACH_SPEAKER:
            kept.append(remark)
    return kept[::-1]
