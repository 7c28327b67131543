import threading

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


def test_output_cannot_drive_the_terminal_and_nothing_waits_for_input(tmp_path):
    lines = []
    run_command(r"cat; printf '\033[31mred\033[0m\033]0;title\007\n10%%\r100%%\n\033cbad\377'", tmp_path, lines.extend)
    assert lines == ["red", "100%", "\ufffdcbad\ufffd"]
