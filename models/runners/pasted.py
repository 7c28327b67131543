"""A result of tests that a person pastes into a prompt."""

import re

PASTED = "its prompt tells of a run that is not on record"
_GREEN = re.compile(
    r"\b[1-9]\d{0,8} (?:tests )?pass(?:ed|ing)\b|\bRan \d{1,9} tests? in \S{1,20}\s{1,4}OK\b|^ok  \s", re.M
)
_RED = re.compile(r"\b[1-9]\d{0,8} (?:tests? )?(?:fail|error)|\bFAIL")
_LONGEST = 2**15


def tells_of_a_pass(prompt: str) -> bool:
    end = prompt[-_LONGEST:]
    return bool(_GREEN.search(end)) and not _RED.search(end)
