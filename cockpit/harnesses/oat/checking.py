"""Checks the projects against git."""

from collections.abc import Mapping, Sequence

from ....models.oat.evidence import Evidence
from ....models.oat.items import HARNESS
from ....models.oat.project import Project
from ....models.oat.reviews import heads_to_compare
from ....models.oat.scopes import Scope
from ...api import ActionOutcome, EvidenceContext, GitError, resolve_commits
from ...workspace.last_touched import last_touched
from .history import history_findings, is_committed
from .reading import Journals
from .rewrites import rewritten_commits


def _commits_of_others(own: Project, projects: Sequence[Project], commits: Mapping[str, str | None]) -> set[str | None]:
    return {commits[sha] for project in projects if project is not own for sha in project.named_commits}


def gather_evidence(journals: Journals, context: EvidenceContext) -> Evidence:
    unfinished = (
        entry.key for entry in context.log if entry.outcome in (ActionOutcome.STARTED, ActionOutcome.INTERRUPTED)
    )
    promoting = frozenset(key.id for key in unfinished if key.harness == HARNESS)
    projects = [project for project in journals.projects if project.home.scope is not Scope.ARCHIVED]
    shas, git = {sha for project in projects for sha in project.named_commits}, context.git
    if git is None or not projects:
        return Evidence(no_git=None if git else context.no_git, promoting=promoting)
    try:
        if (head := git.commit_id("HEAD")) is None:
            return Evidence(no_git="no commits yet", promoting=promoting)
        commits = resolve_commits(git, shas)
        shallow = bool(commits) and git.is_shallow()
        pairs = {pair for project in projects if not project.finished for pair in heads_to_compare(project.reviews)}
        diverged = {(a, b) for a, b in pairs if commits[a] and commits[b] and not git.is_ancestor(a, b)}
        root = context.workspace.root
        briefs = [each for each in projects if each.mode.counts_phases and not each.finished]
        committed = {brief.home.folder: is_committed(brief, git, root) for brief in briefs}
        # In a shallow clone, a commit seems to descend from nothing.
        history = {
            b.home.folder: () if shallow else tuple(history_findings(b, git, root, head, commits)) for b in briefs
        }
        rewritten = {
            each.home.folder: rewritten_commits(each, git, head, commits, _commits_of_others(each, projects, commits))
            for each in projects
            if not (each.finished or shallow)
        }
        touched = last_touched(git, [each.home.folder for each in projects if not each.finished])
    except GitError as problem:
        return Evidence(no_git=str(problem), promoting=promoting)
    return Evidence(
        commits=commits,
        shallow=shallow,
        diverged=frozenset(diverged),
        history=history,
        committed=committed,
        rewritten=rewritten,
        touched=touched,
        promoting=promoting,
    )
