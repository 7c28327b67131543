"""Graded eval runs, and Pennyfarthing's judge results."""

from ...api import Harness

RESULTS = "internal/results"
# `internal/results` alone is a common name for code, which a marker would excuse from the guard.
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
