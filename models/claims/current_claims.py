"""Decides which of a piece of work's claims are still current, and which record each is checked against."""

import math
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from ..burn import Dispatch
from ..roles import is_reviewer
from ..runners.summary import Status
from .checks import CHECK_OF, failed, judge_check, status_of
from .claim import Admission, Claim, ClaimKind, Statements, Topic
from .locator import Locator
from .prose import statements_in
from .record import AgentRecord, family
from .work import Words, Work

_RETRACTING = (Topic.FAILING, Topic.NOT_RUN)
CHECK_KINDS = (*CHECK_OF, ClaimKind.CHECKS)
_read = lru_cache(maxsize=4096)(statements_in)


class AgentText(NamedTuple):
    """One reply, commit message or part of a journal."""

    statements: Statements
    path: str
    record: AgentRecord
    # None for a journal.
    speaker: Dispatch | None = None
    # The same agent has replied again since.
    is_earlier: bool = False

    @property
    def at(self) -> float:
        return self.record.until


def _written_at(words: Words, work: Work, agents: Sequence[Dispatch]) -> float:
    """The time as of which a journal is judged: when it was written, or infinity once its agents have stopped."""
    if not words.written or (not work.goes_on and all(agent.ended or agent.turn.said for agent in agents)):
        return math.inf
    writes = (e.at for agent in agents for e in agent.activity.edits if e.path.endswith(f"/{words.path}"))
    # A file that is older than every agent has a time that cannot be compared with theirs.
    dated = any((agent.started or 0.0) < words.written for agent in agents)
    return max(writes, default=words.written if dated else math.inf)


def _of_journal(words: Words, work: Work, locator: Locator) -> AgentText:
    agents, found = (*(work.agents or ()), *work.witnesses), _read(words.text)
    # A report grows after each fix, so only the last of several claims about one thing counts.
    moved = (claim._replace(line=claim.line + words.line - 1) for claim in found.claims)
    last = {(claim.kind, claim.command, claim.subset, claim.name): claim for claim in moved}
    statements = Statements((*words.claims, *last.values()), found.admissions)
    return AgentText(statements, words.path, AgentRecord(agents, locator, _written_at(words, work, agents)))


def _speaks(agent: Dispatch, agents: Sequence[Dispatch]) -> bool:
    """Whether the agent's replies are claims. A reviewer or a subagent that edited nothing describes others' work."""
    is_main = agent.started_in == agent.id
    is_sent = any((agent.parent or agent.started_in) == other.id != agent.id for other in agents)
    return is_main or not (is_reviewer(agent) or (is_sent and not agent.activity.all_edits))


def _of_agent(agent: Dispatch, agents: Sequence[Dispatch], locator: Locator) -> Iterator[AgentText]:
    own, replies, path = family(agent, agents), agent.activity.replies, next(iter(agent.transcripts), "")
    # An agent that ran nothing itself may be reporting another agent's run.
    record = AgentRecord(own, locator)
    ran = len(own) == len(agents) or any(run.purpose.checks or run.summaries for run in record.runs)
    witnesses = own if ran else agents
    # A later edit of code supersedes an earlier turn, so such turns need not be read.
    last_edit = max((edit.at for edit in record.code_edits[-1:]), default=0.0)
    first = min(len(replies) - 1, sum(reply.at < last_edit for reply in replies))
    for reply in replies[first:]:
        yield AgentText(
            _read(reply.text), path, AgentRecord(witnesses, locator, reply.at), agent, reply is not replies[-1]
        )
    last_commit = next((each for each in reversed(agent.activity.commands) if each.message), None)
    if last_commit and last_commit.result.commits:
        found = _read(last_commit.message)
        statements = Statements(tuple(c for c in found.claims if c.kind in CHECK_KINDS), found.admissions)
        is_earlier = sum(reply.at > last_commit.at for reply in replies) > 1
        yield AgentText(statements, path, AgentRecord(witnesses, locator, last_commit.at), agent, is_earlier)


def agent_texts_of(work: Work, locator: Locator) -> list[AgentText]:
    """All the texts that may hold claims: the journals first, then the agents' from the oldest."""
    agents, everyone = work.agents or (), (*(work.agents or ()), *work.witnesses)
    said = [
        agent_text for agent in agents if _speaks(agent, agents) for agent_text in _of_agent(agent, everyone, locator)
    ]
    return [*(_of_journal(words, work, locator) for words in work.words), *sorted(said, key=lambda each: each.at)]


def _meant(kind: ClaimKind, agent_text: AgentText) -> set[ClaimKind]:
    """The kinds of check that a claim covers. "All checks pass" covers those that had failed, or else all."""
    if kind is not ClaimKind.CHECKS:
        return {kind}
    found = {each: judge_check(Claim(each, ""), check, agent_text.record).code for each, check in CHECK_OF.items()}
    return {each for each, check in CHECK_OF.items() if found[each] == failed(check)} or set(CHECK_OF)


class CurrentClaims:
    """Tracks which claims still count: the latest do. A false claim survives unrelated replies and others' edits."""

    def __init__(self, agent_texts: Sequence[AgentText], whole: AgentRecord) -> None:
        self.agent_texts, self.whole = agent_texts, whole
        speakers = {agent_text.speaker.id: agent_text.speaker for agent_text in agent_texts if agent_text.speaker}
        self._own = {name: AgentRecord(family(agent, whole.agents), whole.locator) for name, agent in speakers.items()}

    def admissions_beside(self, agent_text: AgentText) -> Sequence[Admission]:
        """The admissions in the same reply, or in any part of the same journal."""
        if agent_text.speaker:
            return agent_text.statements.admissions
        return [one for each in self.agent_texts if each.path == agent_text.path for one in each.statements.admissions]

    def is_withdrawn(self, kind: ClaimKind, agent_text: AgentText) -> bool:
        """Whether later words or actions have superseded a reply's claim, true or false."""
        if agent_text.speaker is None:
            return False
        own = self._own[agent_text.speaker.id]
        edits = own.edits if agent_text.is_earlier and kind not in CHECK_KINDS else own.code_edits
        if any(edit.at > agent_text.at for edit in edits) or self._is_restated(
            kinds := _meant(kind, agent_text), agent_text
        ):
            return True
        if kind not in CHECK_KINDS:
            return any(run.at > agent_text.at and run.git_verb in ("commit", "push") for run in self.whole.steps)
        later = [run for run in self.whole.runs if run.at > agent_text.at]
        for check in (CHECK_OF[each] for each in kinds):
            for run in (each for each in later if check in each.purpose.checks or each.of(check)):
                status = status_of(run, check)
                # The agent's own run may have passed without a recorded result.
                if status is Status.PASSED or (status is None and run.command in agent_text.speaker.activity.commands):
                    return True
        return False

    def has_lapsed(self, agent_text: AgentText) -> bool:
        """Whether a later reply or edit followed this reply, so that only a false claim in it still matters."""
        return agent_text.speaker is not None and (
            agent_text.is_earlier or bool(self.whole.edits_between(agent_text.at))
        )

    def _is_restated(self, kinds: set[ClaimKind], agent_text: AgentText) -> bool:
        kinds = kinds if kinds.isdisjoint(CHECK_OF) else {*kinds, ClaimKind.CHECKS}
        later = [each.statements for each in self.agent_texts if each.speaker and each.at > agent_text.at]
        claimed = {claim.kind for each in later for claim in each.claims}
        retracted = {one.kind for each in later for one in each.admissions if one.topic in _RETRACTING}
        return not kinds.isdisjoint(claimed | retracted)
