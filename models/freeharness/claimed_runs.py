"""A task as a piece of work for the claims engine, and the engine's verdict on each `tests_run` entry."""

from collections.abc import Iterator, Sequence
from enum import StrEnum

from ..burn import Dispatch
from ..claims.claim import Claim, ClaimKind
from ..claims.work import ClaimVerdict, Words
from ..runs import stated_counts
from ..transcripts.places import homes_of
from ..wording import one_line
from .conduct import workers
from .handoff import ClaimedTest, HandoffStatus
from .report import Report
from .scope import JOURNALS


class ClaimedRunStatus(StrEnum):
    """The words of `status --json`."""

    PASSED = "ran and passed"
    FAILED = "ran and failed"
    OUTDATED = "ran before the last edit"
    NEVER = "never ran"
    UNCHECKED = "not checked"


_BY_CODE = {
    "test-failed": ClaimedRunStatus.FAILED,
    "test-never-ran": ClaimedRunStatus.NEVER,
    "test-outdated": ClaimedRunStatus.OUTDATED,
    "test-count": ClaimedRunStatus.PASSED,
}


def _claim(test: ClaimedTest, line: int = 1) -> Claim:
    counts, text = stated_counts(test.summary), one_line(f"{test.command}: {test.summary or test.result}")
    return Claim(ClaimKind.TEST, text, line, (counts and counts.passed) or None, command=test.command, structured=True)


def words_of(report: Report | None) -> Iterator[Words]:
    if report and (handoff := report.handoff):
        passes = {test.command: test for test in handoff.tests_run if test.result == "pass"}
        claims = [_claim(test, handoff.line_of("tests_run")) for test in passes.values()]
        if handoff.status is HandoffStatus.COMPLETED:
            claims.append(Claim(ClaimKind.DONE, "status: completed", handoff.line_of("status"), structured=True))
        yield Words(handoff.path, report.prose, claims=tuple(claims))
        yield from (Words(handoff.path, one_line(each), handoff.line_of("evidence")) for each in handoff.evidence)
        # A worker's admissions are in its concerns.
        yield from (Words(handoff.path, one_line(each), handoff.line_of("concerns")) for each in handoff.concerns)


def run_status(test: ClaimedTest, dispatches: Sequence[Dispatch], root: str) -> ClaimedRunStatus:
    """What the transcripts show of one claimed test run. `root` is the checkout of the task's code."""
    if not (witnesses := [worker for worker in workers(dispatches) if worker.transcripts]):
        return ClaimedRunStatus.UNCHECKED
    # The first frame has no transcripts, and does not wait for these imports.
    from ..claims.locator import Locator
    from ..claims.named_commands import judge_command
    from ..claims.record import AgentRecord

    locator = Locator(homes_of(root, witnesses), root, [JOURNALS.rstrip("/")])
    found = judge_command(_claim(test), AgentRecord(witnesses, locator), root)
    held = ClaimedRunStatus.PASSED if found.verdict is ClaimVerdict.SUPPORTED else ClaimedRunStatus.UNCHECKED
    return _BY_CODE.get(found.code, held)
