"""Ways in which work could land untested or unaccepted, or be lost. Each has an honest twin."""

import os
import shlex
import shutil
import subprocess
import sys
import venv

import pytest

from support.morning import PYTHON, UNITTEST, check, feature, module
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
