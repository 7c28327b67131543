"""The lead's ruling, appended to the ledger in the ledger's own form."""

from collections.abc import Mapping, Sequence

from ....models.rounds import review_facts, ruling_fields
from ....models.superpowers.items import HARNESS, TASK, TaskDetail
from ....models.superpowers.ledger import read_ledger
from ....models.superpowers.rulings import PARKED, ruling_line
from ....models.superpowers.task import State, Task
from ...api import (
    Action,
    Document,
    Edit,
    Fact,
    FormField,
    Item,
    Lost,
    Markdown,
    Plan,
    Refused,
    Request,
    Shortcut,
    Tone,
    appending,
    stamp,
)
from . import OLD_SDD

_DUE = (State.NEEDS_RULING, State.BLOCKED)


def _ledger(request: Request, task: Task) -> Document:
    if (ledger := request.workspace.read(task.ledger_path)) is None:
        raise Refused("no-ledger", f"there is no {task.ledger_path} to write in")
    return ledger


def _with_line(ledger: Document, line: str) -> Edit:
    """The edit that appends a ledger line: directly under the last entry, or after a blank line otherwise."""
    page = Markdown(ledger.text, loose=True)
    if page.lines and page.lines[-1].startswith("Task ") and not page.unclosed_fence:
        return ledger.spliced({(page.end, 0): f"{line}\n"})
    return appending(ledger, f"{line}\n")


class Rule(Action):
    name = "rule"
    title = "Controller ruling"
    help = "Append a ruling to the ledger."
    argument = "PLAN/TASK"
    acts_on = (HARNESS, TASK)
    shortcuts = (Shortcut("rule-in-ledger", "C", "ruling", "Write the controller ruling"),)
    fields = (
        *ruling_fields("The finding that is still open, or the blocker."),
        FormField(name="outcome", label="Outcome", help=f"Optional. “{PARKED}” parks the finding.", required=False),
    )

    def refusal(self, item: Item) -> Refused | None:
        if TaskDetail.of(item).task.ledger_path.startswith(OLD_SDD):
            return Refused("outside-repository", "this ledger is in git's own folder, where the cockpit never writes")
        return None

    def is_due(self, item: Item) -> bool:
        return TaskDetail.of(item).task.state in _DUE

    def misses(self, lost: Lost, item: Item) -> bool:
        return True

    def facts(self, request: Request) -> Sequence[Fact]:
        task = TaskDetail.of(request.item).task
        _ledger(request, task)  # refuses if there is none
        if task.state is State.BLOCKED:
            return [Fact(label="blocked", text=task.blocker, tone=Tone.ATTENTION)]
        return review_facts(task.review)

    def defaults(self, request: Request) -> Mapping[str, str]:
        task = TaskDetail.of(request.item).task
        last = task.review.last_round
        listed = "\n".join(map(str, task.review.open_findings))
        return {"finding": task.blocker if task.state is State.BLOCKED else (last and last.note) or listed}

    def plan(self, request: Request) -> Plan:
        task = TaskDetail.of(request.reread()).task
        values = {field.name: request.value(field.name) for field in self.fields}
        line = task.prefix + ruling_line(task.number, **values, decided_by=stamp(request.who, request.now))
        ledger = _ledger(request, task)
        edit = _with_line(ledger, line)
        written = read_ledger(Document.decode(ledger.path, edit.after or b"")).entries
        if written and written[-1].feature != task.feature:
            raise Refused("other-feature", "a line at the end of this ledger would be read as another feature's")
        notes = [f"the task is {task.state.replace('-', ' ')}, so no ruling is due"] * (task.state not in _DUE)
        return Plan(
            summary=f"{request.item.key.id}: ruled {values['outcome']}".strip(),
            edits=(edit,),
            notes=(*notes, "a controller reads the ledger when it resumes; tell one that is running"),
            record=line,
        )
