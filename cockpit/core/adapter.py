"""What the cockpit asks of a harness: its journals, evidence, items, views, actions and commands."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Generic, TypeVar

from ...models.board import Item, Key
from ...models.burn import AgentLedger
from ...models.diff.change_set import ChangeSet, CommitRange
from ...models.errors import Refused
from ...models.log import LogEntry
from ...models.settings import DEFAULT_THRESHOLDS, Thresholds
from ..workspace.files import Files
from ..workspace.git import Git
from ..workspace.workspace import Workspace
from .action import Action

if TYPE_CHECKING:
    import click

    from ...models.claims.locator import Locator
    from ...models.track_record import Trial
    from ...widgets.sheet import View

Journals = TypeVar("Journals")
Evidence = TypeVar("Evidence")


@dataclass(frozen=True)
class EvidenceContext:
    """What `Adapter.gather` is given: the workspace, git, the action log and the agents' transcripts."""

    workspace: Workspace
    # None when git cannot answer, and `no_git` then says why.
    git: Git | None
    no_git: str
    log: Sequence[LogEntry]
    # Every harness's markers: what changes under them is bookkeeping, not code.
    journal_roots: Sequence[str]
    # None while the transcripts are still being read. An adapter is asked again when an agent edits another file.
    ledger: AgentLedger | None = None
    # Maps a path to the checkout of this repository that holds it.
    locator: "Locator | None" = None
    thresholds: Thresholds = field(default_factory=lambda: DEFAULT_THRESHOLDS)


@dataclass(frozen=True)
class ItemContext:
    """What `Adapter.items` is given: the root, the time, the agents' transcripts, settings and the action log."""

    root: str
    now: float
    # None while the transcripts are still being read.
    ledger: AgentLedger | None
    thresholds: Thresholds
    # The user's setting: a verdict that is only in a journal does not count.
    only_own_decisions: bool = False
    # The action log by item, as read when evidence was last gathered.
    log: Mapping[Key, Sequence[LogEntry]] = field(default_factory=dict)

    def is_recent(self, moment: float | None) -> bool:
        """Whether it lies within the user's `recent_days`."""
        return moment is not None and self.now - moment < self.thresholds.recent_days * 86400


class Adapter(ABC, Generic[Journals, Evidence]):
    """Reads one harness's journals and turns them into items. It holds no state: the core keeps each result.

    `read` and `gather` run on their own threads, so a journal write never waits behind git.
    Import views and commands inside their methods, so that each costs only when it is used.
    An adapter that also has a method `scene`, which returns a `Scene`, takes part in the demo.
    """

    @abstractmethod
    def read(self, files: Files, previous: Journals | None) -> Journals:
        """Reads the journals. Every folder that it asks `files` about is watched, even one that is not there yet."""

    def gather(self, journals: Journals, context: EvidenceContext) -> Evidence | None:
        """Compares the journals with git. Runs again when they, HEAD or the `code_folders` change."""
        return None

    def code_folders(self, evidence: Evidence) -> Iterable[str]:
        """Folders, relative to the root, in which an edit could alter the evidence."""
        return ()

    @abstractmethod
    def items(self, journals: Journals, evidence: Evidence | None, context: ItemContext) -> Iterable[Item]:
        """Turns the journals into the board's rows. Must be pure and quick.

        The evidence may be missing, or older than the journals: show that as "checking". The core queues an item that
        has an error finding or is over its ceiling, and never a finished one. It judges the claims of an item that has
        `work`.
        """

    def judged(self, item: Item) -> Item:
        """Lets the adapter adjust an item after the core has added `claims` and their findings. Pure and quick."""
        return item

    def views(self, item: Item) -> "Sequence[View]":
        """The detail pane's tabs, shown before the journals' tabs. With none, the item's state and findings show."""
        return ()

    def diff(self, item: Item) -> ChangeSet:
        """The marked files of the item's diff. Pure and quick. Raises `Refused`, with the reason, if there is none."""
        raise Refused("no-diff", f"a {item.key.kind} has no diff of its own")

    def commit_ranges(self, item: Item) -> Sequence[CommitRange]:
        """The item's commit ranges that have diffs. Pure and quick. If there is just one, it opens without asking."""
        return self.stretches(item)

    def range_diff(self, item: Item, name: str, workspace: Workspace) -> ChangeSet:
        """The diff of the commit range called `name`. May call git. Raises `Refused`."""
        return self.stretch_diff(item, name, workspace)

    def annotated(self, journals: Journals, subject: ChangeSet, text_of: Callable[[str], str | None]) -> ChangeSet:
        """Adds this harness's notes to the diff of any harness's item. `text_of` gives a changed file's new text."""
        return subject

    def checks_for(self, journals: Journals, paths: Sequence[str]) -> Sequence[str]:
        """Commands that test these changed files. They are offered beside any harness's Verify."""
        return ()

    def trials(self, items: Sequence[Item], workspace: Workspace) -> "Iterable[Trial]":
        """This harness's tasks for the workers' track record. `items` are all the items of the workspace."""
        return ()

    def actions(self) -> Sequence[Action]:
        """The harness's actions. Each gets its shortcuts on the screen, and a command."""
        return ()

    def commands(self) -> "Sequence[click.Command]":
        """The harness's own click commands. One named like an action replaces that action's generated command."""
        return ()

    # Earlier names. An adapter that defines these still has them called.

    def stretches(self, item: Item) -> Sequence[CommitRange]:
        return ()

    def stretch_diff(self, item: Item, name: str, workspace: Workspace) -> ChangeSet:
        raise Refused("no-diff", f"a {item.key.kind} has no ranges")


# Earlier names.
Inquiry, Moment = EvidenceContext, ItemContext
