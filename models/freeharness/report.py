"""A task's review file: the handoff, then what was appended to it, as events in the order written."""

import re
from collections.abc import Iterator
from enum import Enum, auto
from typing import NamedTuple

from ..document import Document, fence_findings
from ..findings import Finding, error, info, warning
from ..markdown import Heading, Line, Markdown, plain
from ..review_lines import (
    names_a_severity,
    objects,
    read_finding,
    read_round,
    says_clean,
    severity_group,
)
from ..rounds import ReviewFinding, Round, Ruling
from ..transcripts.verdict_lines import verdict_lines
from ..value import Value
from .conduct import records_ask
from .evaluation import Evaluation, read_evaluation
from .handoff import Handoff, read_handoff
from .ruling import missing_parts, read_ruling
from .verdict import EvaluationVerdict

NO_VERDICT = "evaluation-no-verdict"
UNFINISHED = "handoff-unfinished"


class Fix(Value):
    number: int | None
    line: int


class Reviewed(Value):
    """What a reviewer wrote in one place."""

    line: int
    findings: tuple[ReviewFinding, ...]
    # No finding could be read in it, and it does not plainly say that there is none.
    unclear: bool = False


Event = Evaluation | Fix | Reviewed | Round | Ruling


_MOST_PROSE_LINES = 400


class Report(Value):
    path: str
    handoff: Handoff | None = None
    events: tuple[Event, ...] = ()
    findings: tuple[Finding, ...] = ()
    # Whether it records the user's ask for more than three reviewers.
    records_ask: bool = False
    # What the worker wrote around its handoff, line for line, until a review or a fix has followed.
    prose: str = ""
    # By line number, from its first event on. A transcript that holds them shows who wrote them.
    verdict_lines: dict[int, tuple[str, ...]] = {}  # noqa: RUF012

    @property
    def unfinished(self) -> bool:
        """The file is empty or its handoff's fence is open: the worker may still be writing."""
        return any(finding.code == UNFINISHED for finding in self.findings)


class _Kind(Enum):
    EVALUATION = auto()
    FIX = auto()
    REVIEW = auto()
    RULING = auto()
    OTHER = auto()


class _Part(NamedTuple):
    kind: _Kind
    heading: Heading


_KINDS = (
    (_Kind.EVALUATION, r"lead(?:['’]s)?[ -](?:re-?)?evaluation\b"),
    (_Kind.RULING, r"controller(?:['’]s)?[ -]ruling\b"),
    (_Kind.FIX, r"fix[ -]round\b(?!.*review)"),
    (_Kind.REVIEW, r"(?!.*\b(?:self|package|addressed|range|plan|request|for review))(?:\S+ ){0,3}\S*review"),
)


def _kind_of(heading: Heading, within: _Part | None, evaluated: bool) -> _Kind | None:
    """The kind of part that a heading starts. None for one that only subdivides the current part."""
    title = re.sub(r"^\W+", "", plain(heading.title))[:200].lower()
    kind = next((kind for kind, pattern in _KINDS if re.match(pattern, title)), None)
    nested = within is not None and within.kind is not _Kind.OTHER and heading.level > within.heading.level
    if within and within.kind is _Kind.FIX and nested and kind is _Kind.REVIEW and "re-review" not in title:
        return None  # the worker's own notes
    if kind is not None and (kind is not _Kind.REVIEW or evaluated or heading.level > 1):
        return kind
    if nested:
        return None
    if evaluated and re.match(r"(?:open |remaining )?findings\b(?! addressed)|round \d", title):
        return _Kind.REVIEW
    lists_findings = within and within.kind is _Kind.REVIEW and re.match(r"(p[0-3]|critical|important|minor)\b", title)
    return None if lists_findings else _Kind.OTHER


def _parts(page: Markdown) -> Iterator[tuple[_Part, int]]:
    """Each part of the file, with the line at which it ends."""
    part, evaluated = _Part(_Kind.OTHER, Heading(0, 0, "")), False
    for heading in page.headings:
        if kind := _kind_of(heading, part, evaluated):
            yield part, heading.line
            part, evaluated = _Part(kind, heading), evaluated or kind is _Kind.EVALUATION
    yield part, page.end


class _EventReader:
    def __init__(self, page: Markdown, path: str) -> None:
        self._page, self._path = page, path
        self.events: list[Event] = []
        self.findings: list[Finding] = []
        # The round that a finding read now belongs to.
        self._round = 0
        self._heard = False
        for part, end in _parts(page):
            self._read_part(part, end)

    def _warn(self, code: str, message: str, line: int) -> None:
        self.findings.append(warning(code, message, self._path, line))

    def _read_part(self, part: _Part, end: int) -> None:
        heading, start, hears_reviewer = part.heading, part.heading.line, part.kind is _Kind.REVIEW
        numbered = re.search(r"(?i)round (\d{1,4})", heading.title)
        if part.kind is _Kind.EVALUATION:
            evaluation = read_evaluation(self._page, heading, end)
            if evaluation is None:
                self._warn(NO_VERDICT, "could not read a verdict in this lead evaluation", heading.line)
            else:
                self._round = 0 if self.events and isinstance(self.events[-1], Ruling) else self._round
                self.events.append(evaluation)
                # A reviewer's findings may follow an acceptance with no heading of their own.
                start, hears_reviewer = evaluation.seal_line or start, evaluation.verdict is EvaluationVerdict.ACCEPTED
        elif part.kind is _Kind.RULING:
            self._read_ruling(heading, end)
        elif part.kind is _Kind.FIX:
            self.events.append(Fix(number=int(numbered[1]) if numbered else None, line=heading.line))
            if self._heard:
                self._round = int(numbered[1]) if numbered else self._round + 1
        elif part.kind is _Kind.REVIEW and numbered and self._round:
            self._round = int(numbered[1])
        self._read_lines(part, self._page.prose_between(start, end), hears_reviewer)

    def _read_ruling(self, heading: Heading, end: int) -> None:
        ruling = read_ruling(self._page, heading, end)
        if ruling is None:
            self._warn("ruling-incomplete", "could not read a decision in this controller ruling", heading.line)
            return
        self.events.append(ruling)
        if missing := missing_parts(ruling):
            message = f"could not read the ruling's {' and '.join(missing)}"
            self.findings.append(info("ruling-incomplete", message, self._path, heading.line))

    def _read_lines(self, part: _Part, lines: list[Line], hears_reviewer: bool) -> None:
        found: list[ReviewFinding] = []
        rounds: list[Round] = []
        group, doubtful, clean = None, False, False
        for line in lines:
            if (each := read_round(line)) and (part.kind is not _Kind.RULING or each.number > self._round):
                rounds.append(each)
                self._round, hears_reviewer = each.number, part.kind is not _Kind.RULING
            elif hears_reviewer and line.number != part.heading.line:
                telling, is_heading = names_a_severity(line), line.text.startswith("#")
                if (severity := severity_group(line) if telling else None) or is_heading:
                    group = severity
                if (telling or group) and not severity and (finding := read_finding(line, group, self._round)):
                    found.append(finding)
                elif part.kind is _Kind.REVIEW and not (found or rounds or doubtful or severity or is_heading):
                    doubtful, clean = objects(line, group), clean or says_clean(line)
        has_text = any(line.text.strip() and not line.text.startswith("#") for line in lines)
        if found or (part.kind is _Kind.REVIEW and has_text and not rounds):
            unclear = not found and (doubtful or not clean)
            self.events.append(Reviewed(line=part.heading.line, findings=tuple(found), unclear=unclear))
            self._heard = True
        self._heard = self._heard or bool(rounds)
        self.events += rounds
        for each in rounds:
            if each.number > each.cap:
                message = f"round {each.number} is past the cap of {each.cap}"
                self.findings.append(error("round-past-cap", message, self._path, each.line))


def read_report(document: Document) -> Report:
    path = document.path
    if not document.text.strip():
        return Report(path=path, findings=(error(UNFINISHED, "the review file is empty", path, 1),))
    if path.lower().endswith(".json"):
        return _report(path, read_handoff(document.text, path), [], [])
    page = Markdown(document.text, loose=True)
    reader = _EventReader(page, path)
    # If the first block is broken, a later one is never tried: it may be an example, or an old claim.
    block = next((fence for fence in page.fences if fence.language == "json"), None)
    if block is None:
        handoff: Handoff | Finding = error("handoff-missing", "the review file has no fenced json block", path, 1)
    elif block.end is None:
        handoff = error(UNFINISHED, "the handoff's fence never closes", path, block.start)
    else:
        handoff = read_handoff(page.fenced(block), path, block.start + 1)
    if page.unclosed_fence is not block:
        reader.findings += fence_findings(page, path)
    report = _report(path, handoff, reader.events, reader.findings)
    end = min([_MOST_PROSE_LINES, *(event.line for event in reader.events)]) * (len(reader.events) < 2)
    own = dict(page.prose_between(1, end))
    prose = "\n".join(own.get(number, "") for number in range(1, max(own, default=0) + 1)).rstrip()
    after = page.prose_between(min((event.line for event in reader.events), default=page.end), page.end)
    deciding = {line.number: found for line in after if (found := verdict_lines(line.text))}
    more = {"records_ask": records_ask(document.text), "prose": prose, "verdict_lines": deciding}
    return report.model_copy(update=more)


def _report(path: str, handoff: Handoff | Finding, events: list[Event], findings: list[Finding]) -> Report:
    if isinstance(handoff, Finding):
        return Report(path=path, events=tuple(events), findings=(handoff, *findings))
    return Report(path=path, handoff=handoff, events=tuple(events), findings=(*handoff.findings, *findings))
