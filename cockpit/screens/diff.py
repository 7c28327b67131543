"""The diff screen of one item. It does not update while open, but says when it is out of date."""

from asyncio import to_thread, wrap_future
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import ClassVar

from textual import events, work
from textual.binding import BindingType

from ...models.board import Board, Item
from ...models.diff.comments import Comment
from ...models.diff.layout import RowKind
from ...models.diff.patch import FileDiff
from ...models.errors import BadInput, Refused
from ...models.findings import Place
from ...models.pairing import OtherPeople, Position
from ...models.wording import listed, shortened
from ...widgets.diff.files import facts_line, summary_line
from ...widgets.diff.syntax import lexer_for
from ..core.deciding.diffs import OpenDiff, carries_comments, open_diff, review_notes_of
from ..core.deciding.drafts import Draft, in_turn
from ..workspace.store import StoreError
from .base import tell
from .comment import CommentForm, comment_at
from .decisions import Decisions
from .diff_panes import DiffPanes
from .diff_people import DiffPeople
from .keys import BORROWED_BY_DIFF, COMMANDS, KeyGroup, bindings
from .paired import FollowAsked, Paired

_NO_COMMENTS_ON_A_RANGE = "Comments go into a task's evaluation, and a range has none. {copy} copies path:line."


class DiffScreen(Paired, DiffPanes):
    BINDINGS: ClassVar[list[BindingType]] = [*bindings(KeyGroup.DIFF, *BORROWED_BY_DIFF)]
    is_diff = True

    def __init__(
        self, decisions: Decisions, item: Item, start_at: Place | None = None, commit_range: str | None = None
    ) -> None:
        super().__init__(decisions.backend)
        self._decisions, self._item, self._start_at, self._commit_range = decisions, item, start_at, commit_range
        self._review_notes = review_notes_of(self.backend, item, commit_range)
        self._opened: OpenDiff | None = None
        self._since: Sequence[FileDiff] | None = None
        self._comments: list[Comment] = []
        self._reviewed: set[str] = set()
        self._outdated: list[str] = []
        self.other_people = DiffPeople(self._view, (item.key, commit_range), self.backend.presence.other_people)
        self._view.reader = self.backend.who(self.backend.reader_of(item.key).workspace)

    def item_in_help(self) -> Item:
        return self._item

    def on_mount(self) -> None:
        self._draw_bars("reading…")
        self._load()

    def on_unmount(self) -> None:
        self._remember_look()

    def _remember_look(self) -> None:
        """Saves which files were seen, in the background. The board reports a store failure."""
        diffs = {diff.path: diff for diff in (*(self._since or ()), *(self._opened.diffs if self._opened else ()))}
        seen = [diff for path, diff in diffs.items() if path in self._view.seen]
        in_turn(lambda: self._review_notes.looked_at(seen))

    def _read(self) -> tuple[Item, OpenDiff]:
        self._remember_look()
        # The first reading trusts the live board, to open at once; `follow` says so if that was behind.
        item = self.backend.current(self._item.key) if self._opened else self._item
        opened = open_diff(self.backend, item, self._commit_range)
        for diff in opened.diffs:
            lexer_for(diff.path)
        return item, opened

    @work(group="diff", exclusive=True)
    async def _load(self) -> None:
        try:
            self._item, opened = await to_thread(self._read)
            since = None if self._since is None else await to_thread(opened.since_last_look)
        except (Refused, BadInput) as problem:
            tell(self.app, f"No diff: {problem}", trouble=True)
            if self._opened is None and self.is_active:
                self.dismiss(None)
            return
        self._opened, self._since, self._comments, self._outdated = opened, since, list(opened.comments), []
        self._reviewed = {diff.path for diff in opened.diffs if opened.reviewed.get(diff.path) == diff.file.digest}
        self._view.seen.clear()
        self._commits.update(opened.change_set.commits)
        self._facts.update(facts_line(opened.change_set.facts))
        self._facts.display = bool(opened.change_set.facts)
        self._show()
        self._decisions.reread()
        if self._start_at:
            self._view.go_to_file(self._start_at.path)
            if self._start_at.line:
                self._view.go_to_line(self._start_at.line)
            self._start_at = None
        self.other_people.lead_again()
        self._read_comments()

    def _show(self) -> None:
        diffs = self._since if self._since is not None else self._opened.diffs if self._opened else ()
        self._view.show(diffs, self._comments, self._reviewed)
        self._files.update(diffs, self._reviewed)
        self._show_comments()

    def placed(self, position: Position) -> Position:
        return position.model_copy(
            update={"item": self._item.key, "commit_range": self._commit_range, "spot": self._view.spot}
        )

    def show_followed(self, name: str) -> None:
        if name != self.other_people.followed:
            self.other_people.followed = name
            self._draw_bars()

    def meet(self, other_people: OtherPeople, *, news: bool) -> None:
        self.other_people.everyone = other_people
        self._read_comments() if news else self._show_comments()

    @work(group="comments", exclusive=True)
    async def _read_comments(self) -> None:
        with suppress(StoreError):
            self._comments = await wrap_future(in_turn(self._review_notes.comments))
        self._show_comments()

    def _show_comments(self) -> None:
        if opened := self._opened:
            self.other_people.show_comments(self._comments, opened.placed)
            self._draw_bars()

    def action_follow(self) -> None:
        self.post_message(FollowAsked())

    def follow(self, board: Board) -> None:
        """Checks whether a newer board makes the diff out of date, without changing what is shown."""
        if item := board.find(self._item.key):
            self._notice(item)

    def _notice(self, item: Item) -> None:
        if self._opened:
            with suppress(Refused):  # git is still being asked
                self._outdated = self._opened.change_set.differences(self.backend.diff_of(item))
            self._item = item
            self._draw_bars()

    def _draw_bars(self, notice: str = "") -> None:
        span = self._opened.change_set.span if self._opened else ""
        notice = notice or (self._opened.change_set.caution if self._opened else "")
        if self._outdated:
            notice = self.keys.fill("▲ out of date, {reread} reads it again: ") + listed(self._outdated, 2)
        span = span if self._since is None else "since your last look"
        title = shortened(self._item.title, 32) if self._item.is_session else ""
        self._top.update(
            summary_line(
                f"{title} {self._item.label} {self._commit_range or ''}".strip(),
                span,
                self._view.diffs,
                len(self._comments),
                notice,
                self.other_people.words,
            )
        )
        # The last hints are dropped in a narrow terminal, which also hides the list of files.
        self.show_hints(
            self.keys["next_hunk"].hint(),
            self.keys["next_file"].hint(),
            self.keys["next_pane"].hint("files"),
            self.keys["reviewed"].hint(),
            *[self.keys["comment"].hint()] * (not self._commit_range),
            *self._decisions.hints(self._item),
            self.keys["since"].hint(),
            *[self.keys["follow"].hint()] * bool(self.other_people.everyone.people),
            self.keys["filter"].hint("search"),
        )

    def on_key(self, event: events.Key) -> None:
        if not self.search_bar.display and (name := self._decisions.named_by(event, self._item)):
            event.stop()
            self._decide(name)

    async def perform(self, name: str) -> None:
        await self.run_action(name) if name in COMMANDS else self._decide(name)

    @work(group="decide", exclusive=True)
    async def _decide(self, name: str) -> None:
        """The decision is about what the lead has read, so a diff that is out of date must be read again first."""
        with suppress(Refused, BadInput):
            self._notice(await to_thread(self.backend.current, self._item.key))
        if not self.is_current:
            return
        if self._outdated:
            tell(
                self.app,
                self.keys.fill("The diff is out of date. Press {reread} to read it again, then decide."),
                trouble=True,
            )
        else:
            self._decisions.start(self.app, name, self._item, then=lambda: self.call_later(self.action_quit))

    def _keep(self, save: Callable[[], None]) -> None:
        """Saves in the background. The application reports a failure, as the screen may be closed by then."""
        app = self.app

        def attempt() -> None:
            try:
                save()
            except StoreError as problem:
                app.call_later(tell, app, f"That could not be kept: {problem}", trouble=True)

        in_turn(attempt)

    def action_reviewed(self) -> None:
        diff = self._view.file
        done = diff is not None and diff.path not in self._reviewed
        if diff:
            self._keep(lambda: self._review_notes.mark({diff.path: diff.file.digest if done else None}))
            self._reviewed ^= {diff.path}
            in_turn(self._decisions.reread)  # a session whose files are all reviewed leaves the queue
            self._view.seen.add(diff.path)
            self._view.refold(diff)
            self._files.update(self._view.diffs, self._reviewed)
            if done:
                self._view.step(RowKind.FILE, 1)

    @work(group="diff")
    async def action_since(self) -> None:
        if self._opened and not self._opened.looked_before:
            tell(self.app, "This is your first look, so all of it is new.")
        elif self._opened:
            try:
                self._since = await to_thread(self._opened.since_last_look) if self._since is None else None
            except BadInput as problem:
                tell(self.app, str(problem), trouble=True)
            self._show()

    def action_comment(self, citing: bool = False) -> None:
        comment = comment_at(self._view, self.backend.clock())
        citations = self._opened.change_set.citations if self._opened else ()
        if self._commit_range:
            tell(self.app, self.keys.fill(_NO_COMMENTS_ON_A_RANGE))
        elif comment is None:
            tell(self.app, "There is nothing to comment on.", trouble=True)
        elif citing and not citations:
            tell(
                self.app,
                "A session has no rulings to cite." if self._item.is_session else "The brief has no rulings to cite.",
                trouble=True,
            )
        else:
            name = f"comment {comment.path}:{comment.line}"
            draft = Draft(self._review_notes.store, self._item.key, name, self._review_notes.owner)
            carried = carries_comments(self.backend, self._item)
            form = CommentForm(comment, citations, draft, citing=citing, carried=carried)
            self.app.push_screen(form, self._keep_comment)

    def _keep_comment(self, new: Comment | None) -> None:
        if new:
            kept = new.model_copy(update={"kept": self.backend.clock()})
            self._keep(lambda: self._review_notes.keep(kept) if kept.text else self._review_notes.drop(kept))
            self._comments = [each for each in self._comments if each.id != kept.id] + [kept] * bool(kept.text)
            self._show_comments()
            self._read_comments()

    def action_cite(self) -> None:
        self.action_comment(citing=True)

    def _place(self) -> Place | None:
        diff, line = self._view.file, self._view.line
        return Place(path=diff.path, line=self._view.new_line_number if line else None) if diff else None

    def action_edit(self) -> None:
        self._decisions.edit(self.app, self._item, self._place())

    def action_copy(self) -> None:
        if place := self._place():
            self.app.copy_to_clipboard(str(place))
            tell(self.app, f"Copied {place}")

    def action_reread(self) -> None:
        self._load()
