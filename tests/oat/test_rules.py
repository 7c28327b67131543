"""What a plan and a journal mean, on strings."""

import pytest

from harness_cockpit.models.document import Document
from harness_cockpit.models.frontmatter import with_settings
from harness_cockpit.models.markdown import Line
from harness_cockpit.models.oat.grammar import phase_heading
from harness_cockpit.models.oat.reviews import awaiting
from harness_cockpit.models.oat.state import parse_state
from harness_cockpit.models.yaml_data import BadData
from support.oat import REVIEWS, SHA, brief, phase, pointer, project, record, review, state

ONE_TASK = "## Phase 1: a\n### Task p01-t01: a\n"


def counts(found):
    return found.progress.done, found.progress.total, found.strict_done


def standings(found):
    return [each.standing for each in found.phases]


def findings(found):
    return [(finding.code, finding.line) for finding in found.findings]


@pytest.mark.parametrize(
    ("line", "wanted"),
    [
        ("## Phase 1: x", ("p01", True)),
        ("## Phase p001: x", ("p01", True)),
        ("## Phase p100: x", ("p100", True)),
        ("## Phase p-rev01: x", ("p-rev1", True)),
        ("## Revision Phase 1: x", ("p-rev1", True)),
        ("## Revision Phase p-rev2: x", ("p-rev2", True)),
        ("## Phase p01 - x", ("p01", False)),
        ("## phase p01: x", ("p01", False)),
        ("## Phase p01:", ("p01", False)),
        ("## Phase 1 Summary", None),
        ("## Phase overview", None),
        ("### Phase p01: x", None),
    ],
)
def test_phase_headings(line, wanted):
    heading = phase_heading(Line(1, line))
    assert (heading and (heading.id, heading.exact)) == wanted


@pytest.mark.parametrize(
    ("status", "done", "strict"),
    [
        ("completed", 1, 1),
        ("complete", 1, 0),
        ("Completed", 1, 0),
        ("✅ completed", 1, 0),
        ("completed (no-op)", 1, 0),
        ("completed | **Commit:** abc1234", 1, 0),
        ("completed · **Commit:** abc1234", 1, 0),
        ("completed / in_progress / pending / blocked", 0, 0),
        ("completed | failed", 0, 0),
        ("not completed", 0, 0),
        ("complete except for the tests", 0, 0),
        ("~~completed~~", 0, 0),
    ],
)
def test_a_status_is_counted_as_meant_and_as_oat_does(status, done, strict):
    tasks = project(ONE_TASK, record("p01-t01", status), "quick")
    phases = project(brief("p01"), phase("p01", status))
    assert counts(tasks) == counts(phases) == (done, 1, strict)
    assert (("oat-misreads", 3) in findings(tasks)) == (("oat-misreads", 3) in findings(phases)) == (done != strict)


def test_one_finding_gives_every_misread_line():
    plan = ONE_TASK + "### Task p01-t02: b\n"
    [finding] = project(plan, record("p01-t01", "complete") + record("p01-t02", "done"), "quick").findings
    assert finding.message.startswith("OAT counts 0 done, not 2, and will misread lines 3, 7")


def test_a_second_status_line_hides_a_task_from_oat():
    found = project(ONE_TASK, record("p01-t01", "completed", "#### Review\n**Status:** passed\n"), "quick")
    assert (counts(found), findings(found)) == ((1, 1, 0), [("oat-misreads", 5)])


def test_revision_phases_count():
    plan = "## Phase p01: a\n### Task p01-t01: a\n## Revision Phase p-rev1: b\n### Task prev1-t01: b\n"
    assert counts(project(plan, record("p01-t01", "completed") + record("p-rev1-t01", "completed"), "quick")) == (
        2,
        2,
        2,
    )


def test_an_id_is_never_matched_as_a_prefix():
    plan = "## Phase 1: a\n" + "".join(f"### Task p01-{task}: x\n" for task in ("t06", "t06b", "t1", "t10"))
    found = project(plan, record("p01-t06b", "completed") + record("p01-t10", "completed"), "quick")
    assert [task.heading.id for task in found.phases[0].tasks if task.completed] == ["p01-t06b", "p01-t10"]
    assert standings(project(brief("p10", "p100"), phase("p100", "completed"))) == ["pending", "accepted"]


def test_totals_come_from_the_plan():
    plan = ONE_TASK + "### Task p02-t01: misplaced\n## Phase 3: no tasks\n"
    found = project(plan, record("p01-t01", "completed") + record("p01-t02", "completed"), "quick")
    assert (counts(found), len(found.phases), findings(found)) == ((1, 1, 1), 1, [("task-misplaced", 3)])


def test_fences_in_a_task_plan():
    assert findings(project(ONE_TASK + "```\n### Task p01-t02: b\n```\n", mode="quick")) == [("task-fenced", 4)]
    cut_off = project(
        "## Phase 1: a\n~~~\n## Phase 9: x\n~~~\n### Task p01-t01: a\n", record("p01-t01", "completed"), "quick"
    )
    assert (counts(cut_off), findings(cut_off)) == ((1, 1, 0), [("oat-misreads", 3)])


@pytest.mark.parametrize(
    "body",
    [
        "~~~\n**Status:** completed\n~~~\n",
        "    **Status:** completed\n",
        "> **Status:** completed\n",
        record("p01-t01", "completed"),
    ],
)
def test_code_quotes_and_records_never_accept_a_phase(body):
    assert counts(project(brief("p01"), f"## Phase p01: a\n\n{body}")) == (0, 1, 0)


def test_the_first_valid_marker_wins_across_a_repeated_heading():
    found = project(brief("p01"), phase("p01", "failed", base="[the base]") + phase("p01", "completed", base=SHA))
    assert (standings(found), found.phases[0].base.digits) == (["failed"], SHA)


@pytest.mark.parametrize(("mode", "third", "total"), [("brief", "pending", 4), ("goal", "extracted", 3)])
def test_unit_precedence(mode, third, total):
    journal = phase("p01", "completed") + phase("p02", "completed") + phase("p03", "extracted", extracted_to="child")
    journal += phase("p04", "extracted") + phase("p09", "completed")
    found = project(brief("p01", "p02", "p03", "p04", provisional=["p02"]), journal, mode)
    assert standings(found) == ["accepted", "provisional", third, "pending"]
    assert counts(found) == (1, total, 1)


def test_a_repeated_phase_counts_once_here_and_twice_in_oat():
    found = project(brief("p01", "1"), phase("p01", "completed"))
    assert (counts(found), findings(found)) == ((1, 1, 2), [("brief-duplicate-phase", 7)])


@pytest.mark.parametrize(
    ("unit", "current"), [("p02-t03", "p02"), ("p02", "p02"), ("null", "p-rev1"), ("p01", "p-rev1"), ("p77", "p-rev1")]
)
def test_the_pointer_resolves_in_document_order(unit, current):
    assert project(brief("p01", "p-rev1", "p02"), pointer(unit) + phase("p01", "completed")).current == current


def test_a_goal_resolves_its_pointer_inside_the_milestone():
    plan = "## Milestones\n| Milestone | Phases |\n|-|-|\n| m01 | p01 |\n| m02 | `p02`, `p03` |\n" + brief(1, 2, 3)
    assert project(plan, pointer("p01"), "goal", "oat_milestone: m02\n").current == "p02"


def test_all_that_is_kept_by_hand_is_said_once():
    overview = (
        "## Progress Overview\n| Phase | Tasks | Completed |\n|-|-|-|\n| Phase 1 | 1 | 1/1 |\n**Total:** 3/4 tasks\n"
    )
    [finding] = project(ONE_TASK, pointer("p01-t01") + overview, "quick", "oat_current_task: p01-t09\n").findings
    assert all(part in finding.message for part in ("0/1", "total says 3/4", "p01 1/1", "p01-t09"))


def test_blockers_are_strings_or_structures():
    extra = (
        "oat_blockers:\n  - no test key\n  - {task_id: p01-t02, reason: API is down, since: 2026-01-02}\n  - ask: Ana\n"
    )
    blockers = project(brief("p01"), extra=extra).blockers
    assert [str(each) for each in blockers] == ["no test key", "p01-t02: API is down", "ask: Ana"]
    assert blockers[1].since == "2026-01-02"


@pytest.mark.parametrize(
    ("later", "waits"),
    [
        ("", 1),
        (review("p01", "passed", invocation="auto"), 0),
        (review("p01", "pending"), 1),
        (review("p010", "passed"), 1),
        (review("p01", "passed", invocation="gate"), 1),
    ],
)
def test_a_received_review_waits_until_it_is_superseded(later, waits):
    assert len(awaiting(project(brief("p01") + REVIEWS + review("p01", "received") + later).reviews, ())) == waits


BOMB = "a0: &a0 [x, x]\n" + "".join(f"a{n}: &a{n} [{', '.join([f'*a{n - 1}'] * 9)}]\n" for n in range(1, 12))


@pytest.mark.parametrize(
    "extra", [BOMB, "a: &a [*a]\n", "a: " + "[" * 2000 + "]" * 2000 + "\n", "a: *nowhere\n"], ids=range(4)
)
def test_yaml_that_would_never_end_is_a_finding(extra):
    [finding] = parse_state(Document.of(state(extra=extra))).findings
    assert finding.code == "invalid-frontmatter"


@pytest.mark.parametrize("mode", ["null", "'{mode}'", "{mode}", "''"])
def test_an_unset_mode_is_spec_driven(mode):
    found = parse_state(Document.of(state(mode)))
    assert (found.mode, found.findings) == ("spec-driven", ())


def test_settings_keep_every_comment():
    before = "---\n# a: example\na: 'x # y' # why\nb: [\n  1, # one\n]\n# about c\nc: keep\n---\nbody\n"
    after = "---\n# a: example\na: new # why\nb:\n  - p01\n  # one\n# about c\nc: keep\nd: null\n---\nbody\n"
    assert with_settings(Document.of(before), {"a": "new", "b": ["p01"], "d": None}).text == after


@pytest.mark.parametrize("yaml", ["{a: 1, b: 2}", "a: &x 1\nb: *x"])
def test_an_edit_that_would_change_another_key_is_not_made(yaml):
    with pytest.raises(BadData):
        with_settings(Document.of(f"---\n{yaml}\n---\n"), {"a": "new"})
