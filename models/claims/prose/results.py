"""A subject with its verdict, and how the rest of the sentence modifies it."""

from dataclasses import dataclass

from ..claim import ClaimKind
from .phrases import Phrase
from .sentences import Sentence
from .subjects import ClaimSubject
from .verdicts import ClauseReading, StatedOutcome

_ON_REMOTE = Phrase(r"(?:the )?(?:ci|prs?|pull requests?|github actions)\b(?! (?:description|body|summary|text))")
_OF_PULL_REQUEST = Phrase(r"\bmergeable\b|^(?:the )?(?:pr|pull request)\b")
_WANTED_RED = Phrase(
    r"\b(?:as expected|on purpose|intentionally|deliberately|by design|right reason|red phase)\b|\(red\b"
)
_NOT_HERE = Phrase(r"not (?:here|locally|(?:on|in|with) (?:this|my|our|the \S+ branch))\b")
_SKIPS = Phrase(r"\bskip|\bignored|\bxfail")


@dataclass(eq=False)
class StatedResult:
    subject: ClaimSubject
    verdict: StatedOutcome
    start: int
    end: int
    second_hand: bool = False

    @property
    def passes(self) -> bool:
        return self.verdict is StatedOutcome.PASS


def told(subject: ClaimSubject, reading: ClauseReading) -> ClaimSubject:
    """The subject, with the count and subset that its verdict adds."""
    counts_tests = reading.count and reading.implied and reading.implied.kind is ClaimKind.TEST
    could_be_tests = subject.vague or subject.unnamed or subject.command
    if subject.kind is ClaimKind.CHECKS and (reading.remote or (counts_tests and could_be_tests)):
        subject = subject._replace(kind=ClaimKind.TEST, vague=False)
    subset = tuple(dict.fromkeys((*subject.subset, *reading.subset)))
    is_test = subject.kind is ClaimKind.TEST
    return subject._replace(
        count=(reading.count or subject.count) if is_test else None,
        of_all=is_test and (subject.of_all or reading.says_all) and not subset,
        subset=subset,
        remote=subject.remote or reading.remote,
    )


def merged(general: ClaimSubject, exact: ClaimSubject) -> ClaimSubject | None:
    """The two subjects as one, if the second only adds detail to the first: "Tests (`pytest -q`)". Else None."""
    if general.command and exact.command:
        return None
    if general.kind is ClaimKind.CHECKS and exact.kind:
        return exact._replace(remote=general.remote or exact.remote, command=general.command or exact.command)
    if general.kind is not exact.kind:
        return None
    subset = tuple(dict.fromkeys((*general.subset, *exact.subset)))
    return exact._replace(
        count=exact.count or general.count,
        of_all=(general.of_all or exact.of_all) and not subset,
        subset=subset,
        command=general.command or exact.command,
        remote=general.remote or exact.remote,
    )


def qualified(results: list[StatedResult], sentence: Sentence) -> list[StatedResult]:
    if not results:
        return results
    results = [*results, *_excepted(results, sentence)]
    if _WANTED_RED.within(sentence.words):
        results = [one for one in results if one.verdict not in (StatedOutcome.FAIL, StatedOutcome.FAILED)]
    first, *rest = sentence.clauses
    labelled = rest and rest[0].joint == ":" and _ON_REMOTE.starts(first.words)
    on_remote = labelled or _ON_REMOTE.starts(sentence.passage.title)
    for one in results:
        general = one.subject.kind is ClaimKind.CHECKS
        if not one.subject.command and (on_remote or (general and _OF_PULL_REQUEST.within(sentence.words))):
            one.subject = one.subject._replace(kind=ClaimKind.TEST if general else one.subject.kind, remote=True)
    return results


def _excepted(results: list[StatedResult], sentence: Sentence) -> list[StatedResult]:
    """Narrows the pass in "all pass except one" or "all but one pass", and gives the failure that it leaves."""
    clauses = sentence.clauses
    joints = ("except", "but") if clauses[0].words == "all" else ("except",)
    excepting = (one for one in clauses if one.joint in joints or (one.joint == "but" and _NOT_HERE.starts(one.words)))
    exception = next(excepting, None)
    passed = [one for one in results if one.passes]
    if not exception or not passed:
        return []
    near = min(passed, key=lambda one: abs(one.end - exception.start))
    subject = near.subject
    if subject.kind is ClaimKind.CHECKS and "test" in sentence.restored(exception.words).lower():
        subject = subject._replace(kind=ClaimKind.TEST)
    if exception.joint == "but":
        subject, near.start = subject._replace(count=None), clauses[0].start
    near.subject = subject._replace(of_all=False, subset=(*subject.subset, "other"))
    if _SKIPS.within(exception.words):
        return []
    return [
        StatedResult(near.subject, StatedOutcome.FAIL, min(near.start, exception.start), max(near.end, exception.end))
    ]
