"""Risk by change surface, and the review profile that follows. The number of files plays no part."""

from collections.abc import Sequence

from ..board import Tone
from ..forms import Fact
from ..scopes import matches
from ..value import Value
from ..wording import listed
from .defaults import SURFACES
from .registry import REGULATED, Registry

LEVELS = {"low": "review-lite", "medium": "review-standard", "high": "audit-deep"}
PROFILES = {
    "review-lite": "point at the diff; save no report",
    "review-standard": "verify what blocking findings cite; save one report if the risk or a finding calls for it",
    "audit-deep": "verify every quotation; save the findings in detail",
    REGULATED: "keep the evidence unchanged, and trace each requirement to it",
}
_TONES = {"low": None, "medium": Tone.BUSY, "high": Tone.ATTENTION}


class Risk(Value):
    level: str
    reason: str
    profile: str
    # The surface of each path.
    surfaces: dict[str, str]
    modules: tuple[str, ...]

    @property
    def facts(self) -> tuple[Fact, ...]:
        return (
            Fact(label="risk", text=self.level, tone=_TONES[self.level]),
            Fact(label="profile", text=self.profile),
            Fact(label="because", text=self.reason),
        )


def _matches(pattern: str, path: str) -> bool:
    # Looking for the literal parts first spares nearly every run of the matcher.
    return all(part.lstrip("/") in path for part in pattern.split("*")) and matches(pattern, path)


def surface_of(registry: Registry, path: str) -> str:
    """The riskiest surface that holds the path. A page about security counts as docs, unless the project says not."""

    def holds(surface: str) -> bool:
        return any(_matches(each.lower(), path.lower()) for each in registry.risk.get(surface, SURFACES[surface][1]))

    if path.startswith(".harness/"):  # no setting may lower the risk of a change to the settings
        return "architecture-rule"
    if holds("docs"):
        return next((surface for surface in SURFACES if surface in registry.risk and holds(surface)), "docs")
    module = registry.owner(path)
    surface = next(filter(holds, SURFACES), "behavior")
    is_contract = module and module.role == "shared-contract" and SURFACES[surface][0] == "medium"
    return "public-contract" if is_contract else surface


def risk_of(registry: Registry, paths: Sequence[str]) -> Risk:
    surfaces = {path: surface_of(registry, path) for path in paths}
    touched = registry.owners(paths)
    coded = [module.id for module in registry.owners(path for path in paths if surfaces[path] != "docs")]
    level = max((SURFACES[surface][0] for surface in surfaces.values()), key=list(LEVELS).index, default="low")
    reasons = [
        f"{surface}: {listed(own, 2)}"
        for surface in SURFACES
        if SURFACES[surface][0] == level and (own := [path for path in paths if surfaces[path] == surface])
    ]
    if len(coded) > 1 and level != "high":
        level, reasons = "medium", [f"several modules: {listed(coded)}", *reasons * (level == "medium")]
    regulated = registry.regulated or any(REGULATED in module.profiles for module in touched)
    return Risk(
        level=level,
        reason="; ".join(reasons) or "nothing has changed",
        profile=REGULATED if regulated else LEVELS[level],
        surfaces=surfaces,
        modules=tuple(module.id for module in touched),
    )
