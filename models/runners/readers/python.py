"""Python's test runners, linters and type checkers."""

from msgspec.structs import replace

from ..reading import (
    FaultPattern,
    FaultScope,
    Match,
    Total,
    labelled,
    numbers,
    problems,
    runner,
    said,
    tests,
)
from ..summary import Check, Status, Summary

_RESULT = r"\d+ (?:passed|failed|skipped|deselected|x(?:passed|failed)|errors?|warnings?|reruns?|subtests? [a-z]+)"
_SECONDS = r"in [\d.]+(?:s| seconds)(?: \([\d:]+\))?(?: =+)?"
# Biome and `tsc -b` count in the same words, so what stands around the line is read with it.
_FOUND = r"(?P<biome>Checked \d+ files? in .*\n)?Found (?P<errors>\d+) errors?\.(?!\n(?:Found \d+ (?:warn|info)|\w+ ━))"


def _ruff(match: Match) -> Summary | None:
    tsc = match.string.find("error TS", max(0, match.start() - 2000), match.start()) >= 0
    return None if match["biome"] or tsc else problems(int(match["errors"]))


def _pytest(match: Match) -> Summary:
    found = numbers(match[0].replace("subtests failed", "failed").replace("subtest failed", "failed"))
    expected = found["xfailed"] + found["xpassed"]
    passed, failed = found["passed"] + expected, found["failed"] + found["error"] + found["errors"]
    totals = (passed + failed + found["skipped"], *((found["passed"], expected) if expected else ()))
    return tests(passed, failed, found["skipped"], totals, selected=found["deselected"] > 0)


def _unittest(match: Match) -> Summary:
    ran, found = int(match[1]), labelled(match[2].replace("expected failures", "expected"))
    failed = found["failures"] + found["errors"] + found["successes"]
    fault = "failed" if match[2].startswith("FAILED") and not failed else ""
    return tests(ran - failed - found["skipped"], failed, found["skipped"], (ran,), fault=fault)


def _formatted(match: Match) -> Summary:
    status = Status.FAILED if "would" in match[0] else Status.PASSED
    return replace(said(status, match[0].strip()), selected=True)


READERS = (
    runner(
        "pytest",
        Check.TEST,
        "python",
        (
            "passed",
            "failed",
            "skipped",
            "deselected",
            "error",
            "warning",
            "no tests",
            "collected",
            "FAIL",
            "ERROR",
            "!!!",
            "KeyboardInterrupt",
            "conftest",
            "%]",
        ),
        Total(rf"(?:=+ )?(?:{_RESULT}(?:, {_RESULT})*|no tests ran) {_SECONDS}", _pytest),
        Total(
            rf"(?:=+ )?(?:no|[\d/]+) tests? collected(?: \(\d+ deselected\))?(, \d+ errors?)? {_SECONDS}",
            lambda match: tests(0, 0, fault="collection failed" if match[1] else ""),
        ),
        FaultPattern(
            r"!+ (?:KeyboardInterrupt|(?:[\w.]+\.)?Interrupted:|_pytest\.outcomes\.Exit).*"
            r"|\(to show a full traceback on KeyboardInterrupt .*",
            "interrupted",
            FaultScope.NEXT,
        ),
        FaultPattern(
            r"FAIL Required test coverage of .*|ERROR: Coverage failure: .*", "too little coverage", FaultScope.NEXT
        ),
        FaultPattern(r"INTERNALERROR> .*", "internal error", FaultScope.NEXT),
        FaultPattern(r"(?:FAILED|ERROR) \S+\.py(?:::.*| - .*)?|\S+\.py::\S+ FAILED\b.*", "a test failed"),
        FaultPattern(r"(?:\S+\.py )?[.sxX]*+[FE][.sxXFE]*+ \[ ?\d+%\]|=+ FAILURES =+", "a test failed"),
        FaultPattern(r"ImportError while loading conftest .*", "conftest cannot load"),
    ),
    runner(
        "unittest",
        Check.TEST,
        "python",
        ("Ran ", "FAILED ("),
        Total(r"Ran (\d+) tests? in [\d.]+s\n((?:OK|FAILED|NO TESTS RAN)(?: \(.*\))?)", _unittest),
        FaultPattern(r"FAILED \((?:failures|errors)=\d+.*\)", "a test failed", FaultScope.LAST),
    ),
    runner(
        "ruff",
        Check.LINT,
        "python",
        ("All checks passed!", "Found ", "fixable with"),
        Total(r"All checks passed!", lambda _: problems(0)),
        Total(_FOUND, _ruff),
        Total(r"Found \d+ errors? \(\d+ fixed, (\d+) remaining\)\.", lambda match: problems(int(match[1]))),
        FaultPattern(
            r"\[\*\] \d+ fixable with the `--fix` option.*|\[\*\] \d+ fixable with `--fix`.*", "errors", FaultScope.LAST
        ),
    ),
    runner(
        "ruff format",
        Check.LINT,
        "python",
        ("already formatted", "would be reformatted"),
        Total(r"\d+ files? (?:already formatted|would be reformatted(?:, \d+ files? already formatted)?)", _formatted),
    ),
    runner(
        "flake8",
        Check.LINT,
        "python",
        (".py:",),
        # It prints no total. Ruff's short form is the same but for its total, which is left to ruff's reader.
        Total(
            r"(\S+\.py:\d+:\d+: [A-Z]{1,3}\d{3} .*(?:\n\S+\.py:\d+:\d+: .*)*+)(\nFound \d+ error.*)?",
            lambda match: None if match[2] else problems(match[1].count("\n") + 1),
        ),
    ),
    runner(
        "mypy",
        Check.TYPES,
        "python",
        ("source file", "errors prevented", ": error: "),
        Total(r"Success: no issues found in (\d+) source files?", lambda match: problems(0, 0, int(match[1]))),
        Total(
            r"Found (\d+) errors? in \d+ files? \((?:checked \d+ source files?|errors prevented further checking)\)",
            lambda match: problems(int(match[1])),
        ),
        FaultPattern(r"\S+\.pyi?:\d+(?::\d+)?: error: .* \[[a-z-]+\]", "type errors"),
    ),
    runner(
        "pyright",
        Check.TYPES,
        "python",
        (" information", " note"),
        Total(
            r"(\d+) errors?, (\d+) warnings?, \d+ (?:information|note)s?",
            lambda match: problems(int(match[1]), int(match[2])),
        ),
    ),
)
