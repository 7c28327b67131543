"""Reads one root. Journals and git evidence are read and cached separately."""

import math
import os
import threading
from collections.abc import Callable, Collection, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from ....models.board import Item, Key, Snooze
from ....models.burn import AgentLedger
from ....models.log import LogEntry, by_item
from ....models.other_formats import OTHER_FORMATS
from ....models.settings import Settings
from ....models.triage import snoozed, triaged
from ....models.wording import digest, one_line
from ...workspace.files import Files
from ...workspace.git import GitError
from ...workspace.store import StoreError
from ...workspace.summaries import Summaries, Wanted
from ...workspace.workspace import Workspace
from ..adapter import EvidenceContext, ItemContext
from ..harness import Harness
from ..repairs.interrupted import interrupted_entries, interruption_finding
from ..repairs.overwritten import Overwritten
from .snoozes import snoozes_in

if TYPE_CHECKING:
    from ....models.claims.locator import Locator

T = TypeVar("T")
_MOST_OTHER_JOURNALS = 500
_FAULT = "the cockpit failed to"


class Reader:
    """Holds one root's journals and evidence. Each `read_` method may run on its own thread."""

    def __init__(
        self, workspace: Workspace, harnesses: Sequence[Harness], settings: Settings, wanted: Wanted | None = None
    ) -> None:
        """Without `wanted`, finished work is always read, and no summary of it is kept."""
        self.workspace = workspace
        self.harnesses = harnesses
        self.settings, self.thresholds = settings, settings.thresholds
        self.branch: str | None = None
        self.interrupted: Sequence[LogEntry] = ()
        self.journal_folders: frozenset[Path] = frozenset()
        self.code_folders: frozenset[Path] = frozenset()
        file = workspace.locations.cache / "summaries" / digest(str(workspace.root))
        self.summaries = Summaries(workspace.root, file, wanted or Wanted())
        self._files = Files(workspace.root, workspace.kept, self.summaries if wanted else None)
        self._journals: dict[Harness, object] = {}
        self._evidence: dict[Harness, object] = {}
        self._decided: Mapping[Key, Sequence[LogEntry]] = {}
        # The formats that are here and that no harness reads: whose each is, and its path.
        self._other_formats: Mapping[str, str] = {}
        self._overwritten = Overwritten(workspace, harnesses)
        self._snoozes: Mapping[tuple[str, ...], Snooze] = {}
        # The journals that the evidence was gathered for.
        self._checked: object = None
        self._last_ranked: tuple[Sequence[Item], Sequence[Item]] = ((), ())
        self._limits: dict[str, str | None] = {}
        self._journal_lock, self._evidence_lock = threading.Lock(), threading.Lock()

    def beside(self, root: Path, wanted: Wanted | None = None) -> "Reader":
        """A reader of another root, for the same user."""
        return Reader(Workspace(root, self.workspace.locations), self.harnesses, self.settings, wanted)

    @property
    def limits_by_topic(self) -> dict[str, str]:
        return {topic: limit for topic, limit in sorted(self._limits.copy().items()) if limit}

    @property
    def limits(self) -> tuple[str, ...]:
        """What cannot be read or checked here, and why."""
        return tuple(self.limits_by_topic.values())

    @property
    def faulty(self) -> bool:
        """Whether something that should have been read or checked was not."""
        return bool(self._files.problems) or any(limit.startswith(_FAULT) for limit in self.limits)

    @property
    def blobs(self) -> Mapping[str, str]:
        """The blob id of each journal that was read."""
        return self._files.blobs

    def blob_of(self, path: str) -> str | None:
        """The blob id of a journal, read or summarised."""
        return self.blobs[path] if path in self.blobs else self.summaries.blobs.get(path)

    @property
    def settled(self) -> bool:
        return self._checked is self._journals and not self.summaries.outdated

    def skip_evidence(self) -> None:
        """Reads only the branch, log and snoozes, which the root's sessions need, and gathers no evidence."""
        self._evidence_context(None, None)
        self._checked = self._journals

    @property
    def journal_roots(self) -> list[str]:
        """The markers, and any journal that lies elsewhere in the root, such as a plan."""
        markers = [marker for harness, _ in self.in_use() for marker in harness.markers]
        inside = tuple(f"{marker}/" for marker in markers)
        others = (path for path in self.blobs if not path.startswith(("/", "../", *inside)))
        return [*markers, *sorted(others)[:_MOST_OTHER_JOURNALS]]

    def unread(self, items: Sequence[Item]) -> tuple[str, ...]:
        """What is here and gave no item. An empty folder of a known harness is named only on an empty board."""
        found = [
            f"{path} holds {whose}'s files, which the cockpit cannot read"
            for whose, path in self._other_formats.items()
        ]
        signs = () if items else dict.fromkeys(sign for harness in self.harnesses for sign in harness.signs)
        empty = [sign for sign in signs if os.path.lexists(self.workspace.root / sign)]
        return (*sorted(found), *(f"{sign} is here, with no work in it that the cockpit reads" for sign in empty))

    def note_limit(self, topic: str, limit: str | None) -> None:
        self._limits[topic] = limit

    @property
    def share_read(self) -> float | None:
        return self._files.share_read

    def read_journals(self, changed_in: Collection[Path] | None = None, allowance: float = math.inf) -> bool:
        """Reads the journals, and returns whether anything changed. The arguments are those of `Files.reading`."""
        with self._journal_lock:
            with self._files.reading(changed_in, allowance):
                journals = {
                    harness: self.guarded(f"read {harness.label}", self._read, harness) for harness in self.harnesses
                }
                read = {marker for harness in self.harnesses for marker in harness.markers}
                others = (path for path in reversed(OTHER_FORMATS) if path not in read and self._files.exists(path))
                before, self._other_formats = self._other_formats, {OTHER_FORMATS[path]: path for path in others}
            gone = not self.workspace.root.is_dir()
            self._limits["root"] = f"{self.workspace.root} is gone" if gone else None
            self._limits["folders"] = "; ".join(map(str, self._files.problems))
            self.journal_folders = self._files.touched
            # Equal journals are kept, and with them whatever an adapter has worked out and cached on them.
            changed = {each: new for each, new in journals.items() if new != self._journals.get(each)}
            self._journals = self._journals | changed if changed else self._journals
            return bool(changed) or before != self._other_formats

    def _read(self, harness: Harness) -> object:
        used = harness.is_used(self._files)
        return harness.adapter.read(self._files, self._journals.get(harness)) if used else None

    def in_use(self) -> list[tuple[Harness, object]]:
        journals = self._journals
        return [(harness, journals[harness]) for harness in self.harnesses if journals.get(harness) is not None]

    def read_evidence(self, ledger: AgentLedger | None = None, locator: "Locator | None" = None) -> None:
        with self._evidence_lock:
            checking = self._journals
            context, folders = self._evidence_context(ledger, locator), {self.workspace.root}
            evidence = {}
            for harness, journals in self.in_use():
                adapter = harness.adapter
                found = evidence[harness] = self.guarded(f"check {harness.label}", adapter.gather, journals, context)
                folders.update(self.workspace.root / each for each in (adapter.code_folders(found) if found else ()))
            if context.git:
                folders.update(self.guarded("find HEAD", context.git.head_folders) or ())
            self._evidence, self.code_folders, self._checked = evidence, frozenset(folders), checking

    def _evidence_context(self, ledger: AgentLedger | None, locator: "Locator | None") -> EvidenceContext:
        try:
            log = self.workspace.store.log()
            self.interrupted = interrupted_entries(self.workspace, log)
            self.summaries.wanted.add(entry.key for entry in self.interrupted)
            self._decided = by_item(log)
            self._snoozes = snoozes_in(self.workspace.store)
            self._limits["store"] = None
        except StoreError as problem:
            log, self._limits["store"] = [], f"no actions, since they cannot be logged: {problem}"
        try:
            git, no_git = self.workspace.git(), ""
            self.branch = git.branch()
            self._limits["git"] = None if git.commit_id("HEAD") else "no commits yet: claims cannot be checked"
        except GitError as problem:
            git, no_git, self.branch = None, str(problem), None
            self._limits["git"] = f"{problem}: claims cannot be checked"
        markers = [marker for each in self.harnesses for marker in each.markers]
        return EvidenceContext(self.workspace, git, no_git, log, markers, ledger, locator, self.thresholds)

    def items(self, now: float, ledger: AgentLedger | None = None) -> list[Item]:
        """The items that the adapters return, not yet judged or ranked."""
        found: list[Item] = []
        for harness, journals in self.in_use():
            context = ItemContext(
                str(self.workspace.root), now, ledger, self.thresholds, self.settings.only_own_decisions, self._decided
            )
            own = self.guarded(f"show {harness.label}", self._items_of, harness, journals, context) or []
            found, ledger = found + own, unclaimed(ledger, own)
        if decided := self._decided:
            noted = self._overwritten.noted_on
            found = [
                item if item.finished or item.key not in decided else noted(item, decided[item.key]) for item in found
            ]
        if interrupted := {entry.key: entry for entry in self.interrupted}:
            found = [_with_interruption(item, interrupted.get(item.key)) for item in found]
        return found

    def ranked(self, items: list[Item], now: float) -> list[Item]:
        """The items, each with its most urgent need unless that is snoozed."""
        found, snoozes = self._ranked(items), self._snoozes
        return [snoozed(i, snoozes.get(i.key[1:]), now) if i.need else i for i in found] if snoozes else [*found]

    def _items_of(self, harness: Harness, journals: object, context: ItemContext) -> list[Item]:
        items = list(harness.adapter.items(journals, self._evidence.get(harness), context))
        for item in () if harness.is_built_in else items:
            if not harness.owns(item.key):
                raise ValueError(f"the key of {item.key.id} names the harness {item.key.harness}, not {harness.name}")
        return items

    def _ranked(self, items: list[Item]) -> list[Item]:
        """Triages the items, skipping any that is the same object as last time: there may be tens of thousands."""
        before, ranked_before = self._last_ranked
        same_length, near = len(before) == len(items), self.thresholds.near_ceiling
        ranked = [
            ranked_before[index] if same_length and item is before[index] else triaged(_near_from(item, near))
            for index, item in enumerate(items)
        ]
        self._last_ranked = (items, ranked)
        return ranked

    def guarded(self, job: str, work: Callable[..., T], *arguments: object) -> T | None:
        """Runs `work`. If it raises, the error is shown on the board and None is returned, so other jobs go on."""
        try:
            result = work(*arguments)
        except Exception as fault:
            self._limits[job] = f"{_FAULT} {job}: {one_line(repr(fault))}"
            return None
        self._limits[job] = None
        return result


def unclaimed(ledger: AgentLedger | None, items: Sequence[Item]) -> AgentLedger | None:
    """The ledger without the dispatches that these items count, since a dispatch counts for only one item."""
    if ledger is None or not ledger.found:
        return ledger
    taken = {dispatch.id for item in items if item.burn for dispatch in item.burn.dispatches}
    left = {name: tuple(d for d in getattr(ledger, name) if d.id not in taken) for name in ("dispatches", "sessions")}
    return ledger.model_copy(update=left)


def _with_interruption(item: Item, entry: LogEntry | None) -> Item:
    if entry is None:
        return item
    return item.model_copy(update={"findings": (interruption_finding(entry, item), *item.findings), "finished": False})


def _near_from(item: Item, share: float) -> Item:
    if item.burn is None or item.burn.near_from == share:
        return item
    return item.model_copy(update={"burn": item.burn.model_copy(update={"near_from": share})})
