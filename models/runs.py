"""A command that the lead ran, and what its output says. Shared by all harnesses."""

import re
from collections import Counter
from enum import StrEnum

from .value import Value

_NOT_EXECUTABLE, _NOT_FOUND = 126, 127


class Counts(Value):
    passed: int = 0
    failed: int = 0
    skipped: int = 0

    def __str__(self) -> str:
        named = (("passed", self.passed), ("failed", self.failed), ("skipped", self.skipped))
        return ", ".join(f"{number} {name}" for name, number in named if number) or "no tests ran"


class Ending(StrEnum):
    EXITED = "exited"
    TIMED_OUT = "timed out"
    CANCELLED = "cancelled"


class Run(Value):
    command: str
    ending: Ending = Ending.EXITED
    exit_status: int | None = None
    counts: Counts | None = None
    last_line: str = ""
    seconds: float = 0.0

    @property
    def passed(self) -> bool:
        """Whether it exited 0 and its test counts agree: a pipe can hide a failure, and no tests may have run."""
        tests_passed = self.counts is None or (self.counts.passed > 0 and not self.counts.failed)
        return self.ending is Ending.EXITED and self.exit_status == 0 and tests_passed

    @property
    def status(self) -> str:
        if self.ending is not Ending.EXITED:
            return self.ending.value
        could_not_run = self.exit_status in (_NOT_EXECUTABLE, _NOT_FOUND)
        return f"exit {self.exit_status}" + (" (could not run)" if could_not_run else "")

    @property
    def summary(self) -> str:
        return str(self.counts) if self.counts else self.last_line or "no output"


_NAMED_COUNT = re.compile(r"(?<![\w.])(\d{1,9}) (?:tests? )?([a-z]+)")
_COUNT_NAMES = {
    **dict.fromkeys(("passed", "passing", "xpassed", "xfailed"), "passed"),
    **dict.fromkeys(("failed", "failing", "error", "errors"), "failed"),
    **dict.fromkeys(("skipped", "ignored", "todo", "pending"), "skipped"),
}


def stated_counts(summary: str) -> Counts | None:
    """The counts in a line such as `9 passed, 2 failed`."""
    found: Counter[str] = Counter()
    for number, word in _NAMED_COUNT.findall(summary.lower()):
        if word in _COUNT_NAMES:
            found[_COUNT_NAMES[word]] += int(number)
    return Counts(**found) if found else None
