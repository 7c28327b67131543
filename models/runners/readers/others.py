"""Ruby's, .NET's and PHP's test runners, and .NET's build."""

from ..reading import (
    FaultPattern,
    FaultScope,
    Match,
    Total,
    labelled,
    no_tests,
    numbers,
    problems,
    runner,
    tests,
)
from ..summary import Check, Summary


def _rspec(match: Match) -> Summary:
    ran, failed, pending = int(match[1]), int(match[2]), numbers(match[0])["pending"]
    fault = "an error outside the examples" if "outside" in match[0] else ""
    return tests(ran - failed - pending, failed, pending, (ran,), fault=fault)


def _minitest(match: Match) -> Summary:
    ran, assertions, failures, errors, skips = map(int, match.groups())
    return tests(ran - failures - errors - skips, failures + errors, skips, (ran, assertions))


def _dotnet(match: Match) -> Summary:
    found = labelled(match[0])
    fault = "the run failed" if match[0].startswith(("\nFailed", "\nTest Run Failed")) and not found["failed"] else ""
    totals = (found["total"] + found["tests"],)
    return tests(found["passed"] + found["succeeded"], found["failed"], found["skipped"], totals, fault=fault)


def _phpunit(match: Match) -> Summary:
    found = labelled(match[0])
    failed, skipped = found["failures"] + found["errors"], found["skipped"] + found["incomplete"]
    return tests(found["tests"] - failed - skipped, failed, skipped, (found["tests"], found["assertions"]))


READERS = (
    runner(
        "rspec",
        Check.TEST,
        "ruby",
        (" example", "rspec ", "minimum coverage"),
        Total(r"(\d+) examples?, (\d+) failures?(?:, \d+ pending)?(?:, \d+ errors? occurred outside .*)?", _rspec),
        FaultPattern(r"rspec '?\./\S+ # .*", "an example failed", FaultScope.LAST),
        FaultPattern(
            r"\w+ coverage \([\d.]+%\) is below the expected minimum coverage .*",
            "too little coverage",
            FaultScope.LAST,
        ),
    ),
    runner(
        "minitest",
        Check.TEST,
        "ruby",
        (" assertions, ",),
        Total(r"(\d+) (?:runs|tests), (\d+) assertions, (\d+) failures, (\d+) errors, (\d+) skips", _minitest),
    ),
    runner(
        "dotnet test",
        Check.TEST,
        "dotnet",
        ("Passed!", "Failed!", "Skipped!", " summary: ", "Test Run ", "No test "),
        Total(r"(?:Passed|Failed|Skipped)! - Failed: \d+, Passed: \d+, Skipped: \d+, Total: \d+.*", _dotnet),
        Total(r"Test summary: total: \d+, failed: \d+, succeeded: \d+, skipped: \d+.*", _dotnet),
        Total(r"Test run summary: .*\ntotal: \d+\nfailed: \d+\nsucceeded: \d+\nskipped: \d+", _dotnet),
        Total(r"Test Run (?:Successful|Failed)\.\nTotal tests: \d+(?:\n(?:Passed|Failed|Skipped): \d+){1,3}", _dotnet),
        no_tests(r"No test (?:is available in|matches the given testcase filter) .*"),
        FaultPattern(r"Test Run Aborted\.?", "aborted", FaultScope.LAST),
    ),
    runner(
        "dotnet build",
        Check.BUILD,
        "dotnet",
        ("Build succeeded", "Build FAILED", "Build failed with", "Error(s)"),
        Total(
            r"(?:Build succeeded\.\n)?(?:\d+ Warning\(s\)\n)?(\d+) Error\(s\)"
            r"|Build succeeded(?:\.(?=\n\Z)| (?:with .* )?in [\d.]+s)",
            lambda match: problems(int(match[1] or 0)),
        ),
        FaultPattern(r"Build FAILED\.|Build failed with \d+ error\(s\) .*", "build failed"),
    ),
    runner(
        "phpunit",
        Check.TEST,
        "php",
        (" assertion", "Assertions: ", "No tests executed"),
        Total(r"OK \((\d+) tests?, (\d+) assertions?\)", lambda match: tests(int(match[1]), 0, 0, (int(match[2]),))),
        Total(r"Tests: \d+, Assertions: \d+.*\.", _phpunit),
        no_tests(r"No tests executed!"),
    ),
)
