"""Who is here. A browser tab is one person, under one name, however often it is reloaded."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass, field

from .names import plain_name, viewer_name

_MOST_REMEMBERED = 1000


@dataclass
class Visit:
    """One connection of a tab."""

    tab: str
    # Empty until the viewer is admitted.
    name: str = ""
    replaced: asyncio.Event = field(default_factory=asyncio.Event)
    over: asyncio.Event = field(default_factory=asyncio.Event)


class Visits:
    def __init__(self) -> None:
        self._open: list[Visit] = []
        # What each tab was last called, by what it had typed.
        self._called: dict[tuple[str, str], str] = {}

    @property
    def present(self) -> set[str]:
        return {visit.name for visit in self._open if visit.name}

    @asynccontextmanager
    async def arrival(self, tab: str) -> AsyncIterator[Visit]:
        """Ends the tab's earlier visits first: until their processes have gone, they hold its name and its drafts."""
        earlier, visit = [each for each in self._open if tab and each.tab == tab], Visit(tab)
        self._open.append(visit)
        try:
            for each in earlier:
                each.replaced.set()
                await each.over.wait()
            yield visit
        finally:
            self._open.remove(visit)
            visit.over.set()

    def name(self, visit: Visit, typed: str) -> None:
        asked, taken = (visit.tab, plain_name(typed)), self.present
        last = self._called.pop(asked, None)
        if not plain_name(typed):
            # A viewer who gives no name must not get an earlier guest's drafts and decisions.
            taken |= set(self._called.values())
        visit.name = last if last and last not in self.present else viewer_name(typed, taken)
        if visit.tab:
            self._called[asked] = visit.name
        if len(self._called) > _MOST_REMEMBERED:
            del self._called[next(iter(self._called))]
