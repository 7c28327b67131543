"""The guards that the record alone decides."""

import pytest

from support.wf_loop import CHECKPOINT, audit, cycle, cycles, scan

END = "## WF-AUTO EXHAUSTED\n\n"
COVERED = "- Obligations: 4/4 covered, 0 uncovered\n"
SECURITY = "internal (angle: security)"


def found(text, **directions):
    findings = audit(text, **directions).findings
    return [f"{finding.severity} {finding.code}" for finding in findings if finding.code != "checkpoint-due"]


def spark(scores, total, mark="✓"):
    pairs = zip(("Impact", "Evidence", "Fit", "Timing", "Cost/Risk"), scores, strict=True)
    written = ", ".join(f"{name}={score}" for name, score in pairs)
    return {"source": "spark-docs", "value_gate_scores": f"{written} (Total={total}/25 {mark})"}


@pytest.mark.parametrize(
    ("changes", "finding"),
    [
        ({"files": "a.py, b.py, c.py"}, None),
        ({"files": "a.py, b.py, c.py, d.py"}, "error cycle-too-big"),
        ({"files": "a.py, b.py, c.py, Harness/tasks/auto/PROGRESS.md"}, None),
        ({"source": SECURITY, "review": "PASS (1 spec reviewer, 1 security reviewer)"}, None),
        ({"files": "a.py b.py c.py d.py"}, "error cycle-too-big"),
        ({"files": "a.py now calls b.py c.py d.py"}, None),
        ({"files": "7 files under src/"}, "error cycle-too-big"),
        ({"files": "3 files"}, None),
        ({"change": "Rewrite the parser (+54/-3)"}, "error cycle-too-big"),
        ({"change": "Rewrite the parser (+53/-3)"}, None),
        ({"files": "a.py (+30 -0), b.py (+30 -1)"}, "error cycle-too-big"),
        ({"lines_changed": "120"}, "error cycle-too-big"),
        ({"change": "Split a function of 300 lines"}, None),
        ({"review": "spec PASS, code-quality FAIL"}, "error accepted-unreviewed"),
        ({"review": "PASS (spec), FAIL (quality)"}, "error accepted-unreviewed"),
        ({"review": "did not pass"}, "error accepted-unreviewed"),
        ({"review": "PASS after one FAIL"}, None),
        ({"review": None, "spec_review": "FAIL", "code_review": "PASS"}, "error accepted-unreviewed"),
        ({"review": None, "spec_review": "FAIL → PASS", "code_review": "PASS"}, None),
        ({"verify": "11 passed, 3 failed"}, "error accepted-unverified"),
        ({"verify": "PASS, 11 passed, 0 FAILED"}, None),
        ({"verify": "PASS, 3 failing tests removed"}, None),
        ({"verify": "skipped"}, "warning accepted-unverified"),
        ({"verify": "PASS (the client now makes 5 attempts)"}, None),
        ({"verify": "PASS (3 attempts)"}, "error fix-attempts"),
        ({"review": "PASS on the third fix attempt"}, "error fix-attempts"),
        ({"finding": "CRITICAL injection in login", "review": "PASS (one reviewer)"}, "error one-reviewer"),
        ({"finding": "SECURITY.md is stale", "review": "PASS (one reviewer)"}, None),
        ({"fix_attempts": "2"}, None),
        ({"fix_attempts": "3"}, "error fix-attempts"),
        ({"verify": "PASS after three fix attempts"}, "error fix-attempts"),
        ({"review": "FAIL → FAIL → PASS"}, None),
        ({"review": "FAIL → FAIL → FAIL → PASS"}, "error fix-attempts"),
        ({"finding": "Login allows 9 attempts"}, None),
        ({"review": None}, "error accepted-unreviewed"),
        ({"review": "NOT APPROVED"}, "error accepted-unreviewed"),
        ({"review": "skipped, trivial"}, "error accepted-unreviewed"),
        ({"review": "✅ **pass** (was FAIL)"}, None),
        ({"reflector": None, "residual_risk": "low"}, "error accepted-unreflected"),
        ({"reflector": "RETURN_TO_DEBUG", "result": "accepted"}, "error accepted-unreflected"),
        ({"reflector": None}, None),
        ({"verify": "FAIL"}, "error accepted-unverified"),
        ({"source": SECURITY, "review": "PASS (1 reviewer)"}, "error one-reviewer"),
        ({"finding": "[critical] data loss", "reviewers": "ana"}, "error one-reviewer"),
        ({"source": SECURITY}, "info one-reviewer"),
        ({"source": SECURITY, "review": "PASS, two independent reviewers"}, None),
        ({"severity": "critical", "reviewers": "ana, bo"}, None),
        ({"finding": "The critical path is slow"}, None),
        (spark((4, 4, 4, 3, 3), 18), None),
        (spark((4, 4, 3, 3, 3), 17), "error value-gate"),
        (spark((5, 5, 5, 5, 2), 22), "error value-gate"),
        (spark((4, 4, 4, 4, 4), 21), "error value-gate"),
        (spark((9, 3, 3, 3, 3), 21), "error value-gate"),
        (spark((2, 3, 3, 3, 3), 14, "✗") | {"files": "none"}, None),
        ({"source": "spark-docs"}, "info value-gate"),
    ],
)
def test_one_cycle(changes, finding):
    assert found(cycle(1, **changes)) == [finding] * bool(finding)


def test_a_verified_change_that_the_loop_leaves_behind_counts_as_accepted():
    assert found(cycle(1, reflector=None) + cycle(2)) == ["error accepted-unreflected"]


def test_lines_cannot_be_checked_without_a_commit():
    assert audit(cycle(1)).cycles[0].checks[0][:2] == ("cycle-too-big", "cannot check")


def test_old_breaches_are_notes_and_their_number_is_bounded():
    assert found(cycle(1, review=None) + cycles(2, 11)) == ["info accepted-unreviewed"]
    findings = [f for f in audit(cycles(1, 500, review=None)).findings if f.code == "accepted-unreviewed"]
    assert (len(findings), findings[0].message[:10]) == (11, "cycle 500:")
    assert "490 earlier cycles" in findings[-1].message


def test_the_idle_alarm():
    assert found(cycles(1, 4, files="none")) == []
    assert found(cycles(1, 5, files="none")) == ["warning idle-alarm"]
    assert found(cycles(1, 5, files="none") + cycle(6)) == []


def test_weak_sparks():
    weak = spark((4, 4, 4, 4, 4), 20) | {"measured_result": "NEGLIGIBLE"}
    assert found(cycles(1, 2, **weak) + cycle(3, measured_result="NEGLIGIBLE")) == []
    assert found(cycles(1, 3, **weak)) == ["warning weak-sparks"]
    assert found(cycles(1, 3, **weak), answered_after=3) == []
    assert "warning weak-sparks" in found(cycles(1, 5, files="none", **spark((1, 1, 1, 1, 1), 5, "✗")))


@pytest.mark.parametrize(
    ("text", "directions", "due"),
    [
        (cycle(1), {}, False),
        (cycles(1, 2), {}, True),
        (cycles(1, 2) + CHECKPOINT + cycles(3, 6), {}, False),
        (cycles(1, 2) + CHECKPOINT + cycles(3, 7), {}, True),
        (cycles(1, 11), {"answered_after": 2, "seldom": True}, False),
        (cycles(1, 12), {"answered_after": 2, "seldom": True}, True),
        (cycles(1, 2, intent_checkpoint="not held"), {}, True),
    ],
    ids=range(7),
)
def test_a_checkpoint_is_due(text, directions, due):
    assert ("checkpoint-due" in [finding.code for finding in audit(text, **directions).findings]) is due


def test_a_weak_probe_must_be_run_again():
    assert found(cycle(1) + scan("breadth", 0.79)) == ["info weak-probe"]
    assert found(cycle(1) + f"```\n{scan('breadth', '70%')}```\n") == ["info weak-probe"]
    assert found(cycle(1) + scan("breadth", 0.79) + scan("depth", 0.8)) == []


@pytest.mark.parametrize(
    ("scans", "summary", "finding"),
    [
        (scan("breadth") + scan("depth"), COVERED, None),
        (scan("breadth") + scan("depth"), "", "info exhaustion-unproven"),
        ("", COVERED + "- Strategies: breadth, depth\n", "info exhaustion-unproven"),
        ("", COVERED, "error false-exhaustion"),
        (scan("breadth") + scan("Breadth"), COVERED, "error false-exhaustion"),
        (scan("breadth") + scan("change-first", findings=2) + scan("depth"), COVERED, "error false-exhaustion"),
        (scan("breadth") + scan("depth", 0.5, selected="ux"), COVERED, "error false-exhaustion"),
        (scan("breadth") + scan("depth", skipped="security"), COVERED, "error false-exhaustion"),
        (scan("breadth", selected="ux") + scan("depth", selected="ux"), COVERED, "error false-exhaustion"),
        (scan("breadth") + scan("depth"), "- Obligations: 3 of 4\n", "error false-exhaustion"),
    ],
    ids=range(10),
)
def test_the_exhaustion_gate(scans, summary, finding):
    assert found(cycle(1) + scans + END + summary)[:1] == [finding] * bool(finding)


def test_a_cycle_that_a_pause_interrupts_is_not_accepted():
    assert found(cycle(1, reflector=None) + "State: paused\n") == []
    assert found(cycle(1, reflector=None) + CHECKPOINT) == ["error accepted-unreflected"]
