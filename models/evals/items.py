"""Graded runs and judged scenarios as rows of the board."""

from collections.abc import Mapping

from ..board import UNREADABLE, Detail, Item, Key, Need, Tone, Urgency
from ..document import Source
from ..findings import as_note, info
from ..wording import counted, one_line
from .graders import GraderMark, GraderResult
from .measurement import Measurement
from .runs import RUN_SUFFIX, EvalRun, Grade, result_of, with_grades

HARNESS, RUN, SCENARIO = "evals", "run", "scenario"
RESULT_TONES = {
    GraderResult.PASSED: Tone.CHECKED,
    GraderResult.FAILED: Tone.BAD,
    GraderResult.NOT_GRADED: Tone.ATTENTION,
}


class RunDetail(Detail):
    run: EvalRun
    # With the lead's grades.
    marks: tuple[GraderMark, ...]

    @property
    def result(self) -> GraderResult:
        return result_of(self.marks)

    @property
    def waiting(self) -> int:
        return sum(each.result is GraderResult.NOT_GRADED for each in self.marks)

    def public(self) -> dict[str, object]:
        return {
            **self.run.model_dump(include={"skill", "case", "about", "transcript"}),
            "result": self.result,
            "graders": [
                {**each.demand.model_dump(), "result": each.result, "evidence": each.evidence} for each in self.marks
            ],
        }


class ScenarioDetail(Detail):
    measurement: Measurement | None

    def public(self) -> dict[str, object]:
        figures = self.measurement.figures if self.measurement else {}
        return {"figures": {name: figure.public() for name, figure in figures.items()}}


def run_item(source: Source[EvalRun], grades: Mapping[str, Source[Grade]], root: str) -> Item:
    if (run := source.value) is None:
        key = Key(root, HARNESS, RUN, source.path.rpartition("/")[2].removesuffix(RUN_SUFFIX))
        return Item(
            key=key,
            title="A graded run",
            path=source.path,
            state=UNREADABLE,
            tone=Tone.BAD,
            detail=Detail(),
            findings=source.problems,
            journals=source.journal("Record"),
        )
    detail = RunDetail(run=run, marks=with_grades(run, grades))
    own_grades = [grades[name] for name in dict.fromkeys(map(run.grade_file, run.rubrics)) if name in grades]
    reason = f"{counted(detail.waiting, 'rubric')} to grade"
    return Item(
        key=Key(root, HARNESS, RUN, run.id),
        title=one_line(run.input[:200]),
        path=source.path,
        state=detail.result,
        tone=RESULT_TONES[detail.result],
        detail=detail,
        need=Need(urgency=Urgency.EVALUATION, reason=reason) if detail.waiting else None,
        findings=tuple(problem for grade in own_grades for problem in grade.problems),
        journals=source.journal("Record"),
        finished=not detail.waiting,
        updated=run.at,
    )


def scenario_item(folder: str, measured: Measurement | str | None, root: str) -> Item:
    """A scenario's row. `measured` is None while it is being read, or a string that says why it was not.

    Old results are not current work, so their findings are notes. `cockpit evals judges` gives them whole.
    """
    measurement = measured if isinstance(measured, Measurement) else None
    findings = [as_note(each) for each in (measurement.findings if measurement else ())]
    if measurement is None:
        state, tone = "not-measured" if measured else "checking", Tone.WAITING
    elif not measurement.runs and findings:
        state, tone = UNREADABLE, Tone.BAD
    elif all(figure.too_few for figure in measurement.figures.values()):
        state, tone = "too-few", Tone.TENTATIVE
    elif any(each.code == "low-agreement" for each in findings):
        state, tone = "low-agreement", Tone.ATTENTION
    else:
        state, tone = "measured", Tone.WAITING
    return Item(
        key=Key(root, HARNESS, SCENARIO, "/".join(folder.split("/")[-2:])),
        title=f"{counted(measurement.runs, 'run')}, {counted(measurement.verdicts, 'verdict')}" if measurement else "",
        path=folder,
        state=state,
        tone=tone,
        detail=ScenarioDetail(measurement=measurement),
        findings=(info("not-measured", measured),) if isinstance(measured, str) else tuple(findings),
        idle=True,
    )
