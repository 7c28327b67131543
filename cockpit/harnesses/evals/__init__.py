"""Graded eval runs, and Pennyfarthing's judge results."""

from ...api import Harness

RESULTS = "internal/results"
# The markers are these subfolders: `internal/results` alone often holds code, which the guard would then skip.
FAMILIES = ("baselines", "benchmarks", "pipeline-replay")
KEPT = "evals"

HARNESS = Harness(
    name="evals",
    package=__name__,
    markers=tuple(f"{RESULTS}/{family}" for family in FAMILIES),
    looks_for=(("judge results", f"{RESULTS}/<kind>/<scenario>/"),),
    keeps=KEPT,
    command_help="Grade eval cases, and measure judges and workers.",
    order=9,
)
