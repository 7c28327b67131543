"""A harness's part of the demo (`Scene`), and what it writes to (`Stage`)."""

from collections.abc import Callable, Generator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Protocol, runtime_checkable

from .repository import DemoRepository
from .session import DemoSession

# An agent yields how many seconds to wait, or a condition to wait for, such as the lead's decision.
DemoAgent = Generator[float | Callable[[], bool], None, None]


class Stage(DemoRepository):
    """The demo's git repository, in which a `Scene` writes files and commits."""

    @cached_property
    def session(self) -> DemoSession:
        """The lead's session, which scenes dispatch from. A scene that needs its own makes a `DemoSession`."""
        return DemoSession(self)


@dataclass(frozen=True)
class Scene:
    """A harness's part of the demo. Every scene's `lay_history` runs before any scene's `set_up`.

    Each of the two functions sets `minutes_ago` before it writes.
    """

    # Commits what happened earlier.
    lay_history: Callable[[Stage], None]
    # Writes the work in progress and returns the agents that continue it. They share one working tree.
    set_up: Callable[[Stage], Sequence[DemoAgent]]
    # The id of the row to select first, wherever the queue has it. The first scene that names one wins.
    opens_on: str = ""


@runtime_checkable
class HasScene(Protocol):
    """An adapter with this method takes part in the demo."""

    def scene(self) -> Scene: ...
