"""A parallel phase runs in a worktree, whose copy of the journal is ahead of the project's own until fan-in."""

from collections.abc import Mapping, Sequence

from ..value import Value
from .markers import MarkerStatus
from .progress import Phase, ProgressStatus


class Copy(Value):
    """A phase as another worktree has it. It is shown, and never counted: only the root accepts a phase."""

    worktree: str
    path: str
    phase: Phase

    @property
    def standing(self) -> ProgressStatus:
        return ProgressStatus.ACTIVE if self.phase.standing.settled else self.phase.standing


def _how_far(phase: Phase) -> tuple[int, ...]:
    status = phase.entry.status if phase.entry else None
    records = sum(task.status not in (None, MarkerStatus.PENDING) for task in phase.tasks)
    ended = status in (MarkerStatus.COMPLETED, MarkerStatus.FAILED)
    return (ended, phase.tasks_done.done, records, len(phase.anchors), status is MarkerStatus.IN_PROGRESS)


def copies_ahead(phases: Sequence[Phase], copies: Mapping[tuple[str, str], Sequence[Phase]]) -> dict[str, Copy]:
    """The phases that are further along in a worktree's journal. `copies` are by (worktree, journal)."""
    found: dict[str, Copy] = {}
    own = {phase.id: phase for phase in phases if not phase.standing.settled}
    for (worktree, path), theirs in copies.items():
        for phase in theirs:
            best = found[phase.id].phase if phase.id in found else own.get(phase.id)
            if best and _how_far(phase) > _how_far(best):
                found[phase.id] = Copy(worktree=worktree, path=path, phase=phase)
    return found
