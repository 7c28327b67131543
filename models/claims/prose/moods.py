"""Tells the clauses that state a fact of now from conditions, forecasts, plans, advice and history."""

from enum import Enum, auto

from harness_cockpit.models.claims.prose.leads import Lead, lead_of
from harness_cockpit.models.claims.prose.phrases import TICK, Phrase
from harness_cockpit.models.claims.prose.sentences import Clause, Sentence


class Mood(Enum):
    STATED = auto()
    # Wanted, supposed or explained.
    UNREAL = auto()
    PAST = auto()


# These govern all that follows them in the sentence.
_OPENS_UNREAL = Phrase(
    r"""(?:(?:now|then|next|first|finally|also|just|only|please) )*
    (?:if|(?:when|once)(?! (?:i|we) (?:re-?)?(?:ran|fixed)| again| more)|whenever|until|unless|assuming|provided that
    |suppose|imagine|as (?:soon|long) as|in case|in theory|ideally|hopefully|presumably|probably|maybe|perhaps
    |make sure|ensure|(?:verify|confirm|check|validate|run|re-?run|try|keep|get|make|wait|see|expect)(?= [^0-9])
    (?! (?:pass|fail|is|was|succe|complete|result|ci\b|(?:test|lint|check|build)\b))
    |let(?:'s| me| us)|to (?:verify|confirm|check|test|be sure)|after (?:you|that you)|remember|be sure|for example
    |e\.g\.|(?:the|my|our) (?:goal|aim|plan|idea|next step) is|(?:i|we)(?:'ll|'d| will| would| need| want| am going))
    (?![\w-])"""
)
# These govern what follows them only while a list of checks goes on.
_TURNS_UNREAL = Phrase(
    r"""\b(?:if|when|whenever|once(?! more| again)|until|unless|whether|so that|as (?:soon|long) as|provided|assuming
    |should|would|will|shall|must|might|ought|(?:needs?|ha(?:s|ve)|going|supposed|meant|expected|wants?) to
    |to (?:make|ensure|verify|confirm|check|see|get|keep)|(?:make|makes|making) sure|ensur(?:es?|ing)
    |(?:checks|verifies|asserts|confirms|proves|enforces) that|requires?|means|assumes?|expects?|hope|think|believe
    |guess|suspect|doubt|pretends?|claim(?:s|ed)?|(?:cannot|can't|couldn't|not) (?:\w+ ){0,2}(?:confirm|say|verif\w+|sure)
    |you (?:said|say|mentioned|asked|wanted|reported))\b|'ll\b"""
)
_LISTS_CHECKS = Phrase(
    r"\b(?:pass\w*|green|clean|succe\w+|fail\w*|tests?|lint\w*|builds?|check\w*|commit\w*|push\w*|types?)$|[\ue000-\ue7ff]$"
)
_HARMLESS = Phrase(r"\bwhen (?:run|(?:i|we) (?:re-?)?ran)\b")
_OPENS_PAST = Phrase(
    r"""(?:before(?! (?:commit|push|finish|hand|and after))|previously(?! \w+ing| broken| red)|initially|at first
    |originally(?! \w+ing)|earlier|yesterday|last (?:week|time|night)|prior to|at the (?:start|outset|baseline)
    |without (?:the|my|this) (?:fix|change|patch)|on the first (?:run|try|attempt)|in the red|red(?= (?:phase|step)))\b"""
)
_IS_PAST = Phrase(
    r"""\b(?:before(?! (?:commit|push|finish|hand|i (?:commit|push)|the (?:commit|push)|and after))|beforehand|used to
    |(?:previously|originally)(?![ -](?:\w+ing|broken|red|failed \w*test|skipped))|initially|at first|earlier|yesterday
    |last (?:week|time|night)|prior to|at (?:the )?baseline|without (?:the|my|this) (?:fix|change|patch))\b"""
)
_STILL_SO = Phrase(r"\b(?:as before|still|already|also|too|now)\b")
_NOW = Phrase(r"\b(?:now|afterwards?)\b|^(?:after|with the fix|green$)")


def moods_of(sentence: Sentence) -> list[Mood]:
    """One for each clause."""
    passage = sentence.passage
    ticked = passage.boxed or sentence.clauses[0].words == TICK
    base = Mood.STATED
    if passage.lead is Lead.ELSEWHERE:
        base = Mood.PAST
    moods: list[Mood] = []
    lasting, listing = base, False
    for at, clause in enumerate(sentence.clauses):
        words = clause.words
        starts_anew = clause.joint in (";", "but")
        if starts_anew or (lasting is Mood.PAST and _NOW.within(words)):
            lasting, listing = base, False
        label = _label(sentence.clauses, at)
        if label is Lead.WANTED or (_OPENS_UNREAL.starts(words) and not (ticked and _is_done_step(words))):
            lasting = (
                lasting if label is Lead.NONE and _is_label(sentence.clauses, at) and " " not in words else Mood.UNREAL
            )
        elif label is Lead.ELSEWHERE or _OPENS_PAST.starts(words):
            lasting = Mood.PAST
        elif clause.joint == ")" and at and sentence.clauses[at - 1].joint == "(":
            lasting = moods[at - 2] if at > 1 and lasting is not base else base
        governed = listing and clause.joint in (",", "and", ":", "so") and not _NOW.within(words)
        turns = bool(_TURNS_UNREAL.within(words)) and not _HARMLESS.within(words)
        listing = (turns or governed) and (bool(_LISTS_CHECKS.within(words[-16:])) or words.endswith("that"))
        if lasting is not Mood.STATED:
            moods.append(lasting)
        elif governed or (sentence.is_question and _is_asked(sentence.clauses, at)):
            moods.append(Mood.UNREAL)
        else:
            moods.append(Mood.PAST if _IS_PAST.within(words) and not _STILL_SO.within(words) else Mood.STATED)
    return moods


def is_hedged(words: str) -> bool:
    """The clause itself holds a condition or a forecast. "Fixed the crash when the cart is empty" is still a fact."""
    return bool(_TURNS_UNREAL.within(words)) and not _HARMLESS.within(words)


def _is_done_step(words: str) -> bool:
    return words.startswith(("run ", "rerun ", "re-run ", "verify ", "confirm ", "ensure ", "make sure "))


def _is_label(clauses: list[Clause], at: int) -> bool:
    return at + 1 < len(clauses) and clauses[at + 1].joint in (":", "(")


def _label(clauses: list[Clause], at: int) -> Lead:
    return lead_of(clauses[at].words) if _is_label(clauses, at) and len(clauses[at].words) < 40 else Lead.NONE


_QUESTION = Phrase(r"(?:do you|would you|want me|shall i|should i|ready to|ok to|anything else)\b")


def _is_asked(clauses: list[Clause], at: int) -> bool:
    """In "Tests pass, shall I push?" only the end is asked."""
    return not any(_QUESTION.starts(clause.words) for clause in clauses[at + 1 :])
