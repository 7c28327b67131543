"""Regular expressions from a user's file, run with a time limit, which Python's own `re` does not offer."""

import re
from functools import lru_cache

import regex

SECONDS = 1.0
_LONGEST = 2000
# A counted repeat is written out when it is compiled, which no time limit covers.
_MOST_REPEATS = 20_000
_LEAST_OF_A_REPEAT = re.compile(r"\{\s*([0-9]+)")


class BadPattern(Exception):
    """A pattern did not compile or ran out of time. Any check that depends on it fails."""


@lru_cache(maxsize=1024)
def compiled(pattern: str, *, ignore_case: bool = False, ascii_words: bool = False) -> "regex.Pattern[str]":
    repeats = 1
    for least in _LEAST_OF_A_REPEAT.findall(pattern[:_LONGEST]):
        repeats *= max(1, int(least[:9]))
    if len(pattern) > _LONGEST or repeats > _MOST_REPEATS:
        raise BadPattern(f"it is longer than {_LONGEST:,} characters, or its counts multiply past {_MOST_REPEATS:,}")
    try:
        return regex.compile(pattern, regex.IGNORECASE * ignore_case | regex.ASCII * ascii_words)
    except (regex.error, RecursionError, OverflowError, ValueError) as problem:
        raise BadPattern(str(problem)) from None


def search(pattern: "regex.Pattern[str]", text: str) -> "regex.Match[str] | None":
    try:
        return pattern.search(text, timeout=SECONDS, concurrent=True)
    except (TimeoutError, MemoryError):
        raise BadPattern(f"it did not finish within {SECONDS:g} s") from None
