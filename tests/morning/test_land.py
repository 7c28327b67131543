import os
import shutil
import signal
import subprocess

import pytest

from support.freeharness import SDD, TASKS, report_path
from support.morning import UNITTEST, check, feature, module
from support.repo import COCKPIT, codes, is_running, wait_for, write_settings


def reasons(result):
    return {each["id"]: each["reason"] for each in result.json["left_out"]}


def git_files(repo):
    return {path: path.read_bytes() for path in (repo.root / ".git").rglob("*") if path.is_file()}


def test_good_branches_land_with_one_test_run_and_one_undo_takes_them_back(morning, repo, temporary):
    agents = [morning.session(name) for name in "abc"]
    morning.accept_all()
    before, landed = len(morning.runs), morning.land()
    assert (landed.code, len(landed.json["landed"]), len(morning.runs) - before) == (0, 3, 1)
    assert (repo.read("shop/c.py"), repo.git("status", "--porcelain"), list(temporary.iterdir())) == (module(1), "", [])
    assert repo.git("log", "--first-parent", "-1", "--format=%an %s") == "lead Merge c: Add c\n"
    assert {(row["state"], *codes(row)) for row in repo.status()["items"]} == {("landed",)}
    assert repo.cockpit("undo").code == 0
    assert (repo.head(), (repo.root / "shop/c.py").exists(), repo.git("status", "--porcelain")) == (
        morning.start,
        False,
        "",
    )
    assert repo.item(agents[0].id)["state"] == "accepted"


def test_a_branch_that_fails_only_once_merged_is_left_out_and_the_rest_lands(morning, repo):
    morning.session("dearer", feature("price", 11))
    for name in "abc":
        morning.session(name)
    relying = morning.session("relying", {"tests/test_relying.py": check("price", 10)})
    for name in "def":
        morning.session(name)
    morning.accept_all()
    landed = morning.land()
    assert (landed.code, list(reasons(landed)), len(landed.json["landed"])) == (1, [relying.id], 7)
    assert "AssertionError: 11 != 10" in reasons(landed)[relying.id]
    assert landed.json["test_runs"] <= 5
    assert repo.item(relying.id)["needs_you"].startswith("left out of the landing: the tests fail once it is merged")
    assert subprocess.run(UNITTEST, shell=True, cwd=repo.root, capture_output=True).returncode == 0


@pytest.mark.parametrize("commit", [True, False])
def test_conflicts_are_shown_ahead_without_a_write_and_the_first_of_two_lands(morning, repo, commit):
    lines = [f"line {number}\n" for number in range(20)]
    repo.write("notes.txt", "".join(lines))
    repo.commit()

    def changing(name, at):
        return morning.session(
            name, {"notes.txt": "".join([*lines[:at], f"{name}\n", *lines[at + 1 :]])}, commit=commit
        )

    first, second, apart, behind = (
        changing("first", 0),
        changing("second", 0),
        changing("apart", 10),
        changing("behind", 19),
    )
    repo.write("notes.txt", "".join([*lines[:19], "main\n"]))
    repo.commit()
    before = git_files(repo)
    found = {row["id"]: [(f["severity"], f["message"]) for f in row["findings"]] for row in repo.status()["items"]}
    assert git_files(repo) == before
    assert found == {
        first.id: [("info", "conflicts with second in notes.txt")],
        second.id: [("warning", "conflicts with first, which lands first, in notes.txt")],
        apart.id: [],
        behind.id: [("warning", "conflicts with main in notes.txt")],
    }
    morning.accept_all()
    repo.cockpit("accept", second.id, behind.id)
    assert reasons(morning.land("--commit")) == {
        second.id: "it conflicts with first in notes.txt",
        behind.id: "it conflicts with main in notes.txt",
    }
    assert {"first", "apart", "main"} <= set(repo.read("notes.txt").split())


def test_only_accepted_work_lands_and_only_as_it_was_accepted(morning, repo):
    changed = morning.session("changed")
    morning.accept_all()
    unjudged = morning.session("unjudged")
    stacked = morning.session("stacked", tree=morning.worktree("stacked", "unjudged"))
    morning.verify(stacked.id)
    assert repo.cockpit("accept", stacked.id).code == 0
    changed.tree.write("shop/extra.py", module(1))
    changed.tree.commit()
    found = reasons(morning.land(changed.id, unjudged.id, stacked.id))
    assert (found[changed.id], found[unjudged.id]) == ("it has changed since it was accepted", "it is not accepted")
    assert ("it holds commits of" in found[stacked.id], repo.head()) == (True, morning.start)


def test_a_branch_built_on_one_that_is_left_out_does_not_bring_it_in(morning, repo):
    under = morning.session("under", feature("under", 1, 2))
    over = morning.session("over", tree=morning.worktree("over", "under"))
    repo.cockpit("accept", under.id, over.id, "--override", "on trust")
    result = morning.land("--command", morning.command)
    assert (reasons(result)[over.id], repo.head()) == (
        "it holds the commits of under, which is left out",
        morning.start,
    )


def test_a_dirty_target_is_refused_and_an_untracked_file_is_never_overwritten(morning, repo):
    morning.session("a")
    morning.accept_all()
    repo.write("README.md", "mine\n")
    refused = morning.land()
    assert (refused.code, refused.json["reason"], "README.md" in refused.err) == (1, "target-dirty", True)
    repo.git("checkout", "README.md")
    repo.write("shop/a.py", "mine\n")
    assert (morning.land().json["reason"], repo.read("shop/a.py"), repo.head()) == (
        "target-dirty",
        "mine\n",
        morning.start,
    )
    (repo.root / "shop/a.py").rename(repo.root / "scribbles.txt")
    assert (morning.land().code, repo.read("scribbles.txt")) == (0, "mine\n")


def test_a_target_that_moves_during_the_tests_is_left_alone(morning, repo, monkeypatch):
    monkeypatch.setenv("SHOP", str(repo.root))  # a path in the command would be pointed at the scratch checkout
    morning.session("a")
    morning.accept_all()
    result = morning.land("--command", 'git -C "$SHOP" commit -q --allow-empty -m theirs')
    assert (result.json["reason"], repo.git("log", "-1", "--format=%s")) == ("target-moved", "theirs\n")


@pytest.mark.parametrize(("command", "said"), [("no-such-runner", "unchecked: "), ("false", "and on main alone")])
def test_tests_that_cannot_run_or_were_red_before_blame_no_branch(morning, repo, command, said):
    for name in "abcd":
        morning.session(name)
    morning.accept_all()
    result = morning.land("--command", command)
    assert (result.code, [said in each for each in reasons(result).values()], repo.head()) == (
        1,
        [True] * 4,
        morning.start,
    )
    assert repo.cockpit("status", "--check").code == 0


def test_uncommitted_work_lands_only_once_it_may_be_committed(morning, repo):
    agent = morning.session("a", commit=False)
    morning.command += "; date > report.xml"
    morning.accept_all()
    assert "--commit" in reasons(morning.land())[agent.id]
    assert morning.land("--commit", "--dry-run").code == 0
    assert (repo.head(), agent.tree.head()) == (morning.start, morning.start)
    assert morning.land("--commit", "--remove").json["removed"] == ["a"]
    assert morning.files_on() & {"shop/a.py", "report.xml"} == {"shop/a.py"}


def test_squashing_by_setting_into_a_branch_that_is_not_checked_out(morning, repo):
    repo.git("branch", "next")
    write_settings(f'[repository."{repo.root}"]\nsquash = true\ntarget = "next"\n')
    agents = [morning.session(name) for name in "ab"]
    morning.accept_all()
    assert morning.land().code == 0
    assert (repo.git("log", "--format=%s", "main..next"), repo.head()) == ("Add b\nAdd a\n", morning.start)
    assert repo.item(agents[0].id)["state"] == "landed"
    assert sorted(morning.land("--remove").json["removed"]) == ["a", "b"]


def test_removing_keeps_what_has_changed_and_undo_makes_the_branches_again(morning, repo):
    gone, used = morning.session("gone"), morning.session("used")
    head = gone.tree.head()
    morning.accept_all()
    morning.land()
    used.tree.write("idea.txt", "keep me\n")
    assert morning.land("--remove").json["removed"] == ["gone"]
    assert (gone.tree.root.exists(), used.tree.read("idea.txt")) == (False, "keep me\n")
    assert repo.cockpit("undo").code == 0
    assert (repo.head(), repo.git("rev-parse", "gone").strip()) == (morning.start, head)


@pytest.mark.parametrize(
    "how",
    [
        ("commit", "--allow-empty", "-m", "on top"),
        ("branch", "new"),
        ("update-ref", "refs/remotes/origin/main", "HEAD"),
    ],
)
def test_a_landing_that_has_been_built_on_is_not_undone(morning, repo, how):
    morning.session("a")
    morning.accept_all()
    morning.land()
    repo.git(*how)
    head = repo.head()
    assert (repo.cockpit("undo", "--json").json["reason"], repo.head()) == ("built-on", head)


def test_work_that_was_merged_by_hand_no_longer_says_unmerged(morning, repo):
    merged, squashed = morning.session("merged"), morning.session("squashed")
    morning.accept_all()
    repo.git("merge", "-q", "merged")
    repo.git("merge", "-q", "--squash", "squashed")
    repo.commit()
    assert [repo.item(each.id)["state"] for each in (merged, squashed)] == ["landed", "landed"]


def test_tasks_whose_journals_are_in_the_main_checkout(morning, repo):
    for number in (1, 2):
        tree = morning.worktree(f"task-1.{number}")
        morning.task(f"1.{number}", feature(f"part{number}"), tree=tree)
        tree.commit()
    repo.git("add", TASKS)
    repo.git("commit", "-q", "-m", "List the tasks")
    repo.cockpit("verify", "--all", "--yes")
    repo.cockpit("accept", "--clean")
    assert (repo.item("checkout/1.1")["state"], codes(repo.item("checkout/1.1"))) == ("done", ["unmerged"])
    assert len(morning.land("--remove").json["removed"]) == 2
    assert ({"shop/part1.py", "shop/part2.py"} <= morning.files_on(), repo.read(TASKS).count("[x]")) == (True, 2)
    assert [codes(item) for item in repo.status()["items"]] == [[], [], []]


def test_tasks_whose_journals_are_in_their_worktrees_land_with_their_ticks_and_records(morning, repo):
    repo.write(TASKS, "".join(f"- [ ] 1.{number} Do the work\n" for number in (1, 2, 3)))
    repo.write(".gitignore", f"{SDD}/*.review.md\n")
    repo.commit()
    for number in (1, 2, 3):
        tree = morning.worktree(f"task-1.{number}")
        morning.task(f"1.{number}", feature(f"part{number}"), tree=tree, journals=tree)
        tree.git("add", "shop", "tests")
        tree.git("commit", "-q", "-m", "Do the work")
    repo.cockpit("verify", "--all", "--yes")
    assert len(repo.cockpit("accept", "--clean", "--json").json["accepted"]) == 3
    result = morning.land("--remove")
    assert (result.code, len(result.json["removed"])) == (0, 3)
    assert (repo.read(TASKS).count("[x]"), "## Lead evaluation" in repo.read(report_path("1.2"))) == (3, True)
    assert [(item["state"], codes(item)) for item in repo.status()["items"]] == [("done", [])] * 4


def test_no_hook_or_merge_driver_of_the_repository_runs(morning, repo, tmp_path):
    repo.write(".gitattributes", "* merge=own\n")
    repo.commit()
    for name in "ab":
        morning.session(name, {"README.md": f"{name}\n"})
    repo.git("config", "merge.own.driver", f"touch {tmp_path}/ran")
    for hook in ("post-merge", "reference-transaction", "post-checkout"):
        repo.write(f".git/hooks/{hook}", f"#!/bin/sh\ntouch {tmp_path}/ran\n").chmod(0o755)
    morning.accept_all()
    assert (len(morning.land().json["landed"]), (tmp_path / "ran").exists()) == (1, False)


def test_a_kill_during_the_tests_leaves_no_scratch_checkout_and_no_process(morning, repo, temporary, tmp_path):
    morning.session("a")
    morning.accept_all()
    began = tmp_path / "began"
    command = [
        COCKPIT,
        "land",
        "--accepted",
        "--yes",
        "--command",
        f"echo $$ > {began}.new; mv {began}.new {began}; sleep 600",
    ]
    with subprocess.Popen(command, start_new_session=True, stderr=subprocess.DEVNULL) as landing:
        wait_for(began.exists, 60)
        os.killpg(landing.pid, signal.SIGKILL)
    wait_for(lambda: not list(temporary.iterdir()), 60)
    wait_for(lambda: not is_running(began.read_text().strip()))
    assert (repo.head(), morning.land().code) == (morning.start, 0)


# Stands for git. At the call whose number is in LANDING, it causes the fault.
FAULTY_GIT = """#!/bin/sh
for word; do case $word in {steps}) step=$word; break;; esac; done
[ -n "$step" ] && [ -n "$LANDING" ] && echo "$step" >> {folder}/calls
if [ -n "$step" ] && [ -n "$LANDING" ] && [ "$(wc -l < {folder}/calls)" -eq "$LANDING" ]; then {fault}; fi
exec {git} "$@"
"""
WRITING_STEPS = "add|commit|clone|checkout|merge|fetch|update-ref|worktree"
FAULTS = {
    "killed": '{git} "$@"; kill -9 $PPID; exit',
    # With no room for a byte, every write of the real git fails.
    "disk full": "trap '' XFSZ; ulimit -f 0",
}


@pytest.mark.parametrize("fault", FAULTS)
def test_a_fault_at_any_step_leaves_the_target_old_or_new_and_loses_no_branch(
    morning, repo, temporary, tmp_path, fault
):
    agent = morning.session("a", commit=False)
    morning.accept_all()
    tools, git, saved = tmp_path / "tools", shutil.which("git"), tmp_path.with_name(f"{tmp_path.name}-saved")
    script = FAULTY_GIT.format(steps=WRITING_STEPS, folder=tools, git=git, fault=FAULTS[fault].format(git=git))
    tools.mkdir()
    (tools / "git").write_text(script)
    (tools / "git").chmod(0o755)
    kept = {repo.root: saved / "shop", agent.tree.root: saved / "tree", os.environ["XDG_STATE_HOME"]: saved / "state"}
    for folder, copy in kept.items():
        shutil.copytree(folder, copy, symlinks=True)
    for step in range(1, 100):
        (tools / "calls").write_text("")
        environment = os.environ | {"PATH": f"{tools}:{os.environ['PATH']}", "LANDING": str(step)}
        done = subprocess.run(
            [COCKPIT, "land", "--accepted", "--commit", "--remove"], env=environment, capture_output=True, text=True
        )
        calls = (tools / "calls").read_text().split()
        if len(calls) < step:
            break
        assert "Traceback" not in done.stderr
        moved = repo.head() != morning.start
        assert repo.git("status", "--porcelain") == "", calls
        assert (repo if moved else agent.tree).read("shop/a.py") == module(1), calls
        assert moved or repo.git("branch", "--list", "a"), calls
        wait_for(lambda: not list(temporary.iterdir()), 60)
        assert (morning.land("--commit").code, "shop/a.py" in morning.files_on()) == (0, True), calls
        assert (repo.cockpit("undo").code, repo.head()) == (0, morning.start), calls
        for folder, copy in kept.items():
            shutil.rmtree(folder, ignore_errors=True)
            shutil.copytree(copy, folder, symlinks=True)
        os.chdir(repo.root)
    assert set(calls) == set(WRITING_STEPS.split("|"))


def test_an_edit_that_git_was_told_to_overlook_survives_a_refused_landing(morning, repo):
    morning.session("dearer", feature("price", 11))
    morning.accept_all()
    repo.git("update-index", "--assume-unchanged", "shop/price.py")
    repo.write("shop/price.py", "mine\n")
    assert (morning.land().code, repo.read("shop/price.py"), repo.head()) == (1, "mine\n", morning.start)


def test_a_branch_is_removed_only_while_the_target_holds_all_of_it(morning, repo):
    reset, later = morning.session("reset"), morning.session("later")
    morning.accept_all()
    morning.land(later.id)
    later.tree.write("openspec/changes/x/later.md", "A thought.\n")
    later.tree.commit()
    morning.land(reset.id)
    repo.git("reset", "-q", "--hard", "HEAD^")
    assert repo.item(reset.id)["state"] == "accepted"
    result = morning.land(later.id, "--remove").json
    assert (result["removed"], [each["branch"] for each in result["kept"]]) == ([], ["later"])


def test_a_file_that_appeared_during_a_run_is_not_deleted_with_the_worktree(morning, repo):
    agent = morning.session("a")
    morning.command += "; test -e NOTES.md || echo mine > NOTES.md"
    morning.accept_all()
    [kept] = morning.land("--remove").json["kept"]
    assert ("NOTES.md" in kept["reason"], agent.tree.read("NOTES.md")) == (True, "mine\n")


def test_an_early_commit_of_returned_work_does_not_land_under_a_branch_built_on_it(morning, repo):
    returned = morning.session("returned")
    stacked = morning.session("stacked", tree=morning.worktree("stacked", "returned"))
    returned.tree.write("shop/more.py", module(1))
    returned.tree.commit()
    repo.cockpit("return", returned.id, "--reason", "no")
    morning.accept_all()
    assert "it holds commits of" in reasons(morning.land())[stacked.id]


def test_an_accepted_branch_lands_from_under_one_that_is_not(morning, repo):
    base = morning.session("base")
    morning.accept_all()
    morning.session("on-top", feature("top"), tree=morning.worktree("on-top", "base"))
    assert [each["id"] for each in morning.land().json["landed"]] == [base.id]


def test_work_that_is_returned_while_its_landing_is_tested_does_not_land(morning, repo, monkeypatch):
    monkeypatch.setenv("SHOP", str(repo.root))
    agent = morning.session("a")
    morning.accept_all()
    result = morning.land("--command", f'cd "$SHOP" && {COCKPIT} return {agent.id} --reason no')
    assert (result.json["reason"], repo.head()) == ("decided-meanwhile", morning.start)


@pytest.mark.parametrize("later", ["", "shop/unseen.py", "openspec/changes/x/conftest.py"])
def test_the_main_checkouts_own_branch_lands_only_as_it_was_accepted(morning, repo, later):
    repo.git("switch", "-q", "-c", "feature")
    agent = morning.session("feature", tree=repo)
    morning.accept_all()
    if later:
        repo.write(later, module(1))
        repo.commit()
    assert morning.land(agent.id, "--into", "main").code == int(bool(later))
    assert ("shop/feature.py" in morning.files_on()) == (not later)
