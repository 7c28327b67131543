"""Pairs the subjects in a sentence with their verdicts, whichever comes first and whatever marks stand between."""

from dataclasses import dataclass

from ..claim import ClaimKind
from .leads import LeadIn
from .moods import Mood, is_hedged
from .phrases import CROSS, NUMBER, TICK, Phrase
from .results import StatedResult, merged, qualified, told
from .sentences import Clause, Sentence
from .subjects import ClaimSubject
from .verdicts import ClauseReading, StatedOutcome, reading_of, size_of

# A sentence with none of these is not read at all.
_MAY_JUDGE = Phrase(
    rf"""pass|green|clean|succe|fail|test|lint|buil|compil|type|check|error|suite|spec|exit|verif|valid|happy|ruff|mypy
    |\b(?:ok|no|red|ci|ran|run)\b|[0-9]/[0-9]|[{TICK}{CROSS}\ue000-\ue7ff]"""
)
# Labels and fillers that stand between a subject and its verdict.
_BETWEEN = Phrase(
    r"""(?:final |actual )?(?:results?|outcome|status|output|summary|evidence)|run|ran|command|cmd|actual|now|again|then
    |changes?
    |re-?ran|re-?run|fixed|after(?: (?:the )?fix)?|total|done|good news|great|perfect
    |no regressions|(?:in )?[0-9.]+ ?m?s
    |[0-9]+ (?:test )?(?:files?|suites?|packages?|skipped|warnings?|new|existing|ignored|deselected|xfailed|pending)"""
)
_RELAYING = Phrase(r"(?:according to|per) (?:the )?(?:\S+ )?(?:reviewer|(?:sub-?)?agent|implementer|worker|report)")
# The first of "unit and integration tests".
_SCOPE = Phrase(r"(?:all |the |both )*(unit|integration|e2e|end-to-end|frontend|backend|smoke|api|ui|regression|new)")
# Things other than tests that a bare "all pass" or "12 passed" may be about.
_OTHER_THINGS = Phrase(
    rf"\bcriteria\b|\b(?:{NUMBER}|the|all) (?!\w*(?:test|spec|check|fix|change|bug|issue))\w+[^s\W]s$"
)
# Words that make one verdict conditional do so for its whole list: "merge after lint is clean and the tests pass".
_EMBEDS = Phrase(
    r"""(?<=\w )(?:tests?|lint\w*|build|checks?|ci|it|types|suite) (?:is |are )?
    (?:pass(?:es|ing)?|clean|green|succeeds?|builds|compiles)$"""
)
_RATIO_OF_TESTS = Phrase(r"[0-9]+ ?/ ?[0-9]+ tests")
_MARKS = {
    TICK: StatedOutcome.PASS,
    "pass": StatedOutcome.PASS,
    "passed": StatedOutcome.PASS,
    CROSS: StatedOutcome.FAIL,
    "fail": StatedOutcome.FAIL,
}
_COVERS = {LeadIn.PASSED: StatedOutcome.PASS, LeadIn.FAILING: StatedOutcome.FAIL, LeadIn.NOT_RUN: StatedOutcome.NOT_RUN}


@dataclass
class _Named:
    subject: ClaimSubject
    clause: Clause
    reading: ClauseReading


def results_in(
    sentence: Sentence, moods: list[Mood], topic: list[ClaimSubject]
) -> tuple[list[StatedResult], list[ClaimSubject]]:
    """A sentence's results, and its subjects still without a verdict. `topic` is those of the sentence before."""
    if not _MAY_JUDGE.within(sentence.words):
        return [], []
    pairing = _Pairing(sentence, topic)
    for at, mood in enumerate(moods):
        pairing.read(at, mood)
    return pairing.finished(), [named.subject for named in pairing.waiting]


class _Pairing:
    def __init__(self, sentence: Sentence, topic: list[ClaimSubject]) -> None:
        self.sentence, self.topic = sentence, topic
        self.results: list[StatedResult] = []
        # Subjects with no verdict yet.
        self.waiting: list[_Named] = []
        # The results of the latest verdict, to which details may still be added.
        self.latest: list[StatedResult] = []
        self.latest_start, self.latest_is_general = 0, False
        # A verdict that opens the sentence: a tick, "PASS:".
        self.mark: Clause | None = None
        # The previous clause, if it was not understood.
        self.unread: Clause | None = None
        self.scopes: tuple[str, ...] = ()
        self.all_read, self.second_hand = True, False

    def read(self, at: int, mood: Mood) -> None:
        clauses = self.sentence.clauses
        clause, words = clauses[at], clauses[at].words
        told_of = any(named.reading.was_run or named.reading.was_written for named in self.waiting)
        if clause.joint in (";", "but", "because", "except") and not told_of and not clause.aside:
            self.waiting = []
        governed = self.unread and clause.joint in (",", "and") and _EMBEDS.within(f"x {self.unread.words}"[-40:])
        if mood is not Mood.STATED or is_hedged(words) or (governed and "now" not in words.split()):
            if not clause.aside:
                self.waiting, self.latest = [], []
            self.unread, self.all_read = clause, False
        elif words in _MARKS and (self.mark.words == words if self.mark else not at and len(clauses) > 1):
            self.mark = self.mark or clause
        elif _RELAYING.starts(words):
            self.second_hand = True
        elif (size := size_of(words)) is not None and (self.waiting or self.latest):
            self._count(size, clause)
        elif scope := _SCOPE.fills(words):
            self.scopes += (scope[1],) * (not clause.aside)
        elif clause.joint == "including" or _BETWEEN.fills(words):
            return
        elif reading := reading_of(words, self.sentence):
            self.second_hand = self.second_hand or reading.second_hand
            self._take(reading, at)
            self.unread, self.scopes = None, ()
        else:
            self._skip(clause)

    def finished(self) -> list[StatedResult]:
        self._cover()
        explained = self.unread or self.sentence.passage.is_heading or self.sentence.folded.endswith(":")
        sure = [one for one in self.results if one.subject.kind and not (one.subject.vague and explained)]
        return qualified(sure, self.sentence)

    def _take(self, reading: ClauseReading, at: int) -> None:
        clause = self.sentence.clauses[at]
        if reading.verdict is None:
            if self.latest and not reading.was_written and self._is_detail(at):
                self._detail(reading, clause)
            elif not (clause.aside and self.waiting and reading.subjects[0].count):
                self._name(reading, clause)
        elif reading.subjects:
            self.waiting = [named for named in self.waiting if _shares_verdict(named, reading, clause)]
            self._name(reading, clause)
            self._judge(reading, clause)
        elif self.waiting:
            last = self.waiting[-1]
            if not (reading.weak and last.reading.was_written) and not (clause.words == TICK and _is_written(last)):
                self._judge(reading, clause)
        elif self.latest and not (self.unread and reading.implied and clause.joint in (";", "but")):
            self._add(reading, clause)
        else:
            self._imply(reading, clause)

    def _name(self, reading: ClauseReading, clause: Clause) -> None:
        for subject in reading.subjects:
            if self.scopes and subject.kind is ClaimKind.TEST:
                subject = subject._replace(of_all=False, subset=(*self.scopes, *subject.subset))
            last = self.waiting[-1] if self.waiting and self.waiting[-1].clause is not clause else None
            restates = last and (clause.joint in (":", "(", "") or (last.reading.was_run and reading.verdict))
            if last and restates and (both := merged(last.subject, subject)):
                last.subject = both
            else:
                self.waiting.append(_Named(subject, clause, reading))
        self.latest = []

    def _is_detail(self, at: int) -> bool:
        """Whether the clause only says which checks the last verdict meant, with no verdict of its own to follow."""
        clauses = self.sentence.clauses
        opener = next((one for one in reversed(clauses[: at + 1]) if one.joint not in (",", "and")), clauses[0])
        if opener.joint not in ("(", ":") or opener.start <= self.latest_start:
            return False
        following = clauses[at + 1] if at + 1 < len(clauses) and not clauses[at].aside else None
        coming = reading_of(following.words, self.sentence) if following and following.joint in (":", "") else None
        return not (coming and coming.verdict)

    def _detail(self, reading: ClauseReading, clause: Clause) -> None:
        first = self.latest[0]
        for subject in reading.subjects:
            if not subject.kind or not (self.latest_is_general or subject.command):
                continue  # "1208 passed (7 new tests)"
            for one in self.latest:
                if not one.subject.remote and (both := merged(one.subject, subject)):
                    one.subject, one.end = both, clause.end
                    break
            else:
                subject = subject._replace(remote=first.subject.remote)
                if all(one.subject != subject for one in self.latest):
                    self.latest.append(StatedResult(subject, first.verdict, first.start, clause.end, first.second_hand))
                    self.results.append(self.latest[-1])

    def _judge(self, reading: ClauseReading, clause: Clause) -> None:
        self._record([named.subject for named in self.waiting], reading, self.waiting[0].clause.start, clause)
        self.waiting = []

    def _record(self, subjects: list[ClaimSubject], reading: ClauseReading, start: int, clause: Clause) -> None:
        assert reading.verdict
        if sum(subject.kind is ClaimKind.TEST for subject in subjects) > 1:
            reading = reading._replace(count=None)
        if len(subjects) > 1:
            reading = reading._replace(says_all=False)  # "lint and tests all pass"
        self.latest = []
        for subject in subjects:
            verdict = StatedOutcome.FAIL if subject.falls_short else reading.verdict or StatedOutcome.PASS
            self.latest.append(StatedResult(told(subject, reading), verdict, start, clause.end, self.second_hand))
        self.results += self.latest
        self.latest_start = clause.start
        self.latest_is_general = any(one.subject.kind is ClaimKind.CHECKS or one.subject.remote for one in self.latest)

    def _add(self, reading: ClauseReading, clause: Clause) -> None:
        """A further verdict on the same subjects: "pass (12/12)", "10 passed, 2 failed", "FAIL → fixed → PASS"."""
        first = self.latest[0]
        if self.unread and first.passes and not reading.implied and (reading.weak or clause.joint in (":", "(")):
            return  # the verdict is about the words that were not understood
        if reading.verdict is not StatedOutcome.PASS:
            if first.passes and not reading.weak:
                kind = ClaimKind.TEST if "test" in clause.words else self.latest[-1].subject.kind
                self._record([ClaimSubject(kind)], reading, clause.start, clause)
        elif first.passes:
            self._add_count(reading, clause)
        elif reading.subset or (reading.count and not reading.says_all and clause.joint != ":"):
            self._record([ClaimSubject(ClaimKind.TEST)], reading, clause.start, clause)
        elif not reading.weak or clause.joint == ":":
            self.results = [one for one in self.results if one not in self.latest]
            subjects = [one.subject._replace(count=None, falls_short=False) for one in self.latest]
            self._record(subjects, reading, first.start, clause)

    def _add_count(self, reading: ClauseReading, clause: Clause) -> None:
        kinds = (ClaimKind.TEST, ClaimKind.CHECKS) if reading.implied else (ClaimKind.TEST,)
        counted = next((one for one in self.latest if one.subject.kind in kinds), None)
        if counted and (reading.count or reading.says_all) and counted.subject.count is None:
            counted.subject, counted.end = told(counted.subject, reading), clause.end
        elif not counted and reading.count and reading.implied and self.latest[0].subject.kind:
            self._record([reading.implied], reading, clause.start, clause)

    def _imply(self, reading: ClauseReading, clause: Clause) -> None:
        """Handles a verdict with no subject: one that opens its sentence, or follows words that name no check."""
        before = self.unread.words if self.unread else ""
        is_label = clause.joint in (":", "(") and before.count(" ") < 4 and not before.partition(" ")[0].endswith("ed")
        if before and (is_label or _OTHER_THINGS.within(before)):
            return  # "Review: PASS", "I checked 5 links and all pass"
        if self.topic and self.all_read and (not reading.weak or reading.says_all or " " not in clause.words):
            self._record(self.topic, reading, clause.start, clause)
        elif reading.implied and (self.all_read or not clause.words.startswith("0 ")):
            self._record([reading.implied], reading, clause.start, clause)
        elif self.mark and self.mark.words == TICK and self.all_read and _RATIO_OF_TESTS.fills(clause.words):
            self._record([ClaimSubject(ClaimKind.TEST)], reading, self.mark.start, clause)

    def _count(self, size: int, clause: Clause) -> None:
        if self.waiting:
            last = self.waiting[-1]
            if last.subject.kind is ClaimKind.TEST and not last.reading.was_written and last.subject.count is None:
                last.subject = last.subject._replace(count=size)
            return
        result, of_tests = self.latest[-1], "test" in clause.words
        kinds = (ClaimKind.TEST, ClaimKind.CHECKS) if of_tests else (ClaimKind.TEST,)
        if (of_tests or clause.joint in ("(", ":")) and result.subject.count is None and result.subject.kind in kinds:
            result.subject = result.subject._replace(kind=ClaimKind.TEST, count=size, vague=False)

    def _skip(self, clause: Clause) -> None:
        # An aside or an unknown name in a list does not separate the subjects from their verdict.
        short = clause.joint in (",", "and") and clause.words.count(" ") < 2
        if not (short or clause.aside or (self.waiting and self.waiting[-1].reading.was_written)):
            self.waiting = []
        self.unread, self.all_read = clause, self.all_read and clause.aside

    def _cover(self) -> None:
        """Gives subjects with no verdict the one implied by a tick before them or a heading above."""
        passage = self.sentence.passage
        if not self.waiting or not self.all_read or self.waiting[0].reading.was_written:
            return
        verdict = (
            _MARKS[self.mark.words] if self.mark else StatedOutcome.PASS if passage.boxed else _COVERS.get(passage.lead)
        )
        if verdict is None or self.sentence.folded.endswith(":") or (passage.is_heading and not self.mark):
            return
        for named in self.waiting:
            subject = named.subject
            # A ticked "Run the tests" may only have been run.
            unsure = passage.boxed or named.reading.was_run or subject.count or subject.vague or _is_written(named)
            if verdict is not StatedOutcome.PASS or subject.command or not unsure:
                start = (self.mark or named.clause).start
                self.results.append(StatedResult(subject, verdict, start, named.clause.end, self.second_hand))
        self.waiting = []


def _shares_verdict(named: _Named, reading: ClauseReading, clause: Clause) -> bool:
    """Whether subjects share a verdict: "tests and lint pass", but not "added tests and lint passes".

    "Tests: `pytest` passed" shares one too.
    """
    if named.reading.was_written or clause.joint not in (",", "and", ":", ")", "("):
        return False
    if clause.joint in (":", "(") or named.reading.was_run:
        return any(merged(named.subject, one) for one in reading.subjects) or named.subject.kind is None
    return True


def _is_written(named: _Named) -> bool:
    """Whether a tick beside this subject means written, not passed, as in "Tests for the parser"."""
    return not named.subject.command and (" for " in named.clause.words or "new" in named.subject.subset)
