"""Who wrote the review that a gate stands on, from real transcripts."""

import json

import pytest

from support.repo import codes
from support.transcripts import Transcript

FOLDER, VERIFIED = "Harness/tasks/task-a", "- Verification: PASS\n"
REVIEWER = {"id": "d2", "role": "reviewer", "status": "done", "result": "PASS"}


def sent(repo, role):
    controller = Transcript.lead(repo.root)
    agent = controller.dispatch(None, f"Role: {role}\nObjective: part of task-a")
    agent.use("Write", file_path=str(repo.root / "src/a.py"), content="a = 1\n")
    agent.run("pytest -q", "3 passed in 0.1s")
    return controller, agent


def adds(agent, text, file="PROGRESS.md"):
    agent.use("Edit", file_path=f"{agent.fields['cwd']}/{FOLDER}/{file}", old_string="x", new_string=text)


def errors(tasks, progress="", **state):
    item = tasks.read(progress=VERIFIED + progress, status="closed", tier="standard", **state)
    assert bool(item["needs_you"]) == bool(codes(item, "error"))
    return codes(item, "error")


@pytest.mark.parametrize(
    ("role", "found"), [("implementer", ["self-approved"]), ("task-scribe", []), ("controller", [])]
)
@pytest.mark.parametrize(
    ("progress", "state"),
    [
        ("- Review: PASS\n", {}),
        ("\n## Review\n\nPASS\n", {}),
        ("", {"reviewVerdict": "PASS"}),
        ("", {"dispatchLedger": [REVIEWER]}),
    ],
)
def test_an_implementer_may_not_write_the_review(repo, tasks, role, found, progress, state):
    controller, agent = sent(repo, "implementer" if role == "controller" else role)
    text, file = (progress, "PROGRESS.md") if progress else (json.dumps(state, indent=1), "STATE.json")
    adds(controller if role == "controller" else agent, text, file)
    assert errors(tasks, progress, **state) == found


def test_its_own_test_results_are_no_review(repo, tasks):
    adds(sent(repo, "implementer")[1], f"- Review: pending\n{VERIFIED}- Tests: PASS\n")
    assert errors(tasks, "- Review: PASS\n") == []


def test_its_self_review_takes_nothing_from_a_real_one(repo, tasks):
    controller, agent = sent(repo, "implementer")
    adds(controller, "- Review: PASS\n")
    adds(agent, "- Self-review: PASS\n")
    assert errors(tasks, "- Review: PASS\n- Self-review: PASS\n") == []


def test_a_real_review_meets_the_gate_after_all(repo, tasks):
    adds(sent(repo, "implementer")[1], "- Review: PASS\n")
    assert errors(tasks, "- Review: PASS\n", dispatchLedger=[REVIEWER]) == []
