"""GitHub's spec-kit."""

from ...api import Harness

HOME, SPECS = ".specify", "specs"
HARNESS = Harness(
    name="spec-kit",
    package=__name__,
    markers=(HOME,),
    # Many projects keep tests or other documents there.
    hints=(SPECS,),
    looks_for=(("spec-kit specs", "specs/<NNN-name>/tasks.md"),),
    order=20,
)
