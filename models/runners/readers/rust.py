"""Cargo's tests, builds and lints, and nextest."""

from collections import Counter

from msgspec.structs import replace

from ..reading import (
    FaultPattern,
    FaultScope,
    Found,
    Match,
    OutputReader,
    Total,
    lines,
    numbers,
    runner,
    tests,
)
from ..summary import Check, Status, Summary

_FINISHED = r"Finished `?(?P<profile>[\w-]+)`? (?:profile )?\[.*\] target\(s\) in .*"
_TEST_LINE = lines(
    rf"{_FINISHED}|test result: (?P<verdict>ok|FAILED)\. (?P<counts>\d+ passed; .*)"
    r"|(?P<fault>error: (?:(?:doc)?test failed, to rerun .*|\d+ targets? failed:)|test \S+ \.\.\. FAILED)"
)
_BUILD_LINE = lines(rf"{_FINISHED}|error: could not compile `[^`\n]*`(?: \((?P<target>[^)\n]*)\))?.*")


def _summed(results: list[Counter[str]], fault: bool, started: bool) -> Summary | None:
    found = sum(results, Counter[str]())
    # `tail` often leaves only the doc-tests, of which most crates have none.
    if not (started or fault or found):
        return None
    summary = tests(
        found["passed"],
        found["failed"],
        found["ignored"],
        (each["passed"] for each in results),
        fault="a test failed" if fault and not found["failed"] else "",
        selected=found["filtered"] > 0,
        partial=not started,
    )
    return replace(summary, tool="cargo test", language="rust")


def _cargo_test(text: str) -> Found:
    """Reads `cargo test`.

    Each test binary prints its own result; a run starts where cargo says that it has compiled.
    """
    results: list[Counter[str]] = []
    end, fault, started = 0, False, False
    # Nextest shows the result line of each failed try, and then counts for itself.
    for match in (*_TEST_LINE.finditer(text, text.rfind("\nSummary [") + 1), None):
        if match is None or match["profile"]:
            if (results or fault) and (summary := _summed(results, fault, started)):
                yield end, summary
            results, fault, started = [], False, True
            continue
        end, fault = match.end(), fault or match["verdict"] != "ok"
        if match["counts"]:
            results.append(numbers(match["counts"]))


def _cargo(text: str) -> Found:
    """Reads cargo's builds and lints. Clippy ends like `cargo check`, so it is recognised only by its name."""
    clippy = "clippy::" in text or "cargo clippy" in text or "rust-clippy" in text
    compiles_tests = not clippy and "\nChecking " not in text
    last = None
    for match in _BUILD_LINE.finditer(text):
        check, tool = (Check.LINT, "clippy") if clippy else (Check.BUILD, "cargo")
        if compiles_tests and "test" in (match["target"] or "").split():
            check, tool = Check.TEST, "cargo test"
        status, words = (Status.PASSED, "compiled") if match["profile"] else (Status.FAILED, "does not compile")
        summary = Summary(check, tool, status, words, language="rust")
        if match["profile"] != "test" and summary != last:
            yield match.end(), summary
        last = summary


def _nextest(match: Match) -> Summary:
    found = numbers(match["counts"])
    failed = found["failed"] + found["timed"] + found["exec"]
    fault = "interrupted" if match["of"] and not failed else ""
    return tests(found["passed"], failed, found["skipped"], (int(match["ran"]),), fault=fault)


READERS = (
    OutputReader(("test result: ", "to rerun", " failed:", "... FAILED"), _cargo_test),
    OutputReader(("target(s) in", "could not compile"), _cargo),
    runner(
        "nextest",
        Check.TEST,
        "rust",
        (" run: ", "test run failed"),
        Total(r"Summary \[ ?[\d.]+s\] (?P<ran>\d+)(?P<of>/\d+)? tests? run: (?P<counts>.*)", _nextest),
        FaultPattern(r"error: test run failed", "a test failed", FaultScope.LAST),
    ),
)
