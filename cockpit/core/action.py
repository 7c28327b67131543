"""An action: fields in, a plan out. One form and one command builder serve them all."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from harness_cockpit.cockpit.workspace.workspace import Workspace
from harness_cockpit.models.board import Item
from harness_cockpit.models.edits import Plan
from harness_cockpit.models.errors import BadInput, Refused
from harness_cockpit.models.forms import Fact, FormField
from harness_cockpit.models.runs import Run
from harness_cockpit.models.wording import listed


@dataclass(frozen=True)
class Shortcut:
    """One way to start an action from the screen. Without a key it is in the palette alone."""

    name: str
    key: str | None
    label: str
    help: str
    # Fields that the key has already answered.
    values: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Request:
    workspace: Workspace
    # Read afresh when the action began: this is what the lead is deciding on.
    item: Item
    who: str
    now: float
    # Reads the item again, for a plan that must know what has changed since.
    reread: Callable[[], Item]
    values: Mapping[str, str] = field(default_factory=dict)
    # The action's commands that the lead had run.
    runs: tuple[Run, ...] = ()

    def value(self, name: str) -> str:
        return self.values.get(name, "").strip()


class Action(ABC):
    # The command's name, and the name in the log.
    name: str
    # The form's title.
    title: str
    # The command's help.
    help: str
    # How the command line names an item: "CHANGE/TASK".
    argument: str
    # The (harness, kind) of the items that it acts on; None for every item.
    acts_on: tuple[str, str] | None
    shortcuts: tuple[Shortcut, ...]
    fields: tuple[FormField, ...] = ()
    # Whether `commands` can be other than empty, so that the command takes `--yes`.
    runs_commands: bool = False

    def concerns(self, item: Item) -> bool:
        return self.acts_on in (None, (item.key.harness, item.key.kind))

    def refusal(self, item: Item) -> Refused | None:
        """Why it cannot act on an item that it concerns, as far as the board shows."""
        return None

    def is_due(self, item: Item) -> bool:
        """Whether the footer offers it. A key that is not offered still works, unless there is a refusal."""
        return True

    def commands(self, item: Item) -> Sequence[str]:
        """Shell commands to run before the form. They come from the repository, so the lead is asked first."""
        return ()

    def facts(self, request: Request) -> Sequence[Fact]:
        """What the form shows above its fields. Raising `Refused` shows the refusal in their place."""
        return ()

    def form_fields(self, request: Request) -> Sequence[FormField]:
        """The fields that the form asks for this time."""
        return self.fields

    def defaults(self, request: Request) -> Mapping[str, str]:
        return {}

    @abstractmethod
    def plan(self, request: Request) -> Plan:
        """Reads the files as they are now and plans the edits; writes nothing. Raises `Refused`."""

    def start_folder(self, argument: str) -> Path:
        """Where the command line looks for the root."""
        return Path.cwd()

    def resolve(self, argument: str, items: Sequence[Item], workspace: Workspace) -> Item:
        """The item that a command's argument names: by its id, or by the id's last part when that is enough."""
        own = [item for item in items if self.concerns(item)]
        found = [item for item in own if item.key.id == argument]
        found = found or [item for item in own if item.key.id.rpartition("/")[2] == argument]
        if len(found) > 1:
            raise BadInput(f"{argument} is ambiguous: {listed([item.path for item in found])}")
        if not found:
            known = f"there is {listed([item.key.id for item in own], 5)}" if own else "there is none"
            raise BadInput(f"no {self.acts_on[1] if self.acts_on else 'item'} {argument} in {workspace.root}; {known}")
        return found[0]
