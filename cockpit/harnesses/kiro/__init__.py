"""Kiro's specs."""

from ...api import Harness

SPECS = ".kiro/specs"
HARNESS = Harness(
    name="kiro",
    package=__name__,
    markers=(SPECS,),
    looks_for=(("Kiro specs", ".kiro/specs/<name>/tasks.md"),),
    order=21,
)
