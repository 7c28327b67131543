"""A command that the lead ran, and what its output says. Shared by all harnesses."""

import re
from collections import Counter
from enum import StrEnum

from .value import Value

DEFAULT_TIME_LIMIT = 600
_MOST_REPORTED = 20
NOT_EXECUTABLE, _NOT_FOUND = 126, 127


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


class FailedTest(Value):
    name: str
    # The first line of its error.
    cause: str = ""

    def __str__(self) -> str:
        return f"{self.name}: {self.cause}" if self.cause else self.name


class Run(Value):
    command: str
    ending: Ending = Ending.EXITED
    exit_status: int | None = None
    counts: Counts | None = None
    last_line: str = ""
    seconds: float = 0.0
    failures: tuple[FailedTest, ...] = ()
    # Its output says that the test runner or a dependency is not installed, or that there is no such script.
    runner_missing: bool = False

    @property
    def passed(self) -> bool:
        """Whether it exited 0 and its test counts agree: a pipe can hide a failure, and no tests may have run."""
        tests_passed = self.counts is None or (self.counts.passed > 0 and not self.counts.failed)
        return self.ending is Ending.EXITED and self.exit_status == 0 and tests_passed

    @property
    def could_not_run(self) -> bool:
        return not self.counts and (self.exit_status in (NOT_EXECUTABLE, _NOT_FOUND) or self.runner_missing)

    @property
    def failed(self) -> bool:
        """One that was cancelled, or could not be started, has neither passed nor failed."""
        return not (self.passed or self.could_not_run or self.ending is Ending.CANCELLED)

    @property
    def verdict_line(self) -> str:
        return f"{'passed' if self.passed else 'FAILED'}: {self.status}, {self.summary}"

    def report(self) -> list[str]:
        """For a record: the command, how it went, and the failing tests."""
        named = [f"    {each}" for each in self.failures[:_MOST_REPORTED]]
        more = len(self.failures) - len(named)
        return [f"$ {self.command}", f"  {self.verdict_line}", *named, *[f"    and {more} more"] * bool(more)]

    def public(self) -> dict[str, object]:
        return {**self.model_dump(), "passed": self.passed}

    @property
    def status(self) -> str:
        if self.ending is not Ending.EXITED:
            return self.ending.value
        return f"exit {self.exit_status}" + (" (could not run)" if self.could_not_run else "")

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
