"""Holds each task in flight against git, and against what the cockpit saw earlier."""

from collections.abc import Collection, Iterator
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

from harness_cockpit.cockpit.core.adapter import Inquiry
from harness_cockpit.cockpit.harnesses.freeharness.memory import Memory
from harness_cockpit.cockpit.harnesses.freeharness.reading import brief_paths
from harness_cockpit.cockpit.workspace.commits import remembered
from harness_cockpit.cockpit.workspace.diffs import Side, committed_sides, working_side
from harness_cockpit.cockpit.workspace.files import Files
from harness_cockpit.cockpit.workspace.git import Git, GitError
from harness_cockpit.cockpit.workspace.tree import WorkingTree
from harness_cockpit.models.changes import Change, ChangeKind
from harness_cockpit.models.diff.weakening import deleted_tests, new_skips, skips
from harness_cockpit.models.errors import Unreadable
from harness_cockpit.models.findings import CANNOT_CHECK, Finding, error, warning
from harness_cockpit.models.freeharness.evaluation import record_digest
from harness_cockpit.models.freeharness.evidence import OVERWRITTEN, Checked, Evidence, lost_decisions
from harness_cockpit.models.freeharness.guard import Sibling, guard_on_board
from harness_cockpit.models.freeharness.items import HARNESS, TASK
from harness_cockpit.models.freeharness.journals import Journals, Task
from harness_cockpit.models.freeharness.scope import is_journal
from harness_cockpit.models.freeharness.verdict import Verdict
from harness_cockpit.models.log import Outcome
from harness_cockpit.models.scopes import may_hold
from harness_cockpit.models.wording import listed


def gather_evidence(journals: Journals, inquiry: Inquiry) -> Evidence:
    memory, tasks = Memory(inquiry.workspace.store), journals.in_flight
    sights, runs, digests = memory.first_sights(tasks), memory.last_runs(), memory.digests_since(tasks)
    try:
        if inquiry.git is None:
            raise GitError(inquiry.no_git)
        checker = _Checker(journals, inquiry.git, inquiry, sights)
        checked, folders = {task.id: checker.check(task) for task in tasks}, checker.folders()
    except GitError as problem:
        checked, folders = {task.id: _unchecked(task, str(problem)) for task in tasks}, frozenset()
    for task in tasks:
        growth = sights[task.brief.path].growth(task.brief) if task.brief.path in sights else ()
        findings = (*_overwritten(task, inquiry), *_reversed(task, inquiry), *checked[task.id].findings, *growth)
        known = {"findings": findings, "last_run": runs.get(task.id), "digest_since": digests.get(task.id)}
        checked[task.id] = checked[task.id].model_copy(update=known)
    records = (entry.record for entry in inquiry.log if entry.record and entry.outcome is not Outcome.UNDONE)
    return Evidence(checked, frozenset(map(record_digest, records)), folders)


def _overwritten(task: Task, inquiry: Inquiry) -> Iterator[Finding]:
    log = [entry for entry in inquiry.log if entry.key[1:] == (HARNESS, TASK, task.id)]
    report = task.report_file.value
    if log and report and not report.unfinished:
        with suppress(Unreadable):
            if lost := lost_decisions(log, inquiry.workspace.require(report.path).text):
                names = listed(
                    [entry.summary.rpartition(": ")[2] if entry.action != "round" else "a round" for entry in lost]
                )
                yield error(OVERWRITTEN, f"your decision was overwritten: {names}", report.path)


def _reversed(task: Task, inquiry: Inquiry) -> Iterator[Finding]:
    """A lead agent may accept what the lead returned, but so may the worker."""
    found, key = task.standing.evaluation, (HARNESS, TASK, task.id)
    own = [e for e in inquiry.log if e.key[1:] == key and e.action == "evaluate" and e.outcome is Outcome.DONE]
    if found and task.standing.accepted and own and own[-1].summary.endswith(Verdict.RETURNED):
        message = "you returned it, and an evaluation that you did not write accepts it"
        yield warning("verdict-reversed", message, task.report_file.path, found.line)


def _unchecked(task: Task, problem: str) -> Checked:
    finding = warning(CANNOT_CHECK, f"the guard cannot run: {problem}", task.brief.path, task.brief.base_line)
    return Checked(claim=task.claim, problem=problem, findings=(finding,) if task.handoff else ())


def _unreadable_part(task: Task, *, seen: bool) -> str:
    """What would say which files are a task's, and does not. A brief that has only ever been a draft has no worker."""
    if task.report_file.exists and not (task.handoff and task.handoff.files_known):
        return "handoff"
    no_scope = task.brief_file.value is None or any(each.code == "brief-scope" for each in task.brief.findings)
    return "write scope" if no_scope and (seen or task.report_file.exists or task.brief_file.problem) else ""


def _is_in(git: Git, commit: str, path: str) -> bool:
    return path in committed_sides(git, commit, [path])


@lru_cache(maxsize=20_000)
def _new_skips(root: Path, base: str, change: Change) -> list[Finding]:
    """A change holds its content's digest, so each version of a file is read once."""
    text = working_side(root, change.path).text or ""
    if not skips(change.path, text):
        return []
    before = committed_sides(Git(root), base, [change.path]).get(change.path, Side())
    return new_skips(change.path, before.text or "", text)


class _Checker:
    def __init__(self, journals: Journals, git: Git, inquiry: Inquiry, seen_before: Collection[str]) -> None:
        head = git.commit_id("HEAD")
        if head is None:
            raise GitError("the repository has no commits")
        self._journals, self._git, self._head = journals, git, head
        self._journal_roots = inquiry.journal_roots
        self._unreadable = {t.id: _unreadable_part(t, seen=t.brief.path in seen_before) for t in journals.in_flight}
        self._tree = WorkingTree(git)
        self._commits: dict[str, tuple[str | None, bool]] = {}
        self._involved_by_base: dict[str, list[Task]] = {}
        self._hidden_ignores = self._tree.hidden_ignore_files() if journals.in_flight else []
        self._root = inquiry.workspace.root
        dirt = {c.path: c.digest for c in self._tree.changes_since(head) if not is_journal(c.path)}
        self._dirt = Memory(inquiry.workspace.store).dirt_before_briefs(
            dirt, brief_paths(Files(self._root)) if dirt or journals.in_flight else [], seen_before
        )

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
        if base is None and self._git.is_shallow():
            return _unchecked(task, f"this shallow clone lacks Base {brief.base}; `git fetch --unshallow` may bring it")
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
        for path in self._hidden_ignores:
            if any(may_hold(pattern, path.rpartition("/")[0] or ".") for pattern in brief.scope):
                findings.append(warning("hidden-files", f"{path} ignores itself, so it can hide files from git", path))
        findings += deleted_tests(guarded.charged)
        for change in guarded.charged:
            if change.kind is not ChangeKind.DELETED and change.added is not None:
                findings += _new_skips(self._root, base, change)
        if not is_ancestor and not self._git.is_shallow():
            findings.append(warning("base-not-ancestor", "Base is no ancestor of HEAD", brief.path, brief.base_line))
        return Checked(claim=task.claim, base=base, guarded=guarded, findings=tuple(findings))

    def _involved(self, base: str) -> list[Task]:
        """The tasks in flight, and the finished ones that claim a file which differs from this Base."""
        if base not in self._involved_by_base:
            changed = {change.path for change in self._tree.changes_since(base)}
            self._involved_by_base[base] = [
                task
                for task in self._journals.tasks
                if task.in_flight or (task.handoff and not changed.isdisjoint(task.handoff.files_changed))
            ]
        return self._involved_by_base[base]

    def _siblings(self, task: Task, base: str, unclaimed: set[str]) -> Iterator[Sibling]:
        for other in self._involved(base):
            its_work = unclaimed.intersection(other.handoff.files_changed) if other.handoff else set()
            if other is not task and (other.in_flight or its_work):
                unlanded = self._not_yet_in(base, other, its_work)
                if unlanded is None and self._finished_in(base, other):
                    continue
                yield Sibling(
                    id=other.name_beside(task),
                    scope=other.brief.scope if other.in_flight else (),
                    unlanded=unlanded or (),
                    concurrent=self._journals.concurrent(task, other),
                    reported=other.report_file.exists,
                    in_flight=other.in_flight,
                    undated=its_work if unlanded is None else (),
                    unreadable=self._unreadable.get(other.id, ""),
                )

    def _not_yet_in(self, base: str, other: Task, paths: set[str]) -> set[str] | None:
        """None if git cannot say."""
        its_base, _ = self._commit(other.brief.base if paths else None)
        try:
            return paths - self._tree.landed_between(its_base, base) if its_base else None
        except GitError:  # two histories that share no commit
            return None

    def _finished_in(self, base: str, other: Task) -> bool:
        """A squash or a rebase takes an old task's Base away. Its review file, as committed, still dates it."""
        path = other.report_file.path
        if other.in_flight or any(change.path == path for change in self._tree.changes_since(base)):
            return False
        return remembered(_is_in, self._git, base, path)

    def folders(self) -> frozenset[str]:
        patterns = {pattern for task in self._journals.in_flight for pattern in task.brief.scope}
        if not patterns:
            return frozenset()
        # The folder that a pattern names may be empty or missing, and git lists neither.
        named = {pattern.partition("*")[0].rpartition("/")[0] for pattern in patterns if ".." not in pattern}
        existing = {folder for folder in self._tree.folders() if any(may_hold(pattern, folder) for pattern in patterns)}
        return frozenset(folder for folder in named | existing if not folder.startswith("/"))
