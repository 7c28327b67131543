"""A gate that is met only by a verdict that an implementer wrote. The kernel lets no such agent write task state."""

import re
from collections.abc import Iterator, Sequence
from functools import partial

from ..findings import Finding, error
from ..self_approval import is_self_approved, works_alone, writings_to
from ..transcripts.verdict_lines import SELF_APPROVED, words_in
from .agents import CapsuleAgents
from .capsule import Capsule
from .claims import ClaimTopic, RecordedClaim, RecordedVerdict
from .conduct import role_of
from .gate import GateCheck, GateOutcome, is_met_by
from .vocabulary import TASKS

_WRITES_SOURCE = re.compile(r"(?i)(?!.*(?:scribe|review|manager)).*(?:implement|debugger|test.?writer)")
_WORDS_COMPARED = 8


def _says(claim: RecordedClaim, lines: Sequence[str]) -> bool:
    """Whether the lines record this claim. A bare PASS must name the check, or follow a heading or role that does."""
    words, name = words_in(claim.text).split()[:_WORDS_COMPARED], claim.check.value[:6]
    sign, named = f" {' '.join(words)} ", False
    for line in lines:
        if sign in f" {line} " and (name in line or len(words) > 3 or (named and "verif" not in line)):
            return True
        named = name in line and not re.search(r"\b(?:pass|approv|pending)", line)
    return False


def self_approvals(capsule: Capsule, gate: Sequence[GateCheck], capsule_agents: CapsuleAgents) -> Iterator[Finding]:
    points = [
        p for p in gate if p.outcome is GateOutcome.RECORDED and p.check in (ClaimTopic.REVIEW, ClaimTopic.REFLECTION)
    ]
    makers = {
        each.id
        for each in (capsule_agents.dispatches if points else ())
        if _WRITES_SOURCE.match(role_of(each)) and works_alone(each, capsule_agents.dispatches, f"{TASKS}/")
    }

    def is_theirs(claim: RecordedClaim, among: Sequence[RecordedClaim]) -> bool:
        writings = writings_to(claim.place.path, (*capsule_agents.dispatches, *capsule_agents.controllers))
        times = sum((c.place.path, c.who, c.text) == (claim.place.path, claim.who, claim.text) for c in among)
        return is_self_approved(writings, partial(_says, claim), times, lambda agent, _: agent.id in makers)

    for point in points if makers else ():
        theirs = [
            each for each in point.claims if each.verdict is RecordedVerdict.PASS and is_theirs(each, point.claims)
        ]
        if theirs and not is_met_by(capsule, point, [each for each in point.claims if each not in theirs]):
            place = theirs[-1].place
            yield error(SELF_APPROVED, f"an implementer wrote the {point.title} itself", place.path, place.line)
