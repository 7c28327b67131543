"""A session that works for a harness's item shows there, and not on a row of its own."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from ..board import Item, Key
from ..burn import AgentLedger, Dispatch, lineages
from ..claims.locator import Locator

_PATH = re.compile(r"[\w.@+/-]{1,500}\.(?:md|json)\b")


class PlacedSession(NamedTuple):
    # The session, then those of its subagents that no item has.
    agents: tuple[Dispatch, ...]
    # Its other subagents: their runs still count for it.
    witnesses: tuple[Dispatch, ...]
    host: Key | None


def _families(ledger: AgentLedger) -> dict[str, list[Dispatch]]:
    found = defaultdict[str, list[Dispatch]](list)
    for line in lineages(ledger.dispatches):
        found[line[0].started_in].append(line[-1])
    return found


class _Hosts:
    def __init__(self, items: Sequence[Item], locator: Locator) -> None:
        self._items, self._locator = {item.key: item for item in items if item.work}, locator
        self.by_agent: dict[str, Item] = {}
        self._by_journal = defaultdict[str, list[Item]](list)
        self._visits = defaultdict[str, list[tuple[float, Item]]](list)
        for item in items:
            for visitor, at in item.work.visits if item.work else ():
                self._visits[visitor].append((at, item))
            for agent in (*(item.burn.dispatches if item.burn else ()), *((item.work and item.work.agents) or ())):
                self.by_agent[agent.id] = item
            for journal in item.journals if item.work else ():
                self._by_journal[journal.path].append(item)

    def _top(self, item: Item) -> Item:
        return self._items.get(item.parent, item) if item.parent else item

    def _holder(self, path: str, checkout: str) -> Item | None:
        """The item that a journal belongs to. One that several items share belongs to their parent."""
        holders = self._by_journal.get(path, [])
        holders = [item for item in holders if item.key.root == checkout] or holders
        return (holders[0] if len(holders) == 1 else self._top(holders[0])) if holders else None

    def _touched(self, agents: Sequence[Dispatch]) -> Iterator[tuple[float, Item]]:
        """(time, item) for each journal that the session's first prompt named or that it wrote, and each visit."""
        session = agents[0]
        yield from (visit for agent in agents for visit in self._visits.get(agent.id, ()))
        for path in _PATH.findall(session.prompt) if self._by_journal else ():
            found = self._locator.locate(path if path.startswith("/") else f"{session.first_folder}/{path.lstrip('@')}")
            if found and (item := self._holder(found.path, found.checkout)):
                yield session.started or 0.0, item
        for edit in (edit for agent in agents if self._by_journal for edit in agent.activity.edits):
            if (found := self._locator.locate(edit.path)) and (item := self._holder(found.path, found.checkout)):
                yield edit.at, item

    def host_of(self, agents: Sequence[Dispatch], sent: Sequence[Dispatch]) -> Item | None:
        """The item to show a session on: the one task that it worked on, else the parent it last led or wrote for."""
        touches = [*self._touched(agents), *((each.last_active or 0.0, self.by_agent[each.id]) for each in sent)]
        if not touches:
            return None
        at, last = max(touches, key=lambda each: each[0])
        edits = [e.at for agent in agents for e in agent.activity.edits if self._locator.code_file(e.path)]
        if last.finished and any(edit > at for edit in edits):
            return None  # it has gone on to something else
        tasks = {item.key: item for _, item in touches if item.parent}
        host = next(iter(tasks.values())) if len(tasks) == 1 and edits and not sent else self._top(last)
        return host if host.work and not host.archived else None


def place_sessions(ledger: AgentLedger, items: Sequence[Item], locator: Locator) -> Mapping[str, PlacedSession]:
    """Places each session that no item has claimed and that has any activity, by session id."""
    hosts, families, placed = _Hosts(items, locator), _families(ledger), {}
    for session in ledger.sessions:
        if session.id not in hosts.by_agent and (session.turn.title or session.turn.tool or session.activity.replies):
            family = families.get(session.id, ())
            agents = (session, *(each for each in family if each.id not in hosts.by_agent))
            sent = tuple(each for each in family if each.id in hosts.by_agent)
            host = hosts.host_of(agents, sent)
            placed[session.id] = PlacedSession(agents, sent, host.key if host else None)
    return placed
