"""The quick plan that takes the brief's place."""

import re
from collections.abc import Iterator

from ...frontmatter import Setting, with_settings
from ...markdown import Markdown, is_bullet
from ..grammar import next_heading, owned_lines
from ..journal import TaskRecord
from ..markers import labelled, markers_of
from ..progress import Phase, ProgressStatus, Task
from ..scopes import ARCHIVE, DISCOVERY, JOURNAL
from .journal_edits import EVIDENCE_TITLE, evidence_task_id, head_of
from .refusals import Candidate, needs_evidence_task
from .sections import Part, parts_of, split_rule, stacked

_DROPPED = re.compile(
    r"goal|outcomes|approach|constraints|constraints and out of scope|out of scope|decisions|known unknowns"
    r"|milestones|phases|delivery\b.*"
)
_CONVENTION = "**Commit Convention:** `{type}({scope}): {description}`, with the task id as the scope"
_REFERENCES = f"- Brief archive: `{ARCHIVE}`\n- Discovery: `{DISCOVERY}`"


def carries_records(phase: Phase) -> bool:
    return phase.standing in (ProgressStatus.ACCEPTED, ProgressStatus.ACTIVE, ProgressStatus.FAILED)


def is_historical(task: Task) -> bool:
    return not task.completed and not task.is_open


def _own_text(markdown: Markdown, heading: int, without: frozenset[int] = frozenset()) -> str:
    """The lines under a heading, code included, up to the next heading."""
    end = next_heading(markdown, heading)
    return "\n".join(markdown.lines[number - 1] for number in range(heading + 1, end) if number not in without)


def _listing(label: str, tasks: list[Task]) -> str:
    names = ", ".join(f"{task.heading.written} ({task.status or 'unknown'})" for task in tasks)
    return f"**{label}:** {names}" if tasks else ""


def _copied_task(candidate: Candidate, journal: Markdown, record: TaskRecord) -> str:
    markers = labelled(markers_of(owned_lines(journal, record.heading.line)), "status", "commit", "executor")
    read = [each.line for each in (record.marker, record.commit) if each]
    dropped = frozenset({*read, *record.status_lines, *(marker.line for marker in markers if marker.exact)})
    commit = f", commit {record.commit.digits} {record.commit.remark}".rstrip() if record.commit else ""
    origin = f"> Accepted before promotion, in {candidate.mode} mode. Its record is in `{JOURNAL}`{commit}."
    return stacked([record.heading.canonical, origin, split_rule(_own_text(journal, record.heading.line, dropped))[0]])


def _phase_blocks(candidate: Candidate, brief: Markdown, journal: Markdown, phase: Phase) -> Iterator[str]:
    own, rule = split_rule(_own_text(brief, phase.heading.line))
    yield from (phase.heading.canonical, own)
    if carries_records(phase):
        yield _listing("Historical records", list(filter(is_historical, phase.tasks)))
        if phase.standing is not ProgressStatus.ACCEPTED:
            yield _listing("Unfinished records", [task for task in phase.tasks if task.is_open])
        yield from (_copied_task(candidate, journal, t.record) for t in phase.tasks if t.record and t.completed)
    if needs_evidence_task(phase):
        yield f"### Task {evidence_task_id(candidate, phase)}: {EVIDENCE_TITLE}"
        yield f"> Accepted before promotion, in {candidate.mode} mode, at head {head_of(candidate, phase)}."
    yield rule


def _with_references(part: Part) -> str:
    body, rule = split_rule(part.body)
    continues_list = is_bullet(body.rpartition("\n")[2])
    return stacked([f"{body}\n{_REFERENCES}" if continues_list else stacked([body, _REFERENCES]), rule])


def _body(candidate: Candidate, brief: Markdown, date: str) -> Iterator[str]:
    journal = Markdown(candidate.journal_file.text if candidate.journal_file else "", frontmatter=True)
    yield f"# Implementation Plan: {candidate.home.slug}"
    yield (
        f"> Promoted from {candidate.mode} to quick on {date}. The brief is kept whole in `{ARCHIVE}`,\n"
        f"> and what it agreed is in `{DISCOVERY}`."
    )
    yield f"**Goal:** {candidate.plan.goal or '{Author from discovery}'}"
    yield _CONVENTION
    parts, phases = parts_of(brief), {phase.heading.line: phase for phase in candidate.phases}
    repeated = {planned.heading.line for planned in candidate.plan.phases} - phases.keys()
    reviews, references = (next((p for p in parts if p.title == title), None) for title in ("reviews", "references"))
    for part in parts:
        if phase := phases.get(part.heading.line):
            yield from _phase_blocks(candidate, brief, journal, phase)
        elif part.heading.line not in repeated and not _DROPPED.fullmatch(part.title):
            yield brief.lines[part.heading.line - 1]
            if part is reviews:
                yield f"Rows dated up to and including {date} were recorded under workflow mode {candidate.mode}."
            yield _with_references(part) if part is references else part.body
    if references is None:
        yield from ("## References", _REFERENCES)


def quick_plan_text(candidate: Candidate, date: str) -> str:
    """The text of the quick plan. Raises `BadData` if the brief's frontmatter is invalid."""
    settings: dict[str, Setting] = {
        "oat_status": "in_progress",
        "oat_ready_for": None,
        "oat_last_updated": date,
        "oat_template": "true",
        "oat_template_name": "plan",
        "oat_plan_source": "quick",
        "oat_promoted_from": candidate.mode.value,
        "oat_promotion_pending_phases": candidate.pending_phases,
    }
    edited = Markdown(with_settings(candidate.plan_file, settings).text, frontmatter=True)
    brief = Markdown(candidate.plan_file.text, frontmatter=True)
    return stacked([edited.text(1, edited.frontmatter_end + 1), *_body(candidate, brief, date)]) + "\n"
