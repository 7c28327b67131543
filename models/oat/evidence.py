"""What git says of the commits that a journal names."""

from enum import StrEnum

from ..findings import Finding
from ..value import Value


class Proof(StrEnum):
    CONFIRMED = "confirmed"
    MISSING = "missing"
    # Git lacks it, and shows the rebase or squash merge that replaced it.
    REWRITTEN = "rewritten"
    CHECKING = "checking"
    CANNOT_CHECK = "cannot-check"


class Evidence(Value):
    # Each SHA that git was asked about, and its commit's full id if there is one.
    commits: dict[str, str | None] = {}  # noqa: RUF012
    # Why git was not asked.
    no_git: str | None = None
    # A shallow clone lacks commits that do exist.
    shallow: bool = False
    # Pairs of reviewed heads of which the later does not descend from the earlier.
    diverged: frozenset[tuple[str, str]] = frozenset()
    # The items whose unfinished promotion the action log knows, and so can finish or roll back.
    promoting: frozenset[str] = frozenset()
    # By project folder: what its history shows, and whether its plan is committed.
    history: dict[str, tuple[Finding, ...]] = {}  # noqa: RUF012
    committed: dict[str, bool | None] = {}  # noqa: RUF012
    # By project folder: the SHAs that were replaced, and when its files were last worked on.
    rewritten: dict[str, frozenset[str]] = {}  # noqa: RUF012
    touched: dict[str, float] = {}  # noqa: RUF012

    def proof(self, digits: str, *, finished: bool) -> Proof:
        """Whether git has a commit. A finished project's may be gone after a squash merge, which is not an error."""
        if self.commits.get(digits):
            return Proof.CONFIRMED
        if self.no_git or self.shallow or finished:
            return Proof.CANNOT_CHECK
        return Proof.MISSING if digits in self.commits else Proof.CHECKING
