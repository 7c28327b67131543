"""The two ends of a long journal, which give the loop's row while the whole is still being read."""

import re
from dataclasses import replace

from ..document import Document
from .journal import LoopJournal, parse_journal

# Both ends are kept, since some journals put each new cycle on top.
_KEPT = 20_000
_LONG = 10 * _KEPT
_CYCLE_HEADING = re.compile(r"^#{1,6} \W{0,8}cycle\b", re.IGNORECASE | re.MULTILINE)


def parse_ends(document: Document) -> LoopJournal | None:
    """None if the journal is short enough to be read whole, or cannot be cut between two cycles."""
    text = document.text
    if len(text) < _LONG:
        return None
    first, last = _CYCLE_HEADING.search(text, _KEPT), _CYCLE_HEADING.search(text, len(text) - _KEPT)
    if not (first and last):
        return None
    ends = Document.decode(document.path, (text[: first.start()] + text[last.start() :]).encode(errors="replace"))
    return replace(parse_journal(ends), is_whole=False)
