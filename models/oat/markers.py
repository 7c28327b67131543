"""Reads a journal's `**Status:**` and SHA lines leniently. `exact` says whether OAT reads one the same way."""

import re
from collections.abc import Iterable
from enum import StrEnum
from typing import NamedTuple

from ..markdown import Line, field
from ..value import Value


class MarkerStatus(StrEnum):
    PENDING = "pending"
    IN_PROGRESS = "in_progress"
    COMPLETED = "completed"
    FAILED = "failed"
    EXTRACTED = "extracted"
    CANCELLED = "cancelled"
    NO_CHANGE = "no-change"
    BLOCKED = "blocked"


PHASE_STATUSES = frozenset(
    {
        MarkerStatus.PENDING,
        MarkerStatus.IN_PROGRESS,
        MarkerStatus.COMPLETED,
        MarkerStatus.FAILED,
        MarkerStatus.EXTRACTED,
    }
)
_SPELLINGS = {re.sub("[_-]", " ", status): status for status in MarkerStatus} | {
    "complete": MarkerStatus.COMPLETED,
    "done": MarkerStatus.COMPLETED,
    "canceled": MarkerStatus.CANCELLED,
    "not started": MarkerStatus.PENDING,
}
_WORD = "|".join(spelling.replace(" ", "[ _-]") for spelling in _SPELLINGS)
_STATUS = re.compile(rf"[^\w~\[{{<]*(?P<word>{_WORD})(?![\w-])[`*]*(?P<rest>.*)", re.IGNORECASE)
# After the word, these make it something else: the template's menu, a question, or "complete except for ...".
_NO_REMARK = re.compile(rf"\s*(?:[/|]\s*`?(?:{_WORD})\b|\?|(?!(?:on|at|in|by|via|with)\b)[a-z])", re.IGNORECASE)
_SHA = re.compile(r"`?(?P<sha>[0-9a-f]{7,64})(?!\w)`?(?P<rest>.*)", re.IGNORECASE)
_LABEL = re.compile(r"\*\*([^*:]+):\*\*(.*)")
_FULL_LENGTHS = (40, 64)


class Marker(NamedTuple):
    line: int
    # In lower case.
    label: str
    value: str
    # `**Label:** value` with nothing in front.
    exact: bool


class StatusMarker(Value):
    line: int
    status: MarkerStatus
    remark: str
    exact: bool


class Sha(Value):
    """A commit that the journal names: a phase's anchor, or a record's commit."""

    line: int
    digits: str
    remark: str
    exact: bool

    @property
    def full(self) -> bool:
        return len(self.digits) in _FULL_LENGTHS


def digits_of(sha: Sha | None) -> str | None:
    return sha.digits if sha else None


def markers_of(lines: Iterable[Line]) -> list[Marker]:
    """The markers in some lines. Those in OAT's exact form come first, so `- Status: ...` in prose never wins."""
    found = []
    for line in lines:
        if label := _LABEL.match(line.text.strip()):
            found.append(Marker(line.number, label[1].lower(), label[2].strip(), label[1] == label[1].capitalize()))
        elif loose := field(line):
            found.append(Marker(line.number, loose.key, loose.value, False))
    return sorted(found, key=lambda marker: not marker.exact)


def labelled(markers: Iterable[Marker], *labels: str) -> list[Marker]:
    return [marker for marker in markers if marker.label in labels]


def _remark(rest: str) -> str:
    return rest.strip().lstrip("|·,;:.-–— ")


def status_of(marker: Marker) -> StatusMarker | None:
    match = _STATUS.match(marker.value)
    if not match or _NO_REMARK.match(match["rest"]):
        return None
    status = _SPELLINGS.get(re.sub("[_-]", " ", match["word"].lower()))
    if status is None:
        return None
    exact = marker.exact and marker.value == status
    return StatusMarker(line=marker.line, status=status, remark=_remark(match["rest"]), exact=exact)


def statuses_of(markers: Iterable[Marker]) -> list[StatusMarker]:
    return [found for marker in labelled(markers, "status") if (found := status_of(marker))]


def sha_of(markers: Iterable[Marker]) -> Sha | None:
    """The first SHA that OAT reads, else the first that a person would."""
    found = []
    for marker in markers:
        if match := _SHA.match(marker.value):
            digits = match["sha"].lower()
            exact = marker.exact and marker.value == digits and len(digits) in _FULL_LENGTHS
            found.append(Sha(line=marker.line, digits=digits, remark=_remark(match["rest"]), exact=exact))
    return min(found, key=lambda sha: not sha.exact, default=None)
