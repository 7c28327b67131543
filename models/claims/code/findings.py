"""Every finding about one piece of work's diff."""

from collections.abc import Sequence

from harness_cockpit.models.claims.code.change import ChangedFile, CodeFinding


def code_findings(own: Sequence[ChangedFile], others: Sequence[ChangedFile] = ()) -> list[CodeFinding]:
    """`others` changed in the same tree and are somebody else's: a test may have moved there, or its code changed."""
    return []
