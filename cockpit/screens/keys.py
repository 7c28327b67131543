"""The one table of named actions. It feeds the bindings, the footer, the palette, help and docs/reference/keys.md."""

from collections.abc import Iterable, Mapping, Sequence
from enum import StrEnum
from typing import NamedTuple

from textual.binding import Binding, BindingsMap
from textual.events import Key

from ...widgets.bars import Hint
from ..core.action import Action
from ..core.deciding.shared_actions import SHARED_ACTIONS


class KeyGroup(StrEnum):
    MOVE = "Move"
    BOARD = "Board"
    DECIDE = "Decide"
    MANY = "Many at once"
    DIFF = "In the diff"
    FORM = "In a form"


class KeyCommand(NamedTuple):
    """A named command with its keys. A screen that binds it has a method `action_<name>`."""

    name: str
    keys: tuple[str, ...]
    label: str
    help: str
    group: KeyGroup

    @property
    def shown_keys(self) -> list[str]:
        return [_SHOWN.get(key, key) for key in self.keys]

    @property
    def first_key(self) -> str:
        """One whose key has given way to the user's own is still in the palette."""
        return next(iter(self.shown_keys), ":")

    def hint(self, label: str = "") -> Hint:
        return Hint(self.name, self.first_key, label or self.label)

    def has(self, event: Key) -> bool:
        return event.key in self.keys or (event.is_printable and event.character in self.keys)


_SHOWN = {"escape": "esc", "down": "↓", "up": "↑", "left": "←", "right": "→", "pagedown": "pgdn", "pageup": "pgup"}
_MEANT = {shown: key for key, shown in _SHOWN.items()} | {" ": "space"}

_TABLE = (
    KeyCommand("down", ("j", "down"), "down", "Down", KeyGroup.MOVE),
    KeyCommand("up", ("k", "up"), "up", "Up", KeyGroup.MOVE),
    KeyCommand("page_down", ("ctrl+d", "pagedown"), "page down", "Half a page down", KeyGroup.MOVE),
    KeyCommand("page_up", ("ctrl+u", "pageup"), "page up", "Half a page up", KeyGroup.MOVE),
    KeyCommand("top", ("g", "home"), "top", "To the top", KeyGroup.MOVE),
    KeyCommand("bottom", ("G", "end"), "bottom", "To the bottom", KeyGroup.MOVE),
    KeyCommand("open", ("enter",), "open", "Open the item, or go to the line of a finding", KeyGroup.BOARD),
    KeyCommand("back", ("escape",), "back", "Go back, or clear the filter", KeyGroup.BOARD),
    KeyCommand("next_pane", ("tab",), "pane", "Next pane", KeyGroup.BOARD),
    KeyCommand("previous_pane", ("shift+tab",), "pane", "Previous pane", KeyGroup.BOARD),
    KeyCommand("next_tab", ("]", "l", "right"), "next tab", "Next tab of the detail pane", KeyGroup.BOARD),
    KeyCommand("previous_tab", ("[", "h", "left"), "previous tab", "Previous tab of the detail pane", KeyGroup.BOARD),
    KeyCommand("diff", ("d",), "diff", "Show the diff", KeyGroup.BOARD),
    KeyCommand("burn", ("$",), "burn", "Show the burn, and who is at work", KeyGroup.BOARD),
    KeyCommand("workers", ("m",), "track record", "Measure the workers, by tier and class", KeyGroup.BOARD),
    KeyCommand("timeline", ("T",), "timeline", "Show what happened, and items as they were", KeyGroup.BOARD),
    KeyCommand("repository", ("w",), "repository", "Narrow the board to one repository or worktree", KeyGroup.BOARD),
    KeyCommand("freeze", ("f",), "freeze", "Freeze the view, or let it go on", KeyGroup.BOARD),
    KeyCommand("follow", ("p",), "follow", "Follow the other person, or stop following", KeyGroup.BOARD),
    KeyCommand(
        "snooze", ("z",), "snooze", "Take the item out of the queue for a while, or put it back", KeyGroup.BOARD
    ),
    KeyCommand("resume", ("r",), "resume", "Copy the command that resumes its agent, or run your own", KeyGroup.BOARD),
    KeyCommand("undo", ("u",), "undo", "Take back your own last decision", KeyGroup.BOARD),
    KeyCommand("log", ("@",), "log", "Show the action log", KeyGroup.BOARD),
    KeyCommand(
        "copy", ("y",), "copy", "Copy the dispatch name, next command or id; in the diff, path:line", KeyGroup.BOARD
    ),
    KeyCommand("next_need", (".",), "next", "Go to the next item that needs you", KeyGroup.BOARD),
    KeyCommand("fold", ("space",), "fold", "Fold or unfold", KeyGroup.BOARD),
    KeyCommand("filter", ("/",), "filter", "Filter the lists, or search the file, diff or output", KeyGroup.BOARD),
    KeyCommand("next_match", ("n",), "next match", "Next match", KeyGroup.BOARD),
    KeyCommand("previous_match", ("N",), "previous match", "Previous match", KeyGroup.BOARD),
    KeyCommand("edit", ("e",), "edit", "Open the file in $EDITOR, at the line", KeyGroup.BOARD),
    KeyCommand("reread", ("R",), "reread", "Read everything again now", KeyGroup.BOARD),
    KeyCommand("theme", ("ctrl+t",), "theme", "Switch to the next theme", KeyGroup.BOARD),
    KeyCommand("demo", ("D",), "demo", "Start the demo, from an empty board", KeyGroup.BOARD),
    KeyCommand("palette", (":", "ctrl+p"), "commands", "Find a command or an item", KeyGroup.BOARD),
    KeyCommand("help", ("?",), "help", "Show the keys", KeyGroup.BOARD),
    KeyCommand("quit", ("q", "ctrl+c"), "quit", "Quit, or close what is open", KeyGroup.BOARD),
    KeyCommand("select", ("s",), "select", "Select the row, for the keys below and for a return", KeyGroup.MANY),
    KeyCommand("verify_all", ("v",), "verify", "Verify the selected rows, or all that waits", KeyGroup.MANY),
    KeyCommand("verify_deep", ("c",), "cross-run", "Verify them, with the two cross-runs", KeyGroup.MANY),
    KeyCommand("runs", ("o",), "runs", "Show the runs and their output, or cancel them", KeyGroup.MANY),
    KeyCommand("accept_all", ("Y",), "accept", "Accept the selected rows, or all verified and clean", KeyGroup.MANY),
    KeyCommand("land", (">",), "land", "Merge accepted branches, if the merged result passes", KeyGroup.MANY),
    KeyCommand("approvals", ("!",), "approvals", "Withdraw your approval of a command", KeyGroup.MANY),
    KeyCommand("next_hunk", ("]",), "hunk", "Next hunk", KeyGroup.DIFF),
    KeyCommand("previous_hunk", ("[",), "hunk", "Previous hunk", KeyGroup.DIFF),
    KeyCommand("next_file", ("}",), "file", "Next file", KeyGroup.DIFF),
    KeyCommand("previous_file", ("{",), "file", "Previous file", KeyGroup.DIFF),
    KeyCommand("reviewed", ("r",), "reviewed", "Mark the file as reviewed, until it changes", KeyGroup.DIFF),
    KeyCommand("comment", ("c",), "comment", "Comment on the line, or change the comment", KeyGroup.DIFF),
    KeyCommand("cite", ("!",), "cite", "Say that the line breaks a ruling of the brief", KeyGroup.DIFF),
    KeyCommand("since", ("s",), "new only", "Show only what changed since you last looked", KeyGroup.DIFF),
    KeyCommand("split", ("v",), "split", "Switch between unified and side by side", KeyGroup.DIFF),
    KeyCommand("right", ("l", "right"), "right", "Scroll right", KeyGroup.DIFF),
    KeyCommand("left", ("h", "left"), "left", "Scroll left", KeyGroup.DIFF),
    KeyCommand("submit", ("ctrl+s",), "submit", "Go on: run, preview, then write", KeyGroup.FORM),
    KeyCommand("skip", ("ctrl+g", "ctrl+n"), "skip", "Go on without running Verify", KeyGroup.FORM),
    KeyCommand("add_offered", ("ctrl+r", "ctrl+t"), "add", "Add the changed modules' tests to Verify", KeyGroup.FORM),
    KeyCommand("stop_runs", ("ctrl+x",), "cancel", "Cancel the background runs, in their list", KeyGroup.FORM),
    KeyCommand("compose", ("ctrl+o",), "editor", "Write the field in $EDITOR", KeyGroup.FORM),
    KeyCommand("close", ("escape",), "close", "Close, and keep the draft", KeyGroup.FORM),
)
COMMANDS = {command.name: command for command in _TABLE}
# Extra keys for commands whose other keys browsers reserve. The user's own use of these keys comes first.
_YIELDING = {"skip": "ctrl+g", "add_offered": "ctrl+r"}
_NEWER_SHORTCUTS = ("approve", "dismiss", "restore", "tell")
# The board's commands that act in the diff too.
BORROWED_BY_DIFF = (
    "back",
    "next_pane",
    "open",
    "fold",
    "filter",
    "next_match",
    "previous_match",
    "edit",
    "reread",
    "copy",
    "follow",
    "help",
    "quit",
)


def _names(*wanted: KeyGroup | str) -> list[str]:
    return [each.name for each in _TABLE if any(one is each.group or one == each.name for one in wanted)]


class ScreenCommands(NamedTuple):
    """Commands that one screen binds, and that so cannot share a key."""

    where: str
    names: list[str]
    # Whether the harnesses' actions have keys there.
    decides: bool = False


_IN_DIALOGS = (KeyGroup.MOVE, "submit", "close", "quit")
SCREENS = (
    ScreenCommands("on the board", _names(KeyGroup.MOVE, KeyGroup.BOARD, KeyGroup.MANY), decides=True),
    ScreenCommands("in the diff", _names(KeyGroup.MOVE, KeyGroup.DIFF, *BORROWED_BY_DIFF), decides=True),
    ScreenCommands("in a form", _names(*_IN_DIALOGS, "compose")),
    ScreenCommands("in Verify", _names(*_IN_DIALOGS, "skip", "add_offered", "filter", "next_match", "previous_match")),
    ScreenCommands("in the list of runs", _names(*_IN_DIALOGS, "stop_runs")),
    ScreenCommands("in a dialog", _names(*_IN_DIALOGS, "open", "fold", "diff", "undo", "workers", "help")),
)


def bindings(*wanted: KeyGroup | str, priority: bool = False) -> Sequence[Binding]:
    """Bindings for whole groups, and for single commands by name. `Keymap.rebound` applies the user's keys."""
    return [
        Binding(key, name, show=False, priority=priority, id=name)
        for name in _names(*wanted)
        for key in COMMANDS[name].keys
    ]


class Keymap:
    """The table of commands, with the user's keys in place of the defaults."""

    def __init__(self, chosen: Mapping[str, str | list[str]]) -> None:
        self.chosen = {
            name: tuple(_MEANT.get(key, key) for key in ([keys] if isinstance(keys, str) else keys))
            for name, keys in chosen.items()
        }
        for name, key in _YIELDING.items():
            if name not in self.chosen and any(key in keys for keys in self.chosen.values()):
                self.chosen[name] = tuple(each for each in COMMANDS[name].keys if each != key)
        # Settings that are older than these commands may use their keys on the board, and keep them.
        elsewhere = _names(KeyGroup.DIFF)
        taken = {key for name, keys in self.chosen.items() if name not in elsewhere for key in keys}
        for name in _names(KeyGroup.MANY, "stop_runs", "resume"):
            if name not in self.chosen and taken.intersection(COMMANDS[name].keys):
                self.chosen[name] = ()
        for name in self.chosen.keys() & _names(KeyGroup.MOVE):
            # The arrows and their like always move: in the palette, letters are text.
            self.chosen[name] = tuple(dict.fromkeys([*self.chosen[name], COMMANDS[name].keys[-1]]))
        self.commands = {command.name: self._as_chosen(command) for command in _TABLE}

    def __getitem__(self, name: str) -> KeyCommand:
        return self.commands[name]

    def _as_chosen(self, command: KeyCommand) -> KeyCommand:
        return command._replace(keys=self.chosen.get(command.name, command.keys))

    def fill(self, text: str) -> str:
        """Puts each command's first key in place of its `{name}`."""
        return text.format_map({name: command.first_key for name, command in self.commands.items()})

    def decisions(self, actions: Iterable[Action]) -> list[KeyCommand]:
        """The table's other rows, which the harnesses supply."""
        found: dict[str, KeyCommand] = {}
        for action, each in [(one, shortcut) for one in actions for shortcut in one.shortcuts]:
            command = self.decision(each.name, each.key, each.label, each.help)
            keys = self._not_taken(command, action, list(found.values()))
            found.setdefault(each.name, command._replace(keys=keys))
        return list(found.values())

    def decision(self, name: str, key: str | None, label: str, text: str) -> KeyCommand:
        """One such row, with the user's own key."""
        return self._as_chosen(KeyCommand(name, (key,) if key else (), label, text, KeyGroup.DECIDE))

    def _not_taken(self, command: KeyCommand, action: Action, earlier: Sequence[KeyCommand]) -> tuple[str, ...]:
        """A shared action's key, or a newer one's, gives way to what a harness or the user's settings use it for."""
        if action in SHARED_ACTIONS:
            chosen = (keys for name, keys in self.chosen.items() if name != command.name)
            is_new = command.name in _NEWER_SHORTCUTS and command.name not in self.chosen
            taken = [*(each.keys for each in earlier), *(chosen if is_new else ())]
            return tuple(key for key in command.keys if all(key not in keys for keys in taken))
        if command.name in _NEWER_SHORTCUTS and command.name not in self.chosen:
            return tuple(key for key in command.keys if all(key not in keys for keys in self.chosen.values()))
        return command.keys

    def grouped(self, actions: Iterable[Action], first: KeyGroup = KeyGroup.DECIDE) -> dict[KeyGroup, list[KeyCommand]]:
        """The commands by group: movement, then `first`, then the rest."""
        # Two harnesses that give a key the same meaning are listed once.
        decisions = {(each.keys, each.help): each for each in self.decisions(actions)}
        commands = [*self.commands.values(), *decisions.values()]
        order = dict.fromkeys((KeyGroup.MOVE, first, KeyGroup.DECIDE, KeyGroup.MANY, *KeyGroup))
        return {group: [each for each in commands if each.group is group and each.keys] for group in order}

    def rebound(self, defaults: BindingsMap) -> BindingsMap:
        """The bindings with the user's keys. Textual's own keymap loses a binding when two commands swap keys."""
        every = [binding for _, binding in defaults]
        moved = {binding.id: binding for binding in every if binding.id and binding.id in self.chosen}
        # A comma would be read as a list of keys.
        new = BindingsMap(
            binding.with_key(key.replace(",", "comma")) for name, binding in moved.items() for key in self.chosen[name]
        )
        kept = (each for each in every if each.id not in moved and each.key not in new.key_to_bindings)
        return BindingsMap.merge([BindingsMap(kept), new])
