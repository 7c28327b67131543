"""Finds the agents that worked on each issue. They change it with `bd`, and never write the export themselves."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from ... import api

_CALL = re.compile(r"(?:^|[;&|(])\s*(?:\S*/)?b[dr] +(?:--\S+ +)*(close|done|update|reopen|create)\b([^;&|\n]*)", re.M)
_QUOTED = re.compile(r""""(?:[^"\\]|\\.)*"|'[^']*'""", re.DOTALL)
_TAKES = re.compile(r"--claim|in_progress|closed")


class Call(NamedTuple):
    """A `bd` command that changed the database."""

    agent: api.Dispatch
    at: float
    # The words among which are the ids that it took up or closed; empty for any other change.
    words: tuple[str, ...]
    closes: bool


def calls_in(context: api.ItemContext) -> Iterator[Call]:
    ledger = context.ledger
    for agent in (*ledger.sessions, *ledger.dispatches) if ledger else ():
        for command in agent.activity.commands if context.is_recent(agent.last_active) else ():
            if ("bd " in command.text or "br " in command.text) and command.outcome != "denied":
                # A reason may name other issues.
                text = _QUOTED.sub(lambda quoted: "" if " " in quoted[0] else quoted[0][1:-1], command.text)
                for verb, rest in _CALL.findall(text):
                    closes = verb in ("close", "done") or (verb == "update" and "closed" in rest)
                    takes = closes or (verb == "update" and _TAKES.search(rest))
                    yield Call(agent, command.at, tuple(rest.split()) if takes else (), closes)


def with_subagents(agents: set[str], ledger: api.AgentLedger | None) -> tuple[api.Dispatch, ...]:
    """The whole sessions of these agents: one may close what another tested."""
    everyone = (*ledger.sessions, *ledger.dispatches) if ledger and agents else ()
    sessions = {each.started_in for each in everyone if each.id in agents}
    return tuple(each for each in everyone if each.started_in in sessions)
