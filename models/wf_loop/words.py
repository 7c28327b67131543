"""The words and numbers in a cycle's fields, read as a person would."""

import re
from collections.abc import Sequence
from datetime import datetime
from enum import StrEnum
from functools import lru_cache

_STEP = re.compile(r"→|->|=>")
_DRESS = re.compile(r"^[\W_]+")
_BRACKETS = re.compile(r"[(（][^()（）]*[)）]")
_SEPARATOR = re.compile(r"[,;，、；]| \+ ")
_PATH = re.compile(r"[^\s:]{1,400}")
_FILE_NAME = re.compile(r"\w\.[A-Za-z]\w{0,9}$")
_DATE = re.compile(r"[0-9]{4}-[0-9]{2}-[0-9]{2}(?:[T ][0-9]{2}:[0-9]{2}(?::[0-9]{2})?(?:Z|[+-][0-9]{2}:[0-9]{2})?)?")
_SHARE = re.compile(r"(?<![0-9.])([0-9]{1,3}(?:\.[0-9]{1,9})?|\.[0-9]{1,9})(?![0-9]) ?(%?)")
_NOTHING = re.compile(
    r"(?:none|n/?a|nothing|no (?:files?|changes?|findings?|actionable \w+)|0(?: \w+)?|无) ?(?:$|[(—–,;:]|[.-](?: |$))"
)


class CycleAnswer(StrEnum):
    """What a review, a verifier or the reflector said."""

    PASS = "pass"
    FAIL = "fail"
    RETURN = "return to debug"
    BLOCKED = "blocked"
    SKIPPED = "skipped"
    PENDING = "pending"


_SAYINGS = {
    CycleAnswer.SKIPPED: re.compile(
        r"(?:skip|none\b|n/a|not (?:run|done|reviewed|needed|required)|no review|self-review)"
    ),
    CycleAnswer.FAIL: re.compile(r"(?:fail|reject|(?:did ?)?not (?:pass|approv)|changes.requested|request.changes)"),
    CycleAnswer.RETURN: re.compile(r"return.to.debug"),
    CycleAnswer.BLOCKED: re.compile(r"blocked"),
    CycleAnswer.PENDING: re.compile(r"(?:pending|in.progress|running|tbd|todo)"),
    CycleAnswer.PASS: re.compile(r"(?:pass|approv|lgtm|ok\b|通过)"),
}
# `spec PASS, quality FAIL` and `11 passed, 3 failed` are failures, whatever leads them.
_PART_FAILED = re.compile(r"(?<![\w-])[1-9][0-9]{0,8} (?:tests? )?fail(?:ed|ing|ures?)?(?= ?(?:$|[,;.]))")
_SHOUTED_FAILURE = re.compile(r"(?<!\b0 )(?<!\bno )\b(?:FAIL|REJECT)(?:ED)?(?=[* ]{0,3}(?:$|[,;.—]))")
_SINCE = re.compile(
    r"\b(?:after|was|were|then|now|fixed|before|earlier|previously|initially|expected|baseline|pre-?ex)"
)


def bare(text: str) -> str:
    """The text in lower case, without the marks and emphasis around its first word."""
    return _DRESS.sub("", text.replace("**", "").replace("`", "").lower()).strip()


# Cached, like `sayings`: most cycles say the same few things.
@lru_cache(maxsize=1024)
def steps(text: str) -> Sequence[str]:
    """Splits at arrows: `FAIL → fixed → PASS` is three steps. An arrow in brackets belongs to a remark."""
    return [bare(step) for step in _STEP.split(_BRACKETS.sub("", text))]


def _saying(step: str) -> CycleAnswer | None:
    """A step's answer: its leading word, or FAIL if a part of it failed, unless that failure is told as past."""
    words = bare(step)
    leading = next((said for said, pattern in _SAYINGS.items() if pattern.match(words)), None)
    if leading not in (None, CycleAnswer.PASS) or _SINCE.search(words):
        return leading
    return CycleAnswer.FAIL if _SHOUTED_FAILURE.search(step) or _PART_FAILED.search(words) else leading


@lru_cache(maxsize=1024)
def sayings(text: str) -> Sequence[CycleAnswer]:
    return [said for step in _STEP.split(_BRACKETS.sub("", text)) if (said := _saying(step))]


def is_nothing(text: str) -> bool:
    return not bare(text) or _NOTHING.match(bare(text).removesuffix(")")) is not None


def entries(text: str) -> list[str]:
    """The parts of a list, without their remarks."""
    parts = () if is_nothing(text) else _SEPARATOR.split(_BRACKETS.sub("", text))
    return [part.strip() for part in parts if part.strip()]


def paths(text: str) -> tuple[str, ...]:
    """The paths in a field. A back-ticked one may hold spaces; any other ends at a space, or at its line number."""
    found = []
    for entry in entries(text):
        if entry.count("`") >= 2:
            found += entry.split("`")[1:-1:2]
        elif all(_FILE_NAME.search(word) for word in entry.split()):
            found += entry.split()
        else:
            found += (path[0] for part in entry.split(" and ") if (path := _PATH.search(part)))
    return tuple(dict.fromkeys(path.partition(":")[0].removeprefix("./").rstrip(".") for path in found))


def moment(text: str) -> float | None:
    """The first time in a text. One with no zone is local."""
    found = _DATE.search(text)
    try:
        return datetime.fromisoformat(found[0]).timestamp() if found else None
    except (ValueError, OverflowError, OSError):
        return None


def shares(text: str) -> list[float]:
    """Every 0.85 or 85% in a text."""
    found = (float(number) / (100 if percent else 1) for number, percent in _SHARE.findall(text))
    return [share for share in found if share <= 1]
