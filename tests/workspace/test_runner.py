import subprocess
import threading

import pytest

from harness_cockpit.cockpit.workspace.runner import run_command
from support.repo import is_running, wait_for


def test_output_arrives_while_it_runs_and_cancel_ends_its_children(tmp_path):
    cancel, lines = threading.Event(), []

    def on_output(new):
        lines.extend(new)
        cancel.set()

    run = run_command("(trap '' TERM; sleep 600) & echo $!; wait", tmp_path, on_output, cancel)
    assert (run.status, run.passed) == ("cancelled", False)
    wait_for(lambda: not is_running(lines[0]))


def test_a_background_child_neither_holds_up_the_run_nor_outlives_it(tmp_path):
    lines = []
    assert run_command("sleep 600 & echo $!", tmp_path, lines.extend).passed
    wait_for(lambda: not is_running(lines[0]))


SAYS_ITS_ID = "sh -c 'echo $$; exec sleep 600'"


@pytest.mark.parametrize(
    "command",
    [
        f"timeout 500 {SAYS_ITS_ID}; echo done",
        f"setsid {SAYS_ITS_ID} & wait",
        f"(setsid {SAYS_ITS_ID} &); sleep 600",
        f"env -i setsid {SAYS_ITS_ID} & wait",
        f"set -m; (env -i {SAYS_ITS_ID} &); sleep 600",
        f"trap '' TERM; setsid {SAYS_ITS_ID} & wait",
    ],
)
def test_a_child_in_a_group_or_session_of_its_own_ends_with_the_run(tmp_path, command):
    cancel, lines = threading.Event(), []
    with subprocess.Popen(["cat"], stdin=subprocess.PIPE) as bystander:
        run_command(command, tmp_path, lambda new: (lines.extend(new), cancel.set()), cancel)
        assert (is_running(lines[0]), bystander.poll()) == (False, None)


def test_the_time_limit_ends_a_child_in_a_group_of_its_own(tmp_path):
    lines = []
    run = run_command(f"timeout 500 {SAYS_ITS_ID}; echo done", tmp_path, lines.extend, time_limit=2)
    assert (run.passed, is_running(lines[0])) == (False, False)


def test_output_cannot_drive_the_terminal_and_nothing_waits_for_input(tmp_path):
    lines = []
    run_command(r"cat; printf '\033[31mred\033[0m\033]0;title\007\n10%%\r100%%\n\033cbad\377'", tmp_path, lines.extend)
    assert lines == ["red", "100%", "\ufffdcbad\ufffd"]
