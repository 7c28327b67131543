"""What the lead has done about one piece of work: run its tests, decided on it, landed it."""

from enum import StrEnum
from typing import TYPE_CHECKING, NamedTuple

from ..findings import Finding
from ..runs import Run

if TYPE_CHECKING:
    from .verdict import LeadVerdict


class CodePlace(NamedTuple):
    """Where to look for a piece of work's code."""

    checkout: str
    # Read in the checkout's place when that is gone, or has moved to another branch.
    branch: str = ""


class CodeState(NamedTuple):
    """The code at a `CodePlace`, at one moment."""

    # Empty when the code is only on a branch.
    folder: str
    # Empty for a detached HEAD.
    branch: str
    head: str
    # A digest of every file but the journals. A commit does not change it. Empty if it was not asked for.
    tree: str = ""
    # Journals aside.
    uncommitted: tuple[str, ...] = ()
    # It is a worktree or a branch of its own, and not the main checkout that everyone shares.
    is_separate: bool = False
    # For the main checkout on a feature branch: the branch that it has yet to be merged into.
    trunk: str = ""

    @property
    def is_own_branch(self) -> bool:
        """Whether it is on a branch that lands as a whole."""
        return self.is_separate or bool(self.trunk)

    @property
    def name(self) -> str:
        return self.branch or self.head[:8]


class RunStatus(StrEnum):
    NOT_RUN = "not run"
    # The code has changed since.
    EXPIRED = "expired"
    # A command could not be started.
    UNCHECKED = "unchecked"
    FAILED = "failed"
    PASSED = "passed"


class Verification(NamedTuple):
    status: RunStatus = RunStatus.NOT_RUN
    # On the code as it is now.
    runs: tuple[Run, ...] = ()
    at: float | None = None
    # What the two cross-runs found; None if they were not run on this code.
    cross: tuple[Finding, ...] | None = None


class LeadReview(NamedTuple):
    place: CodePlace
    # None until git has answered, and when it cannot.
    code: CodeState | None = None
    verification: Verification = Verification()
    verdict: "LeadVerdict | None" = None
    # The work has changed since the verdict.
    stale: bool = False
    # The branch that work lands on.
    target: str = ""
    # It has commits or changes that the target lacks.
    unmerged: bool = False
    landed: bool = False
    # Its agent has stopped, and no verdict stands.
    waiting: bool = False
    # Why the last landing left it out, if the fault was its own.
    left_out: str = ""

    @property
    def accepted(self) -> bool:
        return self.verdict is not None and self.verdict.accepts and not self.stale

    @property
    def can_land(self) -> bool:
        return self.accepted and self.unmerged

    def public(self) -> dict[str, object]:
        found, verdict = self.verification, self.verdict
        return {
            "verify": found.status.value,
            "runs": [run.public() for run in found.runs],
            "deep": found.cross is not None,
            "verdict": verdict and {"accepted": verdict.accepts, "by": verdict.entry.who, "stale": self.stale},
            "branch": (self.code and self.code.branch) or None,
            "unmerged": self.unmerged,
            "landed": self.landed,
        }
