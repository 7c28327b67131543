"""Which findings are worth the lead's time today. The rest are notes on the board; `briefs` and `handoff` warn."""

from ..findings import Finding, as_note

# Departures from the contract's form that hide nothing, or that cannot be mended afterwards.
_OF_FORM = ("brief-header-order", "handoff-extra-key", "evidence-short", "dispatch-name", "reply-length")


def _is_note(finding: Finding, *, finished: bool, old: bool) -> bool:
    if finding.code == "unreviewed":  # only a finished task has it, and a review can still be asked for
        return old
    return finding.code in _OF_FORM or (finished and finding.code != "unreadable")


def for_today(findings: list[Finding], *, finished: bool, old: bool) -> list[Finding]:
    """`old` is work that is archived, or that nobody has touched for long."""
    return [as_note(finding, _is_note(finding, finished=finished, old=old)) for finding in findings]
