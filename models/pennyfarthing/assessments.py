"""Assessments, and the verdict lines in them. The headings above give their author and round."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from typing import NamedTuple

from ..markdown import Heading, Line, plain
from .review_findings import RaisedFinding, raised_in
from .workflows import AGENTS


class ReviewerVerdict(StrEnum):
    APPROVED = "approved"
    REJECTED = "rejected"
    AMBIGUOUS = "ambiguous"


_AGENT = re.compile(rf"\b({'|'.join(agent.replace('-', '[- ]') for agent in AGENTS)})\b")
_ASSESSMENT = re.compile(r"\b(?:re-?)?assessment\b|\bre-?review\b")
_REVIEW = re.compile(r"\b(?:resolution|review|reviewer|verdict)\b")
# Without the word assessment. A self-review or a design review is not the reviewer's.
_BARE_REVIEW = re.compile(r"^\W*(?:(?:code|final|second|third|round [0-9]+) )?(?:review|verdict)\b|resolution|reviewer")
_LATER = re.compile(
    r"\b(?:re-?assess|re-?review|resolution|resolved|final|revised|updated|(?:after|post)[- ](?:fix|rework))"
)
_ROUND = re.compile(r"\b(?:(round[- ]trip|rework)|round|cycle|pass|attempt|r(?=[0-9]))[ #-]{0,2}([0-9]{1,3})\b")
_ORDINALS = {"initial": 1, "original": 1, "first": 1, "1st": 1, "second": 2, "2nd": 2, "third": 3, "3rd": 3}
_ORDINAL = re.compile(rf"\b({'|'.join(_ORDINALS)})\b")
_OWN_ROUND = re.compile(r"\((?:re-?review,? )?round ([0-9]{1,3})(?:\)|,| [—–-])")
_VERDICT_LINE = re.compile(
    r"[^\w`>|\"“']{0,12}((?:(?:final|revised|updated|overall|initial|original|reviewer|review|re-review"
    r"|round [0-9]{1,3}) ){0,2}verdict(?: ?\([^)]{0,40}\))?)[*_ ]{0,4}(?::|$)",
    re.IGNORECASE,
)
_REJECTS = re.compile(r"(?:reject(?:ed)?|changes requested|request changes|not approved|blocked)\b")
_APPROVES = re.compile(r"approved?\b")
_UNFILLED = re.compile(r"\W{0,6}approved\W{0,4}(?:[|/]|or)\W{0,4}rejected\W{0,6}", re.IGNORECASE)
_FIX_NOTES = re.compile(r"\b(?:fixed|fixes|resolved|resolution|previous|prior|earlier)\b")


class VerdictLine(NamedTuple):
    """One verdict line. `verdict` is None when its leading word is neither an approval nor a rejection."""

    line: int
    text: str
    verdict: ReviewerVerdict | None
    round: int | None = None
    # Under a heading that marks a resolution or a re-assessment.
    later: bool = False


@dataclass
class AgentAssessment:
    title: str
    line: int
    # None under a heading such as `Re-review`, which names nobody.
    agent: str | None
    statements: list[VerdictLine] = field(default_factory=list)
    raised: list[RaisedFinding] = field(default_factory=list)
    handoff: str = ""
    # Its first line of other words.
    summary: str = ""


def verdict_of(text: str) -> ReviewerVerdict | None:
    """The verdict in the leading word: an approval often goes on to mention the rejection before it."""
    standing = re.sub(r"~~[^~]*~~|:[a-z_]{1,30}:", "", text[:300])
    words = " ".join(re.findall(r"[^\W_]+", standing.lower()))
    return (
        ReviewerVerdict.REJECTED
        if _REJECTS.match(words)
        else ReviewerVerdict.APPROVED
        if _APPROVES.match(words)
        else None
    )


def _round_in(title: str) -> int | None:
    if found := _ROUND.search(title):
        # The review that follows the first rework is the second.
        return int(found[2]) + bool(found[1])
    return _ORDINALS[ordinal[1]] if (ordinal := _ORDINAL.search(title)) else None


class _Scope(NamedTuple):
    """What the headings above a line say."""

    level: int = 0
    assessment: AgentAssessment | None = None
    round: int | None = None
    later: bool = False
    fix_notes: bool = False


def _agent_in(title: str, start: int) -> str | None:
    """The name before the word: `Dev Assessment (after Reviewer rejection)` is the developer's."""
    if known := _AGENT.search(title[:start]) or (None if title[:start].strip() else _AGENT.search(title)):
        return known[1].replace(" ", "-")
    words = re.findall(r"[^\W_]+", title[:start])
    return None if not words or _REVIEW.search(title[:start]) or _LATER.search(title[:start]) else "-".join(words)


def _entered(outer: _Scope, heading: Heading) -> _Scope:
    shown = plain(heading.title[:200])
    title = shown.lower()
    word, own = _ASSESSMENT.search(title), outer.assessment
    agent = _agent_in(title, word.start()) if word else None
    number, later = _round_in(title), bool(_LATER.search(title))
    if heading.level > 1 and word and (agent in AGENTS or (own is None and (heading.level == 2 or not agent))):
        return _Scope(heading.level, AgentAssessment(shown, heading.line, agent), number, later)
    if own is None:
        if heading.level != 2 or not _BARE_REVIEW.search(title):
            return _Scope(heading.level)
        return _Scope(heading.level, AgentAssessment(shown, heading.line, _agent_in(title, len(title))), number, later)
    if own.statements and word and later:
        return _Scope(heading.level, AgentAssessment(shown, heading.line, own.agent), number or outer.round, later)
    notes = bool(_FIX_NOTES.search(title))
    # `Round 1 findings, fixed` speaks of another round than its own.
    number = outer.round if number is None or (outer.round and number < outer.round and notes) else number
    return _Scope(heading.level, own, number, later or outer.later, notes or outer.fix_notes)


def _statement(line: Line, following: str, scope: _Scope) -> VerdictLine | None:
    found = _VERDICT_LINE.match(line.text.strip())
    if found is None:
        return None
    label, text = found[1].lower(), plain(line.text.strip()[found.end() :])
    if not text and verdict_of(following):
        text = plain(following)
    if not text or _UNFILLED.fullmatch(text):
        return None
    own = _OWN_ROUND.search(text[:40].lower())
    number = _round_in(label) or scope.round or (int(own[1]) if own else None)
    return VerdictLine(line.number, text, verdict_of(text), number, scope.later or bool(_LATER.search(label)))


def assessments_in(lines: Sequence[Line], headings: Mapping[int, Heading]) -> Iterator[AgentAssessment]:
    """The assessments in some lines, which must be prose and not blank."""
    scopes, found = [_Scope()], {}
    for index, line in enumerate(lines):
        if heading := headings.get(line.number):
            while scopes[-1].level >= heading.level:
                scopes.pop()
            scopes.append(_entered(scopes[-1], heading))
        if (own := scopes[-1].assessment) is None:
            continue
        found[own.line] = own
        following = lines[index + 1].text if index + 1 < len(lines) else ""
        if statement := _statement(line, following, scopes[-1]):
            own.statements.append(statement)
        elif (text := plain(line.text)).lower().startswith("handoff:"):
            own.handoff = text[len("handoff:") :].strip()
        elif not scopes[-1].fix_notes and (raised := raised_in(line)):
            own.raised.append(raised)
        elif not (own.summary or heading or text.startswith(("|", "--"))):
            own.summary = text[:300]
    return (each for each in found.values() if each.statements or "assessment" in each.title.lower())
