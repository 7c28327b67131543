"""Views keep the lines that they have drawn. What is kept must never differ from what would be drawn anew."""

import random

import pytest

from support.freeharness import AT_THE_CAP, hand_off
from support.screen import cockpit

KEYS = ["j", "j", "j", "k", "g", "G", "ctrl+d", "tab", "enter", "escape", "]", "space", "."]


def cells(lead):
    strips = lead.app.screen._compositor.render_strips()
    return [[(character, part.style) for part in strip for character in part.text] for strip in strips]


@pytest.mark.parametrize("seed", [1, 2])
async def test_kept_lines_equal_fresh_ones_after_keys_resizes_and_themes(repo, seed):
    for number in range(1, 13):
        path = f"part{number}.py"
        hand_off(repo, f"1.{number}", [path], AT_THE_CAP * (number % 3 == 0), scope=[path], title=f"Part {number}")
    chance = random.Random(seed)
    async with cockpit(repo.root, size=(140, 30), clock=lambda: 2e9) as lead:
        await lead.sees("all in scope")
        for step in range(30):
            if step % 10 == 4:
                await lead.pilot.resize_terminal(chance.choice([80, 120, 150]), chance.choice([20, 34]))
            if step == 15:
                lead.app.theme = "light"
            await lead.press(chance.choice(KEYS))
            kept = cells(lead)
            for widget in lead.app.screen.walk_children():
                widget.refresh()
            assert kept == cells(lead), f"step {step}:\n{lead.text}"


async def test_the_scrollbar_starts_at_the_top_of_the_next_file(repo):
    hand_off(repo, then="a line\n" * 100, why="a reason\n" * 100)
    async with cockpit(repo.root) as lead:
        text = lead.app.board_screen.panes.detail.text
        await lead.press("enter", "[")
        await lead.until(lambda: text.max_scroll_y)
        await lead.press("G")
        await lead.until(lambda: text.vertical_scrollbar.position)
        text.show([])
        await lead.pilot.pause()
        await lead.press("[")
        await lead.sees("a line")
        await lead.until(lambda: text.vertical_scrollbar.position == text.scroll_y == 0, seconds=5)
