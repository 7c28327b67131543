"""What an agent signals in its conversation: CYCLIST markers, `HANDOFF_RESULT` and `AGENT_COMMAND`."""

import re
from collections.abc import Iterator
from enum import StrEnum
from typing import NamedTuple

from ..markdown import Markdown, plain
from ..transcripts.records import Remark, Speaker
from ..wording import one_line

MARKER, HANDOFF_RESULT, AGENT_COMMAND = "CYCLIST", "HANDOFF_RESULT", "AGENT_COMMAND"

_MARKER = re.compile(r"<!--\s{0,20}CYCLIST:([a-z_]{1,20})(?::([^>]{0,500}?))?\s{0,20}-->", re.IGNORECASE)
_BLOCK = re.compile(rf"(?:^|<result>)[ \t*#]{{0,12}}({HANDOFF_RESULT}|{AGENT_COMMAND})[*:]{{1,3}}[ \t]*$")
_ENTRY = re.compile(r"[ \t-]{0,12}([a-z_]{1,20}):(.*)")
_COMMAND = re.compile(r"(?<![\w/.])/((?:pf[-:])?)([a-z][a-z0-9-]{0,39})(?![\w/-])", re.IGNORECASE)
# What the exit protocol itself puts after a marker: the fallback, and the rest of the script's block.
_PROTOCOL = re.compile(r"\W*(?:(?:fallback|context_percent|relay|relay_mode|invoke):.*|run /\S+ to continue\W*)?", re.I)


class SignalKind(StrEnum):
    HANDOFF = "handoff"
    QUESTION = "question"
    BLOCKED = "blocked"
    PAUSE = "pause"


class Signal(NamedTuple):
    kind: SignalKind
    source: str
    at: float
    # The next agent, and whether its command was spelled `/pf-dev`; None if it was not spelled.
    target: str | None = None
    prefix: str | None = None
    # The question, or the error.
    text: str = ""
    choices: tuple[str, ...] = ()
    # The next agent should start without the person.
    automatic: bool = False
    clear_first: bool = False
    # What was said after a handoff's marker.
    after: str = ""

    @property
    def is_exit_marker(self) -> bool:
        return self.kind is SignalKind.HANDOFF and self.source.startswith(MARKER)


def command_in(text: str) -> tuple[str, str] | None:
    """The agent and the prefix of the first slash command."""
    found = _COMMAND.search(text)
    return (found[2].lower(), found[1].lower()) if found else None


def unfenced(text: str) -> str:
    page = Markdown(text, loose=True)
    for fence in page.fences:
        end = fence.end or len(page.lines)
        page.lines[fence.start - 1 : end] = [""] * (end - fence.start + 1)
    return re.sub(r"```[^`\n]*```", "", "\n".join(page.lines))


def beyond_protocol(text: str) -> str:
    lines = (plain(line) for line in _MARKER.sub("", text).split("\n"))
    return one_line(" ".join(line for line in lines if not _PROTOCOL.fullmatch(line[:300])))


def _question(text: str) -> str:
    lines = [line for each in _MARKER.sub("", text).split("\n") if (line := plain(each))]
    return next((line for line in reversed(lines) if line.endswith("?")), lines[-1] if lines else "")


def markers_in(prose: str, at: float) -> Iterator[Signal]:
    """The signals of the markers in a text, in order. Unknown types are dropped."""
    found = list(_MARKER.finditer(prose))
    question = _question(prose) if found else ""
    for marker in found[-20:]:
        kind, value = marker[1].upper(), (marker[2] or "").strip()
        source = f"{MARKER}:{kind}"
        if kind in ("HANDOFF", "CONTEXT_CLEAR", "INVOKE") and (named := command_in("/" + value.removeprefix("/"))):
            after, clear = beyond_protocol(prose[marker.end() :]), kind == "CONTEXT_CLEAR"
            yield Signal(
                SignalKind.HANDOFF, source, at, *named, automatic=kind == "INVOKE", clear_first=clear, after=after
            )
        elif kind in ("QUESTION", "CHOICES") and value:
            choices = value.split(",") if kind == "CHOICES" else ["yes", "no"] * (value.lower() == "yesno")
            yield Signal(SignalKind.QUESTION, source, at, text=question, choices=tuple(map(str.strip, choices)))
        elif kind == "CONTINUE":
            yield Signal(SignalKind.PAUSE, source, at)


def _scalar(text: str) -> str:
    """A field's value, read without a YAML parser: an agent's copy of a block is often not valid YAML."""
    text = text.strip().partition("</result>")[0]
    if text[:1] in ("'", '"') and text.rfind(text[0]) > 0:
        return text[1 : text.rfind(text[0])]
    return text.partition(" #")[0].strip()


def _blocks(text: str) -> Iterator[tuple[str, dict[str, str]]]:
    lines = text.split("\n")
    last_heading = max((index for index, line in enumerate(lines) if line.startswith(("## ", "### "))), default=0)
    for index, line in enumerate(lines):
        # The script prints its block last. With a heading after it, it is the example in a guide that was printed.
        if (head := _BLOCK.search(line)) and not (head[1] == AGENT_COMMAND and index < last_heading):
            entries: dict[str, str] = {}
            for following in lines[index + 1 : index + 30]:
                if entry := _ENTRY.match(following):
                    entries.setdefault(entry[1], _scalar(entry[2]))
                elif following[:1].strip():
                    break
            yield head[1], entries


def _block_signal(source: str, said: dict[str, str], at: float) -> Signal | None:
    """The signal in a block. A template, with `success|blocked` or `{agent}` in it, gives none."""
    failure = "" if said.get("error", "").lower() in ("false", "null", "none") else said.get("error", "")
    if source == HANDOFF_RESULT:
        status, named = said.get("status", "").lower(), command_in("/" + said.get("next_agent", "").removeprefix("/"))
        if status == "blocked":
            return Signal(SignalKind.BLOCKED, source, at, text=failure)
        return (
            Signal(SignalKind.HANDOFF, source, at, named[0], named[1] or None)
            if named and status == "success"
            else None
        )
    if failure:
        return Signal(
            SignalKind.BLOCKED, source, at, text=said.get("fallback", "") if failure.lower() == "true" else failure
        )
    named = next(filter(None, (command_in(said.get(key, "")) for key in ("invoke", "marker", "fallback"))), None)
    if named is None:
        return None
    automatic, clear = said.get("relay", "").lower() == "true", "CONTEXT_CLEAR" in said.get("marker", "")
    return Signal(SignalKind.HANDOFF, source, at, *named, automatic=automatic, clear_first=clear)


def signals_in(remark: Remark) -> list[Signal]:
    """The signals in a remark. Markers count only in the agent's own text; the two blocks also in tool results."""
    is_agents = remark.speaker is Speaker.AGENT
    if not (is_agents or remark.speaker is Speaker.TOOL):
        return []
    has_block = HANDOFF_RESULT in remark.text or AGENT_COMMAND in remark.text
    if not (has_block or (is_agents and "<!--" in remark.text)):
        return []
    text = unfenced(remark.text) if is_agents else remark.text
    blocks = [signal for source, said in _blocks(text) if (signal := _block_signal(source, said, remark.at))]
    return [*blocks, *(markers_in(text, remark.at) if is_agents else ())]
