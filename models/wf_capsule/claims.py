"""What a capsule records of verification, review and reflection, and the verdict in its words."""

import re
from enum import StrEnum
from typing import NamedTuple

from ..findings import Place
from ..known_failures import is_known_failure
from .vocabulary import first_known, is_nothing, quoted


class ClaimTopic(StrEnum):
    VERIFICATION = "verifier"
    REVIEW = "reviewer"
    REFLECTION = "reflector"


class RecordedVerdict(StrEnum):
    PASS = "pass"
    FAIL = "fail"
    # Something is recorded, and it says neither.
    UNSTATED = "unstated"


class RecordedClaim(NamedTuple):
    check: ClaimTopic
    verdict: RecordedVerdict
    who: str
    text: str
    place: Place
    # The list that holds it. One review is often recorded in several lists, so lists are never added up.
    account: str
    # A failed verification that the record calls existing or unrelated.
    known_failure: bool = False


_CHECKS = {
    **dict.fromkeys(("verifier", "verify", "verification", "validation"), ClaimTopic.VERIFICATION),
    **dict.fromkeys(("reviewer", "reviewers", "review", "reviews"), ClaimTopic.REVIEW),
    **dict.fromkeys(("reflector", "reflect", "reflection"), ClaimTopic.REFLECTION),
}
_TOLD_OF = {
    ClaimTopic.VERIFICATION: re.compile(r"(?i)\b(?:verif|validat|tests?\b|suite\b)|验证|测试"),
    ClaimTopic.REVIEW: re.compile(r"(?i)\breview|审查|评审"),
    ClaimTopic.REFLECTION: re.compile(r"(?i)\breflect(?:or|ion)|反思"),
}
# A command or a path may hold any word; `PASS` alone in back-ticks is a verdict.
_CODE = re.compile(r"`(?![A-Z_]+`)[^`]{1,300}`")
_NO_FAILURE = re.compile(
    r"(?i)\b(?:0|no|zero|without) (?:\w{1,20} )?(?:fail\w{0,4}|errors?)\b|\bfail\w{0,4} ?[:=] ?0\b"
)
_SOME_FAILED = re.compile(r"(?i)(?<![\w-])[1-9][0-9]{0,8} (?:tests? )?fail(?:ed|ing|ures?)?\b")
_VERDICT = re.compile(
    r"(?i)(?P<later>\b(?:pending|todo|tbd|awaiting|skipped|waived|not (?:yet|run|required|needed|triggered|started)|"
    r"(?:must|should|will) (?:be )?(?:pass|approve|green)\w{0,2})\b)|"
    r"(?P<fail>\b(?:(?:not|no|never) (?:pass|approv|green|ok)\w{0,3}|fail(?:ed|ing)?|blocked|reject(?:ed)?|"
    r"return to debug|changes requested|request(?:s|ed)? changes|needs (?:changes|work)|"
    r"exit(?: code)?[ =:]{1,2}[1-9])\b|❌|[未不]通过|失败)|"
    r"(?P<pass>\b(?:pass(?:ed|es|ing)?|approved?|green|ok|lgtm|exit(?: code)?[ =:]{1,2}0)\b|✅|通过)"
)


def check_named(text: str) -> ClaimTopic | None:
    return first_known(re.sub("(?<=[a-z])(?=[A-Z])", " ", text), _CHECKS)


def verdict_of(text: str) -> RecordedVerdict | None:
    """The first verdict word after the last arrow, one in capitals before any other. None for a check yet to come."""
    if is_nothing(text) and not text.lower().lstrip().startswith("no blocker"):
        return None
    words = _NO_FAILURE.sub("", _CODE.sub("", text).replace("_", " ").replace("*", ""))
    for part in reversed(re.split("(?i)→|->|=>|re-?(?:run|review)", words)):
        if _SOME_FAILED.search(part):
            return RecordedVerdict.FAIL
        if found := min(_VERDICT.finditer(part), key=lambda word: not word[0][-1].isupper(), default=None):
            return None if found["later"] else RecordedVerdict.FAIL if found["fail"] else RecordedVerdict.PASS
    return RecordedVerdict.UNSTATED


def is_ruling(text: str) -> bool:
    """Whether it leads with a verdict or spells one in capitals, and does not just use such a word."""
    found = _VERDICT.finditer(quoted(text).replace("_", " ").lstrip("*` "))
    return any(word.start() == 0 or not word[0][-1].islower() for word in found)


def passes_told(text: str) -> set[ClaimTopic]:
    """The checks of which a sentence seems to tell a pass. That is too loose to meet a gate, or to call it unmet."""
    named = {check for check, words in _TOLD_OF.items() if words.search(text)}
    return named if named and verdict_of(quoted(text)) is RecordedVerdict.PASS else set()


def claims_in(
    check: ClaimTopic | None, who: str, text: str, place: Place, account: str, around: str = ""
) -> list[RecordedClaim]:
    """The one claim that the text makes, if it makes one. `around` is its heading, and the lines indented under it."""
    text = quoted(text)
    if check is None or (verdict := verdict_of(text)) is None:
        return []
    failed = check is ClaimTopic.VERIFICATION and verdict is RecordedVerdict.FAIL
    known = failed and is_known_failure(f"{_CODE.sub('', text)}; {around}")
    return [RecordedClaim(check, verdict, who, text.replace("**", ""), place, account, known)]
