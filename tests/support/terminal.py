"""The real program in a real tmux."""

import shlex
import shutil
import subprocess

import pytest

from support.repo import wait_for


class Terminal:
    def __init__(self, socket):
        if not shutil.which("tmux"):
            pytest.skip("needs tmux")
        self._socket = socket

    def tmux(self, *arguments):
        command = ["tmux", "-u", "-f", "/dev/null", "-S", self._socket, *arguments]
        return subprocess.run(command, capture_output=True, text=True).stdout

    def start(self, *command):
        self.tmux(
            "new-session",
            "-d",
            "-x",
            "120",
            "-y",
            "36",
            f"unset COLUMNS LINES; {shlex.join(command)}; echo exit=$?; cat",
        )

    def press(self, *keys, then):
        self.tmux("send-keys", *keys)
        try:
            wait_for(lambda: then in self.tmux("capture-pane", "-p"), 30)
        except AssertionError:
            pytest.fail(f"never saw {then!r}:\n{self.tmux('capture-pane', '-p')}")
