"""The verdict of an evaluation that someone else worded. When in doubt there is none: it must never be a guess."""

import re
from collections.abc import Iterable, Sequence
from enum import StrEnum
from typing import NamedTuple

from ..markdown import Heading, Line, fields, plain


class EvaluationVerdict(StrEnum):
    ACCEPTED = "accepted for review"
    RETURNED = "returned"


class StatedVerdict(NamedTuple):
    verdict: EvaluationVerdict
    reason: str


_VERDICT = re.compile(
    r"\W*(?:(?P<no>not accepted(?: for review)?|accepted(?: for review)?[:?] no|returned|return|rejected)"
    r"|accepted(?: for review)?|accept)(?![\w-])",
    re.IGNORECASE,
)
_OTHER_CHOICE = re.compile(r"(?:\W*(?:\([^()]*\)|<[^<>]*>))?[^\w|/]*(?:\||/|or\b)\W*(?:accept|return)", re.IGNORECASE)
_ENDS_THE_VERDICT = re.compile(r"\s*(?:[^\w\s]|$|to the\b|because\b)")
_ALIASES = ("decision", "outcome", "result", "status")


def verdict_in(text: str, *, alone: bool = False) -> StatedVerdict | None:
    """The verdict that a text starts with. `alone` is for text with no `Verdict:` before it."""
    match = _VERDICT.match(text[:1000])
    if not match or _OTHER_CHOICE.match(text[:1000], match.end()) or "[ ]" in match[0]:
        return None
    rest = text[match.end() :]
    if alone and "for review" not in match[0].lower() and not _ENDS_THE_VERDICT.match(rest):
        return None
    return StatedVerdict(
        EvaluationVerdict.RETURNED if match["no"] else EvaluationVerdict.ACCEPTED, rest.strip(" .,:;—–-")
    )


def find_verdict(heading: Heading, lines: Sequence[Line]) -> StatedVerdict | None:
    """Finds an evaluation's verdict. The most explicit kind of statement decides; if those disagree, there is none."""
    unquoted = (line for line in lines if not line.text.lstrip().startswith(">"))
    texts = [re.sub(r"^\[[xX]\] ", "", line.words) for line in unquoted]
    labelled = (re.search(r"(?i)\bverdict\b(?: is)?(.*)", text) for text in texts)
    sentences = (part for text in texts for part in re.split(r"[.;] ", text)[1:] if "for review" in part)
    kinds: tuple[Iterable[StatedVerdict | None], ...] = (
        (verdict_in(match[1]) for match in labelled if match),
        (verdict_in(plain(found.value)) for found in fields(lines) if found.key in _ALIASES),
        (verdict_in(text, alone=True) for text in texts),
        (verdict_in(part, alone=True) for part in re.split(r"[:(—–]| - ", plain(heading.title))[1:]),
        (verdict_in(part, alone=True) for part in sentences),
    )
    for kind in kinds:
        if said := [each for each in kind if each]:
            return said[0] if len({each.verdict for each in said}) == 1 else None
    return None
