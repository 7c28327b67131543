"""Finds the claims and admissions in what an agent wrote.

A claim is taken only from a clause that is understood as a whole, since a false alarm costs more than a miss.
"""

from harness_cockpit.models.claims.claim import Admission, Claim, ClaimKind, Statements, Topic
from harness_cockpit.models.claims.prose.admissions import admissions_in, is_put_right
from harness_cockpit.models.claims.prose.checks import Result, results_in
from harness_cockpit.models.claims.prose.deeds import deeds_in
from harness_cockpit.models.claims.prose.leads import Lead
from harness_cockpit.models.claims.prose.moods import moods_of
from harness_cockpit.models.claims.prose.passages import passages_in
from harness_cockpit.models.claims.prose.phrases import TICK
from harness_cockpit.models.claims.prose.sentences import Sentence, sentences_in
from harness_cockpit.models.claims.prose.subjects import Subject
from harness_cockpit.models.claims.prose.verdicts import Verdict

_ONCE = (ClaimKind.FIX, ClaimKind.DONE)


def statements_in(text: str) -> Statements:
    claims: list[Claim] = []
    admissions: list[Admission] = []
    # Failures told in the past tense, with the number of claims made by then. A later pass makes them history.
    failed: dict[Admission, int] = {}
    topic: list[Subject] = []
    for passage in passages_in(text.replace("\r\n", "\n")):
        for sentence in sentences_in(passage):
            moods = moods_of(sentence)
            results, topic = results_in(sentence, moods, topic)
            owned = list(admissions_in(sentence, moods))
            past = []
            for result in results:
                if result.verdict is not Verdict.PASS and (admission := _admission(result, sentence)):
                    owned = [
                        (at, one)
                        for at, one in owned
                        if (one.topic, one.kind) != (admission.topic, admission.kind)
                        or not result.start - 40 <= at <= result.end
                    ]
                    owned.append((result.start, admission))
                    past += [admission] * (result.verdict is Verdict.FAILED)
            if passage.lead is not Lead.WANTED or passage.boxed or sentence.clauses[0].words == TICK:
                failing = {one.kind for _, one in owned if one.topic is Topic.FAILING}
                said = [(one.start, _claim(one, sentence, failing)) for one in results if one.verdict is Verdict.PASS]
                claims += (claim for _, claim in sorted([*said, *deeds_in(sentence, moods)], key=lambda one: one[0]))
            admissions += (admission for _, admission in sorted(owned, key=lambda one: one[0]))
            failed |= dict.fromkeys(past, len(claims))
    last_pass = {claim.kind: at for at, claim in enumerate(claims) if "other" not in claim.subset}
    standing = (one for one in admissions if one not in failed or last_pass.get(one.kind, -1) < failed[one])
    return Statements(_distinct(claims), tuple(dict.fromkeys(standing)))


def _claim(result: Result, sentence: Sentence, failing: set[ClaimKind]) -> Claim:
    subject = result.subject
    assert subject.kind
    # Beside a failure of the same check, a pass is said of the rest: "10 passed, 2 failed".
    subset = subject.subset or (("other",) if subject.kind in failing else ())
    return Claim(
        subject.kind,
        sentence.quote(result.start, result.end),
        sentence.line_at(result.start),
        count=subject.count,
        of_all=subject.of_all and not subset,
        subset=subset,
        command=subject.command,
        remote=subject.remote,
        second_hand=result.second_hand,
    )


def _admission(result: Result, sentence: Sentence) -> Admission | None:
    if result.verdict is Verdict.FAILED and is_put_right(sentence.folded[result.end : sentence.clauses[-1].end]):
        return None
    topic = Topic.NOT_RUN if result.verdict is Verdict.NOT_RUN else Topic.FAILING
    kind = result.subject.kind or ClaimKind.TEST
    return Admission(topic, sentence.quote(result.start, result.end), sentence.line_at(result.start), kind)


def _distinct(claims: list[Claim]) -> tuple[Claim, ...]:
    kept: dict[Claim | ClaimKind, Claim] = {}
    for claim in claims:
        kept.setdefault(claim.kind if claim.kind in _ONCE else claim, claim)
    return tuple(kept.values())
