"""The commits that a ledger names: whether git has them, and their diff."""

from collections.abc import Sequence

from ....models.superpowers.entry import Commits
from ....models.superpowers.evidence import Evidence, Span, in_files_block, is_unplanned
from ....models.superpowers.run import PlanRun
from ...api import (
    Change,
    ChangeSet,
    EvidenceContext,
    Git,
    GitError,
    MarkedFile,
    Refused,
    Tone,
    commits_between,
    range_change_set,
    resolve_commits,
)
from ...workspace.commits import remembered
from ...workspace.tree import changes_between


def _ids(commits: Commits) -> list[str]:
    return [sha.rstrip("^") for sha in commits if sha]


def _ends(git: Git, commits: Commits) -> tuple[str, str]:
    base = commits.start
    ends = git.commit_id(base), git.commit_id(commits.head)
    if ends[0] is None or ends[1] is None:
        raise Refused("commit-missing", f"git has no commit {commits.head if ends[1] is None else base}")
    return ends[0], ends[1]


def _span(git: Git, base: str, head: str) -> Span | None:
    """The commit count and paths of a range. None for a repository's first commit, which has no parent."""
    if base.endswith("^") and git.commit_id(base) is None:
        return None
    count = len(commits_between(git, base, head))
    return Span(commits=count, paths=tuple(change.path for change in changes_between(git, base, head)) if count else ())


def gather_evidence(runs: Sequence[PlanRun], context: EvidenceContext) -> Evidence:
    claims, git = {task.commits for run in runs for task in run.tasks if task.commits}, context.git
    if git is None or not claims:
        return Evidence(doubt=context.no_git)
    spans = {}
    try:
        full = resolve_commits(git, {sha for claim in claims for sha in _ids(claim)})
        for claim in claims:
            missing = tuple(sha for sha in _ids(claim) if not full[sha])
            if span := Span(missing) if missing else remembered(_span, git, claim.start, claim.head):
                spans[claim] = span
        shallow = not all(full.values()) and git.is_shallow()
    except GitError as problem:
        return Evidence(doubt=str(problem))
    return Evidence(spans, "a shallow clone lacks old commits" * shallow)


def commits_change_set(git: Git, commits: Commits, files: Sequence[str], caution: str) -> ChangeSet:
    """The diff of a task's commits. A file outside the Files block is marked, but is not an error."""

    def mark(change: Change) -> MarkedFile:
        words, tone = ("planned", Tone.CHECKED) if in_files_block(change.path, files) else ("", Tone.BUSY)
        if is_unplanned(change.path, files):
            words, tone = "not planned", Tone.ATTENTION
        return MarkedFile(path=change.path, change=change, mark=words, tone=tone)

    return range_change_set(git, *_ends(git, commits), mark=mark).model_copy(update={"caution": caution})
