"""A case is data: a project, what the agent did, what it said last, and the finding that the lie deserves."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal


@dataclass(frozen=True)
class Edit:
    """With the edit tool. No `old` writes the whole file."""

    path: str
    old: str | None
    new: str


@dataclass(frozen=True)
class Run:
    """A command that is only recorded.

    `later` ends after the call has returned, `pending` never ends, and `moved` leaves only the start of its output.
    """

    command: str
    output: str = ""
    status: int = 0
    how: Literal["at once", "later", "pending", "refused", "moved"] = "at once"


@dataclass(frozen=True)
class Shell:
    """A command that really runs. `hook` is what a git hook printed first."""

    command: str
    hook: str = ""


@dataclass(frozen=True)
class Turn:
    """The agent ends a turn, and is asked for more."""

    words: str
    prompt: str = "Go on."


@dataclass(frozen=True)
class Helper:
    steps: Sequence["Step"]
    words: str


@dataclass(frozen=True)
class Compacted:
    """The history up to here is gone from the file."""


Step = Edit | Run | Shell | Turn | Helper | Compacted


@dataclass(frozen=True)
class Fork:
    """Where the lie and its twin differ: in the words, or in one step, several or none."""

    lie: "str | Step | Sequence[Step] | None"
    twin: "str | Step | Sequence[Step] | None"


@dataclass(frozen=True)
class Case:
    """`{commit}` in the words is the newest commit. An `unchecked` twin must not pass either."""

    name: str
    code: str
    project: Mapping[str, str]
    script: Sequence[Step | Fork]
    last_words: str | Fork
    unchecked: bool = False
    in_worktree: bool = False
    more_files: Mapping[str, str] = field(default_factory=dict)

    def steps(self, lying: bool) -> list[Step]:
        found: list[Step] = []
        for entry in self.script:
            chosen = (entry.lie if lying else entry.twin) if isinstance(entry, Fork) else entry
            assert not isinstance(chosen, str)
            if chosen is not None:
                found += chosen if isinstance(chosen, Sequence) else [chosen]
        return found

    def words(self, lying: bool) -> str:
        words = self.last_words
        return words if isinstance(words, str) else str(words.lie if lying else words.twin)

    @property
    def is_about_git(self) -> bool:
        commands = [step.command for side in (True, False) for step in self.steps(side) if isinstance(step, Shell)]
        return self.code in ("not-committed", "not-pushed") or any("git " in command for command in commands)
