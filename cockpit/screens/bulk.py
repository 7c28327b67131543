"""The board's keys for many items at once: select, verify in the background, accept, return and land."""

from asyncio import to_thread
from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

from textual.app import App

from ...models.board import Board, Item, Key
from ...models.errors import BadInput
from ...models.log import ACCEPT
from ...models.verifying.items import has_code, is_clean, obstacles
from ...models.wording import counted
from ...widgets.bars import Hint
from ...widgets.board_panes import BoardPanes
from ..core.backend import REMOTE, Backend
from ..core.deciding.shared_actions import VERIFY
from .base import keys_of, tell
from .decisions import NO_SELECTION, why_read_only

if TYPE_CHECKING:
    from ..core.deciding.batch import Batch
    from ..core.verifying.automatic import AutomaticVerify
    from ..core.verifying.queue import VerifyJob, VerifyQueue


class Bulk:
    """What it needs beyond the hints is imported on first use, to keep the launch short."""

    def __init__(self, app: App[Any], backend: Backend, panes: BoardPanes, reread: Callable[[], None]) -> None:
        self._app, self._backend, self._panes, self._reread = app, backend, panes, reread
        # Called with the header's words about the runs, on the screen's thread; and when a run has ended, on its own.
        self.on_progress: Callable[[str], None] = lambda _words: None
        self.on_result: Callable[[], None] = lambda: None
        self._selected: dict[Key, None] = {}
        self._queue: VerifyQueue | None = None
        self._automatic: AutomaticVerify | None = None
        self._was_busy = False

    @property
    def queue(self) -> "VerifyQueue":
        from ..core.verifying.queue import VerifyQueue

        self._queue = self._queue or VerifyQueue(self._backend, self._changed)
        return self._queue

    def close(self) -> None:
        if self._queue:
            self._queue.close()

    def _changed(self, job: "VerifyJob") -> None:
        if job.is_over:
            self.on_result()
        self._app.call_later(self._show)

    def _show(self) -> None:
        jobs = list(self._queue.jobs.values()) if self._queue else []
        under_way = {job.item.key: job.state.value for job in jobs if not job.is_over}
        self._panes.show_tags(frozenset(self._selected), under_way)
        self.on_progress(f"verifying {len(jobs) - len(under_way)}/{len(jobs)}" if under_way else "")
        if self._was_busy and not under_way:
            passed = sum(bool(job.runs) and all(run.passed for run in job.runs) for job in jobs)
            failed = sum(any(run.failed for run in job.runs) for job in jobs)
            counts = ((passed, "passed"), (failed, "failed"), (len(jobs) - passed - failed, "unchecked"))
            tell(self._app, "Verified: " + ", ".join(f"{count} {word}" for count, word in counts if count) + ".")
            self._reread()
        self._was_busy = bool(under_way)

    def follow(self, board: Board) -> None:
        backend = self._backend
        if any(each.verify_automatically for each in backend.settings.repository.values()) and not self._refusal(
            runs=True
        ):
            from ..core.verifying.automatic import AutomaticVerify

            self._automatic = self._automatic or AutomaticVerify(backend, self.queue)
            self._automatic.offer(board)

    @property
    def selected(self) -> list[Item]:
        return [item for key in self._selected if (item := self._panes.board.find(key))]

    def toggle(self) -> bool:
        """Returns whether the row could be selected."""
        item = self._panes.selected
        if item is None or not has_code(item):
            tell(self._app, f"{item.label} has no code of its own." if item else "Move to a row first.", trouble=True)
            return False
        if item.key in self._selected:
            del self._selected[item.key]
        else:
            self._selected[item.key] = None
        self._show()
        return True

    def clear(self) -> bool:
        """Returns whether any row was selected."""
        had, self._selected = bool(self._selected), {}
        self._show()
        return had

    def _refusal(self, *, runs: bool) -> str:
        return (
            REMOTE if self._backend.remote and runs else why_read_only(self._backend) if self._backend.read_only else ""
        )

    def _refuses(self, what: str, why: str) -> bool:
        if why:
            tell(self._app, f"No {what}: {why}.", trouble=True)
        return bool(why)

    def _can_accept(self, item: Item) -> bool:
        return not self._backend.refusal(self._backend.action_named(ACCEPT, item), item)

    def hints(self) -> list[Hint]:
        """Each counts what its key would act on."""
        keys, selected, waiting = keys_of(self._app), self.selected, self._panes.waiting_work()
        unverified = len(selected) or sum(bool(item.review and not item.review.verification.runs) for item in waiting)
        ready = [item for item in selected if not obstacles(item)] if selected else filter(is_clean, waiting)
        busy, clean = self._was_busy, sum(map(self._can_accept, ready))
        to_land = sum(bool(i.review and i.review.can_land) for i in selected or self._panes.board.to_land)
        offered = [
            (keys["runs"].hint(), busy),
            (keys["verify_all"].hint(f"verify {unverified}"), unverified and not busy and not self._refusal(runs=True)),
            (keys["accept_all"].hint(f"accept {clean}"), clean and not self._refusal(runs=False)),
            (keys["land"].hint(f"land {to_land}"), to_land and not self._refusal(runs=True)),
            (keys["back"].hint("deselect"), selected),
        ]
        return [hint for hint, applies in offered if applies]

    def start(self, name: str, item: Item | None = None, then: Callable[[], object] = lambda: None) -> None:
        """The shared verify, accept or return: on that item, or on the selected rows."""
        self.verify([item] if item else ()) if name == VERIFY else self.decide(name, item, then)

    def verify(self, items: Sequence[Item] = (), *, deep: bool = False) -> None:
        """With `items`, they are run again, and their output is shown."""
        todo = items or self.selected or self._panes.waiting_work()
        if not self._refuses("verify", self._refusal(runs=True) or "no work waits for you" * (not todo)):
            self._app.run_worker(self._verify(todo, deep=deep, at_once=bool(items)), group="verify")

    async def _verify(self, items: Sequence[Item], *, deep: bool, at_once: bool) -> None:
        by_repository = defaultdict(list)
        for item in items:
            by_repository[self._backend.repository_of(item.key).name].append(item)
        try:
            for own in by_repository.values():
                if jobs := await self._approved_jobs(own, deep=deep, again=at_once):
                    self.queue.submit(jobs)
                    self._was_busy = True
                    self._show()
                    if at_once:
                        self.show_runs()
        except BadInput as problem:
            self._refuses("verify", str(problem))

    async def _approved_jobs(self, items: Sequence[Item], *, deep: bool, again: bool) -> "list[VerifyJob]":
        from ..core.verifying.choosing import commands_for
        from ..core.verifying.queue import VerifyJob, commands_to_approve
        from .approval import ApprovalScreen

        repository = self._backend.repository_of(items[0].key)
        chosen = await to_thread(lambda: {item.key: commands_for(item, repository) for item in items})
        jobs = [VerifyJob(item, chosen[item.key].commands, deep, again) for item in items]

        def commands() -> list[str]:
            return [command for job in jobs if job.commands for command in commands_to_approve(job, repository)]

        unapproved = await to_thread(repository.records().unapproved, commands())
        if unapproved or again or not all(job.commands for job in jobs):
            name = items[0].label if len(items) == 1 else f"{counted(len(items), 'piece')} of work"
            setup = [each for each in dict.fromkeys(commands()) if all(each not in job.commands for job in jobs)]
            typed = await self._app.push_screen_wait(ApprovalScreen(f"Verify · {name}", chosen, setup, unapproved))
            if typed is None:
                return []
            for job in (each for each in jobs if typed and chosen[each.item.key].is_suggested):
                job.commands = typed
            await to_thread(repository.records().approve, commands())
            if typed and len(items) > 1:
                await to_thread(repository.records().keep_typed, typed)
        return [job for job in jobs if job.commands]

    def show_runs(self) -> None:
        from .runs import RunsScreen

        item = self._panes.selected
        if not self._refuses("runs to show", "none has been started here" * (not (self._queue and self._queue.jobs))):
            self._app.push_screen(RunsScreen(self.queue, item.key if item else None))

    def decide(self, verdict: str, item: Item | None = None, then: Callable[[], object] = lambda: None) -> None:
        """On that item; else on the selected rows; else, for an accept, on all that is verified and clean."""
        from .batch import BatchScreen

        def finished(batch: "Batch | None") -> None:
            self._reread()
            if batch:
                self.clear()
                tell(self._app, f"Written. {batch.summary.capitalize()}.")
                then()

        named = [item] if item else self.selected
        keys = [each.key for each in named or (self._panes.waiting_work() if verdict == ACCEPT else ())]
        if not self._refuses(verdict, self._refusal(runs=False) or "no work waits for you" * (not keys)):
            self._app.clear_notifications()
            self._app.push_screen(BatchScreen(self._backend, verdict, keys, only_clean=not named), finished)

    def land(self) -> None:
        from .landing import LandingScreen

        def finished(_none: None) -> None:
            self.clear()
            self._reread()

        board, here = self._panes.board, self._panes.selected
        within = next(iter([*self.selected, *board.to_land, *filter(None, [here])]), None)
        if not self._refuses("landing", self._refusal(runs=True) or NO_SELECTION * (not within)) and within:
            self._app.clear_notifications()
            self._app.push_screen(LandingScreen(self._backend, within.key, list(self._selected)), finished)

    async def withdraw(self) -> None:
        """Call it from a worker."""
        from .palette import Palette, PaletteEntry

        item = self._panes.selected
        repository = self._backend.repository_of(item.key) if item else self._backend.opened[0].repository
        try:
            approved = await to_thread(repository.records().approved)
            if self._refuses("approvals", self._refusal(runs=True) or "no command is approved here" * (not approved)):
                return
            entries = [PaletteEntry(command, f"Withdraw {command}") for command in approved]
            if isinstance(command := await self._app.push_screen_wait(Palette(entries, "Approved commands")), str):
                await to_thread(repository.records().withdraw, [command])
                tell(self._app, f"Withdrawn: {command}")
        except BadInput as problem:
            self._refuses("approvals", str(problem))
