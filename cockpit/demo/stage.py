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
        """The lead's session, which scenes dispatch from. One that needs its own makes a `DemoSession`."""
        return DemoSession(self)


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


@runtime_checkable
class HasScene(Protocol):
    """An adapter with this method takes part in the demo."""

    def scene(self) -> Scene: ...
