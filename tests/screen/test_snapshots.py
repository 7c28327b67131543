"""The demo, at a fixed time. `make snapshots` draws them again."""

import pytest

from harness_cockpit.cockpit.app import CockpitApp
from harness_cockpit.cockpit.harnesses.sessions.demo import BENDER, WORKER
from support.screen import Lead

WIDE, SMALL = (140, 40), (80, 24)
# The size, the theme, the keys, and a text that is there once they have acted. `>id` goes to an item.
SCENES = {
    "board-dark": (WIDE, "dark", "", "contradicted"),
    "ruling-due": (WIDE, "dark", "g", "not converging"),
    "claims-light": (WIDE, "light", ">checkout/1.5 ] ] enter", "test-deleted"),
    "session-at-work": (WIDE, "dark", f">{WORKER}", "Its task list"),
    "small-claims": (SMALL, "light", "enter", "contradicted"),
    "small-output": (SMALL, "dark", "enter enter", "2 failed, 2 passed in"),
    "small-bent-test": (SMALL, "dark", f">{BENDER} enter enter", "== 8"),
    "false-claims-light": (WIDE, "light", ">checkout/1.5", "1 wrong"),
    "small-dark": (SMALL, "dark", "", "ruling due"),
    "small-task-light": (SMALL, "light", ">checkout/1.3 enter", "1 wrong"),
    "rounds": (WIDE, "dark", "g ]", "round 1/5"),
    "journal": (WIDE, "light", "g [ [", "files_changed"),
    "change": (WIDE, "dark", ">checkout", "boxes ticked"),
    "project": (WIDE, "dark", ">search-v2", "git has the commit"),
    "goal": (WIDE, "dark", ">accounts", "accounts-p04"),
    "small-ladder": (SMALL, "light", ">accounts enter ] ] ]", "Finalization"),
    "range": (WIDE, "dark", ">accounts d g enter", "p01-t01"),
    "small-ruling": (SMALL, "dark", "g C", "Cost if wrong"),
    "small-promotion": (SMALL, "light", ">search-v2 P", "needs tasks"),
    "diff-dark": (WIDE, "dark", ">checkout/1.5 d", "FREE_FROM"),
    "diff-side-by-side-light": ((220, 40), "light", ">checkout/1.5 d", "FREE_FROM"),
    "small-diff": (SMALL, "dark", ">checkout/1.5 d", "FREE_FROM"),
    "burn-dark": (WIDE, "dark", "g $", "By round"),
    "small-burn-light": (SMALL, "light", "$ g enter", "cache-read tokens"),
    "loop": (WIDE, "dark", ">auto", "All cycles"),
    "small-loop-guards": (SMALL, "light", ">auto enter ] ]", "Value Gate"),
    "capsule": (WIDE, "light", ">task-add-gift-wrap", "Standard gate"),
    "story": (WIDE, "dark", ">31-2", "run /dev"),
    "plan-task": (WIDE, "dark", ">vouchers/2", "not planned"),
    "timeline": (WIDE, "dark", "T", "Hit a cap"),
    "track-record": (SMALL, "light", "m", "95% interval"),
    "help": (WIDE, "dark", "?", "Half a page down"),
    "palette": (SMALL, "dark", ": t a x", "Go to checkout/1.4"),
}


@pytest.mark.parametrize("name", SCENES)
def test_scene(snap_compare, still_demo, name):
    size, theme, keys, text = SCENES[name]
    backend = still_demo.backend()

    async def act(pilot):
        lead = Lead(pilot)
        await lead.sees("In the last 24 hours", seconds=60)
        for key in keys.split():
            await (lead.go_to(key[1:]) if key.startswith(">") else lead.press(key))
        await lead.sees(text)
        await lead.until(lambda: not pilot.app.board_screen.panes.board.checking)
        await pilot.pause()

    assert snap_compare(CockpitApp(backend, theme, opens_on=still_demo.opens_on), terminal_size=size, run_before=act)
