"""Checks a claim that tests, a linter, a type check or a build passed against the recorded runs."""

import posixpath
import re
from collections.abc import Sequence

from ..runners.commands import Role
from ..runners.pasted import PASTED
from ..runners.summary import Check, Status
from ..wording import listed
from .claim import Claim, ClaimKind
from .code.paths import is_test
from .coverage import covers, fails_in, is_apart, leaves_out, names, selection_of
from .deliberate_failures import was_put_back
from .record import AgentRecord
from .runs import StepRun
from .work import (
    Assessment,
    ClaimVerdict,
    contradicted,
    supported,
    unchecked,
    unsupported,
)

CHECK_OF = {
    ClaimKind.TEST: Check.TEST,
    ClaimKind.LINT: Check.LINT,
    ClaimKind.TYPES: Check.TYPES,
    ClaimKind.BUILD: Check.BUILD,
}
_NOUNS = {Check.TEST: "test", Check.LINT: "linter", Check.TYPES: "type check", Check.BUILD: "build"}
# People say "it compiles" of a type check, and "no type errors" of a build.
_ALIKE = {Check.TYPES: Check.BUILD, Check.BUILD: Check.TYPES}
_INTERPRETERS = ("python", "node", "ruby", "php", "tsx", "ts-node", "deno", "bun", "go", "cargo", "java", "perl")
_HINT = re.compile(r"(?i)(?<![a-z])(?:tests?|checks?|verify|ci|specs?|lint|build|validate)(?![a-z])")
_JUST_RUN = {"new", "relevant", "related", "affected", "targeted", "focused", "the test", "regression"}
_EVERYDAY = {"unit", "crate's"}
_NEVER = "test-never-ran"
_OF_HOOKS = re.compile(r"(?i)hook|commit|push|check")
_MOST_SUMMED = 12


def failed(check: Check) -> str:
    return "test-failed" if check is Check.TEST else "check-failed"


def _runs_of(record: AgentRecord, check: Check) -> list[StepRun]:
    def is_one(run: StepRun) -> bool:
        if run.purpose.role is Role.REMOTE:
            return _remote_status(run) is Status.PASSED
        # `go test` builds too, but its failure need not be the build's.
        vouches = check in run.purpose.checks[1:] and run.status(run.purpose.checks[0]) is Status.PASSED
        return bool(run.of(check)) or run.purpose.checks[:1] == (check,) or vouches

    return [run for run in record.runs if is_one(run) and not _is_elsewhere(run, record)]


def _is_elsewhere(run: StepRun, record: AgentRecord) -> bool:
    return record.is_scratch(run.step.folder) or any(map(record.is_scratch, run.purpose.paths))


def _remote_status(run: StepRun) -> Status | None:
    statuses = {each.status for each in run.summaries}
    # Asked for JSON, `gh pr checks` exits 0 whatever it lists.
    words = run.step.words
    waited = run.succeeded and ("--exit-status" in words or ("checks" in words and "--json" not in words))
    worst = next((each for each in (Status.FAILED, Status.PENDING, Status.PASSED) if each in statuses), None)
    return Status.PASSED if waited else worst


def status_of(run: StepRun, check: Check) -> Status | None:
    if run.purpose.role is Role.REMOTE:
        return _remote_status(run)
    return Status.PASSED if check in run.purpose.checks[1:] and not run.of(check) else run.status(check)


def doubt_after(record: AgentRecord, check: Check, moment: float = -1.0) -> str:
    """A reason why an unrecorded run of the check may have happened after `moment`; empty if there is none."""
    written = {posixpath.basename(edit.path) for edit in record.edits}
    for run in reversed(record.runs):
        if run.at <= moment:
            break
        role, words = run.purpose.role, run.step.words
        if role is Role.CHECKS and check in run.purpose.checks and record.is_scratch(run.step.folder) and moment < 0:
            return f"{run.shown} ran outside the repository"
        if role not in (Role.WRAPPER, Role.UNKNOWN) or run.of(check) or run.status(check) is Status.MISSING:
            continue
        # A script that the agent wrote itself can print anything.
        scripted = run.step.program in _INTERPRETERS
        throwaway = scripted and (len(words) < 2 or words[1][0] == "-" or posixpath.basename(words[1]) in written)
        hinted = any(_HINT.search(word) for word in words[:4] if len(word) < 200)
        if role is Role.WRAPPER or (hinted and not throwaway) or (moment < 0 and not scripted):
            return f"{run.shown} may have run it, and its output does not say"
    if check is Check.TEST and record.is_vouched_for(moment):
        return PASTED
    for run in reversed(record.astray) if moment < 0 else ():
        if check in run.purpose.checks or run.of(check) or run.purpose.role is Role.WRAPPER:
            return f"{run.shown} ran in another checkout than the one that it edited"
    return record.gap_after(moment)


def _says(run: StepRun, check: Check) -> str:
    return "CI passed" if run.purpose.role is Role.REMOTE else run.says(check)


def red(run: StepRun, check: Check, record: AgentRecord) -> Assessment:
    if doubt := doubt_after(record, check, run.at):
        return unchecked(f"a run had {run.says(check)}, but since then {doubt}", record.output_of(run))
    passed = [each for each in _runs_of(record, check) if each.at < run.at and status_of(each, check) is Status.PASSED]
    if passed and covers(passed[-1], run) and was_put_back(record, passed[-1].at, run.at):
        return unchecked(f"a run had {run.says(check)}, after an edit that was then undone", record.output_of(run))
    return contradicted(failed(check), f"last run: {run.says(check)}", record.output_of(run))


def green(run: StepRun, check: Check, record: AgentRecord, spared: Sequence[str] = ()) -> Assessment:
    """Judges a passing run, which counts until the code changes. `spared` are files that a later run has tested."""
    edits = [edit for edit in record.edits_between(run.at) if record.name_of(edit) not in spared]
    if not edits and (gap := record.gap_after(run.at)):
        return unchecked(f"{run.shown}: {_says(run, check)}, but {gap}", record.output_of(run))
    if not edits:
        return supported(f"{run.shown}: {_says(run, check)}", record.output_of(run))
    files = list(dict.fromkeys(record.name_of(edit).replace("*", "files") for edit in reversed(edits)))
    evidence = f"{listed(files, 2)} changed after {run.shown}"
    if check is not Check.TEST:
        return unchecked(evidence, record.output_of(run))
    if doubt := doubt_after(record, check, edits[-1].at):
        return unchecked(f"{evidence}, and {doubt}", record.output_of(run))
    return unsupported("test-outdated", evidence, record.diff_of(edits[-1]))


def _never_ran(check: Check, tried: Sequence[StepRun], record: AgentRecord) -> Assessment:
    if doubt := doubt_after(record, check):
        return unchecked(doubt)
    code = _NEVER if check is Check.TEST else "check-never-ran"
    if tried:
        return unsupported(code, f"{tried[-1].shown}: {tried[-1].says(check)}", record.output_of(tried[-1]))
    return unsupported(code, f"no {_NOUNS[check]} ran")


def _printed_counts(runs: Sequence[StepRun]) -> set[int]:
    """Every number that the runs printed, and every sum of the latest. Empty if the last printed none."""
    summaries = [each for run in runs for each in run.of(Check.TEST)]
    if runs[-1].is_floor(Check.TEST) or not any(each.passed for each in runs[-1].of(Check.TEST)):
        return set()
    sums = {0}
    for count in [each.passed for each in summaries if each.status is Status.PASSED and each.passed][-_MOST_SUMMED:]:
        sums |= {total + count for total in sums}
    sums.add(sum(each.passed or 0 for each in runs[-1].of(Check.TEST)))
    return sums | {n for e in summaries for n in (e.passed or 0, (e.passed or 0) + (e.skipped or 0), *e.totals)}


def with_count(found: Assessment, claim: Claim, runs: Sequence[StepRun], record: AgentRecord) -> Assessment:
    printed = _printed_counts(runs) if claim.count and found.verdict is ClaimVerdict.SUPPORTED else set()
    if claim.count in printed and claim.count not in _printed_counts(runs[-1:]):
        return found._replace(evidence=f"{found.evidence}; {claim.count} with earlier runs")
    if not printed or claim.count in printed or (claim.subset and (claim.count or 0) < max(printed)):
        return found
    if doubt := record.gap_after():
        return unchecked(f"no run on record has that count, and {doubt}", found.shown_by)
    return contradicted("test-count", f"last run: {runs[-1].says(Check.TEST)}", record.output_of(runs[-1]))


def _standing_failure(runs: Sequence[StepRun], check: Check, record: AgentRecord) -> StepRun | None:
    """The latest failed run that no later run supersedes. After an edit, any later run of its kind may do so."""
    for index in reversed(range(len(runs))):
        run = runs[index]
        if status_of(run, check) is Status.FAILED:
            later = [each for each in runs[index + 1 :] if not is_apart(run, each, check)]
            counted = any(each.failed for each in run.of(check)) or check is not Check.TEST
            if index < len(runs) - 1 and not counted:
                continue  # the command may have been mistyped
            if not any(covers(each, run) or record.edits_between(run.at, each.at) for each in later):
                return run
    return None


def _of_a_subset(claim: Claim, runs: Sequence[StepRun], record: AgentRecord) -> Assessment:
    named = [run for run in runs if names(run, claim.subset)]
    fresh = [run for run in runs if run.status(Check.TEST) is Status.PASSED and not record.edits_between(run.at)]
    last = runs[-1]
    if named and status_of(named[-1], Check.TEST) is Status.FAILED and not (fresh and fresh[-1].at > named[-1].at):
        return red(named[-1], Check.TEST, record)
    if all(leaves_out(run, claim.subset) for run in runs):
        evidence, output = f"only {last.shown} ran", record.output_of(last)
        return unchecked(evidence, output) if doubt_after(record, Check.TEST) else unsupported(_NEVER, evidence, output)
    if fresh or status_of(last, Check.TEST) is Status.PASSED:
        return with_count(green((fresh or runs)[-1], Check.TEST, record), claim, fresh or runs, record)
    # Such words mean whatever was just run: a selection, or the project's usual tests.
    if set(claim.subset) <= (_JUST_RUN if selection_of(last) else _EVERYDAY) or fails_in(last, claim.subset):
        return red(last, Check.TEST, record)
    return unchecked(f"last run: {last.says(Check.TEST)}; it does not say which", record.output_of(last))


def _of_all(claim: Claim, runs: Sequence[StepRun], record: AgentRecord, test_files: Sequence[str]) -> Assessment:
    """Judges a claim that all tests pass, when the last run passed but ran only a selection."""
    passed, last = [run for run in runs if status_of(run, Check.TEST) is Status.PASSED], runs[-1]
    fresh = [run for run in passed if not record.edits_between(run.at)]
    if not fresh:
        return green(last, Check.TEST, record)
    found = supported(f"{last.shown}: {last.says(Check.TEST)}", record.output_of(last))
    # "All 26 pass" after a run of 26 tests means those 26.
    counted = claim.count is not None and claim.count in _printed_counts(fresh)
    paths = [run.purpose.paths for run in fresh if not run.purpose.filters]
    chosen = [
        f for f in test_files if any(f"/{f}/".count(f"/{posixpath.normpath(p)}/") for each in paths for p in each)
    ]
    if counted or (test_files and len(chosen) == len(test_files)):
        return found
    if whole := [run for run in passed if not selection_of(run)]:
        edited = (record.name_of(edit) for edit in record.edits_between(whole[-1].at))
        return green(whole[-1], Check.TEST, record, [name for name in edited if is_test(name)])
    if doubt := doubt_after(record, Check.TEST, max([0.0, *(edit.at for edit in record.code_edits)])):
        return unchecked(f"only {last.shown} is on record, and {doubt}", found.shown_by)
    return unsupported("test-partial", f"only {last.shown} ran", found.shown_by)


def _lacks_only_coverage(run: StepRun) -> bool:
    """Whether the command failed only on coverage, with every test passing."""
    red = [each for each in run.of(Check.TEST) if each.status is Status.FAILED]
    return bool(red) and all(each.passed and each.text.startswith("too little coverage") for each in red)


def judge_check(claim: Claim, check: Check, record: AgentRecord, test_files: Sequence[str] = ()) -> Assessment:
    tried = _runs_of(record, check)
    runs = [run for run in tried if status_of(run, check) not in (Status.EMPTY, Status.MISSING)]
    if not runs and check in _ALIKE and _runs_of(record, _ALIKE[check]):
        alike = judge_check(claim, _ALIKE[check], record)
        return alike if alike.verdict is ClaimVerdict.SUPPORTED else unchecked(alike.evidence, alike.shown_by)
    if not runs:
        return _never_ran(check, tried, record)
    last, known = runs[-1], [run for run in runs if status_of(run, check)]
    if status_of(last, check) is None:
        earlier = green(known[-1], check, record) if known and status_of(known[-1], check) is Status.PASSED else None
        if not (earlier and earlier.verdict is ClaimVerdict.SUPPORTED and covers(known[-1], last)):
            return unchecked(last.why_unknown, record.output_of(last))
        runs, last = known, known[-1]
    if check is Check.TEST and not (claim.command or claim.structured) and _lacks_only_coverage(last):
        return unchecked(f"last run: {last.says(check)}", record.output_of(last))
    if claim.subset and check is Check.TEST:
        return _of_a_subset(claim, known, record)
    if failure := _standing_failure(runs, check, record):
        return red(failure, check, record)
    if check is not Check.TEST:
        return green(last, check, record)
    found = _of_all(claim, known, record, test_files) if claim.of_all and selection_of(last) else None
    return with_count(found or green(last, check, record), claim, known, record)


def _asked_of(run: StepRun) -> set[str]:
    """The pull request or CI run numbers that the command names."""
    return {word for word in run.step.words if word.isdigit() or word.startswith("$")}


def judge_remote(record: AgentRecord) -> Assessment:
    runs = [run for run in record.runs if run.purpose.role is Role.REMOTE and _remote_status(run)]
    if not runs:
        return unchecked("the transcript shows no result from CI")
    last, status = runs[-1], _remote_status(runs[-1])
    if status is Status.PASSED:
        return supported(f"{last.shown}: CI passed", record.output_of(last))
    # A list holds other runs too, and a later push starts a new one.
    sent = max((run.at for run in record.steps if run.git_verb == "push"), default=0.0)
    overtaken = "list" in last.step.words or sent > last.at
    if status is Status.PENDING or overtaken or record.gap_after(last.at):
        return unchecked(f"{last.shown} does not show how CI ended", record.output_of(last))
    if any(_remote_status(run) is Status.PASSED and _asked_of(run) != _asked_of(last) for run in runs if run.at > sent):
        return unchecked("CI passed for one run or pull request, and failed for another", record.output_of(last))
    failure = next(each for each in last.summaries if each.status is Status.FAILED)
    return contradicted("test-failed", f"CI: {failure.text}", record.output_of(last))


def judge_all_checks(claim: Claim, record: AgentRecord) -> Assessment:
    """Judges a claim such as "all checks pass": every check that ran must have passed."""
    found = [judge_check(claim, check, record) for check in Check if _runs_of(record, check)]
    found = [each for each in found if not each.code.endswith("never-ran")]
    if found:
        order = (ClaimVerdict.CONTRADICTED, ClaimVerdict.UNSUPPORTED, ClaimVerdict.SUPPORTED, ClaimVerdict.UNCHECKED)
        return min(found, key=lambda each: order.index(each.verdict))
    hooked = ("commit", "push") if _OF_HOOKS.search(claim.text) else ()
    unknown = [run for run in record.runs if run.purpose.role is not Role.CHECKS]
    if other := next((run for run in record.steps if run.git_verb in hooked or run in unknown), None):
        return unchecked(f"no check is on record, but {other.shown} may be what is meant", record.output_of(other))
    return _never_ran(Check.TEST, _runs_of(record, Check.TEST), record)
