"""Decisions that an agent has overwritten, under any harness: finding them, and putting them back."""

import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress

from ....models.board import Item, Key, Tone
from ....models.document import Document
from ....models.edits import Edit, Plan
from ....models.errors import Refused, Unreadable
from ....models.findings import error
from ....models.forms import Fact, FieldKind, FormField
from ....models.log import ActionOutcome, LogEntry
from ....models.overwritten import OVERWRITTEN, Lost, Written
from ....models.wording import listed
from ...workspace.git import GitError
from ...workspace.store import StoreError
from ...workspace.workspace import Workspace
from ..action import Action, Request, Shortcut, item_named
from ..harness import Harness

_RESTORE = "restore"
# The field of a restore's log entry that holds the ids of the entries that the lead gave up.
_LEFT_OUT = "left_out"
_MOST_BRANCHES = 20


def _written(workspace: Workspace, entry: LogEntry) -> Iterator[Written]:
    for edit in workspace.store.plan_of(entry).edits:
        with suppress(Unreadable):
            if edit.after is not None:
                yield Written(entry, *(Document.decode(edit.path, raw or b"") for raw in (edit.before, edit.after)))


def _decisions(workspace: Workspace, key: Key) -> list[Written]:
    """The item's decisions that are still in force, oldest first."""
    log, found = workspace.store.log(key), list[LogEntry]()
    being_undone = {entry.settles for entry in log if entry.outcome is ActionOutcome.STARTED}
    for entry in log:
        if entry.outcome is not ActionOutcome.DONE or entry.id in being_undone or entry.settles:
            continue
        if entry.action != _RESTORE:
            found.append(entry)
        elif left_out := entry.fields.get(_LEFT_OUT, "").split():
            found = [each for each in found if str(each.id) not in left_out]
    return [written for entry in found for written in _written(workspace, entry)]


def _replaces(later: Written, earlier: Written) -> bool:
    """Whether `later` supersedes `earlier`: it is a newer decision of the same action, or it changed its lines."""
    if later.after.path != earlier.after.path:
        return False
    if later.entry.action == earlier.entry.action and (
        later.entry.record or later.entry.summary == earlier.entry.summary
    ):
        return True
    return earlier.stands_in(later.before) and not earlier.stands_in(later.after)


def _is_on_another_branch(workspace: Workspace, written: Written) -> bool:
    """Whether an unmerged branch holds the decision. If so, a branch switch hid it and it is not lost."""
    path = written.after.path
    with suppress(GitError, Unreadable):
        git = workspace.git()
        copies = (git.contents(branch, [path]).get(path) for branch in git.unmerged_branches(_MOST_BRANCHES))
        return any(raw and written.stands_in(Document.decode(path, raw)) for raw in copies)
    return False


def _lost(workspace: Workspace, decisions: Sequence[Written]) -> list[Lost]:
    """The decisions missing from their files. Skips missing files (moved or archived) and empty ones (mid-write)."""
    files, found = dict[str, Document | None](), []
    for path in {each.after.path for each in decisions}:
        with suppress(Unreadable):
            files[path] = workspace.read(path)
    for index, written in enumerate(decisions):
        now = files.get(written.after.path)
        if now is None or not now.text.strip() or now.raw == written.after.raw or written.stands_in(now):
            continue
        replaced = any(_replaces(later, written) for later in decisions[index + 1 :])
        if not replaced and not _is_on_another_branch(workspace, written):
            found.append(Lost(written, written.is_taken_back_in(now)))
    return found


def _missed(lost: Iterable[Lost], item: Item, harnesses: Sequence[Harness]) -> list[Written]:
    actions = [action for each in harnesses if each.owns(item.key) for action in each.adapter.actions()]
    return [e.written for e in lost if any(a.name == e.written.entry.action and a.misses(e, item) for a in actions)]


def _names(missed: Iterable[Written]) -> list[str]:
    return list(dict.fromkeys(each.entry.summary.removeprefix(f"{each.entry.key.id}: ") for each in missed))


class Overwritten:
    """Finds one root's overwritten decisions.

    An item's files are compared again only when they, or its log, have changed.
    """

    def __init__(self, workspace: Workspace, harnesses: Sequence[Harness]) -> None:
        self._workspace, self._harnesses = workspace, harnesses
        self._known: dict[Key, tuple[set[str], object, list[Lost]]] = {}

    def _versions(self, paths: Iterable[str]) -> Iterator[object]:
        for path in sorted(paths):
            with suppress(OSError):
                status = os.stat(self._workspace.root / path)  # noqa: PTH116
                yield path, status.st_ino, status.st_size, status.st_mtime_ns

    def noted_on(self, item: Item, log: Sequence[LogEntry]) -> Item:
        paths, version, lost = self._known.get(item.key, (set(), None, []))
        if version != (log, *self._versions(paths)):
            try:
                # The log is read again: the change may be an undo that `log` does not hold yet.
                decisions = _decisions(self._workspace, item.key)
            except StoreError:
                return item
            paths = {each.after.path for each in decisions}
            version, lost = (log, *self._versions(paths)), _lost(self._workspace, decisions)
            self._known[item.key] = paths, version, lost
        if not (lost and (missed := _missed(lost, item, self._harnesses))):
            return item
        finding = error(OVERWRITTEN, f"your decision was overwritten: {listed(_names(missed))}", missed[0].after.path)
        return item.model_copy(update={"findings": (finding, *item.findings)})


class Restore(Action):
    name = _RESTORE
    title = "Put back what was overwritten"
    help = "Write again an item's decisions that were overwritten."
    argument = "ITEM"
    acts_on = None
    shortcuts = (Shortcut("restore", "U", "put back", "Put back a decision that was overwritten"),)
    fields = (
        FormField(
            name="leave-out",
            label="Leave out",
            help="The change was meant: write nothing, and stop saying so.",
            kind=FieldKind.SWITCH,
            required=False,
        ),
    )

    def __init__(self, harnesses: Sequence[Harness]) -> None:
        self._harnesses = harnesses

    def resolve(self, argument: str, items: Sequence[Item], workspace: Workspace) -> Item:
        """Of two items with one name, the one that has lost a decision is meant."""
        named = [item for item in items if argument in (item.key.id, item.key.id.rpartition("/")[2])]
        return item_named(argument, [item for item in named if not self.refusal(item)] or items, workspace)

    def refusal(self, item: Item) -> Refused | None:
        if item.finished:
            return Refused("finished", f"{item.key.id} is {'archived' if item.archived else 'done'}")
        lost = any(finding.code == OVERWRITTEN for finding in item.findings)
        return None if lost else Refused("nothing-lost", "no decision was overwritten")

    def facts(self, request: Request) -> Sequence[Fact]:
        lost = (finding for finding in request.item.findings if finding.code == OVERWRITTEN)
        return [Fact(label="lost", text=finding.message, tone=Tone.BAD) for finding in lost]

    def plan(self, request: Request) -> Plan:
        workspace, item = request.workspace, request.reread()
        decisions = _decisions(workspace, item.key)
        missed = _missed(_lost(workspace, decisions), item, self._harnesses)
        if not missed:
            raise Refused("nothing-lost", "no decision was overwritten")
        summaries = list(dict.fromkeys(each.entry.summary for each in missed))
        if request.value("leave-out"):
            # Include earlier copies of the same decisions, which these replaced.
            ids = " ".join(str(each.entry.id) for each in decisions if each.entry.summary in summaries)
            quoted = ", ".join(f"“{each}”" for each in summaries)
            return Plan(summary=f"left out {quoted}", edits=(), fields={_LEFT_OUT: ids})
        edits: dict[str, Edit] = {}
        for written in missed:
            path = written.after.path
            now = Document.decode(path, edits[path].after or b"") if path in edits else workspace.require(path)
            before = edits[path].before if path in edits else now.raw
            edits[path] = Edit(path=path, before=before, after=written.again_in(now).after)
        outside = next(filter(None, (workspace.store.plan_of(each.entry).also_writable for each in missed)), None)
        return Plan(summary=f"put back {listed(summaries)}", edits=tuple(edits.values()), also_writable=outside)
