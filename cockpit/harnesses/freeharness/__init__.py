"""freeharness, and the OpenSpec changes that it carries out."""

from ...api import Harness

HARNESS = Harness(
    name="freeharness",
    package=__name__,
    markers=(".freeharness/sdd", "openspec/changes"),
    looks_for=(("freeharness briefs", ".freeharness/sdd/"), ("OpenSpec changes", "openspec/changes/")),
    # Read even with no journals, so that the guard knows what was uncommitted before the first brief.
    always=True,
    command="task",
    command_help="freeharness: evaluate, rule on and close tasks; check briefs.",
    aliases=("evaluate", "round", "rule", "close", "recover", "draft-brief", "handoff", "briefs", "name"),
    order=2,
)
