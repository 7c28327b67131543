"""Session files and workflows, in each form in which they are found."""

from contextlib import suppress
from datetime import UTC, datetime

import pytest
from hypothesis import given, strategies as st

from harness_cockpit.models.document import Document
from harness_cockpit.models.errors import Unreadable
from harness_cockpit.models.pennyfarthing.agent_files import parse_agent
from harness_cockpit.models.pennyfarthing.details import StoryDetail
from harness_cockpit.models.pennyfarthing.signals import signals_in
from harness_cockpit.models.transcripts.records import Remark, Speaker
from support.pennyfarthing import COLUMNS, codes_of, history, review, session, story_of
from support.repo import codes

LIVE = ".session/7-1-session.md"
NINE = datetime(2026, 3, 2, 9, tzinfo=UTC).timestamp()
WORKFLOW = """
workflow:
  name: tdd
  phases:
    - {name: wire, agent: OWNER, tandem: {partner: architect, scope: files}, team: {teammates: [{agent: tea}]}}
    - name: review
      agent: reviewer
      gate: {type: approval, recovery: {reviewer-verdict: {action: rework, target_phase: wire, max_attempts: 1}}}
"""


def test_the_current_form(repo):
    body = (
        "## Story Details\n- **Stack Parent:** 6-9\n- **Branch:** feat/wrap\n- **PR:** #4\n"
        "## Delivery Findings\n- **Gap** (blocking): no paper\n- **Conflict** (non-blocking): two ribbons\n"
        "- **Question** (non-blocking): a card?\n- **Improvement** (non-blocking): a bow\n- No other findings.\n"
        "## Design Deviations\n- Boxes, not bags\n- No deviations from Tea.\n"
    ) + review("REJECTED", body="- [HIGH] it tears\n\n**Handoff:** back to dev")
    tracking = "**Phase Started:** 2026-03-02T09:00:00Z\n**Round-Trip Count:** 2\n**Tandem:** architect (files)\n"
    repo.write(LIVE, session("green", body, path="setup red green review green", tracking=tracking).rstrip())
    item = repo.item("7-1")
    detail = item["detail"]
    assert (item["harness"], item["kind"], item["title"], item["state"]) == (
        "pennyfarthing",
        "story",
        "Wrap gifts",
        "rework",
    )
    assert [detail[key] for key in ("workflow", "phase", "owner", "verdict", "reworks")] == [
        "tdd",
        "green",
        "dev",
        "rejected",
        2,
    ]
    assert (item["progress"], item["findings"], item["needs_you"]) == ({"done": 2, "total": 5}, [], None)
    assert [(p["name"], p["owner"], p["visits"], p["seconds"]) for p in detail["phases"][2:]] == [
        ("green", "dev", 2, 300),
        ("review", "reviewer", 1, 300),
        ("finish", "sm", 0, None),
    ]
    assert detail["story"] == {"branch": "feat/wrap", "pr": "#4", "parent": "6-9", "jira": "SHOP-9", "epic": "7"}
    assert [(each["kind"], each["blocking"]) for each in detail["delivery_findings"]] == [
        ("gap", True),
        ("conflict", False),
        ("question", False),
        ("improvement", False),
    ]
    assert (detail["deviations"], detail["severities"]["high"]) == (["Boxes, not bags"], 1)
    assert (detail["assessments"][0]["handoff"], detail["phase_started"]) == ("back to dev", NINE)
    assert (detail["tandem"], detail["next_command"]) == ("architect (files)", "/dev")


def test_which_files_are_stories(repo):
    live = ["23-2", "MSSCI-12079", "cp7-2", "SH2-1", "23-21"]
    others = ["context-23-2-session.md", "23-2-handoff.md", "23-2-tandem.md", "lint.log", "9-9-session.md.tmp"]
    for name in (*(f"{each}-session.md" for each in live), *others, "test-runs/8-8-session.md"):
        repo.write(f".session/{name}", session())
    assert sorted(item["id"] for item in repo.status("--all")["items"]) == sorted(live)


def test_archived_stories_show_with_all_and_need_not_be_approved(repo):
    repo.write(LIVE, session())
    archived = {
        "sprint/archive/1-1-session.md": "1-1",
        "sprint/archive/1-1-session-superseded-a1.md": "sprint/archive/1-1-session-superseded-a1",
        "sprint/archive/1-2-session-2026-01-05.md": "1-2",
        "sprint/archive/1-3-20260105-session.md": "1-3",
        ".session/archive/1-4-session.md": "1-4",
        "sprint/.session/1-5-session.md": "1-5",
        "sprint/archive/7-1-session.md": "sprint/archive/7-1-session",
    }
    for path in archived:
        repo.write(path, session("green", review("REJECTED")))
    assert [item["id"] for item in repo.status()["items"]] == ["7-1"]
    items = [item for item in repo.status("--all")["items"] if item["archived"]]
    assert {item["path"]: item["id"] for item in items} == archived
    assert {(item["detail"]["verdict"], item["needs_you"]) for item in items} == {("rejected", None)}
    assert [note["code"] for note in repo.item("1-5", "--all")["detail"]["notes"]] == ["misplaced"]


@pytest.mark.parametrize("content", [b"", b"\x00\x01", b"lorem ipsum"])
def test_a_malformed_file_is_one_row(repo, content):
    repo.write(LIVE, content or b"\n")
    repo.write(".session/7-2-session.md", session())
    item = repo.item("7-1")
    assert (item["state"], codes(item), item["detail"]["verdict"]) == ("unreadable", ["unreadable"], None)
    assert repo.item("7-2")["state"] == "active"


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_encodings_and_line_ends(repo, encoding):
    repo.write(LIVE, session("review", review("APPROVED — café")).replace("\n", "  \r\n").encode(encoding))
    item = repo.item("7-1")
    assert (item["title"], item["detail"]["phase"], item["detail"]["verdict"]) == ("Wrap gifts", "review", "approved")


@pytest.mark.parametrize(
    "line",
    [
        "The banner shows `**Round-Trip Count:** 7` in red.",
        "`**Round-Trip Count:** 7`",
        "`Round-Trip Count: 7`",
        "```\n**Round-Trip Count:** 7\n```",
        "**Round-Trip Count:** " + "7" * 5000,
        "**Round-Trip Count:** ²",
    ],
)
def test_a_quoted_or_absurd_count_is_no_rework(line):
    assert story_of(session(tracking=line + "\n")).reworks == 0


def test_the_phase_is_the_one_under_workflow_tracking():
    text = session("green", "## Tea Assessment\n**Phase:** finish (test design)\n")
    assert story_of(text.replace("## Workflow Tracking", "**Phase:** setup\n## Workflow Tracking")).phase == "green"


@pytest.mark.parametrize(
    ("workflow", "phase", "owner", "found"),
    [
        ("tdd (phased: setup → red)", "red", "tea", []),
        ("TDD", "RED  ", "tea", []),
        ("trivial  ", "implement (current)", "dev", []),
        ("tdd", "approved", "sm", ["finish-unapproved"]),
        ("tdd", "review (APPROVED)", "sm", ["finish-unapproved"]),
        ("standalone", "dev", None, ["unknown-workflow"]),
        ("refactor", "review", None, ["unknown-workflow"]),
        ("tdd", "dev", None, ["unknown-phase"]),
        ("tdd", "implementation", None, ["unknown-phase"]),
        ("tdd-team", "green", "dev", []),
        ("spdd", "red", "tea", []),
        ("bdd", "design", "ux-designer", []),
        ("bdd-team", "design", "ux-designer", []),
        ("bdd-tandem", "design", "ux-designer", []),
        ("agent-docs", "implement", "orchestrator", []),
        ("sdd", "spec-reconcile", "architect", []),
        ("kitchen-sink", "accept", "pm", []),
        ("patch", "fix", "dev", []),
        ("2party-tdd", "review-fix-verify", "tea", []),
        ("2party-tdd", "pr-review-respond", "dev", []),
        ("2party-tdd", "pr-merge", "sm", []),
        ("2party-tdd", "refine-dev", "sm", []),
        ("review-tandem", "review", "reviewer", []),
        ("tdd-tandem", "verify", "tea", []),
    ],
)
def test_owners_from_the_table(workflow, phase, owner, found):
    story = story_of(session(phase, workflow=workflow))
    assert (story.owner, codes_of(story)) == (owner, found)


def test_a_history_that_disagrees_or_stands_alone():
    story = story_of(session("review", path="red green"))
    assert (story.phase, codes_of(story)) == ("review", ["phase-history"])
    story = story_of("# Story 7-1: x\n" + history("red green"))
    assert (story.phase, story.session.workflow, codes_of(story)) == ("green", "tdd", ["no-phase"])


@pytest.mark.parametrize(
    ("started", "duration", "start", "seconds"),
    [
        ("2026-03-02T09:00:00Z", "59s", NINE, 59),
        ("2026-03-02T09:00:00Z", "2m 24s", NINE, 144),
        ("2026-03-02T09:00:00Z", "1h 55m", NINE, 6900),
        ("2026-03-02T09:00Z", "-", NINE, 600),
        ("2026-03-02 09:00 UTC", "", NINE, 600),
        ("2026-03-02T10:00:00+01:00 (roughly)", "", NINE, 600),
        ("2026-03-02T00:00:00Z", "9h 10m", None, None),
        ("2026-03-02", "9h 10m", None, None),
        ("2026-03-02T19:00:00Z", "-37302s", NINE + 36000, None),
        ("2026-13-45T09:00:00Z", "1m", None, None),
    ],
)
def test_times_are_doubted(started, duration, start, seconds):
    story = story_of(
        session("red", f"### Phase History\n{COLUMNS}| red | {started} | 2026-03-02T09:10:00Z | {duration} |")
    )
    assert [(each.started, each.seconds) for each in story.session.visits] == [(start, seconds)]
    assert ("phase-time" in codes_of(story)) == (seconds is None)


@pytest.mark.parametrize("level", ["##", "###"])
@pytest.mark.parametrize(
    "columns",
    ["From|To|Gate|Status|Timestamp", "From|To|Phase|Timestamp|Gate|Status", "Phase|Agent|Timestamp|Context %|Mode"],
)
def test_handoff_history(level, columns):
    row = ["red (tea)", "green (dev)", "tests_fail", "PASSED", "09:00", "-"][: columns.count("|") + 1]
    table = f"{level} Handoff History\n|{columns}|\n|-|-|\n|{'|'.join(row)}|\n"
    parsed = story_of(session("green", table, path="red green")).session
    assert [dict(each.cells) for each in parsed.handovers] == [dict(zip(columns.lower().split("|"), row, strict=True))]
    assert len(parsed.visits) == 2


@pytest.mark.parametrize(
    "text",
    [
        "# Story 7-1: x\n## Overview\n- **Workflow:** trivial\n- **Phase:** implement\n",
        "# Story 7-1: x\n## SM Assessment\nReady.\n\n**Workflow:** trivial\n**Phase:** implement\n",
        "---\nworkflow: trivial\n---\n# Story 7-1: x\n## workflow tracking\n- Phase: `implement`\n",
        '<session story="7-1" workflow="trivial">\n<status phase="implement" next-agent="dev" handoff-ready="no"/>\n',
    ],
)
def test_early_and_xml_forms(text):
    story = story_of(text)
    assert (story.session.workflow, story.phase, story.owner) == ("trivial", "implement", "dev")


def test_an_xml_verdict():
    text = '<session story="7-1" workflow="tdd">\n<assessment agent="reviewer" verdict="rejected">no</assessment>\n'
    assert story_of(text).judgement.verdict == "rejected"


def test_a_checklist_in_place_of_a_phase(repo):
    repo.write(LIVE, "# Story 7-1: x\n## Workflow\n- [x] Set up\n- [ ] Tests\n- [ ] Code\n")
    item = repo.item("7-1")
    assert (item["detail"]["phase"], item["progress"], codes(item)) == (None, {"done": 1, "total": 3}, ["no-phase"])


def test_broken_front_matter_an_open_fence_and_missing_details_are_said():
    story = story_of(session("red", "## Story Details\n- ID: 7-1\n```\n").replace("epic:", "epic: ["))
    assert (story.phase, codes_of(story)) == ("red", ["invalid-frontmatter", "unclosed-fence", "details-missing"])


@pytest.mark.parametrize(
    ("name", "agent", "current", "completed", "state", "done", "owner"),
    [
        ("architecture", "", 3, "[1, 2]", "active", 2, "architect"),
        ("prd", "", 5, "[1, 2, 3, 4]", "done", 4, "pm"),
        ("release", "", 1, "[]", "active", 0, "sm"),
        ("git-cleanup", "", 1, "[]", "active", 0, "orchestrator"),
        ("retro", "**Agent:** ba\n", 1, "[]", "active", 0, "ba"),
    ],
)
def test_stepped_workflows(repo, name, agent, current, completed, state, done, owner):
    repo.write(
        f".session/{name}-workflow-session.md",
        f"# Workflow Session: {name}\n{agent}## Workflow State\n- **Workflow Name:** {name}\n- **Type:** stepped\n"
        f"- **Current Step:** {current}\n- **Steps Completed:** {completed}\n- **Status:** in_progress\n"
        "## Progress\n- Total Steps: 4\n",
    )
    item = repo.item(f"{name}-workflow")
    assert (item["state"], item["progress"], item["findings"]) == (state, {"done": done, "total": 4}, [])
    assert (item["detail"]["workflow"], item["detail"]["phase"], item["detail"]["owner"]) == (name, None, owner)


def test_the_projects_own_workflow_comes_first(repo):
    repo.write(LIVE, session("wire", tracking="**Round-Trip Count:** 2\n"))
    repo.write("elsewhere/template.yaml", "{{ not yaml")
    (repo.root / ".pennyfarthing").mkdir()
    (repo.root / ".pennyfarthing/workflows").symlink_to("../elsewhere")
    assert codes(repo.item("7-1")) == ["unknown-phase"]
    places = ("pennyfarthing-dist/workflows/tdd.yaml", "elsewhere/tdd/workflow.yaml", "elsewhere/tdd.yaml")
    for index, path in enumerate((*places, ".pennyfarthing/project/workflows/tdd.yaml")):
        repo.write(path, WORKFLOW.replace("OWNER", f"agent{index}"))
        item = repo.item("7-1")
        assert (item["detail"]["owner"], codes(item)) == (f"agent{index}", ["rework-cap"])
    assert item["detail"]["phases"][0]["partners"] == ["architect", "tea"]


def test_a_projects_own_stepped_workflow(repo):
    repo.write(".session/prd-workflow-session.md", "## Workflow State\n- Workflow Name: prd\n- Current Step: 2\n")
    repo.write(".pennyfarthing/workflows/prd/workflow.yaml", "workflow:\n  type: stepped\n  agent: ba\n")
    item = repo.item("prd-workflow")
    assert (item["detail"]["owner"], item["progress"], item["findings"]) == ("ba", None, [])


def test_the_verdict_at_the_end_of_a_very_long_file():
    notes = "## Dev Assessment\n" + "- One more note on the ribbons.\n" * 12_000
    assert story_of(session("review", notes + review("APPROVED").rstrip())).judgement.verdict == "approved"


def test_a_workflow_that_does_not_parse_falls_back_with_a_finding(repo):
    repo.write(LIVE, session("red"))
    repo.write(".pennyfarthing/workflows/tdd.yaml", "workflow:\n  phases: [\n")
    item = repo.item("7-1")
    assert (item["detail"]["owner"], codes(item), item["needs_you"]) == ("tea", ["workflow-unreadable"], None)


PIECES = [
    *session("review", review("APPROVED", "Reviewer Assessment (round 2)"), path="green review").split("\n"),
    *("### Re-review", "Verdict: REJECTED", "```", "<!--", "-->", "| [HIGH] | x |", "|", "- Current Step: ٣", "#"),
    *("<critical>", "</critical>", "<gate>", "</role>", '<session story="1">', '<status phase="">', "## Resolution"),
    *("HANDOFF_RESULT:", "AGENT_COMMAND:", "  status: success", '  error: "', "<!-- CYCLIST:HANDOFF: -->"),
]


@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=12), max_size=40).map("\n".join))
def test_no_parser_raises(text):
    with suppress(Unreadable):
        assert all(signal.at == 1 for signal in signals_in(Remark(1, Speaker.AGENT, text)))
        assert all(finding.path for finding in parse_agent(Document.of(text)).findings)
        story = story_of(text)
        assert StoryDetail(story=story).public()["verdict"] in (None, "approved", "rejected", "ambiguous")
        assert all(finding.path for finding in story.findings)
