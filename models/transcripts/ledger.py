"""Builds one repository's `Ledger` from batches, and keeps it current at the cost of what is added."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping

from msgspec.structs import replace

from harness_cockpit.models.burn import Dispatch, Ledger
from harness_cockpit.models.transcripts.diary import Diary
from harness_cockpit.models.transcripts.links import Identity, Spawns, identify
from harness_cockpit.models.transcripts.records import Agent, Batch, Call, Sidecar


class _Tally:
    """One agent's calls inside the repository."""

    def __init__(self) -> None:
        self.calls = 0
        self.cache_read = 0
        self.by_minute: Counter[int] = Counter()

    def count(self, call: Call, sign: int) -> None:
        amount = sign * call.tokens.cache_read
        self.calls += sign
        self.cache_read += amount
        if call.origin.at is not None:
            self.by_minute[int(call.origin.at // 60)] += amount


def _series(tallies: Iterable[_Tally]) -> tuple[tuple[int, int], ...]:
    amounts: Counter[int] = Counter()
    for tally in tallies:
        amounts.update(tally.by_minute)
    return tuple(sorted((+amounts).items()))


class Bookkeeper:
    """Batches can only be added. When a file goes or is replaced, start a new one."""

    def __init__(self, is_inside: Callable[[str], bool]) -> None:
        self._is_inside = is_inside
        self._calls: dict[str, Call] = {}
        self._tallies: defaultdict[str, _Tally] = defaultdict(_Tally)
        self._agents: dict[str, Agent] = {}
        self._transcripts: defaultdict[str, set[str]] = defaultdict(set)
        self._spawns = Spawns()
        self._diary = Diary(self._owner)
        self._links: dict[str, str] = {}
        self._sidecars: Mapping[str, Sidecar] = {}
        self._unreadable_lines: Counter[str] = Counter()
        # Path: whether any of its lines is the repository's. A file that names no folder is absent.
        self._file_is_inside: dict[str, bool] = {}
        self._agents_inside: set[str] = set()
        # None when they must be worked out again.
        self._identities: dict[str, Identity] | None = None
        self._dispatches: dict[str, tuple[Identity, Dispatch]] = {}
        self._lead: tuple[int, tuple[tuple[int, int], ...]] = (0, ())
        self._changed_agents: set[str] = set()

    def add(self, path: str, batch: Batch) -> None:
        self._unreadable_lines[path] += batch.unreadable_lines
        for agent in batch.agents.values():
            self._add_agent(path, agent)
        for call in batch.calls:
            self._add_call(call)
        self._diary.add(batch)
        for spawn in batch.spawns:
            self._spawns.add(spawn)
            self._identities = None
        for agent_id, tool_use in batch.links.items():
            if agent_id not in self._links:
                self._links[agent_id], self._identities = tool_use, None

    def _add_agent(self, path: str, seen: Agent) -> None:
        self._changed_agents.add(seen.id)
        if seen.cwds:
            inside = any(map(self._is_inside, seen.cwds))
            self._file_is_inside[path] = inside or self._file_is_inside.get(path, False)
            if inside:
                self._agents_inside.add(seen.id)
        if seen.wrote_here and path not in self._transcripts[seen.id]:
            self._transcripts[seen.id].add(path)
            self._identities = None
        known = self._agents.get(seen.id)
        merged = self._agents[seen.id] = _merged(known, seen) if known else seen
        if known is None or replace(merged, last_active=known.last_active) != known:
            self._identities = None

    def _add_call(self, call: Call) -> None:
        """The amount is the largest copy's and the owner is the best copy's; they need not be the same copy."""
        if known := self._calls.get(call.key):
            largest = call if call.tokens.total > known.tokens.total else known
            call = replace(largest, origin=call.origin if call.origin.outranks(known.origin) else known.origin)
            self._count(known, -1)
        self._calls[call.key] = call
        self._count(call, 1)

    def _owner(self, key: str) -> str | None:
        return call.origin.agent if (call := self._calls.get(key)) else None

    def _count(self, call: Call, sign: int) -> None:
        if call.origin.cwd and self._is_inside(call.origin.cwd):
            self._tallies[call.origin.agent].count(call, sign)
            self._changed_agents.add(call.origin.agent)

    def ledger(self, sidecars: Mapping[str, Sidecar]) -> Ledger:
        """`sidecars` are by the path of their transcript."""
        relinking = self._identities is None or sidecars != self._sidecars
        if relinking or self._identities is None:
            self._sidecars = dict(sidecars)
            own = self._transcripts.items()
            by_agent = {agent: sidecars[path] for agent, paths in own for path in sorted(paths) if path in sidecars}
            self._identities = identify(self._agents, by_agent, self._links, self._spawns)
        identities = self._identities
        if relinking or any(agent not in identities for agent in self._changed_agents):
            leads = [tally for agent, tally in self._tallies.items() if agent not in identities]
            self._lead = (sum(tally.cache_read for tally in leads), _series(leads))
        dispatches = [
            self._dispatch(agent, known) for agent, known in identities.items() if agent in self._agents_inside
        ]
        self._changed_agents.clear()
        unreadable = (count for path, count in self._unreadable_lines.items() if self._file_is_inside.get(path, True))
        # Not validated: that would copy the lead's whole history for each appended line.
        return Ledger.model_construct(
            found=bool(self._agents_inside),
            dispatches=tuple(dispatches),
            lead_cache_read=self._lead[0],
            lead_by_minute=self._lead[1],
            unreadable_lines=sum(unreadable),
        )

    def _dispatch(self, agent_id: str, identity: Identity) -> Dispatch:
        built = self._dispatches.get(agent_id)
        agent, tally = self._agents[agent_id], self._tallies[agent_id]
        # A parent's line can end a dispatch whose own file has not changed.
        ended = self._diary.has_ended(agent, identity)
        if built and built[0] == identity and built[1].ended == ended and agent_id not in self._changed_agents:
            return built[1]
        dispatch = Dispatch(
            id=agent_id,
            parent=identity.parent,
            name=identity.name,
            description=identity.description,
            prompt=identity.prompt,
            transcripts=tuple(sorted(self._transcripts[agent_id])),
            cache_read=tally.cache_read,
            calls=tally.calls,
            started=agent.started,
            last_active=agent.last_active,
            by_minute=_series([tally]),
            agent_type=identity.agent_type,
            dispatched_by=identity.spawn.call if identity.spawn else None,
            folder=min(sorted(filter(self._is_inside, agent.cwds)), key=len, default=None),
            ended=ended,
            activity=self._diary.activity(agent_id, ended=ended),
        )
        self._dispatches[agent_id] = (identity, dispatch)
        return dispatch


def _merged(known: Agent, seen: Agent) -> Agent:
    """One agent's lines may be split over files, which are read in any order."""
    earlier = seen.started is not None and known.started is not None and seen.started < known.started
    first, second = (seen, known) if earlier else (known, seen)
    return replace(
        known,
        session=first.session,
        name=first.name or second.name,
        team=first.team or second.team,
        prompt=first.prompt or second.prompt,
        started=first.started or second.started,
        last_active=max(known.last_active or 0.0, seen.last_active or 0.0) or None,
    )
