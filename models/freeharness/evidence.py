"""What git and the cockpit's own memory say of each task in flight."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

from ..findings import Finding, warning
from ..runs import Run
from ..value import Value
from ..wording import listed
from .brief import Brief
from .guard import GuardResult
from .scope import additions


class LastRun(Value):
    """The lead's last run of Verify, and what it judged."""

    runs: tuple[Run, ...]
    fingerprint: str | None
    at: float


class CheckedTask(Value):
    """The result of checking one task against git."""

    # The `Task.claim` that was checked.
    claim: str
    # The full id of its Base, or of the newer commit that it was rebased on.
    base: str = ""
    # Where its code is.
    checkout: str = ""
    # The branch that holds its code, if no checkout does.
    only_on_branch: str = ""
    # None when the guard could not run, and `problem` then says why.
    guarded: GuardResult | None = None
    problem: str = ""
    findings: tuple[Finding, ...] = ()
    last_run: LastRun | None = None
    # The latest time at which the brief's digest of rulings can have changed.
    digest_since: float | None = None


@dataclass(frozen=True)
class Evidence:
    checked: Mapping[str, CheckedTask] = field(default_factory=dict)
    # Digests of the decisions that this cockpit's log holds.
    records: frozenset[str] = frozenset()
    # The folders in which an edit could alter a guard's result.
    folders: frozenset[str] = frozenset()
    # When each of the changes' folders was last worked on, where git knows.
    touched: Mapping[str, float] = field(default_factory=dict)


class FirstSight(Value):
    """A brief as it was first seen. The worker can edit its own brief, so later changes are pointed out."""

    scope: tuple[str, ...]
    ceiling: int | None
    base: str | None
    verify: tuple[str, ...] = ()

    @classmethod
    def of(cls, brief: Brief) -> "FirstSight":
        return cls(scope=brief.scope, ceiling=brief.ceiling, base=brief.base, verify=brief.verify)

    def growth(self, brief: Brief) -> Iterator[Finding]:
        if added := additions(self.scope, brief.scope):
            line = next(entry.line for entry in brief.entries if entry.pattern == added[0])
            yield warning("scope-widened", f"the write scope grew after dispatch: {listed(added)}", brief.path, line)
        if self.ceiling and brief.ceiling and brief.ceiling > self.ceiling:
            message = f"the ceiling grew after dispatch, from {self.ceiling:,} to {brief.ceiling:,}"
            yield warning("ceiling-raised", message, brief.path, 1)
        if dropped := [command for command in self.verify if command not in brief.verify]:
            yield warning("verify-changed", f"Verify lost a command after dispatch: {listed(dropped)}", brief.path, 1)
        if self.base and brief.base and not (brief.base.startswith(self.base) or self.base.startswith(brief.base)):
            message = f"Base moved after dispatch, from {self.base[:12]}: changes before it are not checked"
            yield warning("base-moved", message, brief.path, brief.base_line)
