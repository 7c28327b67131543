"""Reads a command's output with every tool's reader."""

import re
from bisect import bisect_left
from collections import defaultdict
from itertools import accumulate, islice

from msgspec.structs import replace

from ..wording import without_colour
from .readers import ci, go, java, javascript, others, python, rust, wrappers
from .summary import Check, Status, Summary

_READERS = tuple(
    reader for each in (python, javascript, go, rust, java, others, wrappers, ci) for reader in each.READERS
)
_HEAD, _TAIL = 32 * 1024, 64 * 1024
# With lines this short, no pattern can take long over one.
_LONGEST_LINE = 300
_MOST_SOURCES = 64
_MOST_FAILING = 8
_FAILING = re.compile(
    r"^ {0,8}(?:FAILED|FAIL|--- FAIL:)[ \t]{1,3}(\w\S{2,150})|^test (\S{3,150}) \.\.\. FAILED", re.MULTILINE
)
# The tool of a summary that is only a line such as `echo "exit=$?"` prints.
EXIT_LINE = "exit line"
_EXIT = re.compile(r"(?im)^(?:\w{1,12}[ _])?(?:exit|rc|status)(?:[ _]?(?:code|status))?[=: ]{1,3}(\d{1,3})$")
_PREFIX = re.compile(
    r"(?:[@\w./-]++:[a-z][\w:-]*:"  # turbo
    r"|[@a-z.][@\w./-]*+ (?:test|lint|build|type|check)[\w:-]*:"  # pnpm -r, bun --filter
    r"|[A-Za-z][\w.-]*+ \|"  # docker compose
    r"|\[[a-z\d@][\w:./@-]*+\](?! ›| ERROR task failed)"  # mise, concurrently
    r"|(#\d++) \d++\.\d++"  # docker build
    r")(?: |$)"
)


def summaries_in(output: str) -> tuple[Summary, ...]:
    """A summary for each run of a tool in the output, in the order in which they ended."""
    text = without_colour(_ends(output))
    readers = [reader for reader in _READERS if any(hint in text for hint in reader.hints)]
    found: list[tuple[int, Summary]] = []
    for numbers, lines in _by_source(text) if readers else ():
        joined = "\n" + "\n".join(lines) + "\n"
        if read := [each for reader in readers for each in reader.read(joined)]:
            ends = list(accumulate(len(line) + 1 for line in lines))
            found += ((numbers[bisect_left(ends, end)], summary) for end, summary in read)
    found.sort(key=lambda each: each[0])
    told = (*_with_failing(_without_echoes([summary for _, summary in found]), text), *ci.listed_in(text))
    return told or _exit_line(text)


def _exit_line(text: str) -> tuple[Summary, ...]:
    """The summary of an `exit=N` line, which may be all that is left when output was redirected."""
    found = list(_EXIT.finditer(text)) if len(text) < _LONGEST_LINE else []
    if len(found) != 1:
        return ()
    # Only the command can tell whether the number is a status, so here it neither passes nor fails.
    return (Summary(None, EXIT_LINE, Status.EMPTY, found[0][0], totals=(int(found[0][1]),)),)


def _with_failing(summaries: list[Summary], text: str) -> list[Summary]:
    """Adds the failing tests' names, unless the output holds several test runs that they could belong to."""
    tests = [each for each in summaries if each.check is Check.TEST]
    if len(tests) != 1 or tests[0].status is not Status.FAILED:
        return summaries
    names = tuple(dict.fromkeys(found[1] or found[2] for found in islice(_FAILING.finditer(text), _MOST_FAILING)))
    return [replace(each, failing=names) if each is tests[0] else each for each in summaries]


def _ends(output: str) -> str:
    """The start and end of a long output, in whole lines: half of `1 failed, 9 passed in 1s` would read as a pass."""
    if len(output) <= _HEAD + _TAIL:
        return output
    head, tail = output[:_HEAD], output[-_TAIL:]
    start = re.search(r"[\r\n]", tail)
    return head[: head.rfind("\n") + 1] + (tail[start.start() :] if start else "")


def _by_source(text: str) -> list[tuple[list[int], list[str]]]:
    """Lines and their numbers, grouped by prefix: tools that run in parallel interleave their output."""
    sources: defaultdict[str, tuple[list[int], list[str]]] = defaultdict(lambda: ([], []))
    for number, printed in enumerate(text.splitlines()):
        line, source = " ".join(printed.split())[:_LONGEST_LINE], ""
        if prefix := _PREFIX.match(line):
            line, source = line[prefix.end() :], prefix[1] or prefix[0]
        if line:
            numbers, lines = sources[source if source in sources or len(sources) < _MOST_SOURCES else ""]
            numbers.append(number)
            lines.append(line)
    return list(sources.values())


def _without_echoes(summaries: list[Summary]) -> list[Summary]:
    """Drops a wrapper's failure when a tool, or a wrapper inside it, has already reported it."""
    failed = [each for each in summaries if each.status is Status.FAILED]
    told: set[Check | None] = {each.check for each in failed if not wrappers.is_echo(each)}
    named = bool(told) or any(each.check for each in failed)
    kept = []
    for summary in summaries:
        if wrappers.is_echo(summary):
            if summary.check in told or (summary.check is None and named):
                continue
            told.add(summary.check)
        kept.append(summary)
    return kept
