"""The handoff guard: the files that a worker claims, against those that changed."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from typing import NamedTuple

from ..changes import Change
from ..findings import CANNOT_CHECK, Finding, error, info, warning
from ..scopes import allows, as_spelled_in, is_under
from ..value import Unvalidated, Value
from ..wording import counted, digest
from .scope import is_journal


class GuardOutcome(StrEnum):
    SCOPE = "scope"
    PEER_SCOPE = "peer-scope"
    CHANGED_UNCLAIMED = "changed-unclaimed"
    CLAIMED_UNCHANGED = "claimed-unchanged"


_WORDS = {
    GuardOutcome.SCOPE: "out of scope",
    GuardOutcome.PEER_SCOPE: "claims a peer's file",
    GuardOutcome.CHANGED_UNCLAIMED: "changed but not claimed",
    GuardOutcome.CLAIMED_UNCHANGED: "claimed but not changed",
}


# The short labels shown beside a path.
MARKS = {
    GuardOutcome.SCOPE: "out of scope",
    GuardOutcome.PEER_SCOPE: "a peer's file",
    GuardOutcome.CHANGED_UNCLAIMED: "unclaimed",
    GuardOutcome.CLAIMED_UNCHANGED: "not changed",
}


class Failure(NamedTuple):
    outcome: GuardOutcome
    path: str

    def __str__(self) -> str:
        return f"FAIL {self.outcome} {self.path}"

    @property
    def finding(self) -> Finding:
        return error(self.outcome.value, f"{_WORDS[self.outcome]}: {self.path}", self.path)


def guard(
    claimed: Iterable[str],
    changed: Iterable[str],
    scope: Sequence[str] | None,
    peer_scope: Sequence[str] = (),
    edited: Collection[str] = (),
) -> list[Failure]:
    """The guard's basic rule. With no scope, that check is skipped. A peer's scope never excuses what was `edited`."""
    claimed, changed = ({path for path in paths if not is_journal(path)} for paths in (claimed, changed))
    claimed = as_spelled_in(changed, claimed)
    peers = {path for path in claimed | changed if allows(peer_scope, path)} - (set(edited) - claimed)
    found = {
        GuardOutcome.SCOPE: {
            path for path in (claimed | changed) - peers if scope is not None and not allows(scope, path)
        },
        GuardOutcome.PEER_SCOPE: claimed & peers,
        GuardOutcome.CHANGED_UNCLAIMED: changed - claimed - peers,
        GuardOutcome.CLAIMED_UNCHANGED: claimed - changed,
    }
    return [Failure(outcome, path) for outcome, paths in found.items() for path in sorted(paths)]


class Sibling(NamedTuple):
    """Another task that may account for a change."""

    id: str
    # In flight: its write scope. Finished: nothing, since an old scope alone excuses nothing.
    scope: Sequence[str] = ()
    # The paths that it claims and that were not yet in this task's Base. They are charged to it, in its scope or not.
    unlanded: Collection[str] = ()
    # A task that this one depends on, or the reverse, may share its files.
    concurrent: bool = False
    # It has written a review file, so it has certainly been at work.
    reported: bool = False
    in_flight: bool = False
    # The paths that it claims, when git cannot say whether that work was already in this task's Base.
    undated: Collection[str] = ()
    # What cannot be read of a task at work, so that any path may be its own: "handoff", "write scope".
    unreadable: str = ""


class Excuse(Value):
    change: Change
    # Whose it is, in a word or two, and why.
    whose: str
    reason: str
    # It may be the other task's change, or this task's change outside its scope.
    doubtful: bool = False
    # No task in flight has claimed it, so no other evaluation would cover it.
    ownerless: bool = False
    # Any of several tasks may have made it, so it is one finding on the repository.
    unexplained: bool = False

    @property
    def finding(self) -> Finding:
        path = self.change.path
        if self.doubtful:
            return warning(CANNOT_CHECK, f"cannot check who changed {path}: {self.reason}", path)
        return info("excused", f"not counted as this task's, {self.reason}: {path}", path)


def _of_peer(change: Change, peer: str, *, in_scope: bool) -> Excuse:
    return Excuse(change=change, whose=f"peer {peer}", reason=f"{'in the scope' if in_scope else 'the work'} of {peer}")


class PeerFile(NamedTuple):
    """A change charged to a task because its scope allows it or, failing that, it claims it."""

    change: Change
    # That task's OpenSpec change, and its name there.
    home: str
    stem: str
    in_scope: bool
    # All of the above as text. The tallies of many Bases share a file, so it is made once.
    facts: str

    @classmethod
    def of(cls, change: Change, home: str, stem: str, *, in_scope: bool) -> "PeerFile":
        facts = (change.path, change.digest, change.stat, change.kind.value, home, stem, in_scope)
        return cls(change, home, stem, in_scope, repr(facts))

    def excuse(self, home: str) -> Excuse:
        return _of_peer(
            self.change, self.stem if home == self.home else f"{self.home}/{self.stem}", in_scope=self.in_scope
        )


@dataclass(frozen=True)
class PeerFiles:
    """The changes charged to tasks, by path.

    Hundreds of tasks share one instance, so it compares by its digest alone.
    """

    digest: str = ""
    by_path: Mapping[str, PeerFile] = field(default_factory=dict, compare=False, repr=False)

    @classmethod
    def of(cls, by_path: Mapping[str, PeerFile]) -> "PeerFiles":
        return cls(digest("".join([file.facts for file in by_path.values()])), by_path) if by_path else cls()


class GuardResult(Value):
    """What the guard found for one task on the board."""

    # The changes that are charged to the task.
    charged: tuple[Change, ...]
    excused: tuple[Excuse, ...]
    failures: tuple[Failure, ...]
    # The charged changes that it claims or may make: what an evaluation judges.
    own: tuple[Change, ...]
    # Used when other tasks have many files: those that are neither charged nor in `excused` are excused too.
    peer_files: Unvalidated[PeerFiles] = PeerFiles()
    # The task's OpenSpec change, within which a peer goes by its stem.
    home: str = ""

    @property
    def _examined(self) -> set[str]:
        return {change.path for change in (*self.charged, *(excuse.change for excuse in self.excused))}

    @property
    def all_excused(self) -> list[Excuse]:
        """Every excused change. The list is as long as that of all changes, so build it for one task at a time."""
        examined = self._examined
        rest = (file.excuse(self.home) for path, file in self.peer_files.by_path.items() if path not in examined)
        return sorted((*self.excused, *rest), key=lambda excuse: excuse.change.path)

    @property
    def fingerprint(self) -> str:
        return fingerprint({change.path: change.digest for change in self.own})

    @property
    def doubts(self) -> list[Excuse]:
        return [excuse for excuse in self.excused if excuse.doubtful]

    @property
    def result(self) -> str | None:
        """The outcome, "passed" or "failed"; None if nothing failed but some change's owner is in doubt."""
        return "failed" if self.failures else None if self.doubts else "passed"

    @property
    def findings(self) -> list[Finding]:
        found = [*(failure.finding for failure in self.failures), *(excuse.finding for excuse in self.excused)]
        files = self.peer_files.by_path
        if rest := len(files) - sum(path in files for path in self._examined):
            found.append(
                info("excused", f"{counted(rest, 'changed file')} of other tasks not counted here; the diff lists them")
            )
        return found


def fingerprint(digests: Mapping[str, str]) -> str:
    return digest(repr(sorted(digests.items())))


def _doubt(change: Change, siblings: Sequence[Sibling], *, in_own_scope: bool) -> Excuse | None:
    """A doubtful excuse, if another task's faulty journal leaves it unclear whose the change is."""

    def doubt(peer: Sibling, reason: str, *, ownerless: bool) -> Excuse:
        return Excuse(change=change, whose=f"perhaps {peer.id}", reason=reason, doubtful=True, ownerless=ownerless)

    if claimants := [sibling for sibling in siblings if change.path in sibling.undated]:
        peer = max(claimants, key=lambda sibling: sibling.in_flight)
        return doubt(peer, f"{peer.id} claims it, and has no usable Base", ownerless=not peer.in_flight)
    for peer in () if in_own_scope else siblings:
        if peer.unreadable:
            return doubt(peer, f"the {peer.unreadable} of {peer.id} cannot be read", ownerless=True)
    return None


class Authors(NamedTuple):
    """What the transcripts say of the changed paths."""

    # Edited by the task's own workers.
    own: Collection[str] = ()
    # Edited only by somebody else, with a name for them.
    others: Mapping[str, str] = {}
    # Other tasks are at work in the same checkout.
    shared: bool = False


def guard_on_board(
    claimed: Collection[str],
    changes: Iterable[Change],
    scope: Sequence[str],
    siblings: Sequence[Sibling],
    dirt: Mapping[str, str],
    journal_roots: Sequence[str],
    authors: Authors = Authors(),  # noqa: B008 - it is immutable
) -> GuardResult:
    """Runs the guard, allowing for other tasks in the tree. `dirt` is what had changed before the brief existed."""
    changes = list(changes)
    claimed = as_spelled_in({change.path for change in changes}, claimed)

    def excuse(change: Change) -> Excuse | None:
        if change.path in claimed or (change.path in authors.own and not is_under(change.path, journal_roots)):
            return None
        own = allows(scope, change.path)
        for sibling in siblings:
            # A task that is still waiting its turn cannot have made a change in this task's own scope.
            may_have = sibling.concurrent or sibling.reported or not own
            if (in_scope := may_have and allows(sibling.scope, change.path)) or change.path in sibling.unlanded:
                return _of_peer(change, sibling.id, in_scope=in_scope)
        if is_under(change.path, journal_roots):
            return Excuse(change=change, whose="journal", reason="a plan or a journal")
        if dirt.get(change.path) == change.digest:
            return Excuse(change=change, whose="earlier", reason="there before the brief")
        if author := authors.others.get(change.path):
            return Excuse(change=change, whose=author, reason=f"edited by {author}")
        if (doubt := _doubt(change, siblings, in_own_scope=own)) or own or not authors.shared:
            return doubt
        return Excuse(change=change, whose="unexplained", reason="nobody's record explains it", unexplained=True)

    excuses = [(change, excuse(change)) for change in changes if not is_journal(change.path)]
    charged = tuple(change for change, excused in excuses if excused is None)
    peer_scope = [pattern for sibling in siblings if sibling.concurrent for pattern in sibling.scope]
    return GuardResult(
        charged=charged,
        excused=tuple(excused for _, excused in excuses if excused),
        failures=tuple(guard(claimed, (change.path for change in charged), scope, peer_scope, authors.own)),
        own=tuple(change for change in charged if change.path in claimed or allows(scope, change.path)),
    )
