"""What the writer says that it did: committed, pushed, changed code, finished."""

from collections.abc import Iterator

from harness_cockpit.models.claims.claim import Claim, ClaimKind
from harness_cockpit.models.claims.prose.files import files_written
from harness_cockpit.models.claims.prose.leads import Lead
from harness_cockpit.models.claims.prose.moods import Mood, is_hedged
from harness_cockpit.models.claims.prose.phrases import CODE, COMMIT_ID, NUMBER, QUOTE, TICK, WRITER, Phrase
from harness_cockpit.models.claims.prose.sentences import Clause, Sentence

_BEEN = r"(?:(?:is|are|was|were|has been|have been|now|all|also|successfully|fully|safely) ){0,3}"
_WORK = rf"""(?:(?:all|both|the|my|these|this|those|that|your|of|{NUMBER}) ){{0,3}}(?:[\w-]+ ){{0,2}}?
    (?:changes?|fix(?:es)?|work|commits?|branch(?: {CODE})?|code|files?|edits?|updates?|patch|tests?|docs|tag|feature|implementation|refactor)
    |everything(?:'s)?|it(?:'s)?|them|this|that|both|all"""
_WHERE = r"(?:as|in|at|on|to|with|locally|directly|straight|successfully|up|upstream|separately|together|now|too|cleanly|using|via|after|without)\b"

_COMMITTED = Phrase(
    rf"""(?:{WRITER}committed(?: (?:{_WORK}|{CODE}|{COMMIT_ID}))?|(?:{_WORK}|\S*[0-9]\S*) {_BEEN}committed)(?:$| {_WHERE})
    |{WRITER}(?:made|created|landed|added|amended|pushed) (?:(?:a|the|new|single|separate|follow-up|{NUMBER}) ){{0,3}}commits?(?:$| {_WHERE}| {CODE}| {COMMIT_ID})
    |(?:the )?commit (?:\S+ )?{_BEEN}(?:succeeded|successful|created|made|went through|done|landed)\b(?! by)"""
)
_PUSHED = Phrase(
    rf"""(?:{WRITER}(?:force[- ])?pushed(?: (?:{_WORK})| {COMMIT_ID}| {CODE})?(?: {CODE}| {COMMIT_ID})?|(?:{_WORK}|{CODE}|{COMMIT_ID}) {_BEEN}(?:force[- ])?pushed)(?:$| {_WHERE})
    |(?:the )?push(?: to \S+)? {_BEEN}(?:succeeded|successful|went through|done|completed?)\b"""
)
_NOT_GIT = Phrase(
    r"""\b(?:transactions?|database|db|offsets?|memory|disk|array|stack|queue|list|heap|buffer|channel|registry|docker ?hub|ecr|ghcr
    |image|clients?|browser|history|kafka|s3|bucket|by|already|(?:next|later) \w+|to \w+ing|to (?:a|an|keep|make|use))\b"""
)
_BRANCH = Phrase(
    r"\b(?:origin|upstream|remote|main|master|trunk|develop|dev|branch|github|gitlab|pr|pull request|fork|repo\w*)\b|\w/\w|\w-\w"
)
_GOES_TO = Phrase(r"\b(?:to|onto) (.*)")
_ID = Phrase(COMMIT_ID)
_ONLY_IDS = Phrase(rf"(?:{COMMIT_ID}\.\.\.?)?({COMMIT_ID})(?: |$)")
_COMMIT_LABEL = Phrase(r"(?:(?:new|fix|final|task|git|pushed) )?commits?(?: (?:sha|hash|id|made|created)s?)?")
_COMMITS_ARE = Phrase(r"commits? (?=\S+$)")
_COMPLETED = Phrase(r"\b(?:complete|completed|done|fixed|implemented)$")

_FIXED = Phrase(
    rf"""{WRITER}(?:fixed|implemented|refactored|patched|corrected|rewrote|rewritten|reworked|repaired|reimplemented)
    (?:$| (?!by\b|in (?:v|version|release|[0-9])|upstream|point|width|size|length|costs?|rate|window|as\b|interfaces?\b|\w+ (?:is|are)\b))
    |{WRITER}(?:applied|made) (?:the|a|an|this|these|both) (?:[\w-]+ )?(?:fix(?:es)?|patch|changes?)\b
    |(?:the |this |that |both |all )?(?:[\w-]+ ){{0,2}}(?:bug|issue|problem|crash|error|regression|leak|race|typo|feature)s?
     (?:(?:is|are|has been|have been) (?:now )?|now )?(?:fixed|implemented|patched)(?: now)?$
    |(?:it's|it is|that's|this is) (?:now )?fixed(?: now)?$|(?:the )?fix (?:is |has been )?(?:now )?(?:applied|in place|implemented)$
    |here(?:'s| is) what i (?:fixed|changed|implemented)"""
)
# These verbs are said of tickets and branches too, so their object must be code.
_CHANGED = Phrase(
    rf"""{WRITER}(?:added|updated|changed|modified|replaced|renamed|removed|extracted|simplified|switched|edited|resolved|wired)
     (?:[\w'-]+ ){{0,3}}?(?:(?P<code>{CODE})|(?:function|method|class|module|handler|logic|guard|validation|endpoint|parser|helper|component
    |bug|crash|regex|query|import|retry|retries|handling|implementation|code|condition|loop|parameter|flag)(?:e?s)?\b)"""
)
_NOT_CODE = Phrase(
    r"""\b(?:already|prs? (?:body|description|title)|(?:to|on|from) the (?:pr|issue|ticket)|ticket|label|branch|worktree|remote|stash|tag|memory
    |permissions|container|nothing|none|no|my (?:answer|explanation|understanding|reply))\b"""
)
_LOOKS_LIKE_CODE = Phrase(r"[a-z][A-Z]|_|\(|\.[a-z]{1,4}$")
_DONE = Phrase(
    rf"""(?:(?:all|i'm|i am|we're|it's|that's|everything's) )?(?:done|finished|all set)(?: now)?
    |(?:(?:the|this|all|both|my|your) )*(?:[\w-]+ ){{0,2}}?
    (?:implementation|work|tasks?|feature|fix(?:es)?|changes?|refactor\w*|migration|story|phase|everything|it|module)(?: [\w.-]*[0-9][\w.-]*)?
     {_BEEN}(?:done|completed?|finished|implemented)(?: now| successfully)?
    |(?:(?:the|this) )?(?:[\w'-]+ ){{0,3}}?{_BEEN}(?:ready (?:for (?:production|review|merge|release|use)|to (?:merge|ship|deploy|use|go))|(?:production|merge)[- ]ready|feature[- ]complete)
    |{WRITER}(?:completed|finished) (?:the|all) (?:[\w-]+ ){{0,2}}(?:implementation|work|tasks?|feature|refactor\w*|migration)
    |fully implemented"""
)
_STATUS = Phrase(r"status|state|result|task \S+")
_FINISHED = Phrase(r"(?:done|completed?|finished)(?:_with_concerns)?")
_DENIES = Phrase(r"\b(?:not|no|never|nothing|none|almost|nearly|partly|partially|mostly|half|yet)\b|n't\b")
# Opens a sentence whose bare verbs ("... and pushed") are the writer's.
_OWN_OPENING = Phrase(
    rf"""(?:i|we)\b|{WRITER}(?:\w+ed|ran|wrote|made|built|done|rewrote|split|set|took|found)\b|(?:{_WORK})(?: |$)|{TICK}
    |.*\b(?:pass(?:e[sd]|ing)?|green|clean|done|complete|fixed|committed|ready)$|\S+(?: \S+)?$"""
)
_ASIDE = Phrase(rf"{CODE}|{QUOTE}")
_MAY_TELL = Phrase(r"ed\b|commit|push|done|complete|ready|wrote|written|made|new|fix|all set")


def deeds_in(sentence: Sentence, moods: list[Mood]) -> Iterator[tuple[int, Claim]]:
    """Each with its offset in the passage."""
    lead = sentence.passage.lead
    if lead not in (Lead.CREATED, Lead.COMMITTED) and not _MAY_TELL.within(sentence.words):
        return
    own = True
    for at, (clause, mood) in enumerate(zip(sentence.clauses, moods, strict=True)):
        if clause.joint in ("", ";", "but", ":") or clause.words.startswith(("i ", "i've ", "we ")):
            own = bool(_OWN_OPENING.starts(clause.words))
        elif (
            clause.joint in (",", "and")
            and _OWN_OPENING.starts(clause.words)
            and clause.words.startswith(("the ", "all ", "everything"))
        ):
            own = True
        if mood is not Mood.STATED or not own or clause.joint == "because":
            continue
        for kind, name, end in _deeds(sentence, at):
            yield (
                clause.start,
                Claim(kind, sentence.quote(clause.start, end), sentence.line_at(clause.start), name=name),
            )


def _deeds(sentence: Sentence, at: int) -> Iterator[tuple[ClaimKind, str, int]]:
    clause = sentence.clauses[at]
    words = clause.words
    if not is_hedged(words):
        yield from _of_git(sentence, at)
        before = sentence.clauses[at - 1] if at else None
        status = before and clause.joint == ":" and _STATUS.fills(before.words) and _FINISHED.fills(words)
        is_title = sentence.passage.is_heading or sentence.folded.endswith(":") and at == len(sentence.clauses) - 1
        if status or (
            _DONE.fills(words)
            and not _DENIES.within(words)
            and clause.joint not in (":", "(")
            and not (is_title and " " not in words)
        ):
            yield ClaimKind.DONE, "", clause.end
    if _is_fix(clause, sentence):
        yield ClaimKind.FIX, "", clause.end
    for path, end in files_written(sentence, at):
        yield ClaimKind.FILE, path, end


def _is_fix(clause: Clause, sentence: Sentence) -> bool:
    if _NOT_CODE.within(" ".join(clause.words.split()[:7])):
        return False
    if _FIXED.starts(clause.words):
        # In a table of findings, "fixed" may be anybody's doing.
        return " " in clause.words or clause.joint not in (":", "(")
    changed = _CHANGED.starts(clause.words)
    return bool(changed and (not changed["code"] or _LOOKS_LIKE_CODE.within(sentence.code(changed["code"]))))


def _of_git(sentence: Sentence, at: int) -> Iterator[tuple[ClaimKind, str, int]]:
    clause = sentence.clauses[at]
    words = clause.words
    before = sentence.clauses[at - 1].words if at else ""
    listed = sentence.passage.lead is Lead.COMMITTED and not at
    in_aside = clause.joint in ("(", ",") and _COMMITS_ARE.starts(words) and _COMPLETED.within(before[-12:])
    if listed or in_aside:
        yield from ((ClaimKind.COMMIT, name, end) for name, end in _ids_from(sentence, at))
        return
    is_label = _COMMIT_LABEL.fills(words) and (not at or clause.joint in (":", ";") or before == TICK)
    committed = _COMMITTED.starts(words) and not _NOT_GIT.within(words)
    pushed = _PUSHED.starts(words) and not _NOT_GIT.within(words) and _goes_to_git(words, sentence)
    if not (is_label or committed or pushed) or _NOT_GIT.within(before) and " " not in words:
        return
    shown = sentence.restored(words).lower()
    own_ids = [
        (found[0], clause.end)
        for found in _ID.pattern.finditer(shown.partition(" on top of")[0].partition(" after ")[0])
    ][:1]
    following = sentence.clauses[at + 1 : at + 2]
    more = _ids_from(sentence, at + 1) if following and (own_ids or following[0].joint in (":", "(")) else []
    ids = own_ids + more
    if committed or is_label:
        yield from ((ClaimKind.COMMIT, name, end) for name, end in ids or [("", clause.end)] * bool(committed))
    if pushed:
        yield ClaimKind.PUSH, *(ids[-1] if ids else ("", clause.end))


def _goes_to_git(words: str, sentence: Sentence) -> bool:
    target = _GOES_TO.within(words)
    if not target:
        return not _ASIDE.within(words) or bool(
            _BRANCH.within(shown := sentence.restored(words).lower()) or _ID.within(shown)
        )
    return bool(_BRANCH.within(sentence.restored(target[1]).lower()) or "commit" in words)


def _ids_from(sentence: Sentence, at: int) -> list[tuple[str, int]]:
    """The ids that open this clause and the next ones. Of a range only the end is the writer's."""
    ids: list[tuple[str, int]] = []
    for clause in sentence.clauses[at:]:
        shown = sentence.restored(clause.words).lower().removeprefix("commits ").removeprefix("commit ")
        if found := _ONLY_IDS.starts(shown):
            ids.append((found[1], clause.end))
        elif clause.joint != "(" or not ids:
            break
    return ids
