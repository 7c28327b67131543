"""superpowers' subagent-driven development."""

from ...api import Harness

SDD = ".superpowers/sdd"
# Where releases before 6.0.3 keep their files.
OLD_SDD = ".git/sdd"

HARNESS = Harness(
    name="superpowers",
    package=__name__,
    markers=(SDD, OLD_SDD),
    looks_for=(("superpowers ledgers", f"{SDD}/<plan>/progress.md"),),
    command_help="superpowers: write a ruling in a ledger.",
    aliases=("rule",),
    order=4,
)
