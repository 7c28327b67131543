"""A capsule as a row of the board."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from pydantic import InstanceOf

from ..activity import FileEdit
from ..board import UNREADABLE, CurrentStep, Detail, Item, Key, Need, Tone, Urgency
from ..burn import Burn, BurnPart, burn_of
from ..claims.claim import Claim, ClaimKind
from ..claims.work import Words, Work
from ..findings import Finding, Severity
from ..idle import CommitTimes, aged, as_notes, idle_days
from ..wording import age
from .agents import CapsuleAgents
from .agreement import disagreements
from .authorship import self_approvals
from .capsule import Capsule
from .claims import ClaimTopic, RecordedVerdict
from .conduct import (
    controller_findings,
    live_overlaps,
    packet_findings,
    packet_sent,
    role_of,
)
from .gate import GATE_UNCLEAR, GATE_UNMET, GateCheck, gate_findings, gate_of, known_failures
from .vocabulary import Phase, State

HARNESS, KIND = "wf", "capsule"
# A heartbeat is written only between phases or waves, so silence means something only after a long while.
QUIET_SECONDS = 3600
_FLAGS = {GATE_UNMET: "gate unmet", GATE_UNCLEAR: "gate unclear", "state-disagrees": "disagrees"}


@dataclass(frozen=True, eq=False)
class Audit:
    """A capsule checked against every rule that needs no transcript. Cached while its files are unchanged."""

    capsule: Capsule

    @cached_property
    def gate(self) -> tuple[GateCheck, ...]:
        return gate_of(self.capsule)

    @cached_property
    def findings(self) -> tuple[Finding, ...]:
        capsule = self.capsule
        return (
            *capsule.problems,
            *gate_findings(capsule, self.gate),
            *known_failures(capsule),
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
    # By git where the files are committed, since a clone renews their own times.
    written: float | None = None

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
            "last_written": self.written,
        }


def _need(capsule: Capsule, capsule_agents: CapsuleAgents | None, written: float | None, now: float) -> Need | None:
    if not capsule.is_open:
        return None
    if capsule.question:
        return Need(urgency=Urgency.BLOCKED, reason=f"asks: {capsule.question.text}")
    if capsule.state is State.BLOCKED:
        why = capsule.blocker or capsule.said("nextAction") or capsule.said("status")
        return Need(urgency=Urgency.BLOCKED, reason=f"blocked: {why.text}" if why else "blocked, with no reason given")
    if capsule_agents is not None and (capsule.counts["running"] or (capsule.record and capsule.record.running)):
        signs = (
            written,
            *(each.last_active for each in (*capsule_agents.dispatches, *capsule_agents.controllers)),
        )
        if (silence := now - max(filter(None, signs), default=now)) >= QUIET_SECONDS:
            return Need(urgency=Urgency.QUIET, reason=f"says work is running, but quiet for {age(silence)}")
    return None


def _burn(capsule: Capsule, capsule_agents: CapsuleAgents, now: float) -> Burn | None:
    """The burn of a capsule's agents. The kernel sets no ceiling."""
    parts = {each.id: BurnPart(label="controller") for each in capsule_agents.devoted}
    parts |= {each.id: BurnPart(label=role_of(each)) for each in capsule_agents.dispatches}
    tags = {"tier": capsule.tier.value.lower()}
    return (
        burn_of((*capsule_agents.devoted, *capsule_agents.dispatches), None, now, parts=parts, tags=tags)
        if parts
        else None
    )


def _tone(capsule: Capsule, flagged: bool) -> Tone:
    if not capsule.readable or capsule.state is State.BLOCKED:
        return Tone.BAD
    if capsule.state is State.CLOSED:
        return Tone.ATTENTION if flagged else Tone.WAITING if capsule.given_up else Tone.GOOD
    return Tone.ATTENTION if capsule.question else Tone.BUSY


def _badge(capsule: Capsule, findings: Sequence[Finding], written: float | None, now: float) -> str:
    flag = next((_FLAGS[f.code] for f in findings if f.code in _FLAGS and f.severity is not Severity.INFO), "")
    if flag or not capsule.is_open or not capsule.readable:
        return flag
    phase = capsule.phase.value if capsule.phase and capsule.phase.state is not State.BLOCKED else ""
    return " ".join(filter(None, (phase, age(now - written) if written else "")))


def _step(capsule: Capsule, tone: Tone, written: float | None, now: float) -> CurrentStep | None:
    """The current phase, shown on a row of its own since a capsule's id leaves no room beside it."""
    if not capsule.is_open or not capsule.readable or not written:
        return None
    following, since = capsule.said("nextAction") or capsule.noted("next"), age(now - written)
    return CurrentStep(
        id=capsule.phase_name or capsule.state.value,
        title=following.text if following else capsule.title,
        state="just written" if since == "now" else f"{since} ago",
        tone=tone,
    )


def _work(capsule: Capsule, capsule_agents: CapsuleAgents | None) -> Work:
    passes = (
        each
        for each in capsule.claims
        if each.check is ClaimTopic.VERIFICATION and each.verdict is RecordedVerdict.PASS
    )
    words = [Words(e.place.path, f"Verify: {e.text}", e.place.line or 1, written=capsule.written) for e in passes]
    for line, text in capsule.page.accounts if capsule.page else ():
        words.append(Words(capsule.progress_source.path, text, line, written=capsule.written))
    if capsule.state is State.CLOSED and not capsule.given_up:
        words.append(Words(capsule.folder, claims=(Claim(ClaimKind.DONE, "closed", structured=True),)))
    elif capsule.phase in (Phase.REVIEW, Phase.REFLECT):
        done = Claim(ClaimKind.DONE, f"phase: {capsule.phase}", structured=True)
        words.append(Words(capsule.folder, claims=(done,)))
    if capsule_agents is None:
        return Work(None, tuple(words))
    # A controller that also leads other capsules says and edits things that are not this one's.
    others = tuple(
        each for each in capsule_agents.controllers if all(each is not own for own in capsule_agents.devoted)
    )
    return Work((*capsule_agents.devoted, *capsule_agents.dispatches), tuple(words), goes_on=True, witnesses=others)


def _is_flag(finding: Finding) -> bool:
    """Whether it keeps a closed task from folding away."""
    return finding.severity is Severity.ERROR or (finding.code == GATE_UNCLEAR and finding.severity is Severity.WARNING)


def item_of(
    audit: Audit,
    root: str,
    between: Sequence[Finding],
    capsule_agents: CapsuleAgents | None,
    times: CommitTimes,
    now: float,
) -> Item:
    """A capsule's row. `between` are the findings from comparing writers. `capsule_agents` is None until read."""
    capsule, findings = audit.capsule, [*audit.findings, *between]
    if capsule_agents:
        findings += controller_findings(capsule, capsule_agents)
        findings += () if capsule.archived else self_approvals(capsule, audit.gate, capsule_agents)
        findings += (
            packet_findings([packet_sent(each) for each in capsule_agents.dispatches]) if capsule.under_kernel else ()
        )
        findings += (
            () if any(f.code == "write-overlap" for f in between) else live_overlaps(capsule, capsule_agents, now)
        )
    written = times.written(*capsule.sources)
    if capsule.archived or (not capsule.is_open and idle_days(written, now) is not None):
        findings = list(as_notes(findings))
    # Finished work folds away and never queues, so a task that was closed against its rules is not finished.
    flagged = any(map(_is_flag, findings))
    item = Item(
        key=Key(root, HARNESS, KIND, capsule.id),
        title=capsule.title,
        path=capsule.folder,
        state=capsule.state.value if capsule.readable else UNREADABLE,
        tone=_tone(capsule, flagged),
        detail=CapsuleDetail(
            audit=audit,
            written=written,
            controllers=tuple(session.id for session in capsule_agents.controllers) if capsule_agents else None,
            source_edits=tuple(capsule_agents.source_edits) if capsule_agents else (),
            seen_whole=all(
                session.activity.whole for session in (capsule_agents.controllers if capsule_agents else ())
            ),
        ),
        need=_need(capsule, capsule_agents, written, now),
        progress=capsule.progress,
        burn=_burn(capsule, capsule_agents, now) if capsule_agents else None,
        work=_work(capsule, capsule_agents) if capsule.readable else None,
        findings=tuple(findings),
        journals=capsule.journals,
        finished=capsule.archived or (capsule.state is State.CLOSED and not flagged),
        archived=capsule.archived,
        updated=written,
        badge=_badge(capsule, findings, written, now),
        step=_step(capsule, _tone(capsule, flagged), written, now),
    )
    return aged(item, written, times, now)
