"""Checking the user's `[keys]`: every name and key is known, and no key has two meanings on one screen."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations
from string import ascii_lowercase

from ...models.toml_file import nearest
from ..core.backend import all_actions
from ..core.harness import Harness
from .keys import COMMANDS, SCREENS, KeyCommand, Keymap

_ARROWS = ("up", "down", "left", "right", "home", "end", "pageup", "pagedown")
_FUNCTION_KEYS = tuple(f"f{number}" for number in range(1, 13))
_NAMED_KEYS = (
    *("enter", "escape", "tab", "shift+tab", "space", "backspace", "delete", "insert"),
    *(modifier + key for modifier in ("", "ctrl+", "shift+") for key in (*_ARROWS, *_FUNCTION_KEYS)),
    *(f"ctrl+{letter}" for letter in ascii_lowercase),
)
_TAKEN = {
    "ctrl+h": "a terminal sends it as backspace",
    "ctrl+i": "a terminal sends it as tab",
    "ctrl+m": "a terminal sends it as enter",
    "ctrl+q": "it always quits",
}
# A list that has the focus acts on these itself.
_OF_LISTS = {"up": "up", "down": "down", "home": "top", "end": "bottom", "pageup": "page_up", "pagedown": "page_down"}
# These act even while a field has the focus.
_WHILE_TYPING = ("submit", "close", "compose")
_OF_FIELDS = ("space", "enter", "tab", "shift+tab", "backspace", "delete", "left", "right")


def _fault(name: str, key: str) -> str:
    if key not in _NAMED_KEYS and not (len(key) == 1 and key.isprintable()):
        return f"there is no key {key!r:.40}; {nearest(key, _NAMED_KEYS, 'give one character, or a name like ctrl+g')}"
    if key in _TAKEN:
        return f"{key} cannot be bound: {_TAKEN[key]}"
    if _OF_LISTS.get(key, name) != name:
        return f"{key} always means {_OF_LISTS[key]}"
    if name in _WHILE_TYPING and (len(key) == 1 or key in _OF_FIELDS):
        return f"{key} is needed for typing in a form; use a ctrl or function key"
    return ""


def _meetings(keymap: Keymap, by_harness: Sequence[Sequence[KeyCommand]]) -> Iterator[tuple[str, list[KeyCommand]]]:
    """The sets of commands that are active together. An item has one harness, so each set has one harness's actions."""
    for screen in SCREENS:
        for own in by_harness if screen.decides else [[]]:
            yield screen.where, [*(keymap[name] for name in screen.names), *own]


def key_faults(chosen: Mapping[str, str | list[str]], harnesses: Sequence[Harness]) -> Iterator[tuple[str, str]]:
    """The name of each action whose keys are refused, and why. It imports every harness."""
    keymap = Keymap(chosen)
    by_harness = [keymap.decisions(all_actions([harness])) for harness in harnesses]
    known = [*COMMANDS, *(command.name for own in by_harness for command in own)]
    for name, keys in keymap.chosen.items():
        if name not in known:
            yield name, f"there is no such action; {nearest(name, known, 'docs/reference/keys.md lists the names')}"
        if not keys and name in COMMANDS and name in chosen:
            yield name, "it needs a key"
        yield from ((name, fault) for key in keys if (fault := _fault(name, key)))
    for where, commands in _meetings(keymap, by_harness):
        for pair in combinations(commands, 2):
            other, own = sorted(pair, key=lambda command: command.name in chosen)
            for key in sorted(set(own.keys) & set(other.keys)):
                yield own.name, f"{key} would mean both {own.name} and {other.name} {where}; give one another key"
