"""Builds the demo from every harness's scene, and plays its agents."""

import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from ...models.errors import BadInput, Unreadable
from ..core.harness import Harness
from ..workspace.git import GitError
from .repository import HOME
from .stage import DemoAgent, HasScene, Scene, Stage

_TICK_SECONDS = 0.25


class Player:
    def __init__(self, stage: Stage, agents: Sequence[DemoAgent], opens_on: str = "") -> None:
        self.stage, self.opens_on = stage, opens_on
        # What each agent waits for: a time, or a condition.
        self._waits: dict[DemoAgent, float | Callable[[], bool]] = dict.fromkeys(agents, 0.0)

    def step(self) -> None:
        """Advances each agent whose wait is over to its next wait."""
        for agent, wait in list(self._waits.items()):
            try:
                if wait() if callable(wait) else self.stage.now >= wait:
                    wait = next(agent)
                    self._waits[agent] = wait if callable(wait) else self.stage.now + wait
            except (StopIteration, OSError, GitError):  # it has finished, or the lead has taken its files away
                del self._waits[agent]

    @contextmanager
    def playing(self) -> Iterator[None]:
        stop = threading.Event()

        def play() -> None:
            while self._waits and not stop.wait(_TICK_SECONDS):
                self.step()

        thread = threading.Thread(target=play, name="demo", daemon=True)
        thread.start()
        try:
            yield
        finally:
            stop.set()
            thread.join()


def build_demo(root: Path, harnesses: Sequence[Harness], clock: Callable[[], float] = time.time) -> Player:
    return build_scenes(root, [each.adapter.scene() for each in harnesses if isinstance(each.adapter, HasScene)], clock)


def build_scenes(root: Path, scenes: Sequence[Scene], clock: Callable[[], float] = time.time) -> Player:
    if root.exists() and (not root.is_dir() or any(root.iterdir())):
        raise Unreadable(str(root), "the demo needs a new or empty folder")
    root.mkdir(parents=True, exist_ok=True)
    stage = Stage(root, clock)
    try:
        stage.git("init", "--quiet", "--template=")
    except GitError as problem:
        raise BadInput(f"the demo builds a real repository: {problem}") from None
    stage.git("symbolic-ref", "HEAD", "refs/heads/main")
    for key, value in {"user.name": "lead", "user.email": "lead@example.invalid", "commit.gpgSign": "false"}.items():
        stage.git("config", key, value)
    stage.minutes_ago = 900
    stage.write(".gitignore", f"{HOME}/\n__pycache__/\n")
    stage.write("README.md", "# shop\n\nA small web shop, in which the cockpit's demo agents work.\n")
    stage.commit("Start the shop", ".")
    for scene in scenes:
        scene.lay_history(stage)
    agents = [agent for scene in scenes for agent in scene.set_up(stage)]
    stage.minutes_ago = 0
    return Player(stage, agents, next((scene.opens_on for scene in scenes if scene.opens_on), ""))
