"""A main session as Pennyfarthing sees it: which agent is at work, on which story, and what it last signalled."""

import re
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from ..burn import Dispatch
from ..transcripts.records import Remark, Speaker
from ..transcripts.remarks import MOST_OF_EACH_SPEAKER
from .signals import Signal, SignalKind, beyond_protocol, command_in, signals_in
from .workflows import REVIEWER

_SESSION_FILE = re.compile(r"\.session/([\w.-]{1,100})-session\.md")
_START = re.compile(r"""(?:agent-session\.sh["']? start|\bpf agent start) ["']?([a-z][a-z-]{0,39})""")
_WORD = re.compile(r"\w(?:[\w.-]*\w)?")
# Claude Code's own commands answer no agent.
_HOUSEKEEPING = re.compile(r"/(?:clear|compact|config|context|cost|exit|help|model|rename|resume|status|usage)(?: |$)")


class Activation(NamedTuple):
    at: float
    agent: str
    prefix: str | None


def _is_answer(remark: Remark) -> bool:
    return remark.speaker is Speaker.PERSON and not _HOUSEKEEPING.match(remark.text)


def _words(text: str) -> frozenset[str]:
    """The words in a text, with ids kept whole: `23-2` is not in `23-21`."""
    return frozenset(word.removesuffix("-session.md") for word in _WORD.findall(text))


@dataclass(frozen=True, eq=False)
class Conversation:
    session: Dispatch

    @cached_property
    def _activations(self) -> list[Activation]:
        typed = (each for each in self.session.remarks if each.speaker in (Speaker.PERSON, Speaker.SKILL))
        found = [
            Activation(each.at, *named)
            for each in typed
            if each.text.startswith("/") and (named := command_in(each.text.split()[0]))
        ]
        for command in self.session.activity.commands:
            if started := _START.search(command.text):
                found.append(Activation(command.at or 0.0, started[1], None))
        return sorted(found, key=lambda each: each.at, reverse=True)

    def activation(self, agents: Collection[str]) -> Activation | None:
        return next((each for each in self._activations if each.agent in agents), None)

    def agent_at(self, at: float, agents: Collection[str]) -> str | None:
        """The agent at work at a time.

        None if another may have taken over, in dropped remarks or by a plain request.
        """
        started = next((each for each in self._activations if each.at <= at and each.agent in agents), None)
        if started is None:
            return None
        for speaker in (Speaker.PERSON, Speaker.SKILL):
            said = [each for each in self.session.remarks if each.speaker is speaker]
            if len(said) >= MOST_OF_EACH_SPEAKER and said[0].at > started.at:
                return None
            if any(started.at < each.at <= at and "review" in each.text.lower() for each in said):
                return started.agent if started.agent == REVIEWER else None
        return started.agent

    def prefix(self, agents: Collection[str]) -> str | None:
        """How an agent's command was last spelled here."""
        return next((e.prefix for e in self._activations if e.agent in agents and e.prefix is not None), None)

    @cached_property
    def signals(self) -> tuple[Signal, ...]:
        return tuple(signal for remark in self.session.remarks for signal in signals_in(remark))

    @cached_property
    def unanswered(self) -> Signal | None:
        """The last signal, unless the person has spoken since."""
        signal: Signal | None = None
        for remark in self.session.remarks:
            if _is_answer(remark):
                signal = None
            elif found := signals_in(remark):
                for each in found:
                    # An agent that reports a blocked handoff must still end its turn with some marker.
                    if each.kind is not SignalKind.PAUSE or signal is None or signal.kind is SignalKind.QUESTION:
                        signal = _following(signal, each)
            elif remark.speaker is Speaker.AGENT and signal and signal.is_exit_marker:
                signal = signal._replace(after=signal.after or beyond_protocol(remark.text))
        return signal

    @cached_property
    def _mentions(self) -> list[tuple[bool, frozenset[str]]]:
        """What may name its story, best first. True marks a session file, which names one even if it is not live."""
        activity, remarks = self.session.activity, self.session.remarks
        sure = [(e.at or 0.0, True, ids) for e in activity.edits if (ids := frozenset(_SESSION_FILE.findall(e.path)))]
        for each in remarks:
            if each.speaker in (Speaker.PERSON, Speaker.SKILL) and each.text.startswith("/"):
                sure.append((each.at, False, _words(each.text.partition(" ")[2])))
        for command in activity.commands:
            if "pf handoff" in command.text:
                sure.append((command.at or 0.0, False, _words(command.text)))
        read = frozenset(name for command in activity.commands for name in _SESSION_FILE.findall(command.text))
        said = _words(" ".join(each.text for each in remarks if each.speaker is not Speaker.TOOL))
        latest_first = sorted(sure, key=lambda each: each[0], reverse=True)
        # Ids hold a digit or a hyphen. Other words are not worth keeping.
        ids = frozenset(word for word in said if not word.isalpha() and not word.isdigit())
        return [*((is_file, names) for _, is_file, names in latest_first), (True, read), (False, ids)]

    def stories_named(self, live: frozenset[str]) -> Iterator[frozenset[str]]:
        return (found for is_file, names in self._mentions if (found := names if is_file else names & live))


def _following(earlier: Signal | None, signal: Signal) -> Signal:
    """A marker that repeats a relayed `AGENT_COMMAND` is still relayed."""
    repeats = earlier is not None and earlier.automatic and earlier.target == signal.target
    return signal._replace(automatic=True) if repeats else signal


class Conversations:
    """Caches each session's `Conversation` for as long as the ledger keeps that session's value."""

    def __init__(self) -> None:
        self._kept: dict[str, Conversation] = {}

    def of(self, sessions: Iterable[Dispatch]) -> list[Conversation]:
        kept = self._kept
        found = [c if (c := kept.get(each.id)) and c.session is each else Conversation(each) for each in sessions]
        self._kept = {each.session.id: each for each in found}
        return found
