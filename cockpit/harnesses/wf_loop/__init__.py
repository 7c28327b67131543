"""WF-AUTO, the perpetual loop."""

from ...api import Harness

TASKS = "Harness/tasks"
HARNESS = Harness(
    name="wf",
    kind="loop",
    package=__name__,
    markers=(TASKS, "Harness/PROGRESS.md"),
    looks_for=(("WF-AUTO loops", f"{TASKS}/auto/PROGRESS.md"),),
    command="loop",
    command_help="WF-AUTO: stop, resume or answer a perpetual loop.",
    order=5,
)
