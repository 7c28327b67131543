"""The review ladder: where a brief stands before and during implementation, and what blocks its finalization."""

import re
from collections.abc import Iterator, Sequence

from ..board import Tone
from ..findings import Finding, Place, info, warning
from ..value import Value
from ..wording import listed
from .anchors import FINAL, phases_named
from .progress import Phase, ProgressStatus
from .project import Project
from .reviews import PASSED, PENDING, RECEIVED, STATUSES, ReviewRow
from .scopes import JOURNAL, PLAN
from .state import Gate, GateKind

_TONES = {PASSED: Tone.GOOD, RECEIVED: Tone.ATTENTION, PENDING: Tone.WAITING, "allowed": Tone.GOOD, "blocked": Tone.BAD}
_COMMITTED = {
    True: ("committed", Tone.GOOD),
    False: ("not committed", Tone.WAITING),
    None: ("cannot check", Tone.TENTATIVE),
}


class Rung(Value):
    name: str
    state: str
    tone: Tone
    before_implementation: bool = False
    # Whether finalization must wait for it. A gate that is not recorded may not be configured at all.
    blocks: bool = False
    place: Place | None = None


def _latest(reviews: Sequence[ReviewRow]) -> ReviewRow | None:
    """The review that counts among some rows.

    An open one is not settled by a pass of another class, such as a gate's.
    """
    last = {review.series: review for review in reviews if review.status != PENDING}
    unsettled = [review for review in last.values() if review.status not in (PASSED, "n/a")]
    return next(iter(unsettled or list(last.values())[-1:]), reviews[-1] if reviews else None)


def review_of(phase: Phase, project: Project) -> ReviewRow | None:
    """A phase's own review; failing that, a passed one of a range, milestone or `final` that includes it."""
    covering = project.code_reviews.get(phase.id, [])
    own = _latest([review for review, alone in covering if alone])
    if own and own.status != PENDING:
        return own
    return next((review for review, _ in covering if review.status == PASSED), own)


def is_reviewed(phase: Phase, project: Project) -> bool:
    review = review_of(phase, project)
    return review is not None and review.status == PASSED


def _unread_review(phase: Phase, project: Project) -> ReviewRow | None:
    """A row that may be the phase's passed review, in words that are not understood."""
    if (own := review_of(phase, project)) and own.status not in STATUSES:
        return own
    passed = (each for each in project.reviews if each.status == PASSED and each.type != "artifact")
    unread = (each for each in passed if each.type != "code" or phases_named(each.scope, project.phases) is None)
    named = re.compile(rf"\b(?:{phase.id}|phase {phase.id.lstrip('p0')})\b(?!-t)", re.IGNORECASE)
    return next((each for each in unread if named.search(each.scope)), None)


def unreviewed_findings(project: Project) -> Iterator[Finding]:
    unread: dict[str, ReviewRow] = {}
    for phase in project.phases:
        if (
            phase.standing is ProgressStatus.ACCEPTED
            and phase.entry
            and phase.entry.marker
            and not is_reviewed(phase, project)
        ):
            if row := _unread_review(phase, project):
                unread[phase.id] = row
                continue
            message = f"{phase.id} is marked completed with no passed review"
            yield warning("accepted-unreviewed", message, project.home.path(JOURNAL), phase.entry.marker.line)
    for row in list(unread.values())[:1]:
        message = f"could not read whether the review of {listed(list(unread))} passed"
        yield info("review-unread", message, row.place.path, row.place.line)


def _review_rung(name: str, review: ReviewRow | None, *, before: bool = False) -> Rung:
    status = review.status if review else PENDING
    return Rung(
        name=name,
        state=status.replace("_", " "),
        tone=_TONES.get(status, Tone.BUSY),
        before_implementation=before,
        blocks=status != PASSED and not before,
        place=review.place if review else None,
    )


def _gate_rung(name: str, gate: Gate | None, *, before: bool = False) -> Rung:
    if gate is None:
        return Rung(name=name, state="not recorded", tone=Tone.TENTATIVE, before_implementation=before)
    state = " · ".join(filter(None, (gate.status, gate.disposition and gate.disposition.replace("_", " "))))
    tone = _TONES.get(gate.status, Tone.ATTENTION)
    return Rung(
        name=name, state=state, tone=tone, before_implementation=before, blocks=tone is not Tone.GOOD, place=gate.place
    )


def _counted_rung(name: str, all_of: Sequence[str], missing: Sequence[str]) -> Rung:
    state = f"{len(all_of) - len(missing)} of {len(all_of)}" + f"; not {listed(missing, 6)}" * bool(missing)
    tone = Tone.WAITING if len(missing) == len(all_of) else Tone.BUSY if missing else Tone.GOOD
    return Rung(name=name, state=state, tone=tone, blocks=bool(missing) or not all_of)


def ladder_of(project: Project, committed: bool | None) -> list[Rung]:
    """The project's review steps; in a goal, the active milestone's. `committed` is None until git has answered."""
    state, phases = project.state, project.phases_to_finalize
    gates = {gate.kind: gate for gate in state.gates_in_force}
    plan, ids = Place(path=project.home.path(PLAN), line=1), [phase.id for phase in phases]
    written = _COMMITTED[committed]
    approval = ("approved", Tone.GOOD) if project.approved else ("not yet", Tone.WAITING)
    rows = [review for review in project.reviews if review.listed]
    artifact = [review for review in rows if review.type == "artifact" and review.scope in ("plan", state.milestone)]
    closing = [review for review in rows if review.type == "code" and review.scope == (state.milestone or FINAL)]
    unpassed = [each for each in state.checkpoints if each not in state.checkpoints_passed]
    return [
        Rung(name="brief", state=written[0], tone=written[1], before_implementation=True, place=plan),
        _review_rung("brief review", _latest(artifact), before=True),
        _gate_rung("brief gate", gates.get(GateKind.PLAN), before=True),
        Rung(name="approval", state=approval[0], tone=approval[1], before_implementation=True, place=plan),
        _counted_rung("phase reviews", ids, [phase.id for phase in phases if not is_reviewed(phase, project)]),
        _counted_rung("phases accepted", ids, [phase.id for phase in phases if not phase.standing.settled]),
        *([_counted_rung("checkpoints", state.checkpoints, unpassed)] if state.checkpoints else []),
        _review_rung("final review", _latest(closing)),
        _gate_rung("exit gate", gates.get(GateKind.EXIT)),
    ]


def finalization_blockers(project: Project, ladder: Sequence[Rung]) -> list[str]:
    return [*(f"blocker: {each}" for each in project.blockers), *(f"{r.name}: {r.state}" for r in ladder if r.blocks)]
