"""The files around a ledger: the plan, and each task's brief, report and saved review."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from ..document import Document
from ..markdown import Line, Markdown, is_bullet, plain, without_bullet
from ..review_lines import read_finding, severity_group
from ..rounds import ReviewFinding
from ..tasklist import read_task_list
from ..wording import uncoloured
from .labels import read_label

_LONGEST_REPORT = 2**16
STOPPED = ("BLOCKED", "NEEDS_CONTEXT")
_STATUS = r"(DONE[_ ]WITH[_ ]CONCERNS|DONE|BLOCKED|NEEDS[_ ]CONTEXT)\b"
_FILE = re.compile(r"(?:(?:create|modify|test|delete)\w*\b[^`:]{0,40}:\W{0,3}\s*)?`([^`\s]{1,500})`", re.IGNORECASE)
_BARE_FILE = re.compile(r"(?:create|modify|test|delete)\w*: (\S{1,500}[./]\S{1,100})", re.IGNORECASE)
_VERDICT = re.compile(r"(?i)\W*(?:[\w ]{1,24}:\W*)?(?:(?P<yes>approved)|needs? fix|not approved|changes requested)")


class PlannedTask(NamedTuple):
    id: str
    title: str
    line: int
    # The paths of its Files block: advice, and no write scope.
    files: tuple[str, ...] = ()


@dataclass(frozen=True)
class PlanText:
    """A plan, or a brief, which is a slice of one."""

    title: str
    tasks: tuple[PlannedTask, ...]
    # For a plan with no Task heading, such as OpenSpec's: its numbered boxes, and its numbered sections.
    other_numberings: tuple[tuple[PlannedTask, ...], ...] = ()


class Report(NamedTuple):
    # The last one that it gives, since fix reports are appended.
    status: str | None
    line: int | None = None
    text: str = ""


class SavedReview(NamedTuple):
    findings: tuple[ReviewFinding, ...]
    # None when it gives no verdict.
    approved: bool | None


def _files(lines: list[Line]) -> Iterator[str]:
    inside = False
    for line in lines:
        if not inside:
            inside = line.words.lower().rstrip(":") == "files"
        elif is_bullet(line.text):
            text = without_bullet(line.text).replace("**", "", 2 * without_bullet(line.text).startswith("**"))
            if path := _FILE.match(text) or _BARE_FILE.match(text):
                yield re.sub(r":[0-9][0-9,–-]*$", "", path[1]).removeprefix("./")
        elif line.text.strip() and not line.indent:
            return


def read_plan(document: Document) -> PlanText:
    page, tasks, sections = Markdown(document.text, loose=True), [], []
    for section in page.sections():
        title = plain(section.heading.title)[:500]
        if (label := read_label(title)) and re.match(r"\s*(?:[:：.—–-]|$)", label.rest):
            name, files = label.rest.lstrip(":：.—–- "), tuple(_files(page.body(section)))
            tasks += [PlannedTask(task, name, section.heading.line, files) for task in label.ids]
        elif numbered := re.match(r"([0-9]{1,4})[.:] +(.*)", title):
            sections.append(PlannedTask(numbered[1], numbered[2], section.heading.line))
    boxes = () if tasks else (PlannedTask(b.id, b.text, b.line) for b in read_task_list(document).boxes if b.id)
    title = next((plain(heading.title) for heading in page.headings if heading.level == 1), "")
    others = () if tasks else (tuple(boxes), tuple(sections))
    return PlanText(re.sub(r"(?i)\W* implementation plan$", "", title[:500]), tuple(tasks), others)


def read_report(document: Document) -> Report:
    """Reads a report's status: after the word Status, under it, or alone on a line, but not in a sentence."""
    found, under_status = Report(None), False
    for line in Markdown(document.text, loose=True).prose:
        if text := line.words[:200]:
            patterns = (
                rf"(?i)(?:\w+ )?status\W{{1,6}}{_STATUS}",
                rf"\W{{0,4}}{_STATUS}" + r"\W*$" * (not under_status),
            )
            if status := next(filter(None, (re.match(pattern, text) for pattern in patterns)), None):
                found = Report(status[1].upper().replace(" ", "_"), line.number)
            under_status = text.lower().rstrip(":") == "status"
    return found._replace(text=uncoloured(document.text) if len(document.text) < _LONGEST_REPORT else "")


def read_review(document: Document) -> SavedReview:
    """Reads a saved review. Findings stay in the file once fixed, so those above an approval count as resolved."""
    findings: list[ReviewFinding] = []
    group, approved, settled = None, None, 0
    for line in Markdown(document.text, loose=True).prose:
        text = line.words[:300]
        if (severity := severity_group(line)) or line.text.startswith("#"):
            group = severity
        if verdict := _VERDICT.match(text) if not (group and is_bullet(line.text)) else None:
            approved = bool(verdict["yes"])
            settled = len(findings) if approved else settled
        elif not severity and (finding := read_finding(line, group, 0)):
            still_open = "NOT ADDRESSED" in line.text
            findings.append(
                finding.model_copy(update={"path": document.path, "resolved": finding.resolved and not still_open})
            )
    resolved = (finding.model_copy(update={"resolved": True}) for finding in findings[:settled])
    return SavedReview((*resolved, *findings[settled:]), approved)
