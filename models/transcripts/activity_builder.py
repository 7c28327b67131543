"""Gathers each dispatch's activity from batches, with every tool call once."""

from collections import defaultdict
from collections.abc import Callable, Iterator

from msgspec.structs import replace

from ..activity import STEP_SECONDS, Activity, Command, FileEdit, Reply, TranscriptGap
from .links import Identity
from .recorder import LONGEST_COMMAND
from .records import (
    Agent,
    Batch,
    EditKind,
    Exit,
    Remark,
    Result,
    ToolUse,
    ToolUseKind,
    Turn,
    idle_key,
)
from .remarks import latest

MOST_COMMANDS, MOST_EDITS, _MOST_REPLIES = 1000, 2000, 8
# Actions that share a time are set this far apart, in the order of their lines.
_APART = 100 * STEP_SECONDS
_NO_RESULT = Result(Exit.UNKNOWN)


class ActivityBuilder:
    def __init__(self, owner: Callable[[str], str | None]) -> None:
        """`owner` gives the agent that really made a call: a fork's file opens with another agent's history."""
        self._owner = owner
        self._uses: defaultdict[str, dict[str, ToolUse]] = defaultdict(dict)
        self._results: dict[str, Result] = {}
        self._turns: dict[str, Turn] = {}
        self._endings: dict[str, float] = {}
        self._remarks: dict[str, list[Remark]] = {}

    def add(self, batch: Batch) -> None:
        for use in batch.uses:
            self._uses[use.origin.agent].setdefault(use.tool_use, use)
        for tool_use, result in batch.results.items():
            known = self._results.get(tool_use)
            self._results[tool_use] = known.then(result) if known else result
        for agent, turn in batch.turns.items():
            # One agent's lines may be split over files, and the later part may hold no tool call.
            earlier, later = sorted((self._turns.get(agent, turn), turn), key=lambda each: each.at)
            self._turns[agent] = later if later.tool else replace(later, tool=earlier.tool, tool_at=earlier.tool_at)
        for agent, remarks in batch.remarks.items():
            self._remarks[agent] = latest([*self._remarks.get(agent, ()), *remarks])
        for key, at in batch.endings.items():
            self._endings[key] = max(at, self._endings.get(key, at))

    def turn(self, agent: str) -> Turn:
        return self._turns.get(agent, Turn())

    def remarks(self, agent: str) -> tuple[Remark, ...]:
        return tuple(self._remarks.get(agent, ()))

    def has_ended(self, agent: Agent, identity: Identity) -> bool:
        if (turn := self._turns.get(agent.id)) and turn.ended:
            return True
        keys = (agent.id, identity.spawn and identity.spawn.tool_use, identity.name and idle_key(identity.name))
        # A line of its own after the parent's notice means that it was resumed.
        return any(self._endings[key] >= (agent.last_active or 0.0) for key in keys if key and key in self._endings)

    def _timed(self, uses: list[ToolUse]) -> Iterator[tuple[float, ToolUse]]:
        last = -1.0
        for use in sorted(uses, key=lambda use: use.origin.at or 0.0):
            if use.step is None:
                last = max(use.origin.at or 0.0, last + _APART)
            yield last + STEP_SECONDS * (0 if use.step is None else use.step + 0.5), use

    def activity(self, agent: str, *, ended: bool) -> Activity:
        uses = self._uses.get(agent, {}).values()
        own = [use for use in uses if self._owner(use.call) in (agent, None)]
        commands, edits, spawns = list[Command](), list[FileEdit](), list[float]()
        gaps = [TranscriptGap("it goes on from another session")] * (len(own) < len(uses))
        replies, speaking = list[Reply](), False
        for at, use in self._timed(own):
            result = self._results.get(use.tool_use.partition("#")[0], _NO_RESULT)
            if use.kind is ToolUseKind.SAID:
                earlier = replies.pop() if speaking else None
                replies.append(Reply(f"{earlier.text}\n\n{use.text}" if earlier else use.text, at, use.tool_use))
            elif speaking and use.kind not in (ToolUseKind.PROMPT, ToolUseKind.GAP):
                replies.pop()  # it was said in mid-turn, so is not a reply
            speaking = use.kind is ToolUseKind.SAID
            if use.kind is ToolUseKind.COMMAND:
                commands.append(Command(use.text, at, use.origin.cwd, result, use.tool_use, use.detail))
                gaps += [TranscriptGap("one of its commands is too long to be read", at)] * (
                    len(use.text) >= LONGEST_COMMAND
                )
            elif use.kind is ToolUseKind.GAP:
                gaps.append(TranscriptGap(use.text, at if use.origin.at else 0.0))
            elif use.kind is ToolUseKind.SPAWN and result.exit is not Exit.DENIED:
                spawns.append(at)
            elif use.kind is ToolUseKind.EDIT and result.exit is not Exit.DENIED:
                edits.append(FileEdit(use.text, at, use.edit or EditKind.CHANGED, use.detail, use.verdicts))
        gaps += [TranscriptGap(f"only its last {MOST_COMMANDS:,} commands are kept")] * (len(commands) > MOST_COMMANDS)
        turn = self.turn(agent)
        return Activity(
            commands=tuple(commands[-MOST_COMMANDS:]),
            all_edits=tuple(edits[-MOST_EDITS:]),
            replies=tuple(replies[-_MOST_REPLIES:]),
            gaps=tuple(gaps),
            spawns=tuple(spawns),
            reply_length=max(turn.sent, turn.said if ended else 0),
        )
