"""`cockpit on`, which runs a command on another machine, and the hidden command that answers it there."""

import os
import signal
import subprocess
import sys
import threading
import time
from contextlib import suppress
from importlib.metadata import version
from pathlib import Path
from queue import SimpleQueue
from typing import IO

import click

from ...models.board import Board
from ...models.errors import BadInput
from ...models.remote.address import address_in
from ...models.remote.protocol import COMMAND, INTERRUPT, OTHER_VERSION, VERSION, Request
from ...models.remote.rows import Link
from ..core.backend import Backend
from ..core.history.event_recorder import record_once
from ..core.history.observer import Observer
from ..core.live.board import LiveBoard
from ..core.remote.sending import Sender
from ..opening import open_all
from ..output import complain, say
from ..workspace import ssh
from ..workspace.presence_files import latest_news, presence_folder
from ..workspace.store import StoreError

_MOST_SECONDS_TO_SETTLE = 10


def _relay(lines: IO[bytes], kept: list[str], *, aside: bool) -> None:
    for line in lines:
        kept[:] = [line.decode(errors="replace").rstrip("\r\n")]
        say(kept[0], aside=aside)


def _follow_command(process: "subprocess.Popen[bytes]") -> tuple[int, str]:
    """Prints its output, and returns its exit status and the last line of its errors."""
    assert process.stdin and process.stdout and process.stderr
    its_input, last_error = process.stdin.fileno(), [""]

    def interrupt(*_signal: object) -> None:
        signal.signal(signal.SIGINT, signal.default_int_handler)  # a second ctrl+c gives up
        with suppress(OSError):
            os.write(its_input, INTERRUPT)

    signal.signal(signal.SIGINT, interrupt)
    errors = threading.Thread(target=_relay, args=(process.stderr, last_error), kwargs={"aside": True}, daemon=True)
    errors.start()
    try:
        _relay(process.stdout, [], aside=False)
        errors.join()
        return process.wait(), last_error[0]
    finally:
        process.terminate()


def _pass_on_an_interrupt() -> None:
    """Takes the input away from the command, and listens there for the lead's ctrl+c."""
    listening = os.dup(0)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    signal.signal(signal.SIGINT, signal.default_int_handler)

    def listen() -> None:
        if os.read(listening, 1) == INTERRUPT:
            signal.pthread_kill(threading.main_thread().ident or 0, signal.SIGINT)

    threading.Thread(target=listen, daemon=True).start()


@click.command("on", context_settings={"allow_interspersed_args": False})
@click.argument("place", metavar="HOST:PATH")
@click.argument("arguments", nargs=-1, required=True, metavar="COMMAND...")
def on_command(place: str, arguments: tuple[str, ...]) -> int:
    """Run a command in a repository on another machine, through ssh."""
    if not (address := address_in(place)):
        raise BadInput(f"{place} is not HOST:PATH, such as box:~/shop")
    command = ssh.ssh_command(address, Request(what="command", path=address.path, arguments=arguments))
    # ssh must outlive a ctrl+c, to pass it on.
    usual = signal.signal(signal.SIGINT, signal.SIG_IGN)
    try:
        with ssh.start(command, errors=subprocess.PIPE, detached=False) as process:
            status, last_error = _follow_command(process)
    finally:
        signal.signal(signal.SIGINT, usual)
    trouble = ssh.trouble_of(address, status, last_error)
    if trouble.link is Link.DOWN:
        unsure = f"The command ran once or not at all, and is not sent again; `cockpit on {place} log` shows which"
        raise BadInput(f"{trouble.cause.rstrip('.')}. {unsure}")
    if trouble.link is not Link.FAILED:
        raise BadInput(trouble.cause)
    return status


def _write(line: bytes) -> None:
    try:
        sys.stdout.buffer.write(line)
        sys.stdout.buffer.flush()
    except BrokenPipeError:
        os._exit(0)  # nobody listens, and a board's reader has nothing to finish


def _follow_the_log(backend: Backend, live: LiveBoard) -> None:
    """Decisions are made by other processes here, and most of them change no journal."""
    state = backend.readers[0].workspace.locations.state
    heard = latest_news(state)

    def listen() -> None:
        nonlocal heard
        if heard != (heard := latest_news(state)):
            live.reread_log()

    with suppress(OSError):  # the board already reports that the state folder is unusable
        state.mkdir(parents=True, exist_ok=True, mode=0o700)
        presence_folder(state).mkdir(exist_ok=True, mode=0o700)
    live.watcher.follow(listen, [presence_folder(state)])


def _stream(backend: Backend, sender: Sender) -> None:
    """Sends each new board until the other cockpit closes our input. The history is recorded here meanwhile."""
    boards = SimpleQueue[Board | None]()
    live, observer = (
        LiveBoard(backend, boards.put),
        Observer(backend, lambda _news: None, looking=False, alerting=False),
    )

    def wait_for_the_end() -> None:
        while os.read(sys.stdin.fileno(), 4096):
            pass
        boards.put(None)

    threading.Thread(target=wait_for_the_end, daemon=True).start()
    live.start()
    observer.start()
    _follow_the_log(backend, live)
    try:
        has_settled, latest = False, time.monotonic() + _MOST_SECONDS_TO_SETTLE
        while board := boards.get():
            observer.offer(board)
            # A first board lacks its sessions, which would vanish from the other screen at each reconnection.
            has_settled = has_settled or not board.checking or time.monotonic() > latest
            if has_settled and boards.empty():
                sender.send(backend, board, for_a_screen=True)
    finally:
        live.stop()
        observer.stop()


def _answer(request: Request) -> int:
    from .main import run

    path = Path(os.path.expanduser(request.path)).absolute()  # noqa: PTH111 - never raises
    if not path.is_dir():
        raise BadInput(f"there is no folder {path}")
    os.chdir(path)
    if request.what == "command":
        _pass_on_an_interrupt()
        return run(list(request.arguments))
    backend = open_all([path], read_only=request.read_only)
    if request.what == "screen":
        from .screen import show_visit

        return show_visit(backend, request.item, request.start, request.host)
    sender = Sender(_write, time.time)
    with sender.beating():
        if request.what == "stream":
            _stream(backend, sender)
        else:
            board = backend.read_board()
            with suppress(StoreError):  # the board already reports the store's failure
                record_once(backend, board)
            sender.send(backend, board, for_a_screen=False)
    return 0


@click.command(COMMAND, hidden=True)
@click.argument("spoken", metavar="VERSION")
@click.argument("request")
def remote_command(spoken: str, request: str) -> int:
    """Answer the cockpit of another machine."""
    if spoken != str(VERSION):
        complain(f"its cockpit {version('harness-cockpit')} speaks protocol {VERSION}, and yours {spoken:.9}")
        return OTHER_VERSION
    return _answer(Request.decoded(request))
