"""One repository: the root that was opened, its other worktrees, and the transcripts that they share."""

import os
import threading
from collections import defaultdict
from collections.abc import Callable, Collection, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any
from weakref import WeakKeyDictionary

from ....models.board import Item, Key
from ....models.burn import AgentLedger
from ....models.dismissals import Dismissals
from ....models.hooks.signals import Message
from ....models.memo import Memo
from ...workspace.files import Files
from ...workspace.git import GitError
from ...workspace.store import StoreError
from ...workspace.worktrees import inherited_blobs, main_of, other_worktrees
from .burn_memory import BurnMemory
from .reader import Reader, unclaimed

if TYPE_CHECKING:
    from ....models.claims.locator import Locator
    from ..verifying.repository import Repository
    from .claims import Claims
    from .reviews import Reviews


def _without_strays(item: Item) -> Item:
    work = item.work
    return item.model_copy(update={"work": work._replace(unexplained=())}) if work and work.unexplained else item


class Checkouts:
    """The readers of one repository's checkouts. Each `read_` method may run on its own thread."""

    def __init__(self, first: Reader) -> None:
        self.first, self.wanted = first, first.summaries.wanted
        self.linked: Sequence[Reader] = ()
        self.ledger: AgentLedger | None = None
        # The progress of the first reading of the transcripts, from 0 to 1.
        self.scanned: float | None = None
        self.worktree_folders: frozenset[Path] = frozenset()
        self.transcript_folders: frozenset[Path] = frozenset()
        self._files, self._listing = Files(first.workspace.root), threading.Lock()
        self._markers = [marker for harness in first.harnesses for marker in harness.markers]
        # For each linked worktree, its journals' blob ids where it branched off. A missing reader is not yet read.
        self._inherited: dict[Reader, Mapping[str, str]] = {}
        self._not_from_git = WeakKeyDictionary[Reader, Memo]()
        self._tail: Any = None
        self._hooks: Any = None
        # The latest message about each item, by its key without the root. One that still waits comes first.
        self._messages: Mapping[tuple[str, ...], Message] = {}
        self._has_hooks = False
        # A worktree that has gone stays here, since its transcripts are still this repository's.
        self._homes: frozenset[Path] = frozenset()
        # The branch of each worktree that was removed after a verdict. None until the transcripts are first read.
        self._removed: Mapping[str, str] | None = None
        self._burn_memory = BurnMemory(first.workspace.store)
        # None until the transcripts are read and there is something to judge, so the first frame does not load it.
        self.claims: Claims | None = None
        self.reviews: Reviews | None = None
        self._locator, self._repository = Memo(), Memo()
        self.dismissals = Dismissals()
        # Which agent has edited which file, and the value of that when each checkout was last checked against git.
        self.edited: frozenset[tuple[str, str]] = frozenset()
        self._checked_with = WeakKeyDictionary[Reader, frozenset[tuple[str, str]]]()

    @property
    def readers(self) -> list[Reader]:
        return [self.first, *self.linked]

    def read_worktrees(self) -> None:
        with self._listing:
            with self._files.reading():
                # A harness may keep a checkout of its own among its journals.
                own = [self.first.workspace.root / marker for marker in self._markers]
                roots = [root for root in other_worktrees(self._files) if not any(map(root.is_relative_to, own))]
            known = {reader.workspace.root: reader for reader in self.linked}
            if self._removed is not None and known.keys() != set(roots):
                self._read_removed()
            self.linked = [known.get(root) or self.first.beside(root, self.wanted) for root in roots]
            self._inherited = {
                reader: blobs for reader, blobs in self._inherited.copy().items() if reader in self.linked
            }
            self.worktree_folders = self._files.touched

    def _read_removed(self) -> None:
        from .removed_worktrees import removed_worktrees  # not needed for the first frame

        self._removed = removed_worktrees(self.first.workspace)

    def read_evidence(self, reader: Reader) -> None:
        """Checks one checkout against git. A worktree with no journal of its own needs only a few git calls."""
        edited = self.edited
        self._read_evidence(reader)
        with suppress(StoreError):  # the board says that the store is out of order
            # By repository, so that a dismissal outlasts the worktree in which it was made.
            self.dismissals = Dismissals(reader.workspace.store.log_of_repository(self.repository.name))
        self._checked_with[reader] = edited

    @property
    def settled(self) -> bool:
        """Whether git and the claims have caught up with the journals and the transcripts."""
        current = all(each.settled and self._checked_with.get(each) == self.edited for each in self.readers)
        return current and self.ledger is not None and not self.pending

    @property
    def pending(self) -> bool:
        """Whether git has still to be asked about the claims, or about the lead's runs and verdicts."""
        return any(each and each.pending for each in (self.claims, self.reviews))

    def _read_evidence(self, reader: Reader) -> None:
        if reader is not self.first:
            blobs: Mapping[str, str] = {}
            with suppress(GitError):
                if reader.blobs or reader.summaries.in_use:
                    blobs = inherited_blobs(reader.workspace.git(), self.first.workspace.git(), reader.journal_roots)
            self._inherited[reader] = blobs
            if not self._own_paths(reader):
                reader.skip_evidence()
                return
        reader.read_evidence(self.ledger, self.locator)

    @property
    def locator(self) -> "Locator":
        from ....models.claims.locator import Locator

        readers = self.readers
        roots = [str(reader.workspace.root) for reader in readers]
        journals = sorted({path for reader in readers for path in reader.journal_roots})
        removed = self._removed
        return self._locator.of(
            (roots, journals, removed), lambda: Locator(roots, main_of(roots), journals, os.path.realpath, removed)
        )

    @property
    def repository(self) -> "Repository":
        from ..verifying.repository import Repository

        locator, workspaces = self.locator, [reader.workspace for reader in self.readers]
        return self._repository.of(locator, lambda: Repository(workspaces, locator.journals, self.first.settings))

    def read_claims(self, now: float, also: Collection[Key] = ()) -> None:
        self.items(now, also)
        if self.claims:
            self.first.guarded("check the claims", self.claims.read)
        # The first reading finds the verdicts, which name further places to look at.
        for _ in range(2 if self.reviews else 0):
            self.read_reviews()
            self.items(now, also)
            if not self.pending:
                break

    def read_reviews(self) -> None:
        if self.reviews:
            looks = self.claims.looks if self.claims else {}
            self.first.guarded("read your runs and verdicts", self.reviews.read, self.repository, looks)
            if not self.wanted.everything:
                self.wanted.add(self.first.guarded("find unlanded work", self.reviews.in_play, self.repository) or ())

    def read_transcripts(
        self, stop: threading.Event | None = None, progress: Callable[[float], None] | None = None
    ) -> None:
        from ...workspace.transcripts.tail import TranscriptTail  # not needed for the first frame

        workspace = self.first.workspace
        if self._removed is None:
            self._read_removed()
        roots = (*(reader.workspace.root for reader in self.linked), *map(Path, self._removed or ()))
        outside = {root for root in roots if not root.is_relative_to(workspace.root)}
        if self._tail is None or not outside <= self._homes:
            self._homes |= outside
            self._tail = TranscriptTail(workspace.locations, workspace.root, self._homes)
        ledger: AgentLedger = (
            self.first.guarded("read the transcripts", self._tail.read, stop, progress) or AgentLedger()
        )
        ledger = self._burn_memory.completed(ledger).with_quiet_after(60 * self.first.thresholds.quiet_minutes)
        ledger = self._with_signals(ledger)
        self.first.note_limit("transcripts", None if ledger.found else "no transcripts: token use is unknown")
        agents = (*ledger.sessions, *ledger.dispatches)
        edited = frozenset((agent.id, edit.path) for agent in agents for edit in agent.activity.edits)
        self.ledger, self.edited, self.transcript_folders = (
            ledger,
            edited,
            frozenset((*self._tail.folders(), *self._hooks.folders)),
        )

    def _with_signals(self, ledger: AgentLedger) -> AgentLedger:
        """Adds what each agent's hooks have recorded, and reads the lead's messages."""
        from ...workspace.hook_signals import HookSignals

        self._hooks = self._hooks or HookSignals(self.first.workspace.locations.state)
        signals = self._hooks.read(each.id for each in (*ledger.sessions, *ledger.dispatches))
        self._messages = {
            each.item: each for each in sorted(self._hooks.messages(), key=lambda m: (not m.delivered, m.at))
        }
        update = {
            name: tuple(
                a.model_copy(update={"signals": signals[a.id]}) if a.id in signals else a for a in getattr(ledger, name)
            )
            for name in (("sessions", "dispatches") if signals else ())
        }
        self._has_hooks = bool(signals or self._messages)
        return ledger.model_copy(update=update) if update else ledger

    def read_journals(self, reader: Reader, trusted_for: float = 0.0) -> None:
        """For a command or an action. Summarised files are checked, unless they were within `trusted_for` seconds."""
        reader.read_journals()
        if reader.summaries.check(trusted_for):
            reader.read_journals(())

    def read_wanted(self, now: float, also: Collection[Key] = ()) -> None:
        """Reads the summarised work that has turned out to be wanted."""
        while outdated := [reader for reader in self.readers if reader.summaries.outdated]:
            for reader in outdated:
                reader.read_journals(())
            for reader in outdated:
                self.read_evidence(reader)
            self.read_claims(now, also)

    def read_all(self, now: float, *, transcripts: bool = True, trusted_for: float = 0.0) -> None:
        self.read_worktrees()
        if transcripts:
            self.read_transcripts()
        for reader in self.readers:
            self.read_journals(reader, trusted_for)
        for reader in self.readers:
            self.read_evidence(reader)
        if transcripts:
            self.read_claims(now)
            self.read_wanted(now)

    def _is_inherited(self, reader: Reader, path: str) -> bool:
        """Whether a worktree's journal is unchanged since it branched off, or the same as in an earlier checkout."""
        readers, blob = self.readers, reader.blob_of(path) or ""
        earlier = readers[: readers.index(reader)] if reader in readers else readers
        return blob == self._inherited.get(reader, {}).get(path) or any(blob == each.blob_of(path) for each in earlier)

    def _own_paths(self, reader: Reader) -> set[str]:
        """A worktree's journals that it did not inherit. Those that are summarised are then wanted."""
        if (given := self._inherited.get(reader)) is None:
            return set()
        blobs, memo = reader.summaries.blobs, self._not_from_git.setdefault(reader, Memo())
        summarised = memo.of((blobs, given), lambda: [path for path in blobs if blobs[path] != given.get(path)])
        if own := [path for path in summarised if not self._is_inherited(reader, path)]:
            reader.summaries.want_files(own)
        return {path for path in reader.blobs if not self._is_inherited(reader, path)}

    def _own_items(self, reader: Reader, now: float, ledger: AgentLedger | None) -> list[Item]:
        own_paths = self._own_paths(reader)
        items = reader.items(now, ledger) if own_paths else []
        own = [item for item in items if any(journal.path in own_paths for journal in item.journals)]
        shown = {item.key[1:] for item in (self.first.items(now) if own else ()) if item.shows_copies}
        own = [item for item in own if item.key[1:] not in shown]
        self.wanted.add(item.key for item in own)  # to be compared with the other checkouts' copies
        keys = {*(item.key for item in own), *(item.parent for item in own)}
        return [item for item in items if item.key in keys]

    def _harness_items(self, now: float) -> list[Item]:
        """The items of all checkouts.

        Where two have a task, its burn goes to the linked one, where the work was done.
        """
        linked, ledger = list[Item](), self.ledger
        for reader in self.linked:
            own = self._own_items(reader, now, ledger)
            linked, ledger = linked + own, unclaimed(ledger, own)
        first = self.first.items(now, ledger)
        return self._not_carried_on([*first, *linked]) if linked else first

    def _not_carried_on(self, items: list[Item]) -> list[Item]:
        """Drops an item whose journals another checkout has extended, unless this copy has changes of its own."""
        readers, copies = {str(each.workspace.root): each for each in self.readers}, defaultdict(list)
        for item in items:
            copies[item.key[1:]].append(item)

        def holds_all_of(copy: Item, item: Item) -> bool:
            ours, theirs = readers[item.key.root], readers[copy.key.root]
            given = self._inherited.get(theirs, {})
            return all(
                ours.blobs.get(path, "")
                in (theirs.blobs.get(path), theirs.blobs.get(f"{item.key.root}/{path}"), given.get(path))
                for path in (journal.path for journal in item.journals)
            )

        def is_behind(item: Item) -> bool:
            others = (copy for copy in copies[item.key[1:]] if copy is not item)
            return any(holds_all_of(copy, item) and not holds_all_of(item, copy) for copy in others)

        return [item for item in items if not (item.parent and is_behind(item))]

    def _judged(self, items: list[Item], ledger: AgentLedger, now: float, also: Collection[Key]) -> list[Item]:
        if self.claims is None and not (ledger.sessions or any(i.work and not i.work.is_empty for i in items)):
            return self._reviewed(items) if items else items
        from .claims import Claims

        first = self.first
        self.claims = self.claims or Claims(first.workspace.locations.state, first.thresholds.recent_days)
        if self.edited and not self._checked_with.get(first):  # git was asked before any agent's edits were known
            items = [_without_strays(item) for item in items]
        judged = self._reviewed(self.claims.judged(items, ledger, self.locator, now, also, self.dismissals))
        return [next(h for h in first.harnesses if h.owns(i.key)).adapter.judged(i) if i.claims else i for i in judged]

    def _reviewed(self, items: list[Item]) -> list[Item]:
        from ....models.hooks.items import with_hooks
        from .reviews import Reviews

        self.reviews = self.reviews or Reviews()
        items = self.reviews.reviewed(items, self.repository)
        return with_hooks(items, self._messages) if self._has_hooks else items

    def items(self, now: float, also: Collection[Key] = ()) -> dict[Reader, list[Item]]:
        """The judged and ranked items of each checkout. `also` names old items whose claims are judged too."""
        readers, ledger, items = self.readers, self.ledger, self._harness_items(now)
        if ledger is not None:
            items = self.first.guarded("judge the claims", self._judged, items, ledger, now, also) or items
        if (dismissals := self.dismissals).entries:
            items = [dismissals.on_item(item) for item in items]
        self.wanted.add(i.key for i in items if i.summary and (i.summary.due or i.claims or not i.finished))
        if len(readers) == 1:
            return {self.first: self.first.ranked(items, now)}
        return {r: r.ranked([i for i in items if i.key.root == str(r.workspace.root)], now) for r in readers}
