"""Each form in which capsules are really written."""

import json
from datetime import UTC, datetime

import pytest
from hypothesis import given, strategies as st

from harness_cockpit.cockpit.opening import open_backend
from harness_cockpit.models.document import Document, Source
from harness_cockpit.models.history.item_state import ItemState
from harness_cockpit.models.idle import CommitTimes
from harness_cockpit.models.wf_capsule.agents import CapsuleAgents
from harness_cockpit.models.wf_capsule.capsule import Capsule
from harness_cockpit.models.wf_capsule.index import parse_derived_index, parse_task_index
from harness_cockpit.models.wf_capsule.items import Audit, item_of
from harness_cockpit.models.wf_capsule.pages import parse_page
from harness_cockpit.models.wf_capsule.state_file import parse_state
from harness_cockpit.models.wf_capsule.vocabulary import instant_of
from harness_cockpit.models.wf_capsule.writers import writer_findings
from harness_cockpit.widgets.sheet import Sheet
from harness_cockpit.widgets.wf_capsule import views_of
from support.repo import codes

QUEUES = {"ready": ["a"], "running": [], "blocked": [{"id": "b"}], "done": ["c", "d"]}
INDEX = "## Task Index\n\n| ID | Goal | Phase | Closed |\n|--|--|--|--|\n| task-a | Trim the logs | {} | {} |\n"


def state_file(**data):
    return parse_state(Document.of(json.dumps(data, indent=1), "STATE.json"))


@pytest.mark.parametrize("shape", [{"schemaVersion": 1, "status": "active", "queues": QUEUES}, QUEUES])
def test_queues_are_read_nested_or_at_the_top(tasks, shape):
    item = tasks.read(phase="implementation", **shape)
    assert item["detail"]["queues"] == {"ready": 1, "running": 0, "blocked": 1, "done": 2}
    assert (item["state"], item["progress"], item["findings"]) == ("active", {"done": 2, "total": 4}, [])


def test_without_state_json_the_queues_are_unknown_and_not_empty(tasks):
    item = tasks.read(progress="Phase: Verified\n\n## Tasks\n- [x] one\n- [ ] two\n")
    assert (item["state"], item["progress"]) == ("closed", {"done": 1, "total": 2})
    assert set(item["detail"]["queues"].values()) == {None}


@pytest.mark.parametrize(
    ("state", "words"),
    [
        ("active", "active in_progress running pending"),
        ("blocked", "blocked needs-user-decision failed"),
        ("closed", "closed Complete completed verified DONE archived abandoned obsolete closeout skipped"),
    ],
)
def test_status_outranks_phase(tasks, state, words):
    assert {tasks.read(status=word, phase="plan")["state"] for word in words.split()} == {state}


@pytest.mark.parametrize(
    ("written", "phase", "state"),
    [
        ("implementation", "implement", "active"),
        ("verifying", "verify", "active"),
        ("verified", "verified", "closed"),
        ("verified_phase0", "verified", "closed"),
        ("closed", "closeout", "closed"),
        ("not yet verified, in review", "review", "active"),
        ("second-pass-over-the-old-parser", "second-pass-over-the-old-parser", "active"),
    ],
)
def test_phases(tasks, written, phase, state):
    item = tasks.read(phase=written)
    assert (item["detail"]["phase"], item["state"]) == (phase, state)


@pytest.mark.parametrize(
    ("written", "tier"), [("none", "none"), ("WF-Standard", "standard"), ("WF-Full", "full"), ("max-useful", "max")]
)
def test_tiers(tasks, written, tier):
    assert tasks.read(tier=written, gate="any words at all")["detail"]["tier"] == tier


def test_words_that_are_not_known_are_said(tasks):
    assert tasks.codes(tier="huge", status="odd", queues=3) == ["state-shape", "unknown-status", "unknown-tier"]


@pytest.mark.parametrize("text", ["2026-03-04T05:06:07Z", "2026-03-04T13:06:07+08:00", "2026-03-04T05:06:07.0000001Z"])
def test_timestamps(text):
    assert instant_of(text) == datetime(2026, 3, 4, 5, 6, 7, tzinfo=UTC).timestamp()


@pytest.mark.parametrize("text", ["2026-03-04", "", "some time last week", "0001-01-01T00:00:00"])
def test_what_is_no_instant(text):
    assert instant_of(text) is None


def test_artifacts_are_strings_or_objects():
    listed = state_file(artifacts=["a.png", {"path": "b.log", "kind": "log"}]).listed("artifacts")
    assert [(said.text, said.place.line) for said in listed] == [("a.png", 3), ("b.log", 4)]


@pytest.mark.parametrize(
    ("written", "read"),
    [
        ({"id": "d1", "agent": "ada", "role": "verifier", "evidence": "log", "status": "done"}, ("d1", "done", None)),
        (
            {"role": "coder", "mode": "write", "readSet": [], "writeSet": ["a/b"], "status": "DONE"},
            ("coder", "done", ("a/b",)),
        ),
        ({"role": "reviewer", "result": "PASS"}, ("reviewer", "done", None)),
        (
            {"wave": 2, "agent": "w", "claim": "a.py", "ac": [1], "blockedBy": [], "status": "complete"},
            ("w", "done", ("a.py",)),
        ),
        ({"id": "d2", "status": "Still running in the second wave"}, ("d2", "running", None)),
        ({"id": "d3", "status": "Handed to Ana"}, ("d3", "unstated", None)),
    ],
)
def test_ledger_shapes(written, read):
    [entry] = state_file(dispatchLedger=[written]).ledger
    assert (entry.name, entry.standing, entry.writes) == read
    assert entry.packet is None


@pytest.mark.parametrize(
    ("text", "phase"),
    [
        ("## Status\n- Phase: Review", "review"),
        ("# T\nPhase: Review", "review"),
        ("## Status\n- **Phase**: review", "review"),
        ("## Status\n- Phase: **Verified → Closeout** (PASS)", "verified"),
        ("## Phase\n\nCurrent: Review", "review"),
        ("## Phase\n\nReview", "review"),
        ("## Heartbeat\nCurrent phase: Review", "review"),
        ("## Notes\n- Phase: Review", None),
        ("## Status\n```\nPhase: Review\n```", None),
    ],
)
def test_phase_lines(tasks, text, phase):
    assert tasks.read(progress=text)["detail"]["phase"] == phase


def test_two_phase_lines_of_one_file_can_disagree(tasks):
    [finding] = tasks.read(progress="## Phase\nCurrent: Plan\n## Heartbeat\nCurrent phase: Fix\n")["findings"]
    assert (finding["code"], finding["line"]) == ("state-disagrees", 4)


@pytest.mark.parametrize("written", ["Released", "Release ready", "Verified"])
def test_a_back_filled_state_counts_and_the_conflict_is_shown(tasks, written):
    item = tasks.read(status="in_progress", phase="intake", progress=f"- Phase: {written}")
    assert item["state"] == "active"
    assert item["findings"][0]["message"] == f"STATE.json says “in_progress, intake”, but PROGRESS.md says “{written}”"


@pytest.mark.parametrize("line", ["None — all shipped", "- None", "- None.", "- none"])
def test_no_active_task(tasks, line):
    tasks.repo.write("Harness/PROGRESS.md", f"\ufeff## Active Task\n\n{line}\n")
    assert codes(tasks.read(status="active"), "info") == ["index-disagrees"]
    assert tasks.codes(status="closed") == []


def test_the_active_task_is_its_links_target(tasks):
    tasks.repo.write("Harness/PROGRESS.md", "## Active Task\n- [task-b](tasks/task-a/PROGRESS.md) — under way\n")
    assert tasks.codes(status="active") == []
    assert tasks.codes("task-b", status="active") == ["not-active-task"]
    assert codes(tasks.read(status="closed"), "info") == ["index-disagrees"]


@pytest.mark.parametrize(("cell", "closed"), [("2026-03-04", True), ("Yes", True), ("-", False), ("", False)])
def test_closed_cells(tasks, cell, closed):
    tasks.repo.write("Harness/PROGRESS.md", INDEX.format("Review", cell))
    assert tasks.codes(status="active", phase="review") == ["index-disagrees"] * closed
    assert tasks.codes(status="closed", phase="closeout") == ["index-disagrees"] * (not closed)
    assert tasks.read()["title"] == "Trim the logs"


def test_the_derived_index_is_compared_too(tasks):
    tasks.repo.write(
        "Harness/tasks/INDEX.json", '{"activeTask": "task-a", "tasks": [\n{"id": "task-a", "status": "closed"}]}'
    )
    [finding] = tasks.read(status="active")["findings"]
    assert (finding["code"], finding["path"], finding["line"]) == ("index-disagrees", "Harness/tasks/INDEX.json", 2)


@pytest.mark.parametrize("blocker", ["No access to the database", "None of the runners start"])
def test_a_blocker_blocks_and_queues(tasks, blocker):
    item = tasks.read(status="active", progress=f"## Heartbeat\nCurrent blocker: {blocker}\n")
    assert (item["state"], item["needs_you"]) == ("blocked", f"blocked: {blocker}")


@pytest.mark.parametrize("blocker", ["none", "None.", "**None** — go on", "-", "", "N/A", "no blockers", "无"])
def test_what_is_no_blocker(tasks, blocker):
    assert tasks.read(progress=f"## Status\n- Blocker: {blocker}\n- Next: more\n")["state"] == "active"


def test_a_blocker_left_behind_does_not_reopen_a_closed_task(tasks):
    item = tasks.read(status="closed", progress="- Blocker: the disk is full")
    assert (item["state"], codes(item)) == ("closed", ["state-disagrees"])


@pytest.mark.parametrize("asked", ["Which port?", {"id": "q1", "question": "Which port?"}])
def test_a_question_queues(tasks, asked):
    assert tasks.read(activeQuestion=asked)["needs_you"] == "asks: Which port?"


def test_archives_show_only_with_all_and_other_folders_never(tasks):
    for name in ("_template", "auto", "continuous", "task-a"):
        tasks.write(name, status="active")
    tasks.write("old", under="_archive/2025/", status="archived")
    tasks.write("task-a", under="_archive/2026/03/04/", status="closed")

    def ids(*options):
        return [item["id"] for item in tasks.repo.status(*options)["items"] if item["kind"] == "capsule"]

    assert ids() == ["task-a"]
    assert sorted(ids("--all")) == ["_archive/2026/03/04/task-a", "old", "task-a"]


@pytest.mark.parametrize(
    ("text", "line"), [('{\n"status": ,\n}', 2), ("[]", 1), ("", 1), ("[" * 100_000, 1)], ids=range(4)
)
@pytest.mark.parametrize(("path", "row"), [("task-a/STATE.json", "task-a"), ("INDEX.json", "Harness/tasks/INDEX.json")])
def test_a_malformed_file_is_one_row_with_its_line(repo, path, row, text, line):
    repo.write(f"Harness/tasks/{path}", text)
    repo.write("Harness/PROGRESS.md", "## Active Task\nNone\n")
    item = repo.item(row)
    assert (item["state"], [(f["code"], f["line"]) for f in item["findings"]]) == ("unreadable", [("unreadable", line)])


KEYS = "status phase tier mode queues running done dispatchLedger activeQuestion writeSet role packet review tasks id"
WORDS = st.sampled_from(["closed", "full", "light", "running", "reviewer", "PASS", "{a,b}/*", "9" * 5000]) | st.text()
OBJECTS = st.dictionaries(
    st.sampled_from(KEYS.split()),
    st.recursive(
        st.none() | st.booleans() | st.floats() | WORDS,
        lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(KEYS.split()), inner, max_size=4),
    ),
)
PIECES = "## Status,## Tasks,## Task Index,## Active Task,## Review,#,|,| Status |,- [x],Phase:,Role:,Skills:,```"
TEXTS = st.lists(st.sampled_from([*PIECES.split(","), "\n", "\n", "\n"]) | WORDS).map("".join)


@given(OBJECTS, TEXTS)
def test_any_files_give_a_row_that_can_be_drawn(data, text):
    written, page = Document.of(json.dumps(data), "STATE.json"), Document.of(text.replace("\0", ""))
    indexes = (parse_task_index(page), parse_derived_index(written), parse_derived_index(page))
    sources = Source("STATE.json", parse_state(written)), Source("PROGRESS.md", parse_page(page))
    capsule = Capsule("a", "Harness/tasks/a", False, *sources, indexes=indexes)
    item = item_of(Audit(capsule), "/shop", writer_findings([capsule]).get("a", ()), CapsuleAgents(), CommitTimes(), 0)
    assert item.state in ("active", "blocked", "closed")
    for view in views_of(item):
        view.draw(item, sheet := Sheet(40, 0))
        assert all(row.shown.cell_length <= 40 for row in sheet.rows)


def test_a_capsule_that_gives_no_state_is_not_simply_active(tasks):
    assert tasks.codes(schemaVersion=1, progress="") == ["no-state"]
    assert tasks.codes(schemaVersion=1, progress="- Phase: plan") == []


def test_the_timeline_says_a_phase_once_that_only_repeats_the_status(tasks):
    seen = []
    for word in ("active", "blocked"):
        tasks.write(status=word, phase=word)
        [item] = open_backend().read_board(transcripts=False).items
        seen.append(ItemState.of(item))
    assert [each.position for each in seen] == ["active", "blocked"]
    assert seen[0].way_to(seen[1]) == "active → blocked"
