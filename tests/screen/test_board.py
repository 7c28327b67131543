import pytest
from rich.cells import cell_len

from harness_cockpit.cockpit.app import CockpitApp
from harness_cockpit.cockpit.core.plugins import harnesses
from harness_cockpit.cockpit.opening import open_backend
from support.freeharness import ACCEPTED, AT_THE_CAP, dispatch, hand_off, report_path, tick
from support.oat import write_project
from support.screen import Lead, cockpit


@pytest.fixture
def three(repo):
    hand_off(repo, "1.1", ["a.py"], AT_THE_CAP, scope=["a.py"], title="Bound the retries")
    hand_off(repo, "1.2", ["b.py"], scope=["b.py"], title="Total the cart")
    hand_off(repo, "1.3", ["c.py"], ACCEPTED + "round 1/5: 0/0\n", scope=["c.py"], title="Parse prices")
    tick(repo, "1.3")
    return repo


@pytest.mark.quick
async def test_the_footer_offers_what_applies_and_other_keys_say_why(three):
    async with cockpit(three.root) as lead:
        await lead.sees("C ruling")
        assert "a accept" not in lead.lines[-1]
        await lead.press("j")
        await lead.sees("a accept  x return")
        assert "C ruling" not in lead.lines[-1]
        await lead.press("P")
        await lead.sees("No promote:", "oat projects")


async def test_a_snoozed_item_keeps_its_keys(three):
    async with cockpit(three.root, size=(200, 40)) as lead:
        await lead.go_to("checkout/1.2")
        await lead.press("z")
        await lead.sees("snoozed until", "a accept  x return", "z wake")


async def test_before_the_first_reading_nothing_is_said_to_be_missing(three):
    backend = open_backend([three.root])
    reading = backend.readers[0]._journal_lock
    reading.acquire()
    async with CockpitApp(backend).run_test(size=(140, 40)) as pilot:
        lead = Lead(pilot)
        await lead.press("j", "enter", "escape")
        await lead.sees("reading…", "Needs you", "q quit")
        assert "Nothing" not in lead.text and "demo" not in lead.text
        reading.release()
        await lead.sees("2 need you", "C ruling")


async def test_a_board_that_comes_while_the_screen_is_being_mounted_is_shown(three):
    backend = open_backend([three.root])
    backend.read_board()  # so that no later board differs from the first
    reading = backend.readers[0]._journal_lock
    reading.acquire()

    class JustTooLate(CockpitApp):
        def get_default_screen(self):
            screen = super().get_default_screen()
            reading.release()
            assert self._has_board.wait(60)
            return screen

    async with JustTooLate(backend).run_test(size=(140, 40)) as pilot:
        await Lead(pilot).sees("2 need you", "C ruling")


async def test_finished_work_folds(three):
    async with cockpit(three.root) as lead:
        await lead.sees("▸ 1 finished")
        assert "Parse prices" not in lead.text
        await lead.press("tab", "G", "space", "j")
        await lead.until(lambda: lead.selected == "checkout/1.3")


async def test_the_filter_narrows_both_lists_and_keys_typed_into_it_decide_nothing(three):
    async with cockpit(three.root) as lead:
        await lead.press("/", *"cart")
        await lead.no_longer_sees("Bound the retries")
        await lead.press("enter")
        assert lead.selected == "checkout/1.2"
        await lead.press("/", *"xq")
        await lead.sees("Nothing matches the filter")
        await lead.press("escape")
        await lead.sees("Bound the retries", "Total the cart")


async def test_the_palette_runs_commands_and_help_lists_keys(three):
    async with cockpit(three.root) as lead:
        await lead.press("ctrl+p", *"theme", "enter")
        await lead.until(lambda: lead.app.theme == "light")
        await lead.press("?")
        await lead.sees("Write the controller ruling")
        await lead.press("escape", ":", *"ruling", "enter")
        await lead.sees("Controller ruling · checkout/1.1")


async def test_help_starts_with_moving_then_the_selected_items_keys_and_has_none_of_another_harness(three):
    def helps(harness):
        return {each.help for action in harness.adapter.actions() for each in action.shortcuts if each.key}

    def page():
        frame = lead.app.screen.frame.content_region
        return [line[frame.x : frame.right].strip() for line in lead.lines[frame.y : frame.bottom]]

    write_project(three)
    async with cockpit(three.root) as lead:
        await lead.go_to("checkout/1.1")
        await lead.press("?")
        await lead.sees("Move ─")
        lines = page()
        for _ in range(4):
            await lead.press("ctrl+d")
            lines += page()
        assert any(line.startswith("Marks ─") for line in lines), "the whole of it was read"
    headings = [number for number, line in enumerate(lines) if "───" in line]
    move, decide, board = (lines[number].partition(" ─")[0] for number in headings[:3])
    assert (any(lines[: headings[0]]), move, board) == (False, "Move", "Many at once")
    assert decide.startswith("Decide  on ") and decide.endswith("1.1")
    assert "C               Write the controller ruling" in "\n".join(lines[headings[1] : headings[2]])
    [own] = (helps(each) for each in harnesses() if each.name == "freeharness")
    others = set().union(*map(helps, harnesses())) - own
    assert others and [each for each in others if any(f"  {each}" in line for line in lines)] == []


async def test_the_mouse_selects_opens_tabs_and_presses_hints(three):
    async with cockpit(three.root) as lead:
        await lead.sees("In the last 24 hours")
        await lead.click("waiting for an evaluation")
        await lead.until(lambda: lead.selected == "checkout/1.2")
        await lead.click("Brief ")
        await lead.sees("## Write scope")
        await lead.click("x return")
        await lead.sees("Verify · checkout/1.2")
        await lead.click("Skip")
        await lead.sees("● return")


async def test_a_finding_jumps_to_its_line_in_a_long_journal_which_can_be_searched(repo):
    filler = "".join(f"line {number} {'word ' * 20}\n" for number in range(6500))
    hand_off(repo, then=f"{ACCEPTED}{filler}round 6/5: 0/1\n{filler[:5000]}")
    assert (repo.root / report_path()).stat().st_size > 700_000
    number = repo.read(report_path()).split("\n").index("round 6/5: 0/1") + 1
    async with cockpit(repo.root) as lead:
        await lead.sees("past the cap")
        await lead.press("enter", "j", "enter")
        await lead.sees(f"▌{number} round 6/5: 0/1")
        await lead.press("/", *"line 3210 ", "enter")
        await lead.sees(" line 3210 word")
        await lead.press("escape")
        await lead.sees("Findings")


@pytest.mark.parametrize("title", ["test_a[case] list[str] [/tmp/x]", "[@click=app.quit]x[/] $primary \\[b]"])
async def test_a_title_is_shown_exactly_everywhere(repo, title):
    hand_off(repo, title=title)
    async with cockpit(repo.root, size=(200, 40)) as lead:
        await lead.until(lambda: lead.text.count(title) == 3)
        await lead.press(":", *"go to")
        await lead.sees(f"Go to checkout/1.1  {title}")


async def test_controls_in_a_journal_never_reach_the_screen(repo):
    hand_off(repo, then="\x1b[2J\u202e end", title="a\x1b]0;x\x07")
    async with cockpit(repo.root) as lead:
        await lead.sees("Overview")
        await lead.press("[", "[")
        await lead.sees("\ufffd[2J\ufffd end")
        assert not set(lead.text) & set("\x1b\x07\u202e")


async def test_wide_characters_keep_the_columns_aligned_at_80x24(repo):
    dispatch(repo, "1.1", title="再試行の予算を制限する" * 5)
    dispatch(repo, "1.2", title="x再試行の予算を制限する" * 5, scope=["b/"])
    dispatch(repo, "1.3", scope=["c/"])
    async with cockpit(repo.root, size=(80, 24)) as lead:
        await lead.sees("1.3")
        assert len({cell_len(line[: line.index("briefed")]) for line in lead.lines if "briefed" in line}) == 1
        assert {cell_len(line) for line in lead.lines} == {80}


async def test_a_narrow_terminal_shows_one_pane_at_a_time(three):
    async with cockpit(three.root, size=(80, 24)) as lead:
        await lead.sees("Needs you")
        assert "Overview" not in lead.text
        await lead.press("enter")
        await lead.sees("Overview", "claimed")
        assert "Needs you" not in lead.text
        await lead.press("escape", "j")
        await lead.until(lambda: lead.selected == "checkout/1.2")


async def test_a_tiny_terminal_still_works(three):
    async with cockpit(three.root) as lead:
        await lead.pilot.resize_terminal(24, 8)
        await lead.press("enter", "]", "]", "?", "escape", "C")
        await lead.sees("Preview")


async def test_a_branch_that_does_not_fit_the_top_bar_is_left_out_whole(three):
    three.git("switch", "-qc", "feature/" + "long" * 12)
    async with cockpit(three.root, size=(80, 24)) as lead:
        await lead.until(lambda: lead.app.board_screen.live.repositories[0].branch)
        assert "shop   2 need you" in lead.lines[0]
        await lead.pilot.resize_terminal(140, 24)
        await lead.sees("shop on feature/longlong")


async def test_a_queue_that_gets_more_room_shows_its_most_urgent_rows_again(repo):
    for number in range(1, 21):
        hand_off(repo, f"1.{number}", [f"{number}.py"], scope=[f"{number}.py"])
    async with cockpit(repo.root, size=(140, 20)) as lead:
        queue = lead.pilot.app.board_screen.panes.queue
        await lead.sees("20 need you")
        await lead.press(*"jjjjjj")
        await lead.until(lambda: queue.top > 0)
        await lead.pilot.resize_terminal(140, 60)
        await lead.until(lambda: queue.top == 0)
