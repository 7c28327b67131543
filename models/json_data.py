"""The one JSON reader for files that findings point into: data, and the line of each key and list entry."""

import json
import re
from typing import Any

from .yaml_data import BadData, LocatedData, Route

_TOKEN = re.compile(r'"(?:[^"\\]++|\\.)*+"|[][{},\n]|[^][{},\s":]+', re.DOTALL)
_DEEPEST_LINE = 5


def _lines(text: str) -> dict[Route, int]:
    """The line of each key and list entry in a valid JSON text."""
    lines: dict[Route, int] = {}
    # For each open container, the key or index in hand; None while an object waits for its next key.
    route: list[Any] = []
    line = 1
    for token in _TOKEN.findall(text):
        if token == "\n":
            line += 1
        elif token == ",":
            route[-1] = route[-1] + 1 if isinstance(route[-1], int) else None
        elif token in ("]", "}"):
            route.pop()
        else:
            if route and route[-1] is None:
                route[-1] = token[1:-1]
            if len(route) <= _DEEPEST_LINE:
                lines.setdefault(tuple(route), line)
            if token in ("[", "{"):
                route.append(0 if token == "[" else None)
            line += token.count("\n")
    return lines


def read_json(text: str, **options: Any) -> LocatedData:
    """Parses JSON, keeping each value's line. The options are those of `json.loads`. Raises `BadData`."""
    try:
        return LocatedData(json.loads(text, **options), _lines(text))
    except json.JSONDecodeError as problem:
        cause = problem.msg.removesuffix(" at")
        raise BadData(f"not JSON: {cause[0].lower()}{cause[1:]}", problem.lineno) from None
    except RecursionError:
        raise BadData("it nests too deeply") from None
    except ValueError:
        raise BadData("it holds a huge number") from None
