"""Where actions are carried out: every write to a repository passes through `Backend.carry_out`."""

import dataclasses
import math
import os
import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ...models.board import Board, Item, Key
from ...models.burn import AgentLedger
from ...models.claims.change_set import own_change_set, with_notes
from ...models.diff.change_set import ChangeSet
from ...models.dismissals import DISMISS
from ...models.edits import Plan
from ...models.errors import BadInput, Refused, Unreadable
from ...models.forms import FieldKind
from ...models.hooks.items import message_text, recipient
from ...models.log import RETURN, ActionOutcome, LogEntry
from ...models.pairing import OtherPeople, Overtaken, decided_since
from ...models.remote.address import Address
from ...models.settings import Settings
from ...models.verifying.items import place_of
from ...models.verifying.verdict import judged_fields
from ...models.wording import clean, one_line
from ..workspace import writes
from ..workspace.git import GitError, commit_only, one_look
from ..workspace.locations import Locations
from ..workspace.presence_files import announce
from ..workspace.settings import load_settings
from ..workspace.store import StoreError
from ..workspace.summaries import Wanted
from ..workspace.watcher import Watcher
from ..workspace.workspace import Workspace, find_root
from .action import Action, Request, SignedPlan
from .adapter import Adapter
from .deciding.messages import MESSAGE, NO_AGENT, TO, send
from .deciding.shared_actions import SHARED_ACTIONS
from .harness import Harness
from .presence import Presence
from .reading.boards import assemble
from .reading.checkouts import Checkouts
from .reading.reader import Reader
from .repairs.interrupted import FinishInterrupted, RollBackInterrupted
from .repairs.overwritten import Restore

if TYPE_CHECKING:
    from .verifying.repository import Repository

READ_ONLY = "the cockpit is read-only"
REMOTE = "nothing can be run or edited from a browser"


def all_actions(harnesses: Sequence[Harness]) -> list[Action]:
    return [
        *(action for harness in harnesses for action in harness.adapter.actions()),
        *SHARED_ACTIONS,
        Restore(harnesses),
        FinishInterrupted(),
        RollBackInterrupted(),
    ]


@dataclass(frozen=True)
class Backend:
    """The open repositories, with the methods that read their board and carry out actions on them."""

    opened: Sequence[Checkouts]
    harnesses: Sequence[Harness]
    settings: Settings
    read_only: bool = False
    clock: Callable[[], float] = time.time
    # True in a browser session, whose user must not reach an editor or a shell.
    remote: bool = False
    # Repositories on other machines. With one of these, `opened` may be empty.
    machines: Sequence[Address] = ()
    presence: Presence = dataclasses.field(default_factory=Presence, compare=False)
    _git_names: dict[Path, str] = dataclasses.field(default_factory=dict, compare=False)

    @classmethod
    def open(
        cls,
        paths: Iterable[Path],
        harnesses: Sequence[Harness],
        locations: Locations,
        *,
        read_only: bool = False,
        clock: Callable[[], float] = time.time,
        settings: Settings | None = None,
    ) -> "Backend":
        signs = [sign for harness in harnesses for sign in harness.signs]
        roots = dict.fromkeys(find_root(path, signs) for path in paths)
        settings = settings or load_settings(locations)
        opened: list[Checkouts] = []
        for root in roots:
            if all(root != reader.workspace.root for each in opened for reader in each.linked):
                opened.append(Checkouts(Reader(Workspace(root, locations), harnesses, settings, Wanted())))
                opened[-1].read_worktrees()
        return cls(opened, harnesses, settings, read_only, clock)

    @property
    def readers(self) -> list[Reader]:
        return [reader for checkouts in self.opened for reader in checkouts.readers]

    def _home_of(self, key: Key) -> tuple[Checkouts, Reader]:
        """The repository and reader of a key. A removed worktree gets a new reader, which finds nothing."""
        homes = ((checkouts, reader) for checkouts in self.opened for reader in checkouts.readers)
        found = next((home for home in homes if str(home[1].workspace.root) == key.root), None)
        first = self.opened[0]
        return found or (first, first.first.beside(Path(key.root)))

    def reader_of(self, key: Key) -> Reader:
        return self._home_of(key)[1]

    def repository_of(self, key: Key) -> "Repository":
        return self._home_of(key)[0].repository

    def ledger_of(self, key: Key) -> AgentLedger | None:
        return self._home_of(key)[0].ledger

    def workspaces_of(self, key: Key | None) -> list[Workspace]:
        """All the checkouts of an item's repository, or of the first that was opened."""
        return [reader.workspace for reader in (self._home_of(key)[0] if key else self.opened[0]).readers]

    def action_named(self, name: str, item: Item) -> Action:
        """Of the shared actions, unless the item's harness has its own."""
        own = (action for action in self.adapter_of(item.key).actions() if action.concerns(item))
        return next(action for action in (*own, *SHARED_ACTIONS) if action.name == name)

    def adapter_of(self, key: Key) -> Adapter[Any, Any]:
        return self.harness_of(key).adapter

    def diff_of(self, item: Item) -> ChangeSet:
        """The item's diff from its harness, else from its agents' edits. Pure and quick. Raises `Refused`."""
        try:
            return with_notes(self.adapter_of(item.key).diff(item), item.claims)
        except Refused:
            if change_set := own_change_set(item.claims):
                return with_notes(change_set, item.claims)
            raise

    def harness_of(self, key: Key) -> Harness:
        return next(harness for harness in self.harnesses if harness.owns(key))

    def use_summaries(self, used: bool = True) -> None:
        """From now on, finished work that has a summary in the cache is one row, until it is wanted."""
        for checkouts in self.opened:
            checkouts.wanted.everything = not used

    def want(self, key: Key) -> None:
        """Has a summarised item read, with its parent and its children."""
        self._home_of(key)[0].wanted.add([key])

    @one_look()
    def read_board(self, *, transcripts: bool = True, trusted_for: float = 0.0) -> Board:
        """Reads everything, now, on this thread. For `trusted_for`, see `Checkouts.read_journals`."""
        for checkouts in self.opened:
            checkouts.read_all(self.clock(), transcripts=transcripts, trusted_for=trusted_for)
        return self.assembled()

    def whole(self, board: Board) -> Board:
        """The board with nothing summarised. Other readers read it, so that a screen does not keep it all."""
        if not board.summarised:
            return board
        locations, roots = self.readers[0].workspace.locations, [each.first.workspace.root for each in self.opened]
        again = self.open(roots, self.harnesses, locations, clock=self.clock, settings=self.settings).read_board()
        shown = {repository.root for repository in board.repositories}
        return board.holding(item for item in again.items if item.key.root in shown)

    def assembled(self) -> Board:
        """From what has been read."""
        return assemble(self.opened, self.clock())

    @one_look()
    def current_board(self, keys: Sequence[Key], *, everything: bool = False) -> Board:
        """The repositories of these items, with their checkouts as journals and git have them this instant."""
        homes = dict.fromkeys(map(self._home_of, keys))
        opened = list(dict.fromkeys(checkouts for checkouts, _ in homes))
        for checkouts in opened:
            checkouts.read_worktrees()
            checkouts.wanted.add(keys)
            readers = [reader for reader in checkouts.readers if everything or (checkouts, reader) in homes]
            for reader in readers:
                checkouts.read_journals(reader)
            for reader in readers:
                checkouts.read_evidence(reader)
            checkouts.read_claims(self.clock(), keys)
            checkouts.read_wanted(self.clock(), keys)
        return assemble(opened, self.clock())

    def named(self, name: str, resolve: Callable[[str, Sequence[Item], Workspace], Item], *, transcripts: bool) -> Item:
        """The item that a command's argument names, looked for in the current checkout and then in other worktrees."""
        board = self.board_for([name]) if name and transcripts else self.read_board(transcripts=transcripts)
        return self.named_in(board.items, name, resolve)

    def board_for(self, names: Sequence[str]) -> Board:
        """The open work, and the finished work that these names may mean. The rest may be summarised."""
        self.use_summaries(all(names))  # an empty name means the only item
        board = self.read_board()
        keys = [key for name in names for key in _summarised_by_name(board, name)]
        for key in keys:
            self.want(key)
        return self.read_board(trusted_for=math.inf) if keys else board

    def named_in(
        self, items: Sequence[Item], name: str, resolve: Callable[[str, Sequence[Item], Workspace], Item]
    ) -> Item:
        workspace = self.readers[0].workspace
        own = {str(checkouts.first.workspace.root) for checkouts in self.opened}

        def found(among: Sequence[Item]) -> Item:
            with suppress(BadInput):
                return resolve(name, [item for item in among if item.key.root in own], workspace)
            return resolve(name, among, workspace)

        if not any(item.summary for item in items):
            return found(items)
        with suppress(BadInput):
            if not (item := found(items)).summary:
                return item
        self.use_summaries(False)  # a complaint lists all that there is
        return found(self.read_board().items)

    @one_look()
    def current(self, key: Key) -> Item:
        """Reads the item again from journals and git, so that no decision rests on a cached board."""
        checkouts, reader = self._home_of(key)
        checkouts.wanted.add([key])
        checkouts.read_journals(reader)
        checkouts.read_evidence(reader)
        checkouts.read_claims(self.clock(), [key])
        item = next((item for item in checkouts.items(self.clock(), [key]).get(reader, ()) if item.key == key), None)
        if item is None:
            raise Refused("gone", f"{key.id} is no longer there")
        return item

    def _git_name(self, workspace: Workspace) -> str:
        if workspace.root not in self._git_names:
            self._git_names[workspace.root] = workspace.who()
        return self._git_names[workspace.root]

    def _given_name(self, workspace: Workspace) -> str:
        """The user's name. Two people may share an account, so COCKPIT_NAME and the settings come before git's name."""
        from_git = self._git_name(workspace)  # cached now, so that no key press waits for git
        return one_line(clean(os.environ.get("COCKPIT_NAME") or self.settings.name)) or from_git

    def join(self, watcher: Watcher, deliver: Callable[[OtherPeople], object]) -> None:
        """Registers this cockpit in each repository, so that other cockpits see it."""
        if self.opened:
            self.presence.join((each.first.workspace for each in self.opened), self._given_name, watcher, deliver)

    def who(self, workspace: Workspace) -> str:
        return self.presence.name_in(workspace) or self._given_name(workspace)

    def owner(self, workspace: Workspace) -> str:
        """The name under which this user's drafts, review marks and last views are stored; empty for git's user."""
        name = self.who(workspace)
        return "" if name == self._git_name(workspace) else name

    def present(self, workspace: Workspace) -> tuple[str, ...]:
        """The names of the other people who have the repository open.

        A cockpit under the user's own name is left out.
        """
        return tuple(sorted({person.name for person in self.presence.others_in(workspace)} - {self.who(workspace)}))

    def known(self, key: Key) -> frozenset[LogEntry]:
        try:
            return frozenset(self.reader_of(key).workspace.store.log(key))
        except StoreError:  # a write will report the error; Verify and a dry run need no store
            return frozenset()

    def check_first(self, key: Key, known: frozenset[LogEntry]) -> None:
        """Raises `Overtaken` if the item's log has a decision that is not in `known`."""
        if first := decided_since(known, sorted(self.known(key), key=lambda entry: entry.id)):
            raise Overtaken(first)

    def refusal(self, action: Action, item: Item) -> Refused | None:
        if self.read_only:
            return Refused("read-only", READ_ONLY)
        if self.remote and not action.writes:
            return Refused("remote", REMOTE)
        if action.acts_on and not action.concerns(item):
            return Refused("wrong-item", f"{action.title} is for {action.acts_on[0]} {action.acts_on[1]}s")
        return action.refusal(item)

    def begin(self, action: Action, item: Item) -> Request:
        if refusal := self.refusal(action, item):
            raise refusal
        workspace = self.reader_of(item.key).workspace
        who, present, reread = self.who(workspace), self.present(workspace), partial(self.current, item.key)
        known, neighbours = self.known(item.key), lambda: self.current_board([item.key], everything=True).items
        return Request(workspace, item, who, self.clock(), reread, present=present, known=known, neighbours=neighbours)

    def plan(self, action: Action, request: Request) -> Plan:
        check_values(action, request.values)
        self.check_first(request.item.key, request.known)
        return self.signed(action.plan(request), request)

    def signed(self, plan: Plan, request: Request) -> Plan:
        """With who was there, and for a verdict with the state of the work, by which it expires."""
        for edit in plan.edits:
            writes.destination(request.workspace.root, plan, edit)
        if plan.accepts or plan.fields.get("verdict") == RETURN:
            item, repository = request.item, self.repository_of(request.item.key)
            code = item.review.code if item.review else None
            if not (code and code.tree):
                with suppress(GitError):
                    code = repository.state_of(place_of(item))
            judged = judged_fields(item, code, repository.name, accepts=plan.accepts)
            plan = plan.model_copy(update={"fields": plan.fields | judged})
        if plan.fields.get(DISMISS):
            fields = plan.fields | {"repository": self.repository_of(request.item.key).name}
            plan = plan.model_copy(update={"fields": fields})
        plan = self._addressed(plan, request)
        return SignedPlan(**dict(plan), present=request.present, known=request.known)

    def _addressed(self, plan: Plan, request: Request) -> Plan:
        """A message, and every return, goes to the item's agent. Of a return that is sent, the record is the text."""
        item, is_return = request.item, plan.fields.get("verdict") == RETURN
        if not (text := plan.fields.get(MESSAGE) or (plan.record if is_return else "")):
            return plan
        if agent := recipient(item, self.ledger_of(item.key), request.now):
            to = {TO: agent.id, MESSAGE: message_text(request.name, item, text)}
            return plan.model_copy(update={"fields": plan.fields | to})
        if not is_return:
            raise Refused("no-agent", NO_AGENT)
        return plan

    def carry_out(self, key: Key, action_name: str, plan: Plan) -> str:
        """Writes a plan and logs it, and returns a line that says what was done."""
        if self.read_only:
            raise Refused("read-only", READ_ONLY)
        workspace = self.reader_of(key).workspace
        try:
            entry = self._write(workspace, key, action_name, plan)
        except writes.Conflict:
            if isinstance(plan, SignedPlan):
                self.check_first(key, plan.known)
            raise
        send(workspace, key, plan, entry)
        announce(workspace.locations.state)
        if plan.commit_message is None:
            return plan.summary
        try:
            commit = commit_only([writes.destination(workspace.root, plan, e) for e in plan.edits], plan.commit_message)
        except GitError as problem:
            message = f"{plan.summary}, but the commit failed ({problem}); commit the files yourself, or undo"
            written = {"files": plan.result.get("files", [edit.path for edit in plan.edits]), "recovery": message}
            raise Refused("persistence-failed", message, written) from None
        return f"{plan.summary}, committed as {commit}"

    def _write(self, workspace: Workspace, key: Key, action_name: str, plan: Plan) -> int:
        """Returns the id of its log entry."""
        who = self.who(workspace)
        present, known = (plan.present, plan.known) if isinstance(plan, SignedPlan) else (self.present(workspace), None)
        with writes.locked(workspace.root, plan):
            entry = workspace.store.start(key, action_name, plan, who, self.clock(), present, known)
            try:
                writes.write(workspace.root, plan)
            except writes.HalfWritten:
                workspace.store.settle({entry: ActionOutcome.INTERRUPTED})
                raise
            except (Refused, Unreadable):
                workspace.store.settle({entry: ActionOutcome.FAILED})
                raise
            try:
                workspace.store.settle({entry: ActionOutcome.DONE, **dict([plan.settles] if plan.settles else [])})
            except StoreError as problem:
                raise StoreError(
                    f"the files are written ({plan.summary}), but the log does not say so yet: {problem}"
                ) from None
        return entry


def _summarised_by_name(board: Board, name: str) -> list[Key]:
    """The summarised items that a name may mean, as a whole id or as an id's last part."""
    group = name.rpartition("/")[0]
    return [
        item.key
        for item in board.summarised
        if item.summary and (name == item.key.id or (group == item.summary.group if group else item.summary.has(name)))
    ]


def check_values(action: Action, values: Mapping[str, str]) -> None:
    for field in action.fields:
        value = values.get(field.name, "").strip()
        if field.required and not value:
            raise BadInput(f"{field.label} is required")
        if value and field.kind is FieldKind.NUMBER and not (value.isascii() and value.isdigit() and len(value) < 10):
            raise BadInput(f"{field.label} must be a whole number, not {value!r}")
        if value and field.choices and value not in field.choices:
            raise BadInput(f"{field.label} must be one of {', '.join(field.choices)}, not {value!r}")
        if "\0" in value:
            raise BadInput(f"{field.label} holds a NUL character")
