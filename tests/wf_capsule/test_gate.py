import pytest

from harness_cockpit.models.wf_capsule.claims import verdict_of
from support.repo import codes


def ran(role, evidence="PASS", **more):
    return {"role": role, "status": "done", "evidence": evidence, **more}


VERIFIER, REVIEWER, REFLECTOR = ran("verifier"), ran("reviewer"), ran("reflector")
GATES = {
    "light": [VERIFIER],
    "standard": [VERIFIER, REVIEWER],
    "full": [VERIFIER, REVIEWER, REVIEWER, REFLECTOR],
    "max-strict": [VERIFIER, REVIEWER, REVIEWER, REFLECTOR],
}


@pytest.mark.parametrize(
    ("text", "verdict"),
    [
        ("**APPROVE**, nothing blocking", "pass"),
        ("40 pass, 0 fail", "pass"),
        ("no failures, all green", "pass"),
        ("AC-2 passed", "pass"),
        ("blocked requests are now logged. PASS", "pass"),
        ("FAIL → fixed → PASS", "pass"),
        ("`node fail.js` exit 0", "pass"),
        ("12 passed, 2 failed", "fail"),
        ("did not pass", "fail"),
        ("`RETURN_TO_DEBUG`", "fail"),
        ("未通过", "fail"),
        ("see the log", "unstated"),
        ("(pending the browser run)", None),
        ("the suite must pass", None),
        ("not run", None),
        ("-", None),
    ],
)
def test_verdicts(text, verdict):
    assert verdict_of(text) == verdict


@pytest.mark.parametrize("tier", GATES)
def test_each_point_of_a_gate_is_needed_and_together_they_are_enough(tasks, tier):
    whole = GATES[tier]
    item = tasks.read(status="closed", tier=tier, dispatchLedger=whole)
    assert (item["findings"], item["needs_you"]) == ([], None)
    for left_out in range(len(whole)):
        item = tasks.read(status="closed", tier=tier, dispatchLedger=whole[:left_out] + whole[left_out + 1 :])
        assert (item["state"], codes(item, "error")) == ("closed", ["gate-unmet"])
        assert item["needs_you"].startswith("closed without its")


@pytest.mark.parametrize("state", [{"status": "active"}, {"status": "abandoned"}, {"status": "closed", "tier": "none"}])
def test_where_no_gate_is_due(tasks, state):
    assert tasks.codes(**{"tier": "full", **state}) == []


def test_an_archived_task_keeps_a_note_and_leaves_the_queue(tasks):
    item = tasks.read(under="_archive/2026/", status="closed", tier="light")
    assert (codes(item, "info"), item["needs_you"]) == (["gate-unmet"], None)


def test_results_may_be_in_the_markdown_but_not_in_a_plan(tasks):
    results = "- Tier: WF-Standard\n\n## Verification\n- [x] `make test` green\n\n## Review\n- Verdict: PASS\n"
    assert tasks.codes(status="closed", plan=results) == ["gate-unmet"]
    assert tasks.codes(status="closed", progress=results) == []
    assert tasks.codes(status="closed", progress=results.replace("[x]", "[ ]")) == ["gate-unmet"]


@pytest.mark.parametrize(
    ("reviews", "found"),
    [
        ("- Reviews: spec PASS, security PASS", []),
        ("## Review\n| Lens | Verdict |\n|--|--|\n| spec | PASS |\n| code | PASS |", []),
        ("## Review\n### Spec\nVerdict: pass\n### Code\nPASS\n- M1: an empty name is rejected", []),
        ("## Review\nVerdict: PASS\n- All in all, PASS", ["gate-unmet"]),
    ],
)
def test_a_cross_review_in_markdown(tasks, reviews, found):
    assert tasks.codes(status="closed", tier="full", dispatchLedger=[VERIFIER, REFLECTOR], progress=reviews) == found


@pytest.mark.parametrize(("evidence", "found"), [("evidence/run.log", []), ("", ["gate-unclear"])])
def test_a_verifier_that_is_only_done_has_left_no_evidence(tasks, evidence, found):
    assert tasks.codes(status="closed", tier="standard", dispatchLedger=[ran("verifier", evidence), REVIEWER]) == found


def test_one_review_told_twice_is_no_cross_review(tasks):
    state = {"status": "closed", "tier": "full", "reflectorVerdict": "PASS", "dispatchLedger": [VERIFIER, REVIEWER]}
    assert tasks.codes(progress="- Review: PASS\n\n## Notes\n- Review: PASS", **state) == ["gate-unmet"]
    assert tasks.codes(progress="- Cross-review: PASS", **state) == []


@pytest.mark.parametrize(
    ("reviews", "found"),
    [
        ([ran("reviewer", "FAIL"), REVIEWER], []),
        ([REVIEWER, ran("reviewer", "FAIL")], ["gate-unmet"]),
        ([ran("reviewer", "FAIL", agent="security"), REVIEWER], ["gate-unclear"]),
        ([ran("reviewer", "see the notes")], ["gate-unclear"]),
        ([ran("reviewer", status="running")], ["gate-unmet"]),
        ([{"role": "reviewer", "status": "failed"}], ["gate-unmet"]),
        ([REVIEWER, ran("reflector", "RETURN_TO_DEBUG")], ["gate-unmet"]),
    ],
)
def test_which_result_counts(tasks, reviews, found):
    assert tasks.codes(status="closed", tier="standard", dispatchLedger=[VERIFIER, *reviews]) == found


@pytest.mark.parametrize(
    ("results", "found"),
    [
        ("- unit: FAIL\n- lint: PASS", ["gate-unclear"]),
        ("| Check | Result |\n|--|--|\n| unit | FAIL |\n| lint | PASS |", ["gate-unclear"]),
        ("- `pytest` 2 failed\n- `ruff` passed", ["gate-unclear"]),
        ("- unit: FAIL\n- lint: PASS\n- unit: PASS", []),
        ("- Red: 3 failed\n- Green: 3 passed", []),
        ("- Run 1: FAIL\n- Run 2: PASS", []),
    ],
)
def test_one_check_does_not_answer_for_another(tasks, results, found):
    assert tasks.codes(status="closed", tier="light", progress=f"## Verification\n{results}\n") == found


@pytest.mark.parametrize(
    ("closeout", "found"),
    [
        ("# Closeout\n\n- Verification: PASS\n- Review: PASS\n", []),
        ("# Closeout\n\n## Verification\n9 passed\n\n## Review\nVerdict: PASS\n", []),
        ("# Closeout\n\n## Verification\n9 passed\n\n## Review\nVerdict: FAIL\n", ["gate-unmet"]),
        ("# Closeout\n\n- Verification: PASS\n", ["gate-unmet"]),
    ],
)
def test_results_may_be_in_the_closeout(tasks, closeout, found):
    assert tasks.codes(status="closed", tier="standard", closeout=closeout) == found
