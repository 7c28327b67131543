"""A real sshd on loopback, whose sessions get a home of their own, and an `ssh` on the PATH that knows it as `box`."""

import getpass
import os
import shutil
import signal
import socket
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import pytest

from support.repo import wait_for

SSHD, SSH = shutil.which("sshd", path="/usr/sbin:/usr/local/sbin:/usr/bin"), shutil.which("ssh")


def _descendants(pid):
    listed = subprocess.run(["ps", "-A", "-o", "pid=,ppid="], capture_output=True, text=True, check=True).stdout
    pairs, found = [tuple(map(int, line.split())) for line in listed.splitlines()], [pid]
    for parent in found:
        found += [child for child, its_parent in pairs if its_parent == parent]
    return found[1:]


class Box:
    def __init__(self, folder, monkeypatch):
        if not (SSHD and SSH):
            (pytest.fail if os.environ.get("CI") else pytest.skip)("there is no sshd: install openssh-server")
        if os.geteuid() == 0:
            Path("/run/sshd").mkdir(exist_ok=True)
        self.folder, self.home, self._server = folder, folder / "home", None
        self.program = self.home / ".local/bin/cockpit"
        self.program.parent.mkdir(parents=True)
        self.program.symlink_to(Path(sys.executable).with_name("cockpit"))
        for key in ("host", "user"):
            subprocess.run(["ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", folder / key], check=True)
        with socket.create_server(("127.0.0.1", 0)) as free:
            self._port = free.getsockname()[1]
        self._configure_server()
        self._configure_client()
        monkeypatch.setenv("PATH", f"{folder}/bin:{os.environ['PATH']}")
        self.start()

    def _configure_server(self):
        git = Path(shutil.which("git")).parent
        folders = f"HOME={self.home} CLAUDE_CONFIG_DIR={self.home}/.claude CODEX_HOME={self.home}/.codex"
        session = self.folder / "session"
        session.write_text(
            f'exec env -i {folders} PATH={git}:/usr/bin:/bin TERM="$TERM" LANG=C.UTF-8 sh -c "$SSH_ORIGINAL_COMMAND"\n'
        )
        (self.folder / "sshd_config").write_text(
            f"ListenAddress 127.0.0.1:{self._port}\nHostKey {self.folder}/host\nPidFile none\nStrictModes no\n"
            f"AuthorizedKeysFile {self.folder}/user.pub\nUsePAM no\nPasswordAuthentication no\nPermitUserRC no\n"
            f"SetEnv HOME={self.home}\nForceCommand sh {session}\n"
        )

    def _configure_client(self):
        """ssh finds its configuration by the account, not by $HOME, so a wrapper names ours."""
        (self.folder / "known_hosts").write_text(f"[127.0.0.1]:{self._port} {(self.folder / 'host.pub').read_text()}")
        (self.folder / "config").write_text(
            f"Host *\nHostName 127.0.0.1\nPort {self._port}\nUser {getpass.getuser()}\nIdentitiesOnly yes\n"
            f"IdentityFile {self.folder}/user\nIdentityAgent none\nUserKnownHostsFile {self.folder}/known_hosts\n"
        )
        wrapper = self.folder / "bin/ssh"
        wrapper.parent.mkdir()
        wrapper.write_text(f'#!/bin/sh\nexec {SSH} -F {self.folder}/config "$@"\n')
        wrapper.chmod(0o755)

    def start(self):
        log = self.folder / "sshd.log"
        log.write_text("")
        self._server = subprocess.Popen([SSHD, "-D", "-E", log, "-f", self.folder / "sshd_config"])
        wait_for(lambda: "Server listening" in log.read_text())

    def sessions(self):
        return _descendants(self._server.pid)

    def drop_connections(self):
        """Kills the server's end of each connection, and leaves what it had started."""
        for pid in self.sessions():
            name = subprocess.run(["ps", "-o", "comm=", "-p", str(pid)], capture_output=True, text=True, check=False)
            if "sshd" in name.stdout:
                send(pid, signal.SIGKILL)

    def stop(self):
        if self._server.poll() is None:
            self._server.send_signal(signal.SIGSTOP)  # so that no new connection is taken meanwhile
            self.drop_connections()
            self._server.kill()
            self._server.wait()

    def install(self, script):
        """Puts a shell script in the cockpit's place."""
        self.program.unlink()
        self.program.write_text(f"#!/bin/sh\n{script}\n")
        self.program.chmod(0o755)


def send(pid, number):
    with suppress(ProcessLookupError):
        os.kill(pid, number)
