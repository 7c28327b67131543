"""One adapter for each harness. Adding a harness is its package here and one line below."""

from functools import cache
from importlib import import_module

from harness_cockpit.cockpit.core.harness import Harness

# A dispatch that two harnesses could claim goes to the earlier one.
REGISTERED = (
    "sessions",
    "freeharness",
    "oat",
    "superpowers",
    "wf_loop",
    "wf_capsule",
    "pennyfarthing",
    "policy",
    "evals",
)


@cache
def harnesses() -> tuple[Harness, ...]:
    return tuple(import_module(f"{__name__}.{name}").HARNESS for name in REGISTERED)
