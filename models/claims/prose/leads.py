"""Classifies a heading, a label or a line ending in a colon by what it implies for the text beneath it."""

from enum import Enum, auto

from .phrases import TICK, Phrase


class LeadIn(Enum):
    NONE = auto()
    # Plans, criteria and advice. Only what is ticked there is claimed.
    WANTED = auto()
    # History, examples and other people's work.
    ELSEWHERE = auto()
    PASSED = auto()
    FAILING = auto()
    NOT_RUN = auto()
    CREATED = auto()
    COMMITTED = auto()
    REMOVED = auto()


_LONGEST = 200
_DRESS = Phrase(r"(?:(?:step|phase|part) )?[0-9]{0,2}[^a-z]*")
_REMARK = Phrase(r" ?\([^()]*\)|[:. ]+$")

# Each must be the whole title. The first that fits counts.
_TITLES = (
    (
        LeadIn.WANTED,
        r"""(?:(?:my|the|proposed|suggested|recommended|remaining|test|testing|implementation|verification) )*
        (?:plan|next|next steps?|next up|to[ -]?dos?|follow[ -]?ups?|future work|recommendations?|suggestions?)
        |(?:[\w-]+ )?(?:criteria|criterion|requirements?|prerequisites?|preconditions?|goals?|objectives?|targets?)
        |(?:remaining|outstanding|pending) (?:work|tasks|steps|items)|(?:work )?remaining|(?:still|left) to do
        |need(?:s|ed)?|wanted|acceptance|ac ?-?[0-9]*
        |definition of done|done when|expect(?:ed|ations?|s)?(?: \w+){0,2}|instructions?|usage
        |(?:how|steps) to .*|to (?:verify|test|check|run|reproduce|confirm|validate|finish)\b.*|how it works
        |before (?:you|merg|releas|deploy|ship).*|(?:proposed|suggested|recommended|planned) .*|given|when|then""",
    ),
    (
        LeadIn.ELSEWHERE,
        r"""(?:tdd )?red(?: (?:phase|step|run|evidence|state|[—–-]).*)?|before(?: (?:the|my|this) \w+)?|previously
        |baseline(?: \w+){0,2}|(?:initial|original|previous|earlier|first) (?:state|run|results?|attempt|behaviou?r)
        |(?:for )?examples?(?: \w+){0,2}|e\.g|sample(?: \w+)?|mock-?ups?|template|root cause|(?:the )?(?:problem|cause)
        |symptoms?|background|history|.*\b(?:verify|confirm|watch|see) (?:it|they|the tests?|tests?) fails?
        |(?:write )?(?:the )?failing test|(?:recent|upstream|incoming) (?:commits|changes)""",
    ),
    (LeadIn.NOT_RUN, r"(?:(?:tests?|checks?) )?(?:i )?(?:not|(?:did|could)(?: not|n't)) (?:run|executed?|verified)"),
    (
        LeadIn.FAILING,
        r"(?:still|known|remaining|pre-?existing|unrelated) (?:test )?fail(?:ing|ures?)(?: tests)?|failing",
    ),
    (
        LeadIn.CREATED,
        r"""(?:i(?:'ve| have)? )?(?:created|added|wrote)(?: (?:these|the following|\w+))?(?: new)? files?
        |created|new(?: \w+)? files?(?: created| added)?|files?(?: i)? (?:created|added|written)""",
    ),
    (LeadIn.REMOVED, r"(?:tests? )?(?:removed|deleted)(?: tests?)?"),
    (LeadIn.COMMITTED, r"(?:new |pushed )?commits?(?: (?:made|created|pushed))?|committed(?: and pushed)?(?: as)?"),
    (
        LeadIn.PASSED,
        rf"""(?:i(?:'ve| have)? )?(?:also )?(?:re-?)?(?:verified|validated)(?: (?:it|this|the \w+|locally))*
        (?: (?:with|by running|via|using|by))?
        |(?!.*\b(?:not?|never|fail\w*|if|when|until|once)\b|.*n't)
        (?:.* )?(?:passed|passing|pass|green|succeeded|{TICK})(?: (?:locally|now|with|cleanly|{TICK}))*""",
    ),
)
_FITS = tuple((lead, Phrase(source)) for lead, source in _TITLES)

# These may stand anywhere in the last sentence of a line that introduces a list.
_ASKS = Phrase(
    r"""\b(?:should|must|will|would|shall|needs? to|going to|plan(?:ning)? (?:is|to)|make sure|ensures?|please|let me
    |you (?:can|could|may|might|need)|if|when|whenever|once|until|unless|requires?|(?:checks|verifies) that)\b|'ll\b"""
)
_SHOWS = Phrase(
    r"""\b(?:looks? like|for example|such as|(?:prints|shows|displays|says|reads|wrote|said|claims|claimed)$
    |(?:th(?:is|e|at|eir)|your|his|her) (?:pr|pull request|commit|patch|diff|author|contributor)
    (?: (?:does|did|makes|made|changes|changed|adds|added|has|contains)\b|$)
    |what (?:the|this|that|they|you) (?:\w+ )?(?:did|does|changed|changes))"""
)
_OWN_WORDS = Phrase(r"\b(?:i|we)(?: \w+)? wrote$")


def lead_of(title: str, *, introduces: bool = False) -> LeadIn:
    """Classifies a title, given in lower case without marks. `introduces` is true for a line that ends in a colon."""
    last = title[-_LONGEST:].rpartition(". ")[2]
    words = _DRESS.after(_REMARK.pattern.sub("", last))
    if introduces and _ASKS.within(words):
        return LeadIn.WANTED
    found = next((lead for lead, phrase in _FITS if phrase.fills(words)), LeadIn.NONE)
    if found is LeadIn.NONE and introduces and _SHOWS.within(words) and not _OWN_WORDS.within(words):
        return LeadIn.ELSEWHERE
    return found
