"""The one-line bars: the board's summary on top, tabs, key hints, and a prompt."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

from textual import events
from textual.app import ComposeResult
from textual.containers import Horizontal
from textual.content import Content
from textual.message import Message
from textual.strip import Strip
from textual.widgets import Input, Label

from ..models.board import Board
from ..models.remote.address import SSH
from ..models.wording import counted, listed, tokens
from .gauges import sparkline
from .ink import Ink, fit, ink, joined, spread
from .line_widget import LineWidget


class Bar(LineWidget):
    """A line or two that fit its width."""

    def lines(self) -> list[Content]:
        raise NotImplementedError

    def render_line(self, y: int) -> Strip:
        lines = self.lines()
        return self.strip_of(lines[y] if y < len(lines) else Content())


class TopBar(Bar):
    def __init__(self, *, read_only: bool) -> None:
        super().__init__()
        self._board: Board | None = None
        self._read_only, self._frozen, self._of = read_only, "", 0
        self.other_people = self._progress = ""
        # Whether any board has been fully checked. Until then a count of zero means nothing.
        self._checked = False

    def show_others(self, names: Sequence[str], followed: str) -> None:
        other_people = f"following {followed}" if followed else f"with {listed(names, 2)}" * bool(names)
        if other_people != self.other_people:
            self.other_people = other_people
            self.refresh()

    def show_progress(self, words: str) -> None:
        self._progress = words
        self.refresh()

    def update(self, board: Board, frozen: str = "", of: int = 0) -> None:
        """`of` is the number of roots that are open, when the board shows only some."""
        self._board, self._frozen, self._of = board, frozen, of
        self._checked = self._checked or not board.checking
        self.refresh()

    def _burn(self, board: Board, *, long: bool) -> Content:
        known = [repository.spending for repository in board.repositories if repository.spending]
        if read := [repository.read for repository in board.repositories if repository.read is not None]:
            return ink(f"reading finished work {min(read):.0%}", Ink.BUSY)
        if scans := [repository.scanned for repository in board.repositories if repository.scanned is not None]:
            return ink(f"reading transcripts {min(scans):.0%}", Ink.BUSY)
        if not known:
            return Content()
        total = joined(ink("burn ", Ink.MUTED), tokens(sum(each.total for each in known)))
        rate = sum(each.per_minute for each in known)
        if not (long and rate):
            return total
        recent = [sum(minute) for minute in zip(*(each.recent for each in known), strict=True)]
        return joined(total, ink(sparkline(recent), Ink.BUSY), ink(f"{tokens(rate)}/min", Ink.MUTED), gap=" ")

    def _where(self, board: Board, room: int) -> Content:
        """The repository and branch label. If it does not fit, the branch is dropped first."""
        opened = [each for each in board.repositories if not each.worktree_of] or board.repositories
        name = opened[0].name if len(opened) == 1 else counted(len(opened), "repository", "repositories")
        branch = f" on {opened[0].branch}" if len(opened) == 1 and opened[0].branch else ""
        worktrees = len(board.repositories) - len(opened)
        more = joined(
            ink(f" + {counted(worktrees, 'worktree')}" * bool(worktrees), Ink.MUTED),
            ink(f" (1 of {self._of})" * bool(self._of), Ink.ATTENTION),
        )
        where = joined(ink(name, Ink.STRONG), ink(branch, Ink.MUTED), more)
        where = where if where.cell_length <= room else joined(ink(name, Ink.STRONG), more)
        return fit(where, min(where.cell_length, room))

    def lines(self) -> list[Content]:
        name, board, width = ink(" cockpit ", f"bold reverse {Ink.ACCENT}"), self._board, self.size.width
        if board is None:
            return [joined(name, ink("reading…", Ink.MUTED), gap="  ")]
        waiting, _, working = board.headline.partition(" · ")
        waiting = waiting if board.queue or self._checked else "checking…"
        counts = joined(
            ink(waiting, f"bold {Ink.ATTENTION}" if board.queue else Ink.MUTED),
            ink(f" · {working}" * bool(working), Ink.MUTED),
        )
        counts = joined(counts, ink(f" · {self._progress}" * bool(self._progress), f"bold {Ink.BUSY}"))
        health = ink("▲ polling", Ink.ATTENTION) if board.watch_trouble else ink("● live", Ink.GOOD)
        if away := sum(item.key.harness == SSH for item in board.queue):
            health = ink(f"▲ {counted(away, 'host')} not live", Ink.ATTENTION)
        health = ink(f"■ {self._frozen}", f"bold {Ink.ATTENTION}") if self._frozen else health
        mode = ink("read-only" if self._read_only else "", Ink.ATTENTION)
        other_people = ink(self.other_people, f"bold {Ink.ACCENT}")
        other_people = fit(other_people, min(other_people.cell_length, width // 4))
        spare = width - other_people.cell_length
        burn = Content() if other_people and spare < 90 else self._burn(board, long=spare >= 100)
        right = joined(other_people, burn, mode, health, gap="   ")
        room = width - name.cell_length - counts.cell_length - right.cell_length - 6
        return [spread(joined(name, " ", self._where(board, room), "   ", counts), right, width)]


class LimitsBar(Bar):
    """Shows what cannot be checked. It is below the lists because it appears late, and would move every row."""

    def __init__(self) -> None:
        super().__init__()
        self._limits: list[str] = []
        self.display = False

    def update(self, board: Board) -> None:
        limits = [f"changes show late: {board.watch_trouble}"] if board.watch_trouble else []
        repositories, names = board.repositories, defaultdict(list)
        for repository in repositories:
            for limit in repository.limits:
                names[limit].append(repository.name)
        limits += [f"{listed(own)}: " * (len(own) < len(repositories)) + limit for limit, own in names.items()]
        if limits != self._limits:
            self._limits, self.display = limits, bool(limits)
            self.refresh()

    def lines(self) -> list[Content]:
        return [fit(ink("? " + " · ".join(self._limits), Ink.MUTED), self.size.width)]


def _index_at(x: int, parts: Sequence[Content], gap: int) -> int | None:
    for index, part in enumerate(parts):
        if 0 <= x < part.cell_length:
            return index
        x -= part.cell_length + gap
    return None


class TabBar(Bar):
    @dataclass
    class Picked(Message):
        index: int

    def __init__(self) -> None:
        super().__init__()
        self._tabs: list[Content] = []
        self._active, self._gap = 0, 3

    def update(self, titles: Sequence[str], active: int, marks: Mapping[str, Content] | None = None) -> None:
        """Sets the tabs. `marks` are drawn after the titles that they are keyed by."""
        self.display = bool(titles)
        tabs = [
            joined(ink(title, Ink.HEADING if n == active else Ink.MUTED), (marks or {}).get(title, ""), gap=" ")
            for n, title in enumerate(titles)
        ]
        if ([tab.plain for tab in tabs], active) == ([tab.plain for tab in self._tabs], self._active):
            return
        self._gap = 3 if len(titles) < 8 else 2
        self._tabs, self._active = tabs, active
        self.refresh()

    def lines(self) -> list[Content]:
        rules = [
            ink("━" * tab.cell_length, Ink.ACCENT) if index == self._active else ink("─" * tab.cell_length, Ink.FAINT)
            for index, tab in enumerate(self._tabs)
        ]
        rule = ink("─" * self._gap, Ink.FAINT).join([*rules, ink("─" * self.size.width, Ink.FAINT)])
        return [fit(joined(*self._tabs, gap=" " * self._gap), self.size.width), rule]

    def on_click(self, event: events.Click) -> None:
        if (index := _index_at(event.x - self.gutter.left, self._tabs, self._gap)) is not None:
            self.post_message(self.Picked(index))


class Hint(NamedTuple):
    name: str
    key: str
    label: str


@cache
def _drawn(hint: Hint) -> Content:
    return joined(ink(hint.key, Ink.HEADING), " ", ink(hint.label, Ink.MUTED))


class KeyBar(Bar):
    """Hints for the keys that apply. When they do not fit, those before the `always` ones are dropped."""

    @dataclass
    class Pressed(Message):
        name: str

    def __init__(self) -> None:
        super().__init__()
        self._hints: Sequence[Hint] = ()
        self._always: Sequence[Hint] = ()

    def update(self, hints: Sequence[Hint], always: Sequence[Hint] = ()) -> None:
        if (hints, always) != (self._hints, self._always):
            self._hints, self._always = hints, always
            self.refresh()

    def _shown(self) -> dict[str, Content]:
        shown = {hint.name: _drawn(hint) for hint in (*self._hints, *self._always)}
        excess = sum(part.cell_length + 2 for part in shown.values()) - 2 - self.size.width
        for hint in reversed(self._hints):
            if excess > 0:
                excess -= shown.pop(hint.name).cell_length + 2
        return shown

    def lines(self) -> list[Content]:
        return [fit(joined(*self._shown().values(), gap="  "), self.size.width)]

    def on_click(self, event: events.Click) -> None:
        shown = self._shown()
        if (index := _index_at(event.x - self.gutter.left, list(shown.values()), 2)) is not None:
            self.post_message(self.Pressed(list(shown)[index]))


class Prompt(Horizontal):
    """One line of input, after a word that says what it is for."""

    def __init__(self, label: str = "", placeholder: str = "") -> None:
        super().__init__()
        self.label = Label(label, markup=False)
        self.input = Input(placeholder=placeholder, compact=True, select_on_focus=False)
        # A blinking cursor would repaint an idle screen.
        self.input.cursor_blink = False

    def compose(self) -> ComposeResult:
        yield self.label
        yield self.input
