"""What a lead can do to a task. Each plans on the file as it is now, not as the board last saw it."""

from collections.abc import Mapping, Sequence

from ....models.freeharness.detail import TaskDetail
from ....models.freeharness.evaluation import evaluation_text
from ....models.freeharness.evidence import LastRun
from ....models.freeharness.handoff import LABELS
from ....models.freeharness.items import HARNESS, TASK
from ....models.freeharness.judging import (
    cautions,
    changes_meanwhile,
    evaluation_facts,
    obstacles,
    run_facts,
)
from ....models.freeharness.report import read_report
from ....models.freeharness.ruling import ruling_text
from ....models.freeharness.standing import State, standing_of
from ....models.freeharness.verdict import EvaluationVerdict
from ....models.log import ACCEPT, RETURN
from ....models.rounds import review_facts, ruling_fields
from ...api import (
    Action,
    Document,
    Fact,
    FieldKind,
    FormField,
    Item,
    Lost,
    Plan,
    Refused,
    Request,
    Shortcut,
    Urgency,
    appending,
    listed,
    stamp,
)
from .memory import Memory


def finished_refusal(item: Item) -> Refused:
    return Refused("finished", f"{item.key.id} is {'archived' if item.archived else 'done'}")


def _half_written(path: str) -> Refused:
    return Refused("being-written", f"{path} is half written: its handoff is not closed")


class TaskAction(Action):
    argument = "CHANGE/TASK"
    acts_on = (HARNESS, TASK)

    def refusal(self, item: Item) -> Refused | None:
        detail = TaskDetail.of(item)
        if item.finished:
            return finished_refusal(item)
        if not detail.has_report:
            return Refused("no-handoff", f"{item.key.id} has no readable handoff yet: {detail.report_path}")
        if detail.being_written:
            return _half_written(detail.report_path)
        if detail.report_path.lower().endswith(".json"):
            return Refused("not-markdown", f"{detail.report_path} is JSON; nothing can be appended to it")
        return None

    def misses(self, lost: Lost, item: Item) -> bool:
        return lost.taken_back and not TaskDetail.of(item).being_written


def review_file(request: Request) -> Document:
    document = request.workspace.require(TaskDetail.of(request.item).report_path)
    if read_report(document).unfinished:
        raise _half_written(document.path)
    return document


class _RunsVerify(TaskAction):
    runs_commands = True

    def commands(self, item: Item) -> Sequence[str]:
        """The brief's Verify commands; none if the task's code is only on another branch."""
        detail = TaskDetail.of(item)
        return () if detail.checked and detail.checked.only_on_branch else detail.brief.verify

    def note_runs(self, request: Request) -> None:
        """Saves the run with a fingerprint of the files. Files that it created count; other changes make it stale."""
        before, after = TaskDetail.of(request.item), TaskDetail.of(request.reread())
        judged = before if changes_meanwhile(before, after)[0] else after
        guarded = judged.checked.guarded if judged.checked else None
        if request.runs:
            run = LastRun(runs=request.runs, fingerprint=guarded.fingerprint if guarded else None, at=request.now)
            Memory(request.workspace.store).note_run(request.item.key.id, run)


class Verify(_RunsVerify):
    name = "verify"
    title = "Verify"
    help = "Run the brief's Verify commands and decide nothing. Exit 1 unless they all pass."
    shortcuts = (Shortcut("verify", "t", "verify", "Run its tests now, and decide nothing"),)
    writes = False

    def refusal(self, item: Item) -> Refused | None:
        return None if TaskDetail.of(item).in_flight else finished_refusal(item)

    def concerns(self, item: Item) -> bool:
        """The branch of a closed task that has not landed is verified like any other work."""
        return super().concerns(item) and (item.finished or TaskDetail.of(item).in_flight)

    def is_due(self, item: Item) -> bool:
        return TaskDetail.of(item).handoff is not None

    def facts(self, request: Request) -> Sequence[Fact]:
        return run_facts(TaskDetail.of(request.item), request.runs)


class Evaluate(_RunsVerify):
    name = "evaluate"
    carries_comments = True
    title = "Lead evaluation"
    help = "Compare the handoff's files with git (the guard), run Verify, and append the lead evaluation."
    shortcuts = (
        Shortcut("accept", "a", "accept", "Evaluate the handoff and accept it for review", {"verdict": ACCEPT}),
        Shortcut("return", "x", "return", "Evaluate the handoff and return it to the worker", {"verdict": RETURN}),
    )
    fields = (
        FormField(name="verdict", label="Verdict", kind=FieldKind.FLAGS, choices=(ACCEPT, RETURN)),
        FormField(name="reason", label="Reason", help="Why, for the reviewer or the worker who reads it next."),
        FormField(
            name="override", label="Override", help="Why you accept although a check did not pass.", required=False
        ),
    )

    def is_due(self, item: Item) -> bool:
        return item.need is not None and item.need.urgency not in (Urgency.RULING, Urgency.CLOSING)

    def facts(self, request: Request) -> Sequence[Fact]:
        comments = request.comments()
        facts = evaluation_facts(request.item, TaskDetail.of(request.item), request.runs)
        return [*facts, *(Fact(label="comment", text=str(comment)) for comment in comments)]

    def form_fields(self, request: Request) -> Sequence[FormField]:
        needs_override = request.value("verdict") == ACCEPT and obstacles(TaskDetail.of(request.item), request.runs)
        return self.fields if needs_override else self.fields[:2]

    def plan(self, request: Request) -> Plan:
        # Read the file first, so that the write fails if the handoff changes after the check below.
        detail, document = TaskDetail.of(request.item), review_file(request)
        latest = TaskDetail.of(request.reread())
        changed, appeared = changes_meanwhile(detail, latest)
        if changed:
            raise Refused("changed-meanwhile", f"{listed(changed)} changed since you began; start again to judge it")
        notes = [f"appeared after the guard ran, and was not judged: {listed(appeared, 10)}"] if appeared else []
        verdict = EvaluationVerdict.ACCEPTED if request.value("verdict") == ACCEPT else EvaluationVerdict.RETURNED
        in_the_way = obstacles(detail, request.runs) if verdict is EvaluationVerdict.ACCEPTED else []
        if in_the_way and not request.value("override"):
            raise Refused("needs-override", f"accepting needs an override that says why: {'; '.join(in_the_way)}")
        comments = request.comments()
        severe = [c.label for c in comments if c.severity in ("P0", "P1") and verdict is EvaluationVerdict.ACCEPTED]
        notes = [*cautions(request.item), *notes]
        ran = {run.command for run in request.runs}
        text = evaluation_text(
            verdict=verdict,
            reason=request.value("reason"),
            override=request.value("override") if verdict is EvaluationVerdict.ACCEPTED else "",
            decided_by=stamp(request.who, request.now),
            base=detail.checked.base if detail.checked else "",
            guarded=detail.guarded,
            fingerprint=latest.guarded.fingerprint if latest.guarded else None,
            cautions=notes,
            comments=comments,
            guard_problem=detail.guard_problem,
            runs=request.runs,
            not_run=[command for command in detail.brief.verify if command not in ran],
            handoff=detail.handoff.digest if detail.handoff else None,
        )
        return Plan(
            summary=f"{request.item.key.id}: {verdict}",
            edits=(appending(document, text),),
            notes=(*notes, *[f"you accept it with severe comments: {listed(severe)}"] * bool(severe)),
            record=text,
            fields={"verdict": request.value("verdict")},
        )


class Rule(TaskAction):
    name = "rule"
    title = "Controller ruling"
    help = "Append the controller ruling: your decision on a finding that the review rounds left open."
    shortcuts = (Shortcut("rule", "C", "ruling", "Write the controller ruling"),)
    fields = (
        *ruling_fields("The finding that is still open."),
        FormField(name="outcome", label="Outcome", kind=FieldKind.CHOICE, choices=LABELS),
    )

    def is_due(self, item: Item) -> bool:
        return TaskDetail.of(item).state is State.NEEDS_RULING

    def facts(self, request: Request) -> Sequence[Fact]:
        return review_facts(standing_of(read_report(review_file(request))).review)

    def defaults(self, request: Request) -> Mapping[str, str]:
        return {"finding": "\n".join(map(str, TaskDetail.of(request.item).standing.review.open_findings))}

    def plan(self, request: Request) -> Plan:
        document = review_file(request)
        review = standing_of(read_report(document)).review
        values = {field.name: request.value(field.name) for field in self.fields}
        text = ruling_text(**values, decided_by=stamp(request.who, request.now))
        note = (
            "there is a ruling already, which this one replaces"
            if review.ruling
            else "no finding is open at the last allowed round"
        )
        return Plan(
            summary=f"{request.item.key.id}: ruled {values['outcome']}",
            edits=(appending(document, text),),
            notes=() if review.needs_ruling else (note,),
            record=text,
        )
