"""The findings about branches that will not merge."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from ..findings import Finding, info, warning
from ..wording import listed

CONFLICT = "conflict"


class Forecast(NamedTuple):
    """What merging one branch would meet."""

    # The target lacks some of it.
    unmerged: bool = True
    # The paths in conflict with the target, and with each other branch, by its name.
    with_target: tuple[str, ...] = ()
    with_others: Mapping[str, tuple[str, ...]] = {}


def conflict_findings(
    order: Sequence[str], forecasts: Mapping[str, Forecast], target: str, held_back: set[str]
) -> dict[str, list[Finding]]:
    """Of two branches that conflict, the one that would land first can, and so has only a note.

    `order` is that of landing. Those `held_back` will not land as they are, and are in nobody's way.
    """
    found, landing = dict[str, list[Finding]](), set[str]()
    for name in order:
        forecast, own = forecasts[name], found.setdefault(name, [])
        if paths := forecast.with_target:
            own.append(warning(CONFLICT, f"conflicts with {target} in {listed(paths)}", paths[0]))
        for other, paths in forecast.with_others.items():
            if other in landing:
                own.append(
                    warning(CONFLICT, f"conflicts with {other}, which lands first, in {listed(paths)}", paths[0])
                )
            elif other in order:
                own.append(info(CONFLICT, f"conflicts with {other} in {listed(paths)}", paths[0]))
        if not (name in held_back or forecast.with_target or landing & forecast.with_others.keys()):
            landing.add(name)
    return found
