"""`validate-plan`: checks the brief's grammar as strictly as OAT does."""

import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence

from ..findings import Finding, error, warning
from ..frontmatter import Frontmatter
from ..markdown import Line, Markdown, fields
from ..yaml_data import text_of
from .grammar import PhaseHeading, owned_lines, phase_heading, phase_of

GROUPS_KEY = "oat_plan_parallel_groups"
_MEANT_AS_PHASE = re.compile(r" {0,3}##\s+(?:Revision Phase|Phase)\b")
_LABEL = re.compile(r"\*\*[^*]+:\*\*")
_REQUIRED = (("Intent", "brief-phase-missing-intent"), ("Exit evidence", "brief-phase-missing-exit-evidence"))


def _values(lines: Sequence[Line], label: str) -> list[Line]:
    mark = f"**{label}:**"
    return [
        Line(line.number, text[len(mark) :].strip()) for line in lines if (text := line.text.strip()).startswith(mark)
    ]


def _has_text(lines: Sequence[Line], label: str) -> bool:
    following = {line.number - 1: line.text.strip() for line in lines}
    return any(text or (following.get(n) and not _LABEL.match(following[n])) for n, text in _values(lines, label))


def _phase_findings(markdown: Markdown, phase: PhaseHeading, path: str) -> Iterator[Finding]:
    lines = owned_lines(markdown, phase.line)
    for label, code in _REQUIRED:
        if not _has_text(lines, label):
            near = [] if _values(lines, label) else [each for each in fields(lines) if each.key == label.lower()]
            hint = f"; line {near[0].line} must start exactly so" if near else ""
            yield error(code, f"{phase.id} has no **{label}:** line with text{hint}", path, phase.line)
    for number, value in [each for each in _values(lines, "Provisional") if each.text not in ("yes", "no")][:1]:
        message = f"{phase.id}'s **Provisional:** must be exactly yes or no, not {value or 'empty'}"
        yield error("brief-provisional-invalid", message, path, number)


def grammar_findings(markdown: Markdown, path: str) -> Iterator[Finding]:
    phases, within, tasks = [], False, []
    for heading in markdown.headings:
        line = markdown.line(heading.line)
        phase = phase_heading(line)
        within = bool(phase and phase.exact) if heading.level <= 2 else within
        if phase and phase.exact:
            phases.append(phase)
        elif _MEANT_AS_PHASE.match(line.text):
            message = f"`{line.text.strip()[:60]}` is not `## Phase pNN: name`"
            yield error("brief-malformed-phase-heading", message, path, line.number)
        elif within and re.match(r"###\s+Task\b", line.text):
            tasks.append(line.number)
    if not phases:
        yield error("brief-no-phases", "the brief has no `## Phase pNN: name` heading", path, 1)
        return
    seen: Counter[str] = Counter()
    for phase in phases:
        seen[phase.id] += 1
        if seen[phase.id] == 2:
            yield error("brief-duplicate-phase", f"{phase.id} is in the brief more than once", path, phase.line)
    for phase in phases:
        yield from _phase_findings(markdown, phase, path)
    for number, value in _values(owned_lines(markdown, phases[0].line), "Provisional")[:1]:
        if value == "yes":
            yield error(
                "brief-first-phase-provisional", f"the first phase, {phases[0].id}, is provisional", path, number
            )
    if tasks:
        yield warning("brief-task-headings-ignored", "a brief's `### Task` headings are ignored", path, tasks[0])


def parallel_groups(frontmatter: Frontmatter) -> tuple[tuple[str, ...], ...]:
    groups = (group if isinstance(group, list) else [group] for group in frontmatter.entries(GROUPS_KEY))
    return tuple(tuple(phase_of(text_of(each)) or text_of(each) or "?" for each in group) for group in groups)


def group_findings(groups: Sequence[Sequence[str]], known: Collection[str], path: str, line: int) -> Iterator[Finding]:
    seen: set[str] = set()
    for number, group in enumerate(groups, 1):
        if len(group) < 2:
            yield error("parallel-group-too-small", f"parallel group {number} needs two phases or more", path, line)
        for phase in group:
            if phase not in known:
                yield error(
                    "parallel-group-unknown-phase",
                    f"parallel group {number} names {phase}, which is no phase",
                    path,
                    line,
                )
            elif phase in seen:
                yield error("parallel-group-duplicate-phase", f"{phase} is in the parallel groups twice", path, line)
            seen.add(phase)
