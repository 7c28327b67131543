"""A project as a piece of work for the claims engine: its latest phase."""

from collections.abc import Sequence

from ..burn import Dispatch
from ..claims.claim import Claim, ClaimKind
from ..claims.work import Words, Work
from .progress import ProgressStatus
from .project import Project
from .scopes import JOURNAL


def work_of(project: Project, dispatches: Sequence[Dispatch] | None) -> Work:
    """The project's `Work`: only its latest phase, since later work has changed what earlier claims were about."""
    agents = None if dispatches is None else tuple(dispatches)
    begun = [p for p in project.phases if p.standing is ProgressStatus.ACCEPTED or p.tasks_done.done or p.head]
    if not begun:
        return Work(agents, goes_on=True)
    phase, path = begun[-1], project.home.path(JOURNAL)
    records = [task.record for task in phase.tasks if task.record and task.completed]
    is_done = phase.standing is ProgressStatus.ACCEPTED or (bool(records) and len(records) == len(phase.tasks))
    words = [Words(path, each.text, each.heading.line + 1, written=project.updated) for each in records[-1:]]
    if phase.entry and is_done:
        done = Claim(ClaimKind.DONE, f"{phase.id}: {phase.standing}", phase.entry.heading.line, structured=True)
        words += [Words(path, text, line, written=project.updated) for line, text in phase.entry.texts]
        words.append(Words(path, claims=(done,)))
    anchors = (phase.base.digits, phase.head.digits) if phase.base and phase.head else ("", "")
    commits = tuple(each.commit.digits for each in records if each.commit)
    return Work(agents, tuple(words), "", *anchors, commits=commits, goes_on=True, is_done=is_done)
