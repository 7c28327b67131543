from harness_cockpit.cockpit.core.plugins import harnesses
from harness_cockpit.cockpit.screens.keys import COMMANDS, KeyGroup, Keymap
from harness_cockpit.cockpit.screens.rebinding import key_faults
from support.freeharness import hand_off
from support.screen import cockpit


def test_no_form_offers_a_key_that_browsers_keep():
    offered = {command.keys[0] for command in COMMANDS.values() if command.group is KeyGroup.FORM}
    assert not offered & {"ctrl+n", "ctrl+t", "ctrl+w"}


def test_settings_that_use_the_newer_keys_keep_them():
    chosen = {"submit": "ctrl+g", "close": "ctrl+r"}
    assert list(key_faults(chosen, harnesses())) == []
    assert (Keymap(chosen)["skip"].keys, Keymap(chosen)["add_offered"].keys) == (("ctrl+n",), ("ctrl+t",))


async def test_verify_is_skipped_with_the_key_on_its_button(repo):
    hand_off(repo)
    async with cockpit(repo.root) as lead:
        await lead.sees("a accept")
        await lead.press("a")
        await lead.sees("Skip  ctrl+g")
        await lead.press("ctrl+g")
        await lead.sees("Reason")
