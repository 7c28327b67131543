"""What agents found: a review's findings by severity, and the Delivery Findings."""

import re
from enum import StrEnum
from typing import NamedTuple

from ..markdown import Line, plain, table


class Level(StrEnum):
    CRITICAL = "critical"
    HIGH = "high"
    MEDIUM = "medium"
    LOW = "low"
    INFO = "info"
    # A check that the reviewer says has passed.
    VERIFIED = "verified"

    @property
    def blocks(self) -> bool:
        return self in (Level.CRITICAL, Level.HIGH)


_LEVELS = {level.upper(): level for level in Level} | {
    "BLOCKING": Level.HIGH,
    "MAJOR": Level.HIGH,
    "MED": Level.MEDIUM,
    "MINOR": Level.LOW,
    "NIT": Level.LOW,
}
_ANY_LEVEL = re.compile("|".join(_LEVELS))
_ORIGINS = ("EDGE", "SILENT", "TEST", "DOC", "TYPE", "SEC", "SIMPLE", "RULE")
_LEADING_TAG = re.compile(r"[^\w\[]{0,8}(?:\[([A-Za-z]{3,8})\]|([A-Z]{3,8})\b(?!-\w))")
_FIXED = re.compile(r"(?<!NOT )(?<!not )\b(?:FIXED|RESOLVED)\b|(?:^|[·—→(] ?)(?:✅ ?)?(?:[Ff]ixed|[Rr]esolved)\b")
_DELIVERY = re.compile(r"\[?(gap|conflict|question|improvement)\]? ?(?:\((non-?)?(blocking)\))?:?", re.IGNORECASE)


class RaisedFinding(NamedTuple):
    level: Level
    origins: tuple[str, ...]
    text: str
    line: int


class Delivery(NamedTuple):
    kind: str
    blocking: bool
    text: str
    line: int


def _tags(text: str) -> tuple[list[str], str]:
    tags: list[str] = []
    at = 0
    while (tag := _LEADING_TAG.match(text, at)) and (name := (tag[1] or tag[2]).upper()) in (*_LEVELS, *_ORIGINS):
        tags.append(name)
        at = tag.end()
    return tags, text[at:].lstrip(" :—–-") if tags else text


def raised_in(line: Line) -> RaisedFinding | None:
    """The finding in a line. Its tag must lead the line or cell: a later tag, or a note of a fix, only quotes one."""
    if not _ANY_LEVEL.search(line.text.upper()):
        return None
    rows = table([line])
    cells = [plain(cell) for cell in rows[0].cells] if rows else [line.words]
    tags, words = [], []
    for index, cell in enumerate(cells):
        own, rest = _tags(cell.upper() if cell.upper() in _LEVELS else cell) if index < 3 else ([], cell)
        tags += own
        words += [rest] if rest.strip("-–— ") and not rest.isdigit() else []
    level, text = next((_LEVELS[tag] for tag in tags if tag in _LEVELS), None), " · ".join(words)
    if level is None or not text or (level is not Level.VERIFIED and _FIXED.search(text)):
        return None
    return RaisedFinding(level, tuple(tag for tag in tags if tag in _ORIGINS), text, line.number)


def delivery_in(line: Line) -> Delivery | None:
    text = plain(line.text)
    found = _DELIVERY.match(text)
    if found is None or not (found[3] or found[0].endswith(":")):
        return None
    return Delivery(found[1].lower(), bool(found[3]) and not found[2], text[found.end() :].strip(), line.number)
