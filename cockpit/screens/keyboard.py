"""Hands keys to the screen one at a time.

Textual sends each key of a burst to whatever had the focus when the burst arrived. Over ssh `/tax` can arrive as one,
and its `a` would then start an evaluation.
"""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import Any

from textual.app import App
from textual.events import Event, Key
from textual.message_pump import MessagePump

from .base import Movable

# A widget that closes meanwhile never answers.
_PATIENCE_SECONDS = 0.2
# A single key press is drawn before waiting for the widgets to finish handling it.
_FRAME_SECONDS = 0.01


class Keyboard:
    def __init__(self, app: App[Any], deliver: Callable[[Event], Awaitable[None]]) -> None:
        self._app, self._deliver = app, deliver
        self.waiting: asyncio.Queue[Event] = asyncio.Queue()

    async def run(self) -> None:
        while True:
            event = await self.waiting.get()
            await self._hand_over(event)
            if self.waiting.empty():
                await asyncio.sleep(_FRAME_SECONDS)
            # Once while the key bubbles up to its binding, and once for what the binding set off.
            await self._settle()
            await self._settle()
            self.waiting.task_done()

    async def _hand_over(self, event: Event) -> None:
        """Delivers an event. Movement keys skip the bubbling through every widget, for speed."""
        screen = self._app.screen if self._app.screen_stack else None
        if isinstance(event, Key) and isinstance(screen, Movable) and (action := screen.movement_for(event)):
            await screen.run_action(action)
        else:
            await self._deliver(event)

    async def _settle(self) -> None:
        if not self._app.screen_stack:
            return
        start = self._app.focused or self._app.screen
        pumps: list[MessagePump] = [*start.ancestors_with_self]
        for pump in pumps:
            idle = asyncio.Event()
            if pump.call_later(idle.set):
                with suppress(TimeoutError):
                    await asyncio.wait_for(idle.wait(), _PATIENCE_SECONDS)
