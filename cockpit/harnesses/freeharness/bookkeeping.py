"""The steps around a decision: drafting a brief, recording a round, closing a task, putting back what was lost."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from ....models.freeharness.brief import BRIEF_SUFFIX, SDD
from ....models.freeharness.detail import ChangeDetail, TaskDetail
from ....models.freeharness.drafting import SCOPE_PLACEHOLDER, drafted_brief
from ....models.freeharness.items import CHANGE, CHANGED_IN_REVIEW, HARNESS, STALE
from ....models.freeharness.journals import CHANGES
from ....models.freeharness.report import read_report
from ....models.freeharness.standing import State, standing_of
from ....models.overwritten import OVERWRITTEN
from ....models.review_lines import CAP, round_line
from ....models.rounds import review_facts
from ....models.transcripts.verdict_lines import SELF_APPROVED
from ....models.wording import uncoloured
from ...api import (
    Action,
    BadInput,
    Box,
    Document,
    Edit,
    Fact,
    FieldKind,
    Files,
    Finding,
    FormField,
    Item,
    Place,
    Plan,
    Refused,
    Request,
    Severity,
    Shortcut,
    Tone,
    appending,
    listed,
    read_task_list,
    ticked,
)
from .actions import TaskAction, review_file
from .task_files import read_schemas, task_paths


class RecordRound(TaskAction):
    name = "round"
    title = "Review round"
    help = "Append the next round line. `--addressed 0 --open 0` records a clean review."
    shortcuts = (Shortcut("round", "O", "round", "Record a review round"),)
    fields = (
        FormField(
            name="addressed", label="Addressed", help="How many findings this round fixed.", kind=FieldKind.NUMBER
        ),
        FormField(name="open", label="Still open", help="How many are left.", kind=FieldKind.NUMBER),
    )

    def is_due(self, item: Item) -> bool:
        return TaskDetail.of(item).state is State.IN_REVIEW

    def _next(self, request: Request) -> tuple[int, int]:
        last = standing_of(read_report(review_file(request))).review.last_round
        if last and last.at_cap:
            raise Refused("past-cap", f"round {last.number} of {last.cap} was the last; what is left needs a ruling")
        return (last.number + 1, last.cap) if last else (1, CAP)

    def facts(self, request: Request) -> Sequence[Fact]:
        review = TaskDetail.of(request.item).standing.review
        still_open = (Fact(label="open", text=str(finding)) for finding in review.open_findings)
        return [*review_facts(review), *still_open, Fact(label="next", text="round {}/{}".format(*self._next(request)))]

    def plan(self, request: Request) -> Plan:
        document, (number, cap) = review_file(request), self._next(request)
        addressed, still_open = int(request.value("addressed")), int(request.value("open"))
        line, standing = round_line(number, addressed, still_open, cap), standing_of(read_report(document))
        notes = [] if standing.accepted else ["no lead evaluation accepts this task yet"]
        if (before := standing.review.open) and not before - still_open <= addressed <= before:
            notes.append(
                f"{before} open before this round, which does not fit {addressed} addressed and {still_open} open"
            )
        return Plan(
            summary=f"{request.item.key.id}: {line}",
            edits=(appending(document, f"{line}\n"),),
            notes=tuple(notes),
            record=line,
        )


def _doubts(item: Item) -> list[Finding]:
    return [each for each in item.findings if each.severity is not Severity.INFO or each.code == CHANGED_IN_REVIEW]


def _task_files(request: Request, change: str) -> list[Document]:
    files = Files(request.workspace.root)
    return [request.workspace.require(path) for path in task_paths(files, f"{CHANGES}/{change}", read_schemas(files))]


class Close(TaskAction):
    name = "close"
    title = "Close the task"
    help = "Tick an approved or ruled task in tasks.md."
    shortcuts = (Shortcut("close-task", "K", "close", "Close the task: tick it in tasks.md"),)

    def refusal(self, item: Item) -> Refused | None:
        detail = TaskDetail.of(item)
        if refusal := super().refusal(item):
            return refusal
        if detail.state not in (State.APPROVED, State.RULED):
            return Refused("not-settled", f"{item.key.id} is {detail.state}; only an approved or ruled task closes")
        if not detail.standing.may_be_ticked:
            return Refused("not-accepted", f"no lead evaluation accepts {item.key.id} as it stands")
        if forged := detail.authorship.self_approved:
            return Refused(SELF_APPROVED, f"{item.key.id}: {forged[0].message}; decide on it yourself first")
        if detail.authorship.uncounted:
            return Refused("not-accepted", f"{item.key.id} was not decided in the cockpit, as only_own_decisions asks")
        if any(finding.code == OVERWRITTEN for finding in item.findings):
            return Refused(OVERWRITTEN, f"a decision on {item.key.id} was overwritten; put it back, or decide again")
        if detail.stale:
            return Refused(STALE, f"{item.key.id} changed after it was judged; accept the new content first")
        return None

    def facts(self, request: Request) -> Sequence[Fact]:
        state = Fact(label="state", text=request.item.state)
        return [state, *(Fact(label=f.severity, text=f.message, tone=Tone.ATTENTION) for f in _doubts(request.item))]

    def plan(self, request: Request) -> Plan:
        item = request.reread()
        if refusal := self.refusal(item):
            raise refusal
        return self.ticking(replace(request, item=item))

    def ticking(self, request: Request) -> Plan:
        item, detail = request.item, TaskDetail.of(request.item)
        documents = {each.path: each for each in _task_files(request, item.key.id.partition("/")[0])}
        lists = [read_task_list(document) for document in documents.values()]
        changes: dict[str, dict[tuple[int, int], str]] = {}
        for member in detail.members:
            if len(boxes := [box for each in lists for box in each.boxes_of(member)]) != 1:
                where = f"{listed(list(documents))} {'have' if lists[1:] else 'has'}"
                raise Refused("no-box", f"{where} {len(boxes) or 'no'} boxes for task {member}")
            line = documents[boxes[0].path].saved_lines[boxes[0].line - 1].rstrip("\r\n")
            changes.setdefault(boxes[0].path, {})[boxes[0].line, 1] = f"{ticked(line)}\n"
        return Plan(
            summary=f"{item.key.id}: closed",
            edits=tuple(documents[path].spliced(lines) for path, lines in changes.items()),
            notes=tuple(finding.message for finding in _doubts(item)),
            accepts=True,
        )


def _unbriefed(item: Item) -> list[Box]:
    assert isinstance(item.detail, ChangeDetail)
    return [row.box for row in item.detail.rows if row.box.id and not row.box.done and row.task is None]


class DraftBrief(Action):
    name = "draft-brief"
    title = "Draft a brief"
    help = "Draft the brief of an open task in tasks.md, with Base filled in."
    argument = "CHANGE"
    acts_on = (HARNESS, CHANGE)
    shortcuts = (Shortcut("draft-brief", "b", "brief", "Draft the brief of an open task, and open it in $EDITOR"),)
    fields = (FormField(name="task", label="Task", help="Its number in tasks.md."),)

    def refusal(self, item: Item) -> Refused | None:
        if item.archived or not _unbriefed(item):
            return Refused("nothing-to-brief", f"{item.key.id} has no open, numbered task without a brief")
        return None

    def facts(self, request: Request) -> Sequence[Fact]:
        return [Fact(label=box.id or "", text=box.text[:150]) for box in _unbriefed(request.item)[:8]]

    def defaults(self, request: Request) -> Mapping[str, str]:
        boxes, place = _unbriefed(request.item), request.place
        pointed_at = (box for box in boxes if place == Place(path=box.path, line=box.line))
        return {"task": next(pointed_at, boxes[0]).id or ""}

    def plan(self, request: Request) -> Plan:
        change, task = request.item.key.id, request.value("task")
        documents = _task_files(request, change)
        document = next((each for each in documents if read_task_list(each).boxes_of(task)), documents[0])
        path = f"{SDD}/{change}/{task}{BRIEF_SUFFIX}"
        if not (boxes := read_task_list(document).boxes_of(task)):
            raise BadInput(f"{document.path} has no task {task}")
        if task not in (box.id for box in _unbriefed(request.item)) or request.workspace.read(path):
            raise Refused("already-briefed", f"task {task} is done or has a brief")
        if (base := request.workspace.git().commit_id("HEAD")) is None:
            raise Refused("no-base", "the repository has no commit to be the Base")
        text = drafted_brief(change, boxes[0], uncoloured(document.text), base)
        scope = Place(path=path, line=text.split("\n").index(SCOPE_PLACEHOLDER) + 1)
        return Plan(summary=f"drafted {path}", edits=(Edit.creating(path, text),), then_edit=scope)
