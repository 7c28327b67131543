"""Opens an item's diff, after asking which commit range if there are several."""

from collections.abc import Sequence
from functools import partial
from typing import Any, ClassVar

from textual.app import App, ComposeResult
from textual.binding import BindingType
from textual.content import Content

from ...models.board import Item
from ...models.diff.change_set import CommitRange
from ...models.findings import Place
from ...widgets.ink import Ink, fit, ink, joined
from ...widgets.lines import CursorView
from ...widgets.sheet import Row
from .base import Dialog, tell
from .decisions import Decisions
from .diff import DiffScreen
from .keys import bindings


class RangePicker(Dialog[str]):
    """Returns a commit range's name, or `first-last` for several in a row."""

    BINDINGS: ClassVar[list[BindingType]] = [*bindings("open", "fold", "diff")]

    def __init__(self, name: str, commit_ranges: Sequence[CommitRange]) -> None:
        super().__init__(f"Diff · {name}", "-small")
        self._commit_ranges, self._list = commit_ranges, CursorView(classes="choices")
        self._start: str | None = None
        self.frame.border_subtitle = ink(self.keys.fill("{fold} selects from here · {open} opens · {close} closes"))

    def compose(self) -> ComposeResult:
        with self.frame:
            yield self._list

    def on_mount(self) -> None:
        self._list.cursor = next(
            (each.name for each in self._commit_ranges if each.current), self._commit_ranges[0].name
        )
        self.on_cursor_view_moved()
        self.call_after_refresh(self._list.reveal)

    def _run(self) -> list[str]:
        names, here = [each.name for each in self._commit_ranges if each.joins], str(self._list.cursor)
        if self._start is None or here not in names:
            return [here]
        first, last = sorted((names.index(self._start), names.index(here)))
        return names[first : last + 1]

    def on_cursor_view_moved(self) -> None:
        run, empty = set(self._run() if self._start else ()), Content()

        def line(commit_range: CommitRange) -> Content:
            mark = ink("● " if commit_range.name in run else "  ", Ink.ACCENT)
            return joined(mark, fit(ink(commit_range.name, Ink.STRONG), 8), commit_range.title)

        self._list.show([Row(empty, each.name, draw=partial(line, each)) for each in self._commit_ranges])

    def on_cursor_view_chosen(self) -> None:
        self.action_open()

    def action_fold(self) -> None:
        here = next(each for each in self._commit_ranges if each.name == self._list.cursor)
        self._start = here.name if here.joins and self._start is None else None
        self.on_cursor_view_moved()

    def action_open(self) -> None:
        run = self._run()
        self.dismiss("-".join(dict.fromkeys((run[0], run[-1]))))

    def action_diff(self) -> None:
        self.action_open()


def show_diff(app: App[Any], decisions: Decisions, item: Item | None, place: Place | None) -> None:
    if (why_not := decisions.no_diff(item)) or item is None:
        tell(app, f"No diff: {why_not}.", trouble=True)
        return

    def show(commit_range: str | None) -> None:
        if commit_range:
            app.push_screen(DiffScreen(decisions, item, commit_range=commit_range))

    commit_ranges = decisions.backend.adapter_of(item.key).commit_ranges(item)
    if not commit_ranges:
        app.push_screen(DiffScreen(decisions, item, place))
    elif len(commit_ranges) == 1:
        show(commit_ranges[0].name)
    elif pointed_at := next((each.name for each in commit_ranges if place and each.place == place), None):
        show(pointed_at)
    else:
        app.push_screen(RangePicker(item.key.id, commit_ranges), show)
