"""The lead's keys, less those that mean something else in a browser."""

from collections.abc import Mapping

from ..screens.keys import Keymap

# A page never gets the first three. The others copy and paste.
_BROWSERS_OWN = ("ctrl+n", "ctrl+t", "ctrl+w", "ctrl+c", "ctrl+v")
_SPARE = ("f2", "f4", "f8", "f9", *(f"shift+f{number}" for number in range(1, 10)))


def browser_keys(chosen: Mapping[str, str | list[str]]) -> dict[str, str | list[str]]:
    """The `[keys]` settings for a browser. A command that would be left with no key gets a spare one."""
    keymap = Keymap(chosen)
    every = {name: command.keys for name, command in keymap.commands.items()} | keymap.chosen
    spare = (key for key in _SPARE if not any(key in keys for keys in every.values()))
    changed = dict(chosen)
    for name, keys in every.items():
        if (usable := [key for key in keys if key not in _BROWSERS_OWN]) != list(keys):
            changed[name] = usable or [next(spare, keys[0])]
    return changed
