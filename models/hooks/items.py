"""Whom a message about an item goes to, how that agent is resumed, and what hooks add to the item's row."""

import shlex
from collections.abc import Mapping, Sequence

from ..board import Item, Need, Urgency
from ..burn import AgentLedger, Dispatch
from ..findings import warning
from ..roles import is_reviewer
from ..wording import clean
from .kinds import CLOSED, FINISHED, LET_GO, WORKING
from .signals import Message, known_state, last_of_the_gate

GATE_LET_GO = "gate-let-go"
# Claude Code moves a longer answer of a hook to a file, and Codex cuts it.
LONGEST_MESSAGE = 8000


def is_at_work(agent: Dispatch, now: float) -> bool:
    if known := known_state(agent.signals, agent.last_active or 0.0):
        return known.kind not in (FINISHED, CLOSED) and (known.kind != WORKING or now - known.at < agent.quiet_after)
    return not (agent.ended or agent.turn.interrupted or agent.is_quiet(now))


def workers_of(item: Item) -> list[Dispatch]:
    """The agents that do its work, the latest last."""
    agents = {
        each.id: each
        for each in (*(item.burn.dispatches if item.burn else ()), *((item.work and item.work.agents) or ()))
    }
    own = [each for each in agents.values() if each.id == item.key.id] if item.is_session else list(agents.values())
    return sorted((each for each in own if not is_reviewer(each)), key=lambda each: each.last_active or 0.0)


def recipient(item: Item, ledger: AgentLedger | None, now: float) -> Dispatch | None:
    """The latest worker. A subagent that has ended cannot be reached, so then the session that started it."""
    workers = workers_of(item)
    worker = next((each for each in reversed(workers) if is_at_work(each, now)), workers[-1] if workers else None)
    if worker is None or worker.started_in in ("", worker.id) or is_at_work(worker, now):
        return worker
    return next((each for each in (ledger.sessions if ledger else ()) if each.id == worker.started_in), None)


def message_text(who: str, item: Item, text: str) -> str:
    """It begins with a word, so that no program takes it for an option."""
    about = "" if item.is_session else f" about {item.key.id}"
    whole = f"Message from {who}, the lead{about}:\n" + "\n".join(map(clean, text.strip().split("\n")))
    return whole if len(whole) <= LONGEST_MESSAGE else f"{whole[:LONGEST_MESSAGE]}\n(The rest was cut.)"


def resume_command(agent: Dispatch, folder: str, text: str) -> str:
    """A shell command. Older versions of Claude Code find a session only from the folder in which it began."""
    words = ["codex", "exec", "resume", agent.id] if agent.codex else ["claude", "--resume", agent.id]
    return f"cd {shlex.quote(folder)} && {shlex.join([*words, text] if text else words)}"


def _let_go(item: Item) -> Item:
    """The gate gave up on a claim of its last turn, and the lead has not decided on it since."""
    if item.review and item.review.verdict and not item.review.stale:
        return item
    for agent in (item.work and item.work.agents) or ():
        last, replies = last_of_the_gate(agent.signals), agent.activity.replies
        if last and last.kind == LET_GO and not (item.need or (replies and replies[-1].at > last.at + 60)):
            found = warning(GATE_LET_GO, f"sent back twice, and still {last.text}")
            need = Need(urgency=Urgency.EVALUATION, reason=found.message)
            return item.model_copy(update={"findings": (*item.findings, found), "need": need, "finished": False})
    return item


def with_hooks(items: Sequence[Item], messages: Mapping[tuple[str, ...], Message]) -> list[Item]:
    """`messages` has the latest about each item, by its key without the root."""
    shown = (_let_go(item) if item.claims else item for item in items)
    return [i.model_copy(update={"message": m}) if (m := messages.get(i.key[1:])) else i for i in shown]
