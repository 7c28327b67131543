"""Which tasks can be dispatched now."""

from collections.abc import Collection

from ..findings import errors
from .journals import Journals, SpecChange, Task
from .scope import shared_path
from .standing import State


def waits_for(
    task: Task, change: SpecChange, journals: Journals, dispatched: Collection[str]
) -> tuple[str, ...] | None:
    """What stands in the way of dispatching a task: nothing, if it is ready. None once it has been dispatched."""
    if task.state is not State.BRIEFED or not task.in_flight or task.report_file.exists or task.id in dispatched:
        return None
    reasons = ["its brief has errors"] if errors(task.brief.findings) else []
    for member in task.brief.depends:
        briefed = change.by_member.get(member, [])
        boxes = change.task_list.value.boxes_of(member) if change.task_list.value else []
        done = all(not other.in_flight for other in briefed) if briefed else bool(boxes) and all(b.done for b in boxes)
        reasons += [] if done else [f"depends on {member}"]
    for other in journals.neighbours(task):
        # One that depends on this task will wait for it, unless it is already running.
        in_the_way = other.report_file.exists or other.id in dispatched or journals.concurrent(task, other)
        if in_the_way and (path := shared_path(task.brief.scope, other.brief.scope)):
            reasons.append(f"shares {path} with {other.name_beside(task)}")
    return tuple(reasons)
