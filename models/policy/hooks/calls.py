"""A hook call, in a form common to all platforms."""

import re
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from ...yaml_data import BadData
from ..verdict_input import FENCE

_OPENS_VERDICT = re.compile(rf"(?:```|~~~)[ \t]*+{FENCE}", re.IGNORECASE)
_TYPOGRAPHIC = {
    "-": "\u2010\u2011\u2012\u2013\u2014\u2015\u2212",
    "'": "\u2018\u2019\u201a\u201b",
    '"': "\u201c\u201d\u201e\u201f",
    " ": "\xa0\u2002\u2003\u2004\u2005\u2006\u2007\u2008\u2009\u200a\u202f\u205f\u3000",
}
_TO_PLAIN = {ord(each): plain for plain, fancy in _TYPOGRAPHIC.items() for each in fancy}


class Write(NamedTuple):
    path: str
    # From the text of `source` to the text that would be written; None for a deletion. It may raise `BadData`.
    produce: Callable[[str], str] | None
    # The file that it starts from, where that is another.
    source: str = ""


class HookReport(NamedTuple):
    """An agent's message that may have to contain a verdict."""

    text: str
    # Empty where the platform does not say.
    sender: str
    # The sender's transcript, where a message that it handed back earlier may be found.
    transcript: str = ""

    @property
    def gives_verdict(self) -> bool:
        return bool(_OPENS_VERDICT.search(self.text))

    def is_due(self, agents: Collection[str]) -> bool:
        """Whether to check the message: its sender is a registered agent or, with no sender named, it has a verdict."""
        return self.sender in agents if self.sender else self.gives_verdict


@dataclass(frozen=True)
class HookCall:
    folder: str
    script: str = ""
    writes: Sequence[Write] = ()
    report: HookReport | None = None
    # An agent is stopping, and no tool is about to run.
    stopping: bool = False
    # It has been sent back by a hook before.
    again: bool = False
    # The project that is open, where a command may run outside it.
    workspace: str = ""


class Answer(NamedTuple):
    output: Mapping[str, Any] | None = None
    exit_code: int = 0
    complaint: str = ""


def required(values: object, key: str, kind: type = str) -> Any:
    value = values.get(key) if isinstance(values, dict) else None
    if not isinstance(value, kind):
        raise BadData(f"the hook's input has no usable {key}")
    return value


def plainly_typed(text: str) -> str:
    """The text with plain quotes, dashes and spaces, at the same length."""
    return text.translate(_TO_PLAIN)


def replaced(text: str, old: str, new: str, *, everywhere: bool, first_line: int = 1) -> str:
    old, new = old.replace("\r\n", "\n"), new.replace("\r\n", "\n")
    if not old and not text.strip():
        return new
    if old not in text and (found := plainly_typed(text).find(plainly_typed(old))) >= 0:
        old = text[found : found + len(old)]
    start = sum(len(line) + 1 for line in text.split("\n")[: max(0, first_line - 1)])
    start = start if old in text[start:] else 0
    if not old or old not in text:
        raise BadData("the text to replace is not in the file, so the result cannot be checked")
    return text[:start] + text[start:].replace(old, new, -1 if everywhere else 1)
