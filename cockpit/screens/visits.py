"""A key on another machine's item opens that machine's own screen, so that every check and write happens there."""

from collections import Counter
from functools import partial
from typing import TYPE_CHECKING, Any, NamedTuple

from textual.app import App

from ...models.board import Board, Item, Key
from ...models.remote.protocol import Request
from ...models.remote.rows import remote_detail
from ...widgets.bars import Hint
from .base import in_terminal, tell
from .decisions import NO_SELECTION, Decisions
from .keys import COMMANDS, Keymap

if TYPE_CHECKING:
    from .board import BoardScreen

# The board's commands that act on the selected item or on its repository.
GO_THERE = (
    *("diff", "edit", "burn", "workers", "timeline", "log", "undo", "snooze", "resume", "approvals"),
    *("verify_all", "verify_deep", "runs", "accept_all", "land"),
)
# Their runs would end with that screen, so it stays open until the lead quits it.
_STAY_THERE = ("", "verify", "verify_all", "verify_deep")
_MANY = {"verify_all": "verify", "accept_all": "accept", "land": "land"}
_BETWEEN_DIALOGS_SECONDS = 0.2


def goes_there(app: App[Any], decisions: Decisions, item: Item | None, name: str) -> bool:
    """Starts the named command on the item's machine, if that is another. Returns whether the key is dealt with."""
    there, is_decision = remote_detail(item), name not in COMMANDS
    if not (is_decision or name in GO_THERE) or (decisions.backend.opened and not there):
        return False
    why_not = there.offline if there else NO_SELECTION
    if name and not why_not:
        why_not = decisions.refusal(name, item) if is_decision else decisions.no_diff(item) * (name == "diff")
    if why_not or not (there and there.sent):
        tell(app, f"Not now: {why_not}.", trouble=True)
        return True
    from ..workspace.ssh import in_this_terminal

    path, read_only = there.address.path, decisions.backend.read_only
    request = Request(
        what="screen", path=path, host=there.address.host, item=there.sent.key, start=name, read_only=read_only
    )
    in_terminal(app, partial(in_this_terminal, there.address, request))
    return True


def hints_there(keys: Keymap, board: Board, item: Item | None) -> list[Hint] | None:
    """The keys for many items, counted on the selected item's machine. None if that is this one."""
    if not (there := remote_detail(item)):
        return None
    details = (detail for each in board.items if (detail := remote_detail(each)) and detail.address == there.address)
    counts = Counter(name for each in details if each.sent and not each.offline for name in each.sent.due_for)
    return [keys[name].hint(f"{word} {counts[name]}") for name, word in _MANY.items() if counts[name]]


class Visit(NamedTuple):
    """What another machine's cockpit has opened this screen for."""

    item: Key | None
    # The name of a key command; empty to only select the item.
    start: str
    # This machine's name, as the lead knows it.
    host: str

    async def begin(self, screen: "BoardScreen") -> None:
        app = screen.app
        if not (self.item and screen.live.find(self.item)):
            tell(app, screen.keys.fill("That item is no longer here. {quit} goes back."), trouble=True)
            return
        screen.go_to(self.item)

        def leave_if_back() -> None:
            if screen.is_active:
                app.exit()

        def screen_changed(_screen: object) -> None:
            screen.set_timer(_BETWEEN_DIALOGS_SECONDS, leave_if_back)  # one dialog may lead to the next

        screen.show_note(f"This is the screen of {self.host}. " + screen.keys.fill("{quit} goes back."))
        if self.start not in _STAY_THERE:
            app.screen_change_signal.subscribe(screen, screen_changed)
        if self.start in GO_THERE or any(each.name == self.start for each in screen.decisions.commands()):
            await screen.perform(self.start)
        if self.start == "snooze":
            app.exit()
