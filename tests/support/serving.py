"""A real `cockpit serve`, and a real browser tab on it."""

import asyncio
import json
import subprocess
import time
from urllib.parse import urlsplit

import pyte
import pytest

from support.repo import COCKPIT

# The browser belongs to the event loop that launched it.
IN_ONE_BROWSER = pytest.mark.asyncio(loop_scope="module")


class Served:
    def __init__(self, arguments, log):
        self._log = log
        with log.open("w") as errors:
            command = [COCKPIT, "serve", "--port", "0", *map(str, arguments)]
            self.process = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=errors, text=True)
        self.link = self.process.stdout.readline().strip()
        assert self.link, self.said
        self.port, self.secret = urlsplit(self.link).port, urlsplit(self.link).path.strip("/")

    @property
    def said(self):
        return self._log.read_text()

    def children(self):
        """The viewers' cockpits. The server also runs git."""
        rows = subprocess.check_output(["ps", "-A", "-ww", "-o", "pid=,ppid=,args="], text=True, errors="replace")
        viewers = (row.split() for row in rows.splitlines() if "serving.viewer" in row)
        return [child for child, parent, *_ in viewers if parent == str(self.process.pid)]

    def stop(self):
        self.process.terminate()
        self.process.wait(30)
        self.process.stdout.close()


async def until(condition, explain=lambda: "the condition never held"):
    deadline = time.monotonic() + 60
    while not (result := condition()):
        assert time.monotonic() < deadline, explain()
        await asyncio.sleep(0.03)
    return result


async def close_pages(browser):
    for context in browser.contexts:
        await context.close()


class Tab:
    """The page draws on a canvas, so its text is read from the frames that the browser receives."""

    def __init__(self, page):
        self.page, self.requested, self.faults = page, [], []
        self._screen = pyte.Screen(80, 24)
        page.on("websocket", self._follow)
        page.on("request", lambda request: self.requested.append(request.url))
        page.on("pageerror", lambda fault: self.faults.append(str(fault)))
        page.on("console", lambda line: line.type == "error" and self.faults.append(line.text))

    @classmethod
    async def open(cls, browser, link, **options):
        tab = cls(await browser.new_page(viewport={"width": 1280, "height": 760}, **options))
        tab.response = await tab.page.goto(link)
        return tab

    def _follow(self, socket):
        self.requested.append(socket.url)
        self._screen.reset()
        stream = pyte.ByteStream(self._screen)
        socket.on("framereceived", lambda frame: isinstance(frame, bytes) and stream.feed(frame))
        socket.on("framesent", self._sent)

    def _sent(self, frame):
        match json.loads(frame):
            case ["resize", size]:
                self._screen.resize(size["height"], size["width"])

    @property
    def text(self):
        return "\n".join(self._screen.display)

    async def sees(self, *texts):
        await until(lambda: all(text in self.text for text in texts), lambda: f"{texts} not in\n{self.text}")

    async def no_longer_sees(self, text):
        await until(lambda: text not in self.text, lambda: self.text)

    async def press(self, *keys):
        for key in keys:
            await self.page.keyboard.press(key)

    async def point_of(self, text):
        """Where its first cell begins on the page, and the width of a cell."""
        await self.sees(text)
        y, line = next((y, line) for y, line in enumerate(self._screen.display) if text in line)
        box = await self.page.locator(".xterm-screen").bounding_box()
        width, height = box["width"] / self._screen.columns, box["height"] / self._screen.lines
        return box["x"] + (line.index(text) + 0.2) * width, box["y"] + (y + 0.5) * height, width

    async def is_told(self, words):
        await self.page.get_by_text(words).wait_for(timeout=60_000)
