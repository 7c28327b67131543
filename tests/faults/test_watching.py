"""Watching goes on without inotify, and never gets in an agent's way."""

import platform
import subprocess
import sys

import pytest

from harness_cockpit.cockpit.core.live import board as live
from harness_cockpit.cockpit.opening import open_backend
from support.freeharness import hand_off, handoff, report_path
from support.repo import wait_for

pytestmark = pytest.mark.on_disk

# The numbers of inotify_init1 and inotify_add_watch.
CALLS = {"x86_64": (294, 254), "aarch64": (26, 27)}.get(platform.machine()) if sys.platform == "linux" else None
# The limits belong to the whole machine, so the child has the kernel refuse that one call to it alone.
WITHOUT_INOTIFY = """
import ctypes, errno, pathlib, queue, struct, sys
from harness_cockpit.cockpit.opening import open_backend
from harness_cockpit.cockpit.core.live import board as live

load_number, skip_unless, answer, fail, allow = 0x20, 0x15, 0x06, 0x50000, 0x7FFF0000
steps = [(load_number, 0, 0, 0), (skip_unless, 0, 1, int(sys.argv[1]))]
steps += [(answer, 0, 0, fail | getattr(errno, sys.argv[2])), (answer, 0, 0, allow)]
program = ctypes.create_string_buffer(b"".join(struct.pack("HBBI", *step) for step in steps))
prctl, no_new_privileges, set_filter = ctypes.CDLL(None).prctl, 38, 22
if prctl(no_new_privileges, 1, 0, 0, 0) or prctl(set_filter, 2, struct.pack("HP", 4, ctypes.addressof(program)), 0, 0):
    sys.exit(77)

live.JOURNAL_CHECK, live.EVIDENCE_CHECK, boards = 0.1, 600, queue.SimpleQueue()
board = live.LiveBoard(open_backend(), boards.put)
board.start()
def first(condition):
    while not condition(found := boards.get(timeout=15)): ...
    return found
print(first(lambda found: found.watch_trouble and found.repositories[0].settled).watch_trouble)
pathlib.Path("stray.py").write_text("x")
print(first(lambda found: found.queue and "stray" in found.queue[0].need.reason).queue[0].need.reason)
board.stop()
"""


@pytest.mark.skipif(not CALLS, reason="needs Linux")
@pytest.mark.parametrize(("call", "error", "said"), [(0, "EMFILE", "open files"), (1, "ENOSPC", "limit")])
def test_with_inotify_used_up_the_board_says_so_and_still_follows_the_code(repo, call, error, said):
    hand_off(repo)
    done = subprocess.run([sys.executable, "-c", WITHOUT_INOTIFY, str(CALLS[call]), error], capture_output=True)
    if done.returncode == 77:
        pytest.skip("needs seccomp")
    assert done.returncode == 0, done.stderr.decode()
    trouble, reason = done.stdout.decode().splitlines()
    assert said in trouble and reason.startswith("out of scope: stray.py")


def test_an_agents_git_calls_never_fail_under_a_live_board(repo, monkeypatch):
    """benchmarks/contention.py makes a thousand of each."""
    monkeypatch.setattr(live, "EVIDENCE_REST", 0)
    hand_off(repo)
    boards = []
    board = live.LiveBoard(open_backend(), boards.append)
    board.start()
    try:
        wait_for(lambda: boards and boards[-1].repositories[0].settled)
        for number in range(50):
            repo.write("src/a.py", f"{number}\n")
            (repo.root / "README.md").touch()  # which tempts a reader to refresh the index
            repo.commit()
        repo.write(report_path(), handoff(["src/b.py"]))
        wait_for(lambda: "src/" in boards[-1].queue[0].need.reason)
    finally:
        board.stop()
    assert repo.git("rev-list", "--count", "HEAD").strip() == "51"
