"""GSD (Get Shit Done)."""

from ...api import Harness

HOME = ".planning"
HARNESS = Harness(
    name="gsd",
    package=__name__,
    markers=(HOME,),
    looks_for=(("GSD phases", ".planning/phases/<NN-name>/"),),
    order=22,
)
