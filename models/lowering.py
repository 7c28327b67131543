"""Findings that the lead would do nothing about today are notes on the board. Checking commands show them whole."""

from .findings import Finding, Severity, info
from .idle import IDLE_AFTER_DAYS

IDLE = "idle"


def as_note(finding: Finding, when: bool = True) -> Finding:
    """The finding as `info`, with its code and place."""
    lower = when and finding.severity is not Severity.INFO
    return finding.model_copy(update={"severity": Severity.INFO}) if lower else finding


def idle_note(days: int) -> Finding:
    return info(IDLE, f"idle: untouched for {days:,} days; after {IDLE_AFTER_DAYS} it does not count as working")
