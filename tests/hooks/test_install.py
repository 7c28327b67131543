import json
import os
import subprocess
from pathlib import Path

import pytest

OWN = {"model": "opus", "hooks": {"Stop": [{"hooks": [{"type": "command", "command": "say done"}]}]}}


@pytest.fixture(params=["claude", "codex"])
def place(request, repo):
    folder, name = ("CLAUDE_CONFIG_DIR", "settings.json") if request.param == "claude" else ("CODEX_HOME", "hooks.json")
    file = Path(os.environ[folder], name)
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(json.dumps(OWN, indent=2) + "\n")
    return request.param, file


def test_install_is_previewed_repeatable_and_leaves_the_rest(repo, place):
    agent, file = place
    before = file.read_text()
    assert f"hook {agent}" in repo.cockpit("hooks", "install", "--agent", agent, "--dry-run").out
    assert file.read_text() == before
    assert ("/hooks in Codex" in repo.cockpit("hooks", "install", "--agent", agent).out) == (agent == "codex")
    once = file.read_text()
    assert "already installed" in repo.cockpit("hooks", "install", "--agent", agent).out
    assert file.read_text() == once
    assert json.loads(once)["hooks"]["Stop"][0] == OWN["hooks"]["Stop"][0]
    repo.cockpit("hooks", "remove", "--agent", agent)
    assert file.read_text() == before


def test_undo_takes_an_install_back(repo, place):
    agent, file = place
    repo.cockpit("hooks", "install", "--agent", agent)
    assert repo.cockpit("undo").code == 0
    assert json.loads(file.read_text()) == OWN


def test_the_installed_command_runs_and_status_says_when(repo, place):
    agent, file = place
    repo.cockpit("hooks", "install", "--agent", agent)
    assert "never fired" in repo.cockpit("hooks", "status", "--agent", agent).out
    command = json.loads(file.read_text())["hooks"]["PostToolUse"][-1]["hooks"][0]["command"]
    subprocess.run(["sh", "-c", command], input=b'{"hook_event_name": "PostToolUse", "session_id": "s"}', check=True)
    assert "last fired" in repo.cockpit("hooks", "status", "--agent", agent).out
    assert "PostToolUse" in repo.cockpit("doctor").out


@pytest.mark.parametrize("text", ['{"hooks": ', "[]", '{"hooks": []}'])
def test_settings_that_cannot_be_read_are_named_and_left(repo, place, text):
    agent, file = place
    file.write_text(text)
    result = repo.cockpit("hooks", "install", "--agent", agent)
    assert (result.code, file.name in result.err, file.read_text()) == (2, True, text)


def test_a_project_gets_its_own_file(repo):
    repo.cockpit("hooks", "install", "--agent", "claude", "--scope", "project")
    assert "Stop" in json.loads(repo.read(".claude/settings.json"))["hooks"]
