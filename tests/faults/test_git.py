"""What git cannot answer is "cannot check": never a pass, and never a fault of the agent's."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from harness_cockpit.cockpit.workspace import git
from support.freeharness import hand_off
from support.repo import Repo, codes


def errors_on(board):
    return {(item["id"], code) for item in board["items"] for code in codes(item, "error")}


def test_without_git_every_harness_is_on_the_board_and_nothing_passes(demo, tmp_path, monkeypatch):
    whole = demo.status()
    monkeypatch.setenv("PATH", str(tmp_path / "nothing"))
    board = demo.status()
    # The row for changes that nobody explains is git's own.
    waiting = {item["id"] for item in whole["items"] if item["needs_you"] and item["harness"] != "git"}
    assert {item["id"] for item in board["items"]} >= waiting
    assert board["roots"][0]["cannot_check"][0] == "git is not installed: claims cannot be checked"
    assert errors_on(board) < errors_on(whole)
    assert "passed" not in {item["detail"].get("guard") for item in board["items"]}
    assert demo.cockpit("log").code == 0


# Ancestry is asked for in a second way when the first fails.
@pytest.mark.parametrize(
    "calls", ["version", "--show-toplevel", "HEAD^{commit}", "rev-list --is-ancestor", "--numstat"]
)
def test_a_git_that_hangs_is_no_answer(repo, tmp_path, monkeypatch, calls):
    repo.write("src/a.py", "tracked, so that git must count its lines\n")
    repo.commit()
    hand_off(repo)
    slow = tmp_path / "bin/git"
    slow.parent.mkdir()
    hanging = "|".join(f'*"{call}"*' for call in calls.split())
    slow.write_text(f'#!/bin/sh\ncase "$*" in {hanging}) exec sleep 60;; esac\nexec {shutil.which("git")} "$@"\n')
    slow.chmod(0o755)
    monkeypatch.setenv("PATH", f"{slow.parent}:{os.environ['PATH']}")
    monkeypatch.setattr(git, "TIME_LIMIT", 0.3)
    item = repo.item("checkout/1.1")
    assert (codes(item), item["detail"]["guard"] != "passed") == (["cannot-check"], True)
    assert "gave no answer" in item["findings"][0]["message"]


@pytest.mark.parametrize("script", ["#!/bin/sh\nexit 1\n", "not a program"])
def test_a_git_that_does_not_work_is_named(repo, tmp_path, script):
    """In a process of its own, since GitPython tries git out as it is imported."""
    hand_off(repo)
    (broken := tmp_path / "git").write_text(script)
    broken.chmod(0o755)
    command = [Path(sys.executable).with_name("cockpit"), "status"]
    done = subprocess.run(command, env=os.environ | {"PATH": str(tmp_path)}, capture_output=True, text=True)
    assert (done.returncode, "Traceback" in done.stderr) == (0, False)
    assert f"{broken} does not work" in done.stdout and "checkout/1.1" in done.stdout


def test_a_shallow_clone_blames_nobody_for_the_commits_that_it_lacks(demo, tmp_path, capsys):
    demo.commit()
    demo.git("clone", "-q", "--depth=1", f"file://{demo.root}", str(tmp_path / "shallow"))
    shutil.copytree(demo.root, tmp_path / "shallow", ignore=shutil.ignore_patterns(".git"), dirs_exist_ok=True)
    board = Repo(tmp_path / "shallow", capsys).status()
    assert errors_on(board) <= errors_on(demo.status())
    [task] = [item for item in board["items"] if item["id"] == "checkout/1.2"]
    assert "cannot-check" in codes(task) and "shallow" in str(task["findings"])


def test_in_the_middle_of_a_rebase_the_board_works_and_the_rebase_is_left_alone(repo):
    repo.git("switch", "-qc", "side")
    repo.write("README.md", "side\n")
    repo.commit()
    repo.git("switch", "-q", "main")
    repo.write("README.md", "main\n")
    repo.commit()
    hand_off(repo)
    assert subprocess.run(["git", "rebase", "side"], capture_output=True).returncode
    before = repo.git("status"), repo.head()
    assert "README.md" in repo.item("checkout/1.1")["needs_you"]
    assert "<<<<<<<" in repo.cockpit("diff", "checkout/1.1").out
    with pytest.raises(git.GitError, match="a rebase is under way"):
        git.commit_only([repo.root / "src/a.py"], "ours")
    assert (repo.git("status"), repo.head()) == before
    repo.git("rebase", "--abort")
    assert repo.item("checkout/1.1")["detail"]["guard"] == "passed"
