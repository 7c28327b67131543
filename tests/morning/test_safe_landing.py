"""Ways in which work could land untested or unaccepted, or be lost. Each has an honest twin."""

import os
import shlex
import shutil
import subprocess
import sys
import venv

import pytest

from support.morning import PYTHON, UNITTEST, check, module
from support.repo import COCKPIT, Repo, codes


@pytest.mark.parametrize("has_suite", [True, False])
def test_a_run_of_some_tests_is_suggested_only_if_no_whole_suite_is_known(morning, repo, has_suite):
    if not has_suite:
        repo.git("mv", "tests", "checks")
        repo.commit()
    agent = morning.session("ship", {"shop/ship.py": module(1)})
    agent.run("pytest shop/ship.py", "1 passed in 0.1s")
    agent.say("Done.")
    repo.cockpit("verify", agent.id, "--yes")
    [run] = repo.item(agent.id)["review"]["runs"]
    assert run["command"] == ("python3 -m pytest -q" if has_suite else "pytest shop/ship.py")


@pytest.mark.parametrize("inner_lands", [True, False])
def test_a_worktree_is_kept_while_it_contains_another(morning, repo, inner_lands):
    repo.write(".gitignore", "nested/\n")
    repo.commit()
    outer = morning.session("outer")
    inner = Repo(outer.tree.root / "nested/inner", None)
    repo.git("worktree", "add", "-q", "-b", "inner", str(inner.root), "main")
    if inner_lands:
        morning.session("inner", tree=inner)
    else:
        inner.write("draft.txt", "mine\n")
    morning.accept_all()
    landed = morning.land("--remove")
    assert "shop/outer.py" in morning.files_on()
    assert outer.tree.root.exists() == (inner.root / "draft.txt").exists() == (not inner_lands)
    assert ("it contains another worktree, nested/inner" in str(landed.json)) == (not inner_lands)


@pytest.mark.parametrize("expected", [10, 11])
def test_a_command_that_names_its_worktree_tests_the_merge(morning, repo, expected):
    repo.write(".gitignore", ".venv/\n")
    repo.commit()
    repo.write(".venv/bin/python", f'#!/bin/sh\nexec {PYTHON} "$@"\n')
    (repo.root / ".venv/bin/python").chmod(0o755)
    agent = morning.session("relying", {"shop/relying.py": "from shop import price\n\nassert price.value() == 10\n"})
    morning.command = f"cd '{agent.tree.root}' && {repo.root}/.venv/bin/python -S -m shop.relying"
    morning.accept_all()
    repo.write("shop/price.py", f"# In cents.\n{module(expected)}")
    repo.commit()
    morning.land()
    assert ("shop/relying.py" in morning.files_on()) == (expected == 10)


def test_a_command_that_cannot_be_pointed_at_the_scratch_checkout_is_unchecked(morning, temporary, monkeypatch):
    (temporary / "a b").mkdir()
    monkeypatch.setattr("tempfile.tempdir", str(temporary / "a b"))
    agent = morning.session("a")
    morning.accept_all()
    [left] = morning.land("--command", f"cd {agent.tree.root} && {UNITTEST}").json["left_out"]
    assert left["reason"].startswith("unchecked") and "use relative paths" in left["reason"]
    assert morning.land().code == 0


@pytest.mark.parametrize("returned", ["lower", "upper"])
def test_of_two_branches_that_share_a_commit_only_the_one_that_made_it_lands_alone(morning, repo, returned):
    lower = morning.session("lower")
    morning.session("upper", tree=morning.worktree("upper", "lower"))
    lower.edit("shop/more.py", "", module(1))
    lower.run("git commit -am More", f"[lower {lower.tree.commit('More')[:7]}] More")
    lower.say("Done.")
    assert repo.cockpit("return", returned, "--reason", "no").code == 0
    morning.accept_all()
    landed = morning.land()
    assert ("it holds commits of" in str(landed.json["left_out"])) == (returned == "lower")
    assert ("shop/lower.py" in morning.files_on(), "shop/upper.py" in morning.files_on()) == (
        returned == "upper",
        False,
    )


@pytest.mark.parametrize("price", [10, 12])
def test_an_added_file_that_bends_the_old_tests_is_found(morning, repo, price):
    bending = "from shop import price\n\nprice.value = lambda: 10\n"
    agent = morning.session("a", {"shop/price.py": f"# In cents.\n{module(price)}", "tests/test_aaa.py": bending})
    morning.verify(agent.id, "--deep")
    assert ("test-regressed" in codes(repo.item(agent.id))) == (price == 12)


@pytest.mark.parametrize(("setting", "value"), [(".", 1), (".", 2), ("", 2), ("'a b'", 2)])
def test_a_command_that_sets_pythonpath_still_imports_the_code_under_test(morning, repo, tmp_path, setting, value):
    repo.write("src/lib/__init__.py", module(1))
    repo.write("tests/test_lib.py", check("lib", 1).replace("from shop import", "import"))
    repo.commit()
    venv.create(tmp_path / "env", symlinks=True)
    (tmp_path / f"env/lib/python3.{sys.version_info.minor}/site-packages/lib.pth").write_text(f"{repo.root}/src\n")
    morning.command = f"PYTHONPATH={setting} {tmp_path}/env/bin/python -m unittest discover -s tests -t ."
    agent = morning.session("a", {"src/lib/__init__.py": f"# Changed.\n{module(value)}"})
    assert morning.verify(agent.id).code == int(value != 1)


def test_a_time_out_is_run_again_only_with_more_time(morning):
    agent = morning.session("a")
    morning.command += " && sleep 1"
    for _ in range(2):
        assert (morning.verify(agent.id, "--time-limit", "1").code, len(morning.runs)) == (1, 1)
    assert (morning.verify(agent.id, "--time-limit", "60").code, len(morning.runs)) == (0, 2)


@pytest.mark.parametrize("tags", [(), ("main", "a")])
def test_a_tag_with_a_branchs_name_changes_nothing(morning, repo, tags):
    morning.session("a")
    for tag in tags:
        repo.git("tag", tag)
    morning.accept_all()
    assert morning.land("--remove").code == 0
    assert ("shop/a.py" in morning.files_on("refs/heads/main"), repo.git("branch", "--list", "a")) == (True, "")


def test_a_branch_named_like_the_start_of_its_commit_is_a_branch(morning, repo):
    agent = morning.session("a")
    name = agent.tree.head()[0]
    agent.tree.git("branch", "-M", name)
    morning.accept_all()
    assert (morning.land("--remove").code, repo.git("branch", "--list", name)) == (0, "")


@pytest.mark.parametrize("stop", ["kill -TERM $PPID; sleep 0.5", ":"])
def test_a_signal_while_the_target_moves_lets_the_move_finish(morning, repo, tmp_path, stop):
    morning.session("a")
    morning.accept_all()
    git = tmp_path / "tools/git"
    git.parent.mkdir()
    real = shlex.quote(shutil.which("git"))
    git.write_text(f'#!/bin/sh\ncase "$*" in *--ff-only*) sleep 0.2; {stop};; esac\nexec {real} "$@"\n')
    git.chmod(0o755)
    environment = os.environ | {"PATH": f"{git.parent}:{os.environ['PATH']}"}
    done = subprocess.run([COCKPIT, "land", "--accepted", "--yes"], env=environment, capture_output=True)
    assert done.returncode == (0 if stop == ":" else 143)
    assert ("shop/a.py" in morning.files_on(), repo.git("status", "--porcelain")) == (True, "")
    assert (repo.cockpit("undo").code, repo.head()) == (0, morning.start)
