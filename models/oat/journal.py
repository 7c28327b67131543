"""`implementation.md`: what the agents say they did, phase by phase and task by task."""

import re
from collections.abc import Iterator, Sequence

from ..document import Document
from ..findings import Finding, warning
from ..frontmatter import read_frontmatter
from ..markdown import Line, Markdown, Section, plain, table
from ..value import Value
from .grammar import (
    PhaseHeading,
    TaskHeading,
    is_placeholder,
    leading_phase,
    owned_lines,
    phase_heading,
    task_heading,
)
from .markers import (
    PHASE_STATUSES,
    Marker,
    MarkerStatus,
    Sha,
    StatusMarker,
    labelled,
    markers_of,
    sha_of,
    statuses_of,
)
from .reviews import file_names
from .saving import crlf_lines, saving_findings
from .state import Blocker, blockers_of
from .task_rows import TaskRow, task_rows

_COUNT = re.compile(r"([0-9]{1,6}) ?/ ?([0-9]{1,6})(?![0-9])")
_RECEIPT = re.compile(r"\W*(?:\w+ ){0,2}reviews? (?:received|processed)\b", re.IGNORECASE)
_MOST_LINES = 120


class TaskRecord(Value):
    """One `### Task` block, or a row that stands in for one."""

    heading: TaskHeading
    # The phase that it stands under, which need not be the one that its id names.
    under: str | None
    marker: StatusMarker | None
    # Every `**Status:**` line of the block. OAT counts the task only when there is just one.
    status_lines: tuple[int, ...]
    commit: Sha | None
    executor: str | None
    # What stands under its heading.
    text: str = ""
    # A row of a table or a list, which has no block to correct.
    is_row: bool = False

    @property
    def status(self) -> MarkerStatus | None:
        return self.marker.status if self.marker else None

    @property
    def completed(self) -> bool:
        return self.status is MarkerStatus.COMPLETED


class PhaseEntry(Value):
    """A phase's markers, gathered over every heading that has its id."""

    heading: PhaseHeading
    # The first line after its first section.
    end: int
    marker: StatusMarker | None
    # A Status that is neither understood nor the template's.
    unknown_status: Marker | None
    strict_status: MarkerStatus | None
    # The headings that OAT does not take for this phase's.
    loose_headings: tuple[PhaseHeading, ...]
    base: Sha | None
    head: Sha | None
    executor: str | None
    extracted_to: str | None
    corrects: str | None
    # What stands under its heading, outside its tasks' records, each part with its first line.
    texts: tuple[tuple[int, str], ...] = ()

    @property
    def status(self) -> MarkerStatus | None:
        return self.marker.status if self.marker else None


class StatedCount(Value):
    """A count kept by hand: the `**Total:**` line, or one phase's row in the overview."""

    line: int
    phase: str | None
    done: int
    total: int
    of_phases: bool


class ProjectJournal(Value):
    pointer: str | None = None
    pointer_line: int | None = None
    phases: dict[str, PhaseEntry] = {}  # noqa: RUF012
    records: tuple[TaskRecord, ...] = ()
    rows: tuple[TaskRecord, ...] = ()
    # The review files that its Review Received sections are about: `name`, or `archived/name`.
    processed_reviews: frozenset[str] = frozenset()
    tallies: tuple[StatedCount, ...] = ()
    blockers: tuple[Blocker, ...] = ()
    crlf: frozenset[int] = frozenset()
    findings: tuple[Finding, ...] = ()


def _said(markers: Sequence[Marker], label: str) -> str | None:
    values = (marker.value.replace("`", "") for marker in labelled(markers, label))
    return next((value for value in values if value.strip("-") and not is_placeholder(value)), None)


def _record(markdown: Markdown, heading: TaskHeading, section: Section, under: str | None) -> TaskRecord:
    own = markers_of(owned_lines(markdown, heading.line))
    block = markers_of(line for line in markdown.body(section) if line.indent < 4 and "**Status:**" in line.text)
    status_lines = [marker for marker in labelled(block, "status") if marker.exact]
    marker = next(iter(statuses_of(own if labelled(own, "status") and not status_lines else status_lines[:1])), None)
    # `completed | **Commit:** abc1234` holds two markers on one line.
    inline = markers_of([Line(marker.line, marker.remark)]) if marker else []
    return TaskRecord(
        heading=heading,
        under=under,
        marker=marker,
        status_lines=tuple(each.line for each in status_lines),
        commit=sha_of(labelled([*own, *inline], "commit", "commits")),
        executor=_said(own, "executor"),
        text=markdown.text(heading.line + 1, min(section.end, heading.line + _MOST_LINES)),
    )


def _row_record(row: TaskRow, under: str | None) -> TaskRecord:
    return TaskRecord(**row._asdict(), under=under, status_lines=(), executor=None, is_row=True)


def _received_files(title: str, lines: Sequence[Line]) -> list[str]:
    """The files that a receipt is about. Its later text may name the next review, which nobody has read yet."""
    stated = [line.text for line in lines if re.match(r"(?i)\W*(?:review )?(?:artifact|file)s?\b", line.text)]
    text = " ".join((title, *(line.text for line in lines)))
    names = file_names(" ".join(stated)) or file_names(text)[:1]
    return [f"archived/{name}" if f"archived/{name}" in text else name for name in names]


def _entry(markdown: Markdown, occurrences: Sequence[tuple[PhaseHeading, Section]], crlf: frozenset[int]) -> PhaseEntry:
    owned = {heading: owned_lines(markdown, heading.line) for heading, _ in occurrences}
    markers = markers_of(line for lines in owned.values() for line in lines)
    seen_by_oat = (line for each, lines in owned.items() if each.exact and each.line not in crlf for line in lines)
    strict = (each for each in statuses_of(markers_of(seen_by_oat)) if each.exact and each.status in PHASE_STATUSES)
    marker = next((each for each in statuses_of(markers) if each.status in PHASE_STATUSES), None)
    unknown = (each for each in labelled(markers, "status") if each.exact and not is_placeholder(each.value))
    return PhaseEntry(
        heading=occurrences[0][0],
        end=occurrences[0][1].end,
        marker=marker,
        unknown_status=None if marker else next((each for each in unknown if not re.search("[|/]", each.value)), None),
        strict_status=next((each.status for each in strict), None),
        loose_headings=tuple(heading for heading, lines in owned.items() if not heading.exact and _marks(lines)),
        base=sha_of(labelled(markers, "base")),
        head=sha_of(labelled(markers, "head")),
        executor=_said(markers, "executor"),
        extracted_to=_said(markers, "extracted to"),
        corrects=_said(markers, "corrects"),
        texts=tuple(_own_texts(markdown, occurrences[0][1])),
    )


def _own_texts(markdown: Markdown, section: Section) -> Iterator[tuple[int, str]]:
    start, level = section.heading.line + 1, None
    for line in markdown.body(section):
        depth = len(line.text) - len(line.text.lstrip("#"))
        if depth and level is None and task_heading(line):
            yield start, markdown.text(start, min(line.number, start + _MOST_LINES))
            level = depth
        elif depth and level and depth <= level and not task_heading(line):
            start, level = line.number, None
    if level is None:
        yield start, markdown.text(start, min(section.end, start + _MOST_LINES))


def _marks(lines: Sequence[Line]) -> bool:
    return bool(labelled(markers_of(lines), "status", "base", "head"))


def _tallies(lines: Sequence[Line]) -> list[StatedCount]:
    tallies, rows = [], table(lines)
    for marker in labelled(markers_of(lines), "total")[:1]:
        if count := _COUNT.match(marker.value):
            of_phases = marker.value[count.end() :].strip().lower().startswith("phase")
            done, total = map(int, count.groups())
            tallies.append(StatedCount(line=marker.line, phase=None, done=done, total=total, of_phases=of_phases))
    for row in rows[1:]:
        count = next(filter(None, map(_COUNT.fullmatch, row.cells)), None)
        if count and (phase := leading_phase(plain(row.cells[0]))):
            of_phases = "tasks" not in map(str.lower, rows[0].cells)
            done, total = map(int, count.groups())
            tallies.append(StatedCount(line=row.line, phase=phase, done=done, total=total, of_phases=of_phases))
    return tallies


def parse_journal(document: Document) -> ProjectJournal:
    path, markdown = document.path, Markdown(document.text, frontmatter=True)
    frontmatter, crlf = read_frontmatter(markdown, path), crlf_lines(document)
    occurrences: dict[str, list[tuple[PhaseHeading, Section]]] = {}
    records, tallies, under = [], [], None
    rows, processed = list[TaskRecord](), set[str]()
    for section in markdown.sections():
        line = markdown.line(section.heading.line)
        if phase := phase_heading(line):
            occurrences.setdefault(phase.id, []).append((phase, section))
            under = phase.id
        elif task := task_heading(line):
            records.append(_record(markdown, task, section, under))
        elif section.heading.level <= 2:
            under = None
            if section.heading.title.strip("*").lower() == "progress overview":
                tallies += _tallies(owned_lines(markdown, line.number))
        if _RECEIPT.match(section.heading.title):
            processed.update(_received_files(section.heading.title, owned_lines(markdown, line.number)))
        if not task_heading(line):
            rows += (_row_record(row, under) for row in task_rows(owned_lines(markdown, line.number), under))
    empty = () if document.text.strip() else (warning("empty-file", "implementation.md is empty", path, 1),)
    return ProjectJournal(
        pointer=frontmatter.text("oat_current_task_id"),
        pointer_line=frontmatter.lines.get("oat_current_task_id"),
        phases={phase: _entry(markdown, found, crlf) for phase, found in occurrences.items()},
        records=tuple(records),
        rows=tuple(rows),
        processed_reviews=frozenset(processed),
        tallies=tuple(tallies),
        blockers=blockers_of(frontmatter, path),
        crlf=crlf,
        findings=(*frontmatter.problems, *saving_findings(document, markdown), *empty),
    )
