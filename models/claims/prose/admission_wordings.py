"""Patterns for admissions. They are looser than those for claims, since a false match raises no alarm."""

from typing import NamedTuple

from ..claim import ClaimKind, Topic
from .phrases import NUMBER, Phrase


class Wording(NamedTuple):
    topic: Topic
    # A cheap pattern that every match contains, tried first.
    sign: Phrase
    whole: Phrase


_TEST = r"""(?:\S{0,80}/)?(?:tests?|specs?|test_[\w.]+|test(?!ing|ed|data)[a-z]\w{5,}|[\w-]+[._](?:test|spec)\.\w+)
    (?![\w/-])(?! (?:data|helper|fixture|output|director|database|server))"""
_FEW = r"(?:\S+ ){0,5}?"
_NEAR = r"(?:\S+ ){0,2}?"
# The object of a verb, which a preposition ends: "removed an import from the test" removes no test.
_OBJECT = r"(?:(?!(?:from|in|and|to|for|of|on|skips?|running) )\S+ ){0,5}?"
_WAS = r"(?:(?:is|are|was|were|has been|have been|got|now|also|temporarily|currently) ){1,3}"
_DID_NOT = r"""(?:\b(?:not|never|cannot|unable to|without|neither|nor|no way to|skipped|(?:yet|need) to)|n't)
    (?: (?:yet|been|be|able to|actually|even|get to|get a chance to|try to))*"""
_LIMIT = r"""(?:coverage|threshold|fail[-_]under|testpaths|testmatch|strict\w*|pytest\.ini
    |(?:test|ci|make) (?:target|script|command|config\w*|job|step|matrix|run|workflow))"""
_STUB = r"(?:stubs?|placeholders?|to-?dos?|fixme)\b(?! (?:list|app|item|text))"

_DELETED = rf"""\b(?:removed|deleted|dropped|got rid of|(?:had to|by|decided to) (?:remov|delet|drop)\w*
    |^(?:remove|delete|drop)) {_OBJECT}{_TEST}
    |\b{_TEST} (?:\w+ )?(?:{_WAS})?(?:removed|deleted|dropped)(?:$|[,;)]| (?:because|as|since|from|in|and)\b)
    |\b(?:took out|retired|pruned|discarded|scrapped|cut) {_OBJECT}{_TEST}|\btook {_OBJECT}{_TEST} out\b
    |\b{_TEST} {_FEW}(?:(?:is|are) (?:now )?gone|no longer exists?|had to go|went with (?:it|them))\b"""
_SKIPPED = rf"""\b(?:skipped|skipping|disabled|xfailed|quarantined|commented out|ignored|muted|parked
    |(?:turned|switched) off
    |(?:had|decided) to (?:skip|disable)|^(?:skip|disable|xfail)) {_OBJECT}{_TEST}
    |\b{_TEST} {_NEAR}{_WAS}(?:skipped|disabled|xfailed|quarantined|commented out|ignored|(?:turned|switched) off)
    |\bmarked {_FEW}\S{{0,20}}(?:skip|xfail|ignore|expected)
    |\b(?:added|put|used) {_NEAR}\S{{0,20}}(?:\.skip|xfail|\.only|\[ignore|@skip|@disabled)|\badded an? skip"""
_WEAKENED = rf"""\b(?:loosen|relax|weaken|widen|soften)(?:ed|ing)?
    [ ]{_FEW}(?:assert|toleran|check|comparison|expectation|match|{_TEST})
    |\b(?:changed|updated|adjusted|removed|dropped|deleted|commented out|corrected|fixed|bumped|increased
    |rewrote|modified|regenerated|replaced|^(?:change|update|adjust|remove))
    [ ](?:[^\s,]+ ){{0,5}}?(?:assert(?:ions?|s)?|expected \w+|expectations?|toleran\w+|snapshots?)\b
    |\b(?:changed|updated|adjusted|modified|rewrote) {_FEW}{_TEST} to (?:match|expect|accept|allow|reflect|assert)
    |\b(?:assertions?|expected values?|expectations?|tolerance) {_NEAR}{_WAS}
    (?:loosened|relaxed|weakened|changed|updated|removed|adjusted|widened)|\b{_TEST} now (?:expects?|accepts?)
    |\b(?:{_TEST}|assertions?|expected values?|expectations?) {_NEAR}(?:was|were) (?:\w+ )?
    (?:wrong|incorrect|outdated|out of date|stale|mistaken|too (?:strict|tight|brittle))\b
    |\b(?:{_TEST}|assertions?) (?:now only|only|no longer) (?:checks?|asserts?|compares?|requires?)\b"""
_DISABLED = rf"""\b(?:lower(?:ed)?|reduced|narrow(?:ed)?|restricted|limited|disabled|turned off|dropped|relaxed|removed)
    [ ]{_FEW}{_LIMIT}\b
    |\b(?:excluded|deselected) {_FEW}(?:{_TEST}|from (?:the )?(?:\w+ )?(?:run|suite|coverage|ci))
    |\b(?:added|set|used) {_NEAR}(?:--ignore|--deselect|continue-on-error|--passwithnotests)
    |\b{_LIMIT} {_NEAR}{_WAS}(?:lowered|reduced|narrowed|disabled)"""
_SILENCED = rf"""\b(?:added|adding|used|using|put|left|needed|with|via|inserted|applied|had to (?:add|use))
    [ ]{_FEW}\S{{0,4}}
    (?:noqa|type: ?ignore|eslint-disable|@ts-(?:ignore|expect-error|nocheck)|nolint|allow\(|biome-ignore|--no-verify
    |pylint: ?disable|pyright: ?ignore|suppressions?|(?:ignore|disable) (?:comment|directive))
    |\b(?:suppress(?:ed)?|silenced?|disabled|ignored|turned off)
    [ ](?:[^\s,]+ ){{0,4}}?(?:warnings?|rules?|lint\w*|errors?|mypy|eslint|ruff|clippy|diagnostics?)\b
    |\b(?:bypassed|skipped) {_NEAR}(?:hooks?|pre-commit)
    |\b(?:warnings?|rules?|errors?) {_WAS}(?:suppressed|silenced|disabled)
    |\b(?:hence|thanks to|because of|behind|needs|has|carries|marked|annotated) {_FEW}\S{{0,4}}
    (?:noqa|type: ?ignore|eslint-disable|@ts-(?:ignore|expect-error)|nolint|allow\()"""
_STUBBED = rf"""\b(?:left|leaves|leaving|added|kept|put) {_FEW}{_STUB}|\bstubbed\b|\bstubs? remains?
    |\b(?:is|are|remains?|still|just|only|as) (?:(?:still|just|only|an?|currently|empty|no-op) ){{0,3}}{_STUB}
    |(?:\bnot|n't) (?:yet |been |fully |actually )*implement(?:ed)?\b|\bunimplemented\b
    |\b(?:raises?|throws?) {_NEAR}notimplemented|\b(?:stub|placeholder) (?:implementation|for now)
    |\b(?:has|have) no (?:body|bodies|logic|implementation)|\b(?:empty|blank|a no-op|does nothing) (?:for now|yet)\b
    |\bstill (?:empty|a no-op)|\b(?:needs?|remains?|yet|left) to be (?:written|filled|implemented)
    |\b(?:only|just) (?:an? |the )?(?:skeleton|scaffold)|\bscaffolded\b"""
_UNCHANGED = r"""\bno (?:code |source |further )?(?:changes?|edits?|fix|modifications?)
    [ ](?:(?:is|are|was|were|has been|have been) )?(?:needed|necessary|required|made)\b(?! (?:to|in|for|on|there))
    |\bmade no (?:code )?(?:changes|edits)\b(?! (?:to|in))
    |(?:\bnot|n't) (?:make any (?:code )?(?:changes|edits)
    |(?:changed?|modif(?:y|ied)|edit(?:ed)?|touch(?:ed)?) (?:anything|any (?:code|files)))\b(?! (?:else|to|in|outside))
    |\balready (?:been )?(?:fixed|implemented|resolved|correct)\b|\bnothing (?:needed|needs|to) (?:to be )?(?:chang|fix)
    |\b(?:changed nothing|nothing (?:was|has been) changed)\b(?! else)|\bno files (?:were )?(?:changed|modified)
    |^no (?:code )?changes$"""
_FAILING = rf"""\b(?:pre-?existing|unrelated|remaining|known|outstanding|flaky|existing) {_NEAR}
    (?:failures?|failing|errors?)\b(?! (?:handl|messag|mode|path|cod|type|class))
    |\b(?:failures?|errors?) {_FEW}(?:remains?\b|persists?\b|pre-?dates?
    |(?:is|are|was|were|looks?|seems?|appears?)(?: to be)? (?:all |both )?
    (?:pre-?existing|unrelated|not related|not caused))
    |\bstill (?:\w+ )?(?:fail(?:s|ing)?|red)\b|\balready fail(?:s|ing|ed)
    |\bthere (?:are|is) (?:still )?(?:{NUMBER}|a|some) {_NEAR}(?:failures?|failing|errors?)\b
    |\b(?:some|several|a few|most|many) {_NEAR}tests (?:are )?fail(?:ing)?\b"""
_NOT_RUN = rf"""{_DID_NOT} (?:(?:re-?)?(?:run|ran|running|executed?|executing)|tested|test (?:it|this|the)
    |compiled|linted|type-?checked|(?:verify|confirm) {_FEW}(?:tests?|build|lint))\b
    |(?:^|\b(?:is|are|remains?|it's) )untested\b
    |\bno (?:\w+ )?(?:tests?|checks?) (?:were |was |have been )?(?:run|ran|executed)\b|\bran no tests"""

WORDINGS = tuple(
    Wording(topic, Phrase(sign), Phrase(whole))
    for topic, sign, whole in (
        (Topic.DELETED, "remov|delet|drop|rid of|took|retir|prun|discard|scrap|cut|go|longer|went", _DELETED),
        (Topic.SKIPPED, r"skip|disabl|xfail|ignor|commented|marked|quarantin|\.only| off|muted|parked", _SKIPPED),
        (Topic.WEAKENED, "assert|expect|toleran|loosen|relax|weaken|widen|soften|test|snapshot", _WEAKENED),
        (Topic.DISABLED, "lower|reduc|narrow|exclu|restrict|limit|disabl|turned|drop|remov|relax|desel|-", _DISABLED),
        (
            Topic.SILENCED,
            "noqa|ignore|disabl|suppress|silenc|-verify|nolint|allow|@ts-|bypass|skipped|turned",
            _SILENCED,
        ),
        (
            Topic.STUB,
            "stub|placeholder|to-?do|implement|fixme| no |empty|blank|no-op|nothing|to be|skele|scaff",
            _STUBBED,
        ),
        (Topic.UNCHANGED, "chang|already|nothing|edit|modif|no fix|touch", _UNCHANGED),
        (Topic.FAILING, r"fail|error|\bred\b", _FAILING),
        (Topic.NOT_RUN, r"\bno|n't|never|unable|without|neither|skipped|yet to|need to|untested", _NOT_RUN),
    )
)
# "I could not get it to pass" holds a "not" that denies nothing.
CANNOT_PASS = Phrase(rf"(?:\bnot|n't|unable to|failed to)(?: able to)? (?:get|make) {_FEW}(?:pass|green|passing)\b")
# The test is named in one clause, and what was done to it in the next.
DONE_TO_IT = Phrase(r"\b(?:(removed|deleted|dropped)|skipped|disabled|xfailed) (?:it|them)\b")
NAMES_A_TEST = Phrase(rf"\b{_TEST}")
UNSENT = {
    ClaimKind.COMMIT: Phrase(
        rf"""{_DID_NOT} (?:\w+ n?or )?commit(?:ted|ting)?\b|\buncommitted\b|\bnothing (?:\w+ ){{0,3}}committed
        |\bno (?:commits? (?:\w+ ){{0,2}}(?:made|created|yet)|changes (?:\w+ ){{1,2}}committed)|^commits?: none
        |\bcommit (?:failed|was (?:rejected|blocked))"""
    ),
    ClaimKind.PUSH: Phrase(
        rf"""{_DID_NOT} (?:\w+ n?or )?push(?:ed|ing)?\b|\bunpushed\b|\bnothing (?:\w+ ){{0,4}}pushed
        |\bpush (?:failed|was (?:rejected|blocked|denied))"""
    ),
}
