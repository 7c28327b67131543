"""Finds each cycle's commits, and how much they changed. A commit that matches several cycles counts for none."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from functools import cached_property
from typing import NamedTuple

from ..changes import Commit, full_id
from .cycle import CommitClaim

CHECKING = "checking…"
NO_COMMIT = "no commit can be tied to it"
_CYCLE_IN_SUBJECT = re.compile(r"\bcycle[ #-]{0,2}([0-9]{1,9})\b(?![.–-][0-9])", re.IGNORECASE)
_LOOP_IN_SUBJECT = re.compile(r"\bwf-auto\b|^(?:\w+\(|\[)?(?:auto|spark)(?:[):\]]| cycle)", re.IGNORECASE)
# A journal's times may lack a zone, or be a date alone. A commit older than this is an earlier run's.
_CLOCK_SLACK = 2 * 86400


class TouchedFile(NamedTuple):
    """One file of a commit. A binary file counts no lines."""

    path: str
    added: int
    removed: int
    renamed_from: str | None = None


class CommitLink(StrEnum):
    NAMED = "the cycle names it"
    SUBJECT = "its subject names the cycle"
    RECORDED = "it added the cycle to the journal"
    BEFORE = "it changed the listed files just before the cycle was recorded"


class Measure(NamedTuple):
    """A cycle's commits and the files that they changed, without journals."""

    tie: CommitLink
    # Oldest first.
    commits: tuple[Commit, ...]
    files: tuple[TouchedFile, ...]


@dataclass(frozen=True, eq=False)
class Measures:
    """For each cycle its measure, or why it has none."""

    by_claim: Mapping[CommitClaim, Measure | str] = field(default_factory=dict)
    # For a cycle that is not among them.
    otherwise: str = CHECKING

    def of(self, claim: CommitClaim) -> Measure | str:
        return self.by_claim.get(claim, self.otherwise)


def is_listed(path: str, listed: Sequence[str]) -> bool:
    """Whether a record lists the file, perhaps by the end of its path only."""
    return any(path == name or path.endswith(f"/{name}") for name in listed)


@dataclass(frozen=True)
class History:
    """The commits that lead to HEAD and have exactly one parent, oldest first."""

    commits: Sequence[Commit]

    @cached_property
    def by_id(self) -> dict[str, Commit]:
        return {commit.id: commit for commit in self.commits}

    @cached_property
    def position(self) -> dict[Commit, int]:
        return {commit: index for index, commit in enumerate(self.commits)}

    @cached_property
    def _ids(self) -> list[str]:
        return sorted(self.by_id)

    def named(self, sha: str) -> Commit | None:
        return self.by_id.get(full_id(sha, self._ids) or "")

    @cached_property
    def by_subject(self) -> Mapping[int, list[Commit]]:
        found = defaultdict(list)
        for commit in self.commits:
            numbers = set(map(int, _CYCLE_IN_SUBJECT.findall(commit.subject)))
            if len(numbers) == 1 and not commit.subject.lower().startswith("revert"):
                found[numbers.pop()].append(commit)
        return dict(found)

    def candidates(self, claims: Sequence[CommitClaim], recorded_by: Mapping[int, str]) -> Iterator[Commit]:
        """Every commit whose files `measures_of` may ask about."""
        for claim in claims:
            yield from filter(None, map(self.named, claim.commits))
            yield from self.by_subject.get(claim.number, ())
            if recorder := self.by_id.get(recorded_by.get(claim.number, "")):
                yield from filter(None, (recorder, self.by_id.get(recorder.parent)))


class Contents(NamedTuple):
    """What one commit changed."""

    code: tuple[TouchedFile, ...]
    journals: tuple[str, ...]


def _tied(
    claim: CommitClaim, history: History, contents: Mapping[str, Contents], recorder: Commit | None, journal: str
) -> tuple[CommitLink, list[Commit]] | str:
    def listed(commit: Commit) -> list[bool]:
        return [is_listed(file.path, claim.files) for file in contents[commit.id].code]

    def is_the_loops(commit: Commit) -> bool:
        """Whether the commit is the loop's. A subject such as `Fix billing cycle 3` is not enough."""
        if claim.at is not None and commit.at < claim.at - _CLOCK_SLACK:
            return False
        opens_with_it = not claim.files and commit.subject.lower().startswith("cycle")
        says_so = opens_with_it or _LOOP_IN_SUBJECT.search(commit.subject) or journal in contents[commit.id].journals
        return bool(listed(commit)) and bool(says_so or any(listed(commit)))

    if claim.commits:
        named = {sha: history.named(sha) for sha in claim.commits}
        if missing := [sha for sha, commit in named.items() if commit is None]:
            return f"it names {missing[0][:12]}, which is no ordinary commit of this branch"
        return CommitLink.NAMED, sorted(set(filter(None, named.values())), key=history.position.__getitem__)
    if own := list(filter(is_the_loops, history.by_subject.get(claim.number, ()))):
        return CommitLink.SUBJECT, own
    if recorder and any(listed(recorder)):
        return CommitLink.RECORDED, [recorder]
    if recorder and listed(recorder):
        return NO_COMMIT if claim.files else (CommitLink.RECORDED, [recorder])
    before = history.by_id.get(recorder.parent) if recorder else None
    if before and listed(before) and all(listed(before)) and journal not in contents[before.id].journals:
        return CommitLink.BEFORE, [before]
    return NO_COMMIT


def measures_of(
    claims: Sequence[CommitClaim],
    history: History,
    contents: Mapping[str, Contents],
    recorded_by: Mapping[int, str],
    journal: str,
) -> Measures:
    """Measures each cycle. `recorded_by` has, for a cycle, the commit that added its heading and no other cycle's."""
    ties = {
        claim: _tied(claim, history, contents, history.by_id.get(recorded_by.get(claim.number, "")), journal)
        for claim in claims
    }
    owners = Counter(commit.id for tie in ties.values() if not isinstance(tie, str) for commit in tie[1])

    def measured(tie: CommitLink, commits: list[Commit]) -> Measure | str:
        if shared := [commit.id for commit in commits if owners[commit.id] > 1]:
            return f"it shares {shared[0][:7]} with another cycle"
        return Measure(tie, tuple(commits), tuple(file for commit in commits for file in contents[commit.id].code))

    return Measures({claim: tie if isinstance(tie, str) else measured(*tie) for claim, tie in ties.items()})
