import pytest

from support.oat import FOLDER, brief, write_project
from support.repo import codes

GOOD = "## Phase p01: a\n\n**Intent:** x\n**Exit evidence:** y\n"
GOAL = "---\noat_plan_source: goal\n{}---\n## Milestones\n\n| Milestone | Phases |\n|-|-|\n{}\n" + brief("p01", "p02")


def validated(repo, plan, mode="brief"):
    write_project(repo, plan, mode=mode)
    result = repo.cockpit("validate-plan", "search", "--json")
    assert result.code == (not result.json["valid"]) == bool(result.json["errors"])
    return [entry.partition(":")[0] for entry in result.json["errors"] + result.json["warnings"]]


@pytest.mark.parametrize(
    ("plan", "expected"),
    [
        (GOOD, []),
        ("## Phases\n## phase p01: x\n### Phase 1: x\n", ["brief-no-phases"]),
        (
            "## Phase overview\n## Phase p01 - x\n## Phase p01:\n",
            ["brief-malformed-phase-heading"] * 3 + ["brief-no-phases"],
        ),
        (GOOD + GOOD.replace("p01", "1") + GOOD.replace("p01", "p001"), ["brief-duplicate-phase"]),
        (GOOD + GOOD.replace("Phase p01", "Revision Phase 1"), []),
        (
            "## Phase 1: a\n- **Intent:** x\n**Exit Evidence:** y\n",
            ["brief-phase-missing-intent", "brief-phase-missing-exit-evidence"],
        ),
        ("## Phase 1: [Name]\n**Exit evidence:**\ny\n\nprose\n  **Intent:**\nx\n", []),
        (
            "## Phase 1: a\n**Intent:**\n**Exit evidence:**\n\ny\n",
            ["brief-phase-missing-intent", "brief-phase-missing-exit-evidence"],
        ),
        (GOOD.replace("**Intent", "    **Intent"), ["brief-phase-missing-intent"]),
        (GOOD + "**Provisional:** Yes\n", ["brief-provisional-invalid"]),
        (GOOD + "**Provisional:** no (for now)\n", ["brief-provisional-invalid"]),
        (GOOD + "**Provisional:** yes\n", ["brief-first-phase-provisional"]),
        (GOOD + "### Task p01-t01: x\n", ["brief-task-headings-ignored"]),
        (GOOD + "~~~\n## Phase x\n### Task p01-t01: x\n~~~\n## Notes\n### Task list\n", []),
        (GOOD + "<!--\n## Phase x\n-->\n", ["brief-malformed-phase-heading"]),
        ("\ufeff" + GOOD.replace("\n", "\r\n"), ["crlf", "bom"]),
    ],
)
def test_the_grammar(repo, plan, expected):
    assert validated(repo, plan) == expected


@pytest.mark.parametrize(
    ("groups", "expected"),
    [
        ("[[p01, p02]]", []),
        ("[[p01]]", ["parallel-group-too-small"]),
        ("[[p01, p09]]", ["parallel-group-unknown-phase"]),
        ("[[p01, p02], [p02, p03]]", ["parallel-group-duplicate-phase"]),
    ],
)
def test_parallel_groups(repo, groups, expected):
    assert validated(repo, f"---\noat_plan_parallel_groups: {groups}\n---\n" + brief("p01", "p02", "p03")) == expected


@pytest.mark.parametrize(
    ("more", "rows", "expected"),
    [
        ("", "| m01 | `p01` |\n| m02 | p02 |\n", []),
        ("", "", ["goal-milestones-missing"]),
        (
            "",
            "| m01 | p01, p09 |\n| m01 | |\n",
            [
                "goal-milestone-unknown-phase",
                "goal-duplicate-milestone",
                "goal-milestone-empty",
                "goal-phase-without-milestone",
            ],
        ),
        ("", "| m01 | p01, p02 |\n| m02 | p02 |\n", ["goal-phase-in-multiple-milestones"]),
        (
            "oat_plan_parallel_groups: [[p01, p02]]\n",
            "| m01 | p01 |\n| m02 | p02 |\n",
            ["goal-group-crosses-milestone"],
        ),
    ],
)
def test_a_goals_milestones(repo, more, rows, expected):
    assert validated(repo, GOAL.format(more, rows), mode="goal") == expected


def test_a_goal_must_say_that_its_plan_is_one(repo):
    plan = GOAL.format("", "| m01 | p01, p02 |\n").replace("source: goal", "source: brief")
    assert validated(repo, plan, mode="goal") == ["goal-plan-source"]


def test_the_board_shows_the_same_with_lines_and_other_modes_are_not_briefs(repo):
    write_project(repo, GOOD + "**Provisional:** maybe\n")
    item = repo.item("search")
    assert [(f["code"], f["line"]) for f in item["findings"]] == [("brief-provisional-invalid", 5)]
    assert item["needs_you"] and codes(item, "error")
    assert validated(repo, "## Phase 1: a\n### Task p01-t01: x\n", mode="quick") == []


def test_an_unreadable_plan_is_exit_2_and_a_pass_is_one_line(repo):
    write_project(repo)
    assert repo.cockpit("validate-plan", FOLDER).out.count("\n") == 1
    (repo.root / FOLDER / "plan.md").unlink()
    result = repo.cockpit("validate-plan", FOLDER)
    assert (result.code, "plan.md: no such file" in result.err) == (2, True)
