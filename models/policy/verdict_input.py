"""Finds the one verdict in a JSON file or in an agent's message."""

import re
from contextlib import suppress
from typing import Any

from ..markdown import Markdown
from ..yaml_data import BadData, LocatedData, Route
from .data import located_json, shown, strict_json
from .verdict import COMMON

FENCE = "ca-verdict"
_PAIR = re.compile(r"(?:[-*] )?([A-Za-z_][\w.]{0,99})[ \t]*+:(.*)")
# A task may be called 12 or 1.10, and that is no number.
_TEXTS = (*COMMON, "reason")
# Only these, so that no program can drop out of the revision by quoting a verdict.
SAVED_AS = (".json", ".md", ".txt")
_REVISION = re.compile(r"[0-9a-f]{40}\+[0-9a-f]")


def find_verdict(text: str) -> LocatedData:
    """Finds the verdict, with line numbers from the whole text. Raises `BadData`."""
    if text.lstrip().startswith("{"):
        return located_json(text)
    page = Markdown(text, loose=True)
    fences = [fence for fence in page.fences if fence.language == FENCE]
    if not fences:
        raise BadData(f"there is no verdict: neither a JSON object nor a fenced {FENCE} block")
    if len(fences) > 1:
        raise BadData(f"there are {len(fences)} {FENCE} blocks, and only one may be", fences[1].start)
    if fences[0].end is None:
        raise BadData(f"the {FENCE} block is never closed", fences[0].start)
    block = "\n" * fences[0].start + page.fenced(fences[0])
    return located_json(block) if block.lstrip().startswith("{") else _flat(block, fences[0].start)


def is_saved_verdict(path: str, text: str) -> bool:
    """Whether a file is a saved verdict. Those are left out of the revision, or saving one would change it."""
    if not text:  # `cat > v.json <<END` makes the file before it asks for the revision
        return path.endswith(".json")
    if not path.endswith(SAVED_AS) or not _REVISION.search(text):
        return False
    try:
        values = find_verdict(text).data
    except BadData:
        return False
    return all(key in values for key in COMMON)


def _flat(block: str, start: int) -> LocatedData:
    """Parses flat `key: value` lines. `tests.run: 3` is a part of `tests`. A value is JSON if valid, else text."""
    values: dict[str, Any] = {}
    lines: dict[Route, int] = {(): start}
    for number, line in enumerate(map(str.strip, block.split("\n")), 1):
        if not line or line.startswith("#"):
            continue
        if not (pair := _PAIR.fullmatch(line)):
            raise BadData(f"{shown(line)} is not `key: value`", number)
        key, _, part = pair[1].partition(".")
        route = (key, part) if part else (key,)
        if route in lines or not isinstance(values.get(key, {}), dict) or part in values.get(key, {}):
            raise BadData(f"the key {pair[1]} is there twice", number)
        value = _value(key, pair[2].strip(), number)
        values[key] = {**values.get(key, {}), part: value} if part else value
        lines[route] = number
        lines.setdefault((key,), number)
    return LocatedData(values, lines)


def _value(key: str, text: str, line: int) -> Any:
    try:
        if text.startswith(("{", '"', '["', "[{")):
            return strict_json(text).data
    except BadData as problem:
        raise BadData(f"{key}: {problem}", line) from None
    if key in _TEXTS:
        return text
    with suppress(BadData):
        return strict_json(text).data
    if key == "upstream" or (text.startswith("[") and text.endswith("]")):
        return [name.strip() for name in text.strip("[]").split(",") if name.strip()]
    return text
