import subprocess
import sys

import pytest

from support.freeharness import brief, brief_path, hand_off
from support.repo import COCKPIT


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (["status", "nowhere"], "nowhere: no such folder"),
        (["status", "README.md"], "README.md: not a folder"),
        (["staus"], "neither a command nor a folder"),
        (["status", "--jsn"], "--jsn"),
        (["handoff", "missing.md"], "missing.md: no such file"),
        (["demo", "--into", "."], "new or empty folder"),
        ([], "needs a terminal"),
        (["--read-only", "."], "needs a terminal"),
    ],
)
def test_bad_input_is_one_line_and_exit_2(repo, arguments, said):
    result = repo.cockpit(*arguments)
    assert (result.code, result.out, result.err.count("\n")) == (2, "", 1)
    assert said in result.err


def test_check_fails_only_on_an_error_finding(repo):
    hand_off(repo)
    passing = repo.cockpit("status", "--check")
    assert (passing.code, passing.out.count("\n"), passing.out[:15]) == (0, 1, "checked 2 items")
    repo.write("db.py", "x\n")
    assert (repo.cockpit("status").code, repo.cockpit("status", "--check").code) == (0, 1)


def test_the_line_for_a_status_bar_from_any_folder_inside(repo, monkeypatch):
    hand_off(repo)
    monkeypatch.chdir(repo.root / "src")
    assert repo.cockpit("status", "--line").out == "1 needs you · 0 working\n"


def test_the_same_id_in_two_roots_is_two_items(repo, tmp_path):
    hand_off(repo)
    other = tmp_path / "other" / brief_path()
    other.parent.mkdir(parents=True)
    other.write_text(brief())
    items = repo.cockpit("status", repo.root, repo.root / "src", tmp_path / "other", "--json").json["items"]
    assert sorted(item["state"] for item in items if item["id"] == "checkout/1.1") == ["briefed", "handed-off"]


def test_a_title_cannot_drive_the_terminal(repo):
    hand_off(repo, title="a\x1b]0;owned\x07b")
    assert "a\ufffd]0;owned\ufffdb" in repo.cockpit("status").out


def test_commands_do_not_import_the_screen(repo):
    done = subprocess.run([sys.executable, "-X", "importtime", COCKPIT, "status"], capture_output=True, text=True)
    assert (done.returncode, "pydantic" in done.stderr, "textual" in done.stderr) == (0, True, False)
