"""A theme's colours, as Textual takes them."""

from textual.theme import Theme

from ..models.theme import Colours


def textual_theme(name: str, colours: Colours) -> Theme:
    base, inks = colours.base, colours.inks
    of_widgets = {
        "scrollbar": inks["faint"],
        "scrollbar-hover": inks["muted"],
        "scrollbar-active": base["primary"],
        "scrollbar-background": base["background"],
        "input-selection-background": inks["match"],
    }
    return Theme(
        name=name,
        dark=colours.dark,
        variables=of_widgets | inks,
        primary=base["primary"],
        foreground=base["foreground"],
        background=base["background"],
        surface=base["surface"],
        panel=base["panel"],
        success=inks["good"],
        warning=inks["attention"],
        error=inks["bad"],
    )
