"""Drives the real application with keys, and reads its screen."""

import asyncio
import time
from contextlib import asynccontextmanager

from textual.events import Key
from textual.keys import _character_to_key
from textual.widgets import Input, TextArea

from harness_cockpit.cockpit.app import CockpitApp
from harness_cockpit.cockpit.core.backend import Backend
from harness_cockpit.cockpit.core.plugins import harnesses
from harness_cockpit.cockpit.workspace.locations import Locations


class Lead:
    def __init__(self, pilot):
        self.pilot, self.app = pilot, pilot.app

    @property
    def lines(self):
        return [strip.text for strip in self.app.screen._compositor.render_strips()]

    @property
    def text(self):
        return "\n".join(self.lines)

    @property
    def selected(self):
        item = self.app.board_screen.panes.selected
        return item and item.key.id

    async def until(self, condition, seconds=20):
        deadline, pause = time.monotonic() + seconds, 0.01
        while not condition():
            assert time.monotonic() < deadline, f"the condition never held:\n{self.text}"
            await asyncio.sleep(pause)
            pause = min(1.5 * pause, 0.1)  # each look draws the whole screen

    async def sees(self, *texts, seconds=20):
        await self.until(lambda: all(map(self.text.__contains__, texts)), seconds)

    async def no_longer_sees(self, text):
        await self.until(lambda: text not in self.text)

    async def press(self, *keys):
        keys = list(keys)
        while keys:
            await self._fill_in(keys)
            await self.pilot.press(keys.pop(0))
            await self._keys_handled()

    async def _fill_in(self, keys):
        """Takes a field's next characters, but for the last, and types them with no frame between them."""
        if not (self.app.screen_stack and isinstance(self.app.focused, Input | TextArea)):
            return
        with self.app.batch_update():
            while len(keys) > 1 and len(keys[0]) == len(keys[1]) == 1 and keys[0].isprintable():
                character = keys.pop(0)
                self.app.keyboard.waiting.put_nowait(Key(_character_to_key(character), character))
            await self._keys_handled()

    async def _keys_handled(self):
        await asyncio.wait_for(self.app.keyboard.waiting.join(), 60)  # never, if the app has crashed

    async def type(self, text):
        await self.press(*text)

    async def click(self, text, times=1):
        await self.sees(text)
        y, line = next((y, line) for y, line in enumerate(self.lines) if text in line)
        await self.pilot.click(offset=(line.index(text), y), times=times)

    async def go_to(self, item_id):
        await self.until(lambda: any(item.key.id == item_id for item in self.app.board_screen.panes.board.items))
        await self.press(":", *f"go to {item_id}", "enter")
        await self.until(lambda: self.selected == item_id)

    async def confirm(self):
        """From a filled form, through the preview, to the write."""
        await self.press("ctrl+s")
        await self.sees("Preview ·")
        await self.press("ctrl+s")
        await self.sees("Written.")


@asynccontextmanager
async def cockpit(*roots, size=(140, 40), locations=None, **options):
    app = CockpitApp(Backend.open(roots, harnesses(), locations or Locations.of_user(), **options))
    async with app.run_test(size=size, notifications=True) as pilot:
        lead = Lead(pilot)
        await lead.until(lambda: "working" in lead.text or "no agent's work found" in lead.text)
        yield lead
