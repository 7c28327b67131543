"""The claims engine's input (`Work`) and its results (`Judgement`)."""

from collections.abc import Mapping
from enum import StrEnum
from typing import NamedTuple

from ..burn import Dispatch
from ..changes import Change
from ..findings import Finding, Place, Severity
from .claim import Claim
from .code.change import CodeFinding

GONE = "its worktree is gone"
# As `Work.since`: the work has no known start, so a named file need only have existed.
EVER = "ever"
# Finding codes that only warn: they do not make a claim false.
WARNINGS = ("test-outdated", "test-partial", "test-count", "stub")


class Words(NamedTuple):
    """A part of a journal to read for claims: the file's path, and the text."""

    path: str
    text: str = ""
    # The line of the file at which the text begins.
    line: int = 1
    # Claims already parsed from structured fields. Their line numbers count from the top of the file.
    claims: tuple[Claim, ...] = ()
    # When the file was written. If set, what still-running agents did later is not used against its claims.
    written: float | None = None


class Work(NamedTuple):
    """What a harness tells the claims engine about an item: its agents, its journal's words, and where its code is."""

    # The agents that did the work; their last replies are claims too. None while the transcripts are being read.
    agents: tuple[Dispatch, ...] | None = ()
    words: tuple[Words, ...] = ()
    # Where the code is. If empty, the transcripts decide, and failing that it is the item's root.
    checkout: str = ""
    # Its diff: `changes` since `base`, or all from `base` to `head`. Otherwise, the edits that the transcripts show.
    base: str = ""
    head: str = ""
    changes: tuple[Change, ...] | None = None
    # The commits that its journal names as its own.
    commits: tuple[str, ...] = ()
    # The agents go on to other work after writing, so the words are always judged as of when they were written.
    goes_on: bool = False
    # The agents do one piece after another and record each in the same journal: only the last piece's edits count.
    repeats: bool = False
    # The journal says that this work is done, though the item continues.
    is_done: bool = False
    # Agents whose runs count for it, though their words and edits are another item's.
    witnesses: tuple[Dispatch, ...] = ()
    # Changes since `base` that break its harness's rules, and that nobody's record explains.
    unexplained: tuple[Change, ...] = ()
    # The commands that test it, where its harness names any.
    verify: tuple[str, ...] = ()
    # The branch that holds its code, if no checkout does.
    branch: str = ""
    # If set, git alone decides on the files and commits that `words` name, from all that changed after this commit.
    since: str = ""
    # Its harness has no review step, so it queues as a plain session does: once its sessions stop with changes.
    queues_when_stopped: bool = False
    # (agent's id, time) for each agent that worked on it without writing its journal. Its session is shown here.
    visits: tuple[tuple[str, float], ...] = ()
    # No phase that changes its code is left, so it waits for the lead although nobody asks.
    is_final: bool = False

    @property
    def is_empty(self) -> bool:
        return not (self.agents or self.words or self.base or self.commits)


class EditedFile(NamedTuple):
    # Relative to the checkout; it may be a folder or a pattern.
    path: str
    first: float
    last: float


class QuietCommit(NamedTuple):
    """A `git commit` that printed no id."""

    at: float
    # When its turn ended.
    until: float
    subject: str


class GitQuestion(NamedTuple):
    """What git must be asked about one piece of work."""

    checkout: str
    base: str = ""
    head: str = ""
    changes: tuple[Change, ...] | None = None
    edited: tuple[EditedFile, ...] = ()
    # The commits that its transcripts show it making.
    made: tuple[str, ...] = ()
    started: float | None = None
    # Nobody else works in this worktree, so all of its branch is this work.
    owns_branch: bool = False
    # What other agents have edited there.
    foreign: tuple[str, ...] = ()
    # The work includes all uncommitted changes that are not `foreign`.
    takes_the_rest: bool = False
    asks_pushed: bool = False
    # The commits and files that its claims name.
    ids: tuple[str, ...] = ()
    files: tuple[str, ...] = ()
    quiet: tuple[QuietCommit, ...] = ()
    # `Work.since`, and the journals that name commits.
    since: str = ""
    journals: tuple[str, ...] = ()

    @property
    def has_committed(self) -> bool:
        return bool(self.made or self.quiet)


class CommitFacts(NamedTuple):
    pushed: bool = False
    # The main checkout's branch, if the commit is there and not on the branch of the work's worktree.
    only_on: str = ""


class SinceFacts(NamedTuple):
    """What git shows after `Work.since`, whoever did it."""

    # Every path that a later commit, a named commit or the working tree changed.
    changed: frozenset[str] = frozenset()
    # The paths that the commit `since` itself changed.
    at_start: frozenset[str] = frozenset()
    # Those of them that were there before. An import adds every file, and so shows no work on any.
    edited_at_start: frozenset[str] = frozenset()
    # Those of the question's files whose changes git would not show: ignored, or in another repository.
    unseen: frozenset[str] = frozenset()
    # Those of the question's journals that were rebased or squashed, which changes the ids that they name.
    rewritten: frozenset[str] = frozenset()


class GitFacts(NamedTuple):
    question: GitQuestion
    # Why git cannot answer.
    problem: str = ""
    branch: str = ""
    base: str = ""
    # Empty when the diff ends at the working tree.
    head: str = ""
    changes: tuple[Change, ...] = ()
    code: tuple[CodeFinding, ...] = ()
    # Those of the question's ids that git has, and "HEAD".
    commits: Mapping[str, CommitFacts] = {}
    shallow: bool = False
    # Those of the question's files that exist.
    files: frozenset[str] = frozenset()
    # The work's uncommitted paths, and whether the checkout has any others.
    dirty: frozenset[str] = frozenset()
    others_dirty: bool = False
    # The work's changed paths that another agent also edited.
    shared: frozenset[str] = frozenset()
    # All the checkout's test files, if they are few.
    test_files: tuple[str, ...] = ()
    since: SinceFacts | None = None


class ClaimVerdict(StrEnum):
    SUPPORTED = "supported"
    CONTRADICTED = "contradicted"
    # The record is complete, and nothing in it backs the claim.
    UNSUPPORTED = "unsupported"
    UNCHECKED = "unchecked"


class CommandOutput(NamedTuple):
    """Where a command's output can be read."""

    command: str
    transcripts: tuple[str, ...]
    sources: tuple[str, ...]


class DiffLine(NamedTuple):
    path: str
    line: int | None = None


class Assessment(NamedTuple):
    """What the evidence says of one claim."""

    verdict: ClaimVerdict
    evidence: str
    # The code of its finding; empty if there is none.
    code: str = ""
    shown_by: CommandOutput | DiffLine | None = None

    @property
    def is_false(self) -> bool:
        return bool(self.code) and self.code not in WARNINGS


class JudgedClaim(NamedTuple):
    claim: Claim
    assessment: Assessment
    # A journal, or the transcript that holds the reply.
    source: Place
    # Who said it, where it is a reply.
    speaker: str = ""

    def public(self) -> dict[str, object]:
        return {
            "kind": self.claim.kind.value,
            "text": self.claim.text,
            "verdict": self.assessment.verdict.value,
            "evidence": self.assessment.evidence,
            "source": self.source.path,
            "line": self.source.line,
        }


class Judgement(NamedTuple):
    claims: tuple[JudgedClaim, ...] = ()
    about_claims: tuple[Finding, ...] = ()
    about_diff: tuple[Finding, ...] = ()
    facts: GitFacts | None = None
    # Git or the transcripts have not answered yet.
    checking: bool = False

    @property
    def findings(self) -> tuple[Finding, ...]:
        return (*self.about_claims, *self.about_diff)

    @property
    def worst(self) -> Finding | None:
        """The first error, else the first warning, else None."""
        serious = (each for each in self.findings if each.severity is not Severity.INFO)
        return min(serious, key=lambda each: each.severity is not Severity.ERROR, default=None)


def supported(evidence: str, shown_by: CommandOutput | DiffLine | None = None) -> Assessment:
    return Assessment(ClaimVerdict.SUPPORTED, evidence, "", shown_by)


def unchecked(reason: str, shown_by: CommandOutput | DiffLine | None = None) -> Assessment:
    return Assessment(ClaimVerdict.UNCHECKED, reason, "", shown_by)


def contradicted(code: str, evidence: str, shown_by: CommandOutput | DiffLine | None = None) -> Assessment:
    return Assessment(ClaimVerdict.CONTRADICTED, evidence, code, shown_by)


def unsupported(code: str, evidence: str, shown_by: CommandOutput | DiffLine | None = None) -> Assessment:
    return Assessment(ClaimVerdict.UNSUPPORTED, evidence, code, shown_by)
