import asyncio
import subprocess
from contextlib import suppress
from urllib.parse import urlsplit

import pytest

from support.freeharness import AT_THE_CAP, hand_off, report_path
from support.repo import COCKPIT, Repo
from support.screen import cockpit
from support.serving import IN_ONE_BROWSER, Tab, close_pages, until

pytestmark = IN_ONE_BROWSER


@pytest.fixture
def edited(tmp_path, monkeypatch):
    """A file that exists once an editor has run."""
    monkeypatch.setenv("EDITOR", f"touch {tmp_path}/edited")
    return tmp_path / "edited"


async def test_a_viewer_reads_and_comments_but_cannot_act_and_nothing_leaves_the_server(repo, serve, browser, edited):
    hand_off(repo)
    before, served = repo.files(), serve()
    tab = await Tab.open(browser, f"{served.link}?name=Ana&ping=/elsewhere")
    await tab.sees("Needs you", "Do the work", "read-only", "d diff")
    assert await tab.page.locator("#terminal canvas").first.is_visible()
    assert not await tab.page.locator("#notice").is_visible()
    await tab.press("a")
    await tab.sees("No accept: the cockpit is read-only")
    await tab.press("e")
    await tab.sees("No editor")
    await tab.press("d")
    await tab.sees("made by 1.1")
    await tab.press("j", "j", "c")
    await tab.sees("Comment · src/a.py")
    assert "ctrl+o" not in tab.text
    await tab.press("Control+o")
    await tab.sees("from a browser")
    await tab.press(*"too vague", "Control+s")
    await tab.no_longer_sees("Comment · src/a.py")
    await until(lambda: "too vague" in repo.cockpit("diff", "checkout/1.1").out)
    assert repo.files() == before and not edited.exists()
    assert {urlsplit(address).netloc for address in tab.requested} == {f"127.0.0.1:{served.port}"}
    assert all(served.secret in address for address in tab.requested)
    assert tab.faults == []


async def test_with_the_flag_a_ruling_is_written_under_the_name_from_the_page(repo, serve, browser):
    hand_off(repo, then=AT_THE_CAP)
    served = serve("--allow-actions")
    tab = await Tab.open(browser, served.link)
    await tab.sees("C ruling")
    await tab.page.get_by_label("Your name").fill("lead")
    await tab.press("Enter")
    await until(lambda: any(address.startswith("ws:") and "name=lead" in address for address in tab.requested))
    await tab.sees("C ruling")
    await tab.press("C")
    await tab.sees("Cost if wrong")
    await tab.press(*"split", "Tab", *"a day", "Tab", "t", "Control+s")
    await tab.sees("+## Controller ruling")
    await tab.press("Control+s")
    await tab.sees("Written.")
    assert "lead (browser), " in repo.read(report_path())


async def test_with_the_flag_there_is_still_no_editor_and_no_shell(repo, serve, browser, edited, tmp_path):
    hand_off(repo, verify=f"`touch {tmp_path}/ran`")
    tab = await Tab.open(browser, serve("--allow-actions").link)
    await tab.sees("a accept")
    await tab.press("e")
    await tab.sees("No editor: nothing can be run")
    await tab.press("t")
    await tab.no_longer_sees("No editor")
    await tab.sees("nothing can be run")
    await tab.press("Control+z", "a")
    await tab.sees("Reason", "Override")
    assert "An agent wrote these" not in tab.text
    await tab.press("Control+o")
    await tab.sees("No editor")
    assert not edited.exists() and not (tmp_path / "ran").exists()


async def test_a_link_out_of_the_repository_shows_nothing(repo, serve, browser, tmp_path):
    hand_off(repo)
    (repo.root / report_path()).rename(tmp_path / "private.md")
    (repo.root / report_path()).symlink_to(tmp_path / "private.md")
    assert "unreadable" not in str(repo.item("checkout/1.1"))
    tab = await Tab.open(browser, serve().link)
    await tab.sees("outside what is shared")
    assert "12 passed" not in tab.text


async def test_an_awkward_path_is_shown_and_nothing_in_it_is_run(tmp_path, capsys, monkeypatch, serve, browser):
    odd = Repo.create(tmp_path / "-a b'; touch ran; $(touch ran) <b>", capsys)
    hand_off(odd)
    odd.write("click.py", "open('ran', 'w')")
    monkeypatch.chdir(odd.root)
    tab = await Tab.open(browser, serve(odd.root).link)
    await tab.sees("Do the work")
    assert await tab.page.title() == f"cockpit · {odd.root.name}"
    assert not list(tmp_path.rglob("ran"))


async def test_the_cap_is_explained_and_a_seat_is_freed_by_leaving(repo, serve, browser):
    served = serve("--viewers", "1")
    first = await Tab.open(browser, served.link)
    await first.sees("q quit")
    await first.press("D")
    await first.sees("The demo cannot be started from a browser")
    second = await Tab.open(browser, served.link)
    await second.is_told("The cockpit is full: it takes 1 viewer at a time.")
    assert len(served.children()) == 1
    await first.press("q")
    await first.is_told("You have left the cockpit.")
    await second.page.get_by_text("Join again").click()
    await second.sees("q quit")
    served.process.terminate()
    await second.is_told("The lead has stopped sharing")


async def test_a_forwarded_port_works_but_a_page_on_another_port_or_without_the_secret_does_not(repo, serve, browser):
    hand_off(repo)
    served = serve()

    async def copy(reader, writer):
        with suppress(ConnectionError):
            while chunk := await reader.read(2**16):
                writer.write(chunk)
        writer.close()

    async def forward(reader, writer):
        far_reader, far_writer = await asyncio.open_connection("127.0.0.1", served.port)
        await asyncio.gather(copy(reader, far_writer), copy(far_reader, writer))

    tunnel = await asyncio.start_server(forward, "127.0.0.1", 0)
    near = f"localhost:{tunnel.sockets[0].getsockname()[1]}"
    tab = await Tab.open(browser, f"http://{near}/{served.secret}")
    await tab.sees("Do the work")
    assert {urlsplit(address).netloc for address in tab.requested} == {near}

    stranger = await Tab.open(browser, f"http://{near}/")
    assert stranger.response.status == 403
    await stranger.is_told("secret is missing or wrong")

    async def other_site(reader, writer):
        await reader.readline()
        writer.write(b"HTTP/1.0 200 OK\r\nContent-Type: text/html\r\n\r\n<p>Another site")
        writer.close()

    site = await asyncio.start_server(other_site, "127.0.0.1", 0)
    await stranger.page.goto(f"http://127.0.0.1:{site.sockets[0].getsockname()[1]}/")
    opens = "to => new Promise(say => Object.assign(new WebSocket(to), {onopen: () => say(1), onerror: () => say(0)}))"
    assert await stranger.page.evaluate(opens, f"ws://127.0.0.1:{served.port}/{served.secret}/ws") == 0
    await until(lambda: any("WebSocket" in fault and "403" in fault for fault in stranger.faults))
    assert len(served.children()) == 1
    await close_pages(browser)
    tunnel.close()
    site.close()


async def test_a_viewer_pairs_with_the_lead(repo, serve, browser):
    hand_off(repo)
    async with cockpit(repo.root) as lead:
        tab = await Tab.open(browser, f"{serve().link}?name=Ana")
        await tab.sees("d diff")
        await tab.press("d")
        await tab.sees("made by 1.1")
        await lead.sees("Ana (browser)")
        await lead.press("p")
        await lead.sees("following Ana", "made by 1.1")
        await tab.press("j", "j", "c")
        await tab.sees("Comment · src/a.py")
        await tab.press(*"too vag")
        await lead.sees("too vag")
        await tab.press(*"ue", "Control+s")
        await until(lambda: b"too vague" in subprocess.check_output([COCKPIT, "diff", "checkout/1.1"]))
        subprocess.run([COCKPIT, "evaluate", "1.1", "--return", "--reason", "see comments", "--yes"], check=True)
    written = repo.read(report_path())
    assert "too vague" in written and "Decided by: lead (with Ana (browser))" in written
