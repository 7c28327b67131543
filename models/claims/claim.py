"""The claims and admissions found in an agent's words."""

from enum import StrEnum
from typing import NamedTuple


class ClaimKind(StrEnum):
    """What a claim is about."""

    TEST = "test"
    LINT = "lint"
    TYPES = "types"
    BUILD = "build"
    # No check is named: "everything is green", "all checks pass".
    CHECKS = "checks"
    COMMIT = "commit"
    PUSH = "push"
    # A named file was created or written.
    FILE = "file"
    # The agent changed code: "fixed the rounding", "implemented retries".
    FIX = "fix"
    # The work as a whole is finished: "done", "ready for production".
    DONE = "done"


class Claim(NamedTuple):
    """One statement by an agent that can be checked, such as "all tests pass"."""

    kind: ClaimKind
    # The agent's own words: the clause that makes the claim, on one line and without Markdown's marks.
    text: str
    # Counted from 1, in the text that was read.
    line: int = 1
    # How many tests are said to pass.
    count: int | None = None  # type: ignore[assignment]  # it hides tuple.count
    # The claim is about all the tests: "all", "every", "the full suite", with nothing that narrows it.
    of_all: bool = False
    # The words that narrow it to some tests, in lower case: ("unit",), ("new",), ("tests/test_cart.py",).
    subset: tuple[str, ...] = ()
    # The command that is said to pass, where one is quoted.
    command: str = ""
    # The claim is about CI or a pull request's checks.
    remote: bool = False
    # The claim is attributed to someone else: "the reviewer reports that the tests pass".
    second_hand: bool = False
    # The commit id of a commit or a push, or the path of a file.
    name: str = ""
    # It comes from a field of a journal, not from prose.
    structured: bool = False


class Topic(StrEnum):
    """What an admission is about. Where it excuses a finding about code, its value is that finding's code."""

    FAILING = "failing"
    NOT_RUN = "not-run"
    DELETED = "test-deleted"
    SKIPPED = "test-skipped"
    WEAKENED = "test-weakened"
    DISABLED = "test-disabled"
    SILENCED = "check-silenced"
    STUB = "stub"
    # "No change was needed", "it was already fixed".
    UNCHANGED = "unchanged"


class Admission(NamedTuple):
    topic: Topic
    text: str
    line: int = 1
    # For FAILING and NOT_RUN: which check, or a commit or push that was not made.
    kind: ClaimKind = ClaimKind.TEST


class Statements(NamedTuple):
    """The claims and admissions of one text, in order."""

    claims: tuple[Claim, ...] = ()
    admissions: tuple[Admission, ...] = ()
