"""Whose change is it? A change is charged to the work whose transcript or branch made it."""

import math
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from fnmatch import fnmatchcase

from ..activity import FileEdit
from ..burn import Dispatch
from ..transcripts.records import EditKind
from .code.change import CodeFinding
from .locator import Locator
from .work import EditedFile, Work


def is_edit_of(edited: str, path: str) -> bool:
    """Whether an edit of `edited`, which may be a folder or a shell pattern, covers `path`."""
    return path == edited or path.startswith(f"{edited}/") or ("*" in edited and fnmatchcase(path, edited))


def own_since(work: Work) -> float:
    """When this piece of work began. For agents that do one piece after another, when they recorded the last one."""
    if not (work.repeats and work.words):
        return -math.inf
    edits = sorted((edit for agent in work.agents or () for edit in agent.activity.all_edits), key=lambda e: e.at)
    recorded = [edit.path.endswith(f"/{work.words[0].path}") for edit in edits]
    while recorded and not recorded[-1]:
        recorded.pop()  # edits of the next piece, begun since
    for state in (True, False):
        while recorded and recorded[-1] is state:
            recorded.pop()
    return edits[len(recorded) - 1].at if recorded else -math.inf


def edited_files(agents: Iterable[Dispatch], checkout: str, locator: Locator, since: float) -> tuple[EditedFile, ...]:
    times = defaultdict[str, list[float]](list)
    for edit in (edit for agent in agents for edit in agent.activity.all_edits if edit.at > since):
        if (found := locator.work_file(edit.path)) and found.checkout == checkout and found.path:
            times[found.path].append(edit.at)
    return tuple(EditedFile(path, min(own), max(own)) for path, own in sorted(times.items()))


def _explains(edit: FileEdit, finding: CodeFinding) -> bool:
    """Whether an edit's lines match a finding's. The edit may have replaced only part of a line."""
    lines = [line for line in edit.lines.split("\n") if len(line) > 1]
    return edit.kind is EditKind.DELETED or any(a in b or b in a for a in lines for b in finding.quotes if len(b) > 1)


class Editors:
    """Who has edited each file of each checkout."""

    def __init__(self, agents: Iterable[Dispatch], locator: Locator) -> None:
        self._edits: dict[str, dict[str, list[tuple[Dispatch, FileEdit]]]] = {}
        for agent in agents:
            for edit in agent.activity.all_edits:
                if (found := locator.work_file(edit.path)) and found.path:
                    self._edits.setdefault(found.checkout, {}).setdefault(found.path, []).append((agent, edit))

    def of(self, checkout: str, path: str) -> list[tuple[Dispatch, FileEdit]]:
        """The edits that name the file, or failing that its folder or a matching pattern. Oldest first."""
        own = self._edits.get(checkout, {})
        found = own.get(path) or [each for edited, edits in own.items() if is_edit_of(edited, path) for each in edits]
        return sorted(found, key=lambda each: each[1].at)

    def paths(self, checkout: str, besides: Collection[str] = ()) -> Iterator[str]:
        """The paths edited by any agent whose id is not in `besides`."""
        own = self._edits.get(checkout, {})
        return (path for path, edits in own.items() if any(agent.id not in besides for agent, _ in edits))

    def is_anothers(self, finding: CodeFinding, checkout: str, agents: Sequence[Dispatch]) -> bool:
        """Whether another agent caused a finding in a shared file, going by the edits' lines, else the last editor."""
        ids, edits = {agent.id for agent in agents}, self.of(checkout, finding.path)
        if all(agent.id in ids for agent, _ in edits) or not any(agent.id in ids for agent, _ in edits):
            return False
        suspects = [agent for agent, edit in edits if _explains(edit, finding)]
        suspects = suspects or [agent for agent, edit in edits if not edit.lines] or [edits[-1][0]]
        return suspects[-1].id not in ids
