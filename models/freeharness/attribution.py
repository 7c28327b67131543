"""Which task a dispatch worked on."""

import re
from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache

from harness_cockpit.models.burn import Dispatch, lineages
from harness_cockpit.models.freeharness.journals import Task
from harness_cockpit.models.freeharness.names import dispatch_name

_MENTION = re.compile(r"(?<![\w.+-])(?:([\w.+-]++)/)?([\w.+-]+)\.(brief|review)\.md")


@lru_cache(maxsize=4096)
def _mentions(prompt: str) -> tuple[tuple[str, str, str], ...]:
    return tuple(_MENTION.findall(prompt))


def _endings(name: str) -> set[str]:
    """The whole ids that could end a name: `impl-2_1` ends in 2_1, and not in 1."""
    name = re.sub(r"[^A-Za-z0-9_-]", "_", name)
    starts = re.finditer(r"^|(?<=-)|(?<=\D_)|(?<=[A-Za-z])(?=\d)", name)
    return {name[start.start() :] for start in starts}


class _Index:
    def __init__(self, tasks: Sequence[Task]) -> None:
        self._by_stem: dict[str, list[Task]] = defaultdict(list)
        self._by_ending: dict[str, set[str]] = defaultdict(set)
        for task in tasks:
            self._by_stem[task.stem].append(task)
            for name in (task.stem, *task.members):
                self._by_ending[dispatch_name(name)].add(task.id)

    def _mentioned(self, dispatch: Dispatch, kind: str) -> set[str] | None:
        """None when the prompt names no such file. One that is not on the board gives an empty set."""
        mentions = [(change, stem) for change, stem, each in _mentions(dispatch.prompt) if each == kind]
        fitting = {
            t.id for change, stem in mentions for t in self._by_stem.get(stem, ()) if change in ("", ".", t.change)
        }
        return fitting if mentions else None

    def task_of(self, dispatch: Dispatch) -> str | None:
        """The brief in its prompt, else the id that ends its name. If two fit, neither is guessed."""
        named = {task for ending in _endings(dispatch.name or "") for task in self._by_ending.get(ending, ())}
        fitting = self._mentioned(dispatch, "brief")
        if fitting is None:
            reports = self._mentioned(dispatch, "review") or set()
            fitting = named & reports or named or reports
        elif len(fitting) > 1:
            fitting &= named
        return fitting.pop() if len(fitting) == 1 else None


def attribute(dispatches: Sequence[Dispatch], tasks: Sequence[Task]) -> dict[str, list[Dispatch]]:
    """Dispatches by task id. A worker's own subagents belong to its task, whatever they were told."""
    index, found = _Index(tasks), defaultdict(list)
    for line in lineages(dispatches):
        if task := next(filter(None, map(index.task_of, line)), None):
            found[task].append(line[-1])
    return dict(found)
