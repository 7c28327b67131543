"""Keys on a board that holds nothing, or that has not been read yet."""

import threading

import pytest

from harness_cockpit.cockpit.app import CockpitApp
from harness_cockpit.cockpit.core.reading.reader import Reader
from harness_cockpit.cockpit.opening import open_backend
from harness_cockpit.cockpit.screens.keys import COMMANDS, KeyGroup
from support.freeharness import hand_off
from support.screen import Lead, cockpit

KEYS = [
    each.keys[0]
    for each in COMMANDS.values()
    if each.group in (KeyGroup.MOVE, KeyGroup.BOARD) and each.name not in ("quit", "demo", "freeze")
]


async def press_every_key(lead):
    for key in ["tab", *KEYS]:
        lead.app.board_screen.set_focus(None)  # as at the start
        await lead.press(key, "escape")
    assert lead.app.screen is lead.app.board_screen


@pytest.mark.parametrize("size", [(140, 40), (80, 24)])
async def test_work_that_comes_after_every_key_on_an_empty_board_is_shown(repo, size):
    async with cockpit(repo.root, size=size) as lead:
        await press_every_key(lead)
        hand_off(repo)
        await lead.sees("Needs you · 1")


async def test_a_slow_first_reading_outlasts_every_key(repo, monkeypatch):
    hand_off(repo)
    may_read, read = threading.Event(), Reader.read_journals
    monkeypatch.setattr(Reader, "read_journals", lambda *arguments: may_read.wait(60) and read(*arguments))
    async with CockpitApp(open_backend()).run_test(size=(140, 40)) as pilot:
        lead = Lead(pilot)
        await lead.sees("reading…")
        await press_every_key(lead)
        may_read.set()
        await lead.sees("Needs you · 1", "all in scope")
