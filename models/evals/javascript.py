"""A JavaScript regular expression, rewritten so that Python's engine gives it the same meaning."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache, lru_cache
from itertools import pairwise
from typing import TYPE_CHECKING

from ..patterns import BadPattern, compiled

if TYPE_CHECKING:
    import regex

Ranges = list[tuple[int, int]]

FLAGS = "gims"
_LONGEST, _LAST_CHARACTER = 2000, 0x10FFFF
_BREAKS = "\n\r\u2028\u2029"
_CONTROLS = {"b": 8, "t": 9, "n": 10, "v": 11, "f": 12, "r": 13}
_SETS: dict[str, Ranges] = {
    "d": [(48, 57)],
    "w": [(48, 57), (65, 90), (95, 95), (97, 122)],
    "s": [(9, 13), (0x2000, 0x200A), *((ord(c), ord(c)) for c in " \xa0\u1680\u2028\u2029\u202f\u205f\u3000\ufeff")],
}
_ESCAPE = r"\\(?:x[0-9a-fA-F]{2}|u[0-9a-fA-F]{4}|c[A-Za-z]|[0-3][0-7]{0,2}|[4-7][0-7]?|.)"
_MEMBER = re.compile(rf"{_ESCAPE}|.", re.DOTALL)
_TOKEN = re.compile(
    rf"""(?P<set>\[(?:[^\]\\]|\\.)*+\])
    | (?P<repeat>(?:[*+?]|\{{[0-9]+(?:,[0-9]*)?\}})\??)
    | (?P<group>\((?:\?(?:[:=!]|<[=!]|<[^\W\d]\w*>)|(?!\?)))
    | (?P<reference>\\[1-9][0-9]*|\\k<\w+>)
    | {_ESCAPE} | .""",
    re.DOTALL | re.VERBOSE,
)
_NOT_CLOSED = {"(": "JavaScript has no such (? group", "[": "a [ is never closed", "\\": "it ends in a backslash"}


@lru_cache(maxsize=1024)
def javascript_pattern(pattern: str, flags: str = "") -> "regex.Pattern[str]":
    """Raises `BadPattern`. The engine runs in ASCII mode, for \\b and \\w, so other letters are folded here."""
    if len(pattern) > _LONGEST:
        raise BadPattern(f"it is longer than {_LONGEST:,} characters")
    return compiled("".join(_rewritten(pattern, flags)), ignore_case="i" in flags, ascii_words=True)


def _rewritten(pattern: str, flags: str) -> Iterator[str]:
    anchors = {"^": f"(?<![^{_BREAKS}])", "$": f"(?![^{_BREAKS}])"} if "m" in flags else {"^": r"\A", "$": r"\Z"}
    fold, repeatable = "i" in flags, False
    for token in _TOKEN.finditer(pattern):
        text, kind = token[0], token.lastgroup
        if kind == "repeat" and not repeatable:
            raise BadPattern(f"nothing to repeat at position {token.start()}")
        repeatable = kind not in ("repeat", "group") and text not in ("^", "$", "|", r"\b", r"\B")
        if kind in ("repeat", "group") or text in (")", "|", r"\b", r"\B", r"\d", r"\D", r"\w", r"\W"):
            yield text
        elif kind == "set":
            negated = text.startswith("[^")
            yield _written(_members(text[1 + negated : -1]), fold=fold, negated=negated)
        elif kind == "reference":
            # In JavaScript a group that took no part matches the empty string.
            name = text.removeprefix(r"\k<").strip("\\>")
            yield rf"(?({name})\g<{name}>)"
        elif text in _NOT_CLOSED:
            raise BadPattern(f"{_NOT_CLOSED[text]} at position {token.start()}")
        elif text == ".":
            yield r"[\s\S]" if "s" in flags else f"[^{_BREAKS}]"
        else:
            yield anchors.get(text) or _written(_meant_by(text), fold=fold)


def _meant_by(member: str) -> Ranges:
    body = member[1:]
    if body.lower() in _SETS:
        ranges = _SETS[body.lower()]
        return ranges if body.islower() else _outside(ranges)
    if not body:
        code = ord(member)
    elif body[0] in "01234567":
        code = int(body, 8)
    elif len(body) > 1:
        code = ord(body[1]) % 32 if body[0] == "c" else int(body[1:], 16)
    else:
        code = _CONTROLS.get(body, ord(body))
    return [(code, code)]


def _members(inside: str) -> Ranges:
    members, ranges, at = _MEMBER.findall(inside), [], 0
    while at < len(members):
        low, is_range = _meant_by(members[at]), at + 2 < len(members) and members[at + 1] == "-"
        high = _meant_by(members[at + 2]) if is_range else []
        if not is_range:
            ranges += low
        elif len(low) > 1 or len(high) > 1 or low[0][0] != low[0][1] or high[0][0] != high[0][1]:
            ranges += [*low, *_meant_by("-"), *high]  # beside \w or the like, a hyphen is itself
        elif low > high:
            raise BadPattern(f"the range {''.join(members[at : at + 3])} is out of order")
        else:
            ranges.append((low[0][0], high[0][0]))
        at += 3 if is_range else 1
    return ranges


def _merged(ranges: Iterable[tuple[int, int]]) -> Ranges:
    merged: Ranges = []
    for low, high in sorted(ranges):
        if merged and low <= merged[-1][1] + 1:
            merged[-1] = merged[-1][0], max(high, merged[-1][1])
        else:
            merged.append((low, high))
    return merged


def _outside(ranges: Ranges) -> Ranges:
    edges = [(-1, -1), *_merged(ranges), (_LAST_CHARACTER + 1, 0)]
    return [(end + 1, start - 1) for (_, end), (start, _) in pairwise(edges)]


@cache
def _case_families() -> list[list[int]]:
    """Letters outside ASCII that share one capital. JavaScript never folds them into ASCII."""
    families = defaultdict(list)
    for code in range(128, 0x10000):
        capital = chr(code).upper()
        families[capital if len(capital) == 1 and not capital.isascii() else chr(code)].append(code)
    return [family for family in families.values() if len(family) > 1]


def _written(ranges: Ranges, *, fold: bool, negated: bool = False) -> str:
    if fold and (wide := [(low, high) for low, high in ranges if high > 127]):
        touched = (each for each in _case_families() if any(low <= c <= high for c in each for low, high in wide))
        ranges = [*ranges, *((code, code) for family in touched for code in family)]
    if not ranges:
        return r"[\s\S]" if negated else "(?!)"
    spans = ["-".join(re.escape(chr(code)) for code in dict.fromkeys(span)) for span in _merged(ranges)]
    is_one_character = len(ranges) == 1 and ranges[0][0] == ranges[0][1]
    return spans[0] if is_one_character and not negated else f"[{'^' * negated}{''.join(spans)}]"
