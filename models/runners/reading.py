"""The terms in which a tool's output is described.

A reader sees lines with no colour, prefix or indentation, single spaces inside, and no blank lines between.
"""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from enum import Enum, auto
from functools import cache
from typing import NamedTuple

from msgspec.structs import replace

from .summary import Check, Status, Summary

Match = re.Match[str]
# Summaries, each with the place in the text where its run ended.
Found = Iterator[tuple[int, Summary]]

_NUMBER_FIRST = re.compile(r"(?<![\w.])(\d{1,9}) ([a-z]+)")
_NAME_FIRST = re.compile(r"(?<![A-Za-z])([A-Za-z]+)(?:: |=| )(\d{1,9})\b")


class OutputReader(NamedTuple):
    # It is tried only on output that holds one of these as printed, so they rely on no spacing.
    hints: tuple[str, ...]
    read: Callable[[str], Found]


def lines(pattern: str) -> re.Pattern[str]:
    """Matches whole lines. Numbers are kept short enough to be stored."""
    return re.compile(r"\n(?:" + pattern.replace(r"\d+", r"\d{1,9}") + r")(?=\n)")


def numbers(text: str) -> Counter[str]:
    """The counts in text such as `2 failed, 9 passed`."""
    found: Counter[str] = Counter()
    for number, name in _NUMBER_FIRST.findall(text):
        found[name] += int(number)
    return found


def labelled(text: str) -> Counter[str]:
    """The counts in text such as `Failures: 2`, `failures=2` or `fail 2`."""
    return Counter({name.lower(): int(number) for name, number in _NAME_FIRST.findall(text)})


def said(status: Status, text: str, *totals: int) -> Summary:
    """A summary with no check or tool; `runner` fills those in."""
    return Summary(None, "", status, text, totals=totals)


def tests(
    passed: int,
    failed: int,
    skipped: int = 0,
    totals: Iterable[int] = (),
    *,
    fault: str = "",
    selected: bool = False,
    partial: bool = False,
) -> Summary:
    """A test run's summary. `fault` is what failed the run although no test is counted as failed."""
    passed = max(passed, 0)
    counts = (("failed", failed), ("passed", passed), ("skipped", skipped))
    text = ", ".join(filter(None, (fault, *(f"{number} {name}" for name, number in counts if number))))
    status = Status.FAILED if failed or fault else Status.PASSED if passed else Status.EMPTY
    kept = tuple(number for number in totals if number)
    return Summary(Check.TEST, "", status, text or "no tests ran", passed, failed, skipped, kept, selected, "", partial)


def problems(errors: int, warnings: int = 0, *totals: int) -> Summary:
    text = ", ".join(several(number, name) for name, number in (("error", errors), ("warning", warnings)) if number)
    return said(Status.FAILED if errors else Status.PASSED, text or "no problems", *totals)


def several(number: int, name: str) -> str:
    return f"{number} {name}{'' if number == 1 else 's'}"


def spoiled(summary: Summary, fault: str) -> Summary:
    if summary.status is Status.FAILED:
        return summary
    text = fault if summary.status is Status.EMPTY else f"{fault} after {summary.text}"
    return replace(summary, status=Status.FAILED, text=text)


class FaultScope(Enum):
    # It fails the run whose total comes next, or came last.
    NEXT = auto()
    LAST = auto()
    # It counts only when the total was cut off, since green logs hold such lines too.
    WITHOUT_TOTAL = auto()


class Total(NamedTuple):
    pattern: str
    # None when too little of the total is there to tell.
    read: Callable[[Match], Summary | None]


class FaultPattern(NamedTuple):
    pattern: str
    text: str
    bearing: FaultScope = FaultScope.WITHOUT_TOTAL


def no_tests(pattern: str) -> Total:
    return Total(pattern, lambda _: tests(0, 0))


def runner(
    tool: str, check: Check, language: str, hints: tuple[str, ...], *rules: Total | FaultPattern
) -> OutputReader:
    # Compiled at the first use: most outputs need one reader of the many.
    patterns = cache(lambda: [(lines(rule.pattern), rule) for rule in rules])

    def read(text: str) -> Found:
        matches = [(match, rule) for pattern, rule in patterns() for match in pattern.finditer(text)]
        for end, summary in _runs(sorted(matches, key=lambda each: each[0].end())):
            yield end, replace(summary, check=check, tool=tool, language=language)

    return OutputReader(hints, read)


def _runs(matches: list[tuple[Match, Total | FaultPattern]]) -> list[tuple[int, Summary]]:
    runs: list[tuple[int, Summary]] = []
    waiting: dict[FaultScope, tuple[int, str]] = {}

    def fail_last(end: int, fault: str) -> None:
        runs.append((end, spoiled(runs.pop()[1], fault) if runs else said(Status.FAILED, fault)))

    for match, rule in matches:
        if isinstance(rule, Total):
            if summary := rule.read(match):
                fault = waiting.get(FaultScope.NEXT)
                runs.append((match.end(), spoiled(summary, fault[1]) if fault else summary))
                waiting.clear()
        elif rule.bearing is FaultScope.LAST:
            fail_last(match.end(), rule.text)
        else:
            waiting[rule.bearing] = (match.end(), rule.text)
    # What went to stderr may stand after the total that it belongs before.
    if FaultScope.NEXT in waiting:
        fail_last(*waiting[FaultScope.NEXT])
    if (cut := waiting.get(FaultScope.WITHOUT_TOTAL)) and not (runs and runs[-1][1].status is Status.FAILED):
        runs.append((cut[0], said(Status.FAILED, cut[1])))
    return runs
