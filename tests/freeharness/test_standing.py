import pytest

from harness_cockpit.models.document import Document
from harness_cockpit.models.freeharness.report import read_report
from harness_cockpit.models.freeharness.standing import standing_of
from harness_cockpit.models.markdown import Line
from harness_cockpit.models.review_lines import read_round
from support.freeharness import ACCEPTED, AT_THE_CAP, RETURNED, RULING, handoff

FIX = "\n## Fix round 1\n\n- P1: bounded it\n"
FINDING = "\n## Review\n\n- P1: retries are unbounded\n"
CLEAN = "\n## Review\n\nNo Critical findings.\n"


def standing(sections, **changes):
    return standing_of(read_report(Document.of(handoff(**changes) + sections)))


@pytest.mark.parametrize(
    ("sections", "state"),
    [
        ("", "handed-off"),
        ("round 1/5: 0/0\n" + ACCEPTED, "in-review"),
        (RETURNED, "returned"),
        (RETURNED + FIX, "handed-off"),
        (RETURNED + FIX + ACCEPTED, "in-review"),
        (ACCEPTED + RETURNED, "returned"),
        (ACCEPTED, "in-review"),
        (ACCEPTED + FINDING, "in-review"),
        (ACCEPTED + FINDING + FIX, "in-review"),
        (ACCEPTED + CLEAN, "approved"),
        (ACCEPTED + CLEAN + ACCEPTED, "approved"),
        (ACCEPTED + CLEAN + FINDING, "in-review"),
        (ACCEPTED + FINDING + CLEAN, "in-review"),
        (ACCEPTED + "\n## Review\n", "in-review"),
        (ACCEPTED + "\n## Review\n\nNeeds fixes: the loop never ends.\n", "in-review"),
        ("\n## Self-review\n\nAll good.\n", "handed-off"),
        ("\n## Review\n\nI checked it myself.\n", "handed-off"),
        (ACCEPTED + "\n## Review\n\nThe retry loop never ends.\n", "in-review"),
        (ACCEPTED + "\n## Review\n\nI could not run it; nothing was reviewed.\n", "in-review"),
        (ACCEPTED + "\n## Review\n\nTests pass.\n\n### Critical\n\nIt drops data.\n", "in-review"),
        (ACCEPTED + "\n## Review\n\nCritical: 1, Minor: 0\n", "in-review"),
        (ACCEPTED + "\n## Review\n\nCritical: 0, Minor: 0\n", "approved"),
        (ACCEPTED + "\n## Review\n\n### Critical\n\nNone.\n\nLGTM\n", "approved"),
        (ACCEPTED + "\n## Fix round 1\n\n### Review notes\n\nall good\n", "in-review"),
        (ACCEPTED + "round 5/9: 0/1\n", "needs-ruling"),
        (AT_THE_CAP + "\n## Controller ruling\n\nPending.\n", "needs-ruling"),
        (AT_THE_CAP + "\n## Controller ruling\n\nDecision: TBD\n", "needs-ruling"),
        (AT_THE_CAP + "\n## Controller ruling\n\nThis is too-big: split it.\n", "ruled"),
        (f"\n<!--{ACCEPTED}-->\n", "handed-off"),
        (f"\n<!-- never closed{ACCEPTED}", "in-review"),
        ("\n## Lead evaluation\n\n- [ ] accepted for review\n- [x] returned\n", "returned"),
        ("\n## Lead evaluation\n\nAccepted for review: no\n", "returned"),
        ("\n## Lead evaluation\n\nVerdict: accepted for review (reason) | returned (reason)\n", "handed-off"),
        ("\n## Lead evaluation\n\nAccept-Language is dropped.\nReturned: tests fail\n", "returned"),
        ("\n## Lead evaluation\n\naccepted for review\nreturned\n", "handed-off"),
        (ACCEPTED + "round 1/5: 0/0\n", "approved"),
        (ACCEPTED + FINDING + FIX + "round 1/5: 1/0\n", "approved"),
        (ACCEPTED + "round 1/5: 1/0\n" + FIX.replace("1", "2"), "in-review"),
        (ACCEPTED + "round 1/5: 1/0\n" + FINDING, "in-review"),
        (ACCEPTED + "round 4/5: 0/1\n", "in-review"),
        (AT_THE_CAP, "needs-ruling"),
        (AT_THE_CAP + "round 5/5: 1/0\n", "approved"),
        (ACCEPTED + "round 5/5: re-review done\n", "needs-ruling"),
        (AT_THE_CAP + FIX, "needs-ruling"),
        (AT_THE_CAP + ACCEPTED, "needs-ruling"),
        (AT_THE_CAP + RULING, "ruled"),
        (AT_THE_CAP + RULING + "Round 5/5 left 1 open.\n", "ruled"),
        (AT_THE_CAP + "\n## Controller ruling\n", "needs-ruling"),
        (AT_THE_CAP + RULING + ACCEPTED, "in-review"),
        (AT_THE_CAP + f"\n```\n{RULING}```\n", "needs-ruling"),
        (ACCEPTED + "\n> round 1/5: 0/0\n\n    ```\n    round 1/5: 0/0\n    ```\n", "in-review"),
        ("\n## Lead evaluation\n\nVerdict: accepted for review | returned\n", "handed-off"),
        ("\n## Lead evaluation\n\nVerdict: `accepted for review` or `returned`\n", "handed-off"),
        ("\n### LEAD EVALUATION (2nd)\n\n- **Verdict:** `Accepted for review`.\n", "in-review"),
        ("\n## Lead evaluation\n\nVerdict: NOT accepted for review\n", "returned"),
        ("\n## Lead evaluation\n\nVerdict: returned; it cannot be accepted for review yet\n", "returned"),
        ("\n## Lead evaluation\n\nVerdict: accepted for review (was returned on Monday)\n", "in-review"),
        ("\n## Lead evaluation\n\nRan pytest. Accepted for review.\n", "in-review"),
        ("\n## Lead evaluation: returned\n", "returned"),
        ("\n## Lead evaluation\n\nReturned values look right.\n", "handed-off"),
    ],
)
def test_the_latest_section_decides(sections, state):
    assert standing(sections).state == state


def test_a_worker_that_stops_is_partial_or_blocked_even_in_a_fix_round():
    assert standing("", status="partial", partial_output="x").state == "partial"
    assert standing(ACCEPTED + FINDING + FIX, status="blocked", blocked_reason="scope: x").state == "blocked"


def test_an_evaluation_after_a_ruling_starts_the_rounds_again():
    review = standing(AT_THE_CAP + RULING + ACCEPTED).review
    assert (review.rounds, review.ruling, review.open) == ((), None, 0)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("round 3/5: 2/1", (3, 5, 2, 1)),
        ("- **Round 3/5:** 2 / 1", (3, 5, 2, 1)),
        ("`round 3/5: 2 addressed, 1 open`", (3, 5, 2, 1)),
        ("### Fix round 3 of 5 (2 findings addressed, none open)", (3, 5, 2, 0)),
        ("Task 2.4: fix round 3/5 — addressed: 2, open: 1", (3, 5, 2, 1)),
        ("round 3/5: 5 findings addressed", (3, 5, 5, None)),
        ("round 3/5 dispatched", (3, 5, None, None)),
        ("Round 3 fixed the loop", None),
        ("## Review round 3/5", None),
        ("We expect round 3/5: 2/1 tomorrow", None),
    ],
)
def test_round_lines(text, expected):
    found = read_round(Line(1, text))
    assert (found and (found.number, found.cap, found.addressed, found.open)) == expected


@pytest.mark.parametrize(
    ("review", "expected"),
    [
        ("- P0: a\n- [P1] b\n1. **P2** c\n- d (P3)", ["P0 a", "P1 b", "P2 c", "P3 d"]),
        ("### Critical\n- a\n  - detail\n### Minor\n1. b\n### Strengths\n- c", ["Critical a", "Minor b"]),
        ("No Critical findings.\n\nImportant findings to correct:\n\n1. a\n2. b", ["Important a", "Important b"]),
        ("| Severity | Finding |\n|---|---|\n| P1 | a |", ["P1 a"]),
        ("### P1: a", ["P1 a"]),
        ("Critical: 0\nImportant: none\n### Minor\n- None.\nMinor changes were made.", []),
        ("Critical: 0, Important: 0, Minor: 0", []),
        ("- P1: a — ADDRESSED\n- P2: b — NOT ADDRESSED", ["P2 b — NOT ADDRESSED"]),
        (
            "- P1: a — PARTIALLY ADDRESSED\n- P2: the ✅ is missing",
            ["P1 a — PARTIALLY ADDRESSED", "P2 the ✅ is missing"],
        ),
        ("- P1: 404, not 400", ["P1 404, not 400"]),
        ("- High: a\n- Critical bug: b\n| c.py | P0 | d |", ["High a", "Critical bug: b", "P0 c.py | d"]),
        ("**Finding 1**\n- **Severity:** P1\n- loses data", ["P1 (see the review)"]),
        ("- P1: no test covers the retry", ["P1 no test covers the retry"]),
    ],
)
def test_a_reviewers_findings_count_as_open_before_any_round_line(review, expected):
    found = standing(f"{ACCEPTED}\n## Task reviewer findings\n\n{review}\n").review
    assert ([str(finding) for finding in found.open_findings], found.open) == (expected, len(expected))


def test_open_findings_round_by_round():
    rounds = "".join(
        f"\n## Fix round {n}\n\nDone.\n\n## Re-review\n\n- P1: still {n}\n\nround {n}/5: 0/1\n" for n in (1, 2)
    )
    review = standing(ACCEPTED + FINDING + rounds).review
    assert review.open_by_round == ((0, 1), (1, 1), (2, 1))
    assert ([finding.text for finding in review.open_findings], review.stalled) == (["still 2"], True)


def test_a_round_past_the_cap_is_an_error_and_a_partial_ruling_is_noted():
    report = read_report(
        Document.of(handoff() + ACCEPTED + "round 6/5: 0/1\n\n## Controller ruling\n\nDecision: ship\n")
    )
    assert [(f.code, f.severity) for f in report.findings] == [
        ("round-past-cap", "error"),
        ("ruling-incomplete", "info"),
    ]
