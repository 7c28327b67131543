"""The handoff guard: the files that a worker claims, against those that changed."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from enum import StrEnum
from typing import NamedTuple

from harness_cockpit.models.changes import Change
from harness_cockpit.models.findings import Finding, error, info
from harness_cockpit.models.freeharness.scope import is_journal
from harness_cockpit.models.scopes import allows, as_spelled_in, is_under
from harness_cockpit.models.value import Value
from harness_cockpit.models.wording import digest


class Outcome(StrEnum):
    SCOPE = "scope"
    PEER_SCOPE = "peer-scope"
    CHANGED_UNCLAIMED = "changed-unclaimed"
    CLAIMED_UNCHANGED = "claimed-unchanged"


_WORDS = {
    Outcome.SCOPE: "out of scope",
    Outcome.PEER_SCOPE: "claims a peer's file",
    Outcome.CHANGED_UNCLAIMED: "changed but not claimed",
    Outcome.CLAIMED_UNCHANGED: "claimed but not changed",
}


# For beside a path.
MARKS = {
    Outcome.SCOPE: "out of scope",
    Outcome.PEER_SCOPE: "a peer's file",
    Outcome.CHANGED_UNCLAIMED: "unclaimed",
    Outcome.CLAIMED_UNCHANGED: "not changed",
}


class Failure(NamedTuple):
    outcome: Outcome
    path: str

    def __str__(self) -> str:
        return f"FAIL {self.outcome} {self.path}"

    @property
    def finding(self) -> Finding:
        return error(self.outcome.value, f"{_WORDS[self.outcome]}: {self.path}", self.path)


def guard(
    claimed: Iterable[str], changed: Iterable[str], scope: Sequence[str] | None, peer_scope: Sequence[str] = ()
) -> list[Failure]:
    """The literal rule. With no scope, that check is skipped."""
    claimed, changed = ({path for path in paths if not is_journal(path)} for paths in (claimed, changed))
    claimed = as_spelled_in(changed, claimed)
    peers = {path for path in claimed | changed if allows(peer_scope, path)}
    found = {
        Outcome.SCOPE: {path for path in (claimed | changed) - peers if scope is not None and not allows(scope, path)},
        Outcome.PEER_SCOPE: claimed & peers,
        Outcome.CHANGED_UNCLAIMED: changed - claimed - peers,
        Outcome.CLAIMED_UNCHANGED: claimed - changed,
    }
    return [Failure(outcome, path) for outcome, paths in found.items() for path in sorted(paths)]


class Sibling(NamedTuple):
    """Another task that may account for a change."""

    id: str
    # In flight: its write scope. Finished: nothing, since an old scope alone excuses nothing.
    scope: Sequence[str] = ()
    # The paths that it claims and that were not yet in this task's Base. It answers for them, in its scope or not.
    unlanded: Collection[str] = ()
    # A task that this one depends on, or the reverse, may share its files.
    concurrent: bool = False
    # It has written a review file, so it has certainly been at work.
    reported: bool = False


class Excuse(Value):
    change: Change
    # Whose it is, in a word or two, and why.
    whose: str
    reason: str


class Guarded(Value):
    """What the guard found for one task on the board."""

    # The changes that the task answers for.
    charged: tuple[Change, ...]
    excused: tuple[Excuse, ...]
    failures: tuple[Failure, ...]
    # The charged changes that it claims or may make: what an evaluation judges.
    own: tuple[Change, ...]

    @property
    def fingerprint(self) -> str:
        return fingerprint({change.path: change.digest for change in self.own})

    @property
    def findings(self) -> list[Finding]:
        notes = (info("excused", f"not charged, {e.reason}: {e.change.path}", e.change.path) for e in self.excused)
        return [*(failure.finding for failure in self.failures), *notes]


def fingerprint(digests: Mapping[str, str]) -> str:
    return digest(repr(sorted(digests.items())))


def guard_on_board(
    claimed: Collection[str],
    changes: Iterable[Change],
    scope: Sequence[str],
    siblings: Sequence[Sibling],
    dirt: Mapping[str, str],
    journal_roots: Sequence[str],
) -> Guarded:
    """The guard, knowing who else works in the tree. `dirt` is what was already changed before the brief existed."""
    changes = list(changes)
    claimed = as_spelled_in({change.path for change in changes}, claimed)

    def excuse(change: Change) -> Excuse | None:
        if change.path in claimed:
            return None
        own = allows(scope, change.path)
        for sibling in siblings:
            # A task that is still waiting its turn cannot have made a change in this task's own scope.
            may_have = sibling.concurrent or sibling.reported or not own
            if (in_scope := may_have and allows(sibling.scope, change.path)) or change.path in sibling.unlanded:
                reason = f"{'in the scope' if in_scope else 'the work'} of {sibling.id}"
                return Excuse(change=change, whose=f"peer {sibling.id}", reason=reason)
        if is_under(change.path, journal_roots):
            return Excuse(change=change, whose="journal", reason="a plan or a journal")
        if dirt.get(change.path) == change.digest:
            return Excuse(change=change, whose="earlier", reason="there before the brief")
        return None

    excuses = [(change, excuse(change)) for change in changes if not is_journal(change.path)]
    charged = tuple(change for change, excused in excuses if excused is None)
    peer_scope = [pattern for sibling in siblings if sibling.concurrent for pattern in sibling.scope]
    return Guarded(
        charged=charged,
        excused=tuple(excused for _, excused in excuses if excused),
        failures=tuple(guard(claimed, (change.path for change in charged), scope, peer_scope)),
        own=tuple(change for change in charged if change.path in claimed or allows(scope, change.path)),
    )
