"""Checks what the capsule records against its tier's acceptance gate."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from enum import StrEnum
from typing import NamedTuple

from ..findings import Finding, error, info, warning
from ..wording import listed, shortened
from .capsule import Capsule
from .claims import ClaimTopic, RecordedClaim, RecordedVerdict
from .vocabulary import STATE, State, Tier, state_of

GATE_UNMET, GATE_UNCLEAR = "gate-unmet", "gate-unclear"


class GateOutcome(StrEnum):
    # The capsule records a pass. That is only its own claim.
    RECORDED = "recorded"
    UNCLEAR = "unclear"
    MISSING = "missing"
    FAILED = "failed"


class GateDemand(NamedTuple):
    title: str
    check: ClaimTopic
    passes: int = 1
    # Whether evidence with no verdict word will do.
    any_evidence: bool = False


class GateCheck(NamedTuple):
    title: str
    outcome: GateOutcome
    check: ClaimTopic | None = None
    claims: tuple[RecordedClaim, ...] = ()
    why: str = ""
    # It is unclear only because the record is in words that the cockpit cannot read.
    unread: bool = False


_RULING = re.compile(r"\b(?:PASS|APPROVE)")
_SOME_PASSED = re.compile(r"(?i)\b[1-9][0-9]{0,8} (?:tests? )?pass")
_EVIDENCE = GateDemand("verifier evidence", ClaimTopic.VERIFICATION, any_evidence=True)
_FULL = (
    _EVIDENCE,
    GateDemand("cross-review PASS", ClaimTopic.REVIEW, passes=2),
    GateDemand("reflector PASS", ClaimTopic.REFLECTION),
)
_DEMANDS = {
    Tier.NONE: (),
    Tier.LIGHT: (GateDemand("passing verification", ClaimTopic.VERIFICATION),),
    Tier.STANDARD: (_EVIDENCE, GateDemand("review PASS", ClaimTopic.REVIEW)),
    Tier.FULL: _FULL,
    Tier.MAX: _FULL,
}


def _voices(claim: RecordedClaim) -> int:
    """How many reviews a line counts as: two for a cross-review, else one."""
    return 2 if "cross" in f"{claim.who} {claim.text[:12]}".lower() or len(_RULING.findall(claim.text)) > 1 else 1


def _passes(claims: Sequence[RecordedClaim], verdicts: tuple[RecordedVerdict, ...]) -> int:
    """Counts passes.

    Each entry of STATE.json is a separate run; Markdown repeats itself, so there a name counts once.
    """
    runs = {
        number if claim.place.path.endswith(STATE) else claim.who: _voices(claim)
        for number, claim in enumerate(claims)
        if claim.verdict in verdicts
    }
    return sum(runs.values())


def _is_evidence(claim: RecordedClaim) -> bool:
    """Whether the claim gives a result. `done` alone says that the check ran, and not what it found."""
    return not claim.text.isalpha() or state_of(claim.text) is None


def _standing_failures(claims: Sequence[RecordedClaim]) -> list[str]:
    """The reviewers or named checks whose last result is a failure. Lint's pass does not clear failed tests."""
    last = {claim.who: claim.verdict for claim in claims if claim.verdict is not RecordedVerdict.UNSTATED}
    return [who for who, verdict in last.items() if who and verdict is RecordedVerdict.FAIL]


def _outcome(demand: GateDemand, claims: Sequence[RecordedClaim]) -> GateOutcome:
    """The outcome of one list of claims, in order: a pass clears an earlier failure of the same agent."""
    stated = [claim for claim in claims if claim.verdict is not RecordedVerdict.UNSTATED]
    if stated and stated[-1].verdict is RecordedVerdict.FAIL:
        return GateOutcome.FAILED
    if _passes(claims, (RecordedVerdict.PASS, RecordedVerdict.UNSTATED)) < demand.passes:
        return GateOutcome.MISSING
    if demand.check is not ClaimTopic.REFLECTION and _standing_failures(stated):
        return GateOutcome.UNCLEAR
    enough = _passes(claims, (RecordedVerdict.PASS,)) >= demand.passes
    return (
        GateOutcome.RECORDED
        if enough or (demand.any_evidence and any(map(_is_evidence, claims)))
        else GateOutcome.UNCLEAR
    )


def _counting(claims: Sequence[RecordedClaim]) -> list[RecordedClaim]:
    """The claims without the known failures, provided that something passed. "40 passed, 1 known failure" did."""
    read = [
        claim._replace(verdict=RecordedVerdict.PASS, known_failure=False)
        if claim.known_failure and _SOME_PASSED.search(claim.text)
        else claim
        for claim in claims
    ]
    passed = any(claim.verdict is RecordedVerdict.PASS for claim in read)
    return [claim for claim in read if not (passed and claim.known_failure)]


def _point(demand: GateDemand, all_claims: Sequence[RecordedClaim]) -> GateCheck:
    claims = tuple(claim for claim in all_claims if claim.check is demand.check)
    accounts: defaultdict[str, list[RecordedClaim]] = defaultdict(list)
    for claim in _counting(claims):
        accounts[claim.account].append(claim)
    judged = [(_outcome(demand, own), own) for own in accounts.values()]
    outcomes = {outcome for outcome, _ in judged}
    if GateOutcome.FAILED in outcomes:
        # STATE.json outranks the markdown, so only a pass there can put a failure in doubt.
        passed = (
            c
            for outcome, own in judged
            if outcome is GateOutcome.RECORDED
            for c in own
            if c.verdict is RecordedVerdict.PASS
        )
        if any(claim.place.path.endswith(STATE) for claim in passed):
            return GateCheck(
                demand.title, GateOutcome.UNCLEAR, demand.check, claims, "the records contradict each other"
            )
        return GateCheck(demand.title, GateOutcome.FAILED, demand.check, claims, "the last result is a failure")
    if GateOutcome.RECORDED in outcomes:
        return GateCheck(demand.title, GateOutcome.RECORDED, demand.check, claims)
    if GateOutcome.UNCLEAR in outcomes:
        failed = _standing_failures(_counting(claims))
        why = f"{failed[0]} failed, and has not passed since" if failed else "it ran, and no verdict could be read"
        return GateCheck(demand.title, GateOutcome.UNCLEAR, demand.check, claims, why, unread=not failed)
    why = f"one review is recorded, of {demand.passes}" if claims else "no result is recorded"
    return GateCheck(demand.title, GateOutcome.MISSING, demand.check, claims, why)


def _unless_told(point: GateCheck, capsule: Capsule) -> GateCheck:
    """Words that the cockpit cannot read are no evidence that a step was skipped."""
    places = (place for page in capsule.pages for check, place in page.told if check is point.check)
    if point.outcome is not GateOutcome.MISSING or (place := next(places, None)) is None:
        return point
    why = f"could not read the result in {place.path.rpartition('/')[2]}:{place.line}"
    return point._replace(outcome=GateOutcome.UNCLEAR, why=why, unread=True)


def gate_of(capsule: Capsule) -> tuple[GateCheck, ...]:
    points = [_unless_told(_point(demand, capsule.claims), capsule) for demand in _DEMANDS[capsule.tier]]
    if capsule.tier is Tier.LIGHT:
        recorded = capsule.phase_line or capsule.said("status")
        outcome, why = (
            (GateOutcome.RECORDED, recorded.text) if recorded else (GateOutcome.MISSING, "no phase is recorded")
        )
        points.append(GateCheck("task state", outcome, why=why))
    # A reflector is optional below Full, but one that was asked and said no still counts.
    reflection = _point(_FULL[-1], capsule.claims)
    if capsule.tier in (Tier.LIGHT, Tier.STANDARD) and reflection.outcome is GateOutcome.FAILED:
        points.append(reflection)
    return tuple(points)


def is_met_by(capsule: Capsule, point: GateCheck, claims: Sequence[RecordedClaim]) -> bool:
    """Whether a point of the gate would hold on these claims alone."""
    demands = (demand for demand in _DEMANDS[capsule.tier] if demand.check is point.check)
    return all(_point(demand, claims).outcome is GateOutcome.RECORDED for demand in demands)


def gate_findings(capsule: Capsule, gate: Sequence[GateCheck]) -> Iterator[Finding]:
    """The findings for a task closed without its gate. Work that was given up needs no gate."""
    said = capsule.said("status") or capsule.phase_line
    if capsule.state is not State.CLOSED or capsule.given_up or not capsule.readable or said is None:
        return
    place = said.place
    if unmet := [point.title for point in gate if point.outcome in (GateOutcome.MISSING, GateOutcome.FAILED)]:
        message = f"closed without its {capsule.tier} gate: no {', no '.join(unmet)}"
        yield error(GATE_UNMET, message, place.path, place.line)
    for point in gate:
        if point.outcome is GateOutcome.UNCLEAR and not point.unread:
            yield warning(GATE_UNCLEAR, f"cannot check {point.title}: {point.why}", place.path, place.line)
    if unread := [point for point in gate if point.unread]:
        message = f"cannot check {listed([point.title for point in unread])}: {unread[0].why}"
        yield info(GATE_UNCLEAR, message, place.path, place.line)


def known_failures(capsule: Capsule) -> Iterator[Finding]:
    for claim in capsule.claims:
        if claim.known_failure:
            message = f"a failure that it calls existing or unrelated: {shortened(claim.text, 120)}"
            yield info("known-failure", message, claim.place.path, claim.place.line)
