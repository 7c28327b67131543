"""The built-in themes, one TOML file each, and the stylesheets."""

from functools import cache
from pathlib import Path

from ..models.document import Document
from ..models.theme import Colours, read_theme

_FOLDER = Path(__file__).parent
STYLESHEET, NO_COLOUR_STYLESHEET = _FOLDER / "cockpit.tcss", _FOLDER / "no_colour.tcss"
NAMES = ("dark", "light", "high-contrast")


@cache
def built_in() -> dict[str, Colours]:
    return {name: read_theme(Document.decode(name, (_FOLDER / f"{name}.toml").read_bytes()), {}) for name in NAMES}
