"""A landing in three steps: what would be merged, the tests as they run, and removing what has landed."""

import threading
from asyncio import to_thread
from collections.abc import Mapping, Sequence
from contextlib import suppress
from enum import Enum, auto

from textual import work
from textual.app import ComposeResult

from ...models.board import Key
from ...models.errors import BadInput, Refused
from ...models.forms import YES, FieldKind, FormField
from ...models.landing.conflicts import CONFLICT
from ...models.verifying.items import doubts, name_of
from ...models.verifying.review import CodeState
from ...models.wording import clean, counted
from ...widgets.fields import FieldRow
from ...widgets.ink import Ink, ink, verified
from ...widgets.painters import paint_output, paint_report
from ...widgets.text_view import TextView
from ..core.backend import Backend
from ..core.landing.choosing import Landing, accepted_work, leave_out_uncommitted, plan_landing
from ..core.landing.merging import land
from ..core.landing.removing import landed_branches, remove_landed
from ..core.verifying.running import Cancelled, Runner
from .base import Dialog, button, relabel

_MOST_LINES = 50_000
_COMMIT = FormField(name="commit", label="Commit first", kind=FieldKind.SWITCH)


class _Phase(Enum):
    BUSY = auto()
    PREVIEW = auto()
    TESTING = auto()
    REMOVAL = auto()
    OVER = auto()


def _left_out(landing: Landing) -> list[str]:
    rows = [f"✗ {name_of(item)}: {why}" for item, why in landing.left_out]
    return [f"# Left out {len(rows)}", *rows, ""] * bool(rows)


def _preview(landing: Landing, unapproved: Sequence[str]) -> list[str]:
    how = "Squash" if landing.squash else "Merge"
    lines = [*_left_out(landing), "# Tested on the merged result"] if landing.commands else _left_out(landing)
    for command in landing.commands:
        lines += (
            f"$ {line}" + "   (new: landing approves it)" * (command in unapproved) for line in command.split("\n")
        )
    lines += ["", f"# {how} {len(landing.candidates)} into {landing.target}"] * bool(landing.candidates)
    for each in landing.candidates:
        lines += [f"· {each.code.name}  {each.title}"]
        lines += [f"▲   {counted(len(each.code.uncommitted), 'uncommitted file')}"] * bool(each.code.uncommitted)
        lines += dict.fromkeys(f"▲   {f.message}" for item in each.items for f in doubts(item) if f.code == CONFLICT)
    return lines


class LandingScreen(Dialog[None]):
    """With no keys, it lands all that is accepted in the repository of `within`."""

    def __init__(self, backend: Backend, within: Key, keys: Sequence[Key]) -> None:
        super().__init__("Land", "-tall")
        self._backend, self._within, self._keys = backend, within, keys
        self._text, self._commit = TextView(hanging=True), FieldRow(_COMMIT, YES)
        self._go, self._back = button("submit", "Land", primary=True), button("close", "Back")
        self._commit.display, self._phase, self._cancel = False, _Phase.BUSY, threading.Event()
        self._landing: Landing | None = None
        self._landed: Mapping[CodeState, str] = {}

    def compose(self) -> ComposeResult:
        with self.frame:
            yield from (self._text, self._commit)
            yield self.bottom(self._go, self._back, hint="it never pushes")

    def on_unmount(self) -> None:
        self._cancel.set()

    def _enter(self, phase: _Phase, go: str = "", back: str = "Back") -> None:
        self._phase, self._go.display = phase, bool(go)
        relabel(self._go, "submit", go)
        relabel(self._back, "close", back)
        self.set_focus(self._go if go else self._text)

    def _show(self, lines: Sequence[str]) -> None:
        self._text.show([clean(line) for line in lines], paint_report)

    def _plan(self) -> tuple[Landing, list[str]]:
        repository = self._backend.repository_of(self._within)
        board = self._backend.current_board([self._within], everything=True).items
        selected = [item for item in board if item.key in self._keys]
        items = selected or accepted_work(board)
        self._landed = landed_branches(repository, board)
        # As in the footer's count, what a landing has left out is tried again only on request.
        failed = {} if selected else {i.key: i.review.left_out for i in items if i.review and i.review.can_land}
        tried = [item for item in items if not failed.get(item.key)]
        # The main checkout's own branch has another target than the worktrees, and the preview names it.
        targets = {item.review.target for item in tried if item.review}
        landing = plan_landing(repository, tried, board, targets.pop() if len(targets) == 1 else "")
        landing.left_out += ((i, f"{why}; select it to try again") for i in items if (why := failed.get(i.key)))
        landing.left_out += ((i, why) for i, why in landing.done if i.review and i.review.can_land)
        return landing, repository.records().unapproved(landing.commands)

    @work(group="landing")
    async def on_mount(self) -> None:
        self._enter(_Phase.BUSY)
        self.say("Reading the branches…", Ink.MUTED)
        try:
            self._landing, unapproved = await to_thread(self._plan)
        except (Refused, BadInput) as problem:
            self.say(f"No landing: {problem}.")
            self._enter(_Phase.OVER)
            return
        self.say("")
        if candidates := self._landing.candidates:
            self._show(_preview(self._landing, unapproved))
            self._commit.display = any(each.code.uncommitted for each in candidates)
            self._enter(_Phase.PREVIEW, f"Land {sum(len(each.items) for each in candidates)}")
        else:
            self._offer_removal([*_left_out(self._landing), "No accepted branch can land."])

    def _offer_removal(self, lines: Sequence[str]) -> None:
        self._show(lines)
        removable = sum(not why for why in self._landed.values())
        count = counted(removable, "landed branch", "landed branches")
        self._enter(
            *((_Phase.REMOVAL, f"Remove {count} and worktrees", "Keep") if removable else (_Phase.OVER, "", "Close"))
        )

    def action_close(self) -> None:
        if self._phase is _Phase.TESTING:
            self._cancel.set()
        elif self._phase is not _Phase.BUSY or self._landing is None:
            self.dismiss(None)

    def action_submit(self) -> None:
        if self._phase is _Phase.PREVIEW and self._landing:
            self._enter(_Phase.TESTING, back="Stop")
            self._land(self._landing)
        elif self._phase is _Phase.REMOVAL:
            self._enter(_Phase.BUSY)
            self._remove()

    def _add(self, lines: list[str]) -> None:
        if self._phase is _Phase.TESTING and len(self._text.lines) < _MOST_LINES:
            self._text.append([clean(line) for line in lines])

    @work(group="landing")
    async def _land(self, landing: Landing) -> None:
        if not self._commit.value:
            leave_out_uncommitted(landing, "you chose not to commit them")
        self._commit.display = False
        self._text.show([], paint_output)
        limit = self._backend.settings.verify.time_limit
        runner = Runner(landing.repository, lambda lines: self.call_later(self._add, lines), self._cancel, limit)
        try:
            await to_thread(landing.repository.records().approve, landing.commands)
            landed = await to_thread(land, self._backend, landing, runner)
        except (Refused, BadInput, Cancelled) as problem:
            self.say(str(problem) or f"Stopped. {landing.target} was not moved.")
            self._enter(_Phase.OVER, back="Close")
            return
        board = await to_thread(self._backend.current_board, [self._within], everything=True)
        with suppress(BadInput):  # the landing stands, and must be reported
            self._landed = await to_thread(landed_branches, landing.repository, board.items)
        rows = [f"✓ {each.code.name}  {each.title}" for each in landed.branches]
        self._offer_removal([*_left_out(landing), *[f"# Landed {len(rows)}", *rows] * bool(rows)])
        moved = f"{landing.target} is at {landed.commit[:8]}, green after {counted(landed.rounds, 'test run')}"
        self.say(verified(moved) if rows else ink(f"{landing.target} was not moved.", Ink.ATTENTION))

    @work(group="landing")
    async def _remove(self) -> None:
        repository = self._backend.repository_of(self._within)
        gone = await to_thread(lambda: list(remove_landed(repository, self._landed)))
        kept = [f"✗ {code.name}: {why}" for code, why in gone if why]
        self._show(
            [
                *[f"# Kept {len(kept)}", *kept, ""] * bool(kept),
                f"# Removed {len(gone) - len(kept)}",
                *(f"✓ {code.name}" for code, why in gone if not why),
            ]
        )
        self._enter(_Phase.OVER, back="Close")
