"""Findings: the errors, warnings and notes about an item, each with its file and line."""

from collections.abc import Iterable
from enum import StrEnum
from typing import NamedTuple

from pydantic import Field

from .value import Value

CANNOT_CHECK = "cannot-check"


class Severity(StrEnum):
    """How serious a finding is. An error puts an unfinished item in the queue."""

    ERROR = "error"
    WARNING = "warning"
    INFO = "info"


class Place(Value):
    """A file, relative to the root unless it lies outside, and a line counted from 1."""

    path: str
    line: int | None = None

    def __str__(self) -> str:
        return self.path if self.line is None else f"{self.path}:{self.line}"


class Finding(Value):
    """A problem or note about an item: a stable `code`, a message, and optionally a file and line."""

    code: str
    severity: Severity
    message: str
    path: str | None = None
    line: int | None = None
    # The lead has seen the finding and passed it on. It still stands, but no longer waits for the lead.
    answered: bool = Field(default=False, exclude=True)

    @property
    def place(self) -> Place | None:
        return None if self.path is None else Place(path=self.path, line=self.line)

    @property
    def names_its_place(self) -> bool:
        return self.path is None or (self.line is None and self.path in self.message)

    def __str__(self) -> str:
        return self.message if self.names_its_place else f"{self.place}: {self.message}"


def error(code: str, message: str, path: str | None = None, line: int | None = None) -> Finding:
    """A finding of severity error, which puts an unfinished item in the queue."""
    return Finding(code=code, severity=Severity.ERROR, message=message, path=path, line=line)


def warning(code: str, message: str, path: str | None = None, line: int | None = None) -> Finding:
    """A finding of severity warning."""
    return Finding(code=code, severity=Severity.WARNING, message=message, path=path, line=line)


def info(code: str, message: str, path: str | None = None, line: int | None = None) -> Finding:
    """A finding of severity info."""
    return Finding(code=code, severity=Severity.INFO, message=message, path=path, line=line)


def as_note(finding: Finding, when: bool = True) -> Finding:
    """The finding as `info`, with its code and place: the lead would do nothing about it today."""
    lower = when and finding.severity is not Severity.INFO
    return finding.model_copy(update={"severity": Severity.INFO}) if lower else finding


def errors(findings: tuple[Finding, ...]) -> tuple[Finding, ...]:
    """Only the findings of severity error."""
    return tuple(finding for finding in findings if finding.severity is Severity.ERROR)


def unanswered_errors(findings: tuple[Finding, ...]) -> tuple[Finding, ...]:
    return tuple(finding for finding in errors(findings) if not finding.answered)


class Fold(NamedTuple):
    """One item's findings of one code and severity, which are shown as one line."""

    findings: tuple[Finding, ...]

    @property
    def first(self) -> Finding:
        return self.findings[0]

    @property
    def more(self) -> str:
        return f"and {len(self.findings) - 1} more like it" if len(self.findings) > 1 else ""

    def __str__(self) -> str:
        return f"{self.first} ({self.more})" if self.more else str(self.first)


def folded(findings: Iterable[Finding]) -> list[Fold]:
    kinds: dict[tuple[str, Severity], list[Finding]] = {}
    for finding in findings:
        kinds.setdefault((finding.code, finding.severity), []).append(finding)
    return [Fold(tuple(own)) for own in kinds.values()]
