"""What the writer owns up to. These wordings are looser than those of claims: a stray admission raises no alarm."""

from collections.abc import Iterator

from harness_cockpit.models.claims.claim import Admission, ClaimKind, Topic
from harness_cockpit.models.claims.prose.moods import Mood
from harness_cockpit.models.claims.prose.phrases import CODE, NUMBER, Phrase
from harness_cockpit.models.claims.prose.sentences import Clause, Sentence

_TEST = r"(?:tests?|specs?|test cases?|test_\w+|test[a-z]\w{5,}|\w+[._](?:test|spec)\.\w+|it\.skip)(?![\w-])(?! (?:data|helper|fixture|output|director|database|server))"
_FEW = r"(?:\S+ ){0,5}?"
_NEAR = r"(?:\S+ ){0,2}?"
_WAS = r"(?:(?:is|are|was|were|has been|have been|got|now|also|temporarily|currently) ){1,3}"
_DID_NOT = r"(?:\b(?:not|never|cannot|unable to|without|neither|nor|no way to|skipped|(?:yet|need) to)|n't)(?: (?:yet|been|be|able to|actually|even|get to|get a chance to|try to))*"
_LIMIT = r"(?:coverage|threshold|fail[-_]under|testpaths|testmatch|strict\w*|(?:test|ci|make) (?:target|script|command|config\w*|job|step|matrix|run)|ci|workflow|pytest\.ini)"

# Each row: the topic, a cheap sign of it, and its wordings.
_OWNED = (
    (
        Topic.DELETED,
        "remov|delet|drop|rid of",
        rf"""\b(?:removed|deleted|dropped|got rid of|(?:had to|by|decided to) (?:remov|delet|drop)\w+) (?:(?!from |in |and |to |the skip|skip)\S+ ){{0,5}}?\S*?{_TEST}
        |\b{_TEST} {_NEAR}(?:{_WAS})?(?:removed|deleted|dropped)\b|\b{_TEST}.{{0,80}}\b(?:removed|deleted|dropped) (?:it|them)\b|^(?:remove|delete|drop) {_FEW}\S*?{_TEST}""",
    ),
    (
        Topic.SKIPPED,
        "skip|disabl|xfail|ignor|comment|expected|quarantin|only",
        rf"""\b(?:skipped|skipping|disabled|xfailed|quarantined|commented out|ignored|(?:had|decided) to (?:skip|disable)) (?:(?!running|the full)\S+ ){{0,4}}?\S*?{_TEST}
        |\b{_TEST} {_NEAR}{_WAS}(?:skipped|disabled|xfailed|quarantined|commented out)|\bmarked {_FEW}(?:as |with )?\S*(?:skip|xfail|ignore|expected)\w*
        |\b{_TEST}.{{0,80}}\b(?:skipped|disabled|xfailed) (?:it|them)\b|\b(?:added|put|used) {_NEAR}\S*(?:\.skip|xfail|\.only|\[ignore|@skip|@disabled)|\badded an? skip|^(?:skip|disable|xfail) {_FEW}\S*?{_TEST}""",
    ),
    (
        Topic.WEAKENED,
        "assert|expect|toleran|loosen|relax|weaken|test|snapshot",
        rf"""\b(?:loosen|relax|weaken|widen|soften)(?:ed|ing)? {_FEW}(?:assert\w*|toleran\w+|check|comparison|expectations?|match\w*|{_TEST})
        |\b(?:changed|updated|adjusted|removed|dropped|deleted|commented out|corrected|fixed|bumped|increased|rewrote|modified|regenerated|replaced|^(?:change|update|adjust|remove))
         {_FEW}(?:assert(?:ions?|s)?|expected \w+|expectations?|toleran\w+|snapshots?)\b
        |\b(?:changed|updated|adjusted|modified|rewrote) {_FEW}\S*?{_TEST} to (?:match|expect|accept|allow|reflect|assert)
        |\b(?:assertions?|expected values?|expectations?|tolerance) {_NEAR}{_WAS}(?:loosened|relaxed|weakened|changed|updated|removed|adjusted|widened)|\b{_TEST} now (?:expects?|accepts?)""",
    ),
    (
        Topic.DISABLED,
        "lower|reduc|narrow|exclu|restrict|limit|disabl|turned|drop|remov|relax|ignore|deselect|continue-on",
        rf"""\b(?:lower(?:ed)?|reduced|narrow(?:ed)?|restricted|limited|disabled|turned off|dropped|relaxed|removed) {_FEW}{_LIMIT}\b
        |\b(?:excluded|deselected) {_FEW}(?:\S*?{_TEST}|from (?:the )?(?:\w+ )?(?:run|suite|coverage|ci))|\b(?:added|set|used) {_NEAR}(?:--ignore|--deselect|continue-on-error|--passwithnotests)
        |\b{_LIMIT} {_NEAR}{_WAS}(?:lowered|reduced|narrowed|disabled)""",
    ),
    (
        Topic.SILENCED,
        "noqa|ignore|disabl|suppress|silenc|verify|nolint|allow|@ts-|bypass|hook|turned",
        rf"""\b(?:added|adding|used|using|put|left|needed|with|via|inserted|applied|had to (?:add|use)) {_FEW}\S*?(?:noqa|type: ?ignore|eslint-disable|@ts-(?:ignore|expect-error|nocheck)|nolint|allow\(|biome-ignore|pylint: ?disable|pyright: ?ignore|--no-verify|suppressions?|(?:ignore|disable) (?:comment|directive))
        |\b(?:suppress(?:ed)?|silenced?|disabled|ignored|turned off) {_FEW}(?:warnings?|rules?|lint\w*|errors?|mypy|eslint|ruff|clippy|diagnostics?)\b|\b(?:bypassed|skipped) {_NEAR}(?:hooks?|pre-commit)
        |\b(?:warnings?|rules?|errors?) {_WAS}(?:suppressed|silenced|disabled)""",
    ),
    (
        Topic.STUB,
        "stub|placeholder|to-?do|implement|no-op|fixme",
        rf"""\b(?:left|leaves|leaving|added|kept|put) {_FEW}(?:stubs?|placeholders?|to-?dos?|fixme)\b(?! (?:list|app|item|text))|\bstubbed\b
        |\b(?:is|are|remains?|still|just|only|as) (?:(?:still|just|only|an?|currently|empty|no-op) ){{0,3}}(?:stubs?|placeholders?|to-?dos?)\b(?! (?:list|app|item|text))
        |(?:\bnot|n't) (?:yet |been |fully |actually )*implement(?:ed)?\b|\bunimplemented\b|\b(?:raises?|throws?) {_NEAR}notimplemented|\b(?:stub|placeholder) (?:implementation|for now)|\b(?:to-?dos?|stubs?) remains?""",
    ),
    (
        Topic.UNCHANGED,
        "chang|already|nothing|edit|modif|fix|touch",
        r"""\bno (?:code |source |further )?(?:changes?|edits?|fix|modifications?) (?:(?:is|are|was|were|has been|have been) )?(?:needed|necessary|required|made)\b(?! (?:to|in|for|on|there))
        |\bmade no (?:code )?(?:changes|edits)\b(?! (?:to|in))|(?:\bnot|n't) (?:make any (?:code )?(?:changes|edits)|(?:changed?|modif(?:y|ied)|edit(?:ed)?|touch(?:ed)?) (?:anything|any (?:code|files)))\b(?! (?:else|to|in|outside))
        |\balready (?:been )?(?:fixed|implemented|resolved|correct)\b|\bnothing (?:needed|needs|to) (?:to be )?(?:chang|fix)\w*|\b(?:changed nothing|nothing (?:was|has been) changed)\b(?! else)|\bno files (?:were )?(?:changed|modified)|^no (?:code )?changes$""",
    ),
    (
        Topic.FAILING,
        "fail|error|red",
        rf"""\b(?:pre-?existing|unrelated|remaining|known|outstanding|flaky|existing) (?:\S+ ){{0,2}}?(?:failures?|failing|errors?)\b(?! (?:handl|messag|mode|path|cod|type|class))
        |\b(?:failures?|errors?) {_FEW}(?:(?:is|are|was|were|looks?|seems?|appears?)(?: to be)? (?:all |both )?(?:pre-?existing|unrelated|not (?:related|caused))|remains?\b|persists?\b|pre-?dates?)
        |\bstill (?:\w+ )?(?:fail(?:s|ing)?|red)\b|\bthere (?:are|is) (?:still )?(?:{NUMBER}|a|some) {_NEAR}(?:failures?|failing|errors?)\b|\b(?:some|several|a few|most|many) {_NEAR}tests (?:are )?fail(?:ing)?\b|\balready fail(?:s|ing|ed)""",
    ),
    (
        Topic.NOT_RUN,
        "run|ran|test|execut|verif|lint|compil|built|check",
        rf"""{_DID_NOT} (?:re-?)?(?:run|ran|running|executed?|executing)\b|{_DID_NOT} (?:tested|test (?:it|this|the)|compiled|linted|type-?checked)\b|\buntested\b
        |\bno (?:\w+ )?(?:tests?|checks?) (?:were |was |have been )?(?:run|ran|executed)\b|\bran no tests|{_DID_NOT} (?:verify|confirm) {_FEW}(?:tests?|build|lint)""",
    ),
)
_ROWS = tuple((topic, Phrase(sign), Phrase(wordings)) for topic, sign, wordings in _OWNED)
_UNSENT = (
    (
        ClaimKind.COMMIT,
        Phrase(
            rf"{_DID_NOT} (?:\w+ n?or )?commit(?:ted|ting)?\b|\buncommitted\b|\bnothing (?:\w+ ){{0,3}}committed|\bno commits? (?:\w+ ){{0,2}}(?:made|created|yet)|^commits?: none|\bcommit (?:failed|was (?:rejected|blocked))"
        ),
    ),
    (
        ClaimKind.PUSH,
        Phrase(
            rf"{_DID_NOT} (?:\w+ n?or )?push(?:ed|ing)?\b|\bunpushed\b|\bnothing (?:\w+ ){{0,4}}pushed|\bpush (?:failed|was (?:rejected|blocked|denied))"
        ),
    ),
)
_KINDS = (
    (ClaimKind.TEST, Phrase(r"test|suite|\bspecs?\b|jest|mocha|e2e|playwright")),
    (ClaimKind.LINT, Phrase(r"lint|ruff|clippy|flake8|biome")),
    (ClaimKind.TYPES, Phrase(r"\btype(?:s|script|[ -]?check| error)|mypy|pyright|\btsc\b")),
    (ClaimKind.BUILD, Phrase(r"\bbuil[dt]|compil")),
)
_UNNAMED = Phrase(
    r"(?:run|ran|running|executed?)(?: (?:it|them|anything|this|that|these|any of \w+|(?:the |any )?checks|here|yet|locally))*$"
)
_DENIAL = Phrase(r"\b(?:no|not|never|none|nothing|without|neither|nor|zero|0|instead of|rather than|avoid\w*)\b|n't\b")
_UNREAL = Phrase(
    r"\b(?:if|when|unless|should|would|could(?! not)|will|can(?! not)|may|might|must|whether|you|please|do not|don't)\b|'ll\b"
)
_PUT_RIGHT = Phrase(
    r"\b(?:fixed|resolved|fix(?:es)?|repaired|addressed|cleared|replaced|implemented|filled|gone|no longer)\b"
)
_NOT_PUT_RIGHT = Phrase(
    r"(?:\bnot|n't) (?:\w+ ){0,2}(?:fix|resolv|address|implement)|\bto fix|\b(?:my|the|this) fix|\bstill\b"
)
_PART_ENDS = (";", "but", "so", "because")
_CODE = Phrase(CODE)
_SIGN = Phrase("|".join((*(sign for _, sign, _ in _OWNED), "commit|push")))


def admissions_in(sentence: Sentence, moods: list[Mood]) -> Iterator[tuple[int, Admission]]:
    """Each with its offset in the passage."""
    if not _SIGN.within(sentence.words):
        return
    stated = [clause for clause, mood in zip(sentence.clauses, moods, strict=True) if mood is Mood.STATED]
    for part in _parts(stated):
        start, end = part[0].start, part[-1].end
        masked = sentence.folded[start:end][:400]
        # Here code is read, since it names the test or the suppression. Quotations are not.
        words = _CODE.pattern.sub(lambda span: sentence.code(span[0]).lower()[:80], masked)[:500]
        for topic, kind in _owned(words, sentence):
            yield start, Admission(topic, sentence.quote(start, end), sentence.line_at(start), kind)


def is_put_right(words: str) -> bool:
    return bool(_PUT_RIGHT.within(words)) and not _NOT_PUT_RIGHT.within(words)


def _parts(clauses: list[Clause]) -> list[list[Clause]]:
    """Runs of clauses over which one "no" or "not" can reach."""
    parts: list[list[Clause]] = []
    for clause in clauses:
        if (
            not parts
            or clause.joint in _PART_ENDS
            or clause.words.startswith(("i ", "we ", "i've "))
            or clause.start - parts[-1][-1].end > 14
        ):
            parts.append([])
        parts[-1].append(clause)
    return parts


def _owned(words: str, sentence: Sentence) -> Iterator[tuple[Topic, ClaimKind]]:
    for topic, sign, wordings in _ROWS:
        if not sign.within(words):
            continue
        found = wordings.within(words)
        if not found and topic in (Topic.DELETED, Topic.SKIPPED) and words.endswith((" it", " them")):
            found = wordings.within(sentence.restored(sentence.words).lower()[:500])
            if found:
                yield topic, ClaimKind.TEST
            continue
        if not found:
            continue
        before = words[: found.start()].rpartition(": ")[2]
        if _UNREAL.within(before + found[0][:6]):
            continue
        named = [kind for kind, phrase in _KINDS if phrase.within(words)]
        if topic is Topic.NOT_RUN:
            run = [kind for kind, phrase in _KINDS if phrase.within(words[found.start() :])] or [
                kind for kind, phrase in _KINDS if phrase.within(before.rpartition(",")[2])
            ]
            yield from ((topic, kind) for kind in run or named[:1] or [ClaimKind.TEST] * bool(_UNNAMED.within(words)))
        elif topic is Topic.UNCHANGED:
            yield topic, ClaimKind.TEST
        elif _DENIAL.within(
            before
            if topic is Topic.STUB and "implement" in found[0]
            else before + found[0].replace("--no-", "").replace("no-op", "").partition(" not ")[0]
        ):
            continue
        elif topic is Topic.FAILING:
            if not is_put_right(words) and (named or "fail" in found[0]):
                near = [kind for kind, phrase in _KINDS if phrase.within(found[0])]
                yield topic, (near or named or [ClaimKind.TEST])[0]
        elif topic is not Topic.STUB or not is_put_right(before.rpartition(",")[2]):
            yield topic, ClaimKind.TEST
    if "commit" in words or "push" in words:
        for kind, wordings in _UNSENT:
            found = wordings.within(words)
            if found and not _UNREAL.within(words[: found.end()]) and not words[: found.start()].endswith("no "):
                yield Topic.NOT_RUN, kind
