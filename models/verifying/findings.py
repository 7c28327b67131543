"""The findings of the lead's own runs, and of the two cross-runs."""

from collections.abc import Iterator, Sequence

from ..board import Item
from ..claims.claim import ClaimKind
from ..claims.work import CommandOutput, JudgedClaim
from ..findings import Finding, error, info, warning
from ..runs import Run
from ..wording import counted, listed, one_line, shortened
from .review import RunStatus, Verification

VERIFY_FAILED, VERIFY_UNCHECKED, TEST_COUNT = "verify-failed", "verify-unchecked", "test-count"
TEST_REGRESSED, TEST_VACUOUS = "test-regressed", "test-vacuous"
CODES = (VERIFY_FAILED, VERIFY_UNCHECKED, TEST_COUNT, TEST_REGRESSED, TEST_VACUOUS)


def status_of(runs: Sequence[Run], *, complete: bool) -> RunStatus:
    """`complete` is whether every command that was asked for has a run."""
    if any(run.failed for run in runs):
        return RunStatus.FAILED
    if not complete:
        return RunStatus.EXPIRED
    return RunStatus.PASSED if all(run.passed for run in runs) else RunStatus.UNCHECKED


def outcome_words(run: Run) -> str:
    """`2 failed, 9 passed: test_a (assert 1 == 2), test_b (KeyError)`."""
    named = [f"{each.name} ({shortened(each.cause, 80)})" if each.cause else each.name for each in run.failures]
    said = str(run.counts) if run.counts else f"{run.status}, {run.summary}"
    return f"{said}: {listed(named)}" if named else said


def _runs_all_tests(command: str) -> bool:
    from ..runners.commands import Role, purpose_of  # not needed for the first frame
    from ..transcripts.shell import steps_of

    purposes = [purpose_of(step) for step in steps_of(command, "/")]
    return any(each.role is Role.CHECKS and not (each.paths or each.filters) for each in purposes)


def _is_about(judged: JudgedClaim, run: Run) -> bool:
    """Counts can be compared only if they are of the same tests."""
    claim, shown_by = judged.claim, judged.assessment.shown_by
    command = claim.command or (shown_by.command if isinstance(shown_by, CommandOutput) else "")
    if one_line(command) == one_line(run.command):
        return not claim.subset or bool(claim.command)
    return not claim.command and not claim.subset and _runs_all_tests(run.command)


def _miscounts(item: Item, run: Run, *, is_separate: bool) -> Iterator[Finding]:
    """More tests than were claimed is no fault where other work shares the checkout, or the claim named no command."""
    for judged in item.claims.claims if item.claims and run.counts and run.passed else ():
        claim, passed = judged.claim, run.counts.passed if run.counts else 0
        if claim.kind is not ClaimKind.TEST or claim.count is None or claim.remote or not _is_about(judged, run):
            continue
        with_skipped = passed + (run.counts.skipped if run.counts else 0)
        if claim.count > with_skipped or (claim.count < passed and is_separate and claim.command):
            yield warning(TEST_COUNT, f'said "{claim.text}"; your run: {run.counts}')
            return


def verification_findings(item: Item, verification: Verification, *, is_separate: bool) -> Iterator[Finding]:
    for run in verification.runs:
        if run.failed:
            yield error(VERIFY_FAILED, f"your run failed: {outcome_words(run)}")
        elif not run.passed:
            yield info(VERIFY_UNCHECKED, f"`{run.command}` could not run: {run.summary}")
        yield from _miscounts(item, run, is_separate=is_separate)
    yield from verification.cross or ()


def new_failures(run: Run, at_base: Run) -> list[str]:
    """What fails in a run and not at the base: the tests' names, or else the command. Empty if nothing does."""
    if not run.failed:
        return []
    known = {each.name for each in at_base.failures}
    if run.failures and (at_base.passed or known):
        return [each.name for each in run.failures if each.name not in known]
    more = run.counts and at_base.counts and run.counts.failed > at_base.counts.failed
    return [f"`{run.command}`"] if at_base.passed or more else []


def regressed(names: Sequence[str], path: str) -> Finding:
    return warning(TEST_REGRESSED, f"the tests as they were before fail on its code: {listed(names, 5)}", path)


def vacuous(tests: Sequence[str]) -> Finding:
    files = listed(tests) if len(tests) == 1 else f"{counted(len(tests), 'file')}: {listed(tests)}"
    return warning(TEST_VACUOUS, f"its new tests pass without its change to the code ({files})", tests[0])


def not_cross_run(why: str) -> Finding:
    return info(VERIFY_UNCHECKED, f"the cross-runs are unchecked: {why}")
