"""Follows the board of one repository on another machine."""

import os
import selectors
import subprocess
import tempfile
import threading
import time
from collections.abc import Callable, Generator, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager

from ....models.board import Board
from ....models.errors import BadInput
from ....models.remote.address import Address
from ....models.remote.protocol import LINE_START, Request, Update
from ....models.remote.rows import Link, RemoteBoard, Trouble
from ...workspace import ssh

# A host that is silent for the first time is slow, and after the second its connection is ended.
SLOW_SECONDS, DEAD_SECONDS = 8.0, 25.0
# A host that answers may take this long over a board that a command waits for.
_LONGEST_READING = 300.0
_FIRST_PAUSE, _LONGEST_PAUSE = 1.0, 30.0
_LONGEST_LINE = 256 * 2**20


def _lines(process: "subprocess.Popen[bytes]") -> Generator[bytes | None, None, None]:
    """Each whole line that is ours, and None at least once a second."""
    assert process.stdout
    unfinished = bytearray()
    with selectors.DefaultSelector() as selector:
        selector.register(process.stdout, selectors.EVENT_READ)
        while True:
            chunk = os.read(process.stdout.fileno(), 2**20) if selector.select(1.0) else None
            if chunk == b"":
                return
            unfinished += chunk or b""
            if len(unfinished) > _LONGEST_LINE:
                raise ValueError("a line is too long")
            *whole, unfinished = unfinished.split(b"\n") if chunk and b"\n" in chunk else [unfinished]
            yield from (bytes(line[at:]) for line in whole if (at := line.find(LINE_START)) >= 0)
            yield None


class Machine:
    """`board` is always there: it says so while the host is connecting, slow or down."""

    def __init__(self, address: Address, changed: Callable[[], None] = lambda: None) -> None:
        self.address, self._changed, self._sent = address, changed, RemoteBoard(address)
        self._trouble: Trouble | None = Trouble(Link.CONNECTING)
        self._since, self._pause = time.time(), _FIRST_PAUSE
        self.board = self._sent.board(self._trouble, self._since)
        self._process: subprocess.Popen[bytes] | None = None
        self._woken, self._stopped = threading.Event(), False

    def _show(self, trouble: Trouble | None) -> None:
        self._since = self._since if self._trouble else time.time()
        self._trouble, board = trouble, self._sent.board(trouble, self._since)
        if board != self.board and not self._stopped:
            self.board = board
            self._changed()

    @contextmanager
    def _connected(self, request: Request, errors: int) -> Iterator["subprocess.Popen[bytes]"]:
        with ssh.start(ssh.ssh_command(self.address, request, may_ask=False), errors=errors, detached=True) as process:
            self._process = process
            try:
                yield process
            finally:
                ssh.end(process)

    def _listen(self, process: "subprocess.Popen[bytes]", *, once: bool) -> Trouble | None:
        """Returns when the stream ends, with the reason if it was we who ended it."""
        host, has_board = self.address.host, False
        started = heard = time.monotonic()
        with closing(_lines(process)) as lines:
            for line in lines:
                now = time.monotonic()
                if line is not None:
                    update, heard = Update.of_line(line), now
                    self._sent.take(update, time.time())
                    has_board = has_board or update.repositories is not None
                    if has_board:
                        self._pause = _FIRST_PAUSE
                        self._show(None)
                if self._stopped or now - heard > DEAD_SECONDS or (once and now - started > _LONGEST_READING):
                    return Trouble(Link.SLOW, f"{host} is slow: it has stopped answering")
                if now - heard > SLOW_SECONDS:
                    self._show(Trouble(Link.SLOW, f"{host} is slow: no answer for over {SLOW_SECONDS:.0f} s"))
        return None

    def _connect(self, *, once: bool) -> None:
        request = Request(what="board" if once else "stream", path=self.address.path)
        try:
            with tempfile.TemporaryFile() as errors, self._connected(request, errors.fileno()) as process:
                trouble = self._listen(process, once=once)
                if trouble is None:
                    status = process.wait(DEAD_SECONDS)
                    if once and not status and self._trouble is None:
                        return
                    errors.seek(max(0, errors.seek(0, os.SEEK_END) - 4096))
                    trouble = ssh.trouble_of(self.address, status, errors.read().decode(errors="replace"))
        except (BadInput, OSError, subprocess.TimeoutExpired) as problem:
            trouble = Trouble(Link.DOWN, f"{self.address.host} cannot be reached: {problem}")
        except (ValueError, RecursionError):
            trouble = Trouble(Link.OTHER_VERSION, f"{self.address.host} sent what this version cannot read")
        self._show(trouble)

    def read(self) -> Board:
        self._connect(once=True)
        return self.board

    def _follow(self) -> None:
        while not self._stopped:
            self._woken.clear()
            self._connect(once=False)
            self._woken.wait(self._pause)
            self._pause = min(2 * self._pause, _LONGEST_PAUSE)

    def start(self) -> None:
        threading.Thread(target=self._follow, name="ssh", daemon=True).start()

    def try_now(self) -> None:
        """Ends the pause before the next connection."""
        self._woken.set()

    def stop(self) -> None:
        self._stopped = True
        self._woken.set()
        if self._process:
            ssh.end(self._process)


@contextmanager
def reading(addresses: Sequence[Address]) -> Iterator[Iterator[Board]]:
    """Reads each machine's board once, all at the same time, while the block reads the local one."""
    machines = [Machine(address) for address in addresses]
    with ThreadPoolExecutor(max(1, len(machines))) as pool:
        try:
            yield pool.map(Machine.read, machines)
        finally:
            for machine in machines:
                machine.stop()
