"""The list of all the work, and what it shares with the queue."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from typing import NamedTuple

from rich.cells import cell_len
from textual import events
from textual.content import Content

from ..models.board import CurrentStep, Item, Key, Tone
from ..models.wording import listed
from .gauges import burn_share, marks, progress_bar
from .ink import Ink, dotted, entitle, fit, ink, joined, shape, spread, state_word
from .lead_review import review_mark
from .lines import CursorView
from .sheet import Row

LONGEST_ID = 26
_BAR = 8
_FEW = 6
_NARROW, _WIDE = 48, 64
HELD = "held still for you"


class ItemList(CursorView):
    def __init__(self) -> None:
        super().__init__(classes="pane")
        # The other people, by the item that each has selected.
        self.visitors: Mapping[Key, Sequence[str]] = {}
        # The rows that the lead has selected, and the state of each test run that is under way.
        self.chosen: frozenset[Key] = frozenset()
        self.running: Mapping[Key, str] = {}
        # Called with whether the pointer is on this list, whenever it moves there or leaves.
        self.when_pointed: Callable[[bool], None] = lambda _here: None
        # Whether its rows are kept in place, out of step with the board, because the lead is using the list.
        self.held = False

    def on_mouse_move(self, _event: events.MouseMove) -> None:
        self.when_pointed(True)

    def on_leave(self, _event: events.Leave) -> None:
        self.when_pointed(False)

    def _tag(self, item: Item, names: Sequence[str]) -> Content:
        """Who else is on the row, how its tests stand, and whether it is selected."""
        tag = ink(f"@{listed(names, 2)}" * bool(names), f"bold {Ink.ACCENT}")
        state = self.running.get(item.key)
        tests = ink(state, Ink.BUSY if state == "running" else Ink.MUTED) if state else review_mark(item)
        chosen = ink("■" * (item.key in self.chosen), f"bold {Ink.ACCENT}")
        return joined(fit(tag, min(tag.cell_length, self.width // 3)), tests, chosen, gap=" ")


class Fold(NamedTuple):
    """The row that stands for finished work: under a parent, or at the end of the list."""

    parent: Key | None


class WorkList(ItemList):
    """Parents with their children. Finished work folds away, but never from under the cursor."""

    def __init__(self) -> None:
        super().__init__()
        self.border_title = "Work"
        self._items: dict[Key, Item] = {}
        self._children: Mapping[Key | None, list[Item]] = {}
        self._opened: dict[Hashable, bool] = {}
        self._filtered = False
        self.roomy = False
        # The width of the ids of each parent's children.
        self._id_widths: dict[Key | None, int] = defaultdict(int)
        self._where: Callable[[Key], str] = lambda _key: ""

    def update(self, items: Sequence[Item], where: Callable[[Key], str], *, filtered: bool, still: bool) -> None:
        """With `still`, rows are brought up to date where they are, and may only be added at the end."""
        shown = {row.key: self._items[row.key] for row in self.rows if isinstance(row.key, Key)} if still else {}
        self._items, self._filtered, self._where = {item.key: item for item in items}, filtered, where
        children = defaultdict(list)
        # A worktree's sessions too come before any harness's work.
        for item in sorted(items, key=lambda item: not item.is_session):
            children[item.parent if item.parent in self._items else None].append(item)
        self._children = {item.key: [] for item in items if item.summary and item.summary.children} | children
        keys = [row.key for row in self._rows_under(None)] if shown else []
        self.held = bool(shown) and keys[: len(self.rows)] != [row.key for row in self.rows]
        legend = "% is burn against the ceiling" * any(i.burn and i.burn.ceiling for i in items)
        entitle(self, subtitle=ink(HELD if self.held else legend))
        if self.held:
            self._items = shown | self._items
            self.show(self.rows)
        else:
            self._lay_out()

    @property
    def _spaced(self) -> bool:
        """A blank line between parents, while there are few enough for that to help."""
        return self.roomy and len(self._children[None]) <= _FEW

    def _lay_out(self) -> None:
        rows = list(self._rows_under(None))
        self._id_widths.clear()
        for item in (self._items[row.key] for row in rows if row.key in self._items and self._is_child(row.key)):
            self._id_widths[item.parent] = max(self._id_widths[item.parent], cell_len(self._short_id(item)))
        self.show(rows or [Row(ink("Nothing matches the filter.", Ink.MUTED))])

    def _is_child(self, key: Key) -> bool:
        return self._items[key].parent in self._items

    def is_open(self, key: Hashable) -> bool:
        unfinished = isinstance(key, Key) and not self._items[key].finished
        return self._filtered or self._opened.get(key, unfinished)

    def folded_in(self, fold: Fold) -> list[Item]:
        """The items hidden in a fold. A finished parent folds none of its children, which would cost another key."""
        if fold.parent is not None and self._items[fold.parent].finished:
            return []
        return [item for item in self._children.get(fold.parent, ()) if item.finished]

    def _rows_under(self, parent: Key | None) -> Iterator[Row]:
        here = self._items.get(self.cursor) if isinstance(self.cursor, Key) else None
        pinned = {here.key, here.parent} if here else set()
        fold = Fold(parent)
        folded = {item.key for item in self.folded_in(fold)}
        children = self._children.get(parent, ())
        for item in children:
            if item.key not in folded or (item.key in pinned and not self.is_open(fold)):
                yield from self._rows_of(item, here)
        if folded:
            yield Row(Content(), fold, fold)
            for item in children if self.is_open(fold) else ():
                if item.key in folded:
                    yield from self._rows_of(item, here)

    def _rows_of(self, item: Item, here: Item | None) -> Iterator[Row]:
        if self._spaced and item.parent is None and not item.is_session and item.key != self._children[None][0].key:
            yield Row(Content())
        yield Row(Content(), item.key, item.key)
        if item.step:
            yield Row(Content(), item.key, item.step)
        if self.is_open(item.key) or (here and here.parent == item.key):
            yield from self._rows_under(item.key)

    def point_at(self, key: Hashable | None) -> None:
        self.cursor = key
        if key is not None and not self.holds(key):
            self._lay_out()
        super().point_at(key)

    def set_open(self, opened: bool | None) -> None:
        """Opens or closes the row under the cursor; None toggles it. On a child, closing closes its parent."""
        key = self.cursor
        if isinstance(key, Fold) or key in self._children:
            self._opened[key] = not self.is_open(key) if opened is None else opened
        elif isinstance(key, Key) and key in self._items and self._is_child(key) and not opened:
            self.cursor = self._items[key].parent
            self._opened[self.cursor] = False
            self.call_later(self.moved)
        self._lay_out()
        self.reveal()

    def _short_id(self, item: Item) -> str:
        return item.key.id.rpartition("/")[2] if self._is_child(item.key) else item.key.id

    def text_at(self, index: int) -> Content:
        key, width = self.rows[index].key, self.width - 1
        if isinstance(key, Fold):
            label = f"{'▾' if self.is_open(key) else '▸'} {len(self.folded_in(key))} finished"
            return ink("  " * (key.parent is not None) + label, Ink.MUTED)
        if not isinstance(key, Key):
            return self.rows[index].content
        item, step = self._items[key], self.rows[index].target
        if isinstance(step, CurrentStep):
            return self._child_row(step, key, Content(), "", Content(), width)
        tag = self._tag(
            item, [name for at, names in self.visitors.items() if self._row_for(at) == key for name in names]
        )
        if item.is_session:
            return self._session_row(item, tag, width)
        if not self._is_child(key):
            return self._parent_row(item, tag, width)
        step = CurrentStep(id=self._short_id(item), title=item.title, state=item.state, tone=item.tone)
        return self._child_row(
            step,
            item.parent,
            burn_share(item.burn) if item.burn else Content(),
            "z" if item.snooze else item.badge,
            tag,
            width,
        )

    def _row_for(self, key: Key) -> Key | None:
        """The row that shows an item: its own, or its parent's if it is folded away."""
        return key if self.holds(key) or key not in self._items else self._items[key].parent

    def _session_row(self, item: Item, tag: Content, width: int) -> Content:
        """A session's row. Its state always shows; a narrow list drops the agent's name, and then the id."""
        count = ink(f"{item.progress.done}/{item.progress.total}" if item.progress else "", Ink.MUTED)
        # Only working and waiting sessions are coloured: "finished" is not an error, even if the session has one.
        is_live = item.state in ("working", "waiting") and not item.snooze
        style = (Ink.BUSY if item.state == "working" else Ink.ATTENTION) if is_live else Ink.MUTED
        state = ink("snoozed" if item.snooze else item.badge or item.state, style)
        about = joined(fit(ink(item.harness, Ink.MUTED), 12 * (width >= _WIDE)), ink(item.label[:8], Ink.MUTED))
        about = about if width >= _NARROW else Content()
        title = ink(item.title, Ink.MUTED if item.finished else Ink.STRONG)
        name = joined(shape(item.tone), ink(self._where(item.key), Ink.MUTED), title, gap=" ")
        state = fit(joined(state, count if is_live else "", gap=" "), 12 + max(0, count.cell_length - 3) * is_live)
        return spread(name, joined(tag, about, state, gap="  "), width)

    def _parent_row(self, item: Item, tag: Content, width: int) -> Content:
        lead = (
            ink("▾" if self.is_open(item.key) else "▸", Ink.MUTED) if item.key in self._children else shape(item.tone)
        )
        where = self._where(item.key)
        state = "" if item.key in self._children else item.state.replace("-", " ")
        badge = "" if item.step and item.badge.startswith(item.step.id) else item.badge
        harness, snoozed = ink(item.harness, Ink.MUTED), ink("snoozed" * bool(item.snooze), Ink.MUTED)
        said = state and state_word(state, item.tone, Ink.MUTED)
        words = [each for each in (harness, ink(badge, Ink.MUTED), said, snoozed) if each]
        picture = marks(item.strip) if 0 < len(item.strip) <= _BAR + 4 else None
        gauge = picture or Content()
        if item.progress:
            count = f"{item.progress.done}/{item.progress.total}".rjust(5)
            gauge = joined(picture or progress_bar(item.progress, _BAR), " ", ink(count))
        gauge = joined(tag, gauge, gap=" ")
        name = joined(lead, " ", ink(where and f"{where} ", Ink.MUTED), ink(item.key.id, Ink.STRONG), "  ")
        # Drop whole words, the harness's name first.
        while words and name.cell_length + dotted(*words).cell_length + gauge.cell_length >= width:
            words.pop(0 if words[0] is harness else -1)
        return spread(joined(name, dotted(*words)), gauge, width)

    def _child_row(
        self, step: CurrentStep, parent: Key | None, share: Content, badge: str, tag: Content, width: int
    ) -> Content:
        wide = width >= _WIDE
        state = state_word(step.state.replace("-", " "), step.tone)
        state = joined(state, ink(badge if wide or state.cell_length < 10 else "", Ink.MUTED), gap=" ")
        name = fit(ink(step.id), min(LONGEST_ID // 2, max(self._id_widths[parent], cell_len(step.id))))
        title = ink(step.title, Ink.MUTED if step.tone in (Tone.GOOD, Tone.CHECKED) else Ink.PLAIN)
        left = joined("  ", shape(step.tone), " ", name, "  ", title)
        return spread(
            left, joined(tag, " " * bool(tag), fit(state, 16 if wide else 13), fit(share, 5, right=True)), width
        )
