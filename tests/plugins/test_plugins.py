"""Each plug-in is installed as pip would leave it, and run by the real command."""

import ast
import json
import os
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path
from textwrap import dedent

import pytest

from harness_cockpit.cockpit import api
from support.freeharness import hand_off
from support.repo import COCKPIT, Result, codes
from support.sessions import RED, Claude

PROJECT = Path(__file__).parents[2]
EXAMPLE = PROJECT / "docs/example-plugin"
GROUP = "harness_cockpit.harnesses"
HARNESS = """
from harness_cockpit.cockpit.api import Harness
HARNESS = Harness(name={name!r}, package=__name__, markers=(".notes",), looks_for=(), **{more!r})
"""
WITH_COMMANDS = """
import click
from cockpit_notes.adapter import Notes
class Own(Notes):
    def commands(self):
        return [click.Command(name, callback=lambda: print("the plug-in ran")) for name in {names!r}]
ADAPTER = Own()
"""


class Site:
    def __init__(self, folder):
        self.folder = folder
        shutil.copytree(EXAMPLE / "cockpit_notes", folder / "cockpit_notes")

    def register(self, name, value):
        info = self.folder / f"{name}-1.0.dist-info"
        info.mkdir()
        (info / "METADATA").write_text(f"Metadata-Version: 2.1\nName: {name}\nVersion: 1.0\n")
        (info / "entry_points.txt").write_text(f"[{GROUP}]\n{name} = {value}\n")

    def install(self, init, adapter=""):
        (self.folder / "other").mkdir()
        (self.folder / "other/__init__.py").write_text(dedent(init))
        (self.folder / "other/adapter.py").write_text(dedent(adapter))
        self.register("other", "other:HARNESS")

    def cockpit(self, *arguments):
        environment = os.environ | {"PYTHONPATH": str(self.folder)}
        done = subprocess.run([COCKPIT, *arguments], capture_output=True, text=True, env=environment)
        assert "Traceback" not in done.stderr
        return Result(done.returncode, done.stdout, done.stderr)


@pytest.fixture
def site(tmp_path, repo):
    repo.write(".notes/retry.md", "# Retry\n\n- [x] 1 Bound it\n- [ ] 2 Log it\n")
    return Site(tmp_path / "site")


def test_the_example_shows_rows_has_its_claims_judged_and_writes(repo, site):
    points = tomllib.loads((EXAMPLE / "pyproject.toml").read_text())["project"]["entry-points"][GROUP]
    site.register("notes", points["notes"])
    agent = Claude(repo.root)
    agent.run("pytest", RED, status=1)
    agent.edit(".notes/lie.md", "", "All tests pass.\n")
    lie, retry = site.cockpit("status", "--json").json["items"]
    assert (lie["id"], codes(lie, "error")) == ("lie", ["test-failed"])
    assert (retry["state"], retry["progress"], codes(retry)) == ("open", {"done": 1, "total": 2}, [])
    assert "notes        Sign off agents' notes." in site.cockpit("--help").out
    assert "notes, from cockpit_notes" in site.cockpit("doctor").out

    assert site.cockpit("notes", "sign-off", "retry", "--reason", "read it").code == 0
    assert repo.read(".notes/retry.md").endswith("\nSigned off by lead: read it\n")
    assert site.cockpit("undo").code == 0
    assert "Signed off" not in repo.read(".notes/retry.md")


@pytest.mark.parametrize(
    ("init", "adapter", "cause"),
    [
        ("import not_installed", "", "No module named 'not_installed'"),
        ("raise SystemExit(3)", "", "SystemExit(3)"),
        ("HARNESS = 5", "", "is not a Harness"),
        (HARNESS.format(name="oat", more={}), "", "the name oat is taken"),
        (HARNESS.format(name="mine", more={}), "def broken(:", "SyntaxError"),
        (HARNESS.format(name="mine", more={}), "ADAPTER = object()", "no attribute 'actions'"),
    ],
)
def test_a_plugin_that_fails_is_one_row_and_a_line_of_the_doctor(repo, site, init, adapter, cause):
    hand_off(repo)
    site.install(init, adapter)
    items = site.cockpit("status", "--json").json["items"]
    [row] = [item for item in items if item["kind"] not in ("task", "change")]
    assert (codes(row), cause in row["needs_you"], len(items)) == (["plugin-failed"], True, 3)
    doctor = site.cockpit("doctor")
    assert (doctor.code, sum(cause in line for line in doctor.out.splitlines())) == (1, 1)
    assert site.cockpit("task", "name", "a-b").code in (0, 1)


@pytest.mark.parametrize("more", [{"command": "oat"}, {"aliases": ("oat",)}])
def test_a_name_that_two_harnesses_use_is_an_error(site, more):
    site.install(HARNESS.format(name="mine", more=more), WITH_COMMANDS.format(names=["oat"]))
    used = site.cockpit("oat")
    assert (used.code, "the command oat is defined by both" in used.err, "other" in used.err) == (2, True, True)
    assert "defined by both" in site.cockpit("--help").err
    assert site.cockpit("task", "--help").code == 0


def test_a_plugin_cannot_take_one_of_the_cockpits_own_commands(site):
    site.install(HARNESS.format(name="mine", more={"aliases": ("status",)}), WITH_COMMANDS.format(names=["status"]))
    assert "the plug-in ran" not in site.cockpit("status").out
    assert site.cockpit("mine", "status").out == "the plug-in ran\n"
    doctor = site.cockpit("doctor")
    assert (doctor.code, "the command status is defined by both the cockpit and other" in doctor.out) == (1, True)


def test_two_commands_of_one_plugin_cannot_share_a_name(site):
    site.install(HARNESS.format(name="mine", more={}), WITH_COMMANDS.format(names=["go", "go"]))
    used = site.cockpit("mine", "go")
    assert (used.code, "other has two commands named go" in used.err) == (2, True)


def test_an_item_under_another_harnesss_name_is_said_and_not_shown(site):
    site.install(HARNESS.format(name="mine", more={}), WITH_COMMANDS.format(names=[]))
    status = site.cockpit("status")
    assert "the key of retry names the harness notes, not mine" in status.out + status.err


def test_every_public_name_exists_and_is_in_the_manual():
    manual = (PROJECT / "docs/reference/plugins.md").read_text(encoding="utf-8")
    assert [name for name in api.__all__ if getattr(api, name) is None or f"`{name}`" not in manual] == []


def test_the_example_imports_the_public_module_alone():
    imports = [
        node
        for file in EXAMPLE.rglob("*.py")
        for node in ast.walk(ast.parse(file.read_text()))
        if isinstance(node, ast.ImportFrom) and node.module.startswith("harness_cockpit")
    ]
    assert {node.module for node in imports} == {"harness_cockpit.cockpit", "harness_cockpit.cockpit.api"}


def test_the_public_module_loads_only_what_is_asked_for():
    code = "import json, sys; from harness_cockpit.cockpit.api import Harness; print(json.dumps(list(sys.modules)))"
    loaded = set(json.loads(subprocess.check_output([sys.executable, "-c", code])))
    assert "harness_cockpit.cockpit.core.harness" in loaded
    assert not loaded & {"textual", "pydantic", "click", "git"}
