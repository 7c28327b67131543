"""WF-KERNEL task capsules."""

from ...api import Harness

HARNESS = Harness(
    name="wf",
    kind="capsule",
    package=__name__,
    markers=("Harness/tasks", "Harness/PROGRESS.md"),
    looks_for=(("WF task capsules", "Harness/tasks/<id>/STATE.json"),),
    order=6,
)
