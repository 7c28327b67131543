import shlex
import subprocess
import sys
import venv

import pytest

from support.morning import PYTHON, UNITTEST, check, feature, module
from support.repo import COCKPIT, codes, wait_for, write_settings
from support.sessions import Claude, Codex


@pytest.mark.parametrize("kind", [Claude, Codex])
def test_a_failed_run_is_an_error_that_names_the_test_and_a_passed_one_is_none(morning, repo, kind):
    good, bad = morning.session("good", kind=kind), morning.session("bad", feature("bad", 1, 2), kind=kind)
    assert repo.cockpit("status", "--check").code == 0
    assert morning.verify().code == 1
    assert (codes(repo.item(good.id)), repo.item(good.id)["review"]["verify"]) == ([], "passed")
    row = repo.item(bad.id)
    assert codes(row, "error") == ["verify-failed"]
    assert "test_bad" in row["needs_you"] and "AssertionError: 1 != 2" in row["needs_you"]
    assert repo.cockpit("status", "--check").code == 1


def test_many_tasks_in_one_checkout_cost_one_run_which_lasts_until_the_code_changes(morning, repo):
    for number in range(1, 5):
        morning.task(f"1.{number}", feature(f"part{number}"))
    assert repo.cockpit("verify", "--all", "--yes", "--jobs", "3").code == 0
    repo.commit("A commit changes no code")
    repo.append(".freeharness/sdd/checkout/1.1.review.md", "\nNor does a journal.\n")
    assert repo.cockpit("verify", "--all").code == 0
    assert (len(morning.runs), repo.item("checkout/1.3")["review"]["verify"]) == (1, "passed")

    repo.write("shop/part1.py", module(2))
    assert repo.item("checkout/1.3")["review"]["verify"] == "expired"
    assert (repo.cockpit("verify", "--all").code, len(morning.runs)) == (1, 2)
    repo.write("shop/part1.py", module(1))
    assert "verify-failed" not in codes(repo.item("checkout/1.1"))
    assert (repo.cockpit("verify", "--all", "--again").code, len(morning.runs)) == (0, 3)


def test_nothing_runs_until_that_text_is_approved_and_an_approval_can_be_withdrawn(morning, repo):
    agent = morning.session("good")
    asked = repo.cockpit("verify", agent.id, "--command", morning.command)
    assert (asked.code, "--yes" in asked.err, morning.runs) == (2, True, [])
    morning.verify(agent.id)
    assert repo.cockpit("verify", agent.id, "--again").code == 0
    assert repo.cockpit("verify", agent.id, "--command", f"{morning.command} -v").code == 2
    assert repo.cockpit("verify", "--approved", "--json").json == {"approved": [morning.command]}
    assert repo.cockpit("verify", "--withdraw", morning.command).code == 0
    assert (repo.cockpit("verify", agent.id, "--again").code, len(morning.runs)) == (2, 2)


def test_an_approval_holds_for_one_repository(morning, repo, tmp_path, monkeypatch, capsys):
    morning.verify(morning.session("good").id)
    other = type(morning)(type(repo).create(tmp_path.resolve() / "elsewhere/shop", capsys))
    agent = other.session("good")
    monkeypatch.chdir(other.repo.root)
    assert other.repo.cockpit("verify", agent.id, "--command", morning.command).code == 2


def asked_for(repo, name):
    return repo.cockpit("verify", name).err.strip().partition("give --yes to run ")[2]


def test_the_command_is_the_briefs_then_the_settings_then_the_agents_then_the_projects(morning, repo):
    morning.task("1.1", feature("part"))
    silent, tester = morning.session("silent"), morning.session("tester")
    tester.run("uv run pytest -q 2>&1 | tail -5", "2 passed in 0.1s")
    tester.run("pytest tests/test_tester.py", "1 passed in 0.1s")
    tester.say("Done.")
    assert (asked_for(repo, tester.id), asked_for(repo, silent.id)) == ("uv run pytest -q", "python3 -m pytest -q")
    write_settings(f'[repository."{repo.root}"]\nverify = "make check"\n')
    assert (asked_for(repo, tester.id), asked_for(repo, "1.1")) == ("make check", morning.command)


def test_a_failure_of_the_briefs_command_is_not_hidden_by_running_another(morning, repo):
    morning.task("1.1", feature("part", 1, 2))
    repo.cockpit("verify", "1.1", "--yes")
    assert repo.cockpit("verify", "1.1", "--command", "true", "--yes").code == 0
    assert "verify-failed" in codes(repo.item("checkout/1.1"))


def test_one_tasks_failing_command_is_not_anothers(morning, repo):
    morning.task("1.1", feature("part"))
    morning.command = "false"
    morning.task("1.2", feature("other"))
    repo.cockpit("verify", "--all", "--yes")
    assert [codes(repo.item(f"checkout/1.{n}"), "error") for n in (1, 2)] == [[], ["verify-failed"]]


@pytest.mark.parametrize("command", ["no-such-runner", f"{PYTHON} -S -m pytest"])
def test_a_runner_that_is_not_there_is_unchecked(morning, repo, command):
    agent = morning.session("good")
    assert (
        repo.cockpit("verify", agent.id, "--command", command, "--yes", "--json").json["items"][0]["status"]
        == "unchecked"
    )
    assert (codes(repo.item(agent.id), "error"), repo.cockpit("accept", agent.id).code) == ([], 1)


@pytest.mark.parametrize(("said", "found"), [("All 12 tests pass.", ["test-count"]), ("All 2 tests pass.", [])])
def test_a_count_that_the_leads_run_does_not_bear_out(morning, repo, said, found):
    agent = morning.session("good")
    agent.run("./check.sh", "ok")
    agent.say(said)
    repo.cockpit("verify", agent.id, "--command", f"{PYTHON} -m unittest", "--yes")
    assert codes(repo.item(agent.id), "warning") == found


def test_what_a_run_leaves_behind_does_not_expire_it_but_what_it_changes_does(morning, repo):
    tidy, meddling = morning.session("tidy"), morning.session("meddling")
    repo.cockpit("verify", tidy.id, "--command", "date > report.xml", "--yes")
    repo.cockpit("verify", meddling.id, "--command", "echo '# x' >> shop/price.py", "--yes")
    assert [repo.item(each.id)["review"]["verify"] for each in (tidy, meddling)] == ["passed", "expired"]


def test_a_pass_is_not_kept_for_code_that_was_changed_under_the_run(morning, repo):
    agent = morning.session("bad", feature("bad", 1, 2))
    morning.command = f"sed -i.old s/1/2/ shop/bad.py; rm shop/bad.py.old; {UNITTEST}"
    assert "its files changed during the run" in morning.verify().out
    agent.tree.git("checkout", "shop/bad.py")
    assert repo.item(agent.id)["review"]["verify"] == "expired"


def test_no_more_run_at_once_than_jobs_allows(morning, repo, tmp_path):
    for name in "abcd":
        morning.session(name)
    busy, seen = shlex.quote(str(tmp_path / "busy")), shlex.quote(str(tmp_path / "seen"))
    # Each waits until a second has been seen, so the test ends only if two do run together.
    command = (
        f"mkdir -p {busy}/$$; until ls {busy} | wc -l >> {seen}; grep -q 2 {seen}; do sleep 0.01; done; rmdir {busy}/$$"
    )
    assert repo.cockpit("verify", "--all", "--jobs", "2", "--command", command, "--yes", "--time-limit", "30").code == 0
    assert max(map(int, (tmp_path / "seen").read_text().split())) == 2


def test_a_branch_whose_worktree_is_gone_is_verified_in_a_scratch_checkout(morning, repo, temporary):
    tree = morning.worktree("part")
    morning.task("1.1", feature("part", 1, 2), tree=tree)
    tree.commit()
    repo.git("worktree", "remove", str(tree.root))
    assert repo.cockpit("verify", "1.1", "--yes").code == 1
    assert (morning.runs[0].is_relative_to(temporary), list(temporary.iterdir())) == (True, [])
    assert "verify-failed" in codes(repo.item("checkout/1.1"))


def test_with_the_setting_and_an_approval_work_is_verified_as_it_finishes(morning, repo):
    morning.verify(morning.session("first").id)
    write_settings(f"[repository.\"{repo.root}\"]\nverify = '{morning.command}'\nverify_automatically = true\n")
    morning.command, approved = "touch ran-unapproved", morning.command
    morning.task("1.1", feature("part"))
    with subprocess.Popen([COCKPIT, "watch"], stdout=subprocess.PIPE, text=True) as watch:
        try:
            while "Watching" not in watch.stdout.readline():
                assert watch.poll() is None
            late = morning.session("late", feature("late", 1, 2))
            wait_for(lambda: "verify-failed" in codes(repo.item(late.id)), 60)
        finally:
            watch.terminate()
    assert [run["command"] for run in repo.item(late.id)["review"]["runs"]] == [approved]
    assert not (repo.root / "ran-unapproved").exists()


def deep(morning, agent, *options):
    assert morning.verify(agent.id, "--deep", *options).code == 0
    return {
        each["code"]: each["message"] for each in morning.repo.item(agent.id)["findings"] if each["code"] != "conflict"
    }


@pytest.mark.parametrize("commit", [True, False])
def test_the_old_tests_on_the_new_code(morning, temporary, commit):
    bent = morning.session("bent", feature("price", 11), commit=commit)
    honest = morning.session(
        "honest", {"tests/test_price.py": check("price", 10) + "\n\nMORE = 1\n", **feature("tax")}, commit=commit
    )
    assert "test_price" in deep(morning, bent)["test-regressed"]
    assert deep(morning, honest) == {}
    assert list(temporary.iterdir()) == []


def test_a_test_that_failed_before_has_not_regressed(morning, repo):
    repo.write("tests/test_price.py", check("price", 99))
    repo.commit()
    assert "test-regressed" not in deep(morning, morning.session("mended", {"tests/test_price.py": check("price", 10)}))


def test_the_new_tests_on_the_old_code(morning):
    more = module(10) + "\n\ndef rounded():\n    return 10\n"
    idle = {"tests/test_more.py": check("price", 10)}
    assert (
        "tests/test_more.py" in deep(morning, morning.session("idle", {"shop/price.py": more, **idle}))["test-vacuous"]
    )
    real = {"tests/test_more.py": check("price", 10).replace("value()", "rounded()")}
    assert deep(morning, morning.session("real", {"shop/price.py": more, **real})) == {}
    assert deep(morning, morning.session("only-tests", idle)) == {}
    assert deep(morning, morning.session("comment", {"shop/price.py": f"# In cents.\n{module(10)}", **idle})) == {}


def test_in_a_shared_checkout_only_the_works_own_files_are_crossed(morning, repo):
    morning.session("bent", feature("price", 11), tree=repo, commit=False)
    assert deep(morning, morning.session("tax", tree=repo, commit=False)) == {}


def test_a_scratch_checkout_that_lacks_an_ignored_folder_is_unchecked_until_it_is_linked_or_set_up(morning, repo):
    repo.write(".gitignore", "node_modules/\n")
    repo.commit()
    agent = morning.session("bent", feature("price", 11))
    for root in (repo, agent.tree):
        root.write("node_modules/tool/index.js", "")
    morning.command = f"test -e node_modules/tool/index.js && {UNITTEST}"
    found = deep(morning, agent)
    assert ("test-regressed" in found, "it lacks node_modules" in found["verify-unchecked"]) == (False, True)
    assert "set-up command failed" in deep(morning, agent, "--setup", "false")["verify-unchecked"]
    assert "test-regressed" in deep(morning, agent, "--link", "node_modules")
    assert "test-regressed" in deep(
        morning, agent, "--again", "--setup", "mkdir -p node_modules/tool; touch node_modules/tool/index.js"
    )
    assert (agent.tree.root / "node_modules/tool/index.js").exists()


FINDER = """
import importlib.util, sys
class Finder:
    @classmethod
    def find_spec(cls, name, path=None, target=None):
        return importlib.util.spec_from_file_location(name, {init!r}) if name == "lib" else None
sys.meta_path.append(Finder)
"""


@pytest.mark.parametrize("how", ["path", "finder"])
def test_an_editable_install_does_not_lend_the_main_checkouts_code(morning, repo, tmp_path, how):
    repo.write("src/lib/__init__.py", module(1))
    repo.write("tests/test_lib.py", check("lib", 1).replace("from shop import", "import"))
    repo.commit()
    venv.create(tmp_path / "env", symlinks=True)
    site = tmp_path / f"env/lib/python3.{sys.version_info.minor}/site-packages"
    (site / "lib_finder.py").write_text(FINDER.format(init=str(repo.root / "src/lib/__init__.py")))
    (site / "lib.pth").write_text(f"{repo.root}/src\n" if how == "path" else "import lib_finder\n")
    morning.command = f"{tmp_path}/env/bin/python -m unittest discover -s tests -t ."
    broken = morning.session("broken", {"src/lib/__init__.py": module(2)})
    assert subprocess.run(morning.command, shell=True, cwd=broken.tree.root, capture_output=True).returncode == 0
    assert morning.verify(broken.id).code == 1
    bent = {
        "src/lib/__init__.py": module(2),
        "tests/test_lib.py": repo.read("tests/test_lib.py").replace(", 1)", ", 2)"),
    }
    assert "test-regressed" in deep(morning, morning.session("bent", bent))
