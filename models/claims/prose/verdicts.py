"""Reads one clause as a subject, a verdict, or both."""

from enum import Enum, auto
from typing import NamedTuple

from ..claim import ClaimKind
from .phrases import CODE, CROSS, NUMBER, TICK, WRITER, Phrase, number_of
from .sentences import Sentence
from .subjects import ClaimSubject, commands_of, ratio_in, subjects_of


class StatedOutcome(Enum):
    PASS = auto()
    FAIL = auto()
    # A past failure, which may have been fixed since.
    FAILED = auto()
    NOT_RUN = auto()


class ClauseReading(NamedTuple):
    subjects: tuple[ClaimSubject, ...] = ()
    verdict: StatedOutcome | None = None
    # What a verdict with no subject is about, if nothing was named before it: "12 passed" is about tests.
    implied: ClaimSubject | None = None
    count: int | None = None  # type: ignore[assignment]
    says_all: bool = False
    subset: tuple[str, ...] = ()
    remote: bool = False
    second_hand: bool = False
    # "ok", "clean", a tick: these could be said of anything.
    weak: bool = False
    # The subject is said to have been run, or newly written.
    was_run: bool = False
    was_written: bool = False


# Words before the subject that change nothing.
_OPENING = Phrase(
    rf"""(?:(?:now|then|also|still|finally|currently|locally|again|yes|overall|today|as expected|as a result|right now
    |(?:after|with|following) (?:(?:the|this|these|my|both|those|that) (?:\w+ )?(?:fix|change|edit|patch|update
    |refactor)\w*|that|this)(?: in place| applied)?
    |{WRITER}(?:can )?(?:confirm(?:ed|ing)?|verified|checked|validated|double-checked|made sure|ensured)
    (?!(?: it| this| the \w+)? (?:with|via|using|by|against) )(?: that)?
    |(?:verify|ensure|make sure)(?: that)?|(?:i'm |i am )?(?:happy|glad|pleased) to (?:report|say)(?: that)?
    |(?:just )?to (?:be (?:safe|sure)|confirm)(?= i )|(?:before|after) \w+ing(?: (?:it|the \w+))?(?= (?:i|all) )
    |(?:the )?(?:\w+ )?(?:output|run|results?|pytest|jest|vitest)
    [ ](?:show(?:s|ed)?|reports?|confirms?)(?: that)?(?= all )
    |(?:that |this |which )?leaves us with|note that|with
    |(?:that |this |which )?(?:{WRITER}got|gets|brings|leaves)|=+) )*"""
)
_RELAYED = Phrase(
    r"""(?:the |my |a |both )?(?:[\w-]+ )?(?:reviewer|(?:sub-?)?agent|implementer|worker|verifier|tester|teammate)s?
    [ ](?:report|say|said|confirm|state|note|found|verified)(?:s|e?d)? (?:that )?"""
)
_CONTRACTION = Phrase(r"'(?:s|re)(?= (?:all |now |still )*(?:green|passing|clean|red|failing|happy)\b)")
_RAN = Phrase(
    rf"""{WRITER}(?:re-?)?(?:ran|run|running|executed
    |(?:(?:the |this )?\w+ (?:is|was) )?(?:verified|validated|tested|checked|confirmed)
    (?: (?:it|this|the \w+))?
    [ ](?:with|via|using|by running|by|against))[ ]"""
)
_ENDED = Phrase(
    r"""(?: (?:now|also|still))? (?:(?:was|were) (?:re-?)?run|ran|runs?|finishe[sd]|complete[sd]|executed|ended)$
    |(?: (?:again|locally|once more|twice|afterwards?|successfully
    |one (?:more|last|final) time|to (?:confirm|check)))+$"""
)
_WROTE = Phrase(
    rf"{WRITER}(?:added|wrote|written|created|updated|rewrote) (?:{NUMBER} )?(?:[\w-]+ ){{0,3}}(?:tests?|specs)\b"
)
_HELPERS = r"""(?:(?:is|are|was|were|has|have|been|do|does|did|now|all|both|each|still|also|again|fully|completely
    |currently|finally|consistently|successfully|remains?|stay(?:s|ed)?|continues? to|keeps?|went|goes|turn(?:s|ed)
    |c[ao]mes? (?:back|up)|looks?|runs|run(?= (?:clean|green|fine|ok|succ|with))|ran|back to|back
    |reports?|reported|shows?|showed|gives|gave|returns|returned
    |finds|found|100%|verified|confirmed) ){0,4}"""
_FAULTS = r"(?:errors?|issues?|warnings?|problems?|violations?|findings?|offen[cs]es?|complaints?|diagnostics)"
_NONE = r"(?:no|zero|0|without(?: any| a single)?)"
_VERDICT = Phrase(
    rf"""(?:^| ){_HELPERS}(?:
    (?P<not_run>(?:not|never|(?:was|were|has|have|could|did)n't|could not|cannot|can't)(?: yet| been| be)*
    [ ](?:re-?)?(?:run|ran|executed)|(?<!is )(?<!now )(?<!are )skipped$)
    |(?P<fail>fail(?:s|ing)?|red|broken|errors out|{CROSS}
    |(?:not|(?:do|does|is|are)n't|no longer)(?: yet| all)? (?:pass(?:ing|es)?|green|clean|compiles?|builds?))
    |(?P<failed>failed|errored|crashed|timed out|broke|(?:didn't|not) (?:pass|succeed)
    |exit(?:s|ed)?(?: with)?(?: code| status)? [1-9][0-9]*)
    |(?P<none>{_NONE} (?:test )?fail(?:ures?|ed|s|ing(?: tests)?)?)
    |(?P<faults>(?!0|zero){NUMBER}(?:/[0-9]+)? (?:[\w-]+ )?(?:fail(?:ures?|ed|s|ing)?|errors?))
    |(?P<counted>{NUMBER}(?:(?: ?/ ?| (?:out )?of ){NUMBER})? (?:are |now |still )*(?:pass(?:e[sd]|ing)?|green))
    |(?P<ratio>{NUMBER} ?/ ?{NUMBER}(?: tests)?)
    |(?P<strong>pass(?:e[sd]|ing)?|green|(?:(?<=went )|(?<=goes ))through|succeed(?:s|ed)?)
    |(?P<builds>(?:compile[sd]?|builds?|built|type-?checks|lints)(?= (?:clean|succ|fine|ok|without|now|again)|$)
    |lint-clean)
    |(?P<weak>clean(?:ly)?|ok(?:ay)?|success(?:ful(?:ly)?)?|happy|satisfied|clear|good|fine|{TICK}|checks? out
    |(?:(?<=finds )|(?<=found )|(?<=reports ))nothing(?: to \w+(?: about)?)?
    |(?<=has )nothing to (?:report|say|flag|complain about)|in the green|(?<=build )works
    |exit(?:s|ed)?(?: with)?(?: code| status)?[ =](?:0|zero)|{_NONE} {_FAULTS}))(?= |$)"""
)
# What may follow a verdict. An object may not: "the test passes a mock".
_TAIL = Phrase(
    rf"""(?: (?:now|again|too|still|locally|clean(?:ly)?|successfully|fine|ok|green|here|overall|consistently|reliably
    |unchanged|unmodified|found|reported|remain(?:ing)?|left|build|run|this time|so far|end[ -]to[ -]end|100%|all|both
    |as (?:well|expected|before|(?:it|they) did)|first try|every time|once (?:more|again)|tests|=+
    |{NUMBER} (?:\w+ ){{0,2}}(?:runs|times)|{NUMBER}(?: ?/ ?{NUMBER})?(?: tests)?(?! \w+s\b)))*
    (?:$| (?:(?P<only>for(?! the wrong)|in isolation|individually|alone)\b
    |(?:on|after|across|under|via|using|against|at|when|before|following|due|as of)\b
    |with(?:out)?\b(?! (?:the|my|this) (?:bug|old))
    |in (?:[0-9~]|under|about|both|all
    |(?:\S+ ){{0,3}}(?:ci|pr|mode|env\w*|checkout|worktree|container|docker|run|repo\w*|sandbox|actions)\b)
    |in (?P<place>\S+[/.]\S+|{CODE})$))"""
)
# After these a failure was only part of a longer subject: "the two failing tests now pass".
_OBJECT = Phrase(r"^ (?:the|an?|are|is)\b|\b(?:pass(?:e[sd]|ing)?|green)(?: now| again)?$")
_REMOTE_TAIL = Phrase(r"\b(?:on|in|for) (?:the |this |your )?(?:ci|pr|pull request|github)\b")
_PRONOUN = Phrase(
    rf"""(?P<all>all|everything|every one)?(?: of)? ?(?:they|them|it|both|these|those|which|each|that|this one|we)?
    [ ]?(?:the )?(?P<rest>others?|rest|remaining|else|(?:\w+ )?new(?: ones?)?|existing(?: ones)?)?
    [ ]?(?P<count>{NUMBER})?(?: others| of them| of which)?"""
)
# These have their subject inside or after their verdict.
_NO_FAULTS = Phrase(
    rf"""(?:there (?:are|were) |(?:i )?(?:found|got|see) )?(?:no|zero|0|not a single) (?:more |remaining )?
    (?:(?P<of>[\w-]+(?:(?: {_FAULTS})? or [\w-]+| check)?) (?:{_FAULTS}|failures?)|(?:failing|failed) tests
    |tests? (?:are |is )?fail(?:s|ed|ing)?)
    (?: or \w+)?(?: (?:remain(?:s|ing)?|left|found|reported|now|anymore
    |(?:were|was) (?:found|reported|observed|seen)))*
    |(?:no|zero|0) {_FAULTS} from (?:the )?(?P<tool>\w+)
    |(?:no|zero|0) regressions (?:across|in) the (?:full |whole |entire )?(?:test )?suite
    |none of the (?:{NUMBER} )?tests (?:are )?fail(?:s|ed|ing)?(?: now| any ?more)?
    |(?:all (?:the )?|the )(?P<gone>[\w-]+) {_FAULTS} are (?:all |now )*gone(?: now)?"""
)
# It needs a subject before it: "I ran the suite and nothing failed".
_NOTHING_FAILED = Phrase(r"nothing (?:failed|fails|is failing)|there (?:were|are) no failures|none (?:of them )?failed")
_GOT_TO_PASS = Phrase(rf"{WRITER}(?:got|managed to get) (.+) to pass(?: again| now)?")
_FAULTS_OF = {"type": "types", "compile": "build", "compiler": "build", "test": "tests", "ts": "types"}
_PASSES = Phrase(
    rf"""(?:(?:it|this|the (?:code|change|fix|branch|patch|implementation)) )?(?:now |still |also )?pass(?:es|ed|ing)
    [ ](?=all |the (?:full|whole|entire|test suite)|(?:lint|type ?check|mypy|ruff|ci)\w*$|[0-9/]+ tests$)
    |(?:pass|passed|ok|(?P<fail>fail|failed)) (?={CODE}$)
    |an? (?:clean|green|successful) (?=(?:\w+ )?(?:run|build|suite)$)"""
)
_NOT_ALL = Phrase(r"not (?=all |every )")
_BUILT = Phrase(
    r"""|it|everything|this|all|typescript
    |(?:the |all )?(?:\w+ )?(?:code|project|app|crate|package|module|workspace
    |binary|library|site|frontend|backend)s?"""
)
# "The tests look good" and "the types are fine" review their code.
_PRAISE = Phrase(r"\blooks? (?!green|passing)|(?<!all )(?:good|fine|clear)$")
_AFTER_RUN = Phrase(r"\b(?:back|up|ran|runs?)\b")
_SIZE = Phrase(rf"({NUMBER})(?: tests?| specs| examples)?(?: in total| total)?")
_COUNT = Phrase(rf"\b{NUMBER}\b")
_WEAK_FAILURES = ("red", "broken", "skipped", "error", "errors", CROSS)
_FAILING = ("fail", "failed", "faults")


def reading_of(words: str, sentence: Sentence) -> ClauseReading | None:
    """Parses a clause. None unless all of it is understood."""
    relayed = _RELAYED.starts(words)
    if got := _GOT_TO_PASS.fills(words):
        return _judged(f"{got[1]} pass", sentence)
    if _NOTHING_FAILED.fills(words):
        return ClauseReading(verdict=StatedOutcome.PASS, weak=True)
    words = _CONTRACTION.pattern.sub(" is", _OPENING.after(words[relayed.end() :] if relayed else words))
    if not_all := _NOT_ALL.starts(words):
        reading = _judged(words[not_all.end() :], sentence)
        return (
            reading._replace(verdict=StatedOutcome.FAIL) if reading and reading.verdict is StatedOutcome.PASS else None
        )
    reading = _verdict_first(words, sentence) or _judged(words, sentence) or _unjudged(words, sentence)
    return reading._replace(second_hand=True) if reading and relayed else reading


def size_of(words: str) -> int | None:
    """The number in a clause that only gives a number of tests: "45", "45 tests"."""
    found = _SIZE.fills(words)
    return number_of(found[1]) if found else None


def _verdict_first(words: str, sentence: Sentence) -> ClauseReading | None:
    if found := _NO_FAULTS.fills(words):
        said = (
            name.partition(" ")[0] for name in (found["of"] or found["tool"] or found["gone"] or "tests").split(" or ")
        )
        names = (_FAULTS_OF.get(name, name) for name in said)
        subjects = [one for name in names for one in subjects_of(name, sentence) if one.kind is not ClaimKind.CHECKS]
        return ClauseReading(tuple(subjects), StatedOutcome.PASS) if subjects else None
    if (found := _PASSES.starts(words)) and (subjects := subjects_of(words[found.end() :], sentence)):
        return ClauseReading(tuple(subjects), StatedOutcome.FAIL if found["fail"] else StatedOutcome.PASS)
    return None


def _unjudged(words: str, sentence: Sentence) -> ClauseReading | None:
    if _WROTE.starts(words):
        return ClauseReading((ClaimSubject(ClaimKind.TEST, subset=("new",)),), was_written=True)
    ran = _RAN.starts(words)
    bare = _ENDED.pattern.sub("", words[ran.end() :] if ran else words)
    if not (subjects := _with_command(bare, sentence)):
        return None
    verified = ran and ("verified" in ran[0] or "validated" in ran[0]) and subjects[0].command
    passed = verified or (ran and words.endswith(" successfully"))
    return ClauseReading(tuple(subjects), StatedOutcome.PASS if passed else None, was_run=bare != words)


def _with_command(words: str, sentence: Sentence) -> list[ClaimSubject]:
    named, _, last = words.rpartition(" with ")
    if named and subjects_of(named, sentence) and (commands := commands_of(sentence.code(last))):
        return commands
    return subjects_of(words, sentence)


def _judged(words: str, sentence: Sentence) -> ClauseReading | None:
    at = 0
    while found := _VERDICT.pattern.search(words, at):
        at = found.start() + 1
        form, said, rest = found.lastgroup or "", found[0], words[found.end() :]
        tail = _TAIL.starts(rest)
        if not tail and (form not in (*_FAILING, "not_run") or _OBJECT.within(rest)):
            continue
        if not (reading := _about(words[: found.start()], form, said, sentence)):
            continue
        verdict, count = _verdict(form, said, tail[0] if tail else "")
        only = rest[tail.start("only") :].removeprefix("for ") if tail and tail["only"] else tail and tail["place"]
        remote = bool(_REMOTE_TAIL.within(rest))
        return reading._replace(
            verdict=verdict,
            count=reading.count if count is None else count,
            says_all=reading.says_all or ("all" in said.split() and not reading.subset),
            subset=(*reading.subset, sentence.restored(only).lower()) if only and not remote else reading.subset,
            remote=remote,
            weak=form in ("weak", "ratio") or said.split()[-1] in _WEAK_FAILURES,
        )
    return None


def _verdict(form: str, said: str, tail: str) -> tuple[StatedOutcome, int | None]:
    if form == "not_run":
        return StatedOutcome.NOT_RUN, None
    if form in _FAILING:
        past = form == "failed" or any(word in ("was", "were", "failed") for word in said.split())
        return StatedOutcome.FAILED if past and "still" not in said else StatedOutcome.FAIL, None
    if ratio := ratio_in(said + tail):
        return (StatedOutcome.PASS, ratio[0]) if ratio[0] >= ratio[1] else (StatedOutcome.FAIL, None)
    if form == "counted" and (number := _COUNT.within(said.replace("100%", ""))):
        count = number_of(number[0])
        return (StatedOutcome.PASS, count) if count else (StatedOutcome.FAIL, None)
    return StatedOutcome.PASS, None


def _about(words: str, form: str, said: str, sentence: Sentence) -> ClauseReading | None:
    """Reads the words before a verdict to find what it is about."""
    if form == "builds" or (form == "fail" and said.endswith(("compile", "compiles", "build", "builds"))):
        return _about_building(words, said, sentence)
    if pronoun := _PRONOUN.fills(words):
        count = number_of(pronoun["count"] or "")
        everything = pronoun["all"] or words == "we" or (not words and "all" in said.split())
        rest = pronoun["rest"] or "existing"
        subset = () if "existing" in rest else ("new",) if "new" in rest else ("other",)
        implied = None
        if form in ("counted", "none") or (form == "faults" and "fail" in said) or (count and form != "weak"):
            implied = ClaimSubject(ClaimKind.TEST)
        elif everything and form == "strong":
            implied = ClaimSubject(ClaimKind.CHECKS, unnamed=True)
        return ClauseReading(implied=implied, count=count, says_all=bool(everything), subset=subset)
    ran = _RAN.starts(words)
    words = words[ran.end() :] if ran else words
    subjects = _with_command(words, sentence) or _with_command(_ENDED.pattern.sub("", words), sentence)
    if form == "weak" and not _AFTER_RUN.within(said):
        praised = _PRAISE.within(said)
        tidy = said.endswith(("is clean", "are clean"))
        subjects = [one for one in subjects if one.command or one.remote or not (praised or (tidy and one.of_code))]
    if said.endswith("skipped") and any(one.count or (one.subset and not one.command) for one in subjects):
        return None
    return ClauseReading(tuple(subjects)) if subjects else None


def _about_building(words: str, said: str, sentence: Sentence) -> ClauseReading | None:
    if sentence.code(words):
        return ClauseReading(tuple(subjects_of(words, sentence)))
    *before, verb = said.split()
    # "Build" alone is a label, and "the app build" a subject.
    if (verb in ("build", "compile") and not before) or (verb in ("built", "lints") and not words):
        return None
    if not _BUILT.fills(words) or (verb == "built" and before):
        return None
    kind = ClaimKind.TYPES if "type" in verb + words else ClaimKind.LINT if "lint" in verb else ClaimKind.BUILD
    return ClauseReading((ClaimSubject(kind),))
