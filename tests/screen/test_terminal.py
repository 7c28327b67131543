"""What only a real terminal shows: the installed command, the editor, and leaving cleanly."""

import os
import re
import shutil
import signal
import subprocess
import sys

import pytest

from harness_cockpit.cockpit.opening import open_backend
from support.freeharness import AT_THE_CAP, TASKS, hand_off, report_path
from support.repo import COCKPIT, is_running, wait_for, write_settings

pytestmark = pytest.mark.skipif(not shutil.which("tmux"), reason="needs tmux")


def test_the_editor_opens_at_the_line_and_fills_a_field(repo, terminal, tmp_path):
    hand_off(repo, then=AT_THE_CAP)
    editor = tmp_path / "editor"
    editor.write_text(
        f'#!/bin/sh\nif [ $# = 2 ]; then echo "$@" > {tmp_path}/asked; else echo from the editor > "$1"; fi\n'
    )
    editor.chmod(0o755)
    terminal.start("env", f"EDITOR={editor}", COCKPIT)
    terminal.press(then="retries are unbounded")
    terminal.press("C", then="What you decide")
    terminal.press("C-o", then="from the editor")
    terminal.press("Escape", then="C ruling")
    wait_for(lambda: "Cost if wrong" not in terminal.tmux("capture-pane", "-p"))
    terminal.press("Enter", then="esc back")
    terminal.press("j", "e", then="esc back")
    line = repo.read(report_path()).split("\n").index("- P1: retries are unbounded") + 1
    assert (
        wait_for(lambda: (tmp_path / "asked").exists() and (tmp_path / "asked").read_text())
        == f"+{line} {repo.root / report_path()}\n"
    )


def test_an_empty_folder_offers_the_demo_which_leaves_nothing_behind(repo, terminal, tmp_path):
    scratch = tmp_path / "scratch"
    scratch.mkdir()
    terminal.start("env", f"TMPDIR={scratch}", "NO_COLOR=1", COCKPIT)
    terminal.press(then="No sessions or journals here yet")
    terminal.press("D", then="ruling due")
    terminal.press("q", then="exit=0")
    assert list(scratch.iterdir()) == []


def test_keys_that_arrive_in_one_burst_act_in_order(repo, terminal):
    hand_off(repo, then=AT_THE_CAP, title="Add tax")
    terminal.start(COCKPIT)
    terminal.press(then="C ruling")
    terminal.press("-l", "/tax\r", then="Work · /tax")
    terminal.press("-l", ":ruling\r", then="What you decide")
    terminal.press("-l", "keep\tcheap\tt\x13", then="+- Cost if wrong: cheap")


def test_closing_the_terminal_ends_a_running_command(repo, terminal, tmp_path):
    hand_off(repo, verify=f"`echo $$ > {tmp_path}/pid; echo started$((1+1)); exec sleep 600`")
    terminal.start(COCKPIT)
    terminal.press(then="a accept")
    terminal.press("a", then="An agent wrote these")
    terminal.press("Enter", then="started2")
    terminal.tmux("kill-server")
    wait_for(lambda: not is_running((tmp_path / "pid").read_text().strip()))


def test_a_draft_survives_a_kill(repo, terminal):
    hand_off(repo, then=AT_THE_CAP)
    terminal.start(COCKPIT)
    terminal.press(then="C ruling")
    terminal.press("C", then="What you decide")
    terminal.press("-l", "half a thought", then="half a thought")
    store = open_backend().readers[0].workspace.store
    wait_for(lambda: "half a thought" in str(store.recall("drafts")))
    os.killpg(int(terminal.tmux("display", "-p", "#{pane_pid}")), signal.SIGKILL)
    wait_for(lambda: not terminal.tmux("list-sessions"))
    terminal.start(COCKPIT)
    terminal.press(then="C ruling")
    terminal.press("C", then="half a thought")


def test_a_key_drafts_the_brief_of_the_task_under_the_cursor_and_opens_it(repo, terminal, tmp_path):
    repo.write(TASKS, "- [ ] 1.1 First\n- [ ] 1.2 Second\n")
    editor = tmp_path / "editor"
    editor.write_text('#!/bin/sh\nsed -i.bak "${1#+}s|.*|- src/|" "$2"\n')
    editor.chmod(0o755)
    terminal.start("env", f"EDITOR={editor}", COCKPIT)
    terminal.press(then="b brief")
    terminal.press("Enter", "j", "j", "b", then="Task           1.2")
    terminal.press("C-s", then="+# Brief 1.2: Second")
    terminal.press("C-s", then="ready to dispatch")


def test_it_ends_when_the_terminal_goes_away_while_the_editor_is_open(repo, terminal, tmp_path):
    hand_off(repo, then=AT_THE_CAP)
    editor, parent = tmp_path / "editor", tmp_path / "parent"
    editor.write_text(f"#!/bin/sh\necho $PPID > {parent}\nexec cat\n")
    editor.chmod(0o755)
    terminal.start("env", f"EDITOR={editor}", COCKPIT)
    terminal.press(then="retries are unbounded")
    terminal.press("C", then="What you decide")
    terminal.tmux("send-keys", "C-o")
    cockpit = wait_for(lambda: parent.exists() and parent.read_text().strip())
    terminal.tmux("kill-server")
    try:
        wait_for(lambda: not is_running(cockpit), 20)
    finally:
        if is_running(cockpit):
            os.kill(int(cockpit), signal.SIGKILL)


def test_a_hang_up_ends_the_process_even_if_its_exit_is_swallowed():
    program = """
import contextlib, signal
from harness_cockpit.cockpit.commands.main import leave
with contextlib.suppress(SystemExit):
    leave(signal.SIGHUP, None)
signal.pause()
"""
    assert subprocess.run([sys.executable, "-c", program], timeout=60).returncode == -signal.SIGALRM


@pytest.mark.parametrize("wanted", [True, False])
def test_the_title_bell_and_notification_tell_of_a_new_reason_once(repo, terminal, tmp_path, wanted):
    ledger, sent = ".superpowers/sdd/login/progress.md", tmp_path / "sent"
    switches = "".join(f"{name} = {str(wanted).lower()}\n" for name in ("bell", "desktop", "title"))
    write_settings(f"[alerts]\n{switches}command = 'echo >> {tmp_path}/told'\n")
    repo.write(ledger, "Task 1: dispatched\n")
    terminal.start("env", "SSH_CONNECTION=over ssh", COCKPIT)
    terminal.press("", then="In the last 24 hours")
    terminal.tmux("pipe-pane", f"cat > {sent}")
    for told, line in enumerate(["Task 1: BLOCKED — no key\n", "Task 1: note: still\nTask 2: BLOCKED — no map\n"], 1):
        repo.append(ledger, line)
        wait_for(lambda told=told: (tmp_path / "told").exists() and (tmp_path / "told").read_text() == "\n" * told)
    terminal.press("?", then="Half a page down")
    wait_for(
        lambda: (
            b"Half a page down" in sent.read_bytes() and (b"login/2: blocked: no map\a" in sent.read_bytes()) == wanted
        )
    )
    output = sent.read_bytes()
    bells = re.sub(rb"\x1b\][^\a]*\a", b"", output).count(b"\a")
    assert (bells, output.count(b"\x1b]9;cockpit: login/1: blocked: no key")) == ((2, 1) if wanted else (0, 0))
    assert (terminal.tmux("display", "-p", "#{pane_title}").strip() == "(2) cockpit") == wanted
