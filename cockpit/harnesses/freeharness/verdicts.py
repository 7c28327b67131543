"""What the shared `accept` and `return` write for a task: the same lines as `evaluate`, `round` and `close`."""

from collections.abc import Iterator
from dataclasses import replace

from ....models.freeharness.detail import TaskDetail
from ....models.freeharness.report import read_report
from ....models.freeharness.standing import State, standing_of
from ....models.log import ACCEPT, RETURN
from ....models.verifying.items import doubts, obstacles
from ...api import Item, Plan, Refused, Request, Shortcut, counted
from ...core.deciding.shared_actions import OVERRIDE, REASON, refuse_without_override
from .actions import Evaluate, TaskAction, review_file
from .bookkeeping import Close, RecordRound

_CLEAN = "verified, with no finding"


def _evaluation(request: Request, verdict: str, reason: str) -> tuple[str, Plan]:
    values = {**request.values, "verdict": verdict, "reason": request.value("reason") or reason}
    return Evaluate.name, Evaluate().plan(replace(request, values=values))


class _TaskVerdict(TaskAction):
    def concerns(self, item: Item) -> bool:
        """A closed task's journal is not added to, so a further verdict on its branch is kept in the store."""
        return super().concerns(item) and TaskDetail.of(item).in_flight


class Approve(_TaskVerdict):
    name = ACCEPT
    title = "Approve and close"
    help = "Accept the handoff, record a clean review, and tick the task."
    shortcuts = (Shortcut("approve", "A", "approve", "Approve and close: evaluate, record a clean round, and tick"),)
    fields = (REASON, OVERRIDE)

    def is_due(self, item: Item) -> bool:
        return TaskDetail.of(item).state is State.HANDED_OFF and not obstacles(item)

    def steps(self, request: Request) -> Iterator[tuple[str, Plan]]:
        item, detail = request.item, TaskDetail.of(request.item)
        if (still_open := detail.standing.review.open) and detail.state is not State.RULED:
            raise Refused(
                "open-findings", f"its review has {counted(still_open, 'open finding')}; record a round, or rule"
            )
        unfinished = [f"its handoff says {detail.state}"] * (detail.state in (State.PARTIAL, State.BLOCKED))
        refuse_without_override(request, [*unfinished, *obstacles(item)])
        if Close().refusal(item):
            yield _evaluation(request, ACCEPT, "accepted in the cockpit" if doubts(item) else _CLEAN)
            standing = standing_of(read_report(review_file(request)))
            if standing.state is not State.APPROVED:
                yield RecordRound.name, RecordRound().plan(replace(request, values={"addressed": "0", "open": "0"}))
        yield Close.name, Close().ticking(request)


class Return(_TaskVerdict):
    name = RETURN
    title = "Return"
    help = "Append a lead evaluation that returns the task."
    shortcuts = ()
    fields = (REASON,)

    def steps(self, request: Request) -> Iterator[tuple[str, Plan]]:
        found = "; ".join(each.message for each in doubts(request.item))
        if not (request.value("reason") or found):
            raise Refused("needs-reason", f"returning {request.item.label} needs a reason: nothing is found against it")
        yield _evaluation(request, RETURN, found)
