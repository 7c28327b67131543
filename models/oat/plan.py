"""`plan.md`: the phases and tasks that totals come from, the milestones and the reviews."""

import re
from collections.abc import Iterator, Sequence

from ..document import Document
from ..findings import Finding, warning
from ..frontmatter import read_frontmatter
from ..markdown import Line, Markdown, plain, table
from ..value import Value
from ..yaml_data import text_of
from .grammar import (
    PhaseHeading,
    TaskHeading,
    owned_lines,
    phase_heading,
    phase_of,
    task_heading,
)
from .markers import Marker, labelled, markers_of
from .reviews import ReviewRow, read_reviews
from .saving import crlf_lines, saving_findings
from .state import Blocker, blockers_of
from .validation import GROUPS_KEY, grammar_findings, parallel_groups

_ENDS_A_FIELD = re.compile(r"\s*(?:\*\*[^*]+:\*\*|---|$)")


class PlannedPhase(Value):
    heading: PhaseHeading
    intent: str
    exit_evidence: str
    # The line that says `Provisional: yes`, however it is spelt.
    provisional: Marker | None

    @property
    def strictly_provisional(self) -> bool:
        return self.provisional is not None and self.provisional.exact and self.provisional.value == "yes"


class PlannedTask(Value):
    heading: TaskHeading
    under: PhaseHeading | None
    fenced: bool
    # A phase heading in a code fence above it, which OAT takes for the start of another phase.
    cut_off_at: int | None = None

    @property
    def in_place(self) -> bool:
        return self.under is not None and self.under.id == self.heading.phase


class Milestone(Value):
    id: str
    phases: tuple[str, ...]
    line: int


class Passage(Value):
    """A section of the brief that says what was agreed."""

    title: str
    line: int
    paragraphs: tuple[str, ...]


class ProjectPlan(Value):
    # In document order, repeated headings included.
    phases: tuple[PlannedPhase, ...] = ()
    tasks: tuple[PlannedTask, ...] = ()
    milestones: tuple[Milestone, ...] = ()
    reviews: tuple[ReviewRow, ...] = ()
    goal: str = ""
    passages: tuple[Passage, ...] = ()
    source: str | None = None
    approved: bool = False
    groups: tuple[tuple[str, ...], ...] = ()
    groups_line: int = 1
    # What OAT's validator says of it as a brief.
    grammar: tuple[Finding, ...] = ()
    promoted_from: str | None = None
    pending_phases: tuple[str, ...] = ()
    blockers: tuple[Blocker, ...] = ()
    crlf: frozenset[int] = frozenset()
    findings: tuple[Finding, ...] = ()


def _section(markdown: Markdown, title: str) -> list[Line]:
    second_level = (each for each in markdown.sections() if each.heading.level == 2)
    wanted = (each for each in second_level if each.heading.title.strip("*").lower() == title)
    return next(map(markdown.body, wanted), [])


def _without_comments(lines: Sequence[Line]) -> str:
    return re.sub(
        r"(?s)<!--.*?(?:-->|\Z)", lambda comment: "\n" * comment[0].count("\n"), "\n".join(line.text for line in lines)
    )


def _first_paragraph(lines: Sequence[Line]) -> str:
    paragraphs = (" ".join(each.split()) for each in re.split(r"\n\s*\n", _without_comments(lines)))
    return next((each for each in paragraphs if each.strip("-") and not each.startswith("#")), "")


def _field_text(markdown: Markdown, markers: Sequence[Marker], label: str, last: int) -> str:
    """A field's own line and those that carry it on."""
    for marker in labelled(markers, label):
        words = [marker.value]
        for text in markdown.lines[marker.line : last]:
            if _ENDS_A_FIELD.match(text):
                break
            words.append(text.strip())
        return " ".join(words).strip()
    return ""


def _phase(markdown: Markdown, heading: PhaseHeading) -> PlannedPhase:
    lines = owned_lines(markdown, heading.line)
    markers, last = markers_of(lines), lines[-1].number if lines else heading.line
    said = labelled(markers, "provisional")[:1]
    return PlannedPhase(
        heading=heading,
        intent=_field_text(markdown, markers, "intent", last),
        exit_evidence=_field_text(markdown, markers, "exit evidence", last),
        provisional=next((each for each in said if re.match(r"(?i)(yes|true)\b(?!\s*[|/])", plain(each.value))), None),
    )


def _tasks(markdown: Markdown) -> list[PlannedTask]:
    """The plan's tasks, including those in code fences: OAT does not skip fences, and nested ones often hide tasks."""
    prose, tasks = {heading.line for heading in markdown.headings}, []
    latest: PhaseHeading | None = None
    unfenced: PhaseHeading | None = None
    for number, text in enumerate(markdown.lines[markdown.frontmatter_end :], markdown.frontmatter_end + 1):
        line, fenced = Line(number, text), number not in prose
        if (phase := phase_heading(line)) and (phase.exact or not fenced):
            latest, unfenced = phase, unfenced if fenced else phase
        elif (task := task_heading(line)) and (task.exact or not fenced):
            if latest and unfenced and not fenced and latest.id != unfenced.id == task.phase:
                tasks.append(PlannedTask(heading=task, under=unfenced, fenced=False, cut_off_at=latest.line))
            else:
                tasks.append(PlannedTask(heading=task, under=latest, fenced=fenced))
    return tasks


def _milestones(lines: Sequence[Line]) -> Iterator[Milestone]:
    texts = _without_comments(lines).split("\n")
    for row in table(Line(line.number, text) for line, text in zip(lines, texts, strict=False))[1:]:
        if len(row.cells) >= 2:
            names = filter(None, (plain(each).strip("-") for each in row.cells[1].split(",")))
            yield Milestone(
                id=plain(row.cells[0]), phases=tuple(phase_of(each) or each for each in names), line=row.line
            )


def _passages(markdown: Markdown) -> Iterator[Passage]:
    for title in ("Goal", "Outcomes", "Decisions", "Known Unknowns"):
        lines = _section(markdown, title.lower())
        parts = re.split(r"\n\s*\n|\n(?=\s*(?:[-*+|]|[0-9]+[.)]) )", _without_comments(lines))
        if paragraphs := tuple(" ".join(part.replace("**", "").split()) for part in parts if part.strip(" \n-")):
            yield Passage(title=title, line=lines[0].number - 1, paragraphs=paragraphs)


def parse_plan(document: Document) -> ProjectPlan:
    path, markdown = document.path, Markdown(document.text, frontmatter=True)
    frontmatter = read_frontmatter(markdown, path)
    headings = (phase_heading(markdown.line(each.line)) for each in markdown.headings)
    reviews, findings = read_reviews(table(_section(markdown, "reviews")), path)
    if not document.text.strip():
        findings.append(warning("empty-file", "plan.md is empty", path, 1))
    pending = filter(None, map(text_of, frontmatter.entries("oat_promotion_pending_phases")))
    return ProjectPlan(
        phases=tuple(_phase(markdown, heading) for heading in headings if heading),
        tasks=tuple(_tasks(markdown)),
        milestones=tuple(_milestones(_section(markdown, "milestones"))),
        reviews=reviews,
        goal=_first_paragraph(_section(markdown, "goal")),
        passages=tuple(_passages(markdown)),
        source=frontmatter.text("oat_plan_source"),
        approved=frontmatter.text("oat_status") == "complete" and frontmatter.text("oat_template") != "true",
        groups=parallel_groups(frontmatter),
        groups_line=frontmatter.lines.get(GROUPS_KEY, 1),
        grammar=tuple(grammar_findings(markdown, path)),
        promoted_from=frontmatter.text("oat_promoted_from"),
        pending_phases=tuple(phase_of(each) or each for each in pending),
        blockers=blockers_of(frontmatter, path),
        crlf=crlf_lines(document),
        findings=(*frontmatter.problems, *saving_findings(document, markdown), *findings),
    )
