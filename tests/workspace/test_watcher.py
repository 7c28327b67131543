"""The watcher, on each source of events that this system has."""

import os
import shutil
import sys
from pathlib import Path

import pytest

from harness_cockpit.cockpit.workspace import folder_events
from harness_cockpit.cockpit.workspace.watcher import Watcher
from support.repo import wait_for

SOURCES = [folder_events.from_watchfiles, *[folder_events.from_inotify] * (sys.platform == "linux")]


class Follower:
    def __init__(self, watcher, *folders):
        self.watcher, self.folders, self.wakes = watcher, folders, 0
        watcher.follow(self.wake, folders)
        wait_for(lambda: self.wakes)
        watcher.stirred(self.wake)

    def wake(self):
        self.wakes += 1

    def next_stir(self):
        found = []
        wait_for(lambda: found.append(self.watcher.stirred(self.wake)) or found[-1] != set())
        return found[-1]


@pytest.fixture(params=SOURCES)
def watcher(request, monkeypatch):
    monkeypatch.setattr(folder_events, "batches", request.param)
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
    assert follower.next_stir() == {busy}


def test_a_folder_that_is_made_anew_is_watched_again(watcher, tmp_path):
    (folder := tmp_path / "journals").mkdir()
    follower = Follower(watcher, folder)
    shutil.rmtree(folder), folder.mkdir()
    wait_for(lambda: watcher.stirred(follower.wake) is None)
    (folder / "a.md").write_text("")
    assert follower.next_stir() == {folder}


def test_a_folder_that_comes_back_with_those_above_it_is_watched_again(watcher, tmp_path):
    (folder := tmp_path / "a/b/journals").mkdir(parents=True)
    follower = Follower(watcher, tmp_path, folder)
    for change in (lambda: (tmp_path / "a").rename(tmp_path / "z"), lambda: (tmp_path / "z").rename(tmp_path / "a")):
        change()
        wait_for(lambda: watcher.stirred(follower.wake) is None)
    (folder / "a.md").write_text("")
    assert follower.next_stir() == {folder}


def test_a_folder_that_comes_back_while_the_watch_is_being_set_up_is_watched(watcher, tmp_path, monkeypatch):
    (folder := tmp_path / "journals").mkdir()
    follower, source = Follower(watcher, folder), folder_events.batches

    def just_too_late(folders, until):
        folder.mkdir(exist_ok=True)
        return source(folders, until)

    monkeypatch.setattr(folder_events, "batches", just_too_late)
    folder.rmdir()
    wait_for(lambda: watcher.stirred(follower.wake) is None)
    (folder / "a.md").write_text("")
    assert follower.next_stir() == {folder}


def test_a_watcher_that_never_started_can_be_stopped():
    """Or a fault during start-up would be hidden by a second one during the clean-up."""
    watcher = Watcher(lambda: None)
    watcher.stop()
    assert watcher.trouble is None


@pytest.mark.skipif(sys.platform != "linux", reason="needs inotify")
def test_a_name_that_is_not_utf_8_is_an_event_like_any_other(tmp_path):
    batches = folder_events.from_inotify([tmp_path], folder_events.Interruption())
    assert next(batches) == set()
    (odd := tmp_path / os.fsdecode(b"caf\xe9.md")).write_text("")
    assert next(batches) == {odd}
    batches.close()


@pytest.mark.skipif(sys.platform != "linux", reason="needs inotify")
def test_when_the_system_drops_events_every_folder_is_named(tmp_path):
    room = int(Path("/proc/sys/fs/inotify/max_queued_events").read_text())
    if room > 100_000:
        pytest.skip("the queue is too long to fill")
    (quiet := tmp_path / "quiet").mkdir()
    files = [tmp_path / "a", tmp_path / "b"]
    batches = folder_events.from_inotify([tmp_path, quiet], folder_events.Interruption())
    next(batches)
    for number in range(room + 2):  # by turns, since like events in a row count as one
        files[number % 2].touch()
    assert quiet in next(batches)
    batches.close()
