"""What the server does for a viewer who reloads, mistypes the link, or is alone with it."""

import aiohttp
import pytest

from harness_cockpit.cockpit.screens.keys import COMMANDS, Keymap
from harness_cockpit.cockpit.serving.browser_keys import browser_keys
from harness_cockpit.cockpit.workspace.history_store import HistoryStore
from harness_cockpit.cockpit.workspace.locations import Locations
from harness_cockpit.cockpit.workspace.workspace import Workspace
from support.freeharness import AT_THE_CAP, hand_off, report_path
from support.repo import wait_for
from support.serving import until


@pytest.fixture
async def client():
    async with aiohttp.ClientSession() as session:
        yield session


async def join(client, served, query):
    line, seen = await client.ws_connect(f"{served.link}ws?{query}"), b""
    while b"quit" not in seen:
        seen += await line.receive_bytes(timeout=60)
    return line


async def last_words(line):
    while (message := await line.receive(timeout=60)).type is aiohttp.WSMsgType.BINARY:
        pass
    return message.extra


def joined(served):
    return [line.partition(" (browser)")[0] for line in served.said.splitlines() if " joined " in line]


async def test_a_tab_that_comes_back_takes_over_its_own_name_and_seat(repo, serve, client):
    served = serve("--viewers", "1")
    before = await join(client, served, "name=Ana&tab=1")
    await join(client, served, "name=Ana&tab=1")
    assert await last_words(before) == "This visit goes on in another tab."
    assert joined(served) == ["Ana", "Ana"] and len(served.children()) == 1


async def test_reloads_in_quick_succession_leave_one_visit(repo, serve, client):
    served = serve("--viewers", "1")
    earlier = [await client.ws_connect(f"{served.link}ws?name=Ana&tab=1") for _ in range(3)]
    await join(client, served, "name=Ana&tab=1")
    assert {await last_words(line) for line in earlier} == {"This visit goes on in another tab."}
    assert set(joined(served)) == {"Ana"} and len(served.children()) == 1


@pytest.mark.parametrize(
    ("typed", "names"), [("Ana", ["Ana", "Ana 2", "Ana 2", "Ana"]), ("", ["guest", "guest 2", "guest 2", "guest 3"])]
)
async def test_nobody_slips_into_the_name_of_one_who_left(repo, serve, client, typed, names):
    served = serve()
    lines = [await join(client, served, f"name={typed}&tab={tab}") for tab in (1, 2)]
    await lines[0].close()
    await until(lambda: "left." in served.said)
    lines += [await join(client, served, f"name={typed}&tab={tab}") for tab in (2, 3)]
    assert joined(served) == names


async def test_the_cockpit_answers_a_beat(repo, serve, client):
    line = await join(client, serve(), "")
    await line.send_json(["beat"])
    while (message := await line.receive(timeout=60)).type is aiohttp.WSMsgType.BINARY:
        pass
    assert message.data == '["beat"]'


async def test_a_link_with_a_stray_end_leads_to_the_page(repo, serve, client):
    served = serve()
    for end in ("/)", "/,", "/>", "//", "/%E2%80%8B", "/)./", ".", ")", "%20", ""):
        async with client.get(f"{served.link[:-1]}{end}?name=Ana") as response:
            assert (response.status, str(response.url)) == (200, f"{served.link}?name=Ana"), end
    async with client.get(f"{served.link}a/b") as response:
        assert response.status == 404 and "The link ends at the slash" in await response.text()


def test_the_server_alone_records_events_and_leaves_their_alerts_to_others(repo, serve):
    hand_off(repo)
    served, history_store = serve(), HistoryStore(Workspace(repo.root, Locations.of_user()).store)
    seen = len(wait_for(history_store.events, 60))
    repo.append(report_path(), AT_THE_CAP)
    calls = wait_for(lambda: [event for event in history_store.events()[seen:] if event.kind.needs_you], 60)
    served.stop()
    assert history_store.claim(calls) == calls


@pytest.mark.parametrize("chosen", [{}, {"submit": "ctrl+w", "close": ["ctrl+n", "f2"], "accept": "ctrl+v"}])
def test_every_command_has_a_key_that_a_browser_hands_over(chosen):
    keymap = Keymap(browser_keys(chosen))
    every = {name: keymap[name].keys for name in COMMANDS} | keymap.chosen
    assert all(keys and not {*keys} & {"ctrl+n", "ctrl+t", "ctrl+w", "ctrl+c", "ctrl+v"} for keys in every.values())
    assert sum("f2" in keys for keys in every.values()) == 1
