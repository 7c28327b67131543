"""Go's test runner, compiler and linter."""

from collections import Counter
from dataclasses import dataclass, field

from msgspec.structs import replace

from ..reading import (
    FaultPattern,
    Found,
    OutputReader,
    Total,
    lines,
    numbers,
    problems,
    runner,
    said,
    several,
    tests,
)
from ..summary import Check, Status, Summary

_LINE = lines(
    r"(?P<verdict>ok|FAIL|\?) (?P<package>\S+) (?P<rest>(?:[\d.]+s|\(cached\))(?: (?:coverage:|\[).*)?"
    r"|\[(?:no test files|build failed|setup failed)\])"
    r"|--- (?P<result>PASS|FAIL|SKIP): (?P<test>\S+) \([\d.]+s\)"
    r"|(?P<failed>FAIL)"
    r"|DONE (?:\d+ runs, )?(?P<done>\d+ tests?(?:, \d+ [a-z]+)*) in [\d.hm]+s"
    r'|\{"Time":"[^"\n]*","Action":"(?P<action>pass|fail)","Package":"(?P<named>[^"\n]*)","Elapsed".*'
)


@dataclass
class _Run:
    """One `go test` run, added up from its packages' lines, since Go prints no total."""

    end: int = 0
    packages: dict[str, Status] = field(default_factory=dict)
    results: Counter[str] = field(default_factory=Counter)
    failed: bool = False
    selected: bool = False

    def summary(self) -> Summary:
        found, packages = self.results, Counter(self.packages.values())
        good, bad = packages[Status.PASSED], packages[Status.FAILED]
        fault = f"{several(bad, 'package')} failed" if bad else "failed" if self.failed else ""
        totals = (good, len(self.packages), found["sub PASS"] and found["PASS"] + found["sub PASS"], found["sub PASS"])
        if found["PASS"] or not (good or fault or found["FAIL"]):
            summary = tests(found["PASS"], found["FAIL"], found["SKIP"], fault="" if found["FAIL"] else fault)
        elif found["FAIL"]:
            # Without `-v` only the failures are named.
            summary = replace(tests(0, found["FAIL"]), passed=None, skipped=None)
        else:
            summary = said(Status.FAILED, fault) if fault else said(Status.PASSED, f"{several(good, 'package')} passed")
        kept = tuple(dict.fromkeys(filter(None, totals)))
        return replace(summary, totals=kept, selected=self.selected, partial=True)


def _gotestsum(counts: str) -> Summary:
    found = numbers(counts)
    ran, failed = found["tests"] + found["test"], found["failure"] + found["failures"]
    fault = "build failed" if found["error"] or found["errors"] else ""
    return tests(ran - failed - found["skipped"], failed, found["skipped"], (ran,), fault=fault)


def _runs(text: str) -> Found:
    run = _Run()
    # The tests of the package whose line is still to come.
    results: Counter[str] = Counter()
    for match in _LINE.finditer(text):
        if match["done"]:
            yield match.end(), _gotestsum(match["done"])
            run, results = _Run(), Counter()
            continue
        if match["result"]:
            results[("sub " if "/" in match["test"] else "") + match["result"]] += 1
        elif match["failed"]:
            # Any script may print this word, so it counts only among Go's lines or as all that is left.
            run.failed |= not results["FAIL"] and (bool(run.packages or results) or len(text) == len("\nFAIL\n"))
        else:
            package, rest = match["package"] or match["named"], match["rest"] or ""
            if package in run.packages:
                yield run.end, run.summary()
                run = _Run()
            failed = match["verdict"] == "FAIL" or match["action"] == "fail"
            run.packages[package] = Status.FAILED if failed else Status.EMPTY if "[no test" in rest else Status.PASSED
            run.selected |= "[no tests to run]" in rest
            if not failed:
                del results["FAIL"]
            run.results += results
            results = Counter()
        run.end = match.end()
    if run.packages or run.failed or results["FAIL"]:
        run.results += results
        yield run.end, run.summary()


def _go_test(text: str) -> Found:
    for end, summary in _runs(text):
        yield end, replace(summary, check=Check.TEST, tool="go test", language="go")


READERS = (
    OutputReader(("ok  ", "ok \t", "ok\t", "FAIL", "[no test", "DONE ", '"Elapsed"'), _go_test),
    runner(
        "go build",
        Check.BUILD,
        "go",
        (".go:",),
        FaultPattern(r"# \S+(?: \[\S+\])?\n\S+\.go:\d+:\d+: .*", "does not compile"),
    ),
    runner(
        "golangci-lint",
        Check.LINT,
        "go",
        (" issues", ".go:"),
        Total(r"0 issues\.|(\d+) issues:(?=\n\* |\n\Z)", lambda match: problems(int(match[1] or 0))),
        FaultPattern(r"\S+\.go:\d+:\d+: .* \([a-z][a-z\d]{2,}\)", "issues"),
    ),
)
