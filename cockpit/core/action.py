"""Defines `Action`, which turns a form's fields into a `Plan`. The form and the command are built from it."""

import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from ...models.board import Item
from ...models.diff.comments import Comment
from ...models.edits import Plan
from ...models.errors import BadInput, Refused
from ...models.findings import Place
from ...models.forms import Fact, FormField
from ...models.log import LogEntry, signature
from ...models.overwritten import Lost
from ...models.runs import Run
from ...models.wording import listed
from ..workspace.review_notes import ReviewNotes
from ..workspace.workspace import Workspace


@dataclass(frozen=True)
class Shortcut:
    """A key and palette entry that starts an action from the screen. With no key it is only in the palette."""

    name: str
    key: str | None
    label: str
    help: str
    # Field values that this shortcut fills in.
    values: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Request:
    """What an `Action` is given: the workspace, the item, who is deciding, and the form's values."""

    workspace: Workspace
    # Read afresh when the action began: this is what the lead is deciding on.
    item: Item
    name: str
    now: float
    # Reads the item again, for a plan that must know what has changed since.
    reread: Callable[[], Item]
    values: Mapping[str, str] = field(default_factory=dict)
    # The results of the action's `commands`, if the lead ran them.
    runs: tuple[Run, ...] = ()
    # Where the lead's cursor was.
    place: Place | None = None
    # The names of the other people who have the repository open.
    present: tuple[str, ...] = ()
    # The item's log when the action began. A decision logged since then makes this action fail.
    known: frozenset[LogEntry] = frozenset()
    # Reads all the items of its repository.
    neighbours: Callable[[], Sequence[Item]] = tuple

    @property
    def who(self) -> str:
        """The signature to write in the journal: who decides, and who else was present."""
        return signature(self.name, self.present)

    def comments(self) -> list[Comment]:
        """Everyone's comments on the item's diff, ready to be quoted in the decision."""
        return [each.quoted_by(self.name) for each in ReviewNotes(self.workspace.store, self.item.key).comments()]

    def value(self, name: str) -> str:
        """A field's value without surrounding space; empty if it was not given."""
        return self.values.get(name, "").strip()


class SignedPlan(Plan):
    """A plan plus the request's `present` and `known`, so that the log and the journal name the same people."""

    present: tuple[str, ...]
    known: frozenset[LogEntry]


class Action:
    """Something the lead can do to an item, by key or by command. Subclasses set the attributes and define `plan`."""

    # The command's name, and the name in the log. Two words make it one of a family: `loop stop`.
    name: str
    family_help: str = ""
    # The form's title.
    title: str
    # The command's help.
    help: str
    # How the command line names an item: "CHANGE/TASK". In square brackets, it may be left out.
    argument: str
    # The (harness, kind) of the items that it acts on; None for every item.
    acts_on: tuple[str, str] | None
    shortcuts: tuple[Shortcut, ...]
    fields: tuple[FormField, ...] = ()
    # Whether `commands` can be other than empty, so that the command takes `--yes`.
    runs_commands: bool = False
    # False for an action that is only its commands: it has no form and no plan.
    writes: bool = True
    # Whether the text that the action writes includes `Request.comments`.
    carries_comments: bool = False

    def concerns(self, item: Item) -> bool:
        return self.acts_on in (None, (item.key.harness, item.key.kind))

    def refusal(self, item: Item) -> Refused | None:
        """Why the action cannot run on this item, judged from the item alone; None if it can."""
        return None

    def is_due(self, item: Item) -> bool:
        """Whether the footer shows the action's key. A hidden key still works, unless there is a refusal."""
        return True

    def commands(self, item: Item) -> Sequence[str]:
        """Shell commands to run before the form. They come from the repository, so the lead is asked first."""
        return ()

    def note_runs(self, request: Request) -> None:
        """Called as soon as the commands have run, whatever the lead then decides."""

    def facts(self, request: Request) -> Sequence[Fact]:
        """What the form shows above its fields. Raising `Refused` shows the refusal in their place."""
        return ()

    def form_fields(self, request: Request) -> Sequence[FormField]:
        """The fields that the form asks for this time."""
        return self.fields

    def defaults(self, request: Request) -> Mapping[str, str]:
        """The values that the form's fields start with."""
        return {}

    def plan(self, request: Request) -> Plan:
        """Reads the files as they are now and plans the edits; writes nothing. Raises `Refused`."""
        raise NotImplementedError

    def steps(self, request: Request) -> Iterator[tuple[str, Plan]]:
        """For an `accept` or a `return` that is several actions: each one's name, and its plan.

        `request.workspace` reads the files as the steps before would leave them.
        """
        yield self.name, self.plan(request)

    def misses(self, lost: Lost, item: Item) -> bool:
        """Whether to report an error when this action's text is gone from a file: true for decisions, not drafts."""
        return False

    def start_folder(self, argument: str) -> Path:
        """Where the command line looks for the root."""
        return Path.cwd()

    def resolve(self, argument: str, items: Sequence[Item], workspace: Workspace) -> Item:
        """The item that the command's argument names. `items` are those that the command can act on."""
        return item_named(argument, items, workspace, self.acts_on[1] if self.acts_on else "item")


def item_named(name: str, items: Sequence[Item], workspace: Workspace, noun: str = "item") -> Item:
    """Finds an item by its id, or by the id's last part. An empty name means the only item. Raises `BadInput`."""
    found = [item for item in items if name in (item.key.id, "")]
    found = found or [item for item in items if item.key.id.rpartition("/")[2] == name]
    found = found or [item for item in items if item.key.kind == "session" and item.key.id.startswith(name)]
    if len(found) > 1:
        problem = f"{name} is ambiguous" if name else f"name the {noun}"
        paths = (os.path.relpath(Path(item.key.root, item.path), workspace.root) for item in found)
        names = [item.key.id if item.key.kind == "session" else path for item, path in zip(found, paths, strict=True)]
        raise BadInput(f"{problem}: {listed(names)}")
    if not found:
        known = f"there is {listed([item.key.id for item in items], 5)}" if items else "there is none"
        raise BadInput(f"no {noun} {name}".strip() + f" in {workspace.root}; {known}")
    return found[0]
