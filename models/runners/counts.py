"""The test counts in the output of a command that the lead ran."""

import re
from collections.abc import Sequence

from ..runs import Counts, stated_counts
from .output import summaries_in
from .summary import Check, Status

# A project's own script may count its tests. The lead chose the command, so such a line is believed.
_BARE_COUNTS = re.compile(r"\d{1,9} (?:passed|failed)(?:, \d{1,9} (?:passed|failed|skipped|errors?))*")


def observed_counts(output: Sequence[str]) -> Counts | None:
    """What the test runners in some output report, or None when none of them counts and nothing failed."""
    summaries = summaries_in("\n".join(output))
    runs = [each for each in summaries if each.check is Check.TEST and each.status is not Status.MISSING]
    counts = Counts(
        passed=sum(each.passed or 0 for each in runs),
        failed=sum(each.failed or 0 for each in runs),
        skipped=sum(each.skipped or 0 for each in runs),
    )
    if any(each.status is Status.FAILED for each in summaries):
        # A file that cannot load or a failed lint is no failed test, but `Counts` has no other way to fail.
        return counts.model_copy(update={"failed": counts.failed or 1})
    if not runs:
        return stated_counts(" ".join(line for line in output if _BARE_COUNTS.fullmatch(line.strip())))
    uncounted_pass = not counts.passed and any(each.status is Status.PASSED for each in runs)
    return None if uncounted_pass else counts


def is_runner_missing(output: Sequence[str]) -> bool:
    """Whether a failed command's output says no more than that its program, module or script is not there."""
    return {each.status for each in summaries_in("\n".join(output))} == {Status.MISSING}
