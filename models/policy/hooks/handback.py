"""Finds the report that a Claude Code subagent handed back before its closing words."""

from ...hooks.protocol import HANDBACK
from ...transcripts.lines import Message, blocks_of, decode_line, sent_by, text_of


def handed_back(transcript: bytes) -> str | None:
    """The last report since the last prompt, as a resumed agent needs a new verdict. The first line may be cut."""
    for line in map(decode_line, reversed(transcript.split(b"\n"))):
        if line is None or not isinstance(line.message, Message):
            continue
        blocks = blocks_of(line.message)
        if report := next((sent_by(block) for block in reversed(blocks) if block.name == HANDBACK), None):
            return report
        answers_a_call = any(block.type == "tool_result" for block in blocks)
        if line.type == "user" and text_of(blocks) and not (line.is_meta or answers_a_call):
            break
    return None
