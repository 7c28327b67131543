"""Carries a landing out: merges and tests in a scratch checkout, and then moves the target."""

import json
from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from ....models.board import Key
from ....models.claims.items import REPOSITORY
from ....models.edits import BranchMove, Plan
from ....models.errors import Refused
from ....models.landing.journals import merged_journal
from ....models.landing.search import Failure, search
from ....models.runs import Run
from ....models.scopes import is_under
from ....models.verifying.findings import outcome_words
from ....models.verifying.review import CodePlace, CodeState
from ....models.verifying.verdict import JUDGED, LANDS
from ....models.wording import counted, listed, one_line
from ...workspace.branches import changed_paths, take_commits
from ...workspace.git import Git, GitError, commit_only
from ...workspace.scratch import Scratch
from ...workspace.squashes import graft_arguments, squash_message
from ..backend import Backend
from ..verifying.running import NotSetUp, Runner, what_it_lacks
from .choosing import Candidate, Landing

LAND = "land"


class Landed(NamedTuple):
    # The target's commit now.
    commit: str
    branches: list[Candidate]
    # How many times the tests were run.
    rounds: int


def _commit_work(landing: Landing, candidate: Candidate) -> None:
    """Its uncommitted code, and the lead's edits to its tracked journals. Raises `GitError`."""
    code, repository = candidate.code, landing.repository
    if not code.folder:
        return
    if repository.state_of(CodePlace(code.folder, code.branch)).tree != code.tree:
        raise GitError("it has changed since it was accepted")
    git = Git(Path(code.folder))
    tracked = map(git.from_root, changed_paths(git, "HEAD"))
    journals = [path for path in tracked if is_under(path, repository.journals)] if code.is_separate else []
    if paths := [*journals, *code.uncommitted]:
        title = one_line(candidate.title) if code.uncommitted else f"Record the decision on {candidate.items[0].label}"
        commit_only([Path(code.folder, path) for path in paths], title)
        candidate.code = repository.state_of(CodePlace(code.folder, code.branch))


class _ScratchMerger:
    def __init__(self, landing: Landing, scratch: Scratch, runner: Runner) -> None:
        self._landing, self._scratch, self._runner = landing, scratch, runner
        self._git, self._at, self.rounds = Git(scratch.root), landing.start, 0
        # The heads that each commit made here has merged.
        self._holds: dict[str, list[Candidate]] = {landing.start: []}

    def _go_to(self, commit: str) -> None:
        if commit != self._at:
            self._scratch.check_out(commit)
            self._at = commit

    def _join_journal(self, path: str) -> bool:
        """`path` is from the top."""
        if not is_under(self._git.from_root(path), self._landing.repository.journals):
            return False
        with suppress(GitError):  # one side has no such file
            if joined := merged_journal(*(self._git.read("cat-file", "blob", f":{n}:{path}") for n in (1, 2, 3))):
                (self._scratch.top / path).write_bytes(joined)
                self._scratch.git("add", "--", path)
                return True
        return False

    def _start_merge(self, onto: str, branch: Candidate) -> list[str]:
        """Returns the paths in conflict. With none, the merge is ready to be committed."""
        graft = graft_arguments(self._git, onto, branch.code.head)
        self._go_to(self._scratch.git(*graft) if graft else onto)
        self._at, how = "", ("--squash", "--ff") if self._landing.squash else ("--no-ff", "--no-commit")
        try:
            self._scratch.git("merge", "--quiet", "--no-verify-signatures", *how, branch.code.head)
        except GitError:
            if not (in_conflict := changed_paths(self._git, "--diff-filter=U")):
                raise
            return [path for path in dict.fromkeys(in_conflict) if not self._join_journal(path)]
        return []

    def _conflict(self, onto: str, branch: Candidate, paths: Sequence[str]) -> Failure:
        start, rivals = self._landing.start, []
        if not (with_target := paths if onto == start else self._start_merge(start, branch)):
            changed = {each: changed_paths(self._git, f"{start}...{each.code.head}") for each in self._holds[onto]}
            rivals = [each.code.name for each in changed if set(paths).intersection(changed[each])]
        where = listed([self._git.from_root(path) for path in with_target or paths])
        return Failure(f"it conflicts with {listed(rivals) or self._landing.target} in {where}")

    def merge(self, onto: str, branch: Candidate) -> str | Failure:
        missing = (each for each in self._landing.candidates if each not in self._holds[onto])
        if under := next((each for each in missing if self._is_under(each, branch)), None):
            return Failure(f"it holds the commits of {under.code.name}, which is left out")
        if in_conflict := self._start_merge(onto, branch):
            return self._conflict(onto, branch, in_conflict)
        # The merge may have been made on a stand-in.
        self._scratch.git("update-ref", "--no-deref", "HEAD", onto)
        squash = self._landing.squash
        title = one_line(branch.title)
        message = (
            squash_message(title, branch.code.name, branch.code.head)
            if squash
            else f"Merge {branch.code.name}: {title}"
        )
        self._scratch.git("commit", "--quiet", "--allow-empty", "--cleanup=whitespace", "--message", message)
        self._at = self._scratch.git("rev-parse", "HEAD")
        self._holds[self._at] = [*self._holds[onto], branch]
        return self._at

    def _is_under(self, one: Candidate, other: Candidate) -> bool:
        return one.code.head in self._own_commits[other] and one.code.head != other.code.head

    @cached_property
    def _own_commits(self) -> dict[Candidate, set[str]]:
        start = self._landing.start
        return {
            e: set(self._scratch.git("rev-list", e.code.head, f"^{start}").split()) for e in self._landing.candidates
        }

    def in_order(self) -> list[Candidate]:
        """A branch that another is built on comes first."""
        candidates = self._landing.candidates
        return sorted(candidates, key=lambda each: sum(self._is_under(other, each) for other in candidates))

    def _failure(self, run: Run) -> Failure:
        if run.could_not_run:
            return Failure(f"`{run.command}` could not run ({run.summary})", unchecked=True)
        return Failure(outcome_words(run))

    def test(self, commit: str, branches: Sequence[Candidate]) -> Failure | None:
        self._go_to(commit)
        merged = self._holds[commit]
        self._runner.tell(f"Testing {self._landing.target} with {counted(len(merged), 'branch', 'branches')} merged:")
        self._at, self.rounds = "", self.rounds + 1
        try:
            self._runner.set_up(self._scratch)
        except NotSetUp as problem:
            return Failure(str(problem), unchecked=True)
        for command in dict.fromkeys(command for each in branches for command in each.commands):
            if not (run := self._runner.run_in(self._scratch, command)).passed:
                lacks = "" if merged or run.could_not_run else what_it_lacks(self._scratch)
                return Failure(outcome_words(run) + lacks, unchecked=True) if lacks else self._failure(run)
        return None

    def same_tests(self, one: Candidate, other: Candidate) -> bool:
        return one.commands == other.commands


def _move_target(backend: Backend, landing: Landing, commit: str, branches: Sequence[Candidate]) -> None:
    verdicts = [verdict for each in branches for verdict in each.verdicts]
    log = landing.repository.workspace.store.log_of_repository(landing.repository.name)
    in_force = {entry.key: entry.id for entry in log if JUDGED in entry.fields}
    if not set(verdicts) <= set(in_force.values()):
        raise Refused("decided-meanwhile", f"an accept was taken back meanwhile, so {landing.target} was not moved")
    heads = tuple((each.code.branch, each.code.head) for each in branches)
    plan = Plan(
        summary=f"landed {listed([each.code.name for each in branches])} on {landing.target}",
        edits=(),
        move=BranchMove(branch=landing.target, old=landing.start, new=commit, restores=heads),
        fields={"repository": landing.repository.name, LANDS: json.dumps(verdicts)},
    )
    backend.carry_out(Key(str(landing.repository.workspace.root), "git", REPOSITORY, landing.target), LAND, plan)


def land(backend: Backend, landing: Landing, runner: Runner) -> Landed:
    """What it leaves out is added to the landing's. Raises `Refused` and `Cancelled`, with the target as it was."""
    if waiting := landing.repository.records().unapproved(landing.commands):
        raise Refused("not-approved", f"`{waiting[0]}` is not approved")
    for candidate in list(landing.candidates):
        try:
            _commit_work(landing, candidate)
        except GitError as problem:
            landing.leave_out(candidate, f"its work was not committed: {problem}")
    if not landing.candidates:
        return Landed(landing.start, [], 0)
    try:
        worktrees = [Path(each.code.folder) for each in landing.candidates if each.code.folder]
        with runner.scratch_of(CodeState("", landing.target, landing.start), worktrees) as scratch:
            merger = _ScratchMerger(landing, scratch, runner)
            found = search(merger, landing.start, landing.target, merger.in_order())
            if found.landed:
                take_commits(Git(landing.repository.workspace.root), scratch.top, found.commit)
    except NotSetUp as problem:
        raise Refused("unchecked", f"{landing.target} was not moved: {problem}") from None
    for candidate, reason in found.left_out:
        landing.leave_out(candidate, reason)
    at_fault = {each: reason for each, reason in found.left_out if each not in found.blameless}
    tried = [*found.landed, *(each for each, _ in found.left_out)]
    landing.repository.records().keep_left_out({v: at_fault.get(each) for each in tried for v in each.verdicts})
    if found.landed:
        _move_target(backend, landing, found.commit, found.landed)
    return Landed(found.commit, found.landed, merger.rounds)
