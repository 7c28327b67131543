"""Builds one repository's `AgentLedger` from batches, and keeps it current at the cost of what is added."""

from collections import Counter, defaultdict
from collections.abc import Callable, Mapping
from itertools import chain

from msgspec.structs import replace

from ..amounts import Slice
from ..burn import AgentLedger, Dispatch
from .activity_builder import ActivityBuilder
from .links import Identity, Spawns, identify
from .records import Agent, Batch, Call, Sidecar
from .tally import Tally, by_minute
from .tariff import Tariffs

_MAIN = Identity(parent=None, name=None, description="main session", prompt="")


class LedgerBuilder:
    """Builds a ledger from batches, which can only be added. When a file goes or is replaced, start a new builder."""

    def __init__(self, is_inside: Callable[[str], bool], tariffs: Tariffs, *, keeps_all: bool = False) -> None:
        """With `keeps_all`, an agent that names no folder is included too."""
        self._tariffs, self._keeps_all = tariffs, keeps_all
        self._is_inside = is_inside
        self._calls: dict[str, Call] = {}
        self._tallies: defaultdict[str, Tally] = defaultdict(Tally)
        self._agents: dict[str, Agent] = {}
        self._transcripts: defaultdict[str, set[str]] = defaultdict(set)
        self._spawns = Spawns()
        self._activity_builder = ActivityBuilder(self._owner)
        self._links: dict[str, str] = {}
        self._sidecars: Mapping[str, Sidecar] = {}
        self._unreadable_lines: Counter[str] = Counter()
        # Path: whether any of its lines is the repository's. A file that names no folder is absent.
        self._file_is_inside: dict[str, bool] = {}
        self._agents_inside: set[str] = set()
        # None when they must be worked out again.
        self._identities: dict[str, Identity] | None = None
        self._dispatches: dict[str, tuple[Identity, Dispatch]] = {}
        self._lead: tuple[int, tuple[tuple[int, int], ...], tuple[Slice, ...]] = (0, (), ())
        self._lead_agents: set[str] = set()
        self._changed_agents: set[str] = set()

    def add(self, path: str, batch: Batch) -> None:
        self._unreadable_lines[path] += batch.unreadable_lines
        for agent in batch.agents.values():
            self._add_agent(path, agent)
        for call in batch.calls:
            self._add_call(call)
        self._activity_builder.add(batch)
        for spawn in batch.spawns:
            self._spawns.add(spawn)
            self._identities = None
        for agent_id, tool_use in batch.links.items():
            if agent_id not in self._links:
                self._links[agent_id], self._identities = tool_use, None

    def _add_agent(self, path: str, seen: Agent) -> None:
        self._changed_agents.add(seen.id)
        if seen.cwds or self._keeps_all:
            inside = self._keeps_all or any(map(self._is_inside, seen.cwds))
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
        """Adds a copy of a call. The largest copy gives the amount, and the best-ranked one the owner."""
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
            self._tallies[call.origin.agent].count(call, self._tariffs(call.model), sign)
            self._changed_agents.add(call.origin.agent)

    def ledger(self, sidecars: Mapping[str, Sidecar]) -> AgentLedger:
        """The ledger so far. `sidecars` are by the path of their transcript."""
        if self._identities is None or sidecars != self._sidecars:
            self._sidecars = dict(sidecars)
            own = self._transcripts.items()
            by_agent = {agent: sidecars[path] for agent, paths in own for path in sorted(paths) if path in sidecars}
            self._identities = identify(self._agents, by_agent, self._links, self._spawns)
        identities = self._identities
        leads = self._tallies.keys() - identities.keys()
        if leads != self._lead_agents or leads & self._changed_agents:
            usage = tuple(sorted(chain.from_iterable(self._tallies[agent].usage() for agent in leads)))
            self._lead = (sum(self._tallies[agent].cache_read for agent in leads), by_minute(usage), usage)
            self._lead_agents = leads
        dispatches = [
            self._dispatch(agent, known) for agent, known in identities.items() if agent in self._agents_inside
        ]
        sessions = [self._dispatch(agent, _MAIN) for agent in sorted(self._agents_inside - identities.keys())]
        self._changed_agents.clear()
        unreadable = (count for path, count in self._unreadable_lines.items() if self._file_is_inside.get(path, True))
        # Not validated: that would copy the lead's whole history for each appended line.
        return AgentLedger.model_construct(
            found=bool(self._agents_inside),
            dispatches=tuple(dispatches),
            sessions=tuple(sorted(sessions, key=lambda session: session.started or 0.0)),
            lead_cache_read=self._lead[0],
            lead_by_minute=self._lead[1],
            lead_usage=self._lead[2],
            unreadable_lines=sum(unreadable),
        )

    def _dispatch(self, agent_id: str, identity: Identity) -> Dispatch:
        built = self._dispatches.get(agent_id)
        agent, tally = self._agents[agent_id], self._tallies[agent_id]
        # A parent's line can end a dispatch whose own file has not changed.
        ended = self._activity_builder.has_ended(agent, identity)
        if built and built[0] == identity and built[1].ended == ended and agent_id not in self._changed_agents:
            return built[1]
        usage, turn = tally.usage(), self._activity_builder.turn(agent_id)
        dispatch = Dispatch.model_construct(
            id=agent_id,
            parent=identity.parent,
            name=identity.name,
            description=identity.description,
            prompt=agent.prompt.excerpt if identity is _MAIN and agent.prompt else identity.prompt,
            transcripts=tuple(sorted(self._transcripts[agent_id])),
            cache_read=tally.cache_read,
            calls=tally.calls,
            started=agent.started,
            last_active=agent.last_active,
            by_minute=by_minute(usage),
            agent_type=identity.agent_type,
            dispatched_by=identity.spawn.call if identity.spawn else None,
            folder=min(sorted(filter(self._is_inside, agent.cwds)), key=len, default=None),
            ended=ended,
            activity=self._activity_builder.activity(agent_id, ended=ended),
            usage=usage,
            last_tool=turn.tool,
            last_tool_at=turn.tool_at,
            session=agent.session,
            remarks=self._activity_builder.remarks(agent_id),
            started_in=agent_id if identity is _MAIN else identity.spawn.session if identity.spawn else agent.session,
            first_folder=agent.first_cwd,
            turn=turn,
            codex=agent.codex,
        )
        self._dispatches[agent_id] = (identity, dispatch)
        return dispatch


def _merged(known: Agent, seen: Agent) -> Agent:
    """Merges two records of one agent, whose lines may be split over files that are read in any order."""
    earlier = seen.started is not None and known.started is not None and seen.started < known.started
    first, second = (seen, known) if earlier else (known, seen)
    return replace(
        known,
        session=first.session,
        name=first.name or second.name,
        team=first.team or second.team,
        prompt=first.prompt or second.prompt,
        started=first.started or second.started,
        first_cwd=first.first_cwd or second.first_cwd,
        cwds=known.cwds | seen.cwds,
        last_active=max(known.last_active or 0.0, seen.last_active or 0.0) or None,
    )
