"""freeharness's one exception to write scopes: its own journals belong to no scope."""

from collections.abc import Iterable, Sequence

from .. import scopes

JOURNALS = ".freeharness/"


def is_journal(path: str) -> bool:
    """Whether the path is under `.freeharness/`, which is never charged to a worker."""
    return path.startswith(JOURNALS)


def _code(scope: Iterable[str]) -> list[str]:
    return [pattern for pattern in scope if not is_journal(pattern)]


def shared_path(scope: Iterable[str], other: Sequence[str]) -> str | None:
    return scopes.shared_path(_code(scope), _code(other))


class Neighbours:
    """Finds the indexes of the scopes that may share a path with a given one."""

    def __init__(self, all_scopes: Iterable[Sequence[str]]) -> None:
        self._index = scopes.ScopeIndex([_code(scope) for scope in all_scopes])

    def of(self, scope: Iterable[str]) -> list[int]:
        return self._index.near(_code(scope))


def additions(old: Sequence[str], new: Iterable[str]) -> list[str]:
    return scopes.additions(old, _code(new))
