"""A capsule as a row of the board."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from pydantic import InstanceOf

from harness_cockpit.models.activity import FileEdit
from harness_cockpit.models.board import UNREADABLE, Detail, Item, Key, Need, Step, Tone, Urgency
from harness_cockpit.models.burn import Burn, Part, burn_of
from harness_cockpit.models.claims.claim import Claim, ClaimKind
from harness_cockpit.models.claims.work import Words, Work
from harness_cockpit.models.findings import Finding, Severity
from harness_cockpit.models.wf.capsule.agreement import disagreements
from harness_cockpit.models.wf.capsule.authorship import self_approvals
from harness_cockpit.models.wf.capsule.capsule import Capsule
from harness_cockpit.models.wf.capsule.claims import Check, Verdict
from harness_cockpit.models.wf.capsule.conduct import (
    controller_findings,
    live_overlaps,
    packet_findings,
    packet_sent,
    role_of,
)
from harness_cockpit.models.wf.capsule.crews import Crew
from harness_cockpit.models.wf.capsule.gate import Point, gate_findings, gate_of
from harness_cockpit.models.wf.capsule.vocabulary import Phase, State
from harness_cockpit.models.wording import age

HARNESS, KIND = "wf", "capsule"
# A heartbeat is written only between phases or waves, so silence means something only after a long while.
QUIET_SECONDS = 3600
_FLAGS = {"gate-unmet": "gate unmet", "gate-unclear": "gate unclear", "state-disagrees": "disagrees"}


@dataclass(frozen=True, eq=False)
class Audit:
    """A capsule held to every rule that needs no transcript. Worked out once, for as long as its files stay."""

    capsule: Capsule

    @cached_property
    def gate(self) -> tuple[Point, ...]:
        return gate_of(self.capsule)

    @cached_property
    def findings(self) -> tuple[Finding, ...]:
        capsule = self.capsule
        return (
            *capsule.problems,
            *gate_findings(capsule, self.gate),
            *(disagreements(capsule) if capsule.readable else ()),
            *packet_findings(capsule.packets),
            *(finding for source in capsule.sources if source.value for finding in source.value.findings),
        )


class CapsuleDetail(Detail):
    audit: InstanceOf[Audit]
    # The ids of its main sessions; None while the transcripts are being read.
    controllers: tuple[str, ...] | None = None
    source_edits: tuple[FileEdit, ...] = ()
    # False when a controller did more than its transcript lets the cockpit see.
    seen_whole: bool = True

    @property
    def capsule(self) -> Capsule:
        return self.audit.capsule

    def public(self) -> dict[str, object]:
        capsule = self.capsule
        return {
            "phase": capsule.phase_name,
            "queues": capsule.counts,
            "tier": capsule.tier.value.lower(),
            "mode": capsule.mode or None,
            "question": capsule.question.text if capsule.question else None,
            "blocker": capsule.blocker.text if capsule.blocker else None,
            "gate": [{"point": point.title, "outcome": point.outcome.value} for point in self.audit.gate],
            "dispatches": [{"id": e.name, "role": e.role, "status": e.standing.value} for e in capsule.ledger],
            "last_written": capsule.written,
        }


def _need(capsule: Capsule, crew: Crew | None, now: float) -> Need | None:
    if not capsule.is_open:
        return None
    if capsule.question:
        return Need(urgency=Urgency.BLOCKED, reason=f"asks: {capsule.question.text}")
    if capsule.state is State.BLOCKED:
        why = capsule.blocker or capsule.said("nextAction") or capsule.said("status")
        return Need(urgency=Urgency.BLOCKED, reason=f"blocked: {why.text}" if why else "blocked, with no reason given")
    if crew is not None and (capsule.counts["running"] or (capsule.record and capsule.record.running)):
        signs = (capsule.written, *(each.last_active for each in (*crew.dispatches, *crew.controllers)))
        if (silence := now - max(filter(None, signs), default=now)) >= QUIET_SECONDS:
            return Need(urgency=Urgency.QUIET, reason=f"says work is running, but quiet for {age(silence)}")
    return None


def _burn(capsule: Capsule, crew: Crew, now: float) -> Burn | None:
    """The kernel sets no ceiling."""
    parts = {each.id: Part(label="controller") for each in crew.devoted}
    parts |= {each.id: Part(label=role_of(each)) for each in crew.dispatches}
    tags = {"tier": capsule.tier.value.lower()}
    return burn_of((*crew.devoted, *crew.dispatches), None, now, parts=parts, tags=tags) if parts else None


def _tone(capsule: Capsule, flagged: bool) -> Tone:
    if not capsule.readable or capsule.state is State.BLOCKED:
        return Tone.BAD
    if capsule.state is State.CLOSED:
        return Tone.ATTENTION if flagged else Tone.WAITING if capsule.given_up else Tone.GOOD
    return Tone.ATTENTION if capsule.question else Tone.BUSY


def _badge(capsule: Capsule, findings: Sequence[Finding], now: float) -> str:
    flag = next((_FLAGS[finding.code] for finding in findings if finding.code in _FLAGS), "")
    if flag or not capsule.is_open or not capsule.readable:
        return flag
    phase = capsule.phase.value if capsule.phase and capsule.phase.state is not State.BLOCKED else ""
    return " ".join(filter(None, (phase, age(now - capsule.written) if capsule.written else "")))


def _step(capsule: Capsule, tone: Tone, now: float) -> Step | None:
    """A row of its own, since a capsule's id leaves no room beside it."""
    if not capsule.is_open or not capsule.readable or not capsule.written:
        return None
    following, since = capsule.said("nextAction") or capsule.noted("next"), age(now - capsule.written)
    return Step(
        id=capsule.phase_name or capsule.state.value,
        title=following.text if following else capsule.title,
        state="just written" if since == "now" else f"{since} ago",
        tone=tone,
    )


def _work(capsule: Capsule, crew: Crew | None) -> Work:
    passes = (each for each in capsule.claims if each.check is Check.VERIFICATION and each.verdict is Verdict.PASS)
    words = [Words(e.place.path, f"Verify: {e.text}", e.place.line or 1, written=capsule.written) for e in passes]
    for line, text in capsule.page.accounts if capsule.page else ():
        words.append(Words(capsule.progress_source.path, text, line, written=capsule.written))
    if capsule.state is State.CLOSED and not capsule.given_up:
        words.append(Words(capsule.folder, claims=(Claim(ClaimKind.DONE, "closed", structured=True),)))
    elif capsule.phase in (Phase.REVIEW, Phase.REFLECT):
        done = Claim(ClaimKind.DONE, f"phase: {capsule.phase}", structured=True)
        words.append(Words(capsule.folder, claims=(done,)))
    if crew is None:
        return Work(None, tuple(words))
    # A controller that also leads other capsules says and edits things that are not this one's.
    others = tuple(each for each in crew.controllers if all(each is not own for own in crew.devoted))
    return Work((*crew.devoted, *crew.dispatches), tuple(words), goes_on=True, witnesses=others)


def item_of(audit: Audit, root: str, between: Sequence[Finding], crew: Crew | None, now: float) -> Item:
    """`between` is what was found by comparing writers. `crew` is None while the transcripts are being read."""
    capsule, findings = audit.capsule, [*audit.findings, *between]
    if crew:
        findings += controller_findings(capsule, crew)
        findings += () if capsule.archived else self_approvals(capsule, audit.gate, crew)
        findings += packet_findings([packet_sent(each) for each in crew.dispatches]) if capsule.under_kernel else ()
        findings += () if any(f.code == "write-overlap" for f in between) else live_overlaps(capsule, crew, now)
    # Finished work folds away and never queues, so a task that was closed against its rules is not finished.
    flagged = any(finding.severity is Severity.ERROR or finding.code.startswith("gate-") for finding in findings)
    return Item(
        key=Key(root, HARNESS, KIND, capsule.id),
        title=capsule.title,
        path=capsule.folder,
        state=capsule.state.value if capsule.readable else UNREADABLE,
        tone=_tone(capsule, flagged),
        detail=CapsuleDetail(
            audit=audit,
            controllers=tuple(session.id for session in crew.controllers) if crew else None,
            source_edits=tuple(crew.source_edits) if crew else (),
            seen_whole=all(session.activity.whole for session in (crew.controllers if crew else ())),
        ),
        need=_need(capsule, crew, now),
        progress=capsule.progress,
        burn=_burn(capsule, crew, now) if crew else None,
        work=_work(capsule, crew) if capsule.readable else None,
        findings=tuple(findings),
        journals=capsule.journals,
        finished=capsule.archived or (capsule.state is State.CLOSED and not flagged),
        archived=capsule.archived,
        updated=capsule.written,
        badge=_badge(capsule, findings, now),
        step=_step(capsule, _tone(capsule, flagged), now),
    )
