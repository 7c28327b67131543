"""The web server: a guard before every request, and one process for each viewer, up to a limit."""

import asyncio
import logging
import os
import signal
import socket
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path

from aiohttp import WSCloseCode, web
from aiohttp.typedefs import Handler

from ...models.wording import clean, counted, listed, one_line
from . import site
from .request_guard import RequestGuard
from .session import SECONDS_TO_LEAVE, ViewerSession, screen_size
from .visits import Visit, Visits

_HEARTBEAT_SECONDS = 30
_LONGEST_MESSAGE = 2**20
_NO_SUCH_PAGE = "There is no such page. The link ends at the slash after its secret: take off what follows.\n"
_REPLACED = WSCloseCode.OK, "This visit goes on in another tab."


class _Trouble(logging.Handler):
    """A log handler that hides the secret, which libraries would print when they quote a request."""

    def __init__(self, secret: str, tell: Callable[[str], None]) -> None:
        super().__init__(logging.WARNING)
        self._secret, self._tell = secret, tell

    def emit(self, record: logging.LogRecord) -> None:
        fault = record.exc_info and record.exc_info[0]
        said = record.getMessage().partition("\n")[0] + (f" ({fault.__name__})" if fault else "")
        self._tell(said.replace(self._secret, "…"))


class Server:
    def __init__(
        self,
        roots: Sequence[Path],
        gate: RequestGuard,
        *,
        allow_actions: bool,
        most_viewers: int,
        tell: Callable[[str], None],
    ) -> None:
        self._gate, self._most_viewers, self._tell = gate, most_viewers, tell
        self._arguments = [*["--allow-actions"] * allow_actions, "--", *map(str, roots)]
        self.title = clean(one_line(listed([root.name for root in roots])))
        self.mode = "comments and actions" if allow_actions else "read-only, with comments"
        self._free_places, self._closing = asyncio.Semaphore(most_viewers), asyncio.Event()
        self._visits = Visits()
        # The writing end stays open, and in this process alone, until it ends.
        self._lifeline, _ = os.pipe()

    async def run(self, listener: socket.socket, ready: Callable[[], None]) -> None:
        """Serves until a signal comes and every viewer's process has ended."""
        for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
            asyncio.get_running_loop().add_signal_handler(number, self._closing.set)
        logging.getLogger().addHandler(_Trouble(self._gate.secret, self._tell))
        runner = web.AppRunner(self._application(), access_log=None, shutdown_timeout=3 * SECONDS_TO_LEAVE)
        await runner.setup()
        try:
            await web.SockSite(runner, listener).start()
            ready()
            await self._closing.wait()
        finally:
            await runner.cleanup()

    def _application(self) -> web.Application:
        @web.middleware
        async def guard(request: web.Request, handler: Handler) -> web.StreamResponse:
            arrived_at, *_ = request.get_extra_info("sockname") or [""]
            host, origin = request.headers.get("Host", ""), request.headers.get("Origin")
            if refusal := self._gate.refusal(request.rel_url.raw_path, host, origin, arrived_at):
                return web.Response(status=403, text=f"Refused: {refusal}.\n")
            return await handler(request)

        async def add_headers(_request: web.Request, response: web.StreamResponse) -> None:
            response.headers.update(site.HEADERS)

        application = web.Application(middlewares=[guard])
        application.on_response_prepare.append(add_headers)
        application.router.add_get("/{secret}", self._to_page)
        application.router.add_get("/{secret}/", self._page)
        application.router.add_get("/{secret}/static/{file}", self._static)
        application.router.add_get("/{secret}/ws", self._socket)
        application.router.add_get("/{secret}/{stray:[^/]*/?}", self._to_page)
        application.router.add_get("/{secret}/{rest:.*}", self._no_page)
        return application

    async def _to_page(self, request: web.Request) -> web.Response:
        """Redirects a link that has lost its last slash or gained a character, as shared links often do."""
        raise web.HTTPFound(request.rel_url.with_path(f"/{self._gate.secret}/").with_query(request.query))

    async def _no_page(self, _request: web.Request) -> web.Response:
        raise web.HTTPNotFound(text=_NO_SUCH_PAGE)

    async def _page(self, request: web.Request) -> web.Response:
        address = f"ws://{request.host}/{self._gate.secret}/ws"
        page = site.page(self.title, self.mode, request.query.get("name", ""), address)
        return web.Response(text=page, content_type="text/html")

    async def _static(self, request: web.Request) -> web.Response:
        if request.match_info["file"] not in site.STATIC:
            raise web.HTTPNotFound(text=_NO_SUCH_PAGE)
        file, kind = site.STATIC[request.match_info["file"]]
        return web.Response(body=file.read_bytes(), content_type=kind)

    async def _socket(self, request: web.Request) -> web.WebSocketResponse:
        line = web.WebSocketResponse(heartbeat=_HEARTBEAT_SECONDS, max_msg_size=_LONGEST_MESSAGE, timeout=1)
        await line.prepare(request)
        async with self._visits.arrival(request.query.get("tab", "")) as visit:
            code, why = await self._admit(request, line, visit)
        with suppress(TimeoutError):
            await asyncio.wait_for(line.close(code=code, message=why.encode()), 1)
        return line

    async def _admit(self, request: web.Request, line: web.WebSocketResponse, visit: Visit) -> tuple[WSCloseCode, str]:
        """Runs one viewer's session, and returns the close code and the message that the page shows at the end."""
        try:
            # The process of someone who has just left may still count towards the limit.
            await asyncio.wait_for(self._free_places.acquire(), SECONDS_TO_LEAVE + 1)
        except TimeoutError:
            self._tell("Someone was turned away: no more viewers are allowed. --viewers sets how many there are.")
            return WSCloseCode.TRY_AGAIN_LATER, f"The cockpit is full: it takes {self._capacity} at a time."
        try:
            return _REPLACED if visit.replaced.is_set() else await self._presence_file(request, line, visit)
        finally:
            self._free_places.release()

    @property
    def _capacity(self) -> str:
        return counted(self._most_viewers, "viewer")

    async def _presence_file(
        self, request: web.Request, line: web.WebSocketResponse, visit: Visit
    ) -> tuple[WSCloseCode, str]:
        self._visits.name(visit, request.query.get("name", ""))
        size = screen_size(request.query.get("width"), request.query.get("height"))
        self._tell(f"{visit.name} joined ({len(self._visits.present)} of {self._most_viewers}).")
        try:
            session = ViewerSession(line, visit.name, self._arguments, self._lifeline)
            ended_well = await session.attend(size, self._closing, visit.replaced)
        finally:
            self._tell(f"{visit.name} left.")
        if self._closing.is_set():
            return WSCloseCode.GOING_AWAY, "The lead has stopped sharing this cockpit. Ask them for a new link."
        if visit.replaced.is_set():
            return _REPLACED
        if ended_well:
            return WSCloseCode.OK, "You have left the cockpit."
        return WSCloseCode.INTERNAL_ERROR, "The cockpit stopped. The lead's terminal says why."
