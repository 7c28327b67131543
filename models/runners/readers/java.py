"""Maven and Gradle, and the JUnit tests that they run."""

import re
from collections import Counter

from msgspec.structs import replace

from ..reading import (
    FaultPattern,
    FaultScope,
    Found,
    Match,
    OutputReader,
    Total,
    labelled,
    lines,
    numbers,
    runner,
    said,
    tests,
)
from ..summary import Check, Status, Summary

_LEVEL = r"(?:\[[A-Z]+\] )?"
_GRADLE_LINE = lines(
    r"> Task (?P<task>\S+)(?: (?P<state>[A-Z-]+))?|Execution failed for task '(?P<failed>[^'\n]+)'.*"
    r"|(?P<counts>\d+ tests? completed, \d+ .*)"
    r"|BUILD (?P<verdict>SUCCESSFUL|FAILED) in \d.*"
)
_TEST_TASK = re.compile(r"test|test\w*UnitTest|(?!compile|process|generate)[a-z]\w*Test")


def _surefire(match: Match) -> Summary:
    found = labelled(match[0])
    failed = found["failures"] + found["errors"]
    return tests(found["run"] - failed - found["skipped"], failed, found["skipped"], (found["run"],))


def _gradle_tests(states: list[str], counts: Counter[str]) -> Summary | None:
    """The summary of Gradle's test tasks. Gradle prints counts only when a test fails."""
    if counts:
        ran = counts["tests"] + counts["test"]
        return tests(ran - counts["failed"] - counts["skipped"], counts["failed"], counts["skipped"], (ran,))
    if "FAILED" in states:
        return said(Status.FAILED, "the test task failed")
    if states and set(states) <= {"NO-SOURCE", "SKIPPED"}:
        return replace(tests(0, 0), partial=True)
    return said(Status.PASSED, "the test task passed") if states else None


def _gradle(text: str) -> Found:
    states: list[str] = []
    counts: Counter[str] = Counter()
    end, other_failed = 0, False
    for match in (*_GRADLE_LINE.finditer(text), None):
        if match and not match["verdict"]:
            end, state = match.end(), "FAILED" if match["failed"] else match["state"] or ""
            counts += numbers(match["counts"] or "")
            if _TEST_TASK.fullmatch((match["task"] or match["failed"] or "").rpartition(":")[2]):
                states.append(state)
            else:
                other_failed |= state == "FAILED"
            continue
        built = match is not None and match["verdict"] == "SUCCESSFUL"
        end, tested = match.end() if match else end, _gradle_tests(states, counts)
        # A task's line is printed when it starts, so only the build's end shows that it passed.
        if tested and (built or tested.status is not Status.PASSED):
            yield end, replace(tested, check=Check.TEST, tool="gradle", language="java")
        if match or other_failed:
            status, words = (Status.PASSED, "built") if built else (Status.FAILED, "build failed")
            yield end, Summary(Check.BUILD, "gradle", status, words, language="java")
        states, counts, other_failed = [], Counter(), False


READERS = (
    runner(
        "maven",
        Check.TEST,
        "java",
        ("Tests run:", "No tests to run", "Tests are skipped", "Failed to execute goal"),
        Total(rf"{_LEVEL}Tests run: \d+, Failures: \d+, Errors: \d+, Skipped: \d+(?:, Flakes: \d+)?", _surefire),
        Total(r"\[INFO\] (?:No tests to run|Tests are skipped)\.", lambda _: replace(tests(0, 0), partial=True)),
        FaultPattern(
            r"\[ERROR\] Failed to execute goal \S+(?:surefire|failsafe)-plugin.*", "a test failed", FaultScope.LAST
        ),
        FaultPattern(r"\[ERROR\] Failed to execute goal \S+:testCompile .*", "the tests do not compile"),
        FaultPattern(
            r"\[ERROR\] Failed to execute goal org\.jacoco\S+:check .*", "too little coverage", FaultScope.LAST
        ),
        FaultPattern(rf"{_LEVEL}Tests run: \d+, .* <<< (?:FAILURE|ERROR)!.*", "a test failed"),
    ),
    runner(
        "maven",
        Check.BUILD,
        "java",
        ("BUILD ", "[Help 1]"),
        Total(r"\[INFO\] BUILD SUCCESS", lambda _: said(Status.PASSED, "built")),
        Total(r"\[INFO\] BUILD FAILURE", lambda _: said(Status.FAILED, "build failed")),
        FaultPattern(r"\[ERROR\] (?:-> )?\[Help 1\].*", "build failed"),
    ),
    OutputReader(("> Task ", "BUILD ", " completed, ", "failed for task"), _gradle),
)
