"""Two real applications on one repository."""

import asyncio
import contextvars
from contextlib import asynccontextmanager

from harness_cockpit.models.settings import Settings
from support.freeharness import hand_off, report_path
from support.repo import Repo
from support.screen import Lead, cockpit


class Partner(Lead):
    @property
    def lines(self):
        with self.app._context():
            return super().lines

    async def click(self, text, times=1):
        """The pilot draws whatever is due, in the caller's task."""
        with self.app._context():
            await super().click(text, times)


@asynccontextmanager
async def person(name, *roots, **options):
    """Textual keeps the running application in a context variable, so each runs in a task of its own."""
    ready, done = asyncio.Future(), asyncio.Event()

    async def sit():
        async with cockpit(*roots, settings=Settings(name=name), **options) as lead:
            ready.set_result(Partner(lead.pilot))
            await done.wait()

    task = asyncio.create_task(sit(), context=contextvars.Context())
    await asyncio.wait([ready, task], return_when=asyncio.FIRST_COMPLETED)
    try:
        yield ready.result()
    finally:
        done.set()
        await task


def row_with(lead, *words):
    return any(all(word in line[:60] for word in words) for line in lead.lines)


def view(lead):
    return lead.app.screen._view


async def open_diff(lead):
    await lead.go_to("checkout/1.2")
    await lead.sees("d diff")
    await lead.press("d")
    await lead.sees("value_0 = 0 + 1")


async def test_each_sees_who_is_here_and_on_which_item_until_they_leave(shop):
    before = shop.files()
    async with person("ana", shop.root) as ana:
        await ana.press("p")
        await ana.sees("Nobody else")
        async with person("ana", shop.root, read_only=True, size=(80, 24)) as other:
            await ana.sees("with ana #2", "p follow")
            await other.sees("with ana", "read-only")
            await other.go_to("checkout/1.2")
            await ana.until(lambda: row_with(ana, "1.2", "@ana #2") and not row_with(ana, "1.1", "@ana #2"))
            assert ana.selected == "checkout/1.1"
        await ana.no_longer_sees("#2")
    assert shop.files() == before


async def test_a_comment_shows_as_it_is_typed_kept_changed_and_removed_and_moves_nothing(shop):
    async with person("ana", shop.root) as ana, person("bob", shop.root, read_only=True) as bob:
        await open_diff(ana)
        await open_diff(bob)
        await ana.press("]", "]", "]", "k", "k", "k", "k", "j", "j", "j", "j")

        def place():
            return view(ana).row, view(ana).cursor - view(ana).top

        still = place()
        await bob.press("/", *"= 10 + 1", "enter", "c", *"off by")
        await ana.until(lambda: any(row.text == "off by" for row in view(ana)._rows[0]))
        assert place() == still
        await ana.press("g")
        await ana.sees("┆ P2 line 11 bob is writing: off by", "bob at src/a.py:11")
        await bob.press(*" one", "ctrl+s")
        await ana.sees("┃ P2 line 11 bob: off by one")
        await bob.press("j", "c", "!", "ctrl+s")
        await ana.sees("┃ P2 line 11 bob: off by one!")
        await ana.click("off by one!")
        await ana.press("c", *"agreed", "ctrl+s")
        await bob.sees("ana: agreed", "┃ P2 line 11 off by one!")
        await bob.press("c", "ctrl+u", "ctrl+s")
        await ana.no_longer_sees("off by")
        await bob.press("c", *"rename", "ctrl+s")
        await ana.sees("┃ P2 line 11 bob: rename")
        await ana.press("x")
        await ana.sees("An agent wrote these")
        await ana.press("ctrl+n")
        await ana.sees("Reason")
        await ana.type("no")
        await ana.confirm()
        await bob.sees("ana: checkout/1.2: returned")
        await bob.no_longer_sees("agreed")
    written = shop.read(report_path("1.2"))
    assert "- P2 src/a.py:11: agreed\n- P2 src/a.py:11: rename (by bob)\n" in written
    assert "- Decided by: ana (with bob), " in written
    [entry] = shop.cockpit("log", "--json").json["entries"]
    assert (entry["who"], entry["present"]) == ("ana", ["bob"])


async def test_following_opens_moves_and_closes_the_diff_until_the_follower_moves(shop):
    async with person("ana", shop.root) as ana, person("bob", shop.root, size=(80, 24)) as bob:
        await bob.sees("with ana")
        await bob.press("p")
        await bob.sees("following ana")
        await open_diff(ana)
        await ana.press("/", *"value_90", "enter")
        await bob.sees("value_90", "following ana")
        await bob.until(lambda: view(bob).spot == view(ana).spot)
        await ana.press("escape")
        await bob.sees("Needs you", "following ana")
        await ana.press("d")
        await bob.sees("value_0 ", "following ana")
        await bob.press("j", "j")
        await bob.no_longer_sees("following")
        await ana.press("/", *"value_113", "enter")
        await bob.sees("ana at src/a.py:114")
        assert view(bob).cursor == 2
        await bob.press("p")
        await bob.sees("value_113")
        await bob.press("p")
        await bob.no_longer_sees("following")


async def test_a_follower_who_reads_side_by_side_comes_to_rest_beside_a_removed_line(shop):
    async with person("ana", shop.root, size=(80, 24)) as ana, person("bob", shop.root, size=(200, 24)) as bob:
        await bob.sees("with ana")
        await bob.press("p")
        await open_diff(ana)
        await ana.press("j", "j")
        await bob.sees("value_0", "following ana")
        await bob.until(lambda: view(bob).cursor == 2)
        assert (view(ana).spot.new, view(bob).spot.new) == (None, 1)
        await bob.press("j")
        await ana.sees("bob at src/a.py:2")
        assert "following" not in bob.text


async def test_two_who_follow_each_other_meet_and_the_one_who_moves_leads(shop):
    async with person("ana", shop.root) as ana, person("bob", shop.root) as bob:
        await bob.go_to("checkout/1.2")
        await ana.until(lambda: row_with(ana, "1.2", "@bob"))
        await asyncio.gather(ana.press("p"), bob.press("p"))
        await ana.until(lambda: ana.selected == bob.selected and row_with(ana, ana.selected, "@bob"))
        await ana.go_to("checkout")
        await bob.until(lambda: bob.selected == "checkout")
        await ana.sees("with bob")
        await bob.sees("following ana")


async def test_other_worktrees_and_other_sets_of_repositories_meet_where_they_overlap(shop, tmp_path, capsys):
    shop.commit()
    shop.git("worktree", "add", "-q", str(tmp_path / "side"))
    mine = Repo.create(tmp_path.resolve() / "mine", capsys)
    hand_off(mine, "7.7")
    async with person("ana", shop.root) as ana, person("bob", tmp_path / "side", mine.root) as bob:
        await ana.sees("with bob")
        await ana.press("p")
        await bob.go_to("checkout/1.2")
        await ana.until(lambda: ana.selected == "checkout/1.2" and row_with(ana, "1.2", "@bob"))
        await bob.go_to("checkout/7.7")
        await ana.no_longer_sees("@bob")
        assert (ana.selected, "following bob" in ana.text) == ("checkout/1.2", True)


async def fill_ruling(lead, decision):
    await lead.sees("C ruling")
    await lead.press("C")
    await lead.sees("What you decide")
    await lead.press(*decision, "tab", "d", "tab", "t")


async def test_the_first_decision_stops_the_others_preview_and_form_and_the_draft_stays(shop):
    async with person("ana", shop.root) as ana, person("bob", shop.root) as bob:
        await fill_ruling(bob, "merge")
        await fill_ruling(ana, "split")
        await bob.press("ctrl+s")
        await bob.sees("Preview ·")
        await ana.confirm()
        theirs = shop.read(report_path())
        await bob.sees("ana (with bob) decided first: checkout/1.1: ruled too-big", "Decision: split")
        await bob.press("ctrl+s", "escape")
        await bob.sees("decided first", "merge")
        await bob.press("ctrl+s")
        assert "Preview" not in bob.text
        await bob.press("escape", "C")
        await bob.sees("Your draft is back", "merge")
    assert shop.read(report_path()) == theirs


async def test_a_command_stops_a_running_verify(shop, monkeypatch):
    hand_off(shop, "1.3", ["c.py"], scope=["c.py"], verify="`test $COCKPIT_NAME || { echo $((6*7))x; sleep 600; }`")
    async with person("ana", shop.root) as ana:
        await ana.go_to("checkout/1.3")
        await ana.press("a")
        await ana.sees("An agent wrote these")
        await ana.press("ctrl+s")
        await ana.sees("42x")
        monkeypatch.setenv("COCKPIT_NAME", "cy")
        assert shop.cockpit("evaluate", "1.3", "--return", "--reason", "no", "--yes").code == 0
        await ana.sees("cy (with ana) decided first: checkout/1.3: returned", "cancelled")
        await ana.press("ctrl+s", "ctrl+n")
        assert "Verify ·" in ana.text
        await ana.press("escape")
        await ana.no_longer_sees("decided first")
    assert "- Decided by: cy (with ana), " in shop.read(report_path("1.3"))
