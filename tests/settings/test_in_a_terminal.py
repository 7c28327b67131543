"""The bytes that reach a real terminal, straight and through tmux; and completion in a real shell."""

import base64
import os
import pty
import re
import select
import shutil
import subprocess
import tempfile
import termios
from contextlib import contextmanager, suppress
from pathlib import Path

import pytest

from support.freeharness import AT_THE_CAP, hand_off
from support.repo import COCKPIT, wait_for, write_settings

COPIED = re.compile(rb"\x1b\]52;c?;([\w+/=]+)")
MOUSE_ON = b"\x1b[?1000h"


class Terminal:
    def __init__(self, descriptor):
        self._descriptor, self.received = descriptor, b""

    def type(self, keys, then):
        start = len(self.received)
        os.write(self._descriptor, keys.encode())

        def arrived():
            while select.select([self._descriptor], [], [], 0)[0]:
                self.received += os.read(self._descriptor, 65536)
            return re.search(then, self.received[start:])

        try:
            return wait_for(arrived, 30)
        except AssertionError:
            pytest.fail(f"never saw {then!r} in {self.received[-1500:]!r}")


@contextmanager
def terminal(*command, **variables):
    ours, theirs = pty.openpty()
    termios.tcsetwinsize(theirs, (36, 120))
    environment = {name: value for name, value in os.environ.items() if not name.startswith("TMUX")}
    environment |= {"TERM": "xterm-256color", "PATH": f"{Path(COCKPIT).parent}:{os.environ['PATH']}", **variables}
    process = subprocess.Popen(command, env=environment, preexec_fn=lambda: os.login_tty(theirs))
    try:
        yield Terminal(ours)
    finally:
        process.kill()
        os.close(ours)
        os.close(theirs)
        process.wait()


@pytest.fixture
def tmux():
    if not shutil.which("tmux"):
        pytest.skip("needs tmux")
    with tempfile.TemporaryDirectory() as folder:
        command = ["tmux", "-u", "-f", "/dev/null", "-S", f"{folder}/socket"]
        yield command
        subprocess.run([*command, "kill-server"], capture_output=True)


@pytest.mark.parametrize("mouse", [True, False])
def test_copy_is_osc_52_and_the_mouse_is_taken_only_if_wanted(repo, mouse):
    hand_off(repo, then=AT_THE_CAP)
    write_settings(f"mouse = {str(mouse).lower()}")
    with terminal(COCKPIT, SSH_CONNECTION="set") as screen:
        screen.type("", then=b"unbounded")
        assert b"1_1" in base64.b64decode(screen.type("y", then=COPIED)[1]).replace(b".", b"_")
        assert (MOUSE_ON in screen.received) == mouse


def test_copy_gets_through_a_tmux_that_has_its_default_settings(repo, tmux):
    hand_off(repo, then=AT_THE_CAP)
    with terminal(*tmux, "new-session", COCKPIT) as screen:
        screen.type("", then=b"unbounded")
        assert b"1_1" in base64.b64decode(screen.type("y", then=COPIED)[1]).replace(b".", b"_")


def test_the_doctor_reads_tmuxs_options(repo, tmux):
    with terminal(*tmux, "new-session", f"tmux set -g set-clipboard off; {COCKPIT} doctor; cat") as screen:
        screen.type("", then=b"no faults")
        assert b"set -g set-clipboard on" in screen.received


def test_the_demo_takes_the_users_theme_and_keys(repo):
    folder = write_settings("[keys]\nhelp = 'f9'").parent / "themes"
    folder.mkdir()
    (folder / "mine.toml").write_text("extends = 'dark'\n[base]\nbackground = '#010203'")
    with terminal(COCKPIT, "demo", "--theme", "mine", COLORTERM="truecolor", TMPDIR=str(folder)) as screen:
        screen.type("", then=rb"48;2;1;2;3mf9")


def test_no_color_sends_no_colour_and_still_tells_things_apart(repo, tmux):
    repo.write("src/a.py", "made by 1.1 hand\n")
    repo.commit()
    hand_off(repo, then=AT_THE_CAP)

    def shows(pattern):
        def captured():
            screen.type("", then=b"")
            return subprocess.run([*tmux, "capture-pane", "-ep"], capture_output=True, text=True).stdout

        with suppress(AssertionError):
            wait_for(lambda: re.search(pattern, captured()))
        assert re.search(pattern, captured()), captured()
        assert not re.search(r"\x1b\[(\d+;)*([34][0-8]|9[0-7]|10[0-7])[;m]", captured())

    reverse, underline = (rf"\x1b\[(\d+;)*{code}m(\x1b\[[\d;]*m)*" for code in (7, 4))
    with terminal(*tmux, "new-session", f"NO_COLOR=1 {COCKPIT} --theme light") as screen:
        screen.type("", then=b"unbounded")
        shows("git: 1 changed")
        shows(f"{reverse}▌")
        shows("┏")
        screen.type("d", then=b"")
        shows(f"- .*made by 1.1 ?{underline} ?hand")
        shows(r"\+ .*made by")
        screen.type("C", then=b"")
        shows("Cost if wrong")
        shows(f"{underline} ?Preview")
        screen.type("\t\t\t", then=b"")
        shows(f"{reverse} ?Preview")


@pytest.mark.parametrize(
    ("typed", "completed"),
    [
        ("doc", b"doctor"),
        ("--read", b"--read-only"),
        ("--theme hi", b"high-contrast"),
        ("sr", b"src/"),
        ("status sr", b"src/"),
        ("status --js", b"--json"),
        ("rule ch", b"checkout/1.1"),
        ("diff checkout/", b"checkout/1.1"),
        ("rule 1.1 --outcome too", b"too-big"),
        ("loop st", b"stop"),
    ],
)
def test_tab_completes_in_bash_and_writes_nothing(repo, typed, completed):
    hand_off(repo, then=AT_THE_CAP)
    before = {path: path.stat().st_mtime_ns for path in repo.root.rglob("*")}
    with terminal("bash", "--norc", "-i") as shell:
        shell.type('eval "$(cockpit completion bash)"; echo ready$?\n', then=b"ready0")
        shell.type(f"cockpit {typed}\t", then=re.escape(completed))
    assert {path: path.stat().st_mtime_ns for path in repo.root.rglob("*")} == before
