"""Runs the cockpit of another machine through the user's own ssh."""

import os
import shlex
import signal
import subprocess
from contextlib import suppress
from typing import IO

from ...models.errors import BadInput
from ...models.remote.address import Address
from ...models.remote.protocol import COMMAND, OTHER_VERSION, VERSION, Request
from ...models.remote.rows import Link, Trouble
from ...models.wording import one_line, shortened
from .files import cause_of

SSH_FAILED, _NOT_FOUND = 255, 127
# pipx and uv install into a folder that the shell behind `ssh HOST COMMAND` seldom has on its PATH.
_START = 'PATH="$PATH:$HOME/.local/bin" exec cockpit "$@"'
# What scp switches off too: these would clash with the user's own logins, or replace our command.
_ALWAYS = ("ClearAllForwardings=yes", "RemoteCommand=none")
_DEAD_AFTER = ("ConnectTimeout=20", "ServerAliveInterval=10", "ServerAliveCountMax=3")


def ssh_command(address: Address, request: Request, *, terminal: bool = False, may_ask: bool = True) -> list[str]:
    """Without `may_ask`, ssh fails where it would ask for a password or about a host key."""
    options = [*_ALWAYS, *_DEAD_AFTER, *["BatchMode=yes"] * (not may_ask)]
    remote = shlex.join(["sh", "-c", _START, "sh", COMMAND, str(VERSION), request.encoded()])
    return ["ssh", "-t" if terminal else "-T", *(f"-o{each}" for each in options), "--", address.destination, remote]


def start(command: list[str], *, errors: IO[bytes] | int, detached: bool) -> "subprocess.Popen[bytes]":
    """`detached` keeps ssh away from the terminal. The far end stops when this process's end of its input closes."""
    try:
        pipe = subprocess.PIPE
        return subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=errors, start_new_session=detached)
    except OSError as problem:
        raise BadInput(f"ssh could not start: {cause_of(problem)}") from None


def end(process: "subprocess.Popen[bytes]") -> None:
    """Ends a detached ssh, with its ProxyCommand."""
    if process.poll() is None:
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGTERM)


def in_this_terminal(address: Address, request: Request) -> None:
    """Hands the terminal to the cockpit over there. Raises `BadInput`."""
    print(f"Opening {address.host}…", flush=True)
    try:
        ran = subprocess.run(ssh_command(address, request, terminal=True), check=False)
    except OSError as problem:
        raise BadInput(f"ssh could not start: {cause_of(problem)}") from None
    if ran.returncode == SSH_FAILED:
        unsure = "If you had confirmed a decision, it was written once or not at all."
        raise BadInput(f"The connection to {address.host} failed. {unsure}")
    if ran.returncode:
        raise BadInput(trouble_of(address, ran.returncode, "").cause)


def trouble_of(address: Address, status: int, errors: str) -> Trouble:
    """Why ssh ended, from its exit status and its standard error."""
    host, last = address.host, shortened(one_line(errors.strip().rpartition("\n")[2]), 300).removeprefix("cockpit: ")
    if status == _NOT_FOUND:
        return Trouble(Link.NO_COCKPIT, f"{host} has no cockpit on its PATH or in ~/.local/bin: install it there")
    if status == OTHER_VERSION:
        return Trouble(Link.OTHER_VERSION, f"{host} has another version: {last or 'install the same on both'}")
    if last.startswith(f"{COMMAND} is neither a command"):
        return Trouble(Link.OTHER_VERSION, f"{host} has an older version of the cockpit: upgrade it there")
    if status == SSH_FAILED or status < 0:
        return Trouble(Link.DOWN, f"{host} is down: {last or 'the connection was lost'}")
    return Trouble(Link.FAILED, f"the cockpit on {host} stopped: {last or f'exit {status}'}")
