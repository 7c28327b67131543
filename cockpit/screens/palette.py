"""Finds a command or an item by a few of its words."""

from collections.abc import Hashable, Sequence
from typing import NamedTuple

from textual.app import ComposeResult
from textual.widgets import Input

from ...models.board import Board, Item
from ...widgets.bars import Prompt
from ...widgets.ink import Ink, ink, joined, spread
from ...widgets.lines import CursorView
from ...widgets.sheet import Row
from .base import Dialog
from .decisions import Decisions
from .keys import KeyGroup, Keymap

_MOST_ROWS = 200


class PaletteEntry(NamedTuple):
    target: Hashable
    text: str
    key: str = ""
    # Why it cannot act now. It is still listed, so that it can be found.
    refusal: str = ""
    # Words that find it without being shown.
    alias: str = ""
    remark: str = ""


def _going_to(item: Item, where: str) -> PaletteEntry:
    start = f"Go to {where} " if where else "Go to "
    if item.is_session:  # a pasted id finds it too
        return PaletteEntry(item.key, f"{start}{item.title}", alias=f"{item.key.id} {item.harness}", remark=item.label)
    return PaletteEntry(item.key, f"{start}{item.key.id}  {item.own_title}")


def board_entries(keys: Keymap, decisions: Decisions, board: Board, selected: Item | None) -> list[PaletteEntry]:
    """Every action, every command of the board, and every item."""
    own = {each.name: each for each in (*decisions.commands(), *(decisions.commands(selected) if selected else ()))}
    commands = [
        *own.values(),
        *(each for each in keys.commands.values() if each.group in (KeyGroup.BOARD, KeyGroup.MANY)),
    ]
    entries = [
        PaletteEntry(
            each.name,
            each.help,
            "".join(each.shown_keys[:1]),
            decisions.refusal(each.name, selected) if each.group is KeyGroup.DECIDE else "",
            each.label,
        )
        for each in commands
    ]
    return entries + [_going_to(item, board.where(item.key)) for item in board.unfolded.items]


def repository_entries(board: Board) -> list[PaletteEntry]:
    """A palette entry for each repository, whose target is its root. "All repositories" has an empty target."""
    entries = [PaletteEntry("", "All repositories", remark=board.headline)]
    for each in board.repositories:
        name = f"  worktree {each.name}" if each.worktree_of else each.name
        entries.append(
            PaletteEntry(
                each.root, name + f"  on {each.branch}" * bool(each.branch), remark=board.of(each.root).headline
            )
        )
    return entries


def _rank(entry: PaletteEntry, words: Sequence[str]) -> tuple[bool, bool] | None:
    text = f"{entry.alias} {entry.text}".lower()
    if not all(word in text for word in words):
        return None
    return (not all(f" {word}" in f" {text}" for word in words), bool(entry.refusal))


class Palette(Dialog[Hashable]):
    """The command palette. Textual's own would read an item's title, which is untrusted text, as markup."""

    def __init__(self, entries: Sequence[PaletteEntry], title: str = "Commands and items") -> None:
        super().__init__(title, "-small")
        # Two harnesses may word an action alike: list only the one that can run.
        possible = {(entry.text, entry.key) for entry in entries if not entry.refusal}
        self._entries = [entry for entry in entries if not (entry.refusal and (entry.text, entry.key) in possible)]
        self.frame.border_subtitle = ink(self.keys.fill("↓ ↑ and enter to pick · {close} closes"))
        self._prompt, self._list = Prompt("find", "type a few of its words"), CursorView()
        self._list.can_focus = False

    def compose(self) -> ComposeResult:
        with self.frame:
            yield self._prompt
            yield self._list

    def on_mount(self) -> None:
        self.set_focus(self._prompt.input)
        self.call_after_refresh(self._search)

    def _search(self) -> None:
        words = self._prompt.input.value.lower().split()
        ranked = [(rank, index) for index, entry in enumerate(self._entries) if (rank := _rank(entry, words))]
        rows = []
        for entry in (self._entries[index] for _, index in sorted(ranked)[:_MOST_ROWS]):
            text = ink(entry.text, Ink.MUTED if entry.refusal else Ink.PLAIN)
            line = spread(
                joined(text, ink(entry.refusal, "italic $muted"), gap="  "),
                joined(ink(entry.remark, Ink.MUTED), ink(entry.key, Ink.HEADING)),
                self._list.width - 2,
            )
            rows.append(Row(line, entry.target, entry.target))
        self._list.show(rows or [Row(ink("Nothing matches.", Ink.MUTED))])
        self._list.point_at_first()

    def on_input_changed(self, event: Input.Changed) -> None:
        event.stop()
        self._search()

    def on_input_submitted(self, event: Input.Submitted) -> None:
        event.stop()
        self._list.choose()

    def on_cursor_view_chosen(self, event: CursorView.Chosen) -> None:
        self.dismiss(event.row.key)
