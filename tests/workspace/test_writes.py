import fcntl
import os
import resource
import signal
import sqlite3
import subprocess
import sys
import threading
from contextlib import closing

import pytest

from harness_cockpit.cockpit.opening import open_backend
from harness_cockpit.cockpit.workspace.writes import Conflict
from harness_cockpit.models.board import Key
from harness_cockpit.models.edits import Edit, Plan
from harness_cockpit.models.errors import Refused
from support.freeharness import AT_THE_CAP, SDD, hand_off, report_path
from support.repo import COCKPIT, codes, wait_for

pytestmark = pytest.mark.on_disk

RULE = ("rule", "1.1", "--finding", "f", "--cost", "c", "--outcome", "scope", "--decision")


def carry_out(repo, *edits, read_only=False):
    backend = open_backend([repo.root], read_only=read_only)
    backend.carry_out(
        Key(str(repo.root), "freeharness", "task", "checkout/1.1"), "test", Plan(summary="s", edits=edits)
    )


def outcomes(repo):
    return [entry.outcome for entry in open_backend([repo.root]).readers[0].workspace.store.log()]


def edit(path, before, after):
    return Edit(path=path, before=before, after=after)


def test_a_write_lands_only_on_the_bytes_that_were_planned_on(repo):
    repo.write("a", "theirs\n")
    with pytest.raises(Conflict) as raised:
        carry_out(repo, edit("new", None, b"x"), edit("a", b"planned on\n", b"ours\n"))
    assert (raised.value.change.after, repo.read("a"), (repo.root / "new").exists()) == (b"theirs\n", "theirs\n", False)


def test_a_replaced_file_keeps_its_mode_and_a_link_stays_a_link(repo):
    repo.write("real", "old\n").chmod(0o664)
    (repo.root / "link").symlink_to("real")
    carry_out(repo, edit("link", b"old\n", b"new\n"))
    assert ((repo.root / "link").is_symlink(), repo.read("real"), outcomes(repo)) == (True, "new\n", ["done"])
    assert (repo.root / "real").stat().st_mode & 0o777 == 0o664


@pytest.mark.parametrize("path", ["out/file", "../file", ".git/hooks/pre-commit"])
def test_nothing_is_written_outside_the_repository_or_into_git(repo, path):
    (repo.root / "out").symlink_to(repo.root.parent)
    with pytest.raises(Refused, match="leads"):
        carry_out(repo, edit(path, None, b"x"))
    assert not (repo.root / path).exists()


def test_an_agents_open_descriptor_loses_nothing(repo):
    with repo.write("a", "one\n").open("a") as agent:
        carry_out(repo, edit("a", b"one\n", b"one\nours\n"))
        agent.write("theirs\n")
    assert repo.read("a") == "one\nours\ntheirs\n"


def test_a_failed_write_takes_back_the_earlier_ones(repo):
    repo.write("a", "old\n")
    before = repo.files()
    with pytest.raises(Refused, match=r"README\.md/x"):
        carry_out(repo, edit("a", b"old\n", b"new\n"), edit("sub/new", None, b"x"), edit("README.md/x", None, b"x"))
    assert (repo.files(), (repo.root / "sub").exists(), outcomes(repo)) == (before, False, ["failed"])


def test_an_append_that_runs_out_of_room_leaves_the_file_as_it_was(repo):
    hand_off(repo, then=AT_THE_CAP + "filler\n" * 100_000)
    before, room = repo.files(), (repo.root / report_path()).stat().st_size + 20

    def limit():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (room, room))

    done = subprocess.run([COCKPIT, *RULE, "d"], preexec_fn=limit, capture_output=True, text=True)
    assert (done.returncode, report_path() in done.stderr, repo.files()) == (1, True, before)


def test_read_only_refuses_at_the_one_write_path(repo):
    with pytest.raises(Refused, match="read-only"):
        carry_out(repo, edit("new", None, b"x"), read_only=True)
    assert not (repo.root / "new").exists()


def test_a_writer_waits_for_the_folders_lock_and_then_sees_what_changed(repo):
    repo.write("sub/a", "old\n")
    folder, raised = os.open(repo.root / "sub", os.O_RDONLY), []
    fcntl.flock(folder, fcntl.LOCK_EX)

    def write():
        try:
            carry_out(repo, edit("sub/a", b"old\n", b"ours\n"))
        except Conflict as conflict:
            raised.append(conflict)

    def is_waiting():
        frame = sys._current_frames().get(writer.ident)
        return frame is not None and frame.f_code.co_name == "_wait_for_lock"

    writer = threading.Thread(target=write)
    writer.start()
    wait_for(is_waiting)
    repo.write("sub/a", "theirs\n")
    os.close(folder)
    writer.join()
    assert (len(raised), repo.read("sub/a")) == (1, "theirs\n")


def test_of_many_processes_each_is_written_or_refused(repo):
    hand_off(repo, then=AT_THE_CAP)
    writers = [subprocess.Popen([COCKPIT, *RULE, f"decision {n}."], stderr=subprocess.DEVNULL) for n in range(6)]
    exits = [writer.wait() for writer in writers]
    assert 0 in exits and set(exits) <= {0, 1}
    assert [repo.read(report_path()).count(f"decision {n}.") for n in range(6)] == [1 - code for code in exits]


KILLED_BEFORE_THE_SECOND_FILE = """
import os, sys
from harness_cockpit.cockpit.opening import open_backend
from harness_cockpit.models.board import Key
from harness_cockpit.models.edits import Edit, Plan

def stop(event, given):
    if event == "open" and str(given[0]).endswith("/b") and given[1] == "r+":
        os.kill(os.getpid(), 9)

sys.addaudithook(stop)
edits = [Edit(path=f"{sys.argv[1]}/{name}", before=b"old", after=b"new") for name in "ab"]
key = Key(os.getcwd(), "freeharness", "task", "checkout/1.1")
open_backend().carry_out(key, "promote", Plan(summary="s", edits=edits))
"""


@pytest.mark.parametrize(("command", "content"), [("finish", b"new"), ("roll-back", b"old")])
def test_a_kill_between_two_files_is_a_finding_that_can_be_finished_or_rolled_back(repo, command, content):
    hand_off(repo)
    for name in "ab":
        repo.write(f"{SDD}/{name}", b"old")
    expected = repo.files() | {f"{SDD}/{name}": content for name in "ab"}
    assert subprocess.run([sys.executable, "-c", KILLED_BEFORE_THE_SECOND_FILE, SDD]).returncode == -9
    assert codes(repo.item("checkout/1.1"), "error") == ["interrupted"]
    assert repo.cockpit(command, "checkout/1.1").code == 0
    assert (repo.files(), codes(repo.item("checkout/1.1"), "error")) == (expected, [])


@pytest.mark.parametrize("fault", ["corrupt", "newer"])
def test_with_an_unusable_store_the_board_works_and_nothing_is_written(repo, fault):
    hand_off(repo, then=AT_THE_CAP)
    repo.status()
    path = open_backend().readers[0].workspace.store.path
    with closing(sqlite3.connect(path)) as database:
        database.execute("PRAGMA user_version = 99")
    if fault == "corrupt":
        path.write_bytes(b"not a database" * 100)
    before, stored, result = repo.files(), path.read_bytes(), repo.cockpit(*RULE, "d")
    assert (result.code, str(path) in result.err, repo.files(), path.read_bytes()) == (2, True, before, stored)
    assert repo.item("checkout/1.1")["state"] == "needs-ruling"
