"""`cockpit promote`, on real repositories."""

import codecs
import re
import shutil
from dataclasses import replace

import pytest

from harness_cockpit.cockpit.harnesses.oat.promote import Promote
from harness_cockpit.cockpit.opening import open_backend
from harness_cockpit.models.errors import Refused
from harness_cockpit.models.log import ActionOutcome
from support.oat import FOLDER, REVIEWS, SHA, brief, phase, record, review, state, text, write_project
from support.repo import codes

ARCHIVE = "references/brief-archive.md"
FILES = ["discovery.md", ARCHIVE, "implementation.md", "plan.md", "state.md"]
FENCED = "```\none\n\n\n## Goal\n```\n"
PLAN = (
    "---\noat_status: complete # approved\noat_plan_source: brief\n---\n# Brief\n\nDropped.\n\n"
    f"## Goal\n\nFind\nthings.\n\nMore.\n\n## Approach\n\n### Design\n\n{FENCED}\n## Decisions\n\n<!-- none -->\n\n"
    + brief("p01", "p02", "3", "p04", provisional=["p04"])
    + f"## Notes\n\n\n{FENCED}\n{REVIEWS}{review('p01', 'passed')}"
)
JOURNAL = (
    "> fill in `## Final Summary` last\n\n"
    + phase("p01", "completed")
    + record("p01-t01", "completed", f"**Commit:** {SHA}\n**Executor:** root\n\n- Proof: tests\n")
    + record("p01-t02", "cancelled")
    + phase("p02", "completed", head=SHA)
    + record("p02-t03", "failed")
    + phase("p03", "in_progress")
    + record("p03-t01", "completed")
    + record("p03-t02", "in_progress")
    + "## Final Summary\n"
)
DELIVERED = "oat_milestone_status: delivered\noat_deliveries:\n  - {delivery_id: d01, status: at_endpoint}\n"


def promote(repo, *arguments, project="search", to="quick"):
    return repo.cockpit("promote", project, "--to", to, "--json", *arguments)


def undated(repo, name):
    return re.sub(r"(?!2026-01-02)\d{4}-\d\d-\d\d(T[\d:]{8}\.\d{3}Z)?", "DATE", repo.read(f"{FOLDER}/{name}"))


@pytest.fixture
def promoted(repo):
    write_project(repo, PLAN, JOURNAL, extra="# oat_phase: an example\n")
    result = promote(repo)
    assert (result.code, result.json) == (0, {"status": "promoted", "reason": "promoted", "files": FILES})
    return repo


def test_the_plan(promoted):
    plan = undated(promoted, "plan.md")
    assert plan.startswith(
        text("""
        ---
        oat_status: in_progress # approved
        oat_plan_source: quick
        oat_ready_for: null
        oat_last_updated: DATE
        oat_template: true
        oat_template_name: plan
        oat_promoted_from: brief
        oat_promotion_pending_phases:
          - p03
          - p04
        ---

        # Implementation Plan: search
        """)
    )
    assert "\n**Goal:** Find things.\n" in plan
    assert not re.search(r"Dropped|Design|\*\*Status|\*\*Executor", plan)
    assert re.findall(r"(?m)^(?:##+ (?!Goal).*|\*\*\w+ records.*)", plan) == [
        "## Phase p01: Name of p01",
        "**Historical records:** p01-t02 (cancelled)",
        "### Task p01-t01: Title of p01-t01",
        "## Phase p02: Name of p02",
        "**Historical records:** p02-t03 (failed)",
        "### Task p02-t04: Accepted via phase evidence",
        "## Phase p03: Name of 3",
        "**Unfinished records:** p03-t02 (in_progress)",
        "### Task p03-t01: Title of p03-t01",
        "## Phase p04: Name of p04",
        "## Notes",
        "## Reviews",
        "## References",
    ]
    assert f"commit {SHA}.\n\n- Proof: tests\n" in plan
    assert f"## Notes\n\n{FENCED}" in plan
    assert "workflow mode brief.\n" + REVIEWS.removeprefix("## Reviews\n") + review("p01", "passed") in plan


def test_the_archive_the_state_and_the_discovery(promoted):
    assert promoted.read(f"{FOLDER}/{ARCHIVE}") == PLAN
    assert undated(promoted, "state.md") == (
        "---\noat_workflow_mode: quick\noat_phase: plan\n# oat_phase: an example\noat_phase_status: in_progress\n"
        "oat_ready_for: oat-project-quick-start\noat_project_state_updated: 'DATE'\n---\n\n# State\n"
    )
    assert undated(promoted, "discovery.md").partition("---\n\n")[2] == (
        "# Discovery: search\n\n## Initial Request\n\nFind\nthings.\n\nMore.\n\n"
        f"## Solution Space\n\n### Chosen Direction\n\n#### Design\n\n{FENCED}"
    )


def test_the_journal_gains_one_block_and_no_other_byte_changes(promoted):
    block = (
        f"### Task p02-t04: Accepted via phase evidence\n\n**Status:** completed\n**Commit:** {SHA}\n"
        "**Executor:** reconciled\n\n"
        "Added by the promotion to quick on DATE: the phase was accepted with no completed record.\n\n"
    )
    assert undated(promoted, "implementation.md") == JOURNAL.replace("## Phase p03", f"{block}## Phase p03")


def test_half_done_work_never_reads_as_finished(promoted):
    item = promoted.item("search")
    assert (item["state"], item["progress"]) == ("needs-tasks", {"done": 3, "total": 3})
    assert codes(item) == ["record-commit-missing"] * 2  # the journal's SHA is made up
    assert [item["detail"][key] for key in ("mode", "strict_done", "pending_phases")] == ["quick", 3, ["p03", "p04"]]
    assert open_backend([promoted.root]).read_board(transcripts=False).items[0].badge == "+2 phases"
    assert promote(promoted).json["reason"] == "not-lite"


def test_each_refusal_in_order_and_nothing_is_written(repo):
    folder = ".oat/projects/archived/search"

    def refused(**arguments):
        before, result = repo.files(), promote(repo, project=folder, **arguments)
        assert (result.code, result.json["status"], result.json["files"], repo.files()) == (1, "refused", [], before)
        return result.json

    # Everything is wrong at first, and each step puts one thing right.
    write_project(repo, "---\na: [\n---\n## Phase overview\n", b"\0", extra="a: [\n", folder=folder)
    repo.write(f"{folder}/{ARCHIVE}", "old")
    repo.write(".oat/templates/discovery.md", b"\0")
    assert refused(to="lite")["reason"] == "unsupported-target"
    steps = [
        ("project-unreadable", "state.md", state("quick")),
        ("not-lite", "state.md", state("lite")),
        ("unsupported-mode", "state.md", state("goal", "oat_goal_recovery: {target: d01}\n")),
        ("goal-milestone-active", "state.md", state("goal", f"{DELIVERED}oat_goal_recovery: {{target: d01}}\n")),
        ("goal-recovery-pending", "state.md", state("goal", DELIVERED.replace("at_endpoint", "open"))),
        ("goal-delivery-unsettled", "state.md", state()),
        ("brief-archive-exists", ARCHIVE, None),
        ("project-unreadable", "implementation.md", phase("p09", "extracted")),
        ("extracted-phases", "implementation.md", phase("p01", "completed", head="abc1234")),
        ("invalid-brief-plan", "plan.md", "---\na: [\n---\n" + brief("p01")),
        ("missing-phase-head", "implementation.md", "```\n"),
        ("invalid-brief-plan", "plan.md", brief("p01")),
    ]
    extras = {"goal-delivery-unsettled": {"deliveries": ["d01"]}, "missing-phase-head": {"phases": ["p01"]}}
    for reason, name, content in steps:
        assert refused() == {"status": "refused", "reason": reason, "files": [], **extras.get(reason, {})}
        (repo.root / folder / name).unlink() if content is None else repo.write(f"{folder}/{name}", content)
    assert refused()["reason"] == "scope-unresolved"
    (repo.root / ".oat/projects/archived").rename(repo.root / ".oat/projects/shared")
    folder = FOLDER
    assert refused()["reason"] == "template-unreadable"
    shutil.rmtree(repo.root / ".oat/templates")
    assert refused()["reason"] == "unclosed-fence"
    (repo.root / FOLDER / "implementation.md").unlink()
    assert promote(repo).json["files"] == [name for name in FILES if name != "implementation.md"]


def test_near_misses_are_carried_over_and_corrected(repo):
    head = repo.head()
    journal = phase("p01", "Complete", head=f"`{head[:8]}` (rebased)") + phase("p-rev1", "completed", head=head)
    journal += "## Phase p02 - b\n**Status:** in progress\n" + record("p02-t01", f"completed | **Commit:** {head[:7]}")
    write_project(repo, brief("p01", "p-rev1", "p02"), journal + record("p02-t02", "done", "**Status:** verified"))
    assert "-**Status:** Complete\n" in repo.cockpit("promote", "search", "--to", "quick", "--dry-run").out
    assert promote(repo).code == 0
    after = repo.read(f"{FOLDER}/implementation.md")
    assert f"**Status:** completed\n**Head:** {head}\n**Note:** (rebased)\n" in after
    assert "## Phase p02: b\n**Status:** in_progress\n" in after
    assert f"**Status:** completed\n**Commit:** {head[:7]}\n" in after
    assert "### Task prev1-t01: Accepted via phase evidence" in after
    item = repo.item("search")
    assert (item["progress"], item["detail"]["strict_done"], item["findings"]) == ({"done": 4, "total": 4}, 4, [])


def test_encoding_and_line_ends_stay(repo):
    plan = codecs.BOM_UTF8 + PLAN.replace("\n", "\r\n").encode()
    write_project(repo, plan, f"café\n{JOURNAL}".replace("\n", "\r\n").encode("cp1252"))
    assert promote(repo).code == 0
    files = repo.files()
    assert files[f"{FOLDER}/{ARCHIVE}"] == plan
    assert files[f"{FOLDER}/plan.md"].startswith(codecs.BOM_UTF8 + b"---\r\n")
    assert files[f"{FOLDER}/implementation.md"].startswith(b"caf\xe9\r\n")
    assert not any(re.search(rb"(?<!\r)\n", files[f"{FOLDER}/{name}"]) for name in ("plan.md", "implementation.md"))


def test_an_existing_discovery_is_saved_first_and_the_template_is_filled(repo):
    write_project(repo, "## Goal\nFind.\n## Outcomes\n1. Found.\n## Approach\nIndex.\n" + brief("p01"))
    repo.write(f"{FOLDER}/discovery.md", "mine")
    repo.write(f"{FOLDER}/references/discovery-before-promotion.md", "older")
    template = "---\noat_template: true\n---\n# Discovery: {Project Name}\n## Initial Request\n{x}\n"
    repo.write(".oat/templates/discovery.md", template + "## Solution Space\n{y}\n## Risks\n{z}\n## Next Steps\nGo.\n")
    saved = promote(repo).json["files"][0]
    assert (saved, repo.read(f"{FOLDER}/{saved}")) == ("references/discovery-before-promotion-2.md", "mine")
    frontmatter, _, body = repo.read(f"{FOLDER}/discovery.md").partition("---\n\n")
    assert "oat_template" not in frontmatter
    assert body == (
        "# Discovery: search\n\n## Initial Request\n\nFind.\n\n## Solution Space\n{y}\n\n### Chosen Direction\n\n"
        "Index.\n\n## Risks\n{z}\n\n## Success Criteria\n\n1. Found.\n\n## Next Steps\nGo.\n"
    )


def test_a_goal_archives_its_deliveries(repo):
    write_project(repo, mode="goal", extra=DELIVERED)
    assert promote(repo).code == 0
    archive = repo.read(f"{FOLDER}/{ARCHIVE}")
    assert archive.startswith(brief("p01") + "## Delivery History (archived at promotion)\n")
    assert "```yaml\noat_deliveries:\n  - {delivery_id: d01, status: at_endpoint}\noat_milestone_gates: null" in archive
    assert "oat_promoted_from: goal\n" in repo.read(f"{FOLDER}/plan.md")


def test_it_commits_only_when_asked_and_only_its_own_paths(repo):
    for folder in (FOLDER, ".oat/projects/shared/other", ".oat/projects/local/mine"):
        write_project(repo, PLAN, JOURNAL, folder=folder)
    head = repo.commit()
    repo.write("staged.txt", "x")
    repo.git("add", "staged.txt")
    assert (promote(repo, project="other").code, promote(repo, "--commit", project="mine").code) == (0, 0)
    assert repo.head() == head
    assert promote(repo, "--commit").code == 0
    shown = repo.git("show", "--name-only", "--format=%s").split("\n")
    assert (shown[0], set(shown[2:-1])) == ("chore(oat): promote search to quick", {f"{FOLDER}/{n}" for n in FILES})


def test_a_synced_project_commits_in_its_own_checkout_and_says_what_is_left(repo):
    folder, head = ".oat/projects/synced/search", repo.head()
    repo.git("worktree", "add", "-q", "--detach", folder)
    write_project(repo, folder=folder)
    result = promote(repo, "--commit", project=folder)
    assert (result.code, repo.head()) == (0, head)
    assert "left to do: push" in result.err
    assert "promote search" in repo.git("-C", folder, "log", "-1", "--format=%s")


@pytest.mark.parametrize(("scope", "options"), [("shared", ()), ("shared", ("--commit",)), ("synced", ("--commit",))])
def test_an_undo_says_that_a_commit_stays(repo, scope, options):
    folder = f".oat/projects/{scope}/search"
    if scope == "synced":
        repo.git("worktree", "add", "-q", "--detach", folder)
    write_project(repo, folder=folder)
    assert promote(repo, *options, project=folder).code == 0
    undone = repo.cockpit("undo")
    assert (undone.code, "the commit stays" in undone.err) == (0, bool(options))


def test_a_project_is_a_slug_or_a_folder(repo, monkeypatch):
    write_project(repo)
    write_project(repo, folder=".oat/projects/local/search")
    write_project(repo, folder="docs/stray")
    repo.write("search/code.py", "")
    ambiguous = promote(repo)
    assert (ambiguous.code, "ambiguous" in ambiguous.err, promote(repo, project="nope").code) == (2, True, 2)
    assert promote(repo, project="docs/stray").json["reason"] == "scope-unresolved"
    assert promote(repo, project="docs/").json["reason"] == "project-unreadable"
    assert promote(repo, project="local/search").code == 0
    monkeypatch.chdir(repo.root.parent)
    assert promote(repo, project=f"shop/{FOLDER}/").code == 0


def test_only_the_user_can_open_a_folder_outside_the_repository(repo, monkeypatch):
    write_project(repo, folder="../kept/shared/search")
    repo.write(".oat/config.json", '{"projects": {"root": "../kept/shared"}}')
    assert promote(repo).json["reason"] == "outside-repository"
    monkeypatch.setenv("OAT_PROJECTS_ROOT", str(repo.root.parent / "kept/shared"))
    assert promote(repo, project="../kept/shared/search").json["status"] == "promoted"


@pytest.mark.parametrize(("plan", "remedy"), [("", "delete"), ("---\noat_promoted_from: brief\n---\n", "back over")])
def test_an_interruption_that_the_log_does_not_know_says_what_to_do(repo, plan, remedy):
    write_project(repo, plan + brief("p01"))
    repo.write(f"{FOLDER}/{ARCHIVE}", brief("p01"))
    item = repo.item("search")
    assert codes(item, "error") == ["promotion-interrupted"]
    assert remedy in item["needs_you"]


def test_a_promotion_that_could_not_be_taken_back_is_finished_from_the_log_and_not_by_hand(repo):
    write_project(repo)
    backend, action = open_backend([repo.root]), Promote()
    [item] = backend.read_board(transcripts=False).items
    plan, store = action.plan(backend.begin(action, item)), backend.readers[0].workspace.store
    store.settle({store.start(item.key, action.name, plan, "lead", 1.0): ActionOutcome.INTERRUPTED})
    for edit in plan.edits[:2]:
        repo.write(edit.path, edit.after)
    assert codes(repo.item("search"), "error") == ["interrupted"]


def test_the_form_says_what_becomes_of_each_phase_or_why_nothing_can(repo):
    write_project(repo, PLAN, JOURNAL)
    backend, action = open_backend([repo.root]), Promote()
    [item] = backend.read_board(transcripts=False).items
    request = replace(backend.begin(action, item), values=action.shortcuts[0].values)
    assert action.is_due(item)
    assert [(fact.label, fact.text) for fact in action.facts(request)] == [
        ("p01", "accepted: keeps 1 done task, lists 1 historical record"),
        ("p02", "accepted: gets the done task p02-t04 at a1b2c3d, lists 1 historical record"),
        ("p03", "active: keeps 1 done task, lists 1 open record, needs tasks"),
        ("p04", "provisional: needs tasks"),
    ]
    repo.write(f"{FOLDER}/implementation.md", phase("p01", "completed"))
    with pytest.raises(Refused, match="no Head"):
        action.facts(request)
