"""Each tier's acceptance gate, held against what the capsule records."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from enum import StrEnum
from typing import NamedTuple

from harness_cockpit.models.findings import Finding, error, warning
from harness_cockpit.models.wf.capsule.capsule import Capsule
from harness_cockpit.models.wf.capsule.claims import Check, Claim, Verdict
from harness_cockpit.models.wf.capsule.vocabulary import STATE, State, Tier, state_of


class Outcome(StrEnum):
    # Only ever the capsule's own word.
    RECORDED = "recorded"
    UNCLEAR = "unclear"
    MISSING = "missing"
    FAILED = "failed"


class Demand(NamedTuple):
    title: str
    check: Check
    passes: int = 1
    # Whether evidence with no verdict word will do.
    any_evidence: bool = False


class Point(NamedTuple):
    title: str
    outcome: Outcome
    check: Check | None = None
    claims: tuple[Claim, ...] = ()
    why: str = ""


_RULING = re.compile(r"\b(?:PASS|APPROVE)")
_EVIDENCE = Demand("verifier evidence", Check.VERIFICATION, any_evidence=True)
_FULL = (_EVIDENCE, Demand("cross-review PASS", Check.REVIEW, passes=2), Demand("reflector PASS", Check.REFLECTION))
_DEMANDS = {
    Tier.NONE: (),
    Tier.LIGHT: (Demand("passing verification", Check.VERIFICATION),),
    Tier.STANDARD: (_EVIDENCE, Demand("review PASS", Check.REVIEW)),
    Tier.FULL: _FULL,
    Tier.MAX: _FULL,
}


def _voices(claim: Claim) -> int:
    """One line may speak for a whole cross-review."""
    return 2 if "cross" in f"{claim.who} {claim.text[:12]}".lower() or len(_RULING.findall(claim.text)) > 1 else 1


def _passes(claims: Sequence[Claim], verdicts: tuple[Verdict, ...]) -> int:
    """Each entry of STATE.json is a run of its own. Markdown repeats itself, so there a name counts once."""
    runs = {
        number if claim.place.path.endswith(STATE) else claim.who: _voices(claim)
        for number, claim in enumerate(claims)
        if claim.verdict in verdicts
    }
    return sum(runs.values())


def _is_evidence(claim: Claim) -> bool:
    """`done` alone says that it ran, and not what it found."""
    return not claim.text.isalpha() or state_of(claim.text) is None


def _standing_failures(claims: Sequence[Claim]) -> list[str]:
    """The reviewers, or the named checks, whose last word is a failure. Lint's pass does not answer for the tests."""
    last = {claim.who: claim.verdict for claim in claims if claim.verdict is not Verdict.UNSTATED}
    return [who for who, verdict in last.items() if who and verdict is Verdict.FAIL]


def _outcome(demand: Demand, claims: Sequence[Claim]) -> Outcome:
    """Of one account, which is in order: a pass answers an earlier failure of the same agent."""
    stated = [claim for claim in claims if claim.verdict is not Verdict.UNSTATED]
    if stated and stated[-1].verdict is Verdict.FAIL:
        return Outcome.FAILED
    if _passes(claims, (Verdict.PASS, Verdict.UNSTATED)) < demand.passes:
        return Outcome.MISSING
    if demand.check is not Check.REFLECTION and _standing_failures(stated):
        return Outcome.UNCLEAR
    enough = _passes(claims, (Verdict.PASS,)) >= demand.passes
    return Outcome.RECORDED if enough or (demand.any_evidence and any(map(_is_evidence, claims))) else Outcome.UNCLEAR


def _point(demand: Demand, all_claims: Sequence[Claim]) -> Point:
    claims = tuple(claim for claim in all_claims if claim.check is demand.check)
    accounts: defaultdict[str, list[Claim]] = defaultdict(list)
    for claim in claims:
        accounts[claim.account].append(claim)
    judged = [(_outcome(demand, own), own) for own in accounts.values()]
    outcomes = {outcome for outcome, _ in judged}
    if Outcome.FAILED in outcomes:
        # STATE.json outranks the markdown, so only a pass there can put a failure in doubt.
        passed = (c for outcome, own in judged if outcome is Outcome.RECORDED for c in own if c.verdict is Verdict.PASS)
        if any(claim.place.path.endswith(STATE) for claim in passed):
            return Point(demand.title, Outcome.UNCLEAR, demand.check, claims, "the records contradict each other")
        return Point(demand.title, Outcome.FAILED, demand.check, claims, "the last result is a failure")
    if Outcome.RECORDED in outcomes:
        return Point(demand.title, Outcome.RECORDED, demand.check, claims)
    if Outcome.UNCLEAR in outcomes:
        failed = _standing_failures(claims)
        why = f"{failed[0]} failed, and has not passed since" if failed else "it ran, and no verdict is recorded"
        return Point(demand.title, Outcome.UNCLEAR, demand.check, claims, why)
    why = f"one review is recorded, of {demand.passes}" if claims else "no result is recorded"
    return Point(demand.title, Outcome.MISSING, demand.check, claims, why)


def gate_of(capsule: Capsule) -> tuple[Point, ...]:
    points = [_point(demand, capsule.claims) for demand in _DEMANDS[capsule.tier]]
    if capsule.tier is Tier.LIGHT:
        recorded = capsule.phase_line or capsule.said("status")
        outcome, why = (Outcome.RECORDED, recorded.text) if recorded else (Outcome.MISSING, "no phase is recorded")
        points.append(Point("task state", outcome, why=why))
    # A reflector is optional below Full, but one that was asked and said no still counts.
    reflection = _point(_FULL[-1], capsule.claims)
    if capsule.tier in (Tier.LIGHT, Tier.STANDARD) and reflection.outcome is Outcome.FAILED:
        points.append(reflection)
    return tuple(points)


def is_met_by(capsule: Capsule, point: Point, claims: Sequence[Claim]) -> bool:
    """Whether a point of the gate would hold on these claims alone."""
    demands = (demand for demand in _DEMANDS[capsule.tier] if demand.check is point.check)
    return all(_point(demand, claims).outcome is Outcome.RECORDED for demand in demands)


def gate_findings(capsule: Capsule, gate: Sequence[Point]) -> Iterator[Finding]:
    """Work that was given up was never accepted, and needs no gate."""
    said = capsule.said("status") or capsule.phase_line
    if capsule.state is not State.CLOSED or capsule.given_up or not capsule.readable or said is None:
        return
    place = said.place
    if unmet := [point.title for point in gate if point.outcome in (Outcome.MISSING, Outcome.FAILED)]:
        message = f"closed without its {capsule.tier} gate: no {', no '.join(unmet)}"
        yield (warning if capsule.archived else error)("gate-unmet", message, place.path, place.line)
    for point in gate:
        if point.outcome is Outcome.UNCLEAR:
            yield warning("gate-unclear", f"cannot check {point.title}: {point.why}", place.path, place.line)
