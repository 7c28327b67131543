import pytest

from support.freeharness import ACCEPTED, AT_THE_CAP, dispatch, hand_off, handoff, report_path
from support.screen import cockpit

BODY = "".join(f"value_{number} = {number}\n" for number in range(120))


@pytest.fixture
def changed(repo):
    repo.write("src/a.py", BODY)
    repo.commit()
    hand_off(repo, files=["src/a.py", "src/b.py"], why="Why.\nR:1.1.1: keep E3")
    repo.write("src/a.py", BODY.replace("= 10\n", "= 'ten'\n").replace("= 100\n", "= 'hundred'\n"))
    return repo


async def open_diff(lead):
    await lead.sees("d diff")
    await lead.press("d")
    await lead.sees("working tree")


def cursor_line(lead):
    return next((line.rpartition("▌")[2] for line in lead.lines if "▌" in line), "")


async def test_hunks_files_search_and_copy(changed):
    async with cockpit(changed.root) as lead:
        await open_diff(lead)
        await lead.press("]", "]")
        await lead.until(lambda: "@@ -98" in cursor_line(lead))
        await lead.press("y")
        await lead.until(lambda: lead.app.clipboard == "src/a.py:101")
        await lead.press("}")
        await lead.until(lambda: "src/b.py" in cursor_line(lead))
        await lead.press("/", *"'TEN'", "enter")
        await lead.until(lambda: "+ value_10 = 'ten'" in cursor_line(lead))


async def test_a_wide_terminal_shows_both_sides_and_v_switches(changed):
    async with cockpit(changed.root, size=(230, 40)) as lead:
        await open_diff(lead)

        def side_by_side():
            return any("value_10 = 10" in line and "value_10 = 'ten'" in line for line in lead.lines)

        await lead.until(side_by_side)
        await lead.press("v")
        await lead.until(lambda: not side_by_side())


async def test_the_diff_holds_still_says_that_it_is_out_of_date_and_then_shows_only_what_is_new(changed):
    async with cockpit(changed.root) as lead:
        await open_diff(lead)
        await lead.press("r", "r")
        await lead.sees("2/2 reviewed")
        changed.write("src/b.py", "made by 1.1\nround two\n")
        await lead.sees("out of date", "src/b.py")
        assert "round two" not in lead.text
        await lead.press("a")
        await lead.sees("Press R to read it again")
        await lead.press("R")
        await lead.sees("1/2 reviewed", "+ round two")
        await lead.press("s")
        await lead.sees("since your last look", "1 file +1 -0")
        assert "src/a.py" not in lead.text


async def test_comments_and_a_cited_ruling_become_items_of_the_evaluation(changed):
    async with cockpit(changed.root, size=(80, 24)) as lead:
        await open_diff(lead)
        await lead.press("/", *"'ten'", "enter", "c", *"not a number", "escape", "c")
        await lead.sees("Comment · src/a.py:11", "not a number")
        await lead.press("tab", "left", "ctrl+s")
        await lead.sees("┃ P1 line 11 not a number")
        await lead.press("}", "!")
        await lead.sees("P0 why-digest")
        await lead.press("ctrl+s", "x")
        await lead.sees("An agent wrote these")
        await lead.press("ctrl+n")
        await lead.sees("Reason", "P1 src/a.py:11")
        await lead.type("see above")
        await lead.confirm()
        await lead.sees("Needs you", "returned")
    assert "- P1 src/a.py:11: not a number\n- P0 src/b.py:1: why-digest: this departs from R:1.1.1" in changed.read(
        report_path()
    )


async def test_a_thousand_files_and_a_hundred_thousand_lines(repo):
    files = [f"src/f{number:04}.py" for number in range(1000)]
    dispatch(repo)
    for name in files:
        repo.write(name, f"# {name}\n" + "x = 1\n" * 99)
    repo.write(report_path(), handoff(files))
    async with cockpit(repo.root) as lead:
        await open_diff(lead)
        await lead.sees("1,000 files +100000")
        await lead.press("/", *"f0500.py", "enter")
        await lead.sees("+ # src/f0500.py")
        await lead.press("G", "{", "{")
        await lead.sees("─ src/f0999.py")


async def test_t_runs_verify_decides_nothing_and_its_output_can_be_searched(repo):
    hand_off(repo, verify="`seq 1000 1300; echo 9 passed, 2 failed`")
    before = repo.files()
    async with cockpit(repo.root) as lead:
        await lead.sees("t verify")
        await lead.press("t")
        await lead.sees("An agent wrote these")
        await lead.press("enter")
        await lead.sees("“12 passed”   you ran ✗ 9 passed, 2 failed", "Done")
        await lead.press("/", *"1007", "enter")
        await lead.sees("1008")
        await lead.press("escape")
        await lead.sees("✗ you ran: 9 passed, 2 failed", "your run failed: 9 passed, 2 failed")
    assert repo.files() == before


async def test_the_time_limit_can_be_changed(repo):
    hand_off(repo, verify="`sleep 600`")
    async with cockpit(repo.root) as lead:
        await lead.sees("t verify")
        await lead.press("t")
        await lead.sees("Seconds each")
        await lead.press("shift+tab", *["backspace"] * 3, "1", "ctrl+s")
        await lead.sees("timed out")


async def test_round_close_log_and_undo_with_keys(repo):
    hand_off(repo, then=ACCEPTED)
    async with cockpit(repo.root) as lead:
        await lead.go_to("checkout/1.1")
        await lead.press("O")
        await lead.sees("round 1/5", "Still open")
        await lead.press("0", "tab", "0")
        await lead.confirm()
        await lead.sees("K close")
        before = repo.files()
        await lead.press("K")
        await lead.sees("Close the task", "approved")
        await lead.confirm()
        await lead.press("@")
        await lead.sees("checkout/1.1: closed", "round 1/5: 0/0", "+- [x] 1.1")
        await lead.press("u")
        await lead.sees("Undo · checkout/1.1: closed", "+- [ ] 1.1")
        await lead.press("ctrl+s")
        await lead.sees("undid close")
    assert repo.files() == before


async def test_an_overwritten_ruling_is_offered_back(repo):
    hand_off(repo, then=AT_THE_CAP)
    theirs = repo.read(report_path())
    repo.cockpit("rule", "1.1", "--finding=f", "--decision=d", "--cost=c", "--outcome=scope")
    ours = repo.read(report_path())
    async with cockpit(repo.root) as lead:
        await lead.sees("not by you")
        repo.write(report_path(), theirs)
        await lead.sees("your decision was overwritten", "U put back")
        await lead.press("U")
        await lead.sees("Put back what")
        await lead.until(lambda: "Reading" not in lead.text)
        await lead.confirm()
    assert repo.read(report_path()) == ours


async def test_only_a_file_that_was_seen_whole_counts_as_looked_at(changed):
    changed.write("src/b.py", BODY)
    async with cockpit(changed.root) as lead:
        await open_diff(lead)
        await lead.sees("'hundred'", "+ value_0 = 0")
        await lead.press("escape")
        await lead.sees("Needs you")
    unseen = changed.cockpit("diff", "1.1", "--since-last-look").out
    assert ("src/a.py" in unseen, "+value_119" in unseen) == (False, True)
