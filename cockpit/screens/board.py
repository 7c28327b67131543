"""The board: connects the panes to the keys, the files and the actions."""

from asyncio import to_thread
from collections.abc import Callable, Hashable, Mapping, Sequence
from pathlib import Path
from typing import ClassVar

from textual import events, work
from textual.app import ComposeResult
from textual.binding import BindingType
from textual.widgets import Static

from ...models.board import Board, Item, Key
from ...models.history.summary import HistorySummary
from ...models.log import ACCEPT, RETURN
from ...models.remote.rows import remote_detail
from ...models.wording import shortened
from ...widgets.bars import KeyBar, LimitsBar, TopBar
from ...widgets.board_panes import BoardPanes
from ...widgets.board_prompt import BoardPrompt
from ...widgets.claims import CLAIMS_VIEW
from ...widgets.detail_pane import DetailPane
from ...widgets.empty_board import EmptyBoard
from ...widgets.ink import Ink, ink, joined
from ...widgets.overview import OVERVIEW
from ...widgets.queue_list import NOTHING, NOTHING_YET
from ...widgets.sheet import View
from ..core.backend import Backend
from ..core.deciding.shared_actions import VERIFY
from ..core.history.observer import News
from ..workspace.workspace import Workspace
from .base import NARROW, Movable, tell
from .board_filter import BoardFilter
from .board_hints import board_hints
from .bulk import Bulk
from .decisions import NO_SELECTION, Decisions, folder_of
from .keys import COMMANDS, KeyGroup, bindings
from .pages import read_page
from .paired import FollowAsked
from .visits import GO_THERE, Visit, goes_there, hints_there

START_DEMO = "demo"
_AGE_SECONDS = 20


class BoardScreen(Movable[None]):
    BINDINGS: ClassVar[list[BindingType]] = [*bindings(KeyGroup.BOARD, KeyGroup.MANY)]
    AUTO_FOCUS = ""
    BLANK = True

    def __init__(
        self, backend: Backend, reread: Callable[[], None], first: Board | None, visit: Visit | None = None
    ) -> None:
        super().__init__()
        self._backend, self._reread, self._first = backend, reread, first
        self.visit, self._has_note = visit, False
        self.decisions = Decisions(backend, reread)
        self.panes = BoardPanes(self._views_of, backend.clock)
        self.panes.when_wanted = backend.want
        self.panes.detail.sheet.key_of = lambda name: self.decisions.key_of(name, self.panes.selected)
        self._top, self._limits, self._key_bar = TopBar(read_only=backend.read_only), LimitsBar(), KeyBar()
        self._prompt = BoardPrompt(self.panes, self._key_bar)
        self._board_filter, self._banner = BoardFilter(), Static(classes="banner")
        looks_for = [each for harness in backend.harnesses for each in harness.looks_for]
        self._empty = EmptyBoard(looks_for, self.decisions.key_of("demo"))
        self._summary: HistorySummary | None = None
        self._ever_queued: set[Key] = set()
        self.bulk = Bulk(self.app, backend, self.panes, reread)
        self.bulk.on_progress, self.decisions.start_shared = self._top.show_progress, self.bulk.start

    def _views_of(self, item: Item) -> Sequence[View]:
        if remote_detail(item):
            from ...widgets.remote import REMOTE_VIEW

            return [REMOTE_VIEW]
        own = self._backend.adapter_of(item.key).views(item) or [OVERVIEW]
        has_claims = item.work is not None and not item.work.is_empty
        return (*own, CLAIMS_VIEW) if has_claims and own[0].title != CLAIMS_VIEW.title else own

    def compose(self) -> ComposeResult:
        yield from (self._top, self.panes)
        yield from (self._empty, self._limits, self._banner, self._key_bar, self._prompt)

    def on_mount(self) -> None:
        self.set_interval(_AGE_SECONDS, self.panes.redraw_times)
        self.set_class(self.app.size.width < NARROW, "-narrow")
        if self._first:
            self.follow(self._first)
        self._first = None

    def on_resize(self, event: events.Resize) -> None:
        self.set_class(event.size.width < NARROW, "-narrow")
        self.panes.redraw()

    def follow(self, board: Board) -> None:
        self._board_filter.follow(board)
        self._show()
        self.bulk.follow(board)
        if self.visit:
            self.call_after_refresh(self._begin_visit)

    async def _begin_visit(self) -> None:
        visit, self.visit = self.visit, None
        if visit:
            await visit.begin(self)

    def _goes_there(self, name: str = "") -> bool:
        return bool(self._backend.machines) and goes_there(self.app, self.decisions, self.panes.selected, name)

    def _show(self) -> None:
        board_filter, board = self._board_filter, self._board_filter.shown
        self.set_class(not board.items, "-empty")
        self._top.update(
            board, board_filter.frozen_words, len(board_filter.live.repositories) if board_filter.root else 0
        )
        self._limits.update(board)
        self._empty.show([note for each in board.repositories for note in each.unread])
        if board is not self.panes.board:
            self.panes.show(board)
        self._show_banner()

    def show_note(self, text: str) -> None:
        """Puts a line in the banner in place of the history's summary."""
        self._has_note = True
        self.add_class("-news")
        self._banner.update(ink(text, Ink.ATTENTION))

    def hear(self, news: News) -> None:
        """Shows the history's summary as a banner. A dialog would interrupt a lead who is already typing."""
        if summary := news.summary:
            self._summary = summary
            self.add_class("-news")
            self._show_banner()

    def _show_banner(self) -> None:
        if self._summary and self.has_class("-news") and not self._has_note:
            self._ever_queued |= (queued := {item.key for item in self.live.queue})
            summary = self._summary.without_waits_of(self._ever_queued - queued)
            self.set_class(bool(summary.by_kind), "-news")
            key, title = ink(self.keys["timeline"].shown_keys[0], Ink.HEADING), summary.title(self._backend.clock())
            self._banner.update(joined(key, ink(f"{title}:", Ink.STRONG), summary.counts, gap=" "))

    def on_board_panes_changed(self) -> None:
        self.call_after_refresh(self._show_hints)

    def _show_hints(self) -> None:
        narrow, with_others = self.has_class("-narrow"), bool(self._top.other_people)
        hints = board_hints(
            self.keys, self.panes, self._board_filter, self.decisions, narrow=narrow, with_others=with_others
        )
        many = hints_there(self.keys, self.panes.board, self.panes.selected)
        many = self.bulk.hints() if many is None else many
        self._key_bar.update([*many, *hints], [self.keys["help"].hint(), self.keys["quit"].hint()])

    async def on_key_bar_pressed(self, message: KeyBar.Pressed) -> None:
        await self.perform(message.name)

    @property
    def live(self) -> Board:
        return self._board_filter.live

    def go_to(self, key: Key) -> None:
        if not self.panes.board.row(key):
            self._board_filter.root = self._board_filter.frozen = None
            self._show()
        self.panes.go_to(key)

    def show_others(self, names: Sequence[str], followed: str, visitors: Mapping[Key, Sequence[str]]) -> None:
        alone = not self._top.other_people
        self._top.show_others(names, followed)
        self.panes.show_visitors(visitors)
        if alone == bool(names):
            self.on_board_panes_changed()

    def action_follow(self) -> None:
        self.post_message(FollowAsked())

    async def perform(self, target: Hashable | None) -> None:
        if isinstance(target, Key):
            self.go_to(target)
        elif isinstance(target, str) and self._goes_there(target):
            return
        elif isinstance(target, str) and target not in COMMANDS:
            self._decide(target)
        elif isinstance(target, str):
            await self.run_action(target)

    def on_key(self, event: events.Key) -> None:
        if self._prompt.display:
            return
        if name := self.decisions.named_by(event, self.panes.selected):
            event.stop()
            if not self._goes_there(name):
                self._decide(name)
        elif self._backend.machines and any(self.keys[each].has(event) and self._goes_there(each) for each in GO_THERE):
            event.stop()

    def _decide(self, name: str) -> None:
        if name in (VERIFY, ACCEPT, RETURN) and self.bulk.selected:
            self.bulk.start(name)
        else:
            self.decisions.start(self.app, name, self.panes.selected, self.panes.detail.place)

    def action_select(self) -> None:
        if remote_detail(self.panes.selected):
            tell(self.app, "Rows of another machine cannot be selected together here: open one there.", trouble=True)
        elif self.bulk.toggle():
            self.panes.list.action_scroll_down()

    def action_verify_all(self) -> None:
        self.bulk.verify()

    def action_verify_deep(self) -> None:
        self.bulk.verify(deep=True)

    def action_runs(self) -> None:
        self.bulk.show_runs()

    def action_accept_all(self) -> None:
        self.bulk.decide(ACCEPT)

    def action_land(self) -> None:
        self.bulk.land()

    def action_approvals(self) -> None:
        self.run_worker(self.bulk.withdraw(), group="approvals")

    @work(group="journal", exclusive=True)
    async def on_detail_pane_journal_wanted(self, message: DetailPane.JournalWanted) -> None:
        item, path = self.panes.board.find(message.key), message.journal.path
        if remote_detail(item):  # the file is over there
            self.panes.detail.go_back()
            self._goes_there()
            return
        lines, paint = await to_thread(read_page, folder_of(item, path) if item else Path(message.key.root), path)
        self.panes.detail.show_journal(message.key, message.journal, lines, paint)

    def on_board_panes_evidence_wanted(self, message: BoardPanes.EvidenceWanted) -> None:
        from .evidence import show_evidence

        if (item := self.panes.selected) and not self._goes_there():
            show_evidence(self.app, self.decisions, item, message.target)

    def action_back(self) -> None:
        if self._prompt.display:
            self._prompt.cancel()
        elif not self.panes.reading:
            if self.bulk.clear():
                return
            if not self.panes.filter:
                self.remove_class("-news")
            self.panes.set_filter("")
        elif not self.panes.detail.go_back():
            self.panes.focus_pane(self.panes.list)

    def action_next_pane(self) -> None:
        self.panes.step_pane(1)

    def action_previous_pane(self) -> None:
        self.panes.step_pane(-1)

    def _step_tab(self, step: int) -> None:
        if self.has_class("-narrow") and not self.panes.reading:
            self.panes.focus_pane(self.panes.detail)
        self.panes.detail.step_tab(step)

    def action_next_tab(self) -> None:
        self._step_tab(1)

    def action_previous_tab(self) -> None:
        self._step_tab(-1)

    def action_next_need(self) -> None:
        if not self.panes.go_to_next_need():
            board = self.panes.board
            tell(self.app, NOTHING_YET if board.checking else NOTHING if board.items else "No agent's work was found.")

    def action_fold(self) -> None:
        self.panes.work.set_open(None)

    def action_filter(self) -> None:
        self._prompt.open()

    def action_next_match(self) -> None:
        self.find_in(self.panes.detail.text, 1)

    def action_previous_match(self) -> None:
        self.find_in(self.panes.detail.text, -1)

    def action_edit(self) -> None:
        self.decisions.edit(self.app, self.panes.selected, self.panes.detail.place)

    def action_copy(self) -> None:
        if item := self.panes.selected:
            self.app.copy_to_clipboard(text := item.to_copy or item.key.id)
            tell(self.app, f"Copied {shortened(text, 200)}")
        else:
            tell(self.app, f"Nothing to copy: {NO_SELECTION}.", trouble=True)

    def action_diff(self) -> None:
        from .ranges import show_diff

        show_diff(self.app, self.decisions, self.panes.selected, self.panes.detail.place)

    @property
    def _workspace(self) -> Workspace:
        """The workspace of the selected item."""
        item = self.panes.selected
        return (self._backend.reader_of(item.key) if item else self._backend.readers[0]).workspace

    @work(group="undo", exclusive=True)
    async def action_undo(self) -> None:
        from .history import undo

        await undo(self.app, self._backend, self._workspace)
        self._reread()

    def action_burn(self) -> None:
        from .burn import BurnScreen

        self.app.push_screen(BurnScreen(self._backend, self.panes.board, self.panes.selected))

    def action_timeline(self) -> None:
        from .timeline import TimelineScreen

        self.remove_class("-news")
        self.app.push_screen(
            TimelineScreen(self.decisions, self._board_filter.live, self._summary, self._board_filter.root),
            self.perform,
        )

    def action_freeze(self) -> None:
        self._board_filter.frozen = None if self._board_filter.frozen else self._board_filter.live
        self._show()

    def action_repository(self) -> None:
        from .palette import Palette, repository_entries

        def narrow(root: Hashable | None) -> None:
            if isinstance(root, str):
                self._board_filter.root = root or None
                self._show()
                self.panes.leave_what_is_gone()

        self.app.push_screen(Palette(repository_entries(self._board_filter.live), "Repositories"), narrow)

    @work(group="resume")
    async def action_resume(self) -> None:
        await self.decisions.resume(self.app, self.panes.selected)

    def action_snooze(self) -> None:
        self.decisions.snooze(self.app, self.panes.selected)

    def action_workers(self) -> None:
        from .workers import WorkersScreen

        self.app.push_screen(WorkersScreen(self._backend, self.panes.board))

    def action_log(self) -> None:
        from .history import LogScreen

        self.app.push_screen(LogScreen(self._workspace), self.perform)

    def action_reread(self) -> None:
        self._reread()

    async def action_theme(self) -> None:
        await self.app.run_action("next_theme")

    def action_demo(self) -> None:
        if self._backend.remote:
            tell(self.app, "The demo cannot be started from a browser.", trouble=True)
        elif self._board_filter.live.items:
            tell(self.app, "There is real work here. To see the demo, quit and run `cockpit demo`.")
        else:
            self.app.exit(START_DEMO)

    def action_palette(self) -> None:
        from .palette import Palette, board_entries

        entries = board_entries(self.keys, self.decisions, self._board_filter.live, self.panes.selected)
        self.app.push_screen(Palette(entries), self.perform)

    def action_help(self) -> None:
        from .help import HelpScreen

        item = self.panes.selected
        self.app.push_screen(HelpScreen(self._backend, None if remote_detail(item) else item))

    def action_quit(self) -> None:
        self.app.exit()
