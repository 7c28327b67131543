"""Turns the lines of one Claude Code transcript into records."""

from collections.abc import Callable
from io import BytesIO
from typing import NamedTuple

from msgspec import Struct

from .counting import count
from .lines import (
    SPAWNING_TOOLS,
    SYNTHETIC_MODEL,
    UNKNOWN_MODEL,
    ClaudeLine,
    Message,
    ToolResult,
    blocks_of,
    decode_line,
    key_of,
    seconds_of,
)
from .prompts import prompt_of
from .records import (
    UNREADABLE_LINE,
    Agent,
    Batch,
    Call,
    Origin,
    Spawn,
    Tokens,
    ToolUseKind,
    Turn,
    gap,
)

_TEAM_LEAD = "team-lead"
_INLINE_LINES_REMEMBERED = 512
_NOTES, _QUEUES = ("system", "custom-title", "ai-title"), ("attachment", "queue-operation")


class Context(Struct, array_like=True, tag=True):
    """What earlier lines of a file say about the later ones. It is cached with the offset."""

    session: str
    # The subagent whose own file this is.
    agent: str | None = None
    cwd: str | None = None
    # Agents whose first message has been read.
    opened: set[str] = set()
    # Line uuid: its agent, for sidechains written into the main file with no agent id.
    inline: dict[str, str] = {}
    # Whether an observer has had every line so far.
    observed: bool = True
    # The observer's own: tool uses with no result yet, and where each agent stands.
    awaited: dict[str, ToolUseKind] = {}
    turns: dict[str, Turn] = {}
    # The commands whose output comes later, by what will name each: a task, a file, or a call that reads one.
    outputs: dict[str, str] = {}
    # Whether a line of the conversation has been read.
    begun: bool = False


class ParsedLine(NamedTuple):
    """A line, with what the parser has made of it."""

    line: ClaudeLine
    message: Message
    raw: bytes
    agent: Agent
    origin: Origin
    # The key of its call; empty for a user line.
    call: str


# Adds activity to a batch. Token counting runs without one.
Observer = Callable[[ParsedLine, Context, Batch], None]


def parse(lines: bytes, context: Context, observer: Observer | None = None) -> Batch:
    """Reads whole lines, and moves `context` past them. With no observer it only counts tokens."""
    if observer is None:
        context.observed = context.observed and not lines
        return count(lines)
    parser = _Parser(context, observer)
    for raw in BytesIO(lines):
        parser.read(raw)
    return parser.batch


def _text(value: object) -> str:
    return value if isinstance(value, str) else ""


class _Parser:
    def __init__(self, context: Context, observer: Observer) -> None:
        self.batch = Batch()
        self._context = context
        self._observer = observer

    def read(self, raw: bytes) -> None:
        line = decode_line(raw)
        if line is None:
            self.batch.unreadable_lines += not raw.isspace()
            if not raw.isspace():
                self._note_gap(UNREADABLE_LINE, at_start=False)
            return
        if line.uuid and not self._context.begun:
            self._context.begun = True
            if line.parent_uuid and not self._context.agent:
                self._note_gap("the transcript begins in mid-conversation", at_start=True)
        if line.cwd:
            self._context.cwd = line.cwd
        if line.type == "progress":
            self._read_progress(line, raw)
        elif line.type in ("assistant", "user"):
            self._read_turn(line, raw)
        elif line.type in _NOTES or (line.type in _QUEUES and b"-notification" in raw):
            agent = self._writer(line)
            origin = Origin(agent.id, self._context.cwd, seconds_of(line.timestamp), agent.sidechain, False)
            self._observer(ParsedLine(line, Message(), raw, agent, origin, ""), self._context, self.batch)
        elif line.is_sidechain:
            self._writer(line)  # it may be a link in an inline chain

    def _note_gap(self, reason: str, *, at_start: bool) -> None:
        agent = self._context.agent or self._context.session
        at = None if at_start else self._context.turns.get(agent, Turn()).at
        self.batch.uses.append(gap(reason, agent, at))
        self._agent(agent, ClaudeLine(), sidechain=self._context.agent is not None)

    def _read_turn(self, line: ClaudeLine, raw: bytes) -> None:
        agent, at = self._writer(line), seconds_of(line.timestamp)
        agent.note(self._context.cwd, at)
        if line.team_name and line.agent_name and line.agent_name != _TEAM_LEAD:
            agent.name, agent.team = line.agent_name, line.team_name
        if not isinstance(message := line.message, Message):
            return
        tokens = message.usage.tokens() if message.usage else Tokens()
        call = key_of(line, message, tokens) if line.type == "assistant" else ""
        origin = Origin(agent.id, self._context.cwd, at, agent.sidechain, False)
        self._observer(ParsedLine(line, message, raw, agent, origin, call), self._context, self.batch)
        if line.type == "assistant":
            self._context.opened.add(agent.id)
            self._read_answer(line, message, origin, raw)
        elif isinstance(result := line.tool_use_result, ToolResult) and isinstance(result.agent_id, str):
            if tool_use := next((block.tool_use_id for block in blocks_of(message) if block.tool_use_id), None):
                # A later result for the same agent is from resuming it.
                self.batch.links.setdefault(result.agent_id, tool_use)
        elif agent.id not in self._context.opened:
            agent.prompt = prompt_of("\n".join(block.text for block in blocks_of(message) if block.text))
            if agent.prompt:
                self._context.opened.add(agent.id)

    def _read_progress(self, line: ClaudeLine, raw: bytes) -> None:
        if line.data is None or line.data.type != "agent_progress":
            if line.is_sidechain:
                self._writer(line)
            return
        agent_id = line.data.agent_id or line.parent_tool_use or f"{self._context.session}/relayed"
        if line.parent_tool_use:
            self.batch.links.setdefault(agent_id, line.parent_tool_use)
        inner = decode_line(line.data.message)
        if inner and inner.type == "assistant" and isinstance(inner.message, Message):
            at = seconds_of(inner.timestamp or line.timestamp)
            self._agent(agent_id, line, sidechain=True).note(self._context.cwd, at)
            self._read_answer(inner, inner.message, Origin(agent_id, self._context.cwd, at, True, True), raw)

    def _writer(self, line: ClaudeLine) -> Agent:
        context = self._context
        if context.agent:
            context.agent = line.agent_id or context.agent
            agent = self._agent(context.agent, line, sidechain=True)
        elif line.is_sidechain:
            agent = self._agent(line.agent_id or self._inline_agent(line), line, sidechain=True)
        else:
            agent = self._agent(context.session, line, sidechain=False)
        agent.wrote_here = True
        return agent

    def _inline_agent(self, line: ClaudeLine) -> str:
        """The agent of an inline sidechain line. Parallel sidechains interleave, so it follows the chain of parents."""
        inline = self._context.inline
        agent = inline.get(line.parent_uuid or "") or line.uuid or f"{self._context.session}/sidechain"
        if line.uuid:
            inline[line.uuid] = agent
            if len(inline) > _INLINE_LINES_REMEMBERED:
                del inline[next(iter(inline))]
        return agent

    def _agent(self, agent_id: str, line: ClaudeLine, *, sidechain: bool) -> Agent:
        agent = self.batch.agents.get(agent_id)
        if agent is None:
            agent = self.batch.agents[agent_id] = Agent(agent_id, line.session_id or self._context.session, sidechain)
        return agent

    def _read_answer(self, line: ClaudeLine, message: Message, origin: Origin, raw: bytes) -> None:
        if message.model == SYNTHETIC_MODEL:
            return
        tokens = message.usage.tokens() if message.usage else Tokens()
        key = key_of(line, message, tokens)
        if message.usage:
            self._add(Call(key, message.model or UNKNOWN_MODEL, tokens, origin))
            for advice_key, advice in message.usage.advice(key):
                self._add(Call(advice_key, advice.model or UNKNOWN_MODEL, advice.tokens(), origin))
        if b'"Agent"' in raw or b'"Task"' in raw:
            self._add_spawns(key, message, origin)

    def _add(self, call: Call) -> None:
        """Adds a call, merging the copies that are written for each of its blocks. That halves the cache."""
        calls = self.batch.calls
        if not calls or calls[-1].key != call.key or call.origin.outranks(calls[-1].origin):
            calls.append(call)
        elif call.tokens.total > calls[-1].tokens.total:
            calls[-1] = Call(call.key, call.model, call.tokens, calls[-1].origin)

    def _add_spawns(self, key: str, message: Message, origin: Origin) -> None:
        for block in blocks_of(message):
            if block.name in SPAWNING_TOOLS and block.id and isinstance(given := block.input, dict):
                spawn = Spawn(
                    tool_use=block.id,
                    call=key,
                    session=self.batch.agents[origin.agent].session,
                    name=_text(given.get("name")) or None,
                    team=_text(given.get("team_name")) or None,
                    description=_text(given.get("description")),
                    prompt=prompt_of(_text(given.get("prompt"))),
                    origin=origin,
                    agent_type=_text(given.get("subagent_type")),
                )
                self.batch.spawns.append(spawn)
