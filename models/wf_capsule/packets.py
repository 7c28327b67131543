"""The packet that every dispatch must carry, and the write set in it."""

import re
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from ..findings import Place
from ..markdown import Line, fields
from ..scopes import normalised
from .vocabulary import is_nothing, quoted

FIELDS = (
    *("Role", "Objective", "TaskType", "ModelTier", "AgentName", "Skills"),
    *("ReadSet", "WriteSet", "Forbidden", "AC IDs", "MaxReturnTokens", "ReturnSchema"),
)
# A ledger entry has these too, so they alone do not make a packet.
_ALSO_IN_LEDGERS = {"Role", "AgentName", "ReadSet", "WriteSet", "AC IDs"}
_ALIASES = {"agent": "AgentName", "ac": "AC IDs", "acs": "AC IDs"}
_NAMES = {name.lower().replace(" ", ""): name for name in FIELDS} | _ALIASES
_BRACES = re.compile(r"\{([^{}]*,[^{}]*)\}")
_ASIDE = re.compile(r"(?<!\S)\([^()]{0,200}\)(?!/)")
_WORD = re.compile(r"(?:\{[^{}\s]{0,200}\}|[^\s,;`\"'，、])+")
_MOST_PATTERNS, _LONGEST_PATTERN = 200, 300


class Packet(NamedTuple):
    name: str
    given: Mapping[str, str]
    # None for one that was read from a transcript.
    place: Place | None = None
    # False when only its opening was kept: what is not there may follow.
    whole: bool = True

    @property
    def lacks(self) -> list[str]:
        return [name for name in FIELDS if name not in self.given]


def bare(key: str) -> str:
    """A key in normal form: `writeSet`, `write_set` and `Write set` are one key."""
    return re.sub(r"[\W_]", "", key.lower())


def packet_fields(pairs: Iterable[tuple[str, str]]) -> dict[str, str]:
    return {_NAMES[bare(key)]: value for key, value in pairs if bare(key) in _NAMES}


def is_packet(given: Mapping[str, str]) -> bool:
    return bool(given.keys() - _ALSO_IN_LEDGERS)


def field_runs(lines: Iterable[Line]) -> Iterator[tuple[int, dict[str, str]]]:
    """Each run of packet fields, with its first line. A value may go on in the lines beneath its key."""
    start, run, last = 0, dict[str, list[str]](), list[str]()

    def filled() -> dict[str, str]:
        return {name: value for name, parts in run.items() if (value := " ".join(parts).strip())}

    for line in lines:
        found = next(fields([line]), None)
        name = _NAMES.get(bare(found.key)) if found else None
        if run and (name in run or line.text.startswith(("#", "```", "~~~"))):
            yield start, filled()
            run, last = {}, []
        if found and name:
            start = start if run else line.number
            last = run[name] = [found.value]
        elif line.text.strip() and (last == [""] or line.text.startswith((" ", "\t", "- ", "* "))):
            last.append(line.text.strip().removeprefix("- ").removeprefix("* "))
        else:
            last = []
    if run:
        yield start, filled()


def packet_named(given: Mapping[str, str], place: Place) -> Packet:
    return Packet(quoted(given.get("AgentName") or given.get("Role") or "a dispatch"), given, place)


def _expanded(pattern: str) -> Iterator[str]:
    pending = [pattern]
    for _ in range(_MOST_PATTERNS):
        if not pending:
            return
        first = pending.pop()
        if braces := _BRACES.search(first):
            pending += [first[: braces.start()] + each + first[braces.end() :] for each in braces[1].split(",")][::-1]
        else:
            yield first


def write_set(text: str) -> tuple[str, ...]:
    """The paths and patterns among the words. A word with no `/`, `.` or `*` is a path only as a whole entry."""
    if (is_nothing(text) and not text.strip().startswith("*")) or text.strip().lower() in ("read-only", "readonly"):
        return ()
    text = _ASIDE.sub("", text).replace("\\", "/")
    entries = {entry.strip(" `\"'") for entry in text.split(",")}
    words = [word for word in _WORD.findall(text) if word in entries or re.search(r"[/*]|\.\w", word)]
    kept = (word.rstrip(".:") for word in words[:_MOST_PATTERNS] if len(word) <= _LONGEST_PATTERN)
    return tuple(dict.fromkeys(normalised(each) for word in kept if word for each in _expanded(word)))[:_MOST_PATTERNS]
