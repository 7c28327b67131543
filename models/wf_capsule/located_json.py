"""A JSON object, with the line of each key and list entry near its top."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from ..document import Document
from ..findings import Finding, Place, error
from ..json_data import read_json
from ..yaml_data import BadData, Route
from .vocabulary import quoted

_DEEPEST = 3


@dataclass(frozen=True)
class LocatedJson:
    path: str
    data: Mapping[str, Any] = field(default_factory=dict)
    lines: Mapping[Route, int] = field(default_factory=dict)
    problem: Finding | None = None

    def place(self, *route: str | int) -> Place:
        return Place(path=self.path, line=self.lines.get(route))


def read_object(document: Document) -> LocatedJson:
    """Parses a JSON object. Numbers stay strings, so that none is too large to read."""
    try:
        found = read_json(document.text, parse_int=str, parse_float=str, parse_constant=str, strict=False)
    except BadData as problem:
        cause, line = f"{document.path.rpartition('/')[2]}: {problem}", problem.line
    else:
        if isinstance(found.data, dict):
            return LocatedJson(document.path, found.data, found.lines)
        cause, line = "it is not a JSON object", 1
    return LocatedJson(document.path, problem=error("unreadable", cause, document.path, line))


def words_of(value: object, depth: int = 0) -> str:
    """Any value as a person would read it out."""
    if isinstance(value, str):
        return value.strip()
    if isinstance(value, dict | list) and depth < _DEEPEST:
        parts = value.values() if isinstance(value, dict) else value
        return ", ".join(filter(None, (words_of(part, depth + 1) for part in parts)))
    return "true" if value is True else ""


def first_of(entry: Mapping[str, Any], *keys: str) -> str:
    return quoted(next(filter(None, (words_of(entry.get(key)) for key in keys)), ""))
