"""The shared parts of the wording patterns."""

import re
from functools import cached_property

# A code span or a quotation is read as one character of a private range, so that its words are never taken for prose.
FIRST_CODE, FIRST_QUOTE, MOST_SPANS = 0xE000, 0xE800, 0x800
CODE = "[\ue000-\ue7ff]"
TICK, CROSS = "✓", "✗"

_NUMBER_WORDS = "zero one two three four five six seven eight nine ten eleven twelve"
_NUMBERS = {word: value for value, word in enumerate(_NUMBER_WORDS.split())}
NUMBER = rf"(?:[0-9]{{1,3}}(?:,[0-9]{{3}}){{1,2}}|[0-9]{{1,7}}|{'|'.join(_NUMBERS)})"
# The writer as the subject of a verb in the past. It is often left out.
WRITER = r"(?:(?:i|we)(?:'ve| have)? )?(?:(?:also|just|now|then|successfully|finally|already|went ahead and) ){0,2}"
BEEN = r"(?:(?:is|are|was|were|has been|have been|now|all|also|successfully|fully|safely) ){0,3}"


class Phrase:
    """A pattern that is compiled at its first use, since most runs of the program read no prose.

    A line break in its source, with the indent that follows, is only layout: a blank there is written `[ ]`.
    """

    def __init__(self, source: str) -> None:
        self._source = source

    @cached_property
    def pattern(self) -> re.Pattern[str]:
        return re.compile(re.sub(r"\n *", "", self._source))

    def starts(self, text: str, at: int = 0) -> re.Match[str] | None:
        return self.pattern.match(text, at)

    def fills(self, text: str) -> re.Match[str] | None:
        return self.pattern.fullmatch(text)

    def within(self, text: str) -> re.Match[str] | None:
        return self.pattern.search(text)

    def after(self, text: str) -> str:
        """The text without a match of this pattern at its start."""
        match = self.pattern.match(text)
        return text[match.end() :] if match else text


DENIAL = Phrase(r"\b(?:not|no|never|nothing|none|neither|almost|nearly|partly|partially|mostly|half|yet)\b|n't\b")


def word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())


def number_of(word: str) -> int | None:
    digits = word.replace(",", "")
    return int(digits) if digits.isascii() and digits.isdigit() and len(digits) < 10 else _NUMBERS.get(word)
