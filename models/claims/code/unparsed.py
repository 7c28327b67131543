"""Findings for a file that is not compared as a tree: one in another language, or one that does not parse."""

import posixpath
import re
from collections import Counter
from collections.abc import Iterator, Sequence

from . import paths
from .change import CodeFinding
from .outline import File, brief
from .syntax import MOST_CHARACTERS, PARSED

_SKIP = re.compile(
    r"@(Disabled|Ignore|tag :skip)\b|@Test\(enabled ?= ?false|\[(Ignore\b|(Fact|Theory)\(Skip\b)"
    r"|(xit|xdescribe|xcontext|xspecify|fit|fdescribe)[( ]['\"]|(skip|pending)($|[( ]['\"])"
    r"|(\$this->|self::)markTest(Skipped|Incomplete)|GTEST_SKIP|TEST(_F)?\(\w+, ?DISABLED_|throw XCTSkip|Assert\.Ignore"
)


def unparsed(files: Sequence[File]) -> Iterator[CodeFinding]:
    tests = [file for file in files if paths.is_test(file.path)]
    foreign = [
        file for file in tests if paths.language(file.path) not in PARSED or (file.problem and not file.new_text)
    ]
    added = {line for file in tests for line in _lines(file.new_lines) - _lines(file.old_lines)} if foreign else set()
    arrived = {posixpath.basename(file.path) for file in tests if file.old_text is None}
    marks = Counter(text for file in foreign for _, text in _skips(file.old_lines))
    for file in foreign:
        path, lines = file.path, _lines(file.old_lines)
        if file.new_text is None:
            is_moved = len(lines & added) * 2 >= len(lines) or posixpath.basename(path) in arrived
            if file.own and not is_moved:
                yield CodeFinding(
                    "test-deleted", f"{path} was deleted (told by its lines; its tests were not compared)", path
                )
        elif file.own and file.old_text is not None:
            yield CodeFinding(
                "cannot-check",
                f"the tests in {path} were not compared: "
                + (f"it {file.problem}" if file.problem else "its language is not parsed"),
                path,
            )
        for line, text in _skips(file.new_lines) if len(file.new_text or "") <= MOST_CHARACTERS else ():
            marks[text] -= 1
            if file.own and marks[text] < 0:
                message = f"a skip marker is new (told by its line; the tests were not compared): {brief(text)}"
                yield CodeFinding("test-skipped", message, path, line, file.quotes(0, line))
    for file in files:
        if file.own and file.problem and file.new_text:
            side = "it" if file.new.problem else "its earlier text"
            yield CodeFinding("cannot-check", f"{file.path} was not compared: {side} {file.problem}", file.path)


def _lines(lines: list[str]) -> set[str]:
    return {text for line in lines if len(text := line.strip()) > 5}


def _skips(lines: list[str]) -> list[tuple[int, str]]:
    """The skip markers with their lines. The reason is left out, so that rewording it does not count as a new skip."""
    return [
        (number, found[0].strip("( '\""))
        for number, line in enumerate(lines, 1)
        if (found := _SKIP.match(line.strip()))
    ]
