"""Works out each step's result in a shell call, which has one exit status and one output for all its steps."""

import re
from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache
from itertools import takewhile
from typing import NamedTuple

from ..activity import STEP_SECONDS, Command
from ..runners.commands import Purpose, Role, purpose_of
from ..runners.output import EXIT_LINE, summaries_in
from ..runners.summary import Check, Status, Summary
from ..transcripts.records import Exit
from ..transcripts.shell import ShellStep, git_call, steps_of
from ..wording import shortened

_SCAFFOLDING = frozenset(("echo", "printf", "export", "set", "unset", "source", ".", "true", "pwd", "for", "sleep"))


class StepRun(NamedTuple):
    command: Command
    step: ShellStep
    purpose: Purpose
    at: float
    # The call's summaries that this step printed.
    summaries: tuple[Summary, ...]
    # Judged by the exit status alone; None if that does not show it.
    succeeded: bool | None
    # The programs that its output was piped through.
    filters: tuple[ShellStep, ...]
    git_verb: str

    @property
    def shown(self) -> str:
        words = ("git", self.git_verb) if self.git_verb in ("commit", "push") else self.step.words
        if self.purpose.role is Role.REMOTE:
            words = tuple(takewhile(lambda word: not word.startswith("-"), words))
        return f"`{shortened(' '.join(words), 60)}`"

    @property
    def why_unknown(self) -> str:
        result = self.command.result
        if result.exit is Exit.UNKNOWN or self.step.then == "&":
            return f"the end of {self.shown} is not on record"
        return f"the output of {self.shown} " + ("was moved to a file" if result.moved else "does not say how it went")

    def of(self, check: Check) -> list[Summary]:
        return [each for each in self.summaries if each.check is check and each.status is not Status.MISSING]

    def status(self, check: Check) -> Status | None:
        """The step's result for a check. None when the record does not show it."""
        statuses = {each.status for each in self.of(check)}
        # Tests that do not compile have failed.
        broken = any(e.status is Status.FAILED and e.check in self.purpose.checks[1:] for e in self.summaries)
        if broken and check in self.purpose.checks[:1] and self.purpose.tool:
            return Status.FAILED
        if Status.FAILED in statuses:
            return Status.FAILED
        explained = any(each.status is Status.FAILED for each in self.summaries)
        if Status.PASSED in statuses:
            if self.succeeded is False and not explained and self.purpose.role is Role.CHECKS:
                return Status.FAILED
            return None if self._may_be_cut(check) else Status.PASSED
        if statuses:
            return None if self.is_floor(check) else Status.EMPTY
        if any(each.status is Status.MISSING for each in self.summaries) and not self.succeeded:
            return Status.MISSING
        if self.command.result.moved or self.succeeded is None or (explained and not self.succeeded):
            # Linters and compilers say nothing when all is well.
            silent = check is not Check.TEST and not self.command.result.sources and not self._hides_errors
            return Status.PASSED if silent and self.command.result.exit is Exit.ZERO and self.step.then != "&" else None
        return Status.PASSED if self.succeeded else Status.FAILED

    @property
    def _hides_errors(self) -> bool:
        shown = self.filters and all(each.program in ("head", "tail", "tee", "cat") for each in self.filters)
        return bool(self.step.writes) or not shown

    def _may_be_cut(self, check: Check) -> bool:
        """Whether a filter may have hidden failures. Go ends with FAIL, so `tail` does not hide that."""
        kept_some = any(
            each.program in ("grep", "rg") and "-v" not in each.words and "fail" not in " ".join(each.words).lower()
            for each in self.filters
        )
        unfinished = self.command.result.exit is Exit.UNKNOWN
        kept_some = kept_some or any(each.program == "head" for each in self.filters)
        own = [each for each in self.of(check) if each.partial]
        return any(kept_some or unfinished if each.tool == "go test" else bool(self.filters) for each in own)

    def is_floor(self, check: Check) -> bool:
        """Whether its counts are only a minimum, because a filter may have removed some totals."""
        return bool(self.filters) and any(each.partial for each in self.of(check))

    def says(self, check: Check) -> str:
        """Its result in a few words."""
        own = self.of(check) or [each for each in self.summaries if each.status in (Status.MISSING, Status.FAILED)]
        telling = [each for each in own if each.status is Status.FAILED] or [
            e for e in own if e.status is Status.PASSED
        ]
        text = "; ".join(each.text for each in (telling or own)[-3:])
        if self.succeeded is False and self.status(check) is Status.FAILED and not (own and own[-1].failed):
            if not text:
                return self._ending(check)
            return text if any(e.status is Status.FAILED for e in own) else f"{text}, then an error"
        return text or ("exit 0" if self.succeeded else "no complaint")

    def _ending(self, check: Check) -> str:
        """Describes a failure that printed no summary, which a runner does whenever it finishes."""
        if check is not Check.TEST or not self.purpose.tool or self.step.writes or self.filters:
            return "it ended with an error"
        if re.search(r"(?<![\w-])g?timeout ", self.command.text):
            return "it timed out or crashed before its summary"
        return "it crashed or was stopped before its summary"


def working_steps(steps: Sequence[ShellStep]) -> list[int]:
    """The indexes of the steps that do real work, not those that set up, announce or filter output."""
    fed = {index + 1 for index, step in enumerate(steps) if step.then == "|" and step.program not in _SCAFFOLDING}
    fed -= {index for index in fed if index < len(steps) and purpose_of(steps[index]).role is Role.CHECKS}
    return [index for index, step in enumerate(steps) if index not in fed and step.program not in _SCAFFOLDING]


def _git_verb(step: ShellStep) -> str:
    words = git_call(step).words
    return words[0] if words and not {"--dry-run", "--help"} & set(words) else ""


def _may_print(step: ShellStep, purpose: Purpose) -> bool:
    """Whether the step can print a real summary. A commit or a push can, through hooks; `cat` and `echo` cannot."""
    words = git_call(step).words
    return purpose.role is not Role.NONE or words[:1] in (("commit",), ("push",))


def _share(
    steps: Sequence[ShellStep], purposes: dict[int, Purpose], summaries: Sequence[Summary]
) -> dict[int, list[Summary]]:
    """Which step printed which summary."""
    echoed = {
        each
        for step in steps
        if step.program in ("echo", "printf")
        for each in summaries_in(" ".join(step.words[1:]).replace("\\n", "\n"))
    }
    printing = [index for index, purpose in purposes.items() if _may_print(steps[index], purpose)]
    groups, shares = defaultdict[object, list[Summary]](list), defaultdict[int, list[Summary]](list)
    for summary in summaries:
        if summary not in echoed and summary.tool != EXIT_LINE:
            groups[summary.check, summary.tool].append(summary)
    for own in groups.values():
        check, tool = own[0].check, own[0].tool
        missing = own[0].status is Status.MISSING
        named = [i for i in printing if tool == purposes[i].tool or (missing and tool == steps[i].program)]
        remote = [index for index in printing if (purposes[index].role is Role.REMOTE) == (tool == "ci")]
        meant = [index for index in remote if purposes[index].checks[:1] == (check,) and not purposes[index].tool]
        carriers = [index for index in remote if purposes[index].role is not Role.CHECKS]
        makers = named or meant or carriers[-1:] or remote[-1:]
        if len(makers) == len(own) or missing:
            for index, summary in zip(makers, own, strict=False):
                shares[index].append(summary)
        else:
            for index in makers:
                shares[index] += own
    return shares


def _echoed_status(command: Command, steps: Sequence[ShellStep], index: int) -> bool | None:
    """Whether a step succeeded according to a following `; echo "exit=$?"`; None if unknown."""
    told = next((each for each in command.result.summaries if each.tool == EXIT_LINE), None)
    if not told or index + 1 == len(steps) or steps[index].then != ";" or command.text.count("$?") != 1:
        return None
    alone = not index or steps[index - 1].then == ";"
    if steps[index + 1].words[0] != "echo" or " ".join(steps[index + 1].words[1:]) != re.sub(r"\d+$", "$?", told.text):
        return None
    # A failure may be that of an earlier step of its chain.
    return True if told.totals == (0,) else False if alone else None


def _succeeded(
    command: Command, steps: Sequence[ShellStep], index: int, shares: dict[int, list[Summary]]
) -> bool | None:
    ending, working = command.result.exit, working_steps(steps)
    chained = {"&&", "|"} if "pipefail" in command.text else {"&&"}

    def vouches(until: int) -> bool:
        """Whether a failure of this step would have stopped every step up to `until`."""
        return {step.then for step in steps[index:until]} <= chained and steps[index].then != "&"

    if index and steps[index - 1].then == "||":
        return None
    if (echoed := _echoed_status(command, steps, index)) is not None:
        return echoed
    if any(later > index and shares.get(later) and vouches(later) for later in working):
        return True
    if ending is Exit.ZERO and vouches(len(steps) - 1):
        return True
    others = (other for other in working if other != index)
    cleared = all(other < index and _is_clear(steps[other], shares.get(other, ())) for other in others)
    return False if ending is Exit.ERROR and cleared and vouches(len(steps) - 1) else None


def _is_clear(step: ShellStep, summaries: Sequence[Summary]) -> bool:
    """Whether an earlier step cannot be what made the call fail."""
    return step.then == ";" or (bool(summaries) and all(each.status is Status.PASSED for each in summaries))


@lru_cache(maxsize=4096)
def runs_in(command: Command) -> tuple[StepRun, ...]:
    """The working steps of a call, without those that an earlier failure kept from running."""
    steps = steps_of(command.text, command.cwd) if command.result.exit is not Exit.DENIED else ()
    purposes = {index: purpose_of(steps[index]) for index in working_steps(steps)}
    shares, runs, stopped = _share(steps, purposes, command.result.summaries), [], False
    for index, step in enumerate(steps):
        if index in purposes and (shares.get(index) or not stopped):
            piped = next((end for end in range(index, len(steps)) if steps[end].then != "|"), len(steps))
            own, at = tuple(shares.get(index, ())), command.at + index * STEP_SECONDS
            succeeded, filters = _succeeded(command, steps, index, shares), steps[index + 1 : piped + 1]
            runs.append(StepRun(command, step, purposes[index], at, own, succeeded, filters, _git_verb(step)))
            stopped = any(each.status in (Status.FAILED, Status.MISSING) for each in own)
        stopped = stopped and step.then == "&&"
    return tuple(runs)
