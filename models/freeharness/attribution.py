"""Which task a dispatch worked on."""

import re
from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache
from itertools import chain

from ..burn import Dispatch, lineages
from .journals import SpecChange, TaskName
from .names import dispatch_name

_MENTION = re.compile(r"(?<![\w.+-])(?:([\w.+-]++)/)?([\w.+-]+)\.(brief|review)\.md")


@lru_cache(maxsize=4096)
def _mentions(prompt: str) -> tuple[tuple[str, str, str], ...]:
    return tuple(_MENTION.findall(prompt))


def _endings(name: str) -> set[str]:
    """The whole ids that could end a name: `impl-2_1` ends in 2_1, and not in 1."""
    name = re.sub(r"[^A-Za-z0-9_-]", "_", name[-100:])  # longer than any id that a name may hold
    starts = re.finditer(r"^|(?<=-)|(?<=\D_)|(?<=[A-Za-z])(?=\d)", name)
    return {name[start.start() :] for start in starts}


class _Index:
    def __init__(self, changes: tuple[tuple[TaskName, ...], ...]) -> None:
        self._by_stem: dict[str, list[str]] = defaultdict(list)
        self._by_ending: dict[str, set[str]] = defaultdict(set)
        for change, stem, members in chain.from_iterable(changes):
            self._by_stem[stem].append(change)
            for name in {stem, *members}:
                self._by_ending[dispatch_name(name)].add(f"{change}/{stem}")
        self._answers: dict[tuple[str | None, str], str | None] = {}

    def _mentioned(self, dispatch: Dispatch, kind: str) -> set[str] | None:
        """The tasks whose brief or review file the prompt names. None if it names none; empty if they are unknown."""
        mentions = [(change, stem) for change, stem, each in _mentions(dispatch.prompt) if each == kind]
        homes = ((change, stem, own) for change, stem in mentions for own in self._by_stem.get(stem, ()))
        fitting = {f"{own}/{stem}" for change, stem, own in homes if change in ("", ".", own)}
        return fitting if mentions else None

    def task_of(self, dispatch: Dispatch) -> str | None:
        if (asked := (dispatch.name, dispatch.prompt)) not in self._answers:
            self._answers[asked] = self._task_of(dispatch)
        return self._answers[asked]

    def _task_of(self, dispatch: Dispatch) -> str | None:
        """The brief in its prompt, else the id that ends its name. If two fit, neither is guessed."""
        named = {task for ending in _endings(dispatch.name or "") for task in self._by_ending.get(ending, ())}
        fitting = self._mentioned(dispatch, "brief")
        if fitting is None:
            reports = self._mentioned(dispatch, "review") or set()
            fitting = named & reports or named or reports
        elif len(fitting) > 1:
            fitting &= named
        return fitting.pop() if len(fitting) == 1 else None


_index = lru_cache(maxsize=16)(_Index)


def attribute(dispatches: Sequence[Dispatch], changes: Sequence[SpecChange]) -> dict[str, list[Dispatch]]:
    """Dispatches by task id. A worker's own subagents belong to its task, whatever they were told."""
    if not dispatches:
        return {}
    index, found = _index(tuple(change.names for change in changes)), defaultdict(list)
    for line in lineages(dispatches):
        if task := next(filter(None, map(index.task_of, line)), None):
            found[task].append(line[-1])
    return dict(found)
