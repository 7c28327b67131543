"""An example harness: agents leave one note for each job in `.notes/`, and the lead signs it off."""

from harness_cockpit.cockpit.api import Harness

HARNESS = Harness(
    name="notes",
    package=__name__,
    markers=(".notes",),
    looks_for=(("agents' notes", ".notes/<job>.md"),),
    command_help="Sign off agents' notes.",
)
