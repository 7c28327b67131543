"""Checks each task in flight against git, and against what the cockpit saw earlier."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cached_property, partial

from ....models.activity import FileEdit
from ....models.claims.ownership import Editors
from ....models.findings import CANNOT_CHECK
from ....models.freeharness.attribution import attribute
from ....models.freeharness.change_index import ChangeIndex, CheckoutTasks, CodeChanges
from ....models.freeharness.conduct import title_of, workers
from ....models.freeharness.evaluation import record_digest
from ....models.freeharness.evidence import CheckedTask, Evidence
from ....models.freeharness.guard import Authors, GuardResult, Sibling, guard_on_board
from ....models.freeharness.journals import Journals, Task
from ....models.freeharness.scope import is_journal
from ....models.scopes import may_hold
from ....models.transcripts.records import EditKind
from ...api import (
    ActionOutcome,
    Dispatch,
    EvidenceContext,
    Files,
    Finding,
    Git,
    GitError,
    error,
    warning,
)
from ...workspace.commits import remembered
from ...workspace.diffs import committed_sides
from ...workspace.last_touched import last_touched
from .checkouts import Checkout, CheckoutFinder
from .memory import Memory
from .reading import brief_paths

_CLOCK_SLACK = 3600


def gather_evidence(journals: Journals, context: EvidenceContext) -> Evidence:
    memory, tasks = Memory(context.workspace.store), journals.in_flight
    sights, runs, digests = memory.first_sights(tasks), memory.last_runs(), memory.digests_since(tasks)
    try:
        if context.git is None:
            raise GitError(context.no_git)
        checked, folders = _check_all(journals, context, Checkout(context.workspace.root, context.git), sights)
    except GitError as problem:
        checked, folders = {task.id: _unchecked(task, str(problem)) for task in tasks}, frozenset()
    for task in tasks:
        growth = sights[task.brief.path].growth(task.brief) if task.brief.path in sights else ()
        findings = (*checked[task.id].findings, *growth)
        known = {"findings": findings, "last_run": runs.get(task.id), "digest_since": digests.get(task.id)}
        checked[task.id] = checked[task.id].model_copy(update=known)
    records = (entry.record for entry in context.log if entry.record and entry.outcome is not ActionOutcome.UNDONE)
    return Evidence(checked, frozenset(map(record_digest, records)), folders, _touched(journals, context.git))


def _touched(journals: Journals, git: Git | None) -> dict[str, float]:
    with suppress(GitError):
        return last_touched(git, [each for change in journals.changes for each in change.live_folders]) if git else {}
    return {}


def _check_all(
    journals: Journals, context: EvidenceContext, home: Checkout, seen_before: Collection[str]
) -> tuple[dict[str, CheckedTask], frozenset[str]]:
    dispatches = attribute(context.ledger.dispatches, journals.changes) if context.ledger else {}
    agents = {task.id: workers(dispatches.get(task.id, ())) for task in journals.in_flight}
    placing, placed = CheckoutFinder(home, context.locator), {home: list[Task]()}
    sessions = _working_sessions(context)
    home.look_up(task.brief.base for task in journals.in_flight)
    for task in journals.in_flight:
        agents[task.id] += _sessions_on(task, sessions) if not agents[task.id] else ()
        placed.setdefault(placing.checkout_of(task, agents[task.id]), []).append(task)
    checked, folders = dict[str, CheckedTask](), set[str]()
    for checkout, tasks in placed.items():
        checker = _Checker(checkout, tasks, journals, context, agents, seen_before)
        checked |= {task.id: checker.check(task) for task in tasks}
        if checkout is home:
            folders |= checker.folders()
        else:
            folders.update(
                map(str, (*(checkout.root / each for each in checker.folders()), *checkout.git.head_folders()))
            )
    return checked, frozenset(folders)


def _working_sessions(context: EvidenceContext) -> list[tuple[Dispatch, str]]:
    """The main sessions that start no agent and write no brief, each with the files that it wrote, one to a line."""
    return [
        (each, "".join({f"{edit.path}\n" for edit in each.activity.edits}))
        for each in (context.ledger.sessions if context.ledger else ())
        if not each.activity.spawns and not any(".brief.md" in edit.path for edit in each.activity.edits)
    ]


def _sessions_on(task: Task, sessions: Sequence[tuple[Dispatch, str]]) -> list[Dispatch]:
    """The main sessions that worked on a task: those that were given its brief, or wrote its handoff."""
    brief, report = task.brief.path, f"/{task.report_file.path}\n"
    return [each for each, written in sessions if brief in each.prompt or report in written]


def _unchecked(task: Task, problem: str) -> CheckedTask:
    finding = warning(
        CANNOT_CHECK, f"its files cannot be compared with git: {problem}", task.brief.path, task.brief.base_line
    )
    return CheckedTask(claim=task.claim, problem=problem, findings=(finding,) if task.handoff else ())


def _unreadable_part(task: Task, *, seen: bool) -> str:
    """Which part cannot be read: "handoff", "write scope" or empty. A draft brief has no worker, so is exempt."""
    if task.report_file.exists and not (task.handoff and task.handoff.files_known):
        return "handoff"
    no_scope = task.brief_file.value is None or any(each.code == "brief-scope" for each in task.brief.findings)
    return "write scope" if no_scope and (seen or task.report_file.exists or task.brief_file.problem) else ""


def _committed_at(git: Git, commit: str) -> float:
    return float(git.read("log", "-1", "--format=%ct", commit, "--"))


def _is_in(git: Git, commit: str, path: str) -> bool:
    return path in committed_sides(git, commit, [path])


class _Checker:
    """Checks the tasks whose code is in one checkout."""

    def __init__(
        self,
        checkout: Checkout,
        tasks: Sequence[Task],
        journals: Journals,
        context: EvidenceContext,
        agents: Mapping[str, Sequence[Dispatch]],
        seen_before: Collection[str],
    ) -> None:
        self._checkout, self._tasks, self._journals, self._agents = checkout, tasks, journals, agents
        self._git, self._tree, self._commit = checkout.git, checkout.tree, checkout.commit
        self._journal_roots, self._evidence_context = context.journal_roots, context
        self._unreadable = {t.id: _unreadable_part(t, seen=t.brief.path in seen_before) for t in tasks}
        # Any path may belong to these tasks. A task reports the first one other than itself, so two are enough.
        self._unreadable_tasks = [task for task in tasks if self._unreadable[task.id]][:2]
        self._checkout_tasks = CheckoutTasks(tasks, journals.changes)
        self._tallies: dict[CodeChanges, ChangeIndex] = {}
        self._edits: dict[str, list[tuple[Dispatch, FileEdit]]] = {}
        self._edited_by = defaultdict[str, set[str]](set)
        self._hidden_ignores = self._tree.hidden_ignore_files() if tasks else []
        self._at_work = {task.id for task in tasks if task.report_file.exists or agents.get(task.id)}
        self._dirt: Mapping[str, Mapping[str, str]] = {}
        if checkout.root == context.workspace.root:
            dirt = {c.path: c.digest for c in self._tree.changes_since(checkout.head) if not is_journal(c.path)}
            briefs = brief_paths(Files(checkout.root)) if dirt or journals.in_flight else []
            self._dirt = Memory(context.workspace.store).dirt_before_briefs(dirt, briefs, seen_before)

    @cached_property
    def _editors(self) -> Editors | None:
        ledger, locator = self._evidence_context.ledger, self._evidence_context.locator
        return Editors((*ledger.sessions, *ledger.dispatches), locator) if ledger and ledger.found and locator else None

    def _note_edits(self, paths: Iterable[str], editors: Editors) -> None:
        for path in paths:
            if path not in self._edits:
                edits = editors.of(str(self._checkout.root), path)
                self._edits[path] = [(agent, edit) for agent, edit in edits if "*" not in edit.path]
                for agent, edit in self._edits[path]:
                    if edit.kind is not EditKind.REVERTED:
                        self._edited_by[agent.id].add(path)

    def _tally(self, base: str, changes: CodeChanges) -> ChangeIndex:
        if changes not in self._tallies:
            self._tallies[changes] = ChangeIndex(changes, self._checkout_tasks, partial(self._is_work_of, base))
            if self._editors:
                self._note_edits(changes.by_path, self._editors)
        return self._tallies[changes]

    def _is_work_of(self, base: str, task: Task, path: str) -> bool:
        return bool(self._not_yet_in(base, task, {path}))

    def _authors(self, task: Task, base: str, unclaimed: set[str], edited: set[str]) -> Authors:
        others = {}
        for path in unclaimed - edited:
            edits = self._edits.get(path)
            # An edit from long before the Base is in the Base.
            if edits and edits[-1][1].at >= remembered(_committed_at, self._git, base) - _CLOCK_SLACK:
                agent = edits[-1][0]
                others[path] = f"session {agent.id[:8]}" if agent.started_in == agent.id else title_of(agent)
        return Authors(unclaimed & edited, others, shared=len(self._at_work) > (task.id in self._at_work))

    def _guard(self, task: Task, base: str, every_change: CodeChanges, claimed: set[str]) -> GuardResult:
        tally = self._tally(base, every_change)
        edited = {path for agent in self._agents.get(task.id, ()) for path in self._edited_by[agent.id]}
        changes = tally.concerning(task, claimed | edited)
        unclaimed = {change.path for change in changes} - claimed
        siblings, dirt = list(self._siblings(task, base, claimed, unclaimed)), self._dirt.get(task.brief.path, {})
        authors = self._authors(task, base, unclaimed, edited)
        guarded = guard_on_board(claimed, changes, task.brief.scope, siblings, dirt, self._journal_roots, authors)
        return guarded.model_copy(update={"peer_files": tally.peer_files, "home": task.change})

    def check(self, task: Task) -> CheckedTask:
        brief = task.brief
        base, is_ancestor = self._commit(brief.base)
        if brief.base is None:
            return CheckedTask(claim=task.claim, problem="the brief has no usable Base")
        if base is None and self._git.is_shallow():
            return _unchecked(task, f"this shallow clone lacks Base {brief.base}; `git fetch --unshallow` may bring it")
        if base is None:
            problem = f"Base {brief.base} is not a commit in this repository"
            return CheckedTask(
                claim=task.claim,
                problem=problem,
                findings=(error("base-unknown", problem, brief.path, brief.base_line),),
            )
        claimed = set(task.handoff.files_changed) if task.handoff else set()
        base, changes = self._checkout.own_changes(base, claimed)
        code = {path for path in claimed if not is_journal(path)}
        if code and code.isdisjoint(changes.by_path) and (branch := self._checkout.branch_with(base, code)):
            problem = f"its files are changed only on the branch {branch}; check that out, or give it a worktree"
            return _unchecked(task, problem).model_copy(update={"only_on_branch": branch})
        guarded = self._guard(task, base, changes, claimed)
        findings: list[Finding] = []
        if task.handoff:
            findings += guarded.findings
        else:  # no handoff yet, so no claim can be false, and only its scope shows its work
            guarded = guarded.model_copy(update={"failures": (), "charged": guarded.own})
        for path in self._hidden_ignores:
            if any(may_hold(pattern, path.rpartition("/")[0] or ".") for pattern in brief.scope):
                findings.append(warning("hidden-files", f"{path} ignores itself, so it can hide files from git", path))
        if not is_ancestor and not self._git.is_shallow():
            findings.append(warning("base-not-ancestor", "Base is no ancestor of HEAD", brief.path, brief.base_line))
        checkout = str(self._checkout.root)
        return CheckedTask(claim=task.claim, base=base, checkout=checkout, guarded=guarded, findings=tuple(findings))

    def _siblings(self, task: Task, base: str, claimed: set[str], unclaimed: set[str]) -> Iterator[Sibling]:
        for other in self._checkout_tasks.around(claimed | unclaimed, self._unreadable_tasks):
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
        """Those of `paths` whose change by `other` is not yet in `base`. None if git cannot say."""
        its_base, _ = self._commit(other.brief.base if paths else None)
        try:
            return paths - self._tree.landed_between(its_base, base) if its_base else None
        except GitError:  # two histories that share no commit
            return None

    def _finished_in(self, base: str, other: Task) -> bool:
        """Whether `other` was finished by `base`, going by its committed review file: a rebase can remove its Base."""
        path = other.report_file.path
        if other.in_flight or any(change.path == path for change in self._tree.changes_since(base)):
            return False
        return remembered(_is_in, self._git, base, path)

    def _may_be_written_in(self, folder: str) -> bool:
        near = self._checkout_tasks.scopes.near(["" if folder == "." else f"{folder}/"])
        return any(may_hold(pattern, folder) for place in near for pattern in self._tasks[place].brief.scope)

    def folders(self) -> frozenset[str]:
        patterns = {pattern for task in self._tasks for pattern in task.brief.scope}
        if not patterns:
            return frozenset()
        # The folder that a pattern names may be empty or missing, and git lists neither.
        named = {pattern.partition("*")[0].rpartition("/")[0] for pattern in patterns if ".." not in pattern}
        existing = set(filter(self._may_be_written_in, self._tree.folders(named)))
        return frozenset(folder for folder in named | existing if not folder.startswith("/"))
