"""JavaScript's test runners, linters, type checker and bundlers."""

from msgspec.structs import replace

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
    said,
    several,
    tests,
)
from ..summary import Check, Status, Summary

_JS = "javascript"
_FILE = r"\S+\.[cm]?[jt]sx?"
_JEST_COUNTS = r"(?:\d+ [a-z]+, )*(?:\d+ of )?\d+ total"
_VITEST_COUNTS = r"(?:\d+ [a-z ]+(?:\| \d+ [a-z ]+)*\(\d+\)|no tests)"
_NODE_LINE = r"[#ℹ] (?:tests|suites|pass|fail|cancelled|skipped|todo) \d+"
_BUN_LINE = (
    r"(?:\d+ (?:pass|fail|skip|todo|errors?|filtered out|(?:snapshots?, \d+ )?expect\(\) calls)|snapshots: .*"
    r"|Ran \d+ tests? across \d+ files?\..*)"
)
_PLAYWRIGHT_LINE = (
    r"(?:\d+ (?:failed|flaky|interrupted|skipped|did not run|passed \([\d.]+m?[smh]\)"
    r"|errors? w\w+ not a part of any .*)"
    r"|(?:\[[^\]\n]*\] › )?\S+:\d+:\d+ › .*)"
)


def _jest(match: Match) -> Summary:
    files, found = numbers(match["files"] or ""), numbers(match["tests"])
    fault = f"{several(files['failed'], 'file')} failed" if files["failed"] and not found["failed"] else ""
    return tests(
        found["passed"],
        found["failed"],
        found["skipped"] + found["todo"],
        (found["total"], files["total"]),
        fault=fault,
        selected=bool(match["selected"]),
        partial=not match["files"],
    )


def _vitest(match: Match) -> Summary:
    files, found = numbers(match["files"] or ""), numbers(match["tests"])
    fault = f"{several(files['failed'], 'file')} failed" if files["failed"] and not found["failed"] else ""
    passed, skipped = found["passed"] + found["expected"], found["skipped"] + found["todo"]
    totals = (found.total(), files.total())
    return tests(passed, found["failed"], skipped, totals, fault=fault, partial=not match["files"])


def _mocha(match: Match) -> Summary:
    found = numbers(match[0])
    return tests(found["passing"], found["failing"], found["pending"])


def _node(match: Match) -> Summary | None:
    found = labelled(match[0])
    # A test that runs out of time is counted as cancelled.
    failed = found["fail"] + found["cancelled"]
    partial = not {"pass", "fail", "cancelled"} <= found.keys()
    if not failed and not {"pass", "fail"} <= found.keys():
        return None
    totals = (found["tests"], found["suites"])
    return tests(found["pass"], failed, found["skipped"] + found["todo"], totals, partial=partial)


def _bun(match: Match) -> Summary | None:
    found = numbers(match[0])
    ran, errors = found["tests"] + found["test"], found["error"] + found["errors"]
    totals = (ran, found["files"] + found["file"], found["expect"])
    fault = several(errors, "error") if errors else ""
    if "fail" in found and "pass" in found:
        skipped = found["skip"] + found["todo"]
        return tests(found["pass"], found["fail"], skipped, totals, fault=fault, selected=found["filtered"] > 0)
    if ran and (found["fail"] or errors):
        return tests(0, found["fail"], 0, totals, fault=fault, partial=True)
    if ran and "fail" in found:
        return replace(said(Status.PASSED, f"none of {ran} failed", *filter(None, totals)), failed=0, partial=True)
    return None


def _playwright(match: Match) -> Summary | None:
    counts = [line for line in match[0].split("\n") if line and " › " not in line]
    found = numbers("\n".join(counts))
    failed, listed = found["failed"] + found["interrupted"], " › " in match[0]
    # Tests are listed under `failed` or `flaky`. Without that heading the list may be of either.
    if not (listed or "passed" in found) or (listed and not failed and not found["flaky"]):
        return None
    passed, skipped = found["passed"] + found["flaky"], found["skipped"] + found["did"]
    fault = "an error outside the tests" if found["error"] or found["errors"] else ""
    totals = (found["passed"],) if found["flaky"] else ()
    # The failures are counted first, so they may be gone when nothing stands above.
    return tests(passed, failed, skipped, totals, fault=fault, partial=match.start() == 0)


def _biome(match: Match) -> Summary:
    found = numbers(match[0])
    return problems(found["error"] + found["errors"], found["warning"] + found["warnings"], int(match[1]))


def _formatted(match: Match) -> Summary:
    passed = match[0].startswith("\nAll")
    return replace(problems(0) if passed else said(Status.FAILED, "not formatted"), selected=True)


READERS = (
    runner(
        "jest",
        Check.TEST,
        _JS,
        (" total", "No tests found", "Jest: ", "FAIL ", "Test suite failed"),
        Total(
            rf"(?:Test Suites: (?P<files>{_JEST_COUNTS})\n)?Tests: (?P<tests>{_JEST_COUNTS})"
            r"(?:\n(?:Snapshots|Time): .*){0,2}(?P<selected>\nRan all test suites (?:matching|with|related) .*)?",
            _jest,
        ),
        no_tests(r"No tests found(?:, exiting with code \d| related to .*)"),
        FaultPattern(r"Jest: .*(?:threshold.* not met|does not meet).*", "too little coverage", FaultScope.NEXT),
        FaultPattern(r"● Test suite failed to run", "a file cannot load"),
        FaultPattern(rf"Test Suites: \d+ failed, .*|FAIL (?:\./)?{_FILE}(?: \([\d.]+ ?s\))?", "a file failed"),
    ),
    runner(
        "vitest",
        Check.TEST,
        _JS,
        ("Tests ", "Test Files", "No test files", "Errors ", "ERROR: Coverage", "FAIL "),
        Total(rf"(?:Test Files (?P<files>{_VITEST_COUNTS})\n)?Tests (?P<tests>{_VITEST_COUNTS})", _vitest),
        no_tests(r"No test files found, exiting with code \d"),
        FaultPattern(r"Errors \d+ errors?", "an unhandled error", FaultScope.LAST),
        FaultPattern(r"Type Errors \d+ failed.*", "type errors", FaultScope.LAST),
        FaultPattern(r"ERROR: Coverage for .* does not meet .*", "too little coverage", FaultScope.LAST),
        FaultPattern(rf"Test Files \d+ failed .*|FAIL (?:\S+ )?{_FILE} [>\[] .*", "a file failed"),
    ),
    runner(
        "mocha",
        Check.TEST,
        _JS,
        (" passing", " failing"),
        Total(r"\d+ passing(?: \(\d+m?[smh]\))?(?:\n\d+ pending)?(?:\n\d+ failing)?", _mocha),
        FaultPattern(r"\d+ failing", "a test failed", FaultScope.LAST),
    ),
    runner(
        "node:test",
        Check.TEST,
        _JS,
        ("# pass", "# fail", "# cancelled", "ℹ ", "failing tests:", "test timed out"),
        Total(rf"{_NODE_LINE}(?:\n{_NODE_LINE}){{0,6}}", _node),
        FaultPattern(r"✖ failing tests:", "a test failed", FaultScope.LAST),
        FaultPattern(r"(?:error: )?'test timed out after \d+ms'", "a test timed out"),
        FaultPattern(r"[#ℹ] Error: [\d.]+% \w+ coverage does not meet .*", "too little coverage", FaultScope.NEXT),
    ),
    runner(
        "bun",
        Check.TEST,
        _JS,
        (" fail", " across ", "did not match any test", "(fail)", "Tests need"),
        Total(rf"{_BUN_LINE}(?:\n(?<!\]\n){_BUN_LINE}){{0,8}}", _bun),
        no_tests(r'note: Tests need "\.test", .*'),
        FaultPattern(r"\(fail\) .*", "a test failed"),
    ),
    runner(
        "playwright",
        Check.TEST,
        _JS,
        (" passed (", " › ", "Total: ", "Error: No tests found"),
        Total(rf"{_PLAYWRIGHT_LINE}(?:\n(?<!s\)\n){_PLAYWRIGHT_LINE})*+", _playwright),
        no_tests(r"Total: \d+ tests? in \d+ files?|Error: No tests found\.?"),
        FaultPattern(r"\d+ errors? w\w+ not a part of any test.*", "an error outside the tests", FaultScope.LAST),
    ),
    runner(
        "eslint",
        Check.LINT,
        _JS,
        (" problem", "ESLint", " error "),
        Total(
            r"✖ \d+ problems? \((\d+) errors?, (\d+) warnings?\)", lambda match: problems(int(match[1]), int(match[2]))
        ),
        FaultPattern(r"ESLint found too many warnings .*", "too many warnings", FaultScope.LAST),
        FaultPattern(r"\d+:\d+ error .* [@\w/-]+|Oops! Something went wrong! :\(", "errors"),
    ),
    runner(
        "biome",
        Check.LINT,
        _JS,
        ("Checked ", "were emitted"),
        Total(r"Checked (\d+) files? in [\d.]+\S{1,2}\. (?:No fixes|Fixed) .*(?:\nFound \d+ [a-z]+\.){0,3}", _biome),
        FaultPattern(r"[×✖] Some (?:errors|warnings) were emitted while .*", "errors", FaultScope.LAST),
    ),
    runner(
        "prettier",
        Check.LINT,
        _JS,
        ("Prettier",),
        Total(r"All matched files use Prettier code style!|Code style issues found in .*", _formatted),
    ),
    runner(
        "tsc",
        Check.TYPES,
        _JS,
        ("error TS", "Found "),
        Total(
            r"Found (\d+) errors?(?: in (?:\S+:\d+|\d+ files\.|the same file, .*)|\. Watching for file changes\.)",
            lambda match: problems(int(match[1])),
        ),
        # It prints a total only to a terminal.
        FaultPattern(r"(?:\S+(?:\(\d+,\d+\):|:\d+:\d+ -) )?error TS\d+: .*", "type errors"),
    ),
    runner(
        "vite",
        Check.BUILD,
        _JS,
        ("built in", "error during build", "Build failed in"),
        Total(r"✓ built in [\d.]+m?s|✓ built in \d+m [\d.]+s", lambda _: said(Status.PASSED, "built")),
        FaultPattern(r"error during build:|[x✗] Build failed in \S+", "build failed"),
    ),
)
