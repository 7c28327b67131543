"""superpowers: its plans, and the ledgers of its subagent-driven development."""

from ...api import Harness

SDD = ".superpowers/sdd"
# Where releases before 6.0.3 keep their files.
OLD_SDD = ".git/sdd"
PLANS = "docs/superpowers/plans"
# Where earlier releases save plans. Other projects have such a folder too, so it is no marker.
OLD_PLANS = "docs/plans"
HARNESS = Harness(
    name="superpowers",
    package=__name__,
    markers=(SDD, OLD_SDD, PLANS),
    hints=(OLD_PLANS,),
    looks_for=(("superpowers ledgers", f"{SDD}/<plan>/progress.md"), ("superpowers plans", f"{PLANS}/<plan>.md")),
    command_help="superpowers: write a ruling in a ledger.",
    aliases=("rule",),
    order=4,
)
