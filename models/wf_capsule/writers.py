"""Running writers, whose write sets must be disjoint unless each has a worktree."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import combinations
from typing import NamedTuple

from ..findings import Finding, Place, error, warning
from ..scopes import shared_path
from .capsule import Capsule
from .vocabulary import TASKS, first_known, is_nothing

MOST_WRITERS = 64
_WRITING_ROLES = dict.fromkeys(("implementer", "debugger", "writer", "tdd"), True)
# `"isolation": "worktree"` gives a writer a tree of its own, without naming it.
_OWN_TREE = ("worktree", "true", "yes")


class Writer(NamedTuple):
    capsule: str
    name: str
    writes: tuple[str, ...]
    worktree: str
    place: Place


def _scope(writer: Writer) -> list[str]:
    """A writer's patterns without task state, which is a separate write set.

    A name with no extension may be a folder.
    """
    own = [pattern for pattern in writer.writes if not pattern.startswith(f"{TASKS}/")]
    return own + [f"{pattern}/" for pattern in own if (last := pattern.rpartition("/")[2]) and not {*last} & {*".*"}]


def _share_a_tree(one: Writer, other: Writer) -> bool:
    first, second = ("" if is_nothing(writer.worktree) else writer.worktree for writer in (one, other))
    return first == second and first.lower() not in _OWN_TREE


def overlaps(writers: Sequence[Writer]) -> Iterator[tuple[str, Finding]]:
    """Each overlap's finding with its capsule's id. An overlap between two capsules is reported on both."""
    scoped = [(writer, _scope(writer)) for writer in writers[:MOST_WRITERS]]
    for (one, scope), (other, other_scope) in combinations(scoped, 2):
        if _share_a_tree(one, other) and (path := shared_path(scope, other_scope)):
            apart = one.capsule != other.capsule
            for own, foreign in [(one, other), (other, one)][: 1 + apart]:
                name = f"{foreign.name} of {foreign.capsule}" if apart else foreign.name
                message = f"write sets overlap at {path}: {own.name} and {name} are both running"
                yield own.capsule, error("write-overlap", message, own.place.path, own.place.line)
    for capsule, writer in {writer.capsule: writer for writer in writers[MOST_WRITERS:]}.items():
        message = f"cannot check overlap: only the first {MOST_WRITERS} running writers are compared"
        yield capsule, warning("overlap-unchecked", message, writer.place.path, writer.place.line)


def writer_findings(capsules: Sequence[Capsule]) -> dict[str, list[Finding]]:
    """The findings about running writers, by capsule id. Several tasks may be open in one working tree."""
    running = [(c.id, entry) for c in capsules if c.is_open and c.record for entry in c.record.running]
    writers = [
        Writer(own, entry.name, entry.writes, entry.worktree, entry.place) for own, entry in running if entry.writes
    ]
    found = defaultdict(list)
    for capsule, finding in overlaps(writers):
        found[capsule].append(finding)
    unknown = [(own, e) for own, e in running if e.writes is None and first_known(e.role, _WRITING_ROLES)]
    for capsule, entry in unknown if len(unknown) + len(writers) > 1 else ():
        message = f"cannot check overlap: {entry.name} is running and declares no write set"
        found[capsule].append(warning("overlap-unchecked", message, entry.place.path, entry.place.line))
    return dict(found)
