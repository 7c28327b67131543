"""Who worked on each capsule, from the transcripts: its dispatches, its controllers, and what those edited."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache

from ..activity import FileEdit
from ..burn import AgentLedger, Dispatch, lineages
from ..transcripts.places import homes_of, within
from .capsule import Capsule
from .vocabulary import HOME, TASKS

_NAME = re.compile(r"(tasks/)?(\w[\w.-]*)")
# The harness's own files, and the agents' settings and memory, are no production source.
_NOT_SOURCE = (f"{HOME}/", ".claude/", ".codex/", ".opencode/", ".git/")


@dataclass
class CapsuleAgents:
    dispatches: list[Dispatch] = field(default_factory=list)
    controllers: list[Dispatch] = field(default_factory=list)
    # The controllers that wrote its files and worked on no other capsule: their burn is all this one's.
    devoted: list[Dispatch] = field(default_factory=list)
    # Relative to the root.
    source_edits: list[FileEdit] = field(default_factory=list)


@lru_cache(maxsize=20_000)
def _named(text: str, names: frozenset[str]) -> str | None:
    """The one capsule that the text names. A name such as `docs` counts only as part of its path."""
    found = [(bool(path), word.rstrip(".")) for path, word in _NAME.findall(text) if word.rstrip(".") in names]
    named = {name for as_path, name in found if as_path} or {name for _, name in found if "-" in name}
    return named.pop() if len(named) == 1 else None


def _capsule_writes(agent: Dispatch, root: str, names: frozenset[str]) -> Iterator[tuple[str, float]]:
    for edit in agent.activity.edits:
        if TASKS in edit.path and edit.at and (path := within(homes_of(root, [agent]), edit.path)):
            name, inside, _ = path.removeprefix(f"/{TASKS}/").partition("/")
            if inside and name in names:
                yield name, edit.at


def _in_hand(touches: Mapping[str, list[float]], capsules: Mapping[str, Capsule], at: float | None) -> str | None:
    """Of a session's capsules that were open at that time, the one that it touched nearest to it."""
    if at is None:
        return None
    distances = {
        name: min(abs(at - touch) for touch in times)
        for name, times in touches.items()
        if (capsules[name].opened_at or min(times)) <= at <= (capsules[name].closed_at or at)
    }
    return min(distances, key=distances.__getitem__, default=None)


def agents_of(capsules: Sequence[Capsule], ledger: AgentLedger, root: str) -> dict[str, CapsuleAgents]:
    """Each capsule's agents, by capsule id. A capsule that no transcript touches has none."""
    by_name = {capsule.name: capsule for capsule in sorted(capsules, key=lambda capsule: not capsule.archived)}
    names, agents_by_capsule = frozenset(by_name), defaultdict[str, CapsuleAgents](CapsuleAgents)
    touches: defaultdict[str, defaultdict[str, list[float]]] = defaultdict(lambda: defaultdict(list))
    unnamed = []
    for line in lineages(ledger.dispatches) if capsules else ():
        told = (_named(text, names) for d in line for text in (f"{d.name or ''} {d.description}", d.prompt))
        written = (name for name, _ in _capsule_writes(line[-1], root, names))
        if name := next(filter(None, told), None) or next(written, None):
            agents_by_capsule[name].dispatches.append(line[-1])
            if line[0].started:
                touches[line[0].session][name].append(line[0].started)
        else:
            unnamed.append(line)
    for session in ledger.sessions if capsules else ():
        own, writes = touches[session.session], list(_capsule_writes(session, root, names))
        for name, at in writes:
            own[name].append(at)
        for name in own:
            agents_by_capsule[name].controllers.append(session)
            agents_by_capsule[name].devoted += [session] * (bool(writes) and len(own) == 1)
        homes = homes_of(root, [session])
        for edit in session.activity.edits if own else ():
            path = (within(homes, edit.path) or "").removeprefix("/")
            if path and not path.startswith(_NOT_SOURCE) and (name := _in_hand(own, by_name, edit.at)):
                agents_by_capsule[name].source_edits.append(FileEdit(path=path, at=edit.at))
    for line in unnamed:
        if name := _in_hand(touches[line[0].session], by_name, line[0].started):
            agents_by_capsule[name].dispatches.append(line[-1])
    return {by_name[name].id: capsule_agents for name, capsule_agents in agents_by_capsule.items()}
