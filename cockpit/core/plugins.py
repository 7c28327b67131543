"""Finds the installed harnesses, built-in ones included, by their entry points."""

from functools import cache
from importlib.metadata import EntryPoint, entry_points

from ...models.errors import BadInput
from .harness import Harness

GROUP = "harness_cockpit.harnesses"


def _loaded(point: EntryPoint) -> Harness:
    try:
        harness = point.load()
    except (Exception, SystemExit) as fault:
        return Harness.failed(point.name, f"{point.value} raised {fault!r}")
    return harness if isinstance(harness, Harness) else Harness.failed(point.name, f"{point.value} is not a Harness")


@cache
def harnesses() -> tuple[Harness, ...]:
    """All installed harnesses: built-in ones first, then by `order`.

    One that fails to load shows its error as a row.
    """
    loaded = [(_loaded(point), point) for point in entry_points(group=GROUP)]
    if not loaded:
        raise BadInput("no harness is installed, not even the built-in ones; install harness-cockpit again")
    found: list[Harness] = []
    for harness, point in sorted(loaded, key=lambda each: (not each[0].is_built_in, each[0].order, each[1].name)):
        taken = not harness.load_error and any(harness.shares_items_with(earlier) for earlier in found)
        found.append(Harness.failed(point.name, f"the name {harness.name} is taken") if taken else harness)
    return tuple(found)
