"""Reading nothing must not sound like "all clear"."""

import pytest

from support.freeharness import hand_off
from support.screen import cockpit
from support.sessions import Claude

BMAD = "_bmad-output holds BMAD's files, which the cockpit cannot read"


@pytest.mark.parametrize("options", [(), ("--line",), ("--check",)])
def test_status_says_that_it_found_nothing(repo, options):
    ran = repo.cockpit("status", *options)
    assert ran.code == 0
    assert "no agent's work found" in ran.out
    assert "0 need you" not in ran.out
    assert "no error findings" not in ran.out
    hand_off(repo)
    assert "no agent's work found" not in repo.cockpit("status", *options).out


def test_status_says_where_it_looked_and_what_to_do(repo):
    out = repo.cockpit("status").out
    assert "openspec/changes/" in out
    assert "cockpit demo" in out


def test_the_doctor_says_that_it_read_nothing(repo):
    assert repo.cockpit("doctor").out.splitlines()[-1].startswith("Nothing was read")
    hand_off(repo)
    assert repo.cockpit("doctor").out.splitlines()[-1] == "No problems."


def test_a_format_that_cannot_be_read_is_named_also_beside_other_work(repo):
    hand_off(repo)
    assert repo.status()["roots"][0]["unread"] == []
    repo.write("_bmad-output/implementation-artifacts/sprint-status.yaml", "development_status: {}\n")
    assert BMAD in repo.cockpit("status").out
    assert BMAD in repo.cockpit("doctor").out


def test_a_known_folder_with_nothing_in_it_is_named(repo):
    repo.write(".oat/config.json", "{}")
    assert ".oat is here, with no work in it" in repo.cockpit("status").out


def test_archived_work_alone_is_not_called_nothing(repo):
    repo.write("openspec/changes/archive/2026-01-01-old/tasks.md", "- [x] 1.1 Done\n")
    assert repo.cockpit("status", "--line").out == "only archived work, 1 item\n"


@pytest.mark.parametrize("size", [(140, 40), (80, 24)])
async def test_the_empty_board_names_a_format_as_it_appears(repo, size):
    async with cockpit(repo.root, size=size) as lead:
        await lead.sees("No sessions or journals", "OpenSpec changes", "Press D")
        repo.write("_bmad-output/prd.md", "# Plan\n")
        await lead.sees(BMAD, "No sessions or journals", "Press D")


def test_work_that_is_all_in_worktrees_is_not_called_nothing(repo, tmp_path):
    repo.git("worktree", "add", "-q", "-b", "side", str(tmp_path / "tree"))
    Claude(tmp_path / "tree").edit("a.py", "", "A = 1\n")
    assert repo.cockpit("status").out.splitlines()[0].endswith("in its worktrees, 0 need you · 1 working")
