"""What a demo scene acts on: a real repository and real transcripts, in a folder of their own."""

import os
import time
from collections.abc import Callable, Generator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import count
from pathlib import Path
from textwrap import dedent
from typing import TYPE_CHECKING

from harness_cockpit.cockpit.workspace.git import run_git
from harness_cockpit.cockpit.workspace.locations import Locations

if TYPE_CHECKING:
    from harness_cockpit.cockpit.demo.session import DemoSession

# An agent yields how many seconds to wait, or a condition to wait for, such as the lead's decision.
DemoAgent = Generator[float | Callable[[], bool], None, None]

HOME = ".demo"


class Stage:
    def __init__(self, root: Path, clock: Callable[[], float] = time.time) -> None:
        self.root = root
        self.locations = Locations.inside(root / HOME)
        self._clock = clock
        # While the past is being laid, everything is dated this many minutes back.
        self.minutes_ago = 0.0
        # For the ids in transcripts.
        self.numbers = count(1)

    @cached_property
    def session(self) -> "DemoSession":
        """The lead's session, which scenes dispatch from. One that needs its own makes a `DemoSession`."""
        from harness_cockpit.cockpit.demo.session import DemoSession

        return DemoSession(self)

    @property
    def now(self) -> float:
        return self._clock() - 60 * self.minutes_ago

    def read(self, path: str) -> str:
        return (self.root / path).read_text(encoding="utf-8")

    def write(self, path: str, text: str) -> None:
        """Common indentation and a leading line break are dropped, so that scenes can use indented strings."""
        self._save(path, dedent(text).removeprefix("\n"), "w")

    def append(self, path: str, text: str) -> None:
        self._save(path, dedent(text), "a")

    def replace(self, path: str, old: str, new: str) -> None:
        self._save(path, self.read(path).replace(old, new, 1), "w")

    def _save(self, path: str, text: str, mode: str) -> None:
        file = self.root / path
        file.parent.mkdir(parents=True, exist_ok=True)
        with file.open(mode, encoding="utf-8") as stream:
            stream.write(text)
        if self.minutes_ago:
            os.utime(file, (self.now, self.now))

    def git(self, *arguments: str) -> str:
        """The user's own git settings, such as signing and hooks, play no part."""
        date = f"{int(self.now)} +0000"
        isolated = {"GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1"}
        return run_git(
            self.root, *arguments, environment={**isolated, "GIT_AUTHOR_DATE": date, "GIT_COMMITTER_DATE": date}
        )

    def commit(self, message: str, *paths: str) -> str:
        """Commits these paths and returns the full id."""
        self.git("add", "--", *paths)
        self.git("commit", "--quiet", "--only", "--message", message, "--", *paths)
        return self.head()

    def head(self) -> str:
        return self.git("rev-parse", "HEAD")


@dataclass(frozen=True)
class Scene:
    """Every scene's history is laid before any scene's work in flight, which is measured against it.

    Each of the two sets `minutes_ago` before it writes.
    """

    # Commits what happened earlier.
    lay_history: Callable[[Stage], None]
    # Writes the work in flight and returns the agents that carry it on. They share one working tree.
    set_up: Callable[[Stage], Sequence[DemoAgent]]
    # The id of the row to select first, wherever the queue has it. The first scene that names one has its way.
    opens_on: str = ""
