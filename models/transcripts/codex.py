"""Turns the lines of one Codex rollout into records."""

from collections.abc import Callable
from io import BytesIO

from msgspec import Struct
from msgspec.structs import astuple

from .codex_lines import (
    CodexLine,
    Info,
    Payload,
    Thread,
    decode_line,
    thread_of,
    value_of,
)
from .lines import UNKNOWN_MODEL, seconds_of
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


class Rollout(Struct, array_like=True, tag=True):
    """What earlier lines of a file say about the later ones. It is cached with the offset."""

    # Named after the file until its `session_meta` is read.
    thread: Thread
    introduced: bool = False
    started: float | None = None
    cwd: str | None = None
    model: str = UNKNOWN_MODEL
    total: Tokens = Tokens()
    # A `token_usage_record` has counted the call that the next `token_count` reports.
    recorded: bool = False
    # Whether an observer has had every line so far. The rest is the observer's own.
    observed: bool = True
    lines: int = 0
    prompted: bool = False
    turn: Turn = Turn()
    # The latest tool calls, so that one which is logged twice counts once; and a digest of what was said last.
    calls: dict[str, ToolUseKind] = {}
    last_said: str = ""
    # By session number, the command that still runs and its output so far; and by call, the session that it polls.
    running: dict[str, tuple[str, str]] = {}
    polls: dict[str, str] = {}
    # It is written in the mode that keeps every `item_completed`.
    has_items: bool = False


# Adds activity to a batch. Token counting runs without one.
Observer = Callable[[bytes, Origin, Agent, Rollout, Batch], None]


def parse(lines: bytes, rollout: Rollout, observer: Observer | None = None) -> Batch:
    """Reads whole lines, and moves `rollout` past them. With no observer it only counts tokens."""
    rollout.observed = rollout.observed and (observer is not None or not lines)
    parser = _Parser(rollout, observer)
    for raw in BytesIO(lines):
        parser.read(raw)
    return parser.batch


def mark_in(key: str) -> str:
    """The part of a call's key that a fork's replay of it shares."""
    return key.rpartition("/")[2]


class _Parser:
    def __init__(self, rollout: Rollout, observer: Observer | None) -> None:
        self.batch = Batch()
        self._rollout, self._observer = rollout, observer

    def read(self, raw: bytes) -> None:
        line, rollout = decode_line(raw), self._rollout
        rollout.lines += 1
        if line is None and not raw.isspace():
            self.batch.unreadable_lines += 1
            self.batch.uses.append(gap(UNREADABLE_LINE, self._agent().id, rollout.turn.at))
        if line is None or (payload := line.payload) is None:
            return
        at = seconds_of(line.timestamp)
        if line.type == "session_meta":
            thread = thread_of(raw)
            if rollout.introduced or not thread:
                rollout.thread = rollout.thread.followed_by(thread)
                return
            rollout.thread, rollout.introduced, rollout.started = thread, True, at
        elif line.type == "turn_context" and payload.model and isinstance(payload.model, str):
            rollout.model = payload.model
        inherited = line.type != "session_meta" and self._is_inherited(line, payload)
        if not inherited and line.type in ("session_meta", "turn_context") and isinstance(payload.cwd, str):
            rollout.cwd = payload.cwd
        if payload.type == "token_count" and payload.info:
            self._read_count(payload.info, at, inherited=inherited)
        elif line.type == "token_usage_record" and payload.usage:
            rollout.recorded = True
            if not inherited:
                known = payload.response_id and isinstance(payload.response_id, str)
                key = payload.response_id if known else f"{rollout.thread.id}/{line.ordinal}@{at}:{payload.usage}"
                self._add_call(key, payload.usage.tokens(), at)
        if not inherited:
            self._read_activity(raw, payload, at)

    def _is_inherited(self, line: CodexLine, payload: Payload) -> bool:
        thread = self._rollout.thread
        if thread.own_from is not None and isinstance(line.ordinal, int):
            return line.ordinal < thread.own_from
        is_record = line.type == "token_usage_record"
        return bool(is_record and thread.elder and payload.thread_id not in (None, thread.id))

    def _read_count(self, info: Info, at: float | None, *, inherited: bool) -> None:
        rollout, before = self._rollout, self._rollout.total
        last = info.last_token_usage.tokens() if info.last_token_usage else None
        if info.total_token_usage:
            rollout.total = info.total_token_usage.tokens()
            if rollout.total == before:
                return  # sent again
        if last is None:
            last = Tokens(
                *(max(0, new - old) for new, old in zip(astuple(rollout.total), astuple(before), strict=True))
            )
        mark = ",".join(map(str, astuple(rollout.total) + astuple(last) if info.total_token_usage else (at, last)))
        self.batch.marks.append(mark)
        if not (inherited or rollout.recorded):
            self._add_call(f"{rollout.thread.id}/{mark}", last, at)
        rollout.recorded = False

    def _add_call(self, key: str, tokens: Tokens, at: float | None) -> None:
        if tokens.total:
            self.batch.calls.append(Call(key, self._rollout.model, tokens, self._origin(at)))

    def _origin(self, at: float | None) -> Origin:
        rollout = self._rollout
        return Origin(rollout.thread.id, rollout.cwd, at, rollout.thread.is_subagent, self._is_replay(at))

    def _is_replay(self, at: float | None) -> bool:
        """Whether a fork's line is older than the fork: some forks keep their history's old times."""
        rollout = self._rollout
        return bool(rollout.thread.forked_from and at and rollout.started and at < rollout.started)

    def _agent(self) -> Agent:
        thread = self._rollout.thread
        agent = self.batch.agents.get(thread.id)
        if agent is None:
            agent = self.batch.agents[thread.id] = Agent(thread.id, thread.parent or thread.id, thread.is_subagent)
            agent.wrote_here = agent.codex = True
            if thread.is_subagent:
                agent.name, agent.role = thread.name, thread.role
        return agent

    def _read_activity(self, raw: bytes, payload: Payload, at: float | None) -> None:
        rollout, agent = self._rollout, self._agent()
        if self._is_replay(at):
            return
        agent.note(rollout.cwd, at)
        if payload.type == "collab_agent_spawn_end":
            self._read_spawn(payload, at)
        if self._observer and payload.type not in ("token_count", "reasoning"):
            self._observer(raw, self._origin(at), agent, rollout, self.batch)

    def _read_spawn(self, payload: Payload, at: float | None) -> None:
        if isinstance(payload.call_id, str) and isinstance(payload.new_thread_id, str):
            text = value_of(payload.prompt)
            prompt, session = prompt_of(text) if isinstance(text, str) else None, self._rollout.thread.id
            spawn = Spawn(payload.call_id, payload.call_id, session, None, None, "", prompt, self._origin(at))
            self.batch.spawns.append(spawn)
            self.batch.links.setdefault(payload.new_thread_id, payload.call_id)
