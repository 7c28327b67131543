"""The watcher."""

import os
import shutil
import sys

import pytest

from harness_cockpit.cockpit.workspace import watcher as watching
from harness_cockpit.cockpit.workspace.watcher import Watcher
from support.repo import wait_for

pytestmark = pytest.mark.on_disk


class Follower:
    def __init__(self, watcher, *folders):
        self.watcher, self.folders, self.wakes = watcher, folders, 0
        watcher.follow(self.wake, folders)
        wait_for(lambda: self.wakes)
        watcher.changed_folders(self.wake)

    def wake(self):
        self.wakes += 1

    def next_change(self):
        found = []
        wait_for(lambda: found.append(self.watcher.changed_folders(self.wake)) or found[-1] != set())
        return found[-1]


@pytest.fixture
def watcher():
    watcher = Watcher(lambda: None)
    watcher.start()
    yield watcher
    watcher.stop()


@pytest.mark.parametrize(
    "change",
    [
        lambda file: file.write_text("more"),
        lambda file: file.unlink(),
        lambda file: file.rename(file.with_name("other.md")),
        lambda file: file.chmod(0o600),
        lambda file: file.with_name("folder").mkdir(),
    ],
)
def test_only_the_folder_in_which_something_happened_is_named(watcher, tmp_path, change):
    busy, quiet = tmp_path / "busy", tmp_path / "quiet"
    busy.mkdir(), quiet.mkdir(), (busy / "a.md").write_text("")
    follower = Follower(watcher, busy, quiet)
    change(busy / "a.md")
    assert follower.next_change() == {busy}


def test_a_folder_that_is_made_anew_is_watched_again(watcher, tmp_path):
    (folder := tmp_path / "journals").mkdir()
    follower = Follower(watcher, folder)
    shutil.rmtree(folder), folder.mkdir()
    wait_for(lambda: watcher.changed_folders(follower.wake) is None)
    (folder / "a.md").write_text("")
    assert follower.next_change() == {folder}


def test_a_folder_that_comes_back_with_those_above_it_is_watched_again(watcher, tmp_path):
    (folder := tmp_path / "a/b/journals").mkdir(parents=True)
    follower = Follower(watcher, tmp_path, folder)
    for change in (lambda: (tmp_path / "a").rename(tmp_path / "z"), lambda: (tmp_path / "z").rename(tmp_path / "a")):
        change()
        wait_for(lambda: watcher.changed_folders(follower.wake) is None)
    (folder / "a.md").write_text("")
    assert follower.next_change() == {folder}


def test_a_folder_that_comes_back_while_the_watch_is_being_set_up_is_watched(watcher, tmp_path, monkeypatch):
    (folder := tmp_path / "journals").mkdir()
    follower, source = Follower(watcher, folder), watching._batches

    def just_too_late(folders, until):
        folder.mkdir(exist_ok=True)
        return source(folders, until)

    monkeypatch.setattr(watching, "_batches", just_too_late)
    folder.rmdir()
    wait_for(lambda: watcher.changed_folders(follower.wake) is None)
    (folder / "a.md").write_text("")
    assert follower.next_change() == {folder}


def test_a_watcher_that_never_started_can_be_stopped():
    """Or a fault during start-up would be hidden by a second one during the clean-up."""
    watcher = Watcher(lambda: None)
    watcher.stop()
    assert watcher.trouble is None


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such a name")
def test_a_name_that_is_not_utf_8_still_wakes_the_follower(watcher, tmp_path):
    follower = Follower(watcher, tmp_path)
    (tmp_path / os.fsdecode(b"caf\xe9.md")).write_text("")
    assert follower.next_change() in (None, {tmp_path})
