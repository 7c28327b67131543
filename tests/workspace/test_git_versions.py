"""Every supported git obeys the safety settings, and an older one is refused.

`TEST_GITS` may name folders, joined by colons, that each hold another build of git. Each is then tried too.
"""

import os
import shutil

import pytest

from harness_cockpit.cockpit.workspace.git import commit_only, run_git
from support.freeharness import hand_off
from support.repo import codes

BUILDS = ["", *filter(None, os.environ.get("TEST_GITS", "").split(":"))]


@pytest.fixture
def git_from(tmp_path, monkeypatch):
    """Puts first on the PATH a git that gives this version and, as those before 2.31 do, ignores GIT_CONFIG_COUNT."""

    def put(version):
        program = tmp_path / "bin/git"
        program.parent.mkdir()
        answer = f'[ "$1" = version ] && exec echo "git version {version}"'
        program.write_text(f'#!/bin/sh\n{answer}\nunset GIT_CONFIG_COUNT\nexec {shutil.which("git")} "$@"\n')
        program.chmod(0o755)
        monkeypatch.setenv("PATH", f"{program.parent}:{os.environ['PATH']}")

    return put


@pytest.fixture
def ran(repo, tmp_path):
    """A task, in a repository whose configuration names commands that make this file."""
    repo.write(".gitattributes", "* filter=x\n")
    repo.commit()
    hand_off(repo)
    os.utime(repo.root / "README.md", (1, 1))
    for key in ("core.fsmonitor", "filter.x.clean"):
        repo.git("config", key, f"touch {tmp_path}/ran; false")
    return tmp_path / "ran"


def git_check(repo):
    result = repo.cockpit("doctor", "--json")
    [check] = [check for check in result.json["checks"] if check["topic"] == "git"]
    return result.code, check["health"], check["text"]


@pytest.mark.parametrize("folder", BUILDS)
def test_no_build_runs_the_fsmonitor_or_a_program_called_false(repo, ran, tmp_path, monkeypatch, folder):
    (false := tmp_path / "false").write_text(f"#!/bin/sh\ntouch {ran}\n")
    false.chmod(0o755)
    monkeypatch.setenv("PATH", ":".join(filter(None, (str(tmp_path), folder, os.environ["PATH"]))))
    assert repo.item("checkout/1.1")["detail"]["guard"] == "passed"
    assert not ran.exists()
    repo.git("status")
    assert ran.exists(), "plain git runs it"


def test_the_oldest_git_obeys_the_settings_when_it_reads_and_when_it_commits(repo, ran, git_from):
    git_from("2.30.0 (Apple Git-130)")
    assert repo.item("checkout/1.1")["detail"]["guard"] == "passed"
    assert git_check(repo)[:2] == (0, "ok")
    repo.write(".git/info/attributes", "a -filter\n")
    commit_only([repo.write("a", "1")], "ours")
    assert not ran.exists()


def test_an_older_git_is_refused_on_the_board_and_by_the_doctor(repo, ran, git_from):
    git_from("2.29.2")
    refusal = "git 2.29.2 is too old (the cockpit needs 2.30 or newer)"
    assert repo.status()["roots"][0]["cannot_check"][0] == f"{refusal}: claims cannot be checked"
    item = repo.item("checkout/1.1")
    assert (codes(item), item["detail"]["guard"]) == (["cannot-check"], None)
    assert git_check(repo) == (1, "problem", f"{refusal}, so no claim can be checked")
    assert not ran.exists()


@pytest.mark.parametrize("old", [False, True])
def test_a_filter_whose_name_no_option_can_spell_is_switched_off_or_git_is_not_asked(repo, ran, git_from, old):
    repo.write(".git/info/attributes", "* filter=a=b\n")
    repo.git("config", "filter.a=b.clean", f"touch {ran}")
    if old:
        git_from("2.30.2")
    assert repo.item("checkout/1.1")["detail"]["guard"] == (None if old else "passed")
    assert not ran.exists()


def test_the_oldest_git_can_be_kept_from_the_users_settings(repo, empty_home, git_from):
    (empty_home / ".gitconfig").write_text("[commit]\ngpgSign = true\n")
    git_from("2.30.2")
    assert "gpgsign" in run_git(repo.root, "config", "--list")
    assert "gpgsign" not in run_git(repo.root, "config", "--list", environment={"GIT_CONFIG_GLOBAL": os.devnull})
