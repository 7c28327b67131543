"""One queue across machines, on the screen."""

import signal

import pytest

from harness_cockpit.cockpit.app import CockpitApp
from harness_cockpit.cockpit.core.remote import machine
from harness_cockpit.cockpit.opening import open_all
from harness_cockpit.cockpit.screens.keys import COMMANDS, KeyGroup
from support.freeharness import hand_off, report_path
from support.repo import COCKPIT, is_running, wait_for
from support.screen import Lead
from support.sshd import send

SHOP, REASON = "box:~/shop", "out of scope: db.py"


def screen(*places):
    return CockpitApp(open_all(places, machines=True)).run_test(size=(140, 40), notifications=True)


async def test_work_shows_live_goes_stale_when_the_host_is_down_and_comes_back(repo, box, there):
    hand_off(repo)
    async with screen(".", SHOP) as pilot:
        lead = Lead(pilot)
        await lead.sees("2 need you", "box:shop checkout/1.1", REASON, seconds=60)
        box.stop()
        await lead.sees("box is down", "1 host not live", f"stale: {REASON}")
        hand_off(there, "1.2", files=("src/b.py",))
        box.start()
        await lead.sees("box:shop checkout/1.2", seconds=60)
        await lead.no_longer_sees("box is down")
        assert "stale: " not in lead.text
        far = box.sessions()
    wait_for(lambda: not any(is_running(str(each)) for each in far), 30)


async def test_a_silent_host_is_slow_until_it_answers_again(repo, box, there, monkeypatch):
    monkeypatch.setattr(machine, "DEAD_SECONDS", 600)
    async with screen(SHOP) as pilot:
        lead = Lead(pilot)
        await lead.sees(REASON, seconds=60)
        far = box.sessions()
        try:
            for pid in far:
                send(pid, signal.SIGSTOP)
            await lead.sees("box is slow", f"stale: {REASON}", seconds=60)
            await lead.press("x")
            await lead.sees("Not now: box is slow")
        finally:
            for pid in far:
                send(pid, signal.SIGCONT)
        await lead.no_longer_sees("stale: ")


async def test_a_decision_that_changes_no_journal_shows_at_once(repo, there):
    async with screen(SHOP) as pilot:
        lead = Lead(pilot)
        await lead.sees("1 needs you", seconds=60)
        assert repo.cockpit("on", SHOP, "snooze", "1.1").code == 0
        await lead.sees("0 need you", "snoozed")


@pytest.mark.parametrize("is_up", [True, False])
async def test_every_key_is_safe_with_no_repository_of_ones_own(repo, box, there, is_up):
    if not is_up:
        box.stop()
    keys = [each.keys[0] for each in COMMANDS.values() if each.group in (KeyGroup.BOARD, KeyGroup.MANY) and each.keys]
    async with screen(SHOP) as pilot:
        lead = Lead(pilot)
        await lead.sees(REASON if is_up else "box is down", seconds=60)
        for key in [*(each for each in keys if each not in ("q", "f")), *"taxCKZi"]:
            await lead.press(key, "escape")
        assert lead.app.screen is lead.app.board_screen
    assert "Lead evaluation" not in there.read(report_path())


def test_a_key_opens_the_diff_and_the_form_there_and_comes_back(repo, there, terminal):
    here = "box:shop on main"
    terminal.start(COCKPIT, SHOP)
    terminal.press(then=REASON)
    terminal.press("d", then="r reviewed")
    terminal.press("Escape", then=here)
    terminal.press("x", then="Skip")
    terminal.press("C-g", then="Reason")
    terminal.press("-l", "Stay in scope.", then="Stay in scope.")
    terminal.press("C-s", then="Preview ·")
    terminal.press("C-s", then=here)
    terminal.press(then="returned")
    assert there.read(report_path()).count("Stay in scope.") == 1


def test_a_connection_that_drops_under_a_form_writes_nothing(repo, box, there, terminal):
    terminal.start(COCKPIT, SHOP)
    terminal.press(then=REASON)
    terminal.press("i", then="Not now")
    terminal.press("x", then="Skip")
    terminal.press("C-g", then="Reason")
    terminal.press("-l", "Stay in scope.", then="Stay in scope.")
    far = box.sessions()
    box.drop_connections()
    terminal.press(then="The connection to box failed")
    wait_for(lambda: not any(is_running(str(each)) for each in far), 30)
    assert "Lead evaluation" not in there.read(report_path())


def test_a_key_typed_while_that_screen_opens_touches_no_other_item(repo, there, terminal):
    hand_off(there, "1.2", files=("src/b.py",))
    terminal.start(COCKPIT, SHOP)
    terminal.press(then="v verify 2")
    terminal.press("j", then="╭─ checkout/1.2")
    terminal.press("d", then="Opening box")
    terminal.press("z", then="r reviewed")
    items = repo.cockpit("on", SHOP, "status", "--json").json["items"]
    assert [item["snoozed_until"] for item in items if item["id"] == "checkout/1.1"] == [None]
