"""Git gives a worktree or a scratch checkout no `.venv` or `node_modules`. That is not the work's fault."""

import sys
import venv

import pytest

from support.morning import UNITTEST, feature
from support.repo import codes

IN_VENV = ".venv/bin/python -m unittest discover -s tests -t ."


@pytest.fixture(autouse=True)
def ignoring(morning, repo):
    repo.write(".gitignore", ".venv/\nnode_modules/\n")
    repo.commit()


def install(checkout):
    venv.create(checkout.root / ".venv", symlinks=True)
    checkout.write(f".venv/lib/python3.{sys.version_info.minor}/site-packages/ribbon.py", "")


def importing(name, expected=1):
    return feature("gift", 1, expected) | {"shop/gift.py": f"import {name}\n\n\ndef value():\n    return 1\n"}


@pytest.mark.parametrize(
    ("files", "code"),
    [
        (importing("ribbon"), "verify-unchecked"),
        (importing("misspelt"), "verify-failed"),
        (importing("ribbon") | feature("wrong", 1, 2), "verify-failed"),
    ],
)
def test_a_worktree_that_lacks_an_installed_module_could_not_run(morning, repo, files, code):
    install(repo)
    agent = morning.session("a", files)
    result = morning.verify()
    assert (result.code, codes(repo.item(agent.id))) == (1, [code])
    assert ("--link .venv" in result.out) == (code == "verify-unchecked")


@pytest.mark.parametrize(("name", "code"), [("@shop/ribbon/red", "verify-unchecked"), ("./gift", "verify-failed")])
def test_a_worktree_that_lacks_node_modules_could_not_run(morning, repo, name, code):
    repo.write("node_modules/@shop/ribbon/red.js", "")
    agent = morning.session("a")
    morning.command = f"echo \"Error: Cannot find module '{name}'\"; false"
    morning.verify()
    assert codes(repo.item(agent.id)) == [code]


@pytest.mark.parametrize("expected", [1, 2])
def test_links_supply_what_a_worktree_lacks_and_nothing_is_written_there(morning, repo, expected):
    install(repo)
    repo.write("node_modules/unused.js", "")
    agent = morning.session("a", importing("ribbon", expected), commit=False)
    morning.command, before = IN_VENV, agent.tree.files()
    assert "--link .venv" in morning.verify().out
    assert morning.verify("--all", "--link", ".venv").code == int(expected != 1)
    assert (codes(repo.item(agent.id)), agent.tree.files()) == (["verify-failed"] * (expected != 1), before)


def test_a_worktrees_own_venv_is_named_and_can_be_lent_to_the_landing(morning, repo):
    agent = morning.session("a", importing("ribbon"))
    install(agent.tree)
    morning.command = IN_VENV
    morning.accept_all()
    [left] = morning.land().json["left_out"]
    assert left["reason"].startswith("unchecked") and left["reason"].count("--link .venv") == 1
    assert (morning.land("--link", ".venv", "--remove").code, "shop/gift.py" in morning.files_on()) == (0, True)


@pytest.mark.parametrize("folder", ["venv", "data"])
def test_installed_packages_that_are_not_ignored_are_never_committed(morning, repo, folder):
    agent = morning.session("a")
    agent.tree.write(f"{folder}/lib/ribbon.txt", "x\n")
    morning.command = UNITTEST
    morning.accept_all()
    landed = morning.land("--commit")
    assert ("have git ignore" in landed.out, f"{folder}/lib/ribbon.txt" in morning.files_on()) == (
        folder == "venv",
        folder != "venv",
    )
