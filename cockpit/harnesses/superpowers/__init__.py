"""superpowers: its plans, and the ledgers of its subagent-driven development."""

from typing import TYPE_CHECKING

from ...api import Harness

if TYPE_CHECKING:
    from ...api import Files

SDD = ".superpowers/sdd"
# Where releases before 6.0.3 keep their files.
OLD_SDD = ".git/sdd"
PLANS = "docs/superpowers/plans"
# Where earlier releases save plans. Other projects have such a folder too, so it is no marker.
OLD_PLANS = "docs/plans"


class _Superpowers(Harness):
    def is_used(self, files: "Files") -> bool:
        return super().is_used(files) or files.exists(OLD_PLANS)


HARNESS = _Superpowers(
    name="superpowers",
    package=__name__,
    markers=(SDD, OLD_SDD, PLANS),
    looks_for=(("superpowers ledgers", f"{SDD}/<plan>/progress.md"), ("superpowers plans", f"{PLANS}/<plan>.md")),
    command_help="superpowers: write a ruling in a ledger.",
    aliases=("rule",),
    order=4,
)
