"""A graded run and the lead's grades, as they are kept in the user's state."""

import json
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import TypeVar

from pydantic import ValidationError

from ..document import Document, Source
from ..errors import Unreadable
from ..findings import Finding
from ..value import Value
from ..wording import digest, one_line
from .cases import Case, Cases, GraderKind
from .graders import GraderMark, GraderResult, mark
from .performance import GradedTranscript, TranscriptStep

VERSION = 1
NEWER = "written by a newer cockpit"
RUN_SUFFIX, GRADE_SUFFIX = ".run.json", ".grade.json"
MOST_CHARACTERS, MOST_STEPS, _LONGEST_CALL = 100_000, 500, 300


class RunRecord(Value):
    version: int = VERSION

    @property
    def saved(self) -> bytes:
        return (json.dumps(self.model_dump(), indent=1) + "\n").encode()


class Grade(RunRecord):
    result: GraderResult
    # Who and when.
    by: str
    reason: str = ""


class EvalRun(RunRecord):
    skill: str
    case: str
    cases_path: str
    input: str
    about: dict[str, str]
    transcript: str
    transcript_digest: str
    at: float
    marks: tuple[GraderMark, ...]
    steps: tuple[TranscriptStep, ...]
    # False when the middle of the assistant's text had to be left out.
    whole: bool

    @property
    def name(self) -> str:
        """The run's file name. It depends only on the case and the transcript, so grading again replaces the run."""
        return digest(json.dumps([self.skill or self.cases_path, self.case, self.transcript_digest]))

    @property
    def id(self) -> str:
        return f"{self.case}/{self.name[:6]}"

    @property
    def rubrics(self) -> list[GraderMark]:
        return [each for each in self.marks if each.demand.kind is GraderKind.LLM]

    def grade_file(self, rubric: GraderMark) -> str:
        """A grade's file name. It depends on the rubric, input and transcript, so a change to any needs a new grade."""
        return f"{self.name}-{digest(json.dumps([rubric.demand.text, self.input]))}{GRADE_SUFFIX}"


def graded(
    cases: Cases,
    case: Case,
    performance: GradedTranscript,
    transcript: str,
    why_absent: Callable[[str], str | None],
    now: float,
) -> EvalRun:
    steps = [step._replace(text=step.text[:_LONGEST_CALL]) if step.tool else step for step in performance.steps]
    whole = len(steps) <= MOST_STEPS and sum(len(step.text) for step in steps) <= MOST_CHARACTERS
    return EvalRun(
        skill=cases.skill,
        case=case.id,
        cases_path=cases.path,
        input=case.input,
        about=case.about,
        transcript=transcript,
        transcript_digest=performance.digest,
        at=now,
        marks=tuple(mark(demand, performance, why_absent) for demand in case.demands),
        steps=tuple(steps if whole else _ends(steps)),
        whole=whole,
    )


def _ends(steps: Sequence[TranscriptStep]) -> list[TranscriptStep]:
    def half(steps: Sequence[TranscriptStep], *, from_end: bool) -> Iterator[TranscriptStep]:
        room = MOST_CHARACTERS // 2
        for step in steps[: MOST_STEPS // 2]:
            if room > 0:
                yield step._replace(text=step.text[-room:] if from_end else step.text[:room])
            room -= len(step.text)

    head, tail = half(steps, from_end=False), half(steps[::-1], from_end=True)
    return [*head, TranscriptStep(0, "[… the middle is left out …]"), *reversed(list(tail))]


def with_grades(run: EvalRun, grades: Mapping[str, Source[Grade]]) -> tuple[GraderMark, ...]:
    """The run's marks, with each rubric that the lead has graded."""

    def final(each: GraderMark) -> GraderMark:
        source = grades.get(run.grade_file(each)) if each.demand.kind is GraderKind.LLM else None
        if not (grade := source and source.value):
            return each
        return GraderMark(
            demand=each.demand, result=grade.result, evidence=f"{grade.by}: {grade.reason}".removesuffix(": ")
        )

    return tuple(map(final, run.marks))


def result_of(marks: Sequence[GraderMark]) -> GraderResult:
    """The run's result: it passes only if every grader does."""
    results = {each.result for each in marks}
    if GraderResult.FAILED in results:
        return GraderResult.FAILED
    return GraderResult.PASSED if results == {GraderResult.PASSED} else GraderResult.NOT_GRADED


R = TypeVar("R", bound=RunRecord)


def _parse(document: Document, kind: type[R]) -> R:
    try:
        data = json.loads(document.text)
        version = data.get("version") if isinstance(data, dict) else None
        if isinstance(version, int) and version > VERSION:
            raise Unreadable(document.path, f"{NEWER} (version {version}); upgrade to use it")
        return kind.model_validate(data)
    except ValidationError as problem:
        first = problem.errors()[0]
        raise Unreadable(document.path, f"damaged: {'.'.join(map(str, first['loc']))} {first['msg'].lower()}") from None
    except (ValueError, RecursionError) as problem:
        raise Unreadable(document.path, f"damaged: {one_line(str(problem))}") from None


def parse_run(document: Document) -> EvalRun:
    return _parse(document, EvalRun)


def parse_grade(document: Document) -> Grade:
    return _parse(document, Grade)


def is_newer(problem: Finding) -> bool:
    return problem.message.startswith(NEWER)
