"""What the lead can do nothing about is a note, and its honest twin still warns."""

import pytest

from support.ageing import commit_days_ago, headline, loud
from support.repo import codes
from support.sessions import Claude

PASSES = "## Verification\n- `make lint` PASS\n- `make unit` PASS\n- `make build` PASS\n"
REVIEWED = "\n## Review\nVerdict: PASS\n"


@pytest.mark.parametrize(
    "failure",
    [
        "- `make e2e` FAIL (existing, unrelated to this task)",
        "- FAIL (pre-existing): `make e2e`",
        "- `make e2e` FAIL\n  - It also fails on main.",
        "- `make e2e`: 40 passed, 2 failed, both known failures; no new failures",
        "### Known failures\n- `make e2e` FAIL",
    ],
)
def test_a_known_failure_is_noted_and_does_not_cancel_the_passes(tasks, failure):
    item = tasks.read(status="closed", tier="standard", progress=f"{PASSES}{failure}\n{REVIEWED}")
    assert (item["detail"]["gate"][0]["outcome"], item["needs_you"]) == ("recorded", None)
    assert (codes(item), loud(item)) == (["known-failure"], [])


@pytest.mark.parametrize(
    "results",
    [
        f"{PASSES}- `make e2e` FAIL",
        f"{PASSES}- `make e2e` FAIL, and it is not pre-existing",
        f"{PASSES}- `make e2e`: 3 failed, 2 pre-existing and 1 new",
        f"{PASSES}- `make e2e` FAIL: the change broke existing tests",
        f"{PASSES}- `make unrelated` FAIL",
        "## Verification\n- `make e2e` FAIL (pre-existing)",
    ],
)
def test_any_other_failure_leaves_the_gate_unmet(tasks, results):
    item = tasks.read(status="closed", tier="standard", progress=f"{results}\n{REVIEWED}")
    assert codes(item, "error") == ["gate-unmet"]


@pytest.mark.parametrize(
    ("log", "found"),
    [
        ("- The whole suite passes.\n- A second reviewer came back with PASS_WITH_CONCERNS.", []),
        ("- The whole suite passes.\n- [ ] Get the review to pass", ["gate-unmet"]),
        ("- The whole suite passes.\n- The review was skipped.", ["gate-unmet"]),
    ],
)
def test_a_result_in_other_words_is_not_a_skipped_step(tasks, log, found):
    item = tasks.read(status="closed", tier="standard", progress=f"## Log\n{log}\n")
    assert (loud(item), codes(item, "info"), bool(item["needs_you"])) == (found, ["gate-unclear"], bool(found))


@pytest.mark.parametrize(("days", "found"), [(90, []), (2, ["gate-unmet"])])
def test_a_task_closed_long_ago_is_history(tasks, days, found):
    tasks.write(status="closed", tier="light")
    commit_days_ago(tasks.repo, days)
    item = tasks.read()
    assert (codes(item), loud(item), bool(item["needs_you"])) == (["gate-unmet"], found, bool(found))


@pytest.mark.parametrize(
    ("phase", "found"), [("Review", []), ("Ready for the fair", []), ("Verified", ["state-disagrees"])]
)
def test_files_that_disagree_warn_only_if_the_task_may_be_over(tasks, phase, found):
    item = tasks.read(status="active", phase="intake", progress=f"- Phase: {phase}\n")
    assert (codes(item), loud(item)) == (["state-disagrees"], found)


def test_a_phase_may_stand_in_a_heading(tasks):
    assert tasks.read(progress="# Task\n\n## Phase: W2_IMPLEMENT\n")["detail"]["phase"] == "implement"


def test_an_abandoned_capsule_is_idle_until_it_is_written_again(tasks):
    tasks.write(status="active", queues={"running": ["a"]})
    commit_days_ago(tasks.repo, 90)
    assert (headline(tasks.repo), codes(tasks.read())) == ("0 need you · 0 working", ["idle"])
    tasks.write(progress="- Next: go on\n")
    assert headline(tasks.repo) == "0 need you · 1 working"


def test_a_session_that_takes_it_up_wakes_it(tasks):
    tasks.write(status="active", progress="- Next: go on\n")
    commit_days_ago(tasks.repo, 90)
    Claude(tasks.repo.root, "Go on with Harness/tasks/task-a/PROGRESS.md").run("ls")
    assert (headline(tasks.repo), codes(tasks.read())) == ("0 need you · 1 working", [])


def test_a_question_waits_for_a_lead_who_was_away_until_the_repository_goes_on_without_it(tasks):
    tasks.write(status="active", activeQuestion="Which port?")
    commit_days_ago(tasks.repo, 30)
    assert tasks.read()["needs_you"] == "asks: Which port?"
    commit_days_ago(tasks.repo, 0)
    item = tasks.read()
    assert (item["needs_you"], "Which port?" in item["findings"][0]["message"]) == (None, True)
