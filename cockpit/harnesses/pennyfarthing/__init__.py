"""Pennyfarthing."""

from ...api import Harness

HOME, LIVE = ".pennyfarthing", ".session"
ARCHIVES = ("sprint/archive", f"{LIVE}/archive", f"sprint/{LIVE}")
HARNESS = Harness(
    name="pennyfarthing",
    package=__name__,
    markers=(HOME, LIVE, *ARCHIVES),
    looks_for=(("Pennyfarthing stories", ".session/<story>-session.md"),),
    command="pf",
    command_help="Pennyfarthing: lint the agent files.",
    order=7,
)
