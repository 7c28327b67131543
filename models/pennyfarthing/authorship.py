"""An approval that the developer wrote in the reviewer's place. One session may play both, in turn."""

import re
from collections.abc import Collection, Iterator, Sequence

from ..activity import FileEdit
from ..burn import Dispatch
from ..findings import Finding, error
from ..roles import is_reviewer
from ..self_approval import is_self_approved, writings_to
from ..transcripts.verdict_lines import SELF_APPROVED
from .assessments import ReviewerVerdict
from .conversations import Conversation
from .story import Story
from .verdict import reviewing

_APPROVAL = re.compile(r"\bverdict (?:round \d+ )?approved?\b")


def self_approvals(
    story: Story, talks: Sequence[Conversation], dispatches: Sequence[Dispatch], installed: Collection[str]
) -> Iterator[Finding]:
    workflow, session = story.workflow, story.session
    developer, reviewer = workflow.owner("implement") or "dev", workflow.review.owner
    if story.judgement.verdict is not ReviewerVerdict.APPROVED or developer == reviewer:
        return
    approvals = [
        each for each in session.assessments for said in each.statements if said.verdict is ReviewerVerdict.APPROVED
    ]
    # A transcript does not show under which heading a line went.
    if any(each not in reviewing(session, workflow) for each in approvals):
        return
    by_id = {talk.session.id: talk for talk in talks}
    helpers = [each for each in dispatches if each.started_in in by_id or each.session in by_id]

    def role(agent: Dispatch, edit: FileEdit) -> str | None:
        if agent.id in by_id:
            return by_id[agent.id].agent_at(edit.at, installed)
        return next((name for name in (agent.agent_type, agent.name) if name in installed), None)

    def by_developer(agent: Dispatch, edit: FileEdit) -> bool:
        sent = (each for each in helpers if (each.parent or each.started_in) == agent.id and is_reviewer(each))
        return role(agent, edit) == developer and not any((each.started or 0.0) <= edit.at for each in sent)

    writings = writings_to(story.path, [*(talk.session for talk in talks), *helpers])
    # A reviewer who edits the file later, and leaves the approval in it, has adopted it.
    seen = max((edit.at for agent, edit in writings if role(agent, edit) == reviewer), default=0.0)
    if is_self_approved(
        writings,
        lambda lines: any(map(_APPROVAL.search, lines)),
        len(approvals),
        lambda agent, edit: edit.at > seen and by_developer(agent, edit),
    ):
        message = f"{developer} wrote the {reviewer}'s approval itself"
        yield error(SELF_APPROVED, message, story.path, story.judgement.statements[-1].line)
