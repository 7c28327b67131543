"""Reading one of the user's TOML files, with errors that name the line."""

import re
import tomllib
from collections.abc import Iterable, Sequence
from difflib import get_close_matches
from typing import Any

from .document import Document
from .errors import Unreadable

# The parser's time grows with the square of a dotted key's length.
_LONGEST_LINE = 4000


def read_toml(document: Document) -> dict[str, Any]:
    """Parses a TOML file. Raises `Unreadable`."""
    for number, text in enumerate(document.text.split("\n"), 1):
        if len(text) > _LONGEST_LINE:
            raise Unreadable(f"{document.path}:{number}", f"the line is longer than {_LONGEST_LINE:,} characters")
    try:
        return tomllib.loads(document.text)
    except (ValueError, RecursionError) as problem:
        at = re.search(r"at line (\d+)", str(problem))
        line = at[1] if at else document.text.rstrip().count("\n") + 1
        raise Unreadable(f"{document.path}:{line}", f"not valid TOML: {problem}") from None


def toml_error(document: Document, route: Sequence[str], cause: str) -> Unreadable:
    """An error that names the line of a key, or else of its table. The TOML parser does not keep line numbers."""
    table, lines = "", dict[str, int]()
    for number, text in enumerate(document.text.split("\n"), 1):
        bare = re.sub(r"[\s\"']", "", text)
        if heading := re.match(r"\[+([^\[\]=]+)\]", bare):
            lines.setdefault(table := heading[1], number)
        elif "=" in bare:
            lines.setdefault(f"{table}.{bare.partition('=')[0]}".lstrip("."), number)
    line = lines.get(".".join(route)) or lines.get(route[0])
    return Unreadable(f"{document.path}:{line}" if line else document.path, f"{'.'.join(route)}: {cause}")


def nearest(word: str, known: Iterable[str], otherwise: str = "") -> str:
    """A hint for an unknown word: the closest known word, else `otherwise`, else the list of choices."""
    names = list(known)
    near = get_close_matches(word[:100].lower(), names, 1)
    return f"did you mean {near[0]}?" if near else otherwise or f"choose from {', '.join(names)}"
