"""The Open Agent Toolkit."""

from ...api import Harness

HOME = ".oat"
HARNESS = Harness(
    name="oat",
    package=__name__,
    markers=(HOME,),
    looks_for=(("OAT projects", ".oat/projects/<scope>/<slug>/state.md"),),
    variable="OAT_PROJECTS_ROOT",
    command_help="Open Agent Toolkit: accept phases, check plans, promote.",
    aliases=("accept-phase", "anchor", "revise", "fix-markers", "promote", "validate-plan", "scope"),
    order=3,
)
