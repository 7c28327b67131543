"""The lead's accept or return, as the action log holds it, and when it expires."""

import json
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from ..board import Item
from ..diff.comments import Comment
from ..findings import Finding, Severity
from ..log import ACCEPT, RETURN, LogEntry
from ..runs import Run
from .findings import VERIFY_FAILED
from .review import CodePlace, CodeState

# The field of a log entry that holds the rest. With `repository`, the entry is found from every worktree.
JUDGED = "judged"
# The field of a landing's entry that holds the ids of the verdicts whose work it merged.
LANDS = "lands"


def _uncommitted(item: Item) -> dict[str, str]:
    """The digest of each uncommitted file that is its work alone."""
    facts = item.claims.facts if item.claims else None
    own = facts.dirty - facts.shared if facts else frozenset()
    return {change.path: change.digest for change in (facts.changes if facts else ()) if change.path in own}


def _activity(item: Item) -> tuple[list[float], list[float]]:
    """Of its agents' edits, and of their replies: how many there are, and when the last was."""
    agents = (item.work and item.work.agents) or ()
    edits = [edit.at for each in agents for edit in each.activity.edits]
    replies = [reply.at for each in agents for reply in each.activity.replies]
    return [len(edits), max(edits, default=0.0)], [len(replies), max(replies, default=0.0)]


def _has_grown(now: Sequence[float], before: Sequence[float]) -> bool:
    return any(new > old for new, old in zip(now, before, strict=True))


def judged_fields(item: Item, code: CodeState | None, repository: str, *, accepts: bool) -> dict[str, str]:
    """For the log entry: what the lead had before them."""
    (edits, replies), runs = _activity(item), item.review.verification.runs if item.review else ()
    judged = {
        "accepts": accepts,
        "checkout": (code and code.folder) or item.checkout,
        "branch": code.branch if code and code.is_own_branch else "",
        "tree": code.tree if code else "",
        "files": _uncommitted(item),
        "edits": edits,
        "replies": replies,
        "commands": [run.command for run in runs] or list(item.work.verify if item.work else ()),
        "findings": sorted({each.code for each in item.findings if each.severity is not Severity.INFO}),
    }
    return {"repository": repository, JUDGED: json.dumps(judged)}


class LeadVerdict(NamedTuple):
    entry: LogEntry
    accepts: bool
    checkout: str
    branch: str
    tree: str
    files: Mapping[str, str]
    edits: list[float]
    replies: list[float]
    # Those that it was verified with.
    commands: list[str]
    # The codes of the errors and warnings that the lead saw.
    findings: list[str]

    @classmethod
    def of(cls, entry: LogEntry) -> "LeadVerdict":
        return cls(entry, **json.loads(entry.fields[JUDGED]))

    @property
    def place(self) -> CodePlace:
        return CodePlace(self.checkout, self.branch)

    @property
    def in_store_only(self) -> bool:
        """Otherwise it is in a journal too, and the item's harness shows it."""
        return self.entry.action in (ACCEPT, RETURN)

    def has_edited_since(self, item: Item) -> bool:
        return _has_grown(_activity(item)[0], self.edits)

    def is_stale(self, item: Item, code: CodeState | None, *, is_shared: bool, is_last: bool) -> bool:
        """A branch lands whole, so any change to it counts. In a shared checkout only the work's own files do.

        So does a commit to a feature branch there, if this work `is_last`: no later work accounts for it.
        """
        if not self.accepts and _has_grown(_activity(item)[1], self.replies):
            return True
        if code and code.is_own_branch and self.tree:
            if not is_shared:
                return code.tree != self.tree
            if is_last and not code.uncommitted and code.tree != self.tree:
                return True
        return self.has_edited_since(item) or not _uncommitted(item).items() <= self.files.items()


def verdict_text(
    word: str,
    decided_by: str,
    reason: str,
    override: str,
    runs: Sequence[Run],
    findings: Sequence[Finding],
    comments: Sequence[Comment],
) -> str:
    """The record of a verdict that no journal holds. A return's is what its agent needs to be told."""
    lines = [f"{word.capitalize()} by {decided_by}" + f": {reason}" * bool(reason)]
    lines += [f"Override: {override}"] * bool(override)
    lines += (line for run in runs for line in run.report())
    lines += (f"- {each}" for each in findings if each.code != VERIFY_FAILED)
    return "\n".join([*lines, *(f"- {comment}" for comment in comments)]) + "\n"
