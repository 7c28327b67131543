"""Reads phase and task headings leniently. `exact` says whether OAT reads one too."""

import re
from bisect import bisect_right
from typing import NamedTuple

from ..markdown import Line, Markdown

_NUMBER = "[0-9]{1,9}"
_TITLE = r"\s*(?::|[-–—](?=\s)|$)\s*(?P<title>.*)"
_PHASE_ID = rf"(?:p?(?P<plain>{_NUMBER})|p-?rev(?P<revision>{_NUMBER}))"
_TASK_ID = rf"(?P<written>{_PHASE_ID}-t(?P<number>{_NUMBER})(?P<suffix>[a-z]?))"
_PHASE = re.compile(rf" {{0,3}}##\s+(?P<revises>revision\s+)?phase\s+{_PHASE_ID}{_TITLE}", re.IGNORECASE)
_TASK = re.compile(rf" {{0,3}}###\s+task\s+{_TASK_ID}{_TITLE}", re.IGNORECASE)
_BOLD_START = re.compile(r" {0,3}#{2,3}\s+\*\*")
_EXACT_PHASE = re.compile(r"## (?:Phase (?:p|p-rev)?|Revision Phase (?:p-rev)?)[0-9]+: .*\S")
_EXACT_TASK = re.compile(r"### Task p(?:-?rev)?[0-9]+-t[0-9]+: .*\S")
_UNIT = re.compile(rf"{_PHASE_ID}(?:-t{_NUMBER}[a-z]?)?", re.IGNORECASE)
_LEADING_TASK = re.compile(rf"(?:task\s+)?{_TASK_ID}(?![\w-]|\s*(?:[,/+&–]|\.\.))[\s:—-]*(?P<title>.*)", re.IGNORECASE)
_LEADING_PHASE = re.compile(rf"(?P<revises>revision\s+)?(?:phase\s+)?{_PHASE_ID}(?![\w-])", re.IGNORECASE)


class PhaseHeading(NamedTuple):
    line: int
    id: str
    name: str
    exact: bool

    @property
    def canonical(self) -> str:
        return f"## Phase {self.id}: {self.name or self.id}"


class TaskHeading(NamedTuple):
    line: int
    id: str
    written: str
    phase: str
    number: int
    title: str
    exact: bool

    @property
    def canonical(self) -> str:
        return f"### Task {self.written if self.exact else self.id}: {self.title or self.id}"


def _phase_id(match: re.Match[str]) -> str:
    number = int(match["plain"] or match["revision"])
    return f"p-rev{number}" if match["revision"] or match.groupdict().get("revises") else f"p{number:02}"


def task_id(phase: str, number: int) -> str:
    return f"{phase.replace('-', '')}-t{number:02}"


def _without_bold(heading: str) -> str:
    """The heading without bold that starts at its first word. Any other bold belongs to its title."""
    return heading.replace("**", "", 2) if _BOLD_START.match(heading) else heading


def phase_heading(line: Line) -> PhaseHeading | None:
    match = _PHASE.match(_without_bold(line.text))
    if not match:
        return None
    return PhaseHeading(line.number, _phase_id(match), match["title"].strip(), bool(_EXACT_PHASE.match(line.text)))


def task_heading(line: Line) -> TaskHeading | None:
    match = _TASK.match(_without_bold(line.text))
    return _task(match, line.number, exact=bool(_EXACT_TASK.match(line.text))) if match else None


def leading_task(line: int, text: str) -> TaskHeading | None:
    """The one task that a table cell or a list entry starts with."""
    match = _LEADING_TASK.match(text)
    return _task(match, line, exact=False) if match else None


def _task(match: re.Match[str], line: int, *, exact: bool) -> TaskHeading:
    phase, number = _phase_id(match), int(match["number"])
    normalised = task_id(phase, number) + match["suffix"].lower()
    return TaskHeading(line, normalised, match["written"], phase, number, match["title"].strip(), exact)


def phase_of(unit: str | None) -> str | None:
    """The phase that a phase id or a task id names."""
    match = _UNIT.fullmatch(unit or "")
    return _phase_id(match) if match else None


def leading_phase(cell: str) -> str | None:
    """The phase that a table cell starts with: `p01`, `Phase 1` or `Phase 1: its name`."""
    match = _LEADING_PHASE.match(cell)
    return _phase_id(match) if match else None


def is_placeholder(text: str) -> bool:
    return text[:1] + text[-1:] in ("[]", "{}", "<>")


def next_heading(markdown: Markdown, line: int) -> int:
    """The line of the first heading after this line, or the end."""
    index = bisect_right(markdown.headings, line, key=lambda heading: heading.line)
    return markdown.headings[index].line if index < len(markdown.headings) else markdown.end


def owned_lines(markdown: Markdown, heading: int) -> list[Line]:
    """What belongs to a heading: up to the next line that starts with `#`, without code."""
    lines = []
    for line in markdown.prose_between(heading + 1, next_heading(markdown, heading)):
        if line.text.startswith("#"):
            break
        if line.indent < 4:
            lines.append(line)
    return lines
