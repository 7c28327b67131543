import os
import time

import pytest

from harness_cockpit.cockpit.workspace.git import Git
from harness_cockpit.cockpit.workspace.last_touched import last_touched
from harness_cockpit.models.idle import idle_days

LONG_AGO = 1_600_000_000


@pytest.fixture
def old(repo, monkeypatch):
    for path in ("work/a/tasks.md", "work/ab/tasks.md"):
        repo.write(path, "- [ ] one\n")
    repo.write(".gitignore", "private/\n")
    with monkeypatch.context() as patch:
        patch.setenv("GIT_COMMITTER_DATE", f"{LONG_AGO} +0000")
        repo.commit()
    return repo


def test_the_last_commit_counts_and_not_the_time_of_the_checkout(old):
    old.write("work/ab/tasks.md", "- [x] one\n")
    old.commit()
    os.utime(old.root / "work/a/tasks.md", (1, time.time() + 5))
    found = last_touched(Git(old.root), ["work/a", "work/a/tasks.md", "work/ab", "missing", "/outside", "../outside"])
    assert found.pop("work/ab") > LONG_AGO
    assert found == {"work/a": LONG_AGO, "work/a/tasks.md": LONG_AGO}


@pytest.mark.parametrize("path", ["work/a/tasks.md", "work/a/new.md", "work/a/private/notes.md"])
def test_a_change_that_is_not_committed_counts_by_the_time_of_its_file(old, path):
    os.utime(old.write(path, "- [x] one\n"), (1, LONG_AGO + 60))
    assert last_touched(Git(old.root), ["work/a", "work/ab"]) == {"work/a": LONG_AGO + 60, "work/ab": LONG_AGO}


def test_paths_are_relative_to_a_root_below_the_top(old):
    assert last_touched(Git(old.root / "work"), ["a"]) == {"a": LONG_AGO}


@pytest.mark.parametrize(("touched", "days"), [(None, None), (86400 * 6 + 1, None), (86400 * 6, 14), (0, 20)])
def test_work_is_idle_after_fourteen_days(touched, days):
    assert idle_days(touched, 86400 * 20) == days
