"""A story: its session file, checked against its workflow."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from ..board import Tone
from ..document import Document, Source
from ..findings import Finding, error, info, warning
from ..markdown import Markdown
from ..wording import counted
from .assessments import ReviewerVerdict
from .history import name_in
from .review_findings import Level, RaisedFinding
from .session import Session, parse_session, title_of
from .verdict import StoryVerdict, judge, reviewing, reviews_in
from .workflows import FINISH, SM, Phase, Workflow, Workflows

_SUFFIX = r"(?:[-._](?:[0-9]{4}-?[0-9]{2}-?[0-9]{2}|superseded)[\w.-]*)?"
_LIVE_NAME, _ARCHIVED_NAME = re.compile(r"(.+)-session\.md"), re.compile(rf"(.+?){_SUFFIX}-session{_SUFFIX}\.md")
_CLOCK_SLACK = 60
# A review that the story has left behind is done only if it approved.
_PASSED_REVIEW = {
    ReviewerVerdict.APPROVED: Tone.GOOD,
    ReviewerVerdict.REJECTED: Tone.BAD,
    ReviewerVerdict.AMBIGUOUS: Tone.ATTENTION,
    None: Tone.TENTATIVE,
}


def story_id(name: str, *, archived: bool) -> str | None:
    """The story id in a file name. None for the notes and logs that lie beside the sessions."""
    found = (_ARCHIVED_NAME if archived else _LIVE_NAME).fullmatch(name)
    return found[1] if found and not name.startswith("context-") else None


@dataclass(frozen=True, eq=False)
class SessionFile:
    """A session file, parsed only on first use: an archive holds thousands."""

    path: str
    title: str
    raw: bytes

    @classmethod
    def read(cls, document: Document) -> "SessionFile":
        return cls(document.path, title_of(document), document.raw)

    @cached_property
    def session(self) -> Session:
        return parse_session(Document.decode(self.path, self.raw))

    @cached_property
    def last_assessments(self) -> tuple[tuple[int, str], ...]:
        """The developer's last assessment and those after it, each with its first line."""
        found = self.session.assessments
        first = max((index for index, each in enumerate(found) if each.agent == "dev"), default=len(found) - 1)
        page, lines = Markdown(Document.decode(self.path, self.raw).text, loose=True), {e.line for e in found[first:]}
        own = (section for section in page.sections() if section.heading.line in lines)
        return tuple((each.heading.line + 1, page.text(each.heading.line + 1, each.end)) for each in own)


class StoryPhase(NamedTuple):
    """A phase of the strip, with all its visits."""

    phase: Phase
    tone: Tone
    visits: int
    # Of the visits that have ended; None when there is none, or one has no usable time.
    seconds: float | None
    line: int | None


@dataclass(frozen=True, eq=False)
class Story:
    id: str
    source: Source[SessionFile]
    workflows: Workflows
    archived: bool = False

    @property
    def path(self) -> str:
        return self.source.path

    @cached_property
    def session(self) -> Session:
        return self.source.value.session if self.source.value else Session()

    @cached_property
    def workflow(self) -> Workflow:
        return self.workflows.named(self.session.workflow)[0]

    @property
    def phase(self) -> str | None:
        session = self.session
        return session.phase or (session.visits[-1].phase if session.visits and not session.steps else None)

    @property
    def owner(self) -> str | None:
        if steps := self.session.steps:
            return (self.workflow.agent if self.workflow.path else None) or steps.agent or self.workflow.agent
        return SM if self.session.ready else self.workflow.owner(self.phase)

    @property
    def done(self) -> bool:
        """Whether a stepped workflow is past its last step. A phased one is archived instead."""
        return self.session.steps is not None and self.session.steps.done

    @property
    def finishing(self) -> bool:
        return self.session.ready or self.phase == FINISH

    def belongs_to(self, agent: str) -> bool:
        """Whether an agent may work in the current phase. If the owner is unknown, any may."""
        phase = self.workflow.phase(self.phase)
        return self.owner is None or agent in (
            self.owner,
            name_in(self.session.tandem),
            *(phase.partners if phase else ()),
        )

    @cached_property
    def phase_started(self) -> float | None:
        """When the phase began. None if that is later than the file's last write, and so made up."""
        session = self.session
        last = session.visits[-1] if session.visits else None
        started = session.phase_started or (last.started if last and last.phase == self.phase else None)
        return started if started and started <= (self.source.modified or started) + _CLOCK_SLACK else None

    @cached_property
    def judgement(self) -> StoryVerdict:
        return judge(self.session, self.workflow)

    @cached_property
    def reworks(self) -> int:
        sent_back = reviews_in(self.session, self.workflow).outcomes.count(ReviewerVerdict.REJECTED)
        return max(self.session.round_trips or 0, sent_back)

    @cached_property
    def raised(self) -> tuple[RaisedFinding, ...]:
        """The latest review's findings, worst first, each once. Earlier reviews' were fixed or raised again."""
        lines, reviews = {each.line for each in self.judgement.statements}, reviewing(self.session, self.workflow)
        latest = [each for each in reviews if not lines or any(said.line in lines for said in each.statements)]
        once = {(each.level, each.text): each for review in latest for each in review.raised}
        return tuple(sorted(once.values(), key=lambda each: (list(Level).index(each.level), each.line)))

    @cached_property
    def story_phases(self) -> tuple[StoryPhase, ...]:
        stays: dict[str, list[int]] = {phase.name: [] for phase in self.workflow.phases}
        visits = self.session.visits
        for index, visit in enumerate(visits):
            stays.setdefault(visit.phase, []).append(index)
        here = FINISH if self.session.ready else self.phase
        if here:
            stays.setdefault(here, [])
        phases = {phase.name: phase for phase in self.workflow.phases}
        position = list(stays).index(here) if here else -1
        known = here in phases or not phases
        story_phases = []
        for index, (name, own) in enumerate(stays.items()):
            times = [visits[each].seconds for each in own if visits[each].ended]
            behind = index < position and (known or bool(own))
            tone = Tone.GOOD if behind else Tone.WAITING
            if behind and name == self.workflow.review.name:
                tone = _PASSED_REVIEW[self.judgement.verdict]
            elif name == here:
                tone = (Tone.GOOD if self.finishing else Tone.TENTATIVE) if self.archived else Tone.BUSY
            seconds = sum(filter(None, times)) if times and None not in times else None
            phase = phases.get(name) or Phase(name, self.owner if name == here else self.workflow.owner(name))
            story_phases.append(StoryPhase(phase, tone, len(own), seconds, visits[own[-1]].line if own else None))
        return tuple(story_phases)

    @cached_property
    def findings(self) -> tuple[Finding, ...]:
        unread = self.workflows.named(self.session.workflow)[1]
        return (*self.session.findings, *unread, *self._tracking_findings(), *self._verdict_findings())

    def _tracking_findings(self) -> Iterator[Finding]:
        session, workflow, path, line = self.session, self.workflow, self.path, self.session.phase_line
        if path.startswith("sprint/.session/"):
            yield info("misplaced", "it lies in sprint/.session/, where Pennyfarthing does not look", path)
        if session.steps:
            return
        if session.phase is None:
            taken = f"; Phase History ends at {self.phase}" if self.phase else ""
            yield info("no-phase", f"could not read a Phase line{taken}", path)
        elif session.visits and (last := session.visits[-1]).phase != session.phase and not session.ready:
            message = f"the phase is {session.phase}, but Phase History ends at {last.phase}"
            yield info("phase-history", message, path, last.line)
        if not (workflow.phases or workflow.agent):
            yield info("unknown-workflow", f"no workflow is named {workflow.name}, so owners are unknown", path)
        elif self.phase and self.owner is None:
            yield info("unknown-phase", f"{workflow.name} gives the phase {self.phase} no owner", path, line)
        if untimed := [visit for visit in session.visits if visit.ended and visit.seconds is None]:
            message = f"{counted(len(untimed), 'row')} of Phase History with a placeholder or impossible time"
            yield info("phase-time", message, path, untimed[0].line)
        if workflow.most_reworks and self.reworks > workflow.most_reworks:
            message = f"reworked {self.reworks} times; {workflow.name} allows {workflow.most_reworks}"
            approved = self.judgement.verdict is ReviewerVerdict.APPROVED
            yield (info if approved else warning)("rework-cap", message, path, line)

    def _verdict_findings(self) -> Iterator[Finding]:
        (verdict, why, statements), path = self.judgement, self.path
        line = statements[-1].line if statements else self.session.phase_line
        # Words that cannot be read are no evidence of a rejection.
        unread = verdict is ReviewerVerdict.AMBIGUOUS and not any(each.verdict for each in statements)
        if unread:
            yield warning("verdict-ambiguous", f"could not read the verdict: {why}", path, line)
        elif verdict is ReviewerVerdict.AMBIGUOUS:
            # In rework a new verdict is still to come, and at finish the error says it.
            make = warning if self.phase == self.workflow.review.name and not self.finishing else info
            yield make("verdict-ambiguous", f"the verdict is ambiguous: {why}", path, line)
        if self.finishing and verdict is ReviewerVerdict.REJECTED:
            yield error("finish-unapproved", "at finish, but the latest verdict is a rejection", path, line)
        elif self.finishing and verdict is ReviewerVerdict.AMBIGUOUS and not unread:
            yield error("finish-unapproved", "at finish, but the verdict is ambiguous", path, line)
        elif self.finishing and verdict is None and self.workflow.phase(self.workflow.review.name):
            if written := [each for each in reviewing(self.session, self.workflow) if each.agent]:
                yield info("finish-unapproved", "could not read a verdict in its review", path, written[-1].line)
            else:
                yield warning("finish-unapproved", "at finish, but no verdict is written", path, line)
        if verdict is ReviewerVerdict.APPROVED:
            if not any("approved" in each.text.lower()[:20] for each in statements):
                make = info if self.finishing else warning
                yield make("verdict-spelling", "Pennyfarthing's own gate accepts only APPROVED", path, line)
            if blocking := [each for each in self.raised if each.level.blocks]:
                message = f"approved, though the review lists {counted(len(blocking), 'blocking finding')}"
                # A second review quotes the findings of the first, to say that they are fixed.
                is_first = not self.reworks and len(reviewing(self.session, self.workflow)) == 1
                yield (warning if is_first else info)("approved-with-blockers", message, path, blocking[0].line)
