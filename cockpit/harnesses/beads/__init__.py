"""The beads issue tracker."""

from ...api import Harness

HOME = ".beads"
HARNESS = Harness(
    name="beads",
    package=__name__,
    markers=(HOME,),
    looks_for=(("beads issues", ".beads/issues.jsonl"),),
    order=23,
)
