"""Holds each task in flight against git, and against what the cockpit saw earlier."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress

from harness_cockpit.cockpit.core.adapter import Inquiry
from harness_cockpit.cockpit.harnesses.freeharness.reading import brief_paths
from harness_cockpit.cockpit.workspace.files import Files
from harness_cockpit.cockpit.workspace.git import Git, GitError
from harness_cockpit.cockpit.workspace.store import StoreError
from harness_cockpit.cockpit.workspace.tree import WorkingTree
from harness_cockpit.cockpit.workspace.workspace import Workspace
from harness_cockpit.models.findings import Finding, error, errors, warning
from harness_cockpit.models.freeharness.evaluation import record_digest
from harness_cockpit.models.freeharness.evidence import Checked, Evidence, FirstSight
from harness_cockpit.models.freeharness.guard import Sibling, guard_on_board
from harness_cockpit.models.freeharness.journals import Journals, Task
from harness_cockpit.models.freeharness.scope import is_journal, may_hold

# Topics in the store's memory.
_FIRST_SIGHT, _LAST_LOOK, _DIRT = "freeharness.first-sight", "freeharness.last-look", "freeharness.dirt"


def gather_evidence(journals: Journals, inquiry: Inquiry) -> Evidence:
    records = frozenset(record_digest(entry.record) for entry in inquiry.log if entry.record)
    sights = _first_sights(journals, inquiry.workspace)
    try:
        if inquiry.git is None:
            raise GitError(inquiry.no_git)
        checker = _Checker(journals, inquiry.git, inquiry, sights)
        checked, folders = {task.id: checker.check(task) for task in journals.in_flight}, checker.folders()
    except GitError as problem:
        checked, folders = {task.id: _unchecked(task, str(problem)) for task in journals.in_flight}, frozenset()
    for task in journals.in_flight:
        if sight := sights.get(task.brief.path):
            findings = (*checked[task.id].findings, *sight.growth(task.brief))
            checked[task.id] = checked[task.id].model_copy(update={"findings": findings})
    return Evidence(checked, records, folders)


def _unchecked(task: Task, problem: str) -> Checked:
    finding = warning("cannot-check", f"the guard cannot run: {problem}", task.brief.path, task.brief.base_line)
    return Checked(claim=task.claim, problem=problem, findings=(finding,) if task.handoff else ())


def _first_sights(journals: Journals, workspace: Workspace) -> dict[str, FirstSight]:
    """The briefs that had been seen before this look. New ones are remembered for the next."""
    if not journals.in_flight:
        return {}
    try:
        known = workspace.store.recall(_FIRST_SIGHT)
        # A brief with errors may be half written, and could not be dispatched as it is.
        whole = (task.brief for task in journals.in_flight if task.brief_file.value and not errors(task.brief.findings))
        new = {brief.path: FirstSight.of(brief).model_dump() for brief in whole if brief.path not in known}
        workspace.store.remember(_FIRST_SIGHT, new, keep_first=True)
    except StoreError:  # the board already says that the store is out of order
        return {}
    return {path: FirstSight(**sight) for path, sight in known.items()}


class _Checker:
    def __init__(self, journals: Journals, git: Git, inquiry: Inquiry, seen_before: Iterable[str]) -> None:
        head = git.commit_id("HEAD")
        if head is None:
            raise GitError("the repository has no commits")
        self._journals, self._git, self._head = journals, git, head
        self._journal_roots = inquiry.journal_roots
        self._tree = WorkingTree(git)
        self._commits: dict[str, tuple[str | None, bool]] = {}
        self._dirt: Mapping[str, Mapping[str, str]] = {}
        with suppress(StoreError):
            self._dirt = self._note_dirt(inquiry.workspace, seen_before)

    def _note_dirt(self, workspace: Workspace, seen_before: Iterable[str]) -> Mapping[str, Mapping[str, str]]:
        """For each brief, the uncommitted files of the last look that was taken before it existed."""
        dirt = {c.path: c.digest for c in self._tree.changes_since(self._head) if not is_journal(c.path)}
        # Listed after the dirt: a brief that is missing from this list cannot have caused any of it.
        briefs = brief_paths(Files(workspace.root))
        look = {"dirt": dirt, "briefs": briefs if dirt else []}
        last = workspace.store.recall(_LAST_LOOK).get("", {"dirt": {}, "briefs": []})
        if look != last:
            if last["dirt"]:
                # A brief that was seen once, moved away and put back is not new.
                new = set(briefs) - set(last["briefs"]) - set(seen_before)
                workspace.store.remember(_DIRT, dict.fromkeys(new, last["dirt"]), keep_first=True)
            workspace.store.remember(_LAST_LOOK, {"": look})
        return workspace.store.recall(_DIRT) if self._journals.in_flight else {}

    def _commit(self, revision: str | None) -> tuple[str | None, bool]:
        """The commit that a Base names, and whether HEAD descends from it."""
        if revision is None:
            return None, False
        if revision not in self._commits:
            commit = self._git.commit_id(revision)
            self._commits[revision] = (commit, commit is not None and self._git.is_ancestor(commit, self._head))
        return self._commits[revision]

    def check(self, task: Task) -> Checked:
        brief = task.brief
        base, is_ancestor = self._commit(brief.base)
        if brief.base is None:
            return Checked(claim=task.claim, problem="the brief has no usable Base")
        if base is None:
            problem = f"Base {brief.base} is not a commit in this repository"
            return Checked(
                claim=task.claim,
                problem=problem,
                findings=(error("base-unknown", problem, brief.path, brief.base_line),),
            )
        changes = self._tree.changes_since(base)
        claimed = set(task.handoff.files_changed) if task.handoff else set()
        siblings = list(self._siblings(task, base, {change.path for change in changes} - claimed))
        guarded = guard_on_board(
            claimed, changes, brief.scope, siblings, self._dirt.get(brief.path, {}), self._journal_roots
        )
        findings: list[Finding] = []
        if task.handoff:
            findings += guarded.findings
        else:  # nothing has been claimed yet, so nothing is false, and only its own scope shows its work
            guarded = guarded.model_copy(update={"failures": (), "charged": guarded.own})
        if not is_ancestor:
            findings.append(warning("base-not-ancestor", "Base is no ancestor of HEAD", brief.path, brief.base_line))
        return Checked(claim=task.claim, base=base, guarded=guarded, findings=tuple(findings))

    def _siblings(self, task: Task, base: str, unclaimed: set[str]) -> Iterator[Sibling]:
        for other in self._journals.tasks:
            its_work = unclaimed.intersection(other.handoff.files_changed) if other.handoff else set()
            if other is not task and (other.in_flight or its_work):
                yield Sibling(
                    id=other.stem if other.change == task.change else other.id,
                    scope=other.brief.scope if other.in_flight else (),
                    unlanded=self._not_yet_in(base, other, its_work),
                    concurrent=self._journals.concurrent(task, other),
                )

    def _not_yet_in(self, base: str, other: Task, paths: set[str]) -> set[str]:
        its_base, _ = self._commit(other.brief.base if paths else None)
        try:
            return paths - self._tree.landed_between(its_base, base) if its_base else set()
        except GitError:  # two histories that share no commit excuse nothing
            return set()

    def folders(self) -> frozenset[str]:
        patterns = {pattern for task in self._journals.in_flight for pattern in task.brief.scope}
        if not patterns:
            return frozenset()
        # The folder that a pattern names may be empty or missing, and git lists neither.
        named = {pattern.partition("*")[0].rpartition("/")[0] for pattern in patterns if ".." not in pattern}
        listed = {folder for folder in self._tree.folders() if any(may_hold(pattern, folder) for pattern in patterns)}
        return frozenset(folder for folder in named | listed if not folder.startswith("/"))
