"""Which of a project's findings are worth the lead's time today. The rest are notes."""

from ..findings import Finding, Severity, as_note
from .project import Project
from .scopes import PLAN

_UNREADABLE = ("unreadable", "invalid-json")
# These only change what OAT does next while it implements.
_UNTIL_IMPLEMENTED = ("oat-misreads", "task-", "parallel-group-", "crlf", "bom", "colour-codes", "unclosed-fence")


def _is_note(finding: Finding, project: Project, *, idle: bool) -> bool:
    if project.finished or project.state.merged:
        return finding.code not in _UNREADABLE and project.readable
    if idle and finding.severity is Severity.WARNING:
        return True
    if project.mode.counts_phases:
        return finding.code == "brief-task-headings-ignored"
    # Nested fences are common in a plan's steps, and its tasks count inside them too.
    if finding.code == "unclosed-fence" and finding.path == project.home.path(PLAN):
        return True
    return project.implemented and finding.code.startswith(_UNTIL_IMPLEMENTED)


def for_today(findings: list[Finding], project: Project, *, idle: bool) -> tuple[Finding, ...]:
    return tuple(as_note(finding, _is_note(finding, project, idle=idle)) for finding in findings)
