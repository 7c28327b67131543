"""The one YAML reader: plain data, the line of every value, and limits."""

import re
from bisect import bisect_left
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, TypeAlias

from .wording import one_line

# Scalars stay as they were written: a short SHA such as 0123456 or 12e4567 is no number.
Data: TypeAlias = "str | list[Data] | dict[str, Data] | None"
# The keys and indexes that lead to a value.
Route: TypeAlias = tuple[str | int, ...]

MOST_CHARACTERS = 500_000
# Aliases can make a few lines stand for billions of values, or for a value that holds itself.
MOST_VALUES, MOST_DEPTH = 50_000, 40
_TOO_DEEP = re.compile(r"(?:[\[{][ \t]*+){200}")


class BadData(Exception):
    """YAML or JSON that cannot be read. `line` is where the problem is."""

    def __init__(self, cause: str, line: int = 1) -> None:
        super().__init__(cause)
        self.line = line


def text_of(data: Data) -> str | None:
    """A scalar's text on one line. None for an empty string, the word null or a template's `{placeholder}`."""
    text = one_line(data) if isinstance(data, str) else ""
    return None if text in ("", "null") or text[0] + text[-1] == "{}" else text


@dataclass(frozen=True)
class LocatedData:
    """YAML or JSON, with the line of each value."""

    # `Data` from YAML. JSON also has numbers and booleans.
    data: Any = None
    lines: Mapping[Route, int] = field(default_factory=dict)

    def line(self, *route: str | int) -> int:
        """The line of the value at `route`, or of its nearest ancestor that exists."""
        return next((self.lines[route[:n]] for n in range(len(route), -1, -1) if route[:n] in self.lines), 1)


class _Walk:
    """Turns YAML's nodes into plain data, within the limits."""

    def __init__(self, source: str, first_line: int) -> None:
        self._breaks = [index for index, character in enumerate(source[:-1]) if character == "\n"]
        self._first_line, self._left = first_line, MOST_VALUES
        self.lines: dict[Route, int] = {}

    def line(self, mark: Any) -> int:
        """The line number of a parser mark, counting only LF as editors do. YAML counts other line breaks too."""
        return self._first_line + bisect_left(self._breaks, mark.index)

    def data(self, node: Any, route: Route = ()) -> Data:
        self._left -= 1 + len(node.value) // 100
        if self._left < 0 or len(route) > MOST_DEPTH:
            limits = f"the limits are {MOST_DEPTH} levels and {MOST_VALUES:,} values"
            raise BadData(f"it nests too deeply or its aliases expand too far: {limits}", self.line(node.start_mark))
        self.lines.setdefault(route, self.line(node.start_mark))
        if node.id == "scalar":
            return None if str(node.tag).endswith(":null") else str(node.value)
        if node.id == "sequence":
            return [self.data(entry, (*route, index)) for index, entry in enumerate(node.value)]
        mapping: dict[str, Data] = {}
        for key, value in node.value:
            name = str(self.data(key, (*route, -1)))
            if name in mapping:
                raise BadData(f"the key {name} is there twice", self.line(key.start_mark))
            self.lines[*route, name] = self.line(key.start_mark)
            mapping[name] = self.data(value, (*route, name))
        return mapping


def read_yaml(source: str, first_line: int = 1) -> LocatedData:
    """Parses YAML, keeping each value's line. Scalars stay strings. Raises `BadData`."""
    from ruamel.yaml import YAML  # slow to import, and most harnesses do without it
    from ruamel.yaml.error import YAMLError

    if len(source) > MOST_CHARACTERS:
        raise BadData(f"it is longer than {MOST_CHARACTERS:,} characters")
    walk, yaml = _Walk(source, first_line), YAML(typ="safe", pure=True)
    yaml.composer.warn_double_anchors = False
    # The scanner takes seconds over a line of opening brackets, before any depth can be counted.
    if brackets := _TOO_DEEP.search(source):
        line = first_line + source.count("\n", 0, brackets.start())
        raise BadData(f"it nests too deeply: the limit is {MOST_DEPTH} levels", line)
    try:
        root = yaml.compose(source)
    except YAMLError as problem:
        # YAML allows a tab at the end of a line, and the library does not.
        if "\t" in source and source != (trimmed := "\n".join(line.rstrip(" \t") for line in source.split("\n"))):
            return read_yaml(trimmed, first_line)
        # An unclosed quote or bracket is noticed far from where it opened.
        opened = getattr(problem, "context_mark", None) if "block" not in str(getattr(problem, "context", "")) else None
        mark = opened or getattr(problem, "problem_mark", None)
        cause = getattr(problem, "problem", None) or str(problem).partition("\n")[0]
        cause += "; it holds a no-break space, which YAML does not take for a space" * ("\xa0" in source)
        raise BadData(one_line(cause), walk.line(mark) if mark else 1) from None
    except RecursionError:
        raise BadData("it nests too deeply") from None
    except (ValueError, OverflowError, AssertionError):  # the scanner's own, for an escape or a version out of range
        raise BadData("it holds an escape or a directive that YAML does not allow") from None
    return LocatedData() if root is None else LocatedData(walk.data(root), walk.lines)
