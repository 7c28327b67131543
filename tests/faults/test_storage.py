"""A disk that is full or read-only, a store that is damaged or held, and a repository that goes."""

import ctypes
import json
import os
import resource
import shutil
import sqlite3
import subprocess
import sys
import threading
from contextlib import closing

import pytest

from harness_cockpit.cockpit.core.live.board import LiveBoard
from harness_cockpit.cockpit.opening import open_backend
from harness_cockpit.cockpit.workspace import store
from harness_cockpit.models.board import Key
from harness_cockpit.models.edits import Edit, Plan
from harness_cockpit.models.errors import Refused
from support.freeharness import AT_THE_CAP, SDD, TASKS, hand_off
from support.repo import COCKPIT, Result, wait_for

RULE = ("rule", "1.1", "--finding", "f", "--cost", "c", "--outcome", "scope", "--decision", "d")


def in_child(restrict, *arguments):
    done = subprocess.run([COCKPIT, *arguments], preexec_fn=restrict, capture_output=True, text=True, timeout=60)
    assert "Traceback" not in done.stderr and "the cockpit failed" not in done.stdout
    return Result(done.returncode, done.stdout, done.stderr)


def room_for(size):
    return lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))


def bound_by_file_modes():
    """Root gives up the capability that lets it write anywhere."""
    drop_capability, override_modes = 24, 1
    if os.getuid() == 0 and ctypes.CDLL(None).prctl(drop_capability, override_modes, 0, 0, 0):
        raise PermissionError


def own_store():
    return open_backend().readers[0].workspace.store


def test_with_no_room_at_all_every_harness_is_still_on_the_board(demo, monkeypatch):
    monkeypatch.setenv("CLAUDE_CONFIG_DIR", str(demo.root / ".demo/claude"))
    full = in_child(room_for(0), "status", "--json").json
    assert "store.sqlite3" in full["roots"][0]["cannot_check"][0]
    assert {item["id"] for item in full["items"]} == {item["id"] for item in demo.status()["items"]}
    assert "scratch file" in in_child(room_for(0), "diff", "checkout/1.3").err


def test_a_full_store_refuses_the_action_and_keeps_what_it_had(repo):
    hand_off(repo, then=AT_THE_CAP + os.urandom(20_000).hex())
    repo.cockpit("comment", "1.1", "src/a.py:1", "--text", "kept")
    repo.status()
    before, path = repo.files(), own_store().path
    stored, result = path.read_bytes(), in_child(room_for(path.stat().st_size), *RULE)
    assert (result.code, str(path) in result.err, repo.files(), own_store().log()) == (2, True, before, [])
    assert (path.read_bytes(), repo.cockpit(*RULE).code) == (stored, 0)


def test_a_replacement_that_runs_out_of_room_leaves_the_file_and_no_copy(repo):
    hand_off(repo, then=AT_THE_CAP)
    repo.append(TASKS, "\n" + "filler\n" * 100_000)
    repo.cockpit(*RULE)
    before, result = repo.files(), in_child(room_for(400_000), "close", "1.1")
    assert (result.code, "file too large" in result.err, repo.files()) == (1, True, before)
    assert [entry.outcome for entry in own_store().log()] == ["done", "failed"]


def test_a_new_file_that_runs_out_of_room_leaves_no_folder(repo):
    backend, edit = open_backend(), Edit(path="new/deep/file", before=None, after=b"x" * 500_000)
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (400_000, limits[1]))
    try:
        with pytest.raises(Refused, match="file too large"):
            backend.carry_out(Key(str(repo.root), "h", "k", "i"), "test", Plan(summary="s", edits=(edit,)))
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert not (repo.root / "new").exists()


@pytest.mark.skipif(os.getuid() == 0 and sys.platform != "linux", reason="root writes anywhere")
def test_a_read_only_repository_is_checked_in_full_and_refuses_each_write(repo):
    hand_off(repo, then=AT_THE_CAP)
    repo.append(TASKS, "- [ ] 1.2 More work\n")
    before = repo.files()
    subprocess.run(["chmod", "-R", "a-w", repo.root], check=True)
    items = in_child(bound_by_file_modes, "status", "--json").json["items"]
    assert [item["detail"]["guard"] for item in items if item["id"] == "checkout/1.1"] == ["passed"]
    for action in (RULE, ("draft-brief", "checkout", "--task", "1.2")):
        result = in_child(bound_by_file_modes, *action, "--json")
        assert (result.json["reason"], SDD in result.err, repo.files()) == ("write-failed", True, before)
    subprocess.run(["chmod", "-R", "u+w", repo.root], check=True)


@pytest.mark.parametrize("kept", [100, 4096, 8192])
def test_a_store_that_is_damaged_further_in_is_left_alone_and_says_what_to_do(repo, kept):
    hand_off(repo, then=AT_THE_CAP)
    repo.status()
    path = own_store().path
    damaged = path.read_bytes()[:kept].ljust(path.stat().st_size, b"\xff")
    path.write_bytes(damaged)
    assert "move it away" in repo.status()["roots"][0]["cannot_check"][0]
    assert [repo.cockpit(*command).code for command in (RULE, ["log"], ["undo"])] == [2, 2, 2]
    assert path.read_bytes() == damaged
    path.rename(path.with_suffix(".damaged"))
    assert repo.cockpit(*RULE).code == 0


@pytest.mark.parametrize("lock", ["IMMEDIATE", "EXCLUSIVE"])
def test_a_locked_store_is_waited_for_once_by_a_board_and_always_by_an_action(repo, monkeypatch, lock):
    own_store().log()
    hand_off(repo, then=AT_THE_CAP)
    monkeypatch.setattr(store, "_BOARD_WAIT", 0.05)
    vain_waits, connect = [], sqlite3.connect

    class Counting(sqlite3.Connection):
        def execute(self, *statement):
            try:
                return super().execute(*statement)
            except sqlite3.OperationalError:
                vain_waits.append(super().execute("PRAGMA busy_timeout").fetchone()[0])
                raise

    with closing(connect(own_store().path, isolation_level=None, check_same_thread=False)) as holder:
        holder.execute(f"BEGIN {lock}")
        monkeypatch.setattr(sqlite3, "connect", lambda *given, **named: connect(*given, **named, factory=Counting))
        assert repo.item("checkout/1.1")["detail"]["guard"] == "passed"
        assert (len(vain_waits) > 2, sum(vain_waits)) == (True, 50)

        def is_logging():
            frame = sys._current_frames()[threading.main_thread().ident]
            while frame and frame.f_code is not store.Store.start.__code__:
                frame = frame.f_back
            return frame

        release = threading.Thread(target=lambda: wait_for(is_logging) and holder.execute("ROLLBACK"))
        release.start()
        assert repo.cockpit(*RULE).code == 0
        release.join()


def test_a_repository_that_is_deleted_while_open_is_said_to_be_gone_and_may_come_back(repo, tmp_path, monkeypatch):
    hand_off(repo)
    monkeypatch.chdir(tmp_path)
    shutil.copytree(repo.root, tmp_path / "copy")
    backend, boards = open_backend([repo.root]), []
    live = LiveBoard(backend, boards.append)
    live.start()
    try:
        key = wait_for(lambda: boards and boards[-1].repositories[0].settled and boards[-1].queue)[0].key
        shutil.rmtree(repo.root)
        wait_for(lambda: not boards[-1].items and f"{repo.root} is gone" in boards[-1].repositories[0].limits)
        with pytest.raises(Refused, match="is gone"):
            backend.carry_out(key, "test", Plan(summary="s", edits=(Edit.creating(f"{SDD}/new", "x"),)))
        assert not repo.root.exists()
        (tmp_path / "copy").rename(repo.root)
        wait_for(lambda: boards[-1].queue and "gone" not in str(boards[-1].repositories[0].limits))
    finally:
        live.stop()


def test_watch_outlives_the_folder_that_it_was_started_in(repo):
    hand_off(repo)
    with subprocess.Popen([COCKPIT, "watch", "--json"], stdout=subprocess.PIPE, text=True) as watch:
        limit = threading.Timer(30, watch.kill)
        limit.start()
        try:
            events = map(json.loads, watch.stdout)
            next(event for event in events if event["event"] == "watching")
            shutil.rmtree(repo.root)
            assert next(events)["id"].startswith("checkout") and watch.poll() is None
        finally:
            limit.cancel()
            watch.kill()
