"""A theme file: every colour, or those that differ from the built-in theme that it extends."""

import re
from collections.abc import Mapping

from .document import Document
from .toml_file import nearest, read_toml, toml_error
from .value import Value
from .wording import spelled

COLOURS = {
    "base": ("background", "surface", "panel", "foreground", "primary"),
    "inks": (
        *("muted", "faint", "code", "keyword", "claim", "busy", "good", "attention", "bad"),
        *("selected", "selected-blurred", "match", "added", "removed", "added-word", "removed-word"),
    ),
}
_ENTRIES = ("extends", "dark", *COLOURS)


class Colours(Value):
    dark: bool
    base: dict[str, str]
    inks: dict[str, str]


def _table(document: Document, name: str, given: object, inherited: Mapping[str, str]) -> dict[str, str]:
    if not isinstance(given, dict):
        raise toml_error(document, [name], "it should be a table of colours")
    for colour, value in given.items():
        if colour not in COLOURS[name]:
            raise toml_error(document, [name, colour], f"there is no such colour; {nearest(colour, COLOURS[name])}")
        if not (isinstance(value, str) and re.fullmatch("#[0-9a-fA-F]{6}", value)):
            raise toml_error(document, [name, colour], f'it should be like "#86abff", not {value!r:.60}')
    whole = {**inherited, **given}
    if missing := [colour for colour in COLOURS[name] if colour not in whole]:
        raise toml_error(document, [name], f'{", ".join(missing)} not set; set them, or put extends = "dark" on top')
    return whole


def read_theme(document: Document, built_in: Mapping[str, Colours]) -> Colours:
    """Parses a theme file. Raises `Unreadable`."""
    given = read_toml(document)
    for entry in given:
        if entry not in _ENTRIES:
            raise toml_error(document, [entry], f"a theme has no such entry; {nearest(entry, _ENTRIES)}")
    parent = built_in.get(name := spelled(str(given.get("extends")), built_in))
    if parent is None and "extends" in given:
        raise toml_error(document, ["extends"], f"{name:.60} is no built-in theme; {nearest(name, built_in)}")
    dark = given.get("dark", parent.dark if parent else True)
    if not isinstance(dark, bool):
        raise toml_error(document, ["dark"], "it should be true or false")
    return Colours.model_construct(
        dark=dark,
        base=_table(document, "base", given.get("base", {}), parent.base if parent else {}),
        inks=_table(document, "inks", given.get("inks", {}), parent.inks if parent else {}),
    )
