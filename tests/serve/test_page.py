"""The page in a real browser: reloading, the clipboard, and a connection that stalls or ends."""

import os
import signal

import pytest
import pytest_asyncio

from support.freeharness import hand_off
from support.serving import IN_ONE_BROWSER, Tab, until

pytestmark = IN_ONE_BROWSER


@pytest_asyncio.fixture(loop_scope="module")
async def tab(repo, serve, browser):
    hand_off(repo)
    served = serve()
    opened = await Tab.open(browser, f"{served.link}?name=Ana", permissions=["clipboard-read", "clipboard-write"])
    opened.served = served
    await opened.sees("d diff", "all in scope")
    return opened


async def start_a_comment(tab):
    await tab.sees("d diff")
    await tab.press("d")
    await tab.sees("made by 1.1")
    await tab.press("j", "j", "c")
    await tab.sees("Comment · src/a.py")


async def test_a_reload_keeps_the_name_and_so_the_draft(tab):
    await start_a_comment(tab)
    await tab.press(*"half a thought")
    await tab.sees("half a thought")
    await tab.page.reload()
    await tab.no_longer_sees("half a thought")
    await start_a_comment(tab)
    await tab.sees("half a thought")
    assert "Ana 2" not in tab.served.said and tab.faults == []


async def test_ctrl_v_pastes_the_clipboard_and_not_the_cockpits_last_copy(tab):
    await tab.press("y")
    await tab.sees("Copied")
    await start_a_comment(tab)
    await tab.page.evaluate("navigator.clipboard.writeText('x'.repeat(2 ** 21))")
    await tab.press("Control+v")
    await tab.is_told("Nothing was pasted")
    await tab.page.evaluate("navigator.clipboard.writeText('from elsewhere\\n<b>[red]second line')")
    await tab.press("Control+v")
    await tab.sees("from elsewhere", "<b>[red]second line")


async def test_a_drag_selects_ctrl_c_copies_and_a_click_is_still_a_click(tab):
    await tab.press("Control+c")
    await tab.sees("To copy, drag across the text")
    x, y, cell = await tab.point_of("Do the work")
    await tab.page.mouse.move(x, y)
    await tab.page.mouse.down()
    await tab.page.mouse.move(x + 11 * cell, y, steps=5)
    await tab.page.mouse.up()
    await tab.page.mouse.move(x + 200, y + 100)
    await tab.press("Control+c")
    await tab.is_told("Copied.")
    assert await tab.page.evaluate("navigator.clipboard.readText()") == "Do the work"
    x, y, _ = await tab.point_of("d diff")
    await tab.page.mouse.click(x, y)
    await tab.sees("made by 1.1")
    assert tab.faults == []


@pytest.mark.parametrize("stalls", ["server", "cockpit"])
async def test_a_stall_is_shown_until_it_ends(tab, stalls):
    process = tab.served.process.pid if stalls == "server" else int(tab.served.children()[0])
    os.kill(process, signal.SIGSTOP)
    try:
        await tab.is_told("Not live")
    finally:
        os.kill(process, signal.SIGCONT)
    await tab.page.get_by_text("Not live").wait_for(state="hidden", timeout=60_000)
    await tab.press("d")
    await tab.sees("made by 1.1")


async def test_after_a_stop_the_page_stays_and_says_what_to_ask_for(tab, serve):
    tab.served.stop()
    await tab.is_told("The lead has stopped sharing")
    await tab.page.get_by_text("Join again").click()
    await tab.is_told("Nothing answers at this link")
    serve("--port", tab.served.port)
    await tab.page.get_by_role("button", name="Set").click()
    await tab.is_told("This link no longer works. Ask the lead for the new one.")
    assert tab.page.url.startswith(tab.served.link)


async def test_reconnecting_replaces_a_stuck_cockpit_under_the_same_name(tab):
    os.kill(int(tab.served.children()[0]), signal.SIGSTOP)
    await tab.page.get_by_role("button", name="Reconnect").click(timeout=60_000)
    await tab.no_longer_sees("d diff")
    await until(lambda: tab.served.said.count("Ana (browser) joined") == 2)
    await start_a_comment(tab)
