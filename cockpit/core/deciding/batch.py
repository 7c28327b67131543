"""Accepts or returns many pieces of work in one step, which one undo takes back."""

import secrets
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from ....models.board import Item, Key
from ....models.document import Document
from ....models.edits import Edit, Plan
from ....models.errors import BadInput, Refused
from ....models.log import ACCEPT, BATCH
from ....models.wording import counted
from ...workspace.files import read_bytes
from ...workspace.workspace import Workspace
from ..action import SignedPlan
from ..backend import Backend


class PlannedWorkspace(Workspace):
    """Reads each file as the steps planned so far would leave it, since many tasks share one list."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace.root, workspace.locations)
        self.planned: dict[str, bytes | None] = {}

    def bytes_of(self, path: str) -> bytes | None:
        return self.planned[path] if path in self.planned else read_bytes(self.root, path)

    def read(self, path: str) -> Document | None:
        return Document.decode(path, raw) if (raw := self.planned.get(path)) is not None else super().read(path)

    def require(self, path: str) -> Document:
        return Document.decode(path, raw) if (raw := self.planned.get(path)) is not None else super().require(path)


class BatchStep(NamedTuple):
    key: Key
    # Its name in the log.
    action: str
    plan: Plan


@dataclass
class Batch:
    # What it does to each: "accepted".
    word: str
    steps: list[BatchStep] = field(default_factory=list)
    # The items that it acts on, and those that were refused.
    items: list[Item] = field(default_factory=list)
    refused: list[tuple[Item, Refused]] = field(default_factory=list)

    @property
    def summary(self) -> str:
        return f"{self.word} {counted(len(self.items), 'piece')} of work"

    def edits(self, home: str) -> list[Edit]:
        """One for each file. A path in a checkout other than `home` is given in full."""
        whole: dict[str, Edit] = {}
        for step in self.steps:
            for edit in step.plan.edits:
                path = edit.path if step.key.root == home or edit.path[0] == "/" else f"{step.key.root}/{edit.path}"
                whole[path] = Edit(path=path, before=whole.get(path, edit).before, after=edit.after)
        return list(whole.values())

    def is_same_as(self, other: "Batch") -> bool:
        """Whether it writes the same, about work in the same state."""
        mine, theirs = (
            [(s.key, s.plan.edits, s.plan.fields, s.plan.record) for s in each.steps] for each in (self, other)
        )
        return mine == theirs

    def notes_on(self, key: Key) -> list[str]:
        return list(dict.fromkeys(note for step in self.steps if step.key == key for note in step.plan.notes))


def _steps(
    backend: Backend, verdict: str, item: Item, values: Mapping[str, str], workspace: PlannedWorkspace, now: float
) -> Iterable[BatchStep]:
    action, runs = backend.action_named(verdict, item), item.review.verification.runs if item.review else ()
    request = replace(backend.begin(action, item), values=values, runs=runs, now=now)
    request = replace(request, workspace=workspace, reread=lambda: item)
    for name, plan in action.steps(request):
        yield BatchStep(item.key, name, backend.signed(plan, request))


def plan_batch(backend: Backend, verdict: str, items: Sequence[Item], values: Mapping[str, str], now: float) -> Batch:
    """`verdict` is ACCEPT or RETURN. The items must have just been read. It writes nothing."""
    batch, workspaces = Batch("accepted" if verdict == ACCEPT else "returned"), dict[str, PlannedWorkspace]()
    for item in items:
        workspace = workspaces.setdefault(item.key.root, PlannedWorkspace(backend.reader_of(item.key).workspace))
        before, steps = dict(workspace.planned), []
        try:
            for step in _steps(backend, verdict, item, values, workspace, now):
                steps.append(step)
                workspace.planned |= {edit.path: edit.after for edit in step.plan.edits}
        except (Refused, BadInput) as problem:
            workspace.planned = before
            batch.refused.append(
                (item, problem if isinstance(problem, Refused) else Refused("unreadable", str(problem)))
            )
        else:
            batch.steps += steps
            batch.items.append(item)
    return batch


def carry_out_batch(backend: Backend, steps: Sequence[BatchStep]) -> None:
    """Raises `Refused`, which says how many items were done by then."""
    name, begun = secrets.token_hex(8), set[Key]()
    for key, action, plan in steps:
        update: dict[str, object] = {"fields": {**plan.fields, BATCH: name}}
        if key in begun and isinstance(plan, SignedPlan):  # its own earlier step is no rival decision
            update["known"] = backend.known(key)
        try:
            backend.carry_out(key, action, plan.model_copy(update=update))
        except (Refused, BadInput) as problem:
            if not begun:
                raise
            done = f"{counted(len(begun), 'item')} had been written by then; undo takes that back"
            raise Refused(
                "stopped", f"{key.id}: {str(problem).removesuffix('; nothing was written')}; {done}"
            ) from None
        begun.add(key)
