"""Separates clauses that state a present fact from conditions, forecasts, plans, advice and history."""

from enum import Enum, auto

from .leads import LeadIn, lead_of
from .phrases import CODE, TICK, Phrase
from .sentences import Clause, Sentence


class Mood(Enum):
    STATED = auto()
    # Wanted, supposed or explained.
    UNREAL = auto()
    PAST = auto()


# These govern all that follows them, up to a semicolon or a "but".
_OPENS_UNREAL = Phrase(
    r"""(?:(?:now|then|next|first|finally|also|just|only|even) )*
    (?:if|(?:when|once)(?! (?:i|we) (?:re-?)?(?:ran|fixed)| again| more)|whenever|until|unless|assuming|provided that
    |suppose|imagine|as (?:soon|long) as|in (?:that |which |this )?case|otherwise|in theory|ideally|hopefully|presumably
    |probably|maybe|perhaps|please|make sure|ensure
    |after (?:you|(?!\w+ (?:fix|change)).* (?:pass(?:es)?|succeeds?|green)$)
    |(?:verify|confirm|check|validate|run|re-?run|try|keep|get|make|wait|see|expect|write)(?= [^0-9])
    (?! (?:pass|fail|is|was|succe|complete|result|ci\b|(?:test|lint|check|build)\b))
    |let(?:'s| me| us)|to (?:verify|confirm|check|test|be sure)|remember|be sure|for example|e\.g\.
    |(?:the|my|our) (?:goal|aim|plan|idea|next step|rule|workflow|flow|loop) is
    |(?:i|we)(?:'ll|'d| will| would| need| want| am going))(?![\w-])"""
)
# A ticked step was taken.
_STEP = Phrase(r"(?:re-?run|run|verify|confirm|ensure|make sure) ")
_DID = Phrase(r"(?:i|we) (?:re-?)?ran ")
# These govern their own clause, and the next ones while a list of checks goes on.
_HEDGE = Phrase(
    r"""\b(?:if|when|whenever|once(?! more| again)|until|unless|whether|so that|as (?:soon|long) as|provided|assuming
    |should|would|will|shall|must|might|ought|(?:needs?|ha(?:s|ve)|going|supposed|meant|expected|wants?) to
    |to (?:make|ensure|verify|confirm|check|see|get|keep)(?= (?!sure$))|(?:make|makes|making) sure(?!$)|ensur(?:es?|ing)
    |(?:checks|verifies|asserts|confirms|proves|enforces|true|said|says) that|requires?|means|assumes?|expects?|hope
    |think|believe|guess|suspect|doubt|pretends?|claim(?:s|ed)?
    |(?:cannot|not|never|\w+n't) (?:\w+ ){0,2}(?:confirm(?:ed)?|say|verif\w+|sure|checked|know)
    |you (?:said|say|mentioned|asked|wanted|reported))\b|'ll\b"""
)
_HARMLESS = Phrase(
    r"""\bwhen (?:run(?: (?:with|via|using|under) (?:pytest|unittest|jest|vitest|mocha|tox|\w+ test))?$
    |(?:i|we) (?:re-?)?ran\b)|(?:reviewer|agent|implementer|worker) (?:said|says) that"""
)
_LISTS_CHECKS = Phrase(
    rf"""\b(?:pass\w*|green|clean|succe\w+|fail\w*|tests?|lint\w*|builds?|check\w*|commit\w*|push\w*|types?|that|see
    |show|print|be|get|requires?|until|for|if|when)$|{CODE}$"""
)
_THEN = r"before(?! (?:i |the )?(?:commit|push|finish|hand)| and after)|initially|at first|yesterday|prior to"
_UNDONE = r"without (?:the|my|this) (?:fix|change|patch)|last (?:week|time|night|release)"
_OPENS_PAST = Phrase(
    rf"""(?:{_THEN}|{_UNDONE}|(?:previously|originally)(?! \w+ing| broken| red)|earlier(?! \w*(?:failure|error|issue))
    |at the (?:start|outset|baseline)|on the first (?:run|try|attempt)|in the red|red(?= (?:phase|step))
    |(?:even )?with the (?:old|previous|original|bug)|on (?:main|master|the base \w+)$)\b"""
)
_IS_PAST = Phrase(
    rf"""\b(?:{_THEN}|{_UNDONE}|beforehand|used to|earlier(?! \w*(?:failure|error|issue))|at (?:the )?baseline
    |(?:previously|originally)(?![ -](?:\w+ing|broken|red|failed \w*test|skipped)))\b"""
)
_STILL_SO = Phrase(r"\b(?:as before|still|already|also|too|now)\b")
_NOW = Phrase(r"\b(?:now|afterwards?)\b|^(?:after|with the fix|green$)")
# "Exit 0: all tests pass" explains a code.
_KEY = Phrase(r"(?:exit|returns?)(?: code| status)? [0-9]+|true|false")
_QUESTION = Phrase(r"(?:do you|would you|want me|shall i|should i|ready to|ok to|anything else)\b")


def moods_of(sentence: Sentence) -> list[Mood]:
    """The mood of each clause of the sentence."""
    clauses = sentence.clauses
    base = Mood.PAST if sentence.passage.lead is LeadIn.ELSEWHERE else Mood.STATED
    ticked = sentence.passage.boxed or clauses[0].words == TICK
    # In "Tests pass, shall I push?" only the end is asked.
    asked = (
        next((at for at, one in enumerate(clauses) if _QUESTION.starts(one.words)), 0) if sentence.is_question else 99
    )
    moods: list[Mood] = []
    lasting, outside, listing = base, base, False
    for at, clause in enumerate(clauses):
        words = clause.words
        if at and clauses[at - 1].aside and not clause.aside:
            lasting = outside
        if clause.joint in (";", "but") or (lasting is Mood.PAST and _NOW.within(words)):
            lasting, listing = base, False
        lasting = _opened(clauses, at, ticked) or lasting
        outside = outside if clause.aside else lasting
        governed = listing and clause.joint in (",", "and", ":", "so") and not _NOW.within(words)
        listing = (governed or is_hedged(words)) and bool(_LISTS_CHECKS.within(words[-16:]))
        if lasting is not Mood.STATED:
            moods.append(lasting)
        elif governed or at >= asked:
            moods.append(Mood.UNREAL)
        else:
            moods.append(Mood.PAST if _IS_PAST.within(words) and not _STILL_SO.within(words) else Mood.STATED)
    return moods


def is_hedged(words: str) -> bool:
    """Whether the words hold a condition or a forecast.

    That cancels a verdict, but not a claim such as "fixed the crash when the cart is empty".
    """
    return bool(_HEDGE.within(words)) and not _HARMLESS.within(words)


def _opened(clauses: list[Clause], at: int, ticked: bool) -> Mood | None:
    words = clauses[at].words
    is_label = at + 1 < len(clauses) and clauses[at + 1].joint in (":", "(") and len(words) < 40
    label = lead_of(words) if is_label else LeadIn.NONE
    if label is LeadIn.WANTED or (is_label and not at and _KEY.fills(words)):
        return Mood.UNREAL
    was_done = at + 1 < len(clauses) and words.startswith("to ") and _DID.starts(clauses[at + 1].words)
    if _OPENS_UNREAL.starts(words) and not was_done and not (ticked and _STEP.starts(words)):
        return Mood.UNREAL
    return Mood.PAST if label is LeadIn.ELSEWHERE or _OPENS_PAST.starts(words) else None
