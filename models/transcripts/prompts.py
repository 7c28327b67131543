"""What is kept of a prompt: enough to show it, to match it with its copy, and to find the brief that it names."""

import re

from ..wording import digest
from .records import Prompt

OPENING_CHARACTERS = 4096
_LONGEST_PATH = 1024
_BRIEF = re.compile(r"[.-]brief\.md\S{0,16}")
_WRAPPER = re.compile(r"<teammate-message\b[^>]*>")


def prompt_of(text: str) -> Prompt | None:
    text = _unwrapped(text.strip())
    return Prompt(_excerpt(text), digest(text)) if text else None


def _unwrapped(text: str) -> str:
    wrapper = _WRAPPER.match(text)
    return text[wrapper.end() :].removesuffix("</teammate-message>").strip() if wrapper else text


def _excerpt(text: str) -> str:
    """The opening, then each later line up to the brief that it names: a path may hold spaces."""
    parts, kept = [text[:OPENING_CHARACTERS]], OPENING_CHARACTERS
    for brief in _BRIEF.finditer(text):
        if brief.end() > kept:
            earliest = max(0, brief.start() - _LONGEST_PATH)
            start = max(earliest, text.rfind("\n", earliest, brief.start()) + 1)
            parts.append(text[kept : brief.end()] if start <= kept else "\n…\n" + text[start : brief.end()])
            kept = brief.end()
    return "".join(parts)
