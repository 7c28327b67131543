"""The failing tests in a run's output, each with the first line that says why."""

import re
from collections.abc import Sequence

from ..runs import FailedTest

MOST_FAILURES = 200
_LONGEST_LINE, _LINES_SEARCHED = 300, 40
_NAMED = re.compile(
    r"(?:FAILED|ERROR) (?P<pytest>\S+\.py(?:::[^\s\[]+(?:\[.*?\])?)?)(?: - (?P<why>.*))?$"
    r"|(?:FAIL|ERROR): (?P<unittest>\S+ \(\S+\))"
    r"|--- FAIL: (?P<go>\S+)"
    r"|---- (?P<cargo>\S+) stdout ----"
    r"|● (?!Console$)(?P<jest>.+)"
    r"|FAIL {2}(?P<vitest>\S+ > .+)"
    r"|not ok \d+ (?:- )?(?P<tap>[^#]+)$"
    r"|✖ (?!failing tests:)(?P<node>.+) \([\d.]+m?s\)$"
    r"|rspec (?P<rspec>\S+:\d+ # .+)"
    r"|\[ERROR\] +(?P<maven>[\w.$]+\.\w+)(?: --)? +Time elapsed.*<<< (?:FAILURE|ERROR)!"
)
_CAUSE = re.compile(r"\w*(?:Error|Exception)\b(?!')|^E  |^expect\(|^assert(?:ion)? .*failed|_test\.go:\d+:|^error: '")


def _cause_after(lines: Sequence[str], index: int) -> str:
    for line in lines[index + 1 : index + _LINES_SEARCHED]:
        if _NAMED.match(line):
            break
        if _CAUSE.search(line) and not line.startswith(("raise ", "with ", "File ")):
            return line
    return ""


def failures_in(output: Sequence[str]) -> tuple[FailedTest, ...]:
    lines, found = [line.strip()[:_LONGEST_LINE] for line in output], dict[str, str]()
    for index, line in enumerate(lines):
        if len(found) < MOST_FAILURES and (named := _NAMED.match(line)):
            name = next(text for group, text in named.groupdict().items() if text and group != "why").strip()
            # unittest gives `test_a (pkg.Class.test_a)`, or before Python 3.11 `test_a (pkg.Class)`.
            if named["unittest"]:
                short, _, place = name.removesuffix(")").partition(" (")
                name = place if place.endswith(f".{short}") else f"{place}.{short}"
            found[name] = found.get(name) or named["why"] or _cause_after(lines, index)
    return tuple(FailedTest(name=name, cause=cause) for name, cause in found.items())
