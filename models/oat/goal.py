"""A goal's milestones: their rules, and where each stands."""

from collections import Counter
from collections.abc import Iterator, Sequence

from ..findings import Finding, error
from ..value import Value
from .plan import ProjectPlan
from .progress import Phase, ProgressStatus
from .state import Delivery, State

DELIVERED = "delivered"


class MilestoneStanding(Value):
    id: str
    line: int
    phases: tuple[str, ...]
    state: str
    deliveries: tuple[Delivery, ...]


def milestone_findings(plan: ProjectPlan, phases: Sequence[Phase], path: str) -> Iterator[Finding]:
    if plan.source != "goal":
        yield error("goal-plan-source", f"oat_plan_source must be goal, not {plan.source or 'unset'}", path, 1)
    if not plan.milestones:
        yield error(
            "goal-milestones-missing", "there is no `| Milestone | Phases |` table under ## Milestones", path, 1
        )
        return
    known, ids, homes = {phase.id for phase in phases}, Counter[str](), dict[str, str]()
    for milestone in plan.milestones:
        ids[milestone.id] += 1
        if ids[milestone.id] == 2:
            yield error("goal-duplicate-milestone", f"{milestone.id} is listed twice", path, milestone.line)
        if not milestone.phases:
            yield error("goal-milestone-empty", f"{milestone.id} has no phases", path, milestone.line)
        for phase in milestone.phases:
            if phase not in known:
                yield error(
                    "goal-milestone-unknown-phase",
                    f"{milestone.id} names {phase}, which is no phase",
                    path,
                    milestone.line,
                )
            elif homes.setdefault(phase, milestone.id) != milestone.id:
                message = f"{phase} is in both {homes[phase]} and {milestone.id}"
                yield error("goal-phase-in-multiple-milestones", message, path, milestone.line)
    for each in phases:
        if each.id not in homes and each.standing is not ProgressStatus.EXTRACTED:
            yield error("goal-phase-without-milestone", f"{each.id} is in no milestone", path, each.heading.line)
    for group in plan.groups:
        if len({homes[phase] for phase in group if phase in homes}) > 1:
            message = f"the parallel group {', '.join(group)} crosses milestones"
            yield error("goal-group-crosses-milestone", message, path, plan.groups_line)


def milestone_standings(plan: ProjectPlan, state: State) -> Iterator[MilestoneStanding]:
    """Each milestone's state. Milestones run in order, so those before the active one have been delivered."""
    ids = [milestone.id for milestone in plan.milestones]
    active = ids.index(state.milestone) if state.milestone in ids else 0
    for index, milestone in enumerate(plan.milestones):
        said = state.milestone_status if milestone.id == state.milestone else None
        yield MilestoneStanding(
            id=milestone.id,
            line=milestone.line,
            phases=milestone.phases,
            state=said or (DELIVERED if index < active else "planned"),
            deliveries=tuple(delivery for delivery in state.deliveries if delivery.milestone == milestone.id),
        )
