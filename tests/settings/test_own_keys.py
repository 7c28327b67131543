import ast
import re
from pathlib import Path

import pytest

from harness_cockpit.cockpit.core.backend import all_actions
from harness_cockpit.cockpit.core.plugins import harnesses
from harness_cockpit.cockpit.demo.player import build_demo
from harness_cockpit.cockpit.screens.keys import COMMANDS
from support.freeharness import AT_THE_CAP, hand_off
from support.repo import write_settings
from support.screen import cockpit

TOP = Path(__file__).parents[2]
DRAWING = [*TOP.glob("widgets/**/*.py"), *TOP.glob("cockpit/screens/*.py")]
# Such as "y copies", "(E resumes)" and "Press b". The article is no key.
NAMES_A_KEY = re.compile(r"(?:^|[ (])(?:[b-zB-Z]|enter|esc|space) [a-z]+s\b|[Pp]ress \w")


async def test_the_users_keys_act_and_are_shown_and_the_old_ones_are_gone(repo):
    hand_off(repo, then=AT_THE_CAP)
    write_settings("[keys]\nrule = 'f2'\ndiff = [',', 'i']\nsubmit = 'ctrl+g'\ncompose = 'f4'\nhelp = 'f1'\ndown = 'J'")
    async with cockpit(repo.root) as lead:
        await lead.sees(", diff", "f2 ruling", "f1 help")
        await lead.press("d", "C", "?")
        assert lead.app.screen is lead.app.board_screen
        await lead.press("f1")
        await lead.sees("f2              Write the controller ruling", "J k scroll")
        await lead.press("f1", ":", *"ruling")
        await lead.until(lambda: any("controller ruling" in line and "f2" in line for line in lead.lines))
        await lead.press("escape", ",")
        await lead.sees("made by 1.1", "f2 ruling")
        await lead.press("f2")
        await lead.sees("Preview  ctrl+g", "f4 editor")
        await lead.press(*"keep", "tab", *"cheap", "tab", "t", "ctrl+g")
        await lead.sees("Preview ·")


async def test_two_commands_exchange_their_keys(repo):
    hand_off(repo)
    write_settings("[keys]\ndiff = 'f'\nfreeze = 'd'")
    async with cockpit(repo.root) as lead:
        await lead.sees("f diff")
        await lead.press("d")
        await lead.sees("frozen")
        await lead.press("f")
        await lead.sees("made by 1.1")


async def test_hints_in_the_panes_name_the_users_keys(tmp_path):
    root = build_demo(tmp_path.resolve() / "demo", harnesses()).stage.root
    write_settings("[keys]\ncopy = 'f2'\nrule-in-ledger = 'f3'\ndiff = 'f4'\nopen = 'o'\ndraft-brief = 'f5'")
    async with cockpit(root, size=(140, 60)) as lead:
        await lead.go_to("checkout/2.2")
        await lead.sees("impl-2_2  f2 copies it")
        await lead.go_to("vouchers/3")
        await lead.sees("f3 writes a ruling")
        await lead.go_to("gift-cards")
        await lead.press("]")
        await lead.sees("f5 drafts one")
        await lead.go_to("auto")
        await lead.press("]")
        await lead.sees("o opens one · f4 shows its diff")


@pytest.mark.parametrize(("settings", "options"), [("[keys]\nrule-in-ledger = []", {}), ("", {"read_only": True})])
async def test_an_action_that_no_key_would_start_has_no_hint(tmp_path, settings, options):
    root = build_demo(tmp_path.resolve() / "demo", harnesses()).stage.root
    write_settings(settings)
    async with cockpit(root, **options) as lead:
        await lead.go_to("vouchers/3")
        await lead.sees("Blocked ─")


async def test_the_empty_board_names_the_users_key_for_the_demo(repo):
    write_settings("[keys]\ndemo = 'f2'")
    async with cockpit(repo.root) as lead:
        await lead.sees("Press f2 to watch")


def test_no_text_on_the_screen_spells_out_a_key_and_every_hint_is_of_an_action():
    nodes = [node for path in DRAWING for node in ast.walk(ast.parse(path.read_text(encoding="utf-8")))]
    docstrings = {id(node.value) for node in nodes if isinstance(node, ast.Expr)}
    texts = [str(node.value) for node in nodes if isinstance(node, ast.Constant) and id(node) not in docstrings]
    assert [text for text in texts if NAMES_A_KEY.search(text)] == []
    hinted = {name for path in DRAWING for name in re.findall(r'sheet.hint\("(.+?)"', path.read_text(encoding="utf-8"))}
    assert {"copy"} < hinted <= {*COMMANDS, *(each.name for a in all_actions(harnesses()) for each in a.shortcuts)}
