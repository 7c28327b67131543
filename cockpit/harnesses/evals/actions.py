"""The lead's grade on a rubric."""

from collections.abc import Mapping, Sequence

from ....models.evals.cases import GraderKind
from ....models.evals.graders import GraderMark, GraderResult
from ....models.evals.items import HARNESS, RESULT_TONES, RUN, RunDetail
from ....models.evals.runs import Grade, parse_grade
from ...api import (
    Action,
    BadInput,
    Fact,
    FieldKind,
    Files,
    FormField,
    Item,
    Plan,
    Refused,
    Request,
    Shortcut,
    Workspace,
    counted,
    item_named,
    listed,
    one_line,
    stamp,
)
from . import KEPT
from .saved_runs import edit_of, refuse_newer

_RESULTS = {"pass": GraderResult.PASSED, "fail": GraderResult.FAILED}
_WITHDRAW, _LONGEST_REASON = "withdraw", 2000
_WHICH = FormField(
    name="rubric", label="Rubric", help="Its number, in a case with several.", kind=FieldKind.NUMBER, required=False
)


def _rubrics(item: Item) -> list[GraderMark]:
    marks = item.detail.marks if isinstance(item.detail, RunDetail) else ()
    return [each for each in marks if each.demand.kind is GraderKind.LLM]


class GradeRubric(Action):
    name = "evals rubric"
    title = "Grade the rubric"
    help = "Pass or fail a run's llm rubric, or withdraw your grade."
    argument = "[RUN]"
    acts_on = (HARNESS, RUN)
    shortcuts = (Shortcut("grade-rubric", "L", "grade", "Pass or fail an eval run's rubric"),)
    fields = (
        FormField(name="grade", label="Grade", kind=FieldKind.FLAGS, choices=(*_RESULTS, _WITHDRAW)),
        FormField(name="reason", label="Reason", help="Optional. It is kept with the grade.", required=False),
        _WHICH,
    )

    def resolve(self, argument: str, items: Sequence[Item], workspace: Workspace) -> Item:
        """The run to grade. A case's id is enough if it has one run; no name is needed if only one run is ungraded."""
        named = [item for item in items if argument in (item.key.id, *item.key.id.rsplit("/", 1))]
        found = named if argument else [item for item in items if item.need and _rubrics(item)]
        if len(found) > 1:
            raise BadInput(f"name one run: {listed([item.key.id for item in found], 5)}")
        if not found and not argument:
            raise BadInput(f"no run waits for a grade in {workspace.root}")
        return found[0] if found else item_named(argument, items, workspace, RUN)

    def refusal(self, item: Item) -> Refused | None:
        if not isinstance(item.detail, RunDetail):
            return Refused("unreadable", f"this run cannot be read: {item.findings[0].message}")
        return None if _rubrics(item) else Refused("no-rubric", "this case has no llm rubric")

    def is_due(self, item: Item) -> bool:
        return not item.finished

    def facts(self, request: Request) -> Sequence[Fact]:
        facts, rubrics = [], _rubrics(request.item)
        for number, each in enumerate(rubrics, 1):
            facts.append(Fact(label=f"rubric {number}" if rubrics[1:] else "rubric", text=one_line(each.demand.text)))
            if each.result is not GraderResult.NOT_GRADED:
                facts.append(Fact(label=each.result, text=each.evidence, tone=RESULT_TONES[each.result]))
        return facts

    def form_fields(self, request: Request) -> Sequence[FormField]:
        return [field for field in self.fields if field is not _WHICH or _rubrics(request.item)[1:]]

    def defaults(self, request: Request) -> Mapping[str, str]:
        waiting = (n for n, each in enumerate(_rubrics(request.item), 1) if each.result is GraderResult.NOT_GRADED)
        return {_WHICH.name: str(next(waiting, 1))}

    def plan(self, request: Request) -> Plan:
        detail, rubrics, workspace = request.item.detail, _rubrics(request.item), request.workspace
        assert isinstance(detail, RunDetail)
        number = int(request.value(_WHICH.name) or len(rubrics) == 1)
        if not 1 <= number <= len(rubrics):
            raise BadInput(f"the case has {counted(len(rubrics), 'rubric')}: say which, from 1")
        rubric, choice, reason = rubrics[number - 1], request.value("grade"), one_line(request.value("reason"))
        if len(reason) > _LONGEST_REASON:
            raise BadInput(f"Reason is longer than {_LONGEST_REASON:,} characters")
        name, now = detail.run.grade_file(rubric), request.reread().detail
        if not isinstance(now, RunDetail) or name not in map(now.run.grade_file, now.run.rubrics):
            raise Refused("rubric-changed", "the run was graded again with another rubric or input; read it again")
        earlier = Files(workspace.root).load(str(workspace.kept / KEPT / name), parse_grade)
        refuse_newer(earlier)
        if choice == _WITHDRAW and not earlier.exists:
            raise Refused("not-graded", "this rubric has no grade to withdraw")
        result = _RESULTS.get(choice)
        grade = result and Grade(result=result, by=stamp(request.who, request.now), reason=reason)
        return Plan(
            summary=f"{request.item.key.id}: rubric {f'{number} ' * bool(rubrics[1:])}{result or 'grade withdrawn'}",
            edits=(edit_of(workspace, name, grade.saved if grade else None),),
            notes=(f"it was {earlier.value.result} by {earlier.value.by}",) if earlier.value else (),
            also_writable=str(workspace.kept),
        )
