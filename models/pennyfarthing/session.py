"""A session file: the one journal of a story."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from ..document import Document, fence_findings
from ..errors import Unreadable
from ..findings import Finding, info
from ..frontmatter import read_frontmatter
from ..markdown import Field, Line, Markdown, fields, is_bullet, lines_between, plain
from ..wording import uncoloured
from .assessments import AgentAssessment, VerdictLine, assessments_in, verdict_of
from .history import (
    Handover,
    PhaseVisit,
    handovers_in,
    moment_in,
    name_in,
    visits_in,
)
from .review_findings import Delivery, delivery_in
from .workflows import APPROVED, DEFAULT, whole_number

_SIGN = re.compile(r"story|workflow|phase|assessment|session", re.IGNORECASE)
_TITLE = re.compile(r"^# +(.{1,300})", re.MULTILINE)
_TITLE_PREFIX = re.compile(r"(?:story|session):? +\S+?(?::| [—–-]) +", re.IGNORECASE)
_BOX = re.compile(r"[ \t]*[-*+] \[(.)\] ")
_XML_SESSION = re.compile(r"^ {0,3}<session\s", re.MULTILINE)
_XML_TAG = re.compile(r"<(session|status|assessment)\s([^<>]{0,500})>")
_XML_ATTRIBUTE = re.compile(r"""([a-z-]{1,20})=["']([^"']*)["']""")
_DETAILS = {"jira key": "jira", "branch": "branch", "pr": "pr", "stack parent": "parent"}


class Steps(NamedTuple):
    """A stepped workflow's place. When it is done, `current` is one past the total."""

    current: int | None
    total: int | None
    completed: tuple[int, ...]
    status: str | None
    agent: str | None

    @property
    def done(self) -> bool:
        return self.status in ("complete", "completed", "done") or bool(self.total and (self.current or 0) > self.total)


@dataclass(frozen=True, eq=False)
class Session:
    workflow: str = DEFAULT
    phase: str | None = None
    phase_line: int | None = None
    phase_started: float | None = None
    # The phase is `approved`, or is followed by `(APPROVED)`.
    ready: bool = False
    round_trips: int | None = None
    tandem: str = ""
    details: tuple[tuple[str, str], ...] = ()
    visits: tuple[PhaseVisit, ...] = ()
    handovers: tuple[Handover, ...] = ()
    assessments: tuple[AgentAssessment, ...] = ()
    delivery: tuple[Delivery, ...] = ()
    deviations: tuple[Line, ...] = ()
    steps: Steps | None = None
    # Ticked boxes and all boxes, where a checklist stands in for the phase.
    checklist: tuple[int, int] | None = None
    findings: tuple[Finding, ...] = ()


def title_of(document: Document) -> str:
    """A session's title, from the start of the file. Raises `Unreadable` for a file that is not a session."""
    if not _SIGN.search(document.saved):
        cause = "it names no story, workflow or phase" if document.saved.strip() else "the file is empty"
        raise Unreadable(document.path, f"not a session: {cause}")
    opening = uncoloured(document.saved[:2000]).replace("\r\n", "\n").replace("\r", "\n")
    found = _TITLE.findall(opening, opening.find("\n---") + 1 if re.match(r"---[ \t]*\n", opening) else 0)
    titles = [plain(each) for each in found[:2]]
    named = (title[prefix.end() :] for title in titles if (prefix := _TITLE_PREFIX.match(title)))
    return next(named, "".join(titles[:1]))


def _prose(page: Markdown) -> Iterator[Line]:
    """The page's lines without quoted material: indented code, a line that opens in inline code, and comments."""
    last_end = max((line.number for line in page.prose if "-->" in line.text), default=0)
    in_comment = False
    for number, text in page.prose:
        if in_comment and "-->" not in text:
            continue
        text, in_comment = text.partition("-->")[2] if in_comment else text, False
        before, opened, rest = text.partition("<!--")
        if opened and before.count("`") % 2 == 0:
            text, in_comment = before + rest.rpartition("-->")[2] * ("-->" in rest), "-->" not in rest
            in_comment = in_comment and number < last_end
        line = Line(number, text)
        if text.strip() and (line.indent < 4 or is_bullet(text)):
            yield line


def _fields(lines: Sequence[Line]) -> dict[str, Field]:
    """The first field with each key. Pennyfarthing also overwrites later `Phase` lines, which makes them wrong."""
    unquoted = (line for line in lines if ":" in line.text[:60] and not line.text.lstrip(" -*+").startswith("`"))
    return {each.key: each for each in reversed(list(fields(unquoted))) if each.value}


def _number(found: Field | None) -> int | None:
    return whole_number(name_in(found.value)) if found else None


def _steps(said: dict[str, Field]) -> Steps:
    def word(key: str) -> str | None:
        return name_in(said[key].value) if key in said else None

    listed = said["steps completed"].value if "steps completed" in said else ""
    completed = tuple(sorted({int(number) for number in re.findall(r"\b[0-9]{1,3}\b", listed)}))
    current, total = _number(said.get("current step")), _number(said.get("total steps"))
    return Steps(current, total, completed, word("status"), word("agent"))


def _xml_session(page: Markdown) -> Session:
    text = "\n".join(page.lines)
    said: dict[str, str] = {}
    assessments, line, at, phase_line = [], 1, 0, None
    for tag in _XML_TAG.finditer(text):
        line, at = line + text.count("\n", at, tag.start()), tag.start()
        given = dict(_XML_ATTRIBUTE.findall(tag[2]))
        if tag[1] == "assessment":
            agent, word = name_in(given.get("agent", "")), given.get("verdict")
            statements = [VerdictLine(line, word, verdict_of(word))] if word else []
            assessments.append(AgentAssessment(f"{agent or 'unnamed'} assessment", line, agent, statements))
        else:
            said, phase_line = given | said, phase_line or (line if "phase" in given else None)
    phase = name_in(said.get("phase", ""))
    workflow = name_in(said.get("workflow", "")) or DEFAULT
    return Session(workflow, phase, phase_line, ready=phase == APPROVED, assessments=tuple(assessments))


def _oddities(page: Markdown, path: str, details: dict[str, str], *, has_details: bool) -> Iterator[Finding]:
    yield from fence_findings(page, path)
    if has_details and (missing := [name for name in ("Branch", "PR") if name.lower() not in details]):
        yield info("details-missing", f"Story Details has no {' or '.join(missing)} line yet", path)


def parse_session(document: Document) -> Session:
    page = Markdown(document.text, frontmatter=True, loose=True)
    lines = list(_prose(page))
    if lines and any(_XML_SESSION.match(line.text) for line in lines[:5]):
        return _xml_session(page)
    sections = page.sections()

    def under(title: str) -> list[Line]:
        found = next((s for s in sections if plain(s.heading.title).lower().lstrip("# ").startswith(title)), None)
        return lines_between(lines, found.heading.line + 1, found.end) if found else []

    front = read_frontmatter(page, document.path)
    tracking, anywhere = _fields(under("workflow tracking")), _fields(lines)
    said = anywhere | tracking
    stepped = "current step" in said and "phase" not in tracking
    phase = None if stepped else said.get("phase") or said.get("current phase")
    named = tracking.get("workflow") or (said.get("workflow name") if stepped else None)
    workflow = (
        named.value if named else front.text("workflow") or (said["workflow"].value if "workflow" in said else "")
    )
    details = {label: said[key].value for key, label in _DETAILS.items() if key in said}
    details |= {label: text for key, label in (("jira_key", "jira"), ("epic", "epic")) if (text := front.text(key))}
    boxes = [] if phase or stepped else [box[1] for line in lines if (box := _BOX.match(line.text))]
    phase_name = name_in(phase.value) if phase else None
    return Session(
        workflow=name_in(workflow) or DEFAULT,
        phase=phase_name,
        phase_line=phase.line if phase else None,
        phase_started=moment_in(said["phase started"].value) if "phase started" in said else None,
        ready=phase_name == APPROVED or bool(phase and "(approved)" in phase.value.lower()),
        round_trips=_number(said.get("round-trip count")),
        tandem=plain(said["tandem"].value) if "tandem" in said else "",
        details=tuple((label, plain(text)) for label, text in details.items()),
        visits=tuple(visits_in(_first_table(under("phase history")))),
        handovers=tuple(handovers_in(_first_table(under("handoff history")))),
        assessments=tuple(assessments_in(lines, {heading.line: heading for heading in page.headings})),
        delivery=tuple(filter(None, map(delivery_in, under("delivery findings")))),
        deviations=tuple(filter(_is_deviation, under("design deviations"))),
        steps=_steps(said | _fields(under("workflow state"))) if stepped else None,
        checklist=(sum(box in "xX" for box in boxes), len(boxes)) if boxes else None,
        findings=(
            *(info(each.code, each.message, each.path, each.line) for each in front.problems),
            *_oddities(page, document.path, details, has_details=bool(under("story details"))),
        ),
    )


def _first_table(lines: Sequence[Line]) -> Sequence[Line]:
    """The lines up to the next heading, under which there may be another table."""
    return lines[: next((index for index, line in enumerate(lines) if line.text.startswith("#")), len(lines))]


def _is_deviation(line: Line) -> bool:
    return (
        line.indent == 0 and is_bullet(line.text) and not re.match(r"no(?:ne| deviations)\b", plain(line.text).lower())
    )
