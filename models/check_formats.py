"""The findings of `cockpit check` for GitHub: as annotations, and as Markdown. What agents wrote stays text in both."""

import re
from collections.abc import Iterator, Sequence

from .claims.work import JudgedClaim
from .findings import Finding, Severity
from .wording import clean, one_line

_LEVELS = {Severity.ERROR: "error", Severity.WARNING: "warning", Severity.INFO: "notice"}
# The characters that would end a part of a workflow command.
_IN_A_MESSAGE, _IN_A_PROPERTY = "%\r\n", "%\r\n:,"


def _escaped(text: str, characters: str) -> str:
    return "".join(f"%{ord(each):02X}" if each in characters else each for each in text)


def annotation(finding: Finding, path: str | None) -> str:
    """`path` is from the top of the repository; None for a finding that is about no file in it."""
    place = {"file": path, "line": finding.line} if path else {}
    named = (
        f"{name}={_escaped(str(value), _IN_A_PROPERTY)}"
        for name, value in (place | {"title": finding.code}).items()
        if value
    )
    return f"::{_LEVELS[finding.severity]} {','.join(named)}::{_escaped(finding.message, _IN_A_MESSAGE)}"


def _code(text: str) -> str:
    """In a code span no link, mention or HTML is live."""
    text = clean(one_line(text)).replace("|", "\\|")
    fence = "`" * (max(map(len, re.findall("`+", text)), default=0) + 1)
    return f"{fence} {text} {fence}" if text else ""


def markdown(summary: str, findings: Sequence[Finding], claims: Sequence[JudgedClaim]) -> Iterator[str]:
    yield from ("### cockpit check", "", summary)
    if findings:
        yield from ("", "| Level | Finding | Where | What |", "|---|---|---|---|")
        yield from (f"| {f.severity} | {f.code} | {_code(str(f.place or ''))} | {_code(f.message)} |" for f in findings)
    if claims:
        yield from ("", "| Verdict | Claim | Evidence |", "|---|---|---|")
        yield from (
            f"| {c.assessment.verdict} | {_code(c.claim.text)} | {_code(c.assessment.evidence)} |" for c in claims
        )
