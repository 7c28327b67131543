"""One viewer's process, joined to their WebSocket."""

import asyncio
import json
import os
import signal
import sys
from asyncio.subprocess import PIPE, Process
from collections.abc import Sequence
from contextlib import suppress

from aiohttp import WSMsgType, web
from textual_serve.app_service import AppService
from textual_serve.download_manager import DownloadManager

SECONDS_TO_LEAVE = 3
_SECONDS_TO_READ = 30
# The screen takes memory by the cell.
_MOST_COLUMNS, _MOST_ROWS = 1000, 300


def _cells(given: object, usual: int, most: int) -> int:
    try:
        return max(2, min(int(str(given)), most))
    except ValueError:
        return usual


def screen_size(width: object, height: object) -> tuple[int, int]:
    return _cells(width, 80, _MOST_COLUMNS), _cells(height, 24, _MOST_ROWS)


class ViewerSession(AppService):
    """One viewer's process. textual-serve's version starts a shell, and waits for ever if the process does not exit."""

    def __init__(self, socket: web.WebSocketResponse, name: str, arguments: Sequence[str], lifeline: int) -> None:
        super().__init__(
            "", write_bytes=self._show, write_str=self._ignore, close=self._ignore, download_manager=DownloadManager()
        )
        self._socket, self._name, self._arguments, self._lifeline = socket, name, arguments, lifeline

    async def _show(self, output: bytes) -> None:
        # The process must be able to go on writing until it has left.
        with suppress(ConnectionError):
            await self._socket.send_bytes(output)

    async def on_meta(self, data: bytes) -> None:
        if json.loads(data)["type"] == "beat":
            with suppress(ConnectionError):
                await self._socket.send_json(["beat"])
        else:
            await super().on_meta(data)

    async def _ignore(self, _message: str = "") -> None:
        """Does nothing: the cockpit opens no URL and offers no download, and a session ends when its process does."""

    async def _open_app_process(self, width: int = 80, height: int = 24) -> Process:
        environment = self._build_environment(width, height) | {"COCKPIT_NAME": self._name, "LINES": str(height)}
        environment["TEXTUAL_DRIVER"] = f"{__package__}.driver:AnsweringDriver"
        environment.pop("NO_COLOR", None)  # it describes the lead's terminal
        # Without -P, Python would import from the current folder, where agents write.
        command = [sys.executable, "-P", "-m", f"{__package__}.viewer", f"--lifeline={self._lifeline}"]
        self._process = await asyncio.create_subprocess_exec(
            *command,
            *self._arguments,
            stdin=PIPE,
            stdout=PIPE,
            stderr=PIPE,
            env=environment,
            pass_fds=[self._lifeline],
            start_new_session=True,
        )
        self._stdin = self._process.stdin
        return self._process

    async def attend(self, size: tuple[int, int], *endings: asyncio.Event) -> bool:
        """Runs until the viewer leaves, the cockpit exits or one of `endings` is set.

        Returns whether it exited cleanly.
        """
        await self.start(*size)
        assert self._process is not None and self._task is not None
        waits = [asyncio.create_task(self._listen()), *(asyncio.create_task(each.wait()) for each in endings)]
        try:
            await asyncio.wait([self._task, *waits], return_when=asyncio.FIRST_COMPLETED)
        finally:
            for wait in waits:
                wait.cancel()
            await self._end(self._process)
        return self._process.returncode == 0

    async def _listen(self) -> None:
        """Forwards the viewer's input.

        Ends if the process stops reading, or the viewer's leaving would go unnoticed.
        """
        with suppress(TimeoutError):
            async for message in self._socket:
                if message.type is WSMsgType.TEXT:
                    with suppress(ValueError, RecursionError):
                        await asyncio.wait_for(self._pass_on(json.loads(message.data)), _SECONDS_TO_READ)

    async def _pass_on(self, message: object) -> None:
        match message:
            case ["stdin", str(keys)]:
                await self.send_bytes(keys.encode("utf-8", "replace"))
            case ["resize", {"width": width, "height": height}]:
                await self.set_terminal_size(*screen_size(width, height))
            case ["beat"]:
                await self.send_meta({"type": "beat"})
            case ["focus"]:
                await self.focus()
            case ["blur"]:
                await self.blur()

    async def _end(self, process: Process) -> None:
        # Not a timeout: `stop` swallows being cancelled.
        leaving = [asyncio.create_task(self.stop()), asyncio.create_task(process.wait())]
        await asyncio.wait(leaving, timeout=SECONDS_TO_LEAVE)
        # The whole group, for a git command may still be running.
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(process.pid, signal.SIGKILL)
        await asyncio.wait(leaving, timeout=SECONDS_TO_LEAVE)
        for task in leaving:
            task.cancel()
