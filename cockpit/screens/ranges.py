"""Opens an item's diff, after asking which stretch of its work is meant if there are several."""

from collections.abc import Sequence
from functools import partial
from typing import Any, ClassVar

from textual.app import App, ComposeResult
from textual.binding import BindingType
from textual.content import Content

from harness_cockpit.cockpit.screens.base import Dialog, tell
from harness_cockpit.cockpit.screens.decisions import Decisions
from harness_cockpit.cockpit.screens.diff import DiffScreen
from harness_cockpit.cockpit.screens.keys import bindings
from harness_cockpit.models.board import Item
from harness_cockpit.models.diff.subject import Stretch
from harness_cockpit.models.findings import Place
from harness_cockpit.widgets.ink import Ink, fit, ink, joined
from harness_cockpit.widgets.lines import CursorView
from harness_cockpit.widgets.sheet import Row


class StretchPicker(Dialog[str]):
    """Gives a stretch's name, or `first-last` for a run of them."""

    BINDINGS: ClassVar[list[BindingType]] = [*bindings("open", "fold", "diff")]

    def __init__(self, name: str, stretches: Sequence[Stretch]) -> None:
        super().__init__(f"Diff · {name}", "-small")
        self._stretches, self._list = stretches, CursorView(classes="choices")
        self._start: str | None = None
        self.frame.border_subtitle = ink(self.keys.fill("{fold} selects from here · {open} opens · {close} closes"))

    def compose(self) -> ComposeResult:
        with self.frame:
            yield self._list

    def on_mount(self) -> None:
        self._list.cursor = next((each.name for each in self._stretches if each.current), self._stretches[0].name)
        self.on_cursor_view_moved()
        self.call_after_refresh(self._list.reveal)

    def _run(self) -> list[str]:
        names, here = [each.name for each in self._stretches if each.joins], str(self._list.cursor)
        if self._start is None or here not in names:
            return [here]
        first, last = sorted((names.index(self._start), names.index(here)))
        return names[first : last + 1]

    def on_cursor_view_moved(self) -> None:
        run, empty = set(self._run() if self._start else ()), Content()

        def line(stretch: Stretch) -> Content:
            mark = ink("● " if stretch.name in run else "  ", Ink.ACCENT)
            return joined(mark, fit(ink(stretch.name, Ink.STRONG), 8), stretch.title)

        self._list.show([Row(empty, each.name, draw=partial(line, each)) for each in self._stretches])

    def on_cursor_view_chosen(self) -> None:
        self.action_open()

    def action_fold(self) -> None:
        here = next(each for each in self._stretches if each.name == self._list.cursor)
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

    def show(stretch: str | None) -> None:
        if stretch:
            app.push_screen(DiffScreen(decisions, item, stretch=stretch))

    stretches = decisions.desk.adapter_of(item.key).stretches(item)
    if not stretches:
        app.push_screen(DiffScreen(decisions, item, place))
    elif len(stretches) == 1:
        show(stretches[0].name)
    elif pointed_at := next((each.name for each in stretches if place and each.place == place), None):
        show(pointed_at)
    else:
        app.push_screen(StretchPicker(item.key.id, stretches), show)
