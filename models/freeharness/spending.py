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
    """For how long a task's worker, which has not ended, has written nothing; None unless that is long."""
    last = max(workers(burn.dispatches), key=lambda worker: worker.last_active or 0.0, default=None)
    if last and last.last_active and last.is_quiet(now) and not ended_worker(burn.dispatches):
        return now - last.last_active
    return None


def silence_after_return(burn: Burn, returned: float, now: float) -> float | None:
    """A worker that had ended counts too: nobody has taken the task up again. None unless that is long."""
    own = workers(burn.dispatches)
    seconds = now - max([returned, *(worker.last_active or 0.0 for worker in own)])
    return seconds if own and seconds >= own[-1].quiet_after else None
