"""Which story a conversation belongs to, and whether it waits for the person."""

from collections.abc import Mapping, Sequence
from itertools import takewhile
from typing import NamedTuple

from ..board import Need, Urgency
from .conversations import Conversation
from .signals import Signal, SignalKind
from .story import Story

# How long a relayed handoff may take to start, and an agent to leave after it has moved the phase on.
RELAY_SECONDS, LEAVING_SECONDS = 60, 120
# With no story to move past it, a signal expires after this long.
UNPLACED_SECONDS = 24 * 3600
WRONG_PHASE, AFTER_MARKER = "wrong-phase", "after-marker"


class InstalledAgents(NamedTuple):
    """The agents of one install."""

    agents: frozenset[str]
    # `pf-` where the commands are `/pf-dev` and so on.
    prefix: str
    # From `.session/agents/`, by the session's id. It does not prove that the agent is alive.
    registered: Mapping[str, str]

    def agent_in(self, talk: Conversation) -> str | None:
        started = talk.activation(self.agents)
        return started.agent if started else self.registered.get(talk.session.id)

    def last_event(self, talk: Conversation) -> float | None:
        """When a conversation last signalled or started an agent. None if Pennyfarthing plays no part in it."""
        started = talk.activation(self.agents)
        times = [*(each.at for each in talk.signals[-1:]), *([started.at] if started else [])]
        return max(times, default=talk.session.started if talk.session.id in self.registered else None)

    def command(self, agent: str, talk: Conversation | None = None) -> str:
        spelled = [talk.prefix(self.agents), *(each.prefix for each in talk.signals)] if talk else []
        return f"/{self.prefix or next(filter(None, spelled), '')}{agent}"


class Wait(NamedTuple):
    state: str
    need: Need
    since: float
    command: str = ""
    signal: Signal | None = None


def place(talk: Conversation, stories: Sequence[Story]) -> tuple[str | None, bool]:
    """A conversation's story id, and whether it names the story. None if it could be any of several."""
    live = frozenset(story.id for story in stories)
    if named := next(talk.stories_named(live), None):
        return (next(iter(named)), True) if len(named) == 1 else (None, False)
    if len(stories) != 1:
        return None, False
    session = stories[0].session
    began = next((visit.started for visit in session.visits if visit.started), stories[0].phase_started)
    return (stories[0].id if (talk.session.last_active or 0.0) >= (began or 0.0) else None), False


def _owners_behind(story: Story) -> set[str | None]:
    """The owners of the earlier phases, and of later ones from which the story came back."""
    earlier = takewhile(lambda each: each.phase.name != story.phase, story.story_phases)
    visited = (each for each in story.story_phases if each.visits)
    reviewer = [story.workflow.review.owner] if story.judgement.verdict else []
    return {*(each.phase.owner for each in (*earlier, *visited)), *reviewer}


def _moved_past(story: Story, at: float, agent: str | None) -> bool:
    """Whether the story has moved on since `at`: it was written, and a phase began or the agent's phase is over."""
    if (story.source.modified or 0.0) <= at:
        return False
    if (story.phase_started or 0.0) > at:
        return True
    if agent is None or story.belongs_to(agent):
        return False
    return agent in _owners_behind(story)


def _standing(talk: Conversation, installed: InstalledAgents, now: float) -> Signal | None:
    """The signal on which the conversation has stopped."""
    signal, session, started = talk.unanswered, talk.session, talk.activation(installed.agents)
    if signal is None or (started and started.at > signal.at):
        return None
    if signal.automatic and (not session.ended or now - (session.last_active or 0.0) < RELAY_SECONDS):
        return None
    if (session.last_tool_at or 0.0) > signal.at:
        if signal.is_exit_marker:
            return signal._replace(after=signal.after or session.last_tool)
        return signal if session.ended else None
    return signal


def _wait_on(signal: Signal, talk: Conversation, installed: InstalledAgents) -> Wait:
    agent = installed.agent_in(talk)
    who, command = agent or "the agent", installed.command(signal.target, talk) if signal.target else ""
    if signal.kind is SignalKind.BLOCKED:
        state, urgency, reason = "blocked", Urgency.BLOCKED, f"handoff blocked: {signal.text or 'no reason given'}"
        command = installed.command(agent, talk) if agent else ""
    elif signal.kind is SignalKind.QUESTION:
        state, urgency, reason = "question", Urgency.BLOCKED, f"{who} asks: {signal.text or 'see its session'}"
    elif signal.kind is SignalKind.PAUSE:
        state, urgency, reason = "paused", Urgency.QUIET, f"{who} waits for the word to continue"
    elif signal.after:
        state, urgency, reason = AFTER_MARKER, Urgency.ERROR, f"text after the handoff marker; next is {command}"
    else:
        first = "/clear, then " * signal.clear_first
        state, urgency, reason = "handoff", Urgency.EVALUATION, f"handoff waiting: run {first}{command}"
    return Wait(state, Need(urgency=urgency, reason=reason[:300]), signal.at, command, signal)


def _wrong_phase(story: Story, what: str, at: float, command: str, signal: Signal | None = None) -> Wait:
    reason = f"{what}, but {story.phase or story.workflow.name} is {story.owner}'s: run {command}"
    return Wait(WRONG_PHASE, Need(urgency=Urgency.ERROR, reason=f"wrong phase: {reason}"), at, command, signal)


def _is_leaving(story: Story, talk: Conversation, installed: InstalledAgents) -> bool:
    """Whether the agent has just moved the phase on and may still be about to hand off."""
    written, started = story.source.modified or 0.0, talk.activation(installed.agents)
    was_here = started is None or started.at < written
    return was_here and not talk.session.ended and (talk.session.last_active or 0.0) - written < LEAVING_SECONDS


def wait_of(story: Story, talk: Conversation, installed: InstalledAgents, now: float, *, named: bool) -> Wait | None:
    agent, signal = installed.agent_in(talk), _standing(talk, installed, now)
    owners_command = installed.command(story.owner, talk) if story.owner else ""
    if signal:
        if _moved_past(story, signal.at, signal.target or agent):
            return None
        if signal.target and story.owner not in (None, signal.target):
            return _wrong_phase(story, f"handed to {signal.target}", signal.at, owners_command, signal)
        wait = _wait_on(signal, talk, installed)
        return wait._replace(command=wait.command or owners_command)
    at = talk.session.last_active or 0.0
    relaying = talk.unanswered is not None and talk.unanswered.automatic and talk.unanswered.target != agent
    if agent is None or story.belongs_to(agent) or relaying or _moved_past(story, at, agent):
        return None
    # An agent from outside the workflow, in a conversation that never names the story, is on other business.
    if _is_leaving(story, talk, installed) or not (named or any(each.owner == agent for each in story.workflow.phases)):
        return None
    return _wrong_phase(story, f"{agent} is at work", installed.last_event(talk) or at, owners_command)


def unplaced_wait(
    talk: Conversation, others: Sequence[Conversation], installed: InstalledAgents, now: float
) -> Wait | None:
    """The wait of a conversation with no story. A handoff ends once its agent starts in any conversation."""
    signal = _standing(talk, installed, now)
    if signal is None or now - signal.at > UNPLACED_SECONDS:
        return None
    starts = (other.activation([signal.target]) for other in others) if signal.target else ()
    return None if any(each and each.at > signal.at for each in starts) else _wait_on(signal, talk, installed)
