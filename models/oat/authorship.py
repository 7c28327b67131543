"""Passed reviews that the implementer of the reviewed work wrote. The contract asks for an independent one."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence

from ..burn import Burn, Dispatch
from ..findings import Finding, error
from ..roles import is_implementer
from ..self_approval import is_self_approved, works_alone, writings_to
from ..transcripts.verdict_lines import SELF_APPROVED, WHOLE, words_in
from .anchors import FINAL
from .grammar import phase_of
from .project import Project
from .reviews import PASSED, PENDING, ReviewRow
from .scopes import PLAN

_PASSES = re.compile(r"\b(?:pass|approv|lgtm)")


def _what_they_wrote(review: ReviewRow, project: Project, makers: Collection[str], agents: Sequence[Dispatch]) -> str:
    sign = f" {words_in(review.scope)} code {PASSED} "
    times = sum((each.scope, each.type, each.status) == (review.scope, "code", PASSED) for each in project.reviews)
    rows = writings_to(project.home.path(PLAN), agents)
    if is_self_approved(rows, lambda lines: any(sign in f" {e} " for e in lines), times, lambda a, _: a.id in makers):
        return "row"
    file = writings_to(project.home.path(review.artifact), agents) if review.artifact else []
    # To add a note to a review, to move one, or to save another program's, is not to write it.
    first = file[0][1].verdicts if file else ()
    begun = WHOLE in first and any(map(_PASSES.search, first))
    return "file" if begun and all(agent.id in makers for agent, _ in file) else ""


def self_approvals(project: Project, burn: Burn, agents: Sequence[Dispatch]) -> Iterator[tuple[list[str], Finding]]:
    """A finding for each self-approved review, with the phases that it covers. A later row of a scope replaces it."""
    phase_by_maker = {
        each.id: phase_of(burn.parts[each.id].label)
        for each in burn.dispatches
        if is_implementer(each) and works_alone(each, burn.dispatches, f"{project.home.folder}/")
    }
    covered = defaultdict[str, list[str]](list)
    for phase, reviews in project.code_reviews.items() if phase_by_maker else ():
        for scope in {review.scope for review, _ in reviews}:
            covered[scope].append(phase)
    rows = (each for each in project.reviews if each.listed)
    latest = {each.scope: each for each in rows if each.type == "code" and each.status != PENDING}
    for scope, review in latest.items():
        makers = {agent for agent, phase in phase_by_maker.items() if phase in covered[scope] or scope == FINAL}
        if review.invocation == "gate":  # whoever ran the gate records what its reviewer said
            makers -= {each.id for each in burn.dispatches if any("oat gate" in c.text for c in each.activity.commands)}
        if review.status == PASSED and makers and (what := _what_they_wrote(review, project, makers, agents)):
            message = f"the implementer wrote the {what} of the passed {scope} review itself"
            yield covered[scope], error(SELF_APPROVED, message, review.place.path, review.place.line)
