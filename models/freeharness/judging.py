"""What a lead has before them when they decide."""

from collections.abc import Sequence

from harness_cockpit.models.board import Tone
from harness_cockpit.models.changes import ChangeKind
from harness_cockpit.models.findings import Severity
from harness_cockpit.models.forms import Fact
from harness_cockpit.models.freeharness.handoff import ClaimedTest, Handoff
from harness_cockpit.models.freeharness.items import TaskDetail
from harness_cockpit.models.rounds import Review
from harness_cockpit.models.runs import Run
from harness_cockpit.models.wording import counted, listed, one_line


def cautions(detail: TaskDetail) -> list[str]:
    """What weakens the guard's word: above all, a brief that grew after dispatch."""
    findings = detail.checked.findings if detail.checked and detail.guarded else ()
    return [finding.message for finding in findings if finding.severity is Severity.WARNING]


def since(before: TaskDetail, after: TaskDetail) -> tuple[list[str], list[str]]:
    """What has changed since the lead began, and the new files that have merely appeared, as a test run leaves them."""
    old, new = ({c.path: c for c in d.guarded.charged} if d.guarded else {} for d in (before, after))
    excused = {excuse.change.path for excuse in after.guarded.excused} if after.guarded else set()
    appeared = [path for path, change in new.items() if path not in old and change.kind is ChangeKind.ADDED]
    digests = ({path: change.digest for path, change in changes.items()} for changes in (old, new))
    differing = {path for path, _ in next(digests).items() ^ next(digests).items()}
    changed = sorted(differing - set(appeared) - excused)
    if (before.handoff and before.handoff.digest) != (after.handoff and after.handoff.digest):
        changed.insert(0, "the handoff")
    if (before.brief.base, before.brief.scope) != (after.brief.base, after.brief.scope):
        changed.insert(0, "the brief")
    return changed, appeared


def obstacles(detail: TaskDetail, runs: Sequence[Run]) -> list[str]:
    """What an acceptance would have to override."""
    found = []
    if detail.guarded is None:
        found.append(f"the guard could not run ({detail.guard_problem})")
    elif failures := detail.guarded.failures:
        found.append(f"the guard failed ({listed([f'{each.outcome} {each.path}' for each in failures])})")
    if not runs:
        found.append("Verify was not run" if detail.brief.verify else "the brief's Verify is empty")
    return found + [f"`{run.command}` did not pass ({run.status}, {run.summary})" for run in runs if not run.passed]


def claim_for(command: str, handoff: Handoff | None, commands: int) -> ClaimedTest | None:
    """The worker's word on a command. One claim and one command go together however they are spelled."""
    claims = handoff.tests_run if handoff else ()
    same = next((claim for claim in claims if one_line(claim.command) == one_line(command)), None)
    return same or (claims[0] if len(claims) == 1 == commands else None)


def evaluation_facts(detail: TaskDetail, runs: Sequence[Run]) -> list[Fact]:
    if (guarded := detail.guarded) is None:
        facts = [Fact(label="guard", text=f"could not run: {detail.guard_problem}", tone=Tone.ATTENTION)]
    elif guarded.failures:
        facts = [Fact(label="guard", text=each.finding.message, tone=Tone.BAD) for each in guarded.failures]
    else:
        text = f"{counted(len(guarded.charged), 'file')} changed, all claimed and in scope"
        facts = [Fact(label="guard", text=text, tone=Tone.GOOD)]
    facts += (Fact(label="caution", text=caution, tone=Tone.ATTENTION) for caution in cautions(detail))
    for run in runs:
        facts.append(Fact(label="verify", text=run.command))
        if claim := claim_for(run.command, detail.handoff, len(runs)):
            facts.append(Fact(label="claimed", text=claim.summary or claim.result, claimed=True))
        facts.append(
            Fact(label="you ran", text=f"{run.summary} ({run.status})", tone=Tone.GOOD if run.passed else Tone.BAD)
        )
    if not runs:
        facts.append(
            Fact(label="verify", text="not run" if detail.brief.verify else "the brief has none", tone=Tone.ATTENTION)
        )
    return facts


def review_facts(review: Review) -> list[Fact]:
    last = review.last_round
    if last is None:
        return [Fact(label="round", text="no round yet")]
    trend = " → ".join("?" if count is None else str(count) for _, count in review.open_by_round)
    return [Fact(label="round", text=f"{last.number} of {last.cap}; open findings went {trend}")]
