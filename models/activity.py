"""What one agent did and said, as its transcript shows it. Each of an agent's events has a unique time."""

from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property
from typing import NamedTuple

from .runners.summary import Check, Status
from .transcripts.records import EditKind, Exit, Result

# The steps of one shell call are this many seconds apart.
STEP_SECONDS = 1e-6


class CommandOutcome(StrEnum):
    PASSED = "passed"
    FAILED = "failed"
    # Still running, or sent to the background.
    NO_RESULT = "no result yet"
    DENIED = "denied"


class Command(NamedTuple):
    """One shell call, which may hold several commands."""

    text: str
    at: float = 0.0
    cwd: str | None = None
    result: Result = Result(Exit.UNKNOWN)
    # The id of its tool call.
    id: str = ""
    # The message of the commit that it makes.
    message: str = ""

    @property
    def outcome(self) -> CommandOutcome:
        if self.result.exit is Exit.UNKNOWN:
            return CommandOutcome.NO_RESULT
        if self.result.exit is Exit.DENIED:
            return CommandOutcome.DENIED
        red = any(each.check is Check.TEST and each.status is not Status.PASSED for each in self.result.summaries)
        return CommandOutcome.PASSED if self.result.exit is Exit.ZERO and not red else CommandOutcome.FAILED


class FileEdit(NamedTuple):
    # The file's path, or a pattern where a shell command does not name its files one by one.
    path: str
    at: float = 0.0
    kind: EditKind = EditKind.CHANGED
    # The lines that it took out or put in; empty when they are not known.
    lines: str = ""
    # For a journal: the `verdict_lines` that the edit added.
    verdicts: tuple[str, ...] = ()


class Reply(NamedTuple):
    """What an agent said at the end of a turn, or handed back."""

    text: str
    at: float
    # The API call or line that holds its first words.
    id: str = ""


class TranscriptGap(NamedTuple):
    """Something that the transcript does not show, and in which anything may have been run or edited."""

    reason: str
    # 0 for what came before the transcript's start.
    at: float = 0.0


@dataclass(frozen=True)
class Activity:
    """One agent's commands, edits and replies, each oldest first."""

    commands: tuple[Command, ...] = ()
    all_edits: tuple[FileEdit, ...] = ()
    # The replies of the last few turns.
    replies: tuple[Reply, ...] = ()
    gaps: tuple[TranscriptGap, ...] = ()
    # When it started each subagent.
    spawns: tuple[float, ...] = ()
    # In characters; 0 until it has replied.
    reply_length: int = 0

    @cached_property
    def edits(self) -> tuple[FileEdit, ...]:
        """The last edit of each file."""
        return tuple(sorted({edit.path: edit for edit in self.all_edits}.values(), key=lambda edit: edit.at))

    @cached_property
    def deciding_edits(self) -> tuple[FileEdit, ...]:
        return tuple(edit for edit in self.all_edits if edit.verdicts)

    @property
    def whole(self) -> bool:
        return not self.gaps

    @property
    def subagents(self) -> int:
        return len(self.spawns)
