"""The verdict, in each spelling and each order in which it is written."""

import pytest

from support.pennyfarthing import codes_of, review, session, story_of

YES, NO = review("APPROVED"), review("REJECTED")
TWICE = "setup red green review green review"


def verdict(body, phase="review", **more):
    return story_of(session(phase, body, **more)).judgement.verdict


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("**Verdict:** NOT APPROVED", "rejected"),
        ("**Verdict:** APPROVED (was REJECTED on Monday)", "approved"),
        ("**Verdict:** APPROVED", "approved"),
        ("**Verdict:** REJECTED", "rejected"),
        ("**Verdict: APPROVED**", "approved"),
        ("**Verdict:** APPROVE", "approved"),
        ("**Verdict:** Approved  ", "approved"),
        ("**Verdict:** REJECT", "rejected"),
        ("**Verdict:** REQUEST CHANGES", "rejected"),
        ("**Verdict:** CHANGES REQUESTED", "rejected"),
        ("**Verdict:** CHANGES_REQUESTED", "rejected"),
        ("**Verdict:** BLOCKED until it is APPROVED upstream", "rejected"),
        ("**Verdict:** ✅ APPROVED", "approved"),
        ("**Verdict:** ❌ **REJECTED**", "rejected"),
        ("**Verdict:** :white_check_mark: APPROVED", "approved"),
        ("✅ **Verdict**: APPROVED", "approved"),
        ("- verdict: rejected", "rejected"),
        ("### Verdict: APPROVED", "approved"),
        ("### Verdict\n\n**REJECTED**", "rejected"),
        ("**Verdict:** ~~REJECTED~~ APPROVED", "approved"),
        ("**Verdict:** Probably approved", "ambiguous"),
        ("**Verdict:** APPROVED | REJECTED", None),
        ("```\n**Verdict:** APPROVED\n```", None),
        ("~~~\n**Verdict:** APPROVED\n~~~", None),
        ("<!--\n**Verdict:** APPROVED\n-->", None),
        ("Later: <!-- fill in\n**Verdict:** APPROVED\n-->", None),
        ("**Verdict:** <!-- APPROVED -->", None),
        ("    **Verdict:** APPROVED", None),
        ("`**Verdict:** APPROVED`", None),
        ("> **Verdict:** APPROVED", None),
        ("I will write **Verdict:** APPROVED later.", None),
        ("### Security\nVerdict: clean\n### Overall\n**Verdict:** REJECTED", "rejected"),
    ],
)
def test_the_leading_word_decides(line, expected):
    assert verdict(f"## Reviewer Assessment\n\n{line}") == expected


@pytest.mark.parametrize(
    "heading", ["REVIEWER ASSESSMENT", "Ada (Reviewer) Assessment — done", "Reviewer Re-Assessment", "Code Review"]
)
def test_the_reviewers_headings(heading):
    assert verdict(review("REJECTED", heading)) == "rejected"


@pytest.mark.parametrize(
    ("heading", "word", "agent"),
    [
        ("Sm Assessment", "Setup complete", "sm"),
        ("SM Assessment", "READY", "sm"),
        ("Tea Assessment", "RED", "tea"),
        ("Julia (Dev) Assessment — GREEN", "GREEN", "dev"),
        ("Ux-Designer Assessment", "APPROVED", "ux-designer"),
        ("Dev Assessment (after Reviewer rejection)", "APPROVED", "dev"),
        ("Tech Writer Assessment", "APPROVED", "tech-writer"),
    ],
)
def test_other_agents_do_not_decide(heading, word, agent):
    story = story_of(session("review", NO + review(word, heading)))
    assert (story.judgement.verdict, story.session.assessments[1].agent) == ("rejected", agent)


def test_neither_do_subagents_nor_a_heading_in_a_fence():
    assert verdict(review("APPROVED", "Subagent Results") + review("APPROVED", "Self-Review")) is None
    assert verdict("## Dev Assessment\n```\n## Reviewer Assessment\n```\n**Verdict:** APPROVED\n") is None


def test_the_tech_writer_decides_in_agent_docs():
    assert verdict(review("APPROVED", "Tech Writer Assessment"), workflow="agent-docs") == "approved"


def headed(word, suffix):
    return review(word, f"Reviewer Assessment {suffix}")


@pytest.mark.parametrize("newest_first", [False, True])
@pytest.mark.parametrize(
    ("sections", "phase", "path", "expected"),
    [
        ([NO, headed("APPROVED", "(round 2)")], "review", None, "approved"),
        ([YES, headed("REJECTED", "(round 2)")], "review", None, "rejected"),
        ([headed("REJECTED", "(round 9)"), headed("APPROVED", "(Round 10)")], "review", None, "approved"),
        ([headed("REJECTED", "(round 1)"), YES], "review", None, "approved"),
        ([NO, headed("APPROVED", "(round-trip 1)")], "review", None, "approved"),
        ([NO, review("APPROVED (round 2)")], "review", None, "approved"),
        ([NO, review("APPROVED", "Reviewer Re-Assessment")], "review", None, "approved"),
        ([NO, review("APPROVED", "Resolution")], "review", None, "approved"),
        ([NO + "### Resolution\n**Verdict:** APPROVED\n"], "review", None, "approved"),
        ([NO + "### Re-review (round 2)\n**Verdict:** APPROVED\n"], "review", None, "approved"),
        ([NO, headed("REJECTED", "(round 2)"), review("APPROVED", "Re-Review")], "review", None, "approved"),
        (
            [review("APPROVED", "Reviewer Re-Assessment (round 2)"), headed("REJECTED", "(round 3)")],
            "review",
            None,
            "rejected",
        ),
        ([NO, YES], "finish", f"{TWICE} finish", "approved"),
        ([NO, YES], "finish", TWICE, "approved"),
        ([NO, YES], "review", TWICE, "approved"),
        ([YES, NO], "green", f"{TWICE} green", "rejected"),
        ([YES, review("REJECTED", "Reviewer Re-Assessment"), NO], "finish", f"{TWICE} green review finish", "approved"),
        ([NO, NO], "green", None, "rejected"),
        ([NO], "review", TWICE, "rejected"),
        ([NO, YES], "review", None, "ambiguous"),
        ([NO, YES], "finish", None, "ambiguous"),
        ([NO, YES], "review", "setup red green review", "ambiguous"),
        ([NO, YES], "finish", f"{TWICE} green", "ambiguous"),
        ([NO + "**Verdict:** APPROVED\n"], "review", None, "ambiguous"),
        ([headed("REJECTED", "(round 2)"), headed("APPROVED", "(round 2)")], "review", None, "ambiguous"),
        ([review("REJECTED", "Re-Assessment"), review("APPROVED", "Re-Assessment")], "review", None, "ambiguous"),
        ([NO], "finish", f"{TWICE} finish", "ambiguous"),
    ],
)
def test_the_latest_in_time_wherever_it_stands(sections, phase, path, expected, newest_first):
    assert verdict("".join(sections[::-1] if newest_first else sections), phase, path=path) == expected


@pytest.mark.parametrize(("path", "expected"), [("green review finish", "rejected"), (f"{TWICE} finish", "ambiguous")])
def test_finishing_on_a_rejection_is_an_error(path, expected):
    story = story_of(session("finish", NO, path=path))
    assert story.judgement.verdict == expected
    assert [f.code for f in story.findings if f.severity == "error"] == ["finish-unapproved"]
    assert story.story_phases[3].tone == {"rejected": "bad", "ambiguous": "attention"}[expected]


def test_a_clean_approval_has_no_findings_and_a_bare_approve_has_one():
    assert codes_of(story_of(session("finish", YES, path="review finish"))) == []
    assert codes_of(story_of(session("finish", review("APPROVE")))) == ["verdict-spelling"]
    assert codes_of(story_of(session("finish", review("APPROVED", body="- [HIGH] leaks")))) == [
        "approved-with-blockers"
    ]


@pytest.mark.parametrize(
    ("line", "level"),
    [
        *((f"- [{tag}] it leaks", tag.lower()) for tag in ("CRITICAL", "HIGH", "MEDIUM", "LOW", "INFO", "VERIFIED")),
        ("- [MED] it leaks", "medium"),
        ("- [BLOCKING] it leaks", "high"),
        ("- [MAJOR] it leaks", "high"),
        ("- [MINOR] it leaks", "low"),
        ("1. **[NIT]** it leaks", "low"),
        ("- `[HIGH]` it leaks", "high"),
        ("- MEDIUM: it leaks", "medium"),
        ("| MEDIUM | it leaks | a.py:3 | Close it |", "medium"),
        ("| 2 | `[LOW]` | it leaks |", "low"),
        ("| Severity | Issue | Location | Fix Required |", None),
        ("- Fixed the [HIGH] leak", None),
        ("| [HIGH] | it leaks | FIXED |", None),
        ("### Previous findings\n- [HIGH] it leaks", None),
        ("- High marks for the tests", None),
    ],
)
def test_severity_tags(line, level):
    story = story_of(session("review", review("REJECTED", body=line)))
    assert [each.level for each in story.raised] == ([level] if level else [])
    assert story.judgement.verdict == "rejected"


@pytest.mark.parametrize("origin", ["EDGE", "SILENT", "TEST", "DOC", "TYPE", "SEC", "SIMPLE", "RULE"])
def test_origin_tags(origin):
    [raised] = story_of(session("review", review("REJECTED", body=f"- [{origin}] [LOW] it leaks"))).raised
    assert (raised.level, raised.origins, raised.text) == ("low", (origin,), "it leaks")


def test_only_the_latest_reviews_findings_count():
    fix_notes = "## Dev Assessment\n- [HIGH] one, mended\n"
    second = review("REJECTED", "Reviewer Assessment (round 2)", "- [MEDIUM] two\n- [MEDIUM] two\n")
    story = story_of(session("green", second + fix_notes + review("REJECTED", body="- [HIGH] one")))
    assert [each.text for each in story.raised] == ["two"]
