"""The commits that a review scope covers, and their diff."""

from collections import defaultdict
from typing import NamedTuple

from ....models.oat.anchors import contradictions, phases_in_scope
from ....models.oat.project import Project
from ....models.oat.records import task_of_commit
from ....models.oat.scopes import JOURNAL
from ....models.scopes import is_under
from ...api import (
    Change,
    ChangeSet,
    Git,
    MarkedFile,
    Refused,
    Tone,
    listed,
    log_of,
    range_change_set,
    resolve_commits,
)
from ...workspace.worktrees import TRUNKS
from . import HOME

ANCHORS, MERGE_BASE = "anchors", "merge-base"


class ReviewRange(NamedTuple):
    base: str
    head: str
    source: str
    phases: list[str]
    # Why it is wider than the anchors would give.
    note: str = ""


def _widened(git: Git, first_base: str | None, missing: list[str]) -> tuple[str, str, str]:
    head, why = git.commit_id("HEAD"), f"{listed(missing)} not recorded"
    for trunk in TRUNKS:
        if head and (base := git.merge_base(trunk, head)):
            # Work that was done on the trunk itself lies before the merge-base, and must stay in the range.
            if first_base and git.is_ancestor(first_base, base):
                note = f"{why}: widened from the first Base, before the merge-base with {trunk}, to HEAD"
                return first_base, head, note
            return base, head, f"{why}: widened to the merge-base with {trunk}" + ", which is HEAD" * (base == head)
    raise Refused("no-merge-base", f"{why}, and there is no merge-base with main, master or origin/HEAD")


def review_range(project: Project, scope: str, git: Git) -> ReviewRange:
    phases = phases_in_scope(scope, project.phases)
    anchors = [(f"{phase.id}'s {label}", sha) for phase in phases for label, sha in phase.anchors]
    commits = resolve_commits(git, {sha.digits for _, sha in anchors})
    faults = [f"{name} {sha.digits[:12]} is no commit" for name, sha in anchors if not commits[sha.digits]]
    path = project.home.path(JOURNAL)
    faults += (
        f.message for f in contradictions(phases, project.groups, commits, git.is_ancestor, path, as_one_range=True)
    )
    if faults:
        raise Refused("contradictory-anchors", f"{path}: {listed(faults)}", {"errors": faults})
    ids, first, last = [phase.id for phase in phases], phases[0].base, phases[-1].head
    base, head = (commits[sha.digits] if sha else None for sha in (first, last))
    missing = [f"{p.id}'s {label}" for p in phases for label, sha in (("Base", p.base), ("Head", p.head)) if not sha]
    if missing or not (base and head):
        base, head, note = _widened(git, base, missing)
        return ReviewRange(base, head, MERGE_BASE, ids, note)
    return ReviewRange(base, head, ANCHORS, ids)


def _tasks_by_path(git: Git, found: ReviewRange) -> dict[str, list[str]]:
    tasks = defaultdict(list)
    for commit in log_of(git, "--reverse", f"{found.base}..{found.head}", with_paths=True):
        if task := task_of_commit(commit.subject):
            for path in commit.paths:
                tasks[path].append(task)
    return tasks


def scope_change_set(project: Project, scope: str, git: Git) -> ChangeSet:
    """The diff of a review scope, with each file marked by the tasks that touched it. Journals are folded."""
    found = review_range(project, scope, git)
    tasks = _tasks_by_path(git, found)

    def mark(change: Change) -> MarkedFile:
        aside, own = is_under(change.path, (HOME, project.home.folder)), list(dict.fromkeys(tasks.get(change.path, ())))
        words, tone = "journal" if aside else listed(own, 2) or "no task", Tone.BUSY if own else Tone.WAITING
        return MarkedFile(path=change.path, change=change, mark=words, tone=tone, aside=aside)

    subject = range_change_set(git, found.base, found.head, mark=mark, label=lambda _, text: task_of_commit(text) or "")
    return subject.model_copy(update={"caution": found.note})
