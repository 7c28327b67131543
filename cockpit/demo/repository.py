"""The demo's git repository, with a clock that can be set back to write its past."""

import os
import time
from collections.abc import Callable
from itertools import count
from pathlib import Path
from textwrap import dedent

from ..workspace.git import run_git
from ..workspace.locations import Locations

HOME = ".demo"


class DemoRepository:
    def __init__(self, root: Path, clock: Callable[[], float] = time.time) -> None:
        self.root = root
        self.locations = Locations.inside(root / HOME)
        self._clock = clock
        # While history is being written, everything is dated this many minutes back.
        self.minutes_ago = 0.0
        # For the ids in transcripts.
        self.numbers = count(1)

    @property
    def now(self) -> float:
        return self._clock() - 60 * self.minutes_ago

    def read(self, path: str) -> str:
        return (self.root / path).read_text(encoding="utf-8")

    def write(self, path: str, text: str) -> None:
        """Writes a file, without common indentation or a leading line break, so scenes can use indented strings."""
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
        """Runs git at the demo's time, ignoring the user's git settings such as signing and hooks."""
        date = f"{int(self.now)} +0000"
        isolated = {"GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1"}
        environment = {**isolated, "GIT_AUTHOR_DATE": date, "GIT_COMMITTER_DATE": date}
        return run_git(self.root, *arguments, settings={"maintenance.auto": "false"}, environment=environment)

    def commit(self, message: str, *paths: str) -> str:
        """Commits these paths and returns the full id."""
        self.git("add", "--", *paths)
        self.git("commit", "--quiet", "--only", "--message", message, "--", *paths)
        return self.head()

    def head(self) -> str:
        return self.git("rev-parse", "HEAD")
