"""Themes, one TOML file each, and the stylesheet that they colour."""

import tomllib
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from textual.theme import Theme

_FOLDER = Path(__file__).parent
STYLESHEET = _FOLDER / "cockpit.tcss"
NAMES = ("dark", "light")


def load_theme(name: str) -> "Theme":
    from textual.theme import Theme  # the command line needs only the names

    settings = tomllib.loads((_FOLDER / f"{name}.toml").read_text(encoding="utf-8"))
    base, inks = settings["base"], settings["inks"]
    builtin = {
        "scrollbar": inks["faint"],
        "scrollbar-hover": inks["muted"],
        "scrollbar-active": base["primary"],
        "scrollbar-background": base["background"],
        "input-selection-background": inks["match"],
    }
    meanings = {"success": inks["good"], "warning": inks["attention"], "error": inks["bad"]}
    return Theme(name=name, dark=settings["dark"], variables=builtin | inks, **base, **meanings)
