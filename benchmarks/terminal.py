"""Drives a program in a private tmux server. One control-mode client answers every poll, so a poll costs no fork."""

import os
import shlex
import subprocess
import tempfile
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path


class Terminal:
    def __init__(self, client: subprocess.Popen[str]) -> None:
        assert client.stdin and client.stdout
        self._to, self._from = client.stdin, client.stdout
        self._reply()
        self.started, self.process = 0.0, ""

    def _reply(self) -> str:
        lines: list[str] = []
        begun = None
        for line in self._from:
            word, _, rest = line.partition(" ")
            if begun is None:
                begun = rest if word == "%begin" else None
            elif rest == begun and word in ("%end", "%error"):
                return "".join(lines)
            else:
                lines.append(line)
        raise RuntimeError("tmux has exited")

    def tmux(self, *arguments: str) -> str:
        self._to.write(shlex.join(arguments) + "\n")
        self._to.flush()
        return self._reply()

    def press(self, *keys: str) -> None:
        self.tmux("send-keys", "--", *keys)

    def _proc(self, name: str) -> str:
        return Path("/proc", self.process, name).read_text()

    def megabytes(self) -> float:
        return int(self._proc("statm").split()[1]) * os.sysconf("SC_PAGE_SIZE") / 2**20

    def cpu_seconds(self) -> float:
        """Its own, and that of the children that have ended."""
        return sum(map(int, self._proc("stat").rpartition(")")[2].split()[11:15])) / os.sysconf("SC_CLK_TCK")

    def wait_for_its_end(self) -> None:
        """A program that is still tidying up would slow the next one down."""
        with suppress(OSError):
            while self._proc("stat").rpartition(")")[2].split()[0] != "Z":
                time.sleep(0.01)

    def wait_while(self, text: str) -> float:
        """Returns the seconds that it waited."""
        since = time.perf_counter()
        while text in self.tmux("capture-pane", "-p"):
            time.sleep(0.1)
        return time.perf_counter() - since

    def seconds_until(self, text: str, since: float | None = None, poll: float = 0.002, limit: float = 60) -> float:
        since = since or time.perf_counter()
        while text not in (screen := self.tmux("capture-pane", "-p")):
            if time.perf_counter() - since > limit:
                raise TimeoutError(f"never saw {text!r}:\n{screen}")
            time.sleep(poll)
        return time.perf_counter() - since


@contextmanager
def running(command: Sequence[str], folder: Path, environment: Mapping[str, str]) -> Iterator[Terminal]:
    with tempfile.TemporaryDirectory() as scratch:
        tmux = ["tmux", "-u", "-f", os.devnull, "-S", f"{scratch}/socket"]
        settings = {"PATH": os.environ["PATH"], "LANG": "C.UTF-8", "COLORTERM": "truecolor", **environment}
        start = [*tmux, "-C", "new-session", "-x", "140", "-y", "40", "cat"]
        pipe = subprocess.PIPE
        with subprocess.Popen(start, stdin=pipe, stdout=pipe, cwd=folder, env=settings, encoding="utf-8") as client:
            try:
                terminal = Terminal(client)
                terminal.tmux("refresh-client", "-f", "no-output")
                terminal.tmux("resize-window", "-x", "140", "-y", "40")
                terminal.started = time.perf_counter()
                terminal.tmux("respawn-pane", "-k", "--", "env", *command)
                terminal.process = terminal.tmux("display", "-p", "#{pane_pid}").strip()
                yield terminal
            finally:
                subprocess.run([*tmux, "kill-server"], check=False)
                client.communicate()  # the server does not exit until its last words are read
        terminal.wait_for_its_end()
