"""Strict JSON, or YAML, with the line of each value."""

import json
from typing import Any

from ..json_data import read_json
from ..yaml_data import MOST_CHARACTERS, BadData, LocatedData, read_yaml

MOST_DIGITS = 18


def shown(value: object) -> str:
    """A value as it may be quoted in a finding."""
    text = json.dumps(value, ensure_ascii=False)
    return text if len(text) <= 60 else f"{text[:59]}…"


def strict_json(text: str) -> LocatedData:
    """Parses JSON, refusing repeated keys, NaN and huge numbers, on which readers differ. Raises `BadData`."""

    def fail(cause: str, token: str) -> BadData:
        return BadData(cause, text.count("\n", 0, max(0, text.rfind(token))) + 1)

    def mapping(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        found: dict[str, Any] = {}
        for key, value in pairs:
            if key in found:
                raise _Repeated(key)
            found[key] = value
        return found

    def constant(word: str) -> None:
        raise fail(f"{word} is not a JSON value", word)

    def integer(digits: str) -> int:
        if len(digits) > MOST_DIGITS + 1:
            raise fail(f"a number has more than {MOST_DIGITS} digits", digits)
        return int(digits)

    def fraction(digits: str) -> float:
        if abs(number := float(digits)) == float("inf"):
            raise fail("a number is too large", digits)
        return number

    try:
        return read_json(
            text, object_pairs_hook=mapping, parse_constant=constant, parse_int=integer, parse_float=fraction
        )
    except _Repeated as repeated:
        raise BadData(f"the key {shown(str(repeated))} is there twice", _line_of_repeat(text)) from None


class _Repeated(Exception):
    pass


def _line_of_repeat(text: str) -> int:
    """The line of a repeated key, found with the YAML reader, since JSON is YAML."""
    try:
        read_yaml(text.replace("\t", " "))
    except BadData as problem:
        return problem.line
    return 1


def located_json(text: str) -> LocatedData:
    if len(text) > MOST_CHARACTERS:
        raise BadData(f"it is longer than {MOST_CHARACTERS:,} characters")
    return strict_json(text)


def located_settings(text: str) -> LocatedData:
    """Parses JSON or YAML. JSON is tried first: its reader starts faster, and keeps numbers and booleans."""
    try:
        return located_json(text)
    except BadData as as_json:
        try:
            return read_yaml(text)
        except BadData as as_yaml:
            raise (as_json if text.lstrip().startswith("{") else as_yaml) from None
