"""Edits to a brief and its journal. Each finds whole lines outside code, and changes no other byte."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence

from ..document import Document, fence_findings, refuse_unclosed_fence
from ..edits import Edit
from ..markdown import Line, Markdown, Section, field
from ..wording import clean, one_line
from .grammar import owned_lines, phase_heading
from .markers import Sha, StatusMarker, labelled, markers_of
from .plan import ProjectPlan
from .progress import Phase

Changes = dict[tuple[int, int], str]
_MARKERS = ("status", "base", "head", "executor", "corrects", "override")


def marker_lines(markers: Mapping[str, str]) -> str:
    """Markers as text. Each value is put on one line, so that it can never be a heading or another marker."""
    return "".join(f"**{label}:** {one_line(clean(value))}\n" for label, value in markers.items())


def _page(document: Document) -> Markdown:
    page = Markdown(document.text, frontmatter=True)
    refuse_unclosed_fence(fence_findings(page, document.path))
    return page


def _phase_sections(page: Markdown) -> dict[str, Section]:
    headings = ((phase_heading(page.line(s.heading.line)), s) for s in reversed(page.sections()))
    return {heading.id: section for heading, section in headings if heading}


def section_after(document: Document, earlier: Sequence[str], text: str) -> Changes:
    """A new phase section, after the last of the `earlier` phases that the file has; else before its first, or last."""
    page = _page(document)
    sections = _phase_sections(page)
    first = min((section.heading.line for section in sections.values()), default=page.end)
    line = next((sections[phase].end for phase in reversed(earlier) if phase in sections), first)
    blank_above = line == 1 or not page.lines[line - 2].strip()
    return {(line, 0): "\n" * (not blank_above) + text + "\n" * (line < page.end)}


def with_markers(journal: Document, phase: Phase, earlier: Sequence[str], markers: Mapping[str, str]) -> Edit:
    page = _page(journal)
    section = _phase_sections(page).get(phase.id)
    if section is None:
        text = f"{phase.heading.canonical}\n\n{marker_lines({'Status': 'pending', **markers})}"
        return journal.spliced(section_after(journal, earlier, text))
    present = labelled(markers_of(owned_lines(page, section.heading.line)), *_MARKERS)
    changes: Changes = {}
    for label, value in markers.items():
        if old := labelled(present, label.lower()):
            changes[old[0].line, 1] = marker_lines({label: value})
        else:
            after = max((each.line for each in present if each.exact), default=None)
            place = ((after or section.heading.line) + 1, 0)
            changes[place] = changes.get(place, "" if after else "\n") + marker_lines({label: value})
    return journal.spliced(changes)


def into_milestone(plan_file: Document, plan: ProjectPlan, beside: str, new: str) -> Changes:
    """Puts a new phase in the milestone of another."""
    milestone = next((each for each in plan.milestones if beside in each.phases), None)
    if milestone is None:
        return {}
    cells = plan_file.text.split("\n")[milestone.line - 1].split("|")
    cells[2] = f"{cells[2].rstrip()}, {new} "
    return {(milestone.line, 1): "|".join(cells) + "\n"}


def remark_line(remark: str) -> str:
    """A marker's remark as a line of its own."""
    if not remark:
        return ""
    found = field(Line(0, remark))
    return f"{remark}\n" if remark.startswith("**") and found and found.key != "status" else f"**Note:** {remark}\n"


def _status(marker: StatusMarker | None) -> Iterator[tuple[int, str]]:
    if marker and not marker.exact:
        yield marker.line, f"**Status:** {marker.status}\n{remark_line(marker.remark)}"


def journal_corrections(
    journal: Document, phases: Sequence[Phase], full_sha: Callable[[Sha], str | None], *, phases_count: bool = True
) -> dict[int, str]:
    """Each line that OAT would misread, and what it should say. Where tasks are counted, OAT reads no phase marker."""
    lines, found = journal.text.split("\n"), dict[int, str]()
    for phase in phases:
        if phases_count and (entry := phase.entry):
            found |= {heading.line: f"{heading.canonical}\n" for heading in entry.loose_headings}
            found.update(_status(entry.marker))
            for label, sha in phase.anchors:
                if not sha.exact and (full := full_sha(sha)):
                    found[sha.line] = f"**{label}:** {full}\n{remark_line(sha.remark)}"
        for record in (task.record for task in phase.tasks if task.record and not task.record.is_row):
            if not record.heading.exact and lines[record.heading.line - 1] != record.heading.canonical:
                found[record.heading.line] = f"{record.heading.canonical}\n"
            found.update(_status(record.marker))
            # Quick mode counts a task only when its block has a single Status line.
            for line in record.status_lines[1:] if record.completed else ():
                found[line] = lines[line - 1].replace("**Status:**", "**Status note:**", 1) + "\n"
    return found


def plan_corrections(plan: ProjectPlan) -> dict[int, str]:
    found = {phase.heading.line: f"{phase.heading.canonical}\n" for phase in plan.phases if not phase.heading.exact}
    found |= {task.heading.line: f"{task.heading.canonical}\n" for task in plan.tasks if not task.heading.exact}
    for phase in plan.phases:
        if phase.provisional and not phase.strictly_provisional:
            remark = re.sub(r"(?i)^\W*(?:yes|true)[*`]*[\s,.:;—–-]*", "", phase.provisional.value)
            found[phase.provisional.line] = f"**Provisional:** yes\n{remark_line(remark)}"
    return found
