"""A task's burn, split by what each dispatch was for, and whether its worker has gone quiet."""

from collections.abc import Sequence

from harness_cockpit.models.burn import QUIET_SECONDS, Burn, Dispatch, Part, burn_of, lineages
from harness_cockpit.models.freeharness.conduct import ended_worker, is_reviewer, workers
from harness_cockpit.models.freeharness.journals import Task


def _parts(dispatches: Sequence[Dispatch], rounds: int) -> dict[str, Part]:
    """A round is a fix and its re-review. Work after a lead's return, before any review, uses no round."""
    lines = list(lineages(dispatches))
    sent = sorted((line[0] for line in lines if len(line) == 1), key=lambda dispatch: dispatch.started or 0.0)
    # Where the lead reviews by itself, only the journal shows that there were rounds.
    reviewed, number, parts = rounds > 0 and not any(map(is_reviewer, sent)), 0, dict[str, Part]()
    for dispatch in sent:
        if is_reviewer(dispatch):
            reviewed, part = True, Part(label=f"re-review {number}" if number else "review", round=number)
        elif parts and reviewed:
            number += 1
            part = Part(label=f"fix round {number}", round=number)
        else:
            part = Part(label="rework" if parts else "implementation")
        parts[dispatch.id] = part
    return {line[-1].id: parts[line[0].id] for line in lines}


def task_burn(task: Task, dispatches: Sequence[Dispatch], now: float) -> Burn:
    review, brief = task.standing.review, task.brief
    return burn_of(
        dispatches,
        brief.ceiling,
        now,
        parts=_parts(dispatches, len(review.rounds)),
        tags={"class": brief.task_class, "tier": brief.tier or "untagged"},
        open_by_round=review.open_by_round,
    )


def silence(burn: Burn, now: float) -> float | None:
    """For how long a task's worker, which has not ended, has written nothing; None unless that is long."""
    last = max((worker.last_active or 0.0 for worker in workers(burn.dispatches)), default=0.0)
    return now - last if last and now - last >= QUIET_SECONDS and not ended_worker(burn.dispatches) else None
