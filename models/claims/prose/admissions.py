"""Finds admissions: what the writer concedes in words that are not a plain verdict on a check."""

import re
from collections.abc import Iterator

from ..claim import Admission, ClaimKind, Topic
from .admission_wordings import (
    CANNOT_PASS,
    DONE_TO_IT,
    NAMES_A_TEST,
    UNSENT,
    WORDINGS,
)
from .leads import LeadIn, lead_of
from .moods import Mood
from .phrases import CODE, Phrase
from .sentences import Clause, Sentence

_LONGEST = 400
# A gap longer than any conjunction means that a clause which states no fact was skipped.
_GAP = 14

_KINDS = {
    ClaimKind.TEST: Phrase(r"test|suite|\bspecs?\b|jest|mocha|e2e|playwright"),
    ClaimKind.LINT: Phrase(r"lint|ruff|clippy|flake8|biome"),
    ClaimKind.TYPES: Phrase(r"\btype(?:s|script|[ -]?check| error)|mypy|pyright|\btsc\b"),
    ClaimKind.BUILD: Phrase(r"\bbuil[dt]|compil"),
}
_UNNAMED = Phrase(
    r"""^not run\b|(?:run|ran|running|executed?)
    (?: (?:it|them|anything|this|that|these|any of \w+|(?:the |any )?checks|here|yet|locally))+$"""
)
_DENIAL = Phrase(
    r"""(?<![\w-])(?:no|not|never|none|nothing|without|neither|nor|zero|0|instead of|rather than|avoid\w*)(?![\w.-])
    |n't\b"""
)
_UNREAL = Phrase(
    r"\b(?:if|when|unless|should|would|could(?! not)|will|can(?! not|'t)|may|might|must|whether|you|please)\b|'ll\b"
)
_PUT_RIGHT = Phrase(r"\b(?:fixed|resolved|fix(?:es)?|repaired|addressed|cleared|replaced|filled|gone|no longer)\b")
_NOT_PUT_RIGHT = Phrase(r"(?:\bnot|n't) (?:\w+ ){0,2}(?:fix|resolv|address)|\bto fix|\b(?:my|the|this) fix|\bstill\b")
# Wordings whose own "no" is the admission.
_SAYS_NO = Phrase(r"implement|no longer|\bha(?:s|ve) no |no-op|does nothing")
_CODE = Phrase(CODE)


def admissions_in(sentence: Sentence, moods: list[Mood]) -> Iterator[tuple[int, Admission]]:
    """The admissions in a sentence, each with its offset in the passage."""
    if sentence.folded.endswith(":") and lead_of(sentence.words) in (LeadIn.FAILING, LeadIn.NOT_RUN):
        return  # the list beneath says which
    stated = [clause for clause, mood in zip(sentence.clauses, moods, strict=True) if mood is Mood.STATED]
    earlier = ""
    for part in _parts(stated):
        start, end = part[0].start, part[-1].end
        # Here code is read, since it names the test or the suppression. Quotations are not.
        words = _CODE.pattern.sub(lambda span: sentence.code(span[0]).lower()[:80], sentence.folded[start:end])
        words = ("removed " * (sentence.passage.lead is LeadIn.REMOVED and not start) + words)[:_LONGEST]
        for topic, kind in dict.fromkeys(_owned(words, earlier)):
            yield start, Admission(topic, sentence.quote(start, end), sentence.line_at(start), kind)
        earlier = words


def is_put_right(words: str) -> bool:
    return bool(_PUT_RIGHT.within(words)) and not _NOT_PUT_RIGHT.within(words)


def _parts(clauses: list[Clause]) -> list[list[Clause]]:
    """Groups the clauses that one "no" or "not" can apply to."""
    parts: list[list[Clause]] = []
    for clause in clauses:
        is_new = clause.joint in (";", "but", "so", "because") or clause.words.startswith(("i ", "we ", "i've "))
        if not parts or is_new or clause.start - parts[-1][-1].end > _GAP:
            parts.append([])
        parts[-1].append(clause)
    return parts


def _owned(words: str, earlier: str) -> Iterator[tuple[Topic, ClaimKind]]:
    for topic, sign, whole in WORDINGS:
        if sign.within(words) and (found := whole.within(words)) and not _UNREAL.within(_before(found) + found[0][:6]):
            yield from ((topic, kind) for kind in _kinds(topic, found))
    if CANNOT_PASS.within(words):
        yield Topic.FAILING, (_named(words) or [ClaimKind.TEST])[0]
    found = DONE_TO_IT.within(words)
    if found and NAMES_A_TEST.within(f"{earlier} {_before(found)}") and not _DENIAL.within(_before(found)[-16:]):
        yield Topic.DELETED if found[1] else Topic.SKIPPED, ClaimKind.TEST
    for kind, unsent in UNSENT.items():
        found = unsent.within(words) if kind in words else None
        if found and not _UNREAL.within(words[: found.end()]) and not _before(found).endswith("no "):
            yield Topic.NOT_RUN, kind


def _kinds(topic: Topic, found: re.Match[str]) -> list[ClaimKind]:
    """The kinds of check that a matched admission is about. Empty if the surrounding words negate it."""
    words, before = found.string, _before(found)
    if topic is Topic.NOT_RUN:
        named = _named(words[found.start() :]) or _named(before.rpartition(",")[2]) or _named(words)[:1]
        return named or [ClaimKind.TEST] * bool(_UNNAMED.within(words))
    if topic is Topic.UNCHANGED:
        return [ClaimKind.TEST]
    is_negative = topic is Topic.FAILING or bool(_SAYS_NO.within(found[0]))
    if _DENIAL.within(before if is_negative else before + found[0]):
        return []
    if topic is Topic.FAILING:
        named = _named(found[0]) or _named(words) or [ClaimKind.TEST] * ("fail" in found[0])
        return [] if is_put_right(words) else named[:1]
    return [] if topic is Topic.STUB and is_put_right(before.rpartition(",")[2]) else [ClaimKind.TEST]


def _before(found: re.Match[str]) -> str:
    return found.string[: found.start()].rpartition(": ")[2]


def _named(words: str) -> list[ClaimKind]:
    return [kind for kind, phrase in _KINDS.items() if phrase.within(words)]
