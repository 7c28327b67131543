"""A task's burn, split by what each dispatch was for, and whether its worker has gone quiet."""

from collections.abc import Sequence

from ..burn import Burn, Dispatch, burn_of
from ..roles import round_parts
from .conduct import ended_worker, workers
from .journals import Task


def task_burn(task: Task, dispatches: Sequence[Dispatch], now: float) -> Burn:
    review, brief = task.standing.review, task.brief
    return burn_of(
        dispatches,
        brief.ceiling,
        now,
        parts=round_parts(dispatches, len(review.rounds)),
        tags={"class": brief.task_class, "tier": brief.tier or "untagged"},
        open_by_round=review.open_by_round,
    )


def silence(burn: Burn, now: float) -> float | None:
    """Seconds since a worker that has not ended last wrote; None unless that is long enough to count as quiet."""
    last = max(workers(burn.dispatches), key=lambda worker: worker.last_active or 0.0, default=None)
    if last and last.last_active and last.is_quiet(now) and not ended_worker(burn.dispatches):
        return now - last.last_active
    return None


def silence_after_return(burn: Burn, returned: float, now: float) -> float | None:
    """Seconds of silence since a return, even if the workers had ended; None unless that counts as quiet."""
    own = workers(burn.dispatches)
    seconds = now - max([returned, *(worker.last_active or 0.0 for worker in own)])
    return seconds if own and seconds >= own[-1].quiet_after else None
