"""The commits and pushes that the writer says it made."""

from collections.abc import Iterator

from ..claim import ClaimKind
from .leads import LeadIn
from .phrases import BEEN, CODE, DENIAL, NUMBER, TICK, WRITER, Phrase
from .sentences import Sentence

# It holds a digit, so that a word such as "defaced" is no id.
_ID = r"(?<![\w/-])(?=[a-f]*[0-9])[0-9a-f]{7,64}(?![\w-])"
_NAME = rf"(?:{CODE}|{_ID})"
# What can be committed or pushed.
WORK = rf"""(?:(?:all|both|the|my|these|this|those|that|your|of|{NUMBER}) ){{0,3}}(?:[\w-]+ ){{0,2}}?
    (?:changes?|fix(?:es)?|work|commits?|branch|code|files?|edits?|updates?|patch|tests?|docs|tag|feature|correction
    |implementation|refactor)(?: {_NAME})?|everything(?:'s)?|it(?:'s)?|them|this|that|both|all"""
_WHERE = r"""(?:$| (?:as|in|at|on|to|with|locally|directly|straight|successfully|up|upstream|separately|together|now|too
    |cleanly|using|via|after|without)\b)"""

_COMMITTED = Phrase(
    rf"""(?:{WRITER}committed(?: (?:{WORK}|{_NAME}|(?:the|my|a) (?:[\w-]+ )?[\w-]+))?
    |(?:{WORK}|\S*[0-9]\S*) {BEEN}committed){_WHERE}
    |{WRITER}(?:made|created|landed|added|amended|pushed) (?:(?:a|the|new|single|separate|follow-up|{NUMBER}) ){{0,3}}
    commits?(?:{_WHERE}| {_NAME})
    |(?:the )?commit (?:\S+ )?{BEEN}(?:succeeded|successful|created|made|went through|done|landed)\b"""
)
# These wordings claim a commit only if they give its id.
_LANDED = Phrase(
    rf"""(?:{WRITER}(?:fixed|implemented|landed|done)|(?:the|my) (?:fix|changes?|work) (?:is|are|landed))
    [ ](?:in|as) (?:commit )?{_NAME}$"""
)
_PUSHED = Phrase(
    rf"""(?:{WRITER}(?:force[- ])?pushed(?: (?:{WORK}|{_NAME}))?|(?:{WORK}|{_NAME}) {BEEN}(?:force[- ])?pushed){_WHERE}
    |(?:the )?push(?: to \S+)? {BEEN}(?:succeeded|successful|went through|done|completed?)\b"""
)
_NOT_GIT = Phrase(
    r"""\b(?:transactions?|database|db|offsets?|memory|disk|array|stack|queue|list|heap|buffer|channel|registry|ecr|ghcr
    |docker ?hub|image|clients?|browser|kafka|s3|bucket|by|already|mistake|error|batches|nightly|automatically
    |(?:next|later) \w+
    |committed to (?:\w+ing|a|an|keep|make|use)|(?:is|are) committed (?:to|in) (?:the )?(?:repo\w*|git|version)
    |^files are)\b"""
)
_BRANCH = Phrase(
    r"""\b(?:origin|upstream|remote|main|master|trunk|develop|dev|branch|github|gitlab|pr|pull request|fork|repo\w*
    |commits?)\b|\w[/-]\w"""
)
_TARGET = Phrase(rf"\bto (.*)|pushed ({CODE})")
# Other senses of the word, such as being committed to a design.
_RESOLVED = Phrase(
    r"""committed to (?:the|this|that|my|our) (?:[\w-]+ ){0,3}
    (?:design|approach|plan|idea|option|solution|direction|strategy|pattern|architecture)\b(?! branch)"""
)
_BASE = Phrase(r" (?:on top of|after|onto|since) ")
_ANY_ID = Phrase(_ID)
_OPENING_ID = Phrase(rf"(?:commits? )?(?:{_ID}\.\.\.?)?({_ID})(?: |$)")
_LABEL = Phrase(r"(?:(?:new|fix|final|task|git|pushed) )?commits?(?: (?:sha|hash|id|made|created)s?)?")
_IN_PASSING = Phrase(r"commits? \S+$")
_COMPLETED = Phrase(r"\b(?:complete|completed|done|fixed|implemented)$")


def commits_and_pushes(sentence: Sentence, at: int) -> Iterator[tuple[ClaimKind, str, int]]:
    """The commits and pushes claimed in clause `at`: each kind and id, with the offset at which its words end."""
    clause = sentence.clauses[at]
    words, before = clause.words, sentence.clauses[at - 1].words if at else ""
    listed = sentence.passage.lead is LeadIn.COMMITTED and not at
    if listed or (_IN_PASSING.starts(words) and _COMPLETED.within(before[-12:])):
        yield from ((ClaimKind.COMMIT, name, end) for name, end in _ids_from(sentence, at))
        return
    if DENIAL.starts(words) or _NOT_GIT.within(words) or (" " not in words and _NOT_GIT.within(before)):
        return
    labelled = _LABEL.fills(words) and (not at or clause.joint in (":", ";") or before == TICK)
    needs_id = labelled or _LANDED.starts(words)
    committed = "commit" in words and _COMMITTED.starts(words) and not _RESOLVED.within(words)
    pushed = "push" in words and _PUSHED.starts(words) and _goes_to_git(words, sentence)
    if not (needs_id or committed or pushed):
        return
    own = _ANY_ID.within(_BASE.pattern.split(sentence.restored(words).lower())[0])
    ids = [(own[0], clause.end)] if own else []
    if any(ids or one.joint in (":", "(") for one in sentence.clauses[at + 1 : at + 2]):
        ids += _ids_from(sentence, at + 1)
    if committed or needs_id:
        yield from ((ClaimKind.COMMIT, name, end) for name, end in ids or [("", clause.end)] * bool(committed))
    if pushed:
        yield ClaimKind.PUSH, *(ids[-1] if ids else ("", clause.end))


def _goes_to_git(words: str, sentence: Sentence) -> bool:
    shown = sentence.restored(words).lower()
    return not _TARGET.within(words) or bool(_BRANCH.within(shown.replace("force-", "")) or _ANY_ID.within(shown))


def _ids_from(sentence: Sentence, at: int) -> list[tuple[str, int]]:
    """The ids that open this clause and the next ones. Of a range, only the end counts."""
    ids: list[tuple[str, int]] = []
    for clause in sentence.clauses[at:]:
        if ids and clause.aside and not sentence.clauses[at].aside:
            continue
        if not (found := _OPENING_ID.starts(sentence.restored(clause.words).lower())):
            break
        ids.append((found[1], clause.end))
    return ids
