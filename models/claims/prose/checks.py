"""Pairs the subjects in a sentence with their verdicts, whichever comes first and whatever marks stand between."""

from dataclasses import dataclass

from harness_cockpit.models.claims.claim import ClaimKind
from harness_cockpit.models.claims.prose.leads import Lead
from harness_cockpit.models.claims.prose.moods import Mood, is_hedged
from harness_cockpit.models.claims.prose.phrases import CROSS, TICK, Phrase
from harness_cockpit.models.claims.prose.sentences import Clause, Sentence
from harness_cockpit.models.claims.prose.subjects import Subject
from harness_cockpit.models.claims.prose.verdicts import Reading, Verdict, reading_of, size_of

# A sentence with none of these is not read at all.
_MAY_JUDGE = Phrase(
    rf"""pass|green|clean|succe|fail|test|lint|build|built|compil|type|check|error|suite|spec|exit|verif|valid|happy
    |\b(?:ok|no|red|ci)\b|[0-9]/[0-9]|[{TICK}{CROSS}\ue000-\ue7ff]"""
)
# Labels and fillers that stand between a subject and its verdict.
_BETWEEN = Phrase(
    r"""(?:final |actual )?(?:results?|outcome|status|output|summary|evidence)|run|ran|command|cmd|actual|now|again|then
    |re-?ran|re-?run|fixed|after(?: (?:the )?fix)?|total|done|good news|great|perfect|[0-9.]+ ?m?s|in [0-9.]+ ?m?s
    |[0-9]+ (?:test )?(?:files?|suites?|packages?|skipped|warnings?|new|ignored|deselected|xfailed|pending)"""
)
_RELAYING = Phrase(r"(?:according to|per) (?:the )?\S*\s?(?:reviewer|(?:sub-?)?agent|implementer|worker|report)")
_ON_REMOTE = Phrase(r"(?:the )?(?:ci|pr|pull request|github actions)\b(?! (?:description|body|summary|text))")
_EXCUSED = Phrase(
    r"\b(?:as expected|expected|on purpose|intentionally|deliberately|by design|right reason|red phase)\b"
)
_SKIPS = Phrase(r"\bskip|\bignored|\bxfail")
_COVERS = {Lead.PASSED: Verdict.PASS, Lead.FAILING: Verdict.FAIL, Lead.NOT_RUN: Verdict.NOT_RUN}


@dataclass
class Result:
    subject: Subject
    verdict: Verdict
    start: int
    end: int
    second_hand: bool = False


@dataclass
class _Named:
    subject: Subject
    clause: Clause
    reading: Reading


def results_in(sentence: Sentence, moods: list[Mood], topic: list[Subject]) -> tuple[list[Result], list[Subject]]:
    """`topic` is what the sentence before left without a verdict, and the same is returned for the next."""
    if not _MAY_JUDGE.within(sentence.words):
        return [], []
    pairing = _Pairing(sentence, topic)
    for clause, mood in zip(sentence.clauses, moods, strict=True):
        pairing.read(clause, mood)
    pairing.finish()
    return pairing.results, [named.subject for named in pairing.waiting]


class _Pairing:
    def __init__(self, sentence: Sentence, topic: list[Subject]) -> None:
        self.sentence, self.topic = sentence, topic
        self.results: list[Result] = []
        # Subjects with no verdict yet, and the results of the latest verdict, to which details may be added.
        self.waiting: list[_Named] = []
        self.latest: list[Result] = []
        self.mark: Clause | None = None
        self.unread: Clause | None = None
        self.all_read = True
        self.second_hand = False
        self._general, self._verdict_start = False, 0

    def read(self, clause: Clause, mood: Mood) -> None:
        words = clause.words
        if (
            clause.joint in (";", "but", "because", "except")
            and self.waiting
            and not self.waiting[-1].reading.was_written
        ):
            self.waiting = [named for named in self.waiting if named.reading.was_run]
        if mood is not Mood.STATED or is_hedged(words):
            if clause.joint != "(":
                self.waiting, self.latest = [], []
            self.unread, self.all_read = clause, False
        elif words in (TICK, CROSS) and (self.mark or clause is self.sentence.clauses[0]):
            self.mark = self.mark or clause
        elif _RELAYING.starts(words):
            self.second_hand = True
        elif (size := size_of(words)) is not None and (self.waiting or self.latest):
            self._count(size, clause)
        elif _BETWEEN.fills(words):
            return
        elif reading := reading_of(words, self.sentence):
            self.second_hand = self.second_hand or reading.second_hand
            self._take(reading, clause)
        else:
            self._skip(clause)

    def _take(self, reading: Reading, clause: Clause) -> None:
        if reading.verdict is None:
            self._name(reading, clause)
        elif reading.subjects:
            # "Tests and lint pass", "Tests: `pytest` passed"; but not "Added tests and lint passes".
            joined = [named for named in self.waiting if self._shares_verdict(named, reading, clause)]
            self.waiting = joined
            self._name(reading, clause, judged=True)
            self._judge(reading, clause)
        elif self.waiting:
            if not (reading.weak and (self.waiting[-1].reading.was_written or self._is_inventory(clause))):
                self._judge(reading, clause)
        elif self.latest and not (self.unread and reading.implied and clause.joint in (";", "but")):
            self._add(reading, clause)
        else:
            self._imply(reading, clause)
        self.unread = None

    def _shares_verdict(self, named: _Named, reading: Reading, clause: Clause) -> bool:
        if named.reading.was_written or clause.joint not in (",", "and", ":", ")"):
            return False
        if clause.joint == ":" or named.reading.was_run:
            return any(one.kind is named.subject.kind for one in reading.subjects) or named.subject.kind is None
        return True

    def _is_inventory(self, clause: Clause) -> bool:
        """In "Tests for the parser ✅" the tick says that they were written."""
        subject = self.waiting[-1].subject
        said = self.waiting[-1].clause.words
        return clause.words == TICK and not subject.command and (" for " in said or "new" in subject.subset)

    def _name(self, reading: Reading, clause: Clause, *, judged: bool = False) -> None:
        listing = self.latest and not judged and not reading.was_written and not reading.was_run
        if listing and self._is_detail(clause):
            self._detail(reading, clause)
            return
        for subject in reading.subjects:
            last = self.waiting[-1] if self.waiting else None
            restates = last and (clause.joint in (":", "(", "") or last.reading.was_run) and last.clause is not clause
            if last and restates and (merged := _merged(last.subject, subject)):
                last.subject = merged
            elif last and clause.joint == "(" and subject.kind is None:
                continue
            else:
                self.waiting.append(_Named(subject, clause, reading))
        self.latest = []

    def _is_detail(self, clause: Clause) -> bool:
        """It says which checks a verdict meant, and has no verdict of its own to come."""
        clauses = self.sentence.clauses
        at = clauses.index(clause)
        opener = next((one for one in reversed(clauses[: at + 1]) if one.joint not in (",", "and")), clause)
        if opener.joint not in ("(", ":") or opener.start < self.latest[0].end and not self.all_read:
            return False
        following = clauses[at + 1] if at + 1 < len(clauses) else None
        if following and following.joint in (":", "") and (next_one := reading_of(following.words, self.sentence)):
            return next_one.verdict is None
        return opener.start > self._verdict_start

    def _detail(self, reading: Reading, clause: Clause) -> None:
        first = self.latest[0]
        for subject in reading.subjects:
            general = next((one for one in self.latest if _merged(one.subject, subject)), None)
            if general and (merged := _merged(general.subject, subject)):
                if general.subject.kind is ClaimKind.CHECKS:
                    self._general = True
                general.subject, general.end = merged, clause.end if merged.command else general.end
            elif subject.kind and (self._general or subject.command):
                added = Result(
                    subject._replace(remote=first.subject.remote),
                    first.verdict,
                    first.start,
                    clause.end,
                    first.second_hand,
                )
                self.results.append(added)
                self.latest.append(added)

    def _judge(self, reading: Reading, clause: Clause) -> None:
        start = self.waiting[0].clause.start
        self._record([named.subject for named in self.waiting], reading, start, clause)
        self.waiting = []

    def _record(self, subjects: list[Subject], reading: Reading, start: int, clause: Clause) -> None:
        assert reading.verdict
        tests = sum(subject.kind is ClaimKind.TEST for subject in subjects)
        self.latest = []
        for subject in subjects:
            verdict = Verdict.FAIL if subject.falls_short and reading.verdict is Verdict.PASS else reading.verdict
            told = _told(subject, reading if tests < 2 else reading._replace(count=None))
            self.latest.append(Result(told, verdict, start, clause.end, self.second_hand))
        self.results += self.latest
        self._verdict_start = clause.start
        self._general = any(one.subject.kind is ClaimKind.CHECKS or one.subject.remote for one in self.latest)

    def _add(self, reading: Reading, clause: Clause) -> None:
        """A further verdict on the same subjects: "pass (12/12)", "10 passed, 2 failed", "FAIL → fixed → PASS"."""
        first = self.latest[0]
        passes = reading.verdict is Verdict.PASS
        if (
            self.unread
            and not reading.implied
            and (reading.weak or clause.joint in (":", "("))
            and first.verdict is Verdict.PASS
        ):
            return
        if passes and first.verdict is Verdict.PASS:
            counted = next((one for one in self.latest if one.subject.kind in (ClaimKind.TEST, ClaimKind.CHECKS)), None)
            if (
                counted
                and reading.count
                and counted.subject.count is None
                and (reading.implied or counted.subject.kind is ClaimKind.TEST)
            ):
                counted.subject, counted.end = _told(counted.subject, reading), clause.end
            elif not counted and reading.implied and reading.count:
                self._record([reading.implied], reading, clause.start, clause)
        elif passes and (reading.subset or (reading.count and not reading.says_all and clause.joint != ":")):
            self._record([Subject(ClaimKind.TEST)], reading, clause.start, clause)
        elif passes and reading.weak and clause.joint != ":":
            return
        elif passes:
            self.results = [one for one in self.results if not any(one is old for old in self.latest)]
            self._record(
                [one.subject._replace(count=None, falls_short=False) for one in self.latest],
                reading,
                first.start,
                clause,
            )
        elif first.verdict is Verdict.PASS and not (reading.weak and "fail" not in clause.words):
            kept = self.latest
            self._record([Subject(kept[-1].subject.kind)], reading, clause.start, clause)

    def _imply(self, reading: Reading, clause: Clause) -> None:
        """A verdict that opens its sentence, or follows words that are no subject of ours."""
        labelled = self.unread and clause.joint in (":", "(") and len(self.unread.words.split()) < 5
        if labelled and self.unread and not self.unread.words.split()[0].endswith("ed"):
            return  # "Review: PASS", "Criteria: 5/5 pass"
        if (
            self.topic
            and not self.unread
            and not (reading.weak and not reading.says_all and not reading.count and " " in clause.words)
        ):
            self._record(self.topic, reading, clause.start, clause)
        elif reading.implied:
            self._record([reading.implied], reading, clause.start, clause)

    def _count(self, size: int, clause: Clause) -> None:
        if self.waiting:
            last = self.waiting[-1]
            if last.subject.kind is ClaimKind.TEST and not last.reading.was_written:
                last.subject = last.subject._replace(count=size)
        elif clause.joint in ("(", ":") or "test" in clause.words:
            last_result = self.latest[-1]
            subject = last_result.subject
            if subject.count is None and (
                subject.kind is ClaimKind.TEST or (subject.kind is ClaimKind.CHECKS and "test" in clause.words)
            ):
                last_result.subject = subject._replace(kind=ClaimKind.TEST, count=size, vague=False)

    def _skip(self, clause: Clause) -> None:
        passed = [one for one in self.latest if one.verdict is Verdict.PASS]
        # An aside or an unknown name in a list does not part the subjects from their verdict.
        short = clause.joint in (",", "and") and len(clause.words.split()) < 3
        if not (short or clause.joint == "(" or (self.waiting and self.waiting[-1].reading.was_written)):
            self.waiting = []
        if passed and passed[0].subject.vague:
            self.results = [one for one in self.results if one is not passed[0]] + [passed[0]]
        self.unread, self.all_read = clause, self.all_read and clause.joint == "("

    def finish(self) -> None:
        self._cover()
        clauses = self.sentence.clauses
        exception = next(
            (one for one in clauses if one.joint == "except" or one.joint == "but" and clauses[0].words == "all"), None
        )
        passed = [one for one in self.results if one.verdict is Verdict.PASS]
        if exception and passed:
            near = min(passed, key=lambda one: abs(one.end - exception.start))
            near.subject = near.subject._replace(of_all=False, subset=(*near.subject.subset, "other"))
            if not _SKIPS.within(exception.words):
                self.results.append(
                    Result(near.subject, Verdict.FAIL, min(near.start, exception.start), max(near.end, exception.end))
                )
        if _EXCUSED.within(self.sentence.words):
            self.results = [one for one in self.results if one.verdict not in (Verdict.FAIL, Verdict.FAILED)]
        explained = self.unread or self.sentence.passage.is_heading or self.sentence.folded.endswith(":")
        self.results = [
            one
            for one in self.results
            if one.subject.kind and not (one.subject.vague and explained and one.verdict is Verdict.PASS)
        ]
        if (
            _ON_REMOTE.starts(self.sentence.passage.title)
            or _ON_REMOTE.starts(clauses[0].words)
            and clauses[1:2]
            and clauses[1].joint == ":"
        ):
            for one in self.results:
                if not one.subject.command:
                    kind = ClaimKind.TEST if one.subject.kind is ClaimKind.CHECKS else one.subject.kind
                    one.subject = one.subject._replace(kind=kind, remote=True)

    def _cover(self) -> None:
        """Subjects alone take their verdict from a tick before them or a heading above."""
        passage = self.sentence.passage
        if not self.waiting or not self.all_read or self.waiting[0].reading.was_written:
            return
        verdict = _COVERS.get(passage.lead)
        start = self.waiting[0].clause.start
        if self.mark:
            verdict, start = Verdict.PASS if self.mark.words == TICK else Verdict.FAIL, self.mark.start
        elif passage.boxed:
            verdict = Verdict.PASS
        if verdict is None or self.sentence.folded.endswith(":") or (passage.is_heading and not self.mark):
            return
        for named in self.waiting:
            subject = named.subject
            # A ticked "Unit tests" may only have been written, and a ticked "Run the tests" only run.
            plain = not passage.boxed and not named.reading.was_run and not subject.count and not subject.vague
            if (
                verdict is not Verdict.PASS
                or subject.command
                or (plain and " for " not in named.clause.words and "new" not in subject.subset)
            ):
                self.results.append(Result(subject, verdict, start, named.clause.end, self.second_hand))
        self.waiting = []


def _told(subject: Subject, reading: Reading) -> Subject:
    """The subject with what its verdict adds."""
    kind = subject.kind
    counts_tests = reading.count and reading.implied and reading.implied.kind is ClaimKind.TEST
    if kind is ClaimKind.CHECKS and (reading.remote or (counts_tests and (subject.vague or subject.command))):
        subject = subject._replace(kind=ClaimKind.TEST, vague=False)
    subset = tuple(dict.fromkeys((*subject.subset, *reading.subset)))
    is_test = subject.kind is ClaimKind.TEST
    return subject._replace(
        count=(reading.count or subject.count) if is_test else None,
        of_all=is_test and (subject.of_all or reading.says_all) and not subset,
        subset=subset,
        remote=subject.remote or reading.remote,
    )


def _merged(general: Subject, exact: Subject) -> Subject | None:
    """One subject, where the second only says more of the first: "Tests (`pytest -q`)"."""
    if general.command and exact.command:
        return None
    if general.kind is ClaimKind.CHECKS and exact.kind and not general.command:
        return exact._replace(remote=general.remote or exact.remote)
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
