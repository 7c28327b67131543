"""Which project, and which phase or task of it, a dispatch worked on."""

import re
from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import NamedTuple

from ..burn import Burn, BurnPart, Dispatch, burn_of, lineages
from .project import Project

_UNIT = re.compile(r"(?<![A-Za-z0-9])(p(?:-?rev)?\d+)(?:[-_](t\d+))?(?![A-Za-z0-9])")
_WHOLE_PROJECT = "no phase named"


class _Known(NamedTuple):
    """The parts of a project that attribution needs, so that its answers can be cached."""

    folder: str
    slug: str
    phases: frozenset[str]
    finished: bool


def _unit_in(text: str, project: _Known) -> str | None:
    units = ((re.sub(r"^prev", "p-rev", match[1]), match) for match in _UNIT.finditer(text))
    return next(("-".join(filter(None, match.groups())) for phase, match in units if phase in project.phases), None)


def _names(text: str, path: str) -> bool:
    return path in text and re.search(rf"(?<![\w-]){re.escape(path)}(?![\w-])", text) is not None


@lru_cache(maxsize=20_000)
def _work_of(title: str, prompt: str, projects: tuple[_Known, ...]) -> tuple[int, str] | None:
    """Matches a dispatch to a project: by folder, else by slug with a phase, else by a phase that only one has."""
    everything = f"{title} {prompt}"
    rules: tuple[Callable[[_Known], object], ...] = (
        lambda project: _names(prompt, project.folder),
        lambda project: project.slug in title and _unit_in(everything, project),
        lambda project: _names(prompt, project.slug) and _unit_in(everything, project),
        lambda project: not project.finished and _unit_in(title, project),
    )
    for fits in rules:
        if found := [index for index, project in enumerate(projects) if fits(project)]:
            return (found[0], _unit_in(everything, projects[found[0]]) or _WHOLE_PROJECT) if len(found) == 1 else None
    return None


def project_burns(dispatches: Sequence[Dispatch], projects: Sequence[Project], now: float) -> list[Burn | None]:
    """Each project's burn; None where it has no dispatch. OAT sets no ceiling."""
    own: list[list[tuple[Dispatch, BurnPart]]] = [[] for _ in projects]
    known = tuple(_Known(p.home.folder, p.home.slug, frozenset(e.id for e in p.phases), p.finished) for p in projects)
    for line in lineages(dispatches) if projects else ():
        if work := next(
            filter(None, (_work_of(f"{d.name or ''} {d.description}", d.prompt, known) for d in line)), None
        ):
            own[work[0]].append((line[-1], BurnPart(label=work[1])))
    return [
        burn_of((dispatch for dispatch, _ in pairs), None, now, parts={d.id: part for d, part in pairs})
        if pairs
        else None
        for pairs in own
    ]
