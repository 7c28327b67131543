"""What the views draw, and the same as `status --json` prints it."""

from collections import Counter
from collections.abc import Sequence

from pydantic import InstanceOf

from ..board import Detail
from ..findings import Finding
from ..markdown import plain
from .agent_files import AgentFile, Passage
from .assessments import AgentAssessment
from .review_findings import Level
from .signals import Signal
from .story import Story
from .waiting import Wait


class TalkDetail(Detail):
    """What the transcripts say."""

    session_id: str | None = None
    agent: str | None = None
    wait: InstanceOf[Wait] | None = None
    signals: tuple[InstanceOf[Signal], ...] = ()
    next_command: str = ""
    # The transcripts are still being read.
    checking: bool = False

    def public(self) -> dict[str, object]:
        wait = self.wait
        return {
            "session": self.session_id,
            "agent": self.agent,
            "next_command": self.next_command or None,
            "waiting": wait
            and {"on": wait.state, "since": wait.since, "signal": wait.signal and wait.signal._asdict()},
            "signals": [signal._asdict() for signal in self.signals],
        }


def _assessment(assessment: AgentAssessment) -> dict[str, object]:
    return {
        "title": assessment.title,
        "agent": assessment.agent,
        "line": assessment.line,
        "verdicts": [each._asdict() for each in assessment.statements],
        "findings": [each._asdict() for each in assessment.raised],
        "summary": assessment.summary or None,
        "handoff": assessment.handoff or None,
    }


class StoryDetail(TalkDetail):
    story: InstanceOf[Story]

    def public(self) -> dict[str, object]:
        story, session = self.story, self.story.session
        levels = Counter(each.level for each in story.raised)
        phases = [
            {**each.phase._asdict(), "visits": each.visits, "seconds": each.seconds, "tone": each.tone}
            for each in story.story_phases
        ]
        return {
            "workflow": session.workflow if story.source.value else None,
            "workflow_file": story.workflow.path,
            "phase": story.phase,
            "phase_started": story.phase_started,
            "owner": story.owner,
            "tandem": session.tandem or None,
            "verdict": story.judgement.verdict,
            "verdict_basis": story.judgement.why or None,
            "reworks": story.reworks,
            "most_reworks": story.workflow.most_reworks,
            "phases": phases,
            "steps": session.steps and session.steps._asdict(),
            "story": dict(session.details),
            "history": [visit._asdict() for visit in session.visits],
            "handoffs": [dict(each.cells) for each in session.handovers],
            "assessments": [_assessment(each) for each in session.assessments],
            "severities": {level.value: levels[level] for level in Level},
            "review_findings": [each._asdict() for each in story.raised],
            "delivery_findings": [each._asdict() for each in session.delivery],
            "deviations": [plain(line.text) for line in session.deviations],
            # An archived story is parsed only when it is looked at, so these are not among its item's findings.
            "notes": [each.model_dump() for each in story.findings] if story.archived and story.source.value else [],
            **super().public(),
        }


def _passages(passages: Sequence[Passage]) -> list[dict[str, object]]:
    return [{"line": each.line, "text": "\n".join(line.text for line in each.lines)} for each in passages]


class AgentDetail(Detail):
    file: InstanceOf[AgentFile]
    # At their own severity, even where the item shows them as notes.
    lint: tuple[Finding, ...] = ()

    def public(self) -> dict[str, object]:
        file = self.file
        return {
            "role": file.role,
            "tags": file.tags,
            "critical": _passages(file.critical),
            "gates": _passages(file.gates),
        }


class RosterDetail(Detail):
    """The agent files together: each one's id, state, and numbers of rules and gates."""

    rows: tuple[tuple[str, str, int, int], ...]
    version: str | None = None

    def public(self) -> dict[str, object]:
        agents = [dict(zip(("id", "state", "critical", "gates"), row, strict=True)) for row in self.rows]
        return {"version": self.version, "agents": agents}
