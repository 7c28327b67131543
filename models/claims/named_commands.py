"""Checks a claim that names its command against the runs of that command."""

import re
from collections.abc import Iterator

from ..runners.commands import Role, purpose_of
from ..runners.summary import Check, Status
from ..transcripts.command_match import CommandMatch, command_match, one_by_one
from ..transcripts.shell import ShellStep, steps_of
from .checks import failed, green, judge_check, with_count
from .claim import Claim
from .record import AgentRecord
from .runs import StepRun, working_steps
from .work import Assessment, ClaimVerdict, contradicted, unchecked, unsupported

_PROSE = re.compile(r"^(?:[A-Z][a-z]+|manual\w*|none|n/a)\b| (?:the|an?|of|in|on|with|and|via|for)(?: |$)")
_ABRIDGED = re.compile(r"(?<!/)\.\.\.|…|<\w[^<>]*>")
_REMARK = re.compile(r"(?<!\s)\s+\([^()]*\)$")
_WORST_FIRST = ("failed", "never-ran", "outdated", "count")
# Every checkout's paths are put under this one, so that two spellings of a place compare equal.
_ROOT = "/checkout"


def _placed(step: ShellStep, record: AgentRecord) -> ShellStep:
    def place(path: str) -> str | None:
        found = record.locator.locate(path)
        return f"{_ROOT}/{found.path}".rstrip("/") if found else None

    words = tuple(place(word) or word if word.startswith("/") else word for word in step.words)
    return step._replace(words=words, folder=step.folder and place(step.folder))


def _likeness(named: ShellStep, ran: ShellStep, record: AgentRecord) -> CommandMatch:
    if named.program != ran.program:
        return CommandMatch.OTHER
    found = command_match(_placed(named, record), _placed(ran, record), _ROOT)
    # A run on a temporary copy says nothing of the repository, unless that is where the claim puts it.
    elsewhere = ran.folder != named.folder and (ran.folder is None or not record.locator.locate(ran.folder))
    return CommandMatch.CLOSE if found is CommandMatch.SAME and elsewhere else found


def _may_hide(named: ShellStep, run: StepRun, check: Check) -> bool:
    """Whether the run may be the named command under another name: `make test` may be `pytest`."""
    ours, theirs = purpose_of(named), run.purpose
    if named.program == run.step.program or (ours.tool and theirs.tool):
        return False
    runs_it = bool(run.of(check)) or check in theirs.checks
    return theirs.role is Role.WRAPPER or (runs_it and ours.role in (Role.CHECKS, Role.WRAPPER))


def _judge_run(claim: Claim, run: StepRun, check: Check, record: AgentRecord) -> Assessment:
    own = [each.check for each in run.summaries if each.check and each.status is Status.FAILED]
    told = own[0] if own and run.purpose.role is not Role.CHECKS else check
    status, output = run.status(told), record.output_of(run)
    if status is None or (status is not Status.PASSED and record.gap_after(run.at)):
        return unchecked(run.why_unknown if status is None else record.gap_after(run.at), output)
    if status is Status.FAILED:
        return contradicted(failed(told), f"last run: {run.says(told)}", output)
    if status is not Status.PASSED:
        return unsupported("test-never-ran", f"{run.shown}: {run.says(told)}", output)
    runs = [each for each in record.runs if each.at < run.at]
    return with_count(green(run, Check.TEST if claim.structured else check, record), claim, [*runs, run], record)


def _judge_step(claim: Claim, named: ShellStep, record: AgentRecord) -> Assessment:
    purpose, in_doubt = purpose_of(named), False
    check, runs = next(iter(purpose.checks), Check.TEST), record.steps if purpose.role is Role.NONE else record.runs
    for run in reversed(runs):
        found = _likeness(named, run.step, record)
        if found is CommandMatch.SAME:
            own = _judge_run(claim, run, check, record)
            if not in_doubt or own.verdict is ClaimVerdict.SUPPORTED:
                return own
            break
        in_doubt = in_doubt or found is CommandMatch.CLOSE or _may_hide(named, run, check)
    # Several runs may have covered it between them.
    if not in_doubt and (parts := one_by_one(named)):
        in_doubt = all(_judge_step(claim, part, record).code != "test-never-ran" for part in parts)
    if purpose.role is Role.CHECKS and (in_doubt or not claim.structured):
        narrowed = (*purpose.paths, *purpose.filters)
        return judge_check(claim._replace(subset=narrowed, of_all=not narrowed), check, record)
    if reason := "no run of just that command is on record" * (in_doubt or not claim.structured) or record.gap_after():
        return unchecked(reason)
    if any(_likeness(named, run.step, record) in (CommandMatch.SAME, CommandMatch.CLOSE) for run in record.astray):
        return unchecked("it ran in another checkout than the one that was edited")
    return unsupported("test-never-ran", "it never ran")


def _claimed_steps(command: str, checkout: str) -> Iterator[ShellStep]:
    """The working steps of a claimed command. If it has no `cd`, their folder is unknown."""
    steps = steps_of(command, checkout)
    moves = re.search(r"\b(?:cd|pushd) ", command) is not None
    return (steps[index] if moves else steps[index]._replace(folder=None) for index in working_steps(steps))


def _badness(found: Assessment) -> int:
    ranks = (rank for rank, ending in enumerate(_WORST_FIRST) if found.code.endswith(ending))
    return next(ranks, len(_WORST_FIRST) + (found.verdict is ClaimVerdict.SUPPORTED))


def judge_command(claim: Claim, record: AgentRecord, checkout: str) -> Assessment:
    """Judges a claim that a command passed. With several commands, the worst verdict counts."""
    command = _REMARK.sub("", claim.command.strip()).removeprefix("$ ")
    command = command.strip("`") if command.startswith("`") else command
    steps = list(_claimed_steps(command, checkout))
    # What only prepares a check, such as `git ls-files` or a formatter, is not what is said to pass.
    checking = [step for step in steps if purpose_of(step).role is not Role.NONE]
    found = [_judge_step(claim, step, record) for step in checking or steps]
    worst = min(found, key=_badness, default=unchecked("it names no command"))
    is_prose = _PROSE.search(re.sub(r"""'[^']*'|"[^"]*\"""", "", command)) or _ABRIDGED.search(command)
    if worst.code.endswith("never-ran") and is_prose:
        return unchecked("it is a description, not a command that could be looked for")
    # A claim from a harness's tests field always gets the `test-` codes, whatever its command.
    return worst._replace(code=worst.code.replace("check-", "test-")) if claim.structured else worst
