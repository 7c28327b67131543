"""Which run, and which task of it, a dispatch worked on."""

import re
from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache

from ..burn import Dispatch, lineages
from .labels import read_label, same_task
from .run import PlanRun

_MENTION = re.compile(
    r"(?P<home>\.superpowers|\.git)/sdd/(?:(?P<folder>[^/\s]{1,255})/)?"
    r"(?:task-(?P<task>[\w.-]{1,24}?)-(?:brief|report)\.md)?"
)
# A brief is written just before its implementer is sent.
_SLACK_SECONDS = 60


@lru_cache(maxsize=20_000)
def _named(title: str, prompt: str) -> tuple[str, str] | None:
    """(the run's folder, the task or nothing). A prompt names its own task's files before any other's."""
    mentions = list(_MENTION.finditer(prompt))
    first = next((each for each in mentions if each["task"]), mentions[0] if mentions else None)
    if first is None:
        return None
    label = read_label(title[max(0, title.lower().find("task ")) :])
    folder = "/".join(filter(None, (first["home"], "sdd", first["folder"])))
    return folder, same_task(first["task"] or (label.ids[0] if label else ""))


def attribute(dispatches: Sequence[Dispatch], runs: Sequence[PlanRun]) -> dict[tuple[str, str], list[Dispatch]]:
    """Dispatches by (run id, task id). The task is empty for a dispatch of the whole run, such as its final review.

    A task's number alone is never enough, since every plan has a Task 3.
    """
    by_folder = {run.folder: (run, run.by_number) for run in runs}
    found = defaultdict(list)
    for line in lineages(dispatches) if runs else ():
        named = next(filter(None, (_named(each.description, each.prompt) for each in line)), None)
        if named and named[0] in by_folder:
            run, tasks = by_folder[named[0]]
            task = tasks.get(named[1])
            briefed = task.papers.brief.modified if task else None
            if not run.flat or (briefed and (line[0].started or 0) >= briefed - _SLACK_SECONDS):
                found[run.id, task.id if task else ""].append(line[-1])
    return found
