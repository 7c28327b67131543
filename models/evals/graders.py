"""The graders. What cannot be decided has failed, and a rubric is never decided here."""

from collections.abc import Callable
from enum import StrEnum

from ..patterns import BadPattern, search
from ..value import Value
from ..wording import counted, one_line
from .cases import Expectation, GraderKind
from .javascript import javascript_pattern
from .performance import GradedTranscript

LEADS_OUT = "a link leads out of the workspace"
_LONGEST_QUOTE = 80


class GraderResult(StrEnum):
    PASSED = "passed"
    FAILED = "failed"
    NOT_GRADED = "not-graded"


class GraderMark(Value):
    demand: Expectation
    result: GraderResult
    evidence: str


def asked(demand: Expectation) -> str:
    what = f"/{demand.text}/{demand.flags}" if demand.kind is GraderKind.REGEX else one_line(demand.text)
    return what if demand.wanted else f"not {what}"


def match_of(demand: Expectation, text: str) -> str | None:
    """The quoted first match of a grader's pattern, or None. Raises `BadPattern`."""
    found = search(javascript_pattern(demand.text, demand.flags), text)
    return _quoted(found[0]) if found else None


def _quoted(text: str) -> str:
    return f"“{one_line(text[:_LONGEST_QUOTE])}{'…' * (len(text) > _LONGEST_QUOTE)}”"


def mark(demand: Expectation, performance: GradedTranscript, why_absent: Callable[[str], str | None]) -> GraderMark:
    """Grades one expectation. `why_absent` is given a path in the workspace, and returns None if that exists."""
    if demand.kind is GraderKind.LLM:
        return GraderMark(demand=demand, result=GraderResult.NOT_GRADED, evidence="waits for a person")
    if demand.kind is GraderKind.FILE_EXISTS:
        if (absent := why_absent(demand.text)) == LEADS_OUT:
            return GraderMark(demand=demand, result=GraderResult.FAILED, evidence=LEADS_OUT)
        present, evidence = absent is None, absent or "it exists"
    elif demand.kind is GraderKind.TOOL_USED:
        calls = [step for step in performance.steps if step.tool]
        call = next((step for step in calls if step.is_call(demand.text)), None)
        present = call is not None
        evidence = f"line {call.line}: {_quoted(call.text)}" if call else f"not in {counted(len(calls), 'tool call')}"
    else:
        try:
            found = match_of(demand, performance.text)
        except BadPattern as problem:
            return GraderMark(
                demand=demand, result=GraderResult.FAILED, evidence=f"the pattern gave no answer: {problem}"
            )
        present, evidence = found is not None, f"said {found}" if found else "never said"
    return GraderMark(
        demand=demand,
        result=GraderResult.PASSED if present == demand.wanted else GraderResult.FAILED,
        evidence=evidence,
    )
