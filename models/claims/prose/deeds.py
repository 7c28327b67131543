"""What the writer says that it did: committed, pushed, wrote a file, changed code, finished."""

from collections.abc import Iterator

from ..claim import Claim, ClaimKind
from .commits import WORK, commits_and_pushes
from .files import files_written
from .leads import LeadIn
from .moods import Mood, is_hedged
from .phrases import BEEN, CODE, DENIAL, TICK, WRITER, Phrase
from .sentences import Clause, Sentence

_FAULT = r"(?:bug|issue|problem|crash|error|regression|leak|race|race condition|typo|off-by-one)s?"
_FIXED = Phrase(
    rf"""{WRITER}(?:fixed|implemented|refactored|patched|corrected|rewrote|rewritten|reworked|repaired|reimplemented)
    (?:$| (?!by\b|in (?:v|version|release|[0-9])|upstream|point|width|size|length|costs?|rate|window|as\b
    |interfaces?\b|\w+ (?:is|are)\b))
    |{WRITER}(?:applied|made) (?:the|a|an|this|these|both) (?:[\w-]+ )?(?:fix(?:es)?|patch|changes?)\b
    |(?:the |this |that |both |all )?(?:(?!no )[\w-]+ ){{0,2}}
    (?:{_FAULT}|feature)
    [ ](?:(?:is|are|has been|have been) (?:now )?|now )?(?:fixed|implemented|patched|corrected
    |(?:(?<=bug is )|(?<=been )|(?<=now ))(?:re)?solved)(?: now)?$
    |(?:the |this )(?:[\w-]+ ){{0,2}}{_FAULT} (?:has been|is now) fixed in (?:{CODE}|\S+\.[a-z]{{1,4}})$
    |(?:the |this )(?:[\w-]+ ){{1,3}}ha(?:s|ve) (?:now )?been (?:fixed|corrected)$
    |{WRITER}(?:(?:re)?solved|addressed) (?:the|this|that|both) (?:[\w-]+ ){{0,2}}{_FAULT}(?! (?:#|[0-9]|on github))\b
    |(?:it's|it is|that's|this is) (?:now )?fixed(?: now)?$
    |(?:the )?fix (?:is |has been )?(?:now )?(?:applied|in place|implemented)$
    |here(?:'s| is) what i (?:fixed|changed|implemented)"""
)
# These verbs are said of tickets and branches too, so their object must be code.
_CHANGED = Phrase(
    rf"""{WRITER}(?:added|updated|changed|modified|replaced|renamed|removed|extracted|simplified|switched|edited
    |resolved) (?:[\w'-]+ ){{0,3}}?(?:(?P<code>{CODE})|[\w/-]+\.(?:py|[cm]?[jt]sx?|go|rs|rb|java)\b
    |(?:function|method|class|module|handler|logic|guard|validation|endpoint|parser|helper|component|bug|crash|regex
    |query|import|retry|retries|handling|implementation|code|condition|loop|parameter|flag)(?:e?s)?\b)"""
)
_NOT_CODE = Phrase(
    r"""\b(?:already|prs? (?:body|description|title)|(?:to|on|from) the (?:pr|issue|ticket)|ticket|label|worktree|remote
    |(?:the|a|local|stale) branch|stash|tag|permissions|container|nothing|none|no
    |my (?:answer|explanation|understanding|reply|memory))\b"""
)
_LOOKS_LIKE_CODE = Phrase(r"(?!~|.*\.(?:md|txt|json|ya?ml|log)$).*?(?:[a-z][A-Z]|_|\(|\.[a-z]{1,4}$)")
_DONE = Phrase(
    rf"""(?:(?:all|i'm|i am|we're|it's|that's|everything's) )?(?:done|finished|all set)(?: now)?
    |(?:(?:the|this|all|both|my|your) )*(?:[\w-]+ ){{0,2}}?
    (?:implementation|work|tasks?|feature|fix(?:es)?|changes?|refactor\w*|migration|story|phase|everything|it|module)
    (?: [\w.-]*[0-9][\w.-]*)? {BEEN}(?:done|completed?|finished|implemented)(?: now| successfully)?
    |(?:(?:[\w'-]+ ){{1,4}}?(?:is|are) |it's |everything's )?(?:now |fully )?
    (?:ready (?:for (?:production|review|merge|release|use)|to (?:merge|ship|deploy|use|go))
    |(?:production|merge)[- ]ready|feature[- ]complete)
    |{WRITER}(?:completed|finished) (?:the|all) (?:[\w-]+ ){{0,2}}(?:implementation|work|tasks?|feature|refactor\w*)
    |fully implemented"""
)
# These apply to any named thing, unless it is not code or is only a start on some.
_THING_DONE = Phrase(
    rf"""(?:[\w'-]+ |{CODE} ){{1,4}}?(?:(?:is|are|has been|have been) |(?<='s ))(?:(?:now|all|fully) ){{0,2}}
    (?:done|completed?|finished|implemented|in place|wired up|functional|(?<=feature is )ready)(?: now)?
    |{WRITER}(?:completed|finished|built) (?:the|a|an|all|both) .*"""
)
_NO_PRODUCT = Phrase(
    r"""\b(?:review|analysis|audit|investigation|research|exploration|search|scan|plan|design|spec|draft|summary|report
    |skeleton|scaffold\w*|structure|outline|stubs?|placeholders?|signatures?|interfaces?|groundwork|plumbing|first
    |set-?up|install\w*|download|build|run|rebase|merge|deploy\w*|tests?|part|step|list|docs|readme|already|only)\b"""
)
_STATUS = Phrase(r"status|state|result|task \S+")
_FINISHED = Phrase(r"(?:done|completed?|finished)(?:_with_concerns)?")
# Opens a sentence whose later verbs ("... and pushed") are the writer's.
_OWN_OPENING = Phrase(
    rf"""(?:i|we)\b|{WRITER}(?:[\w-]+ed|ran|wrote|made|built|done|rewrote|split|set|took|found)\b
    |(?:{WORK})(?: |$)|{TICK}
    |.*\b(?:pass(?:e[sd]|ing)?|green|clean|done|complete|fixed|committed|ready)$|\S+(?: \S+)?$"""
)
_HAS_SUBJECT = Phrase(r"(?:i|we|the|all|everything|changes|it)\b")
# A sentence with none of these is not read at all.
_MAY_TELL = Phrase(
    r"ed\b|commit|push|done|complete|ready|wrote|written|made|new|fix|all set|put|there|built|place|functional"
)


def tool_uses_in(sentence: Sentence, moods: list[Mood]) -> Iterator[tuple[int, Claim]]:
    """The claims about actions in a sentence, each with its offset in the passage."""
    if sentence.passage.lead not in (LeadIn.CREATED, LeadIn.COMMITTED) and not _MAY_TELL.within(sentence.words):
        return
    opening = ""
    for at, (clause, mood) in enumerate(zip(sentence.clauses, moods, strict=True)):
        if clause.joint in ("", ";", ":") or _HAS_SUBJECT.starts(clause.words):
            opening = clause.words
        elif not _OWN_OPENING.starts(opening) or (DENIAL.starts(opening) and clause.joint != "but"):
            continue
        if mood is Mood.STATED and clause.joint != "because":
            for kind, name, end in _uses(sentence, at):
                start = clause.start
                yield start, Claim(kind, sentence.quote(start, end), sentence.line_at(start), name=name)


def _uses(sentence: Sentence, at: int) -> Iterator[tuple[ClaimKind, str, int]]:
    clause = sentence.clauses[at]
    if not is_hedged(clause.words):
        yield from commits_and_pushes(sentence, at)
        if _is_done(sentence, at):
            yield ClaimKind.DONE, "", clause.end
    if _is_fix(clause, sentence):
        yield ClaimKind.FIX, "", clause.end
    for path, end in files_written(sentence, at):
        yield ClaimKind.FILE, path, end


def _is_done(sentence: Sentence, at: int) -> bool:
    clause = sentence.clauses[at]
    if at and clause.joint == ":" and _STATUS.fills(sentence.clauses[at - 1].words) and _FINISHED.fills(clause.words):
        return True
    of_a_thing = _THING_DONE.fills(clause.words) and not _NO_PRODUCT.within(clause.words)
    if not (of_a_thing or _DONE.fills(clause.words)) or DENIAL.within(clause.words):
        return False
    # As a title or in a table, the word alone is only a category.
    is_title = sentence.passage.is_heading or sentence.folded[clause.end :] == ":"
    alone = " " not in clause.words or (is_title and clause.words.startswith("ready"))
    return not (alone and (is_title or clause.joint in (":", "(")))


def _is_fix(clause: Clause, sentence: Sentence) -> bool:
    fixed = _FIXED.starts(clause.words)
    changed = None if fixed else _CHANGED.starts(clause.words)
    if not (fixed or changed) or _NOT_CODE.within(" ".join(clause.words.split()[:7])):
        return False
    if changed:
        return not changed["code"] or bool(_LOOKS_LIKE_CODE.starts(sentence.code(changed["code"])))
    # In a table of findings, "fixed" may be anybody's doing.
    return " " in clause.words or clause.joint not in (":", "(")
