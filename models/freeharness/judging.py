"""The facts shown to a lead who is deciding on a task."""

from collections.abc import Sequence

from ..board import Item, Tone
from ..changes import ChangeKind
from ..findings import Finding, Severity
from ..forms import Fact
from ..runs import Counts, Run, stated_counts
from ..wording import counted, listed, one_line
from .detail import TaskDetail
from .guard import MARKS
from .handoff import ClaimedTest, Handoff

_CAUTIONS = (
    *("scope-widened", "base-moved", "base-not-ancestor", "brief-base", "hidden-files", "verify-changed"),
    *("test-deleted", "test-skipped", "test-weakened", "test-disabled", "check-silenced", "stub"),
    *("test-failed", "test-never-ran", "test-outdated", "test-partial", "test-count"),
)


def cautions(item: Item) -> list[str]:
    """What weakens a pass: a brief that grew, tests that were switched off, any error not from the guard."""
    detail = TaskDetail.of(item)

    def told_by_guard(finding: Finding) -> bool:
        return finding.code in MARKS if detail.guarded else finding.message == detail.guard_problem

    return [
        f"{finding.message} ({finding.place})" if finding.code in ("test-skipped", "test-weakened") else finding.message
        for finding in item.findings
        if (not told_by_guard(finding) if finding.severity is Severity.ERROR else finding.code in _CAUTIONS)
    ]


def changes_meanwhile(before: TaskDetail, after: TaskDetail) -> tuple[list[str], list[str]]:
    """What has changed since the lead began, and the new files that only appeared, as from a test run."""
    old, new = ({c.path: c for c in d.guarded.charged} if d.guarded else {} for d in (before, after))
    excused = {excuse.change.path for excuse in after.guarded.all_excused} if after.guarded else set()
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
    elif ownerless := [doubt.change.path for doubt in detail.guarded.doubts if doubt.ownerless]:
        found.append(f"the guard cannot check who changed {listed(ownerless)}")
    if not runs:
        found.append("Verify was not run" if detail.brief.verify else "the brief's Verify is empty")
    return found + [f"`{run.command}` did not pass ({run.status}, {run.summary})" for run in runs if not run.passed]


def claim_for(command: str, handoff: Handoff | None, commands: int) -> ClaimedTest | None:
    """The worker's claim about a command. A single claim matches a single command however they are spelled."""
    claims = handoff.tests_run if handoff else ()
    same = next((claim for claim in claims if one_line(claim.command) == one_line(command)), None)
    return same or (claims[0] if len(claims) == 1 == commands else None)


def miscounted(claim: ClaimedTest, observed: Counts | None) -> bool:
    stated = stated_counts(claim.summary)
    return (
        stated is not None
        and observed is not None
        and (stated.passed, stated.failed) != (observed.passed, observed.failed)
    )


def evaluation_facts(item: Item, detail: TaskDetail, runs: Sequence[Run]) -> list[Fact]:
    if (guarded := detail.guarded) is None:
        facts = [
            Fact(label="files", text=f"could not be compared with git: {detail.guard_problem}", tone=Tone.ATTENTION)
        ]
    elif guarded.failures:
        facts = [Fact(label="files", text=each.finding.message, tone=Tone.BAD) for each in guarded.failures]
    else:
        text = f"{counted(len(guarded.charged), 'file')} changed, all claimed and in scope"
        facts = [] if guarded.doubts else [Fact(label="files", text=text, tone=Tone.CHECKED)]
    doubts = guarded.doubts if guarded else ()
    facts += (Fact(label="files", text=doubt.finding.message, tone=Tone.ATTENTION) for doubt in doubts)
    facts += (Fact(label="caution", text=caution, tone=Tone.ATTENTION) for caution in cautions(item))
    return facts + run_facts(detail, runs)


def run_facts(detail: TaskDetail, runs: Sequence[Run]) -> list[Fact]:
    facts = []
    for run in runs:
        claim = claim_for(run.command, detail.handoff, len(runs))
        facts.append(Fact(label="verify", text=run.command))
        differs = claim is not None and miscounted(claim, run.counts)
        tone = Tone.BAD if not run.passed else Tone.ATTENTION if differs else Tone.CHECKED
        said = f"{run.summary} ({run.status})" + ", not as claimed" * (differs and run.passed)
        facts.append(
            Fact(label="you ran", text=said, tone=tone, against=(claim.summary or claim.result) if claim else "")
        )
    if not runs:
        facts.append(
            Fact(label="verify", text="not run" if detail.brief.verify else "the brief has none", tone=Tone.ATTENTION)
        )
    return facts
