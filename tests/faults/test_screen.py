"""The drawn screen goes on through a fault, and says what it is."""

import shutil

import pytest

from harness_cockpit.cockpit.opening import open_backend
from support.freeharness import AT_THE_CAP, hand_off
from support.screen import cockpit

# Wide enough for a message that holds a temporary folder's path.
WIDE = (240, 40)


async def test_a_repository_that_is_deleted_is_said_to_be_gone_and_comes_back(repo, tmp_path, monkeypatch):
    hand_off(repo)
    monkeypatch.chdir(tmp_path)
    shutil.copytree(repo.root, tmp_path / "copy")
    async with cockpit(repo.root, size=WIDE) as lead:
        await lead.sees("all in scope")
        shutil.rmtree(repo.root)
        await lead.sees(f"{repo.root} is gone")
        await lead.no_longer_sees("all in scope")
        await lead.press("d")
        await lead.sees("No diff")
        (tmp_path / "copy").rename(repo.root)
        await lead.sees("all in scope")
        await lead.no_longer_sees("is gone")


async def test_a_repository_that_is_deleted_under_a_preview_is_not_made_again(repo, tmp_path, monkeypatch):
    hand_off(repo, then=AT_THE_CAP)
    monkeypatch.chdir(tmp_path)
    async with cockpit(repo.root, size=WIDE) as lead:
        await preview_a_ruling(lead)
        shutil.rmtree(repo.root)
        await lead.press("ctrl+s")
        await lead.sees("Nothing was written")
        await lead.press("escape", "escape")
        await lead.sees(f"{repo.root} is gone")
    assert not repo.root.exists()


async def test_without_git_a_claim_is_not_checked_and_there_is_no_diff(repo, tmp_path, monkeypatch):
    hand_off(repo)
    monkeypatch.setenv("PATH", str(tmp_path / "nothing"))
    async with cockpit(repo.root) as lead:
        await lead.sees("git is not installed: claims cannot be checked", "? cannot check")
        assert "✓" not in lead.text
        await lead.press("d")
        await lead.sees("No diff: ")
        assert lead.app.screen is lead.app.board_screen


def below_the_top_bar(lead):
    return "\n".join(lead.lines[2:])


def damage_the_store(repo):
    repo.status()
    path = open_backend().readers[0].workspace.store.path
    path.write_bytes(path.read_bytes()[:4096].ljust(path.stat().st_size, b"\xff"))


async def preview_a_ruling(lead):
    await lead.sees("C ruling")
    await lead.press("C")
    await lead.sees("Cost if wrong")
    await lead.press("d", "tab", "c", "tab", "t", "ctrl+s")
    await lead.sees("Preview ·")


@pytest.mark.parametrize(
    ("key", "said"),
    [("T", "No timeline"), ("@", "move it away"), ("u", "No undo"), ("z", "No snooze"), ("d", "made by 1.1")],
)
async def test_with_a_damaged_store_the_board_is_checked_and_each_key_answers(repo, key, said):
    hand_off(repo)
    damage_the_store(repo)
    async with cockpit(repo.root, size=WIDE) as lead:
        await lead.sees("move it away", "all in scope")
        await lead.press(key)
        await lead.until(lambda: said in below_the_top_bar(lead))


async def test_with_a_damaged_store_a_ruling_is_refused_with_the_cause(repo):
    hand_off(repo, then=AT_THE_CAP)
    damage_the_store(repo)
    before = repo.files()
    async with cockpit(repo.root, size=WIDE) as lead:
        await preview_a_ruling(lead)
        await lead.press("ctrl+s")
        await lead.until(lambda: "store.sqlite3" in below_the_top_bar(lead))
    assert repo.files() == before
