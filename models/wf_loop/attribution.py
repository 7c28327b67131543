"""The loop's burn: the main sessions that write its journal, with their subagents."""

import re
from collections.abc import Collection
from functools import lru_cache

from ..burn import AgentLedger, Burn, BurnPart, Dispatch, burn_of, lineages

_CONTROLLER = "controller"


@lru_cache(maxsize=20_000)
def _writes_to(command: str, journal: str) -> bool:
    """Whether a command writes the journal, by a redirection or `tee`. Reading it does not count."""
    redirection = rf"(?:>|\btee(?: -a)? ) ?[\"']?(?:[^\s\"'>]{{0,300}}/)?{re.escape(journal)}"
    return journal in command and re.search(redirection, command) is not None


def _writes(dispatch: Dispatch, root: str, journal: str) -> bool:
    spellings = {f"{folder}/{journal}" for folder in (root, dispatch.folder)}
    activity = dispatch.activity
    return any(edit.path in spellings for edit in activity.edits) or any(
        _writes_to(command.text, journal) for command in activity.commands
    )


def loop_burn(ledger: AgentLedger | None, root: str, journal: str, now: float, taken: Collection[str] = ()) -> Burn:
    """The loop's burn. A session whose subagent writes the journal counts too. WF-AUTO sets no ceiling."""
    if ledger is None:
        return Burn(ceiling=None, checking=True)
    everyone = (*ledger.sessions, *ledger.dispatches)
    # In Codex a subagent's own subagent names that one as its session.
    tops = {line[-1].id: line[0].session or line[0].id for line in lineages(everyone)}
    sessions = {tops[each.id] for each in everyone if _writes(each, root, journal)}
    own = [each for each in everyone if tops[each.id] in sessions and each.id not in taken]
    leads = {session.id for session in ledger.sessions}
    parts = {
        each.id: BurnPart(label=_CONTROLLER if each.id in leads else each.agent_type or "subagent") for each in own
    }
    return burn_of(own, None, now, parts=parts)


def last_call(burn: Burn | None) -> float | None:
    return max((each.last_active for each in burn.dispatches if each.last_active), default=None) if burn else None


def has_yielded(burn: Burn) -> bool:
    """Whether the loop's last active agent was a controller, which then gave the turn back to a person."""
    last = max(burn.dispatches, key=lambda each: each.last_active or 0.0, default=None)
    return last is not None and last.ended and burn.parts[last.id].label == _CONTROLLER
