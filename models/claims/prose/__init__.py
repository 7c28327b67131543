"""Finds the claims and admissions in what an agent wrote.

A claim is taken only from a clause that is understood as a whole, since a false alarm costs more than a miss.
"""

from ..claim import Admission, Claim, ClaimKind, Statements, Topic
from .admissions import admissions_in, is_put_right
from .checks import results_in
from .deeds import tool_uses_in
from .leads import LeadIn
from .moods import Mood, moods_of
from .passages import passages_in
from .phrases import TICK
from .results import StatedResult
from .sentences import Sentence, sentences_in
from .subjects import ClaimSubject
from .verdicts import StatedOutcome

_ONCE = (ClaimKind.FIX, ClaimKind.DONE)


def statements_in(text: str) -> Statements:
    claims: list[Claim] = []
    admissions: list[Admission] = []
    # Failures told in the past tense, by kind and subset. A later pass makes them history.
    failed: dict[ClaimKind, dict[tuple[str, ...], list[Admission]]] = {}
    history: set[Admission] = set()
    topic: list[ClaimSubject] = []
    for passage in passages_in(text.replace("\r\n", "\n")):
        for sentence in sentences_in(passage):
            moods = moods_of(sentence)
            results, topic = results_in(sentence, moods, topic)
            owned = _admissions(sentence, moods, results)
            for claim in _claims(sentence, moods, results, owned):
                claims.append(claim)
                by_subset = failed.get(claim.kind, {})
                for subset in [claim.subset] if claim.subset else list(by_subset):
                    history.update(by_subset.pop(subset, ()))
            for admission, result in owned:
                admissions.append(admission)
                if result and result.verdict is StatedOutcome.FAILED:
                    failed.setdefault(admission.kind, {}).setdefault(result.subject.subset, []).append(admission)
        if not passage.is_heading and not passage.text.rstrip("*").endswith(":"):
            topic = []
    distinct: dict[Claim | ClaimKind, Claim] = {}
    for claim in claims:
        distinct.setdefault(claim.kind if claim.kind in _ONCE else claim, claim)
    return Statements(tuple(distinct.values()), tuple(one for one in dict.fromkeys(admissions) if one not in history))


def _admissions(
    sentence: Sentence, moods: list[Mood], results: list[StatedResult]
) -> list[tuple[Admission, StatedResult | None]]:
    found: list[tuple[int, Admission, StatedResult | None]] = []
    for result in results:
        rest = sentence.folded[result.end : sentence.clauses[-1].end]
        if not result.passes and not (result.verdict is StatedOutcome.FAILED and is_put_right(rest)):
            topic = Topic.NOT_RUN if result.verdict is StatedOutcome.NOT_RUN else Topic.FAILING
            words, line = sentence.quote(result.start, result.end), sentence.line_at(result.start)
            found.append((result.start, Admission(topic, words, line, result.subject.kind or ClaimKind.TEST), result))
    # The looser wordings would only say the same again.
    said = {(admission.topic, admission.kind) for _, admission, _ in found}
    found += ((at, one, None) for at, one in admissions_in(sentence, moods) if (one.topic, one.kind) not in said)
    return [(admission, result) for _, admission, result in sorted(found, key=lambda one: one[0])]


def _claims(
    sentence: Sentence,
    moods: list[Mood],
    results: list[StatedResult],
    owned: list[tuple[Admission, StatedResult | None]],
) -> list[Claim]:
    passage = sentence.passage
    if passage.lead is LeadIn.WANTED and not passage.boxed and sentence.clauses[0].words != TICK:
        return []
    failing = {admission.kind for admission, _ in owned if admission.topic is Topic.FAILING}
    passes = [(result.start, _claim(result, sentence, failing)) for result in results if result.passes]
    return [claim for _, claim in sorted([*passes, *tool_uses_in(sentence, moods)], key=lambda one: one[0])]


def _claim(result: StatedResult, sentence: Sentence, failing: set[ClaimKind]) -> Claim:
    subject = result.subject
    # Beside a failure of the same check, a pass is said of the rest: "10 passed, 2 failed".
    subset = subject.subset or (("other",) if subject.kind in failing else ())
    return Claim(
        subject.kind or ClaimKind.CHECKS,
        sentence.quote(result.start, result.end),
        sentence.line_at(result.start),
        count=subject.count,
        of_all=subject.of_all and not subset,
        subset=subset,
        command=subject.command,
        remote=subject.remote,
        second_hand=result.second_hand,
    )
