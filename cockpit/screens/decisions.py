"""The harnesses' actions as keys: which apply to an item, and opening their form."""

import os
from asyncio import to_thread
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from textual.app import App
from textual.events import Key

from ...models.board import Item
from ...models.errors import BadInput, Refused
from ...models.findings import Place
from ...models.log import ACCEPT, RETURN
from ...models.remote.rows import remote_detail
from ...models.wording import clock_time
from ...widgets.bars import Hint
from ..core.action import Action, Shortcut
from ..core.backend import READ_ONLY, REMOTE, Backend, all_actions
from ..core.deciding.messages import resume_of, run_resume
from ..core.deciding.shared_actions import VERIFY
from ..core.harness import Harness
from ..core.reading.snoozes import snooze
from ..core.repairs.interrupted import FinishInterrupted, RollBackInterrupted
from ..workspace.editor import edit_file
from .base import in_terminal, tell
from .keys import KeyCommand, KeyGroup, Keymap

if TYPE_CHECKING:
    from ...models.remote.protocol import SentShortcut

NO_SELECTION = "select an item first"


def why_read_only(backend: Backend) -> str:
    return READ_ONLY + "; ask the lead to share it with `cockpit serve --allow-actions`" * backend.remote


def folder_of(item: Item, path: str) -> Path:
    """The folder that `path` is relative to: the item's root for a journal, its checkout for code."""
    is_journal = path == item.path or any(journal.path == path for journal in item.journals)
    return Path(item.key.root if is_journal or not os.path.lexists(Path(item.checkout, path)) else item.checkout)


def _sent_shortcuts(item: Item | None) -> Sequence["SentShortcut"]:
    """For an item on another machine, whose harness need not be installed here."""
    there = remote_detail(item)
    return there.sent.shortcuts if there and there.sent else ()


class Decisions:
    def __init__(self, backend: Backend, reread: Callable[[], None]) -> None:
        self.backend, self.reread = backend, reread
        self._keys = Keymap(backend.settings.keys)
        # Carries out the shared verify, accept or return on an item, and then calls the last argument.
        self.start_shared: Callable[[str, Item, Callable[[], object]], None] = lambda _name, _item, _then: None
        self._by_name: dict[tuple[Harness | None, str], list[tuple[Action, Shortcut]]] = {}
        self._commands: dict[Harness | None, list[KeyCommand]] = {}

    def commands(self, item: Item | None = None) -> list[KeyCommand]:
        """The key commands of the item's harness. With no item, those of all harnesses, which imports them."""
        if remote_detail(item):
            return [self._keys.decision(each.name, each.key, each.label, each.help) for each in _sent_shortcuts(item)]
        harness = self.backend.harness_of(item.key) if item else None
        if harness not in self._commands:
            actions = all_actions([harness] if harness else self.backend.harnesses)
            for action in actions:
                for each in action.shortcuts:
                    self._by_name.setdefault((harness, each.name), []).append((action, each))
            self._commands[harness] = self._keys.decisions(actions)
        return self._commands[harness]

    def _action(self, name: str, item: Item | None) -> tuple[Action, Shortcut]:
        """The harness's own where it concerns the item, else a shared one, else another harness's."""
        self.commands(item)
        if not (found := self._by_name.get((self.backend.harness_of(item.key) if item else None, name))):
            self.commands()
            found = self._by_name[None, name]
        concerned = [each for each in found if item and each[0].concerns(item)]
        # Its harness is done with work that a landing has left out, so the shared action comes first.
        if item and item.review and item.review.can_land and item.review.left_out:
            concerned.sort(key=lambda each: each[0].acts_on is not None)
        return next(iter(concerned), found[0])

    def refusal(self, name: str, item: Item | None) -> str:
        """Why the named action cannot run on the item; empty if it can."""
        if there := remote_detail(item):
            own = (each.refusal for each in _sent_shortcuts(item) if each.name == name)
            return READ_ONLY if self.backend.read_only else there.offline or next(own, "it is not for this item")
        action = self._action(name, item)[0]
        if item and self.backend.remote and self.backend.read_only:
            # No option lets a viewer run commands, so do not suggest one.
            return why_read_only(self.backend) if action.writes else REMOTE
        return str(self.backend.refusal(action, item) or "") if item else NO_SELECTION

    def no_diff(self, item: Item | None) -> str:
        """Why there is no diff to show; empty if there is one."""
        if there := remote_detail(item):
            return there.offline or (there.sent.no_diff if there.sent else "")
        try:
            found = item and (self.backend.adapter_of(item.key).commit_ranges(item) or self.backend.diff_of(item))
            return "" if found else NO_SELECTION
        except Refused as refusal:
            return str(refusal)

    def hints(self, item: Item | None) -> list[Hint]:
        if item is None:
            return []
        if remote_detail(item):
            names = {each.name for each in _sent_shortcuts(item) if each.is_due and not self.refusal(each.name, item)}
            return [each.hint() for each in self.commands(item) if each.keys and each.name in names]
        if item.snooze:  # a snoozed item can still be acted on
            item = item.model_copy(update={"need": item.snooze.need})
        possible = (each for each in self.commands(item) if each.keys and not self.refusal(each.name, item))
        due = [each for each in possible if self._action(each.name, item)[0].is_due(item)]
        # An interrupted write comes before all else, so its keys are the last to be dropped from a narrow footer.
        due.sort(
            key=lambda each: not isinstance(self._action(each.name, item)[0], FinishInterrupted | RollBackInterrupted)
        )
        return [each.hint() for each in due]

    def key_of(self, name: str, item: Item | None = None) -> str:
        """The key to name in a hint; empty for an action that has none, or cannot act on the item."""
        if name in self._keys.commands:
            return self._keys[name].first_key
        keys = next((each.shown_keys for each in self.commands(item) if each.name == name), None) if item else None
        return keys[0] if keys and not self.refusal(name, item) else ""

    def named_by(self, key: Key, item: Item | None) -> str | None:
        """The action that a key means for this item. Two harnesses may use the same key."""
        # Asking the harnesses imports them, so the keys that cannot be theirs are ruled out first.
        chosen = any(key.key in keys or key.character in keys for keys in self._keys.chosen.values())
        shared = any(each.has(key) and each.group is not KeyGroup.FORM for each in self._keys.commands.values())
        if shared or not (chosen or (key.character or "").isalpha()):
            return None
        names = [command.name for command in self.commands(item) if command.has(key)]
        # Another harness's key still says why it cannot act.
        names = names or [command.name for command in self.commands() if command.has(key)]
        return next((name for name in names if not self.refusal(name, item)), names[0] if names else None)

    def start(
        self,
        app: App[Any],
        name: str,
        item: Item | None,
        place: Place | None = None,
        then: Callable[[], object] = lambda: None,
    ) -> None:
        """Opens the named action's form. `then` is called if something was written."""
        from .form import ActionForm  # its text editor is slow to import
        from .preview import WrittenPlan

        action, shortcut = self._action(name, item)
        if item is None or self.refusal(name, item):
            tell(app, f"No {shortcut.label}: {self.refusal(name, item)}.", trouble=True)
            return

        def finished(written: WrittenPlan | None) -> None:
            self.reread()
            if written:
                tell(app, f"Written. {written.summary}")
                then()
                if written.plan.then_edit:
                    self.edit(app, item, written.plan.then_edit)

        # A run in the foreground needs the brief's commands, and a checkout.
        in_background = action.name == VERIFY and not (action.acts_on and item.work and not item.work.branch)
        if action.name in (ACCEPT, RETURN) or in_background:
            self.start_shared(action.name, item, then)
            return
        app.clear_notifications()
        app.push_screen(ActionForm(self.backend, action, shortcut, item.key, place), finished)

    def edit(self, app: App[Any], item: Item | None, place: Place | None) -> None:
        if self.backend.read_only or self.backend.remote or item is None or place is None:
            why = REMOTE if self.backend.remote else READ_ONLY if self.backend.read_only else NO_SELECTION
            tell(app, f"No editor: {why}.", trouble=True)
        else:
            in_terminal(app, partial(edit_file, Path(folder_of(item, place.path), place.path), place.line))
            self.reread()

    async def resume(self, app: App[Any], item: Item | None) -> None:
        backend, own = self.backend, self.backend.settings.hooks.resume
        try:
            if item is None or backend.remote or backend.read_only:
                raise Refused("not-here", REMOTE if backend.remote else READ_ONLY if item else NO_SELECTION)
            workspace = backend.reader_of(item.key).workspace
            resume = await to_thread(resume_of, item, backend.ledger_of(item.key), workspace, backend.clock())
            await to_thread(run_resume, resume, own) if own else app.copy_to_clipboard(resume.command)
        except Refused as refusal:
            tell(app, f"No resume: {refusal}.", trouble=True)
            return
        carried = ", with your message" if resume.text else ""
        copied = f"Copied the command that resumes it{carried}. If it is still open in a terminal, type there instead."
        tell(app, f"Ran your resume command{carried}." if own else copied)

    def snooze(self, app: App[Any], item: Item | None) -> None:
        now = self.backend.clock()
        until = None if item and item.snooze else now + 60 * self.backend.settings.thresholds.snooze_minutes
        try:
            if item is None:
                raise Refused("no-selection", NO_SELECTION)
            if self.backend.remote and self.backend.read_only:
                raise Refused("read-only", why_read_only(self.backend))
            snooze(self.backend.reader_of(item.key).workspace.store, item, until, now)
        except (Refused, BadInput) as problem:
            tell(app, f"No snooze: {problem}.", trouble=True)
            return
        tell(app, f"Snoozed until {clock_time(until, now)}, or a new reason." if until else "It is back in the queue.")
        self.reread()
