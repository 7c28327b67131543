"""Whether a record puts a failure down to something other than the work."""

import re

_KNOWN = re.compile(
    r"(?i)\b(?:pre-?\s?existing|existing(?= (?:\w+ ){0,2}(?:fail|error|issue|and\b)|\s?[,;)]|$)|unrelated|predates?|"
    r"known (?:\w+ )?(?:fail|issue|flak)\w*|not (?:related|caused by|introduced)|already fail\w+|"
    r"(?:also fails?|same(?: \w+)?|fails? the same) (?:on|at|as) (?:the )?(?:main|master|base\w*))|"
    r"既有|无关|已有的?失败"
)
_DENIED = re.compile(
    r"(?i)(?:\bnot|n't|\bnever) (?:an? )?(?:pre-?\s?existing|existing|unrelated|known)|"
    r"(?<!\bno )(?<!\b0 )\b(?:new (?:\w+ )?(?:fail|error)|regress)|\b[1-9][0-9]{0,5} new\b|\b(?:breaks?|broke) "
)


def is_known_failure(text: str) -> bool:
    """Whether the words call a failure existing or unrelated, and own up to no new one beside it."""
    return _KNOWN.search(text) is not None and _DENIED.search(text) is None
