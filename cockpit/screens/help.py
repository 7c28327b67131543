"""The keys, and what the marks mean."""

from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import BindingType

from ...models.board import Item, Tone
from ...widgets.ink import Ink, claimed, fit, ink, joined, refuted, toned, unchecked, verified
from ...widgets.lines import SheetView
from ...widgets.sheet import Sheet
from ..core.action import Action
from ..core.backend import Backend, all_actions
from ..core.deciding.shared_actions import SHARED_ACTIONS
from .base import Dialog
from .keys import KeyGroup, bindings

_KEYS_WIDTH = 16
_WORDS = {
    "journal": "A file in which an agent or its harness records the work",
    "finding": "Something that is wrong or doubtful. An error queues its item",
    "burn": "Tokens that the agents read from the prompt cache: most of their cost",
    "ceiling": "The most burn that a task is allowed",
    "idle": "Open, and nobody is working on it",
}
_STATES = {
    Tone.TENTATIVE: "tentative",
    Tone.WAITING: "waiting",
    Tone.BUSY: "under way",
    Tone.ATTENTION: "needs a look",
    Tone.BAD: "failed",
    Tone.GOOD: "done",
    Tone.CHECKED: "checked",
}


def _actions_on(backend: Backend, item: Item) -> list[Action]:
    """The actions to list for an item. One for all kinds, such as a repair, is listed only while it can run."""
    actions = all_actions([backend.harness_of(item.key)])
    return [
        each
        for each in actions
        if each.concerns(item) and (each.acts_on or each in SHARED_ACTIONS or not each.refusal(item))
    ]


class HelpScreen(Dialog[None]):
    BINDINGS: ClassVar[list[BindingType]] = [*bindings("help")]

    def __init__(self, backend: Backend, item: Item | None, first: KeyGroup = KeyGroup.DECIDE) -> None:
        super().__init__("Help", "-tall -small")
        self._groups = self.keys.grouped(_actions_on(backend, item) if item else (), first)
        self._item = item
        self.frame.border_subtitle = ink(self.keys.fill("{down} {up} scroll · {close} closes"))

    def compose(self) -> ComposeResult:
        with self.frame:
            yield SheetView()

    def on_mount(self) -> None:
        self.query_one(SheetView).draw(self._draw)

    def action_help(self) -> None:
        self.action_close()

    def _draw(self, sheet: Sheet) -> None:
        for group, commands in self._groups.items():
            if commands:
                sheet.heading(group, f"on {self._item.label}" if self._item and group is KeyGroup.DECIDE else "")
            for command in commands:
                sheet.line(command.help, lead=fit(ink(" ".join(command.shown_keys), Ink.STRONG), _KEYS_WIDTH))
        sheet.heading("Words")
        for word, meaning in _WORDS.items():
            sheet.line(meaning, lead=fit(ink(word, Ink.STRONG), _KEYS_WIDTH))
        sheet.heading("Marks")
        for mark, meaning in (
            (claimed("claimed"), "An agent or its harness says so. Nobody has checked"),
            (verified("verified"), "Git, a transcript or your own run agrees, or you decided it"),
            (refuted("refuted"), "The evidence says otherwise"),
            (unchecked("unknown"), "Not checked, or no data: neither a pass nor a zero"),
        ):
            sheet.line(meaning, lead=fit(mark, _KEYS_WIDTH))
        sheet.blank()
        sheet.line(joined(*(toned(word, tone) for tone, word in _STATES.items()), gap="  "))
