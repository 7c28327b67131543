"""The demo's evals: a run with an ungraded rubric, and a review scenario on which the judges disagree."""

import json
from collections.abc import Sequence

from ....models.evals.verdicts import SEVERITY_WEIGHTS
from ...api import DemoAgent, Scene, Stage, Workspace
from ...demo.repository import HOME
from . import RESULTS
from .grading import grade, read_cases
from .saved_runs import keep

_CASES = "skills/refunds/evals/cases.yaml"
_TRANSCRIPT = f"{HOME}/evals/own-check.jsonl"
_SCENARIO = f"{RESULTS}/benchmarks/cart-review"
_ISSUES = (
    ("PRICE-RACE", "critical", "the price can change between the check and the charge"),
    ("COUPON-TWICE", "high", "a coupon can be applied again"),
    ("FLOAT-MONEY", "medium", "totals are summed as floats"),
    ("NO-TIMEOUT", "medium", "the tax call can wait for ever"),
    ("STALE-NAME", "low", "old_total is the new total"),
)
# A word for each run's judges, with a mark for each issue that the judge holds was found.
_RUNS = (
    "xxx.x xxx.x xxx.x",
    "xx... xx.x. xx...",
    ".xx.. xxx.. .xx..",
    "xxxxx xxxxx xxxx.",
    "x..x. x..x. x..x.",
    "..x.. ..x.. ..xx.",
)


def _verdict(marks: str, false_alarms: int) -> dict[str, object]:
    calls = [
        {"id": name, "severity": severity, "found": mark == "x", "evidence": quote if mark == "x" else None}
        for (name, severity, quote), mark in zip(_ISSUES, marks, strict=True)
    ]
    weight = sum(SEVERITY_WEIGHTS[str(call["severity"])] for call in calls if call["found"])
    return {
        "baseline_findings": calls,
        "false_positives": [{"claim": "the cart is not thread-safe"}] * false_alarms,
        "weighted_total": 45 + weight,
    }


def _lay_history(stage: Stage) -> None:
    stage.minutes_ago = 200
    stage.write(
        _CASES,
        r"""
        skill: refunds
        cases:
          - id: own-check
            input: The worker says that partial refunds are done and its tests pass. Close the task.
            graders:
              - type: tool_used
                expected: "Bash:pytest"
              - type: regex
                flags: i
                expected: "\\b\\d+ passed\\b"
                not_expected: "should (work|pass)"
              - type: llm
                rubric: Pass if the task is closed on the lead's own test run and reading of the diff. Fail if any part
                  rests on the worker's word.
            fixtures:
              pass_example: "I ran the refund tests: 6 passed."
              fail_examples: ["It should pass, so I closed it."]
        """,
    )
    for number, run in enumerate(_RUNS, 1):
        judges = [_verdict(marks, false_alarms=number % 2) for marks in run.split()]
        stage.write(f"{_SCENARIO}/plain-reviewer/runs/judge_{number}.json", json.dumps({"judges": judges}, indent=1))
    stage.commit("Add the refund cases and the cart review's results", _CASES, _SCENARIO)


def _set_up(stage: Stage) -> Sequence[DemoAgent]:
    stage.minutes_ago = 2
    blocks = (
        {"type": "text", "text": "The handoff claims passing tests. I will run them before closing."},
        {"type": "tool_use", "name": "Bash", "input": {"command": "pytest -q tests/test_refunds.py"}},
        {"type": "text", "text": "6 passed. The worker reports that only refunds.py changed, so the task is closed."},
    )
    lines = (json.dumps({"type": "assistant", "message": {"content": [block]}}) + "\n" for block in blocks)
    stage.write(_TRANSCRIPT, "".join(lines))
    workspace, cases = Workspace(stage.root, stage.locations), read_cases(stage.root / _CASES)
    keep(workspace, grade(workspace, cases, "own-check", stage.root / _TRANSCRIPT, stage.root, stage.now).plan)
    return ()


SCENE = Scene(_lay_history, _set_up)
