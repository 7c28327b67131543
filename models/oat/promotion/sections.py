"""A brief cut into its level-2 sections, and blocks of text put together again."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from ...markdown import Heading, Markdown

RULE = "---"


class Part(NamedTuple):
    heading: Heading
    body: str

    @property
    def title(self) -> str:
        return self.heading.title.lower()


def trimmed(text: str) -> str:
    """The text without blank lines at either end, and with no run of them outside a fence."""
    markdown = Markdown(text)
    blank = {line.number for line in markdown.prose if not line.text.strip()}
    kept = [
        "" if number in blank else line
        for number, line in enumerate(markdown.lines, 1)
        if not (number in blank and number - 1 in blank)
    ]
    return "\n".join(kept).strip("\n")


def split_rule(text: str) -> tuple[str, str]:
    """A text, and the `---` that closes it if there is one. Directly under a line, `---` makes a heading."""
    before, _, last = trimmed(text).rpartition("\n\n")
    return (before, RULE) if last.strip() == RULE else (trimmed(text), "")


def has_content(text: str) -> bool:
    return bool(re.sub(r"(?s)<!--.*?(?:-->|\Z)", "", text).strip())


def parts_of(markdown: Markdown) -> list[Part]:
    headings = [heading for heading in markdown.headings if heading.level == 2]
    ends = [*(heading.line for heading in headings[1:]), markdown.end]
    return [
        Part(heading, trimmed(markdown.text(heading.line + 1, end)))
        for heading, end in zip(headings, ends, strict=False)
    ]


def stacked(blocks: Iterable[str]) -> str:
    """The blocks that are not empty, with one blank line between."""
    return "\n\n".join(block for block in blocks if block)
