"""A changed file past the size limit is a change like any other, and nothing reads it."""

import os
import shutil
import subprocess

import pytest

from harness_cockpit.cockpit.workspace.diffs import committed_sides
from harness_cockpit.cockpit.workspace.files import MOST_BYTES, TOO_LARGE
from harness_cockpit.cockpit.workspace.git import Git
from harness_cockpit.cockpit.workspace.tree import WorkingTree
from support.freeharness import dispatch, hand_off, report_path
from support.repo import COCKPIT, codes

# Sparse, so it takes no room. To read it would take far longer than the test is given.
HUGE = 2**40


@pytest.fixture(autouse=True)
def nothing_huge_is_left(repo):
    """Pytest keeps its folders, and a backup might not know that a file is sparse."""
    yield
    shutil.rmtree(repo.root)


def swell(repo, path, size=HUGE):
    file = repo.root / path
    file.parent.mkdir(parents=True, exist_ok=True)
    file.touch()
    os.truncate(file, size)
    return file


def cockpit(*arguments):
    return subprocess.run([COCKPIT, *arguments], capture_output=True, text=True, timeout=50).stdout


def changes(repo):
    return {change.path: change for change in WorkingTree(Git(repo.root)).changes_since(repo.head())}


def test_a_huge_review_file_is_not_read(repo):
    dispatch(repo)
    swell(repo, report_path())
    assert TOO_LARGE in cockpit("status", "--json")


@pytest.mark.parametrize(
    "how",
    [
        "status",
        "rm -q --cached data.py",
        "update-index --assume-unchanged data.py",
        "update-index --skip-worktree data.py",
    ],
)
def test_a_tracked_file_that_grew_huge_fails_the_guard_and_its_neighbours_keep_their_counts(repo, how):
    repo.write(".gitattributes", "* diff\n")
    repo.write("data.py", "small\n")
    repo.write("src/a.py", "old\n")
    repo.commit()
    hand_off(repo)
    repo.git(*how.split())
    swell(repo, "data.py")
    assert "out of scope: data.py" in cockpit("status", "--json")
    assert TOO_LARGE in cockpit("diff", "checkout/1.1")
    found = changes(repo)
    assert (found["data.py"].stat, found["src/a.py"].stat) == ("too large", "+1 -1")


def test_a_huge_file_in_a_repository_inside_this_one_is_not_read(repo):
    hand_off(repo)
    repo.git("init", "-q", "inner")
    swell(repo, "inner/dump")
    assert "out of scope: inner" in cockpit("status", "--json")


def test_a_write_to_a_large_file_moves_its_digest_and_a_look_does_not(repo):
    file = swell(repo, "dump", MOST_BYTES + 1)
    os.utime(file, (1, 1))
    before = changes(repo)["dump"]
    assert before.too_large and changes(repo)["dump"] == before
    with file.open("r+b") as stream:
        stream.write(b"x")
    assert changes(repo)["dump"].digest != before.digest


def test_a_file_at_the_limit_is_read_so_a_touch_does_not_change_it(repo):
    file = swell(repo, "dump", MOST_BYTES)
    before = changes(repo)["dump"]
    os.utime(file, (1, 1))
    assert not before.too_large and changes(repo)["dump"] == before


def test_a_large_committed_file_is_no_change_until_it_goes_and_is_not_fetched_for_the_diff(repo):
    file = swell(repo, "dump", MOST_BYTES + 1)
    os.utime(file, (1, 1))
    repo.commit()
    hand_off(repo)
    assert codes(repo.item("checkout/1.1"), "error") == []
    file.write_text("small\n")
    assert changes(repo)["dump"].stat == "too large"
    sides = committed_sides(Git(repo.root), "HEAD", ["dump", "gone", "README.md"])
    assert {path: side[:2] for path, side in sides.items()} == {
        "dump": (None, TOO_LARGE),
        "README.md": ("# shop\n", ""),
    }
