"""The Brief Contract against real git."""

import pytest

from harness_cockpit.cockpit.harnesses.oat.adapter import ADAPTER
from harness_cockpit.cockpit.opening import open_backend
from support.oat import FOLDER, REVIEWS, SHA, brief, phase, record, review, write_project
from support.repo import codes
from support.screen import cockpit

JOURNAL, PLAN = f"{FOLDER}/implementation.md", f"{FOLDER}/plan.md"
GROUP = "---\noat_plan_parallel_groups: [[p01, p02]]\n---\n"


@pytest.fixture
def c(repo):
    """Commits 0 to 3 in a line, on a branch that left main at 0; and 4, which is on no line of theirs."""
    commits = [repo.head()]
    repo.git("checkout", "-qb", "aside")
    aside = repo.commit("aside")
    repo.git("checkout", "-qb", "work", "main")
    for number in (1, 2, 3):
        repo.write(f"src/f{number}.py", f"step = {number}\n")
        commits.append(repo.commit(f"feat(p0{number}-t01): step {number}"))
    return [*commits, aside]


def done(name, base, head, **more):
    return phase(name, "completed", base=base, head=head, **more)


def project(repo, journal, phases=("p01", "p02"), head="", **options):
    passed = "".join(review(name, "passed") for name in phases)
    write_project(repo, head + brief(*phases) + REVIEWS + passed, journal, **options)


def found(repo):
    item = repo.item("search")
    return codes(item, "error") + codes(item, "warning")


def scope(repo, name):
    result = repo.cockpit("scope", "search", name, "--json")
    return (result.json["base"], result.json["head"], result.json["source"]) if result.code == 0 else result


def test_ranges_follow_document_order_and_final_is_what_was_accepted(repo, c):
    journal = (
        done("p07", c[0], c[1])
        + done("p-rev1", c[1], c[2], corrects="p07")
        + phase("p02", "in_progress", base=c[2], head=c[3])
    )
    project(repo, journal, ("p07", "p-rev1", "p02"))
    assert found(repo) == []
    expected = {
        "p07": (0, 1),
        "p-rev1": (1, 2),
        "p07-p02": (0, 3),
        "p-rev1-p02": (1, 3),
        "p07-p-rev1": (0, 2),
        "final": (0, 2),
    }
    assert {name: scope(repo, name) for name in expected} == {
        n: (c[a], c[b], "anchors") for n, (a, b) in expected.items()
    }
    assert [scope(repo, name).code for name in ("p02-p07", "p09", "all")] == [2, 2, 2]


def test_missing_anchors_widen_to_the_merge_base_and_say_so(repo, c):
    project(repo, done("p01", c[1], c[2]) + phase("p02", "in_progress", base=c[2]))
    assert scope(repo, "p02") == (c[0], c[3], "merge-base")
    assert "p02's Head not recorded" in repo.cockpit("scope", "search", "p01-p02").err


@pytest.mark.parametrize(
    ("anchors", "group", "code", "named"),
    [
        ((1, 0, 1, 2), "", "anchor-not-ancestor", ("p01's Head", "p01's Base")),
        ((0, 2, 1, 3), "", "anchor-gap", ("p02's Base", "p01's Head")),
        ((0, 4, 1, 3), "", "anchor-gap", ("p02's Base", "p01's Head")),
        ((0, 2, 1, 3), GROUP, "anchor-group-base", ("p02's Base", "p01's Base")),
        ((0, 3, 0, 2), GROUP, "anchor-group-order", ("p02's Head", "p01's Head")),
        ((0, 1, 1, 5), "", "anchor-missing", ("p02's Head",)),
    ],
)
def test_contradictory_anchors_stop_and_name_the_pair(repo, c, anchors, group, code, named):
    shas = [[*c, SHA][index] for index in anchors]
    project(repo, done("p01", *shas[:2]) + done("p02", *shas[2:]), head=group)
    result = scope(repo, "final")
    assert (found(repo), result.code, all(name in result.err for name in named)) == ([code], 1, True)


def test_a_runs_last_head_must_contain_every_other(repo, c):
    project(repo, done("p01", c[0], c[4]) + phase("p02", "in_progress", head=c[2]))
    result = scope(repo, "p01-p02")
    assert result.code == 1
    assert result.json["errors"] == [f"p02's Head {c[2][:8]} does not descend from p01's Head {c[4][:8]}"]


def test_a_range_is_refused_when_nothing_is_accepted_or_there_is_no_trunk_to_widen_to(repo, c):
    project(repo, phase("p01", "in_progress"))
    repo.git("branch", "-D", "main")
    assert [scope(repo, name).json["reason"] for name in ("final", "p01")] == ["empty-scope", "no-merge-base"]


def test_a_parallel_group_shares_its_base_and_may_be_apart_until_fan_in(repo, c):
    project(
        repo, done("p01", c[0], c[1]) + done("p02", c[0], c[2]) + done("p03", c[2], c[3]), ("p01", "p02", "p03"), GROUP
    )
    assert (found(repo), scope(repo, "final")[:2]) == ([], (c[0], c[3]))
    project(
        repo,
        phase("p01", "in_progress", base=c[0], head=c[1]) + phase("p02", "in_progress", base=c[0], head=c[4]),
        head=GROUP,
    )
    assert found(repo) == []


@pytest.mark.parametrize(("later_had_begun", "expected"), [(True, ["late-fix"]), (False, [])])
def test_a_head_may_move_only_until_a_later_phase_has_its_base(repo, c, later_had_begun, expected):
    project(repo, done("p01", c[0], c[1]) + phase("p02", "in_progress", base=c[2]) * later_had_begun)
    repo.commit()
    project(repo, done("p01", c[0], c[2]) + phase("p02", "in_progress", base=c[2]))
    assert found(repo) == expected
    repo.commit()
    assert found(repo) == expected


@pytest.mark.parametrize("corrects", [{}, {"corrects": "p09"}, {"corrects": "p-rev1"}])
def test_a_revision_phase_must_correct_an_earlier_one(repo, corrects):
    project(repo, phase("p-rev1", "in_progress", **corrects), ("p01", "p-rev1"))
    assert (found(repo), codes(repo.item("search"), "info")) == ([], ["revision-corrects"])


@pytest.mark.parametrize(
    ("entry", "code"),
    [
        (record("p02-t02", "completed", f"**Commit:** {SHA}"), "record-commit-missing"),
        (record("p02-t02", "failed", "**Commit:** abcdef1"), "record-has-commit"),
        (record("p02-t01", "in_progress"), "record-not-closed"),
        (record("p02-t02", "in_progress", "**Executor:** someone"), "executor-invalid"),
        (record("p02-t02", "in_progress", "**Executor:** worker:w1"), None),
    ],
)
def test_records(repo, c, entry, code):
    project(repo, phase("p02", "in_progress", base=c[1]) + entry)
    assert codes(repo.item("search")) == [code] * bool(code)
    assert found(repo) == [code] * (code == "record-commit-missing")


def test_a_commit_before_the_phases_base_closes_nothing(repo, c):
    project(repo, phase("p02", "in_progress", base=c[2]) + record("p02-t01", "in_progress"))
    assert found(repo) == []


def test_commits_that_a_squash_removed_from_finished_work_cannot_be_checked(repo):
    journal = done("p01", SHA, SHA) + record("p01-t01", "completed", f"**Commit:** {SHA}")
    project(repo, journal, extra="oat_lifecycle: complete\n")
    assert (found(repo), repo.item("search")["detail"]["phases"][0]["base"]["check"]) == ([], "cannot-check")
    milestones = (
        "---\noat_plan_source: goal\n---\n## Milestones\n| Milestone | Phases |\n|-|-|\n| m01 | p01 |\n| m02 | p02 |\n"
    )
    deliveries = "oat_deliveries:\n  - {delivery_id: d01, milestone: m01, status: at_endpoint}\n"
    project(
        repo,
        journal,
        head=milestones,
        mode="goal",
        extra=f"oat_milestone: m02\noat_milestone_status: reviewing\n{deliveries}",
    )
    shown = [(m["state"], [d["id"] for d in m["deliveries"]]) for m in repo.item("search")["detail"]["milestones"]]
    assert (found(repo), shown) == ([], [("delivered", ["d01"]), ("reviewing", [])])


@pytest.mark.parametrize(
    ("rows", "reviewed"),
    [
        ("", False),
        (review("p01", "passed"), True),
        (review("p01-p02", "passed"), True),
        (review("p01", "passed") + review("p01", "fixes_added"), False),
        (review("p01", "fixes_added") + review("p01", "passed", invocation="gate"), False),
        (review("p02", "passed") + review("p01", "pending"), False),
    ],
)
def test_a_completed_phase_needs_a_passed_review(repo, c, rows, reviewed):
    write_project(repo, brief("p01", "p02") + REVIEWS + rows, done("p01", c[0], c[1]))
    assert found(repo) == ["accepted-unreviewed"] * (not reviewed)


def test_the_ladder_says_what_blocks_finalization_and_a_blocked_gate_queues(repo, c):
    gates = "oat_hill_checkpoints: [p01]\noat_implement_exit_gate: {status: blocked}\n"
    project(repo, done("p01", c[0], c[1]), extra=gates)
    item = repo.item("search")
    assert (item["needs_you"], item["detail"]["ladder"][0]) == (
        "the exit gate is blocked",
        {"step": "brief", "state": "not committed"},
    )
    assert item["detail"]["blocks_finalization"] == [
        "phases accepted: 1 of 2; not p02",
        "checkpoints: 0 of 1; not p01",
        "final review: pending",
        "exit gate: blocked",
    ]


def test_a_phase_in_a_worktree_shows_with_its_copy_and_is_not_counted(repo, tmp_path):
    project(repo, phase("p01", "pending"), head=GROUP)
    repo.commit()
    for name in ("idle", "busy"):
        repo.git("worktree", "add", "-q", str(tmp_path / name))
    (tmp_path / "busy" / JOURNAL).write_text(phase("p01", "pending") + phase("p02", "completed"))
    item = repo.item("search")
    assert [(p["status"], p["worktree"]) for p in item["detail"]["phases"]] == [("pending", None), ("active", "busy")]
    assert item["progress"] == {"done": 0, "total": 2}


def test_anchors_then_acceptance_change_only_their_own_lines_and_can_be_undone(repo, c):
    quoted = "> fill in `## Phase p02: x` last\n\n```\n## Phase p01: example\n**Status:** pending\n```\n"
    start = (
        quoted + "## Phase p01: Name\n\n**Status:** in_progress\n**Base:** [full SHA]\n\nProse.\n\n## Final Summary\n"
    )
    project(repo, start)
    assert "no Base is recorded" in repo.cockpit("accept-phase", "search", "--phase", "p01").err
    assert repo.cockpit("anchor", "search", "--phase", "p01", "--base", "--commit", c[1][:8]).code == 0
    assert repo.cockpit("anchor", "search", "--phase", "p01", "--head", "--commit", c[0]).code == 1
    assert repo.cockpit("anchor", "search", "--phase", "p01", "--head").code == 0
    assert repo.cockpit("accept-phase", "search", "--phase", "p01").code == 0
    assert repo.read(JOURNAL) == start.replace(
        "in_progress\n**Base:** [full SHA]", f"completed\n**Base:** {c[1]}\n**Head:** {c[3]}"
    )
    assert [repo.cockpit("undo").code for _ in range(3)] == [0, 0, 0]
    assert repo.read(JOURNAL) == start


def test_an_override_is_recorded_as_text_and_a_missing_section_is_made(repo):
    project(repo, phase("p01", "in_progress") + "## Final Summary\n")
    assert (
        repo.cockpit("accept-phase", "search", "--phase", "p02", "--override", "docs only\n## Phase p01: x").code == 0
    )
    assert repo.read(JOURNAL).endswith(
        "**Status:** completed\n**Override:** docs only ## Phase p01: x (lead)\n\n## Final Summary\n"
    )
    assert [p["status"] for p in repo.item("search")["detail"]["phases"]] == ["active", "accepted"]


def test_a_late_fix_is_refused_and_a_revision_goes_after_the_last_started_phase(repo, c):
    project(repo, done("p01", c[0], c[1]) + phase("p02", "in_progress", base=c[1]), ("p01", "p02", "p03"))
    assert "add a revision phase" in repo.cockpit("anchor", "search", "--phase", "p01", "--head").err
    before = repo.files()
    for _ in range(2):
        assert (
            repo.cockpit("revise", "search", "--corrects=p01", "--name=Fix", "--intent=a\n## b", "--evidence=c").code
            == 0
        )
    phases = repo.item("search")["detail"]["phases"]
    assert sorted((p["id"], p["corrects"]) for p in phases[2:4]) == [("p-rev1", "p01"), ("p-rev2", "p01")]
    assert ([p["id"] for p in phases][2:], found(repo), repo.cockpit("validate-plan", "search").code) == (
        ["p-rev1", "p-rev2", "p03"],
        [],
        0,
    )
    assert ([repo.cockpit("undo").code for _ in range(2)], repo.files()) == ([0, 0], before)


def test_misread_markers_are_corrected_so_that_oat_counts_the_same(repo, c):
    project(repo, phase("p01", "Complete (finally)", base=f"`{c[0][:9]}`", head=c[1]))
    assert (repo.item("search")["detail"]["strict_done"], repo.cockpit("fix-markers", "search").code) == (0, 0)
    assert f"**Status:** completed\n**Note:** (finally)\n**Base:** {c[0]}\n" in repo.read(JOURNAL)
    assert (repo.item("search")["detail"]["strict_done"], found(repo), repo.cockpit("fix-markers", "search").code) == (
        1,
        [],
        1,
    )


def test_correcting_markers_names_a_file_whose_line_ends_it_leaves(repo, c):
    project(repo, phase("p01", "Complete", base=c[0], head=c[1]))
    repo.write(PLAN, repo.read(PLAN).replace("\n", "\r\n").encode())
    for code in (0, 1):
        result = repo.cockpit("fix-markers", "search")
        assert (result.code, f"{PLAN} is saved with CRLF line ends" in result.err) == (code, True)


async def test_d_opens_a_phase_or_a_run_with_its_commits_labelled_and_a_accepts(repo, c):
    project(repo, done("p01", c[0], c[1]) + phase("p02", "in_progress", base=c[1], head=c[2]))
    repo.write(f"{FOLDER}/project-log.md", "An observation.\n")
    async with cockpit(repo.root) as lead:
        await lead.sees("git has the commit", "Log")
        await lead.press("d")
        await lead.sees("space selects from here")
        await lead.press("space", "k", "enter")
        await lead.sees("search p01-p02", "2 commits", "p01-t01  step 1", "+ step = 2")
        assert "f3.py" not in lead.text
        await lead.press("escape", "enter", "j", "d")
        await lead.sees("search p01 ", "1 commit")
        await lead.press("escape", "j", "A")
        await lead.sees("git has its Base and Head, and its journal has a passed review")
        await lead.confirm()
        await lead.sees("2/2")


def test_a_broken_anchor_can_be_put_right_after_a_later_phase_began(repo, c):
    project(repo, done("p01", c[3], c[1]) + phase("p02", "in_progress", base=c[1]))
    repo.commit()
    assert found(repo) == ["anchor-not-ancestor"]
    assert repo.cockpit("anchor", "search", "--phase", "p01", "--base", "--commit", c[0]).code == 0
    assert found(repo) == []


@pytest.mark.parametrize(
    ("head", "anchors", "offered"),
    [
        ("", (0, 1, 3, 2), ("p02", "base", 1)),
        ("", (0, 1, 1, 4), ("p02", "head", 2)),
        ("", (0, 1, 0, 2), ("p02", "base", 1)),
        ("", (0, 1, 5, 2), ("p02", "base", 1)),
        ("", (0, 5, 1, 2), ("p01", "head", 1)),
        (GROUP, (0, 1, 1, 2), ("p02", "base", 0)),
        ("", (0, 1, 1, 2), ("p03", "head", 6)),
    ],
)
def test_the_anchor_form_offers_the_neighbours_commit_for_a_broken_one(repo, c, head, anchors, offered):
    named = [*c, SHA, "HEAD"]
    shas = [named[index] for index in anchors]
    journal = done("p01", *shas[:2]) + done("p02", *shas[2:]) + phase("p03", "in_progress", base=c[2])
    project(repo, journal, ("p01", "p02", "p03"), head)
    backend = open_backend()
    [item], [action] = backend.read_board().items, [each for each in ADAPTER.actions() if each.name == "anchor"]
    assert tuple(action.defaults(backend.begin(action, item)).values()) == (*offered[:2], named[offered[2]])


async def test_h_mends_a_broken_anchor_with_nothing_typed(repo, c):
    journal = done("p01", c[0], c[1]) + done("p02", c[4], c[2]) + phase("p03", "in_progress", base=c[2])
    project(repo, journal, ("p01", "p02", "p03"))
    async with cockpit(repo.root) as lead:
        await lead.sees("does not descend")
        await lead.press("H")
        await lead.sees("broken", c[1])
        await lead.confirm()
    assert found(repo) == []


async def test_a_long_list_of_commits_scrolls_by_key_and_keeps_whole_subjects(repo):
    base = repo.head()
    for number in range(30):
        repo.write("count.txt", f"{number}\n")
        head = repo.commit(f"docs: note {number}.")
    project(repo, done("p01", base, head), ("p01",))
    async with cockpit(repo.root) as lead:
        await lead.sees("git has the commit")
        await lead.press("d")
        await lead.sees("space selects from here")
        await lead.press("enter")
        await lead.sees("docs: note 0.")
        assert "note 29." not in lead.text
        await lead.press("tab", "tab", "G")
        await lead.sees("docs: note 29.")


def test_a_range_folds_the_projects_own_files_wherever_its_root_is(repo, c):
    folder = "plans/shared/search"
    repo.write(".oat/config.json", '{"projects": {"root": "plans/shared"}}')
    repo.write("plans/shared/search.py", "code = True\n")
    project(repo, "# Journal\n", folder=folder)
    project(repo, done("p01", c[3], repo.commit()), folder=folder)
    backend = open_backend([repo.root])
    [item] = backend.read_board(transcripts=False).items
    files = ADAPTER.range_diff(item, "p01", backend.readers[0].workspace).files
    assert [file.path for file in files if not file.aside] == ["plans/shared/search.py"]
    assert f"{folder}/plan.md" in [file.path for file in files if file.mark == "journal"]
