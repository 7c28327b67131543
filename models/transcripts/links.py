"""Finds the tool call that started each subagent or teammate, from what is on disk while it still runs."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from .records import Agent, Sidecar, Spawn

_NO_SIDECAR = Sidecar()
_NAMED_ID = re.compile(r"a(.+)-[0-9a-f]{16}")
# A side question's file opens with a replay of its parent's, so its first message is not its prompt.
_SIDE_QUESTION = "aside_question"


class Identity(NamedTuple):
    parent: str | None
    name: str | None
    description: str
    prompt: str
    agent_type: str = ""
    spawn: Spawn | None = None


def is_dispatch(agent: Agent) -> bool:
    """Whether an agent was dispatched. A main thread is the lead's, unless it is a teammate in its own process."""
    return agent.sidechain or agent.name is not None


class Spawns:
    """The calls that started agents, each once. Forks and replays copy them, under other sessions."""

    def __init__(self) -> None:
        self._by_tool_use: dict[str, Spawn] = {}
        self._by_session: defaultdict[str, dict[str, None]] = defaultdict(dict)
        self._by_name: defaultdict[str | None, dict[str, None]] = defaultdict(dict)

    def add(self, spawn: Spawn) -> None:
        known = self._by_tool_use.get(spawn.tool_use)
        if known is None or spawn.origin.outranks(known.origin):
            self._by_tool_use[spawn.tool_use] = spawn
        self._by_session[spawn.session][spawn.tool_use] = None
        self._by_name[spawn.name][spawn.tool_use] = None

    def get(self, tool_use: str | None) -> Spawn | None:
        return self._by_tool_use.get(tool_use or "")

    def in_session(self, session: str) -> list[Spawn]:
        return [self._by_tool_use[tool_use] for tool_use in self._by_session.get(session, ())]

    def named(self, name: str | None) -> list[Spawn]:
        return [self._by_tool_use[tool_use] for tool_use in self._by_name.get(name, ())]


def identify(
    agents: Mapping[str, Agent], sidecars: Mapping[str, Sidecar], links: Mapping[str, str], spawns: Spawns
) -> dict[str, Identity]:
    """The identity of each dispatch, oldest first. `sidecars` and `links` are by agent id."""
    dispatched = sorted(filter(is_dispatch, agents.values()), key=lambda agent: (agent.started or 0.0, agent.id))
    stated = {
        agent.id: spawns.get(sidecars.get(agent.id, _NO_SIDECAR).tool_use_id) or spawns.get(links.get(agent.id))
        for agent in dispatched
    }
    taken = {*links.values(), *(spawn.tool_use for spawn in stated.values() if spawn)}
    identities = {}
    for agent in dispatched:
        sidecar = sidecars.get(agent.id, _NO_SIDECAR)
        if agent.id.startswith(_SIDE_QUESTION):
            identities[agent.id] = Identity(None, None, "side question", "")
            continue
        spawn = stated[agent.id] or (None if agent.codex else _inferred(agent, sidecar, spawns, taken))
        if spawn:
            taken.add(spawn.tool_use)
        prompt = (spawn and spawn.prompt) or agent.prompt
        starter = spawn.origin.agent if spawn and not agent.codex else agent.session
        identities[agent.id] = Identity(
            parent=_parent(agent, (sidecar.parent_agent_id, starter), agents),
            name=sidecar.name or agent.name or (spawn and spawn.name) or _name_in_id(agent),
            description=(spawn and spawn.description) or sidecar.description or "",
            prompt=prompt.excerpt if prompt else "",
            agent_type=(spawn and spawn.agent_type) or sidecar.agent_type or agent.role,
            spawn=spawn,
        )
    return _without_cycles(identities)


def _name_in_id(agent: Agent) -> str | None:
    named = _NAMED_ID.fullmatch(agent.id)
    return named[1] if named else None


def _inferred(agent: Agent, sidecar: Sidecar, spawns: Spawns, taken: set[str]) -> Spawn | None:
    """Finds an agent's spawn when no id links them: by name, then prompt, then description, each narrowing the last."""
    name, team = sidecar.name or agent.name or _name_in_id(agent), sidecar.team_name or agent.team
    # A teammate in its own process has its own session, which its lead's transcript never names.
    candidates = spawns.in_session(agent.session) if agent.sidechain else spawns.named(name)
    candidates = [
        spawn
        for spawn in candidates
        if spawn.origin.agent != agent.id
        and (not name or spawn.name == name)
        and (not team or spawn.team in (team, None))
        # One teammate may write many files.
        and (name or spawn.tool_use not in taken)
    ]
    # Clocks can step back, so a spawn that seems too late still stands if it alone has the very prompt.
    earlier = [spawn for spawn in candidates if _precedes(spawn, agent)]
    candidates = earlier if _with_prompt(earlier, agent) else _with_prompt(candidates, agent) or earlier
    # The first teams kept the name in the sidecar's type.
    by_type = [spawn for spawn in candidates if spawn.team and spawn.name and spawn.name == sidecar.agent_type]
    candidates = by_type or candidates
    by_prompt = _with_prompt(candidates, agent)
    by_description = [spawn for spawn in by_prompt or candidates if spawn.description == sidecar.description]
    if name or by_type or by_prompt:
        return _latest(by_description or by_prompt or candidates)
    return by_description[0] if len(by_description) == 1 else None


def _with_prompt(candidates: list[Spawn], agent: Agent) -> list[Spawn]:
    return [spawn for spawn in candidates if agent.prompt and spawn.prompt == agent.prompt]


def _precedes(spawn: Spawn, agent: Agent) -> bool:
    at = spawn.origin.at
    return at is None or agent.started is None or at <= agent.started


def _latest(candidates: list[Spawn]) -> Spawn | None:
    """The latest candidate, as earlier ones were failed tries. None if one call made several with different names."""
    if not candidates:
        return None
    last = max(reversed(candidates), key=lambda spawn: spawn.origin.at or 0.0)
    twins = [spawn for spawn in candidates if spawn.call == last.call]
    return twins[0] if all(spawn.name == last.name for spawn in twins) else None


def _parent(agent: Agent, candidates: Iterable[str | None], agents: Mapping[str, Agent]) -> str | None:
    known = (agents[each] for each in candidates if each and each in agents and each != agent.id)
    return next((parent.id for parent in known if is_dispatch(parent)), None)


def _without_cycles(identities: dict[str, Identity]) -> dict[str, Identity]:
    """Breaks cycles of parents, which damaged files can cause, and on which callers would loop for ever."""
    for start in identities:
        seen, current = {start}, start
        while (parent := identities[current].parent) is not None:
            if parent in seen:
                identities[current] = identities[current]._replace(parent=None)
                break
            seen.add(current := parent)
    return identities
