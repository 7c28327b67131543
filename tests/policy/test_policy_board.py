"""The policy on the board, and in another harness's review."""

import subprocess
import sys

from harness_cockpit.cockpit.core.plugins import harnesses
from harness_cockpit.cockpit.demo.player import build_demo
from harness_cockpit.cockpit.harnesses.policy.reading import read_journals
from harness_cockpit.cockpit.workspace.files import Files
from harness_cockpit.models.activity import Activity, Command
from harness_cockpit.models.burn import AgentLedger, Dispatch
from harness_cockpit.models.policy.items import policy_items
from support.freeharness import hand_off
from support.policy import JPA, MODULES, REGISTRY, add_agents, adopt, record, registry_text
from support.repo import Repo, codes
from support.screen import cockpit

FILE = "src/core/A.java"


def task_with_a_forbidden_import(repo):
    adopt(repo, [{**each, "test": f"echo tested-$((6*7))-{each['id']}"} for each in MODULES])
    hand_off(repo, files=(FILE,))
    repo.write(FILE, f"package a;\nimport {JPA};\n")


def test_stale_evidence_queues_until_a_commit_takes_its_work_in(repo):
    def standing():
        item = repo.item("T-1/gradle-runner")
        return item["state"], bool(item["needs_you"])

    adopt(repo)
    repo.write(FILE, "one")
    record(repo)
    assert standing() == ("ready", False)
    repo.write(FILE, "two")
    assert standing() == ("stale", True)
    repo.git("commit", "--allow-empty", "-m", "something else")
    assert standing() == ("stale", True)
    repo.commit()
    repo.write(FILE, "the next task")
    assert standing() == ("stale", False)


def test_a_fix_after_a_verdict_of_not_ready_needs_nobody(repo):
    adopt(repo)
    repo.write(FILE, "one")
    record(repo, verdict="not-ready")
    repo.write(FILE, "two")
    item = repo.item("T-1/gradle-runner")
    assert (item["state"], item["needs_you"], codes(item, "info")) == ("stale", None, ["evidence-stale"])


def test_a_claimed_run_of_an_unregistered_project_warns(repo):
    adopt(repo)
    record(repo)
    assert codes(repo.item("T-1/gradle-runner"), "warning") == []
    record(repo, commands=[{"command": "./gradlew :adapter-web:test", "exit": 0}])
    assert codes(repo.item("T-1/gradle-runner"), "warning") == ["unknown-project"]


def test_a_record_is_validated_again_and_a_broken_chain_queues(repo):
    adopt(repo)
    for name in ("spec-reviewer", "architecture-reviewer", "quality-reviewer"):
        record(repo, name)
    path = ".harness/evidence/T-1/spec-reviewer.json"
    repo.write(path, repo.read(path).replace('"met": 2', '"met": 1'))
    assert repo.item("T-1/spec-reviewer")["state"] == "unreadable"
    assert "upstream spec-reviewer" in repo.item("T-1/quality-reviewer")["needs_you"]


def test_a_lone_registry_makes_a_root_without_git_and_a_bad_one_is_one_row(tmp_path, capsys):
    folder = Repo(tmp_path, capsys)
    folder.write(REGISTRY, "modules:\n- id: a\n  path: a\n  role: boss\n")
    [item] = folder.cockpit("status", tmp_path / ".harness/project", "--json").json["items"]
    [finding] = item["findings"]
    assert (item["state"], finding["path"], finding["line"]) == ("unreadable", REGISTRY, 4)


def test_evidence_is_bookkeeping_and_the_registry_is_not(repo):
    task_with_a_forbidden_import(repo)
    record(repo)
    assert codes(repo.item("checkout/1.1"), "error") == []
    repo.write(REGISTRY, registry_text())
    assert {each["path"] for each in repo.item("checkout/1.1")["findings"] if each["severity"] == "error"} == {REGISTRY}
    assert "! risk high" in repo.cockpit("diff", "checkout/1.1").out
    repo.write(REGISTRY, "{")
    assert "! policy cannot check" in repo.cockpit("diff", "checkout/1.1").out


def test_a_worktree_that_only_inherits_the_policy_adds_no_row(repo, tmp_path):
    add_agents(repo)
    adopt(repo)
    repo.git("worktree", "add", "-q", str(tmp_path / "other"))
    repo.write(REGISTRY, registry_text(MODULES[:3]))
    assert {item["root"] for item in repo.status()["items"]} == {str(repo.root)}


def test_a_tasks_diff_and_module_tests_as_commands(repo):
    task_with_a_forbidden_import(repo)
    out = repo.cockpit("diff", "checkout/1.1").out
    for part in (
        "module core",
        f"! {FILE}:2: the domain role of core forbids",
        "! risk medium",
        "! profile review-standard",
        "behavior",
    ):
        assert part in out
    plain = repo.cockpit("verify", "checkout/1.1", "--yes").err
    assert "--module-tests would also run" in plain and "tested-42" not in plain
    assert "tested-42-core" in repo.cockpit("verify", "checkout/1.1", "--yes", "--module-tests").err


async def test_a_tasks_diff_and_module_tests_on_the_screen(repo):
    task_with_a_forbidden_import(repo)
    async with cockpit(repo.root) as lead:
        await lead.go_to("checkout/1.1")
        await lead.sees("all in scope")
        await lead.press("d")
        await lead.sees("in core", "risk medium", "review-standard", "the domain role of core forbids")
        at = next(number for number, line in enumerate(lead.lines) if "the domain role of core forbids" in line)
        assert f"import {JPA};" in lead.lines[at - 1]
        await lead.press("escape", "t")
        await lead.sees("tests of their own")
        await lead.press("ctrl+t", "ctrl+s")
        await lead.sees("tested-42-core")


async def test_the_chain_shows_an_edit_makes_it_stale_and_w_renders(repo):
    add_agents(repo)
    adopt(repo)
    for name in ("spec-reviewer", "architecture-reviewer", "quality-reviewer"):
        record(repo, name)
    async with cockpit(repo.root) as lead:
        await lead.go_to("T-1/quality-reviewer")
        await lead.sees("the code is still this", "spec-reviewer was ready")
        repo.append("src/adapter/out/store/jpa/Own.java", "// more\n")
        await lead.sees("it is now")
        await lead.go_to("agent-files")
        await lead.press("W")
        await lead.sees("Render agent files", "create")
        await lead.confirm()
        await lead.sees("17 of 17")
    assert repo.cockpit("policy", "render", "--check").code == 0


def test_nothing_of_the_policy_is_imported_without_a_registry(repo):
    script = """
import asyncio, sys
from harness_cockpit.cockpit.app import CockpitApp
from harness_cockpit.cockpit.commands.main import run
from harness_cockpit.cockpit.opening import open_backend
async def start():
    async with CockpitApp(open_backend()).run_test() as pilot:
        await pilot.pause()
run(["status"])
asyncio.run(start())
print([name for name in sys.modules if name.startswith("harness_cockpit") and "policy" in name])
"""
    hand_off(repo)
    repo.write(".harness/evidence/T/a.json", "{}")
    out = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout
    assert out.splitlines()[-1] == "['harness_cockpit.cockpit.harnesses.policy']"


def test_an_agent_that_committed_is_a_warning_and_does_not_queue(repo):
    adopt(repo)
    worker = Dispatch(id="w1", last_active=5, activity=Activity(commands=(Command(text="git commit -m x"),)))
    [item] = policy_items(read_journals(Files(repo.root)), None, "", AgentLedger(dispatches=(worker,)), 9)
    assert ([(each.code, each.severity) for each in item.findings], item.need) == ([("human-only", "warning")], None)


def test_the_demo_queues_one_row_and_rendering_disturbs_no_task(tmp_path, capsys, monkeypatch):
    def queue():
        return {item["id"]: item["needs_you"] for item in demo.status()["items"] if item["needs_you"]}

    demo = Repo(build_demo(tmp_path / "shop", harnesses()).stage.root, capsys)
    monkeypatch.chdir(demo.root)
    before = queue()
    assert before.pop("agent-files") == "3 agent files drifted: stale"
    assert demo.cockpit("policy", "render").code == 0
    [forbidden] = (each for each in demo.cockpit("policy", "check").out.splitlines() if each.startswith("FAIL"))
    assert forbidden.removeprefix("FAIL sibling-import ") in demo.cockpit("diff", "search-v2", "--range", "p03").out
    assert queue() == before
