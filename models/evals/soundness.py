"""Whether a case's graders do what their author meant: its fixtures, and patterns that cannot match."""

import re
from collections.abc import Iterator

from ..findings import Finding, error, warning
from ..patterns import BadPattern
from .cases import Case, Cases, Expectation, GraderKind
from .graders import asked, match_of

_TOOL_CALL = re.compile(r"(?:Agent|Task|Bash|Skill|Read|Write|Edit):[^\s\\]")
# A word, or a group of alternatives, with the \b on either side of it.
_BOUNDED = re.compile(r"(\\b)?(?:\((?:\?:)?([^()]*+)\)|(\w++))(?=(\\b)?)")


def check(cases: Cases) -> list[Finding]:
    found = (finding for case in cases.cases for rule in (_fixtures, _doubts) for finding in rule(case, cases.path))
    return sorted((*cases.findings, *found), key=lambda finding: finding.line or 0)


def _patterns(case: Case) -> list[Expectation]:
    return [demand for demand in case.demands if demand.kind is GraderKind.REGEX]


def _fixtures(case: Case, path: str) -> Iterator[Finding]:
    """A pass example must satisfy every regex grader, and a fail example must break one."""
    if case.fixtures and not _patterns(case):
        yield error("fixture", f"{case.id} has fixtures and no regex grader to test", path, case.fixtures[0].line)
        return
    for fixture in case.fixtures:
        broken = []
        for demand in _patterns(case):
            try:
                if (match_of(demand, fixture.text) is not None) != demand.wanted:
                    broken.append(demand)
            except BadPattern as problem:
                message = f"the pattern gave no answer on the fixture at line {fixture.line}: {problem}"
                yield error("bad-pattern", message, path, demand.line)
                return
        if fixture.passes and broken:
            message = f"this pass example fails {asked(broken[0])} at line {broken[0].line}"
            yield error("fixture", message, path, fixture.line)
        elif not fixture.passes and not broken:
            yield error("fixture", "this fail example passes every regex grader", path, fixture.line)


def _doubts(case: Case, path: str) -> Iterator[Finding]:
    for demand in _patterns(case):
        if _TOOL_CALL.match(demand.text):
            message = f"/{demand.text}/ reads like a tool call, and a regex sees only assistant text; use tool_used"
            yield warning("pattern-for-tool", message, path, demand.line)
        if words := list(_never_whole(demand.text)):
            message = f"\\b knows only ASCII letters, so this misses {', '.join(words)} as a whole word"
            yield warning("ascii-boundary", message, path, demand.line)


def _never_whole(pattern: str) -> Iterator[str]:
    for before, group, single, after in _BOUNDED.findall(pattern):
        for word in (group or single).split("|"):
            edges = word[:1] * bool(before) + word[-1:] * bool(after)
            if any(edge.isalpha() and not edge.isascii() for edge in edges):
                yield word
