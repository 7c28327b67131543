"""What has to stay in sight at 80x24."""

from harness_cockpit.cockpit.screens.base import tell
from support.freeharness import AT_THE_CAP, SDD, hand_off
from support.screen import cockpit
from support.transcripts import Transcript

SMALL = (80, 24)


async def test_a_toast_shows_its_last_word_whatever_its_length(repo):
    async with cockpit(repo.root, size=SMALL) as lead:
        for length in range(50, 58):
            tell(lead.app, f" end{length}".rjust(length, "x"))
            await lead.sees(f"end{length}")


async def test_the_end_of_verifys_output_stays_in_view_above_the_results(repo):
    hand_off(repo)
    async with cockpit(repo.root, size=SMALL) as lead:
        await lead.sees("t verify")
        await lead.press("t")
        await lead.sees("Seconds each")
        lead.app.screen.query("TextArea").first().text = "seq 1001 1100; false"
        await lead.press("ctrl+s")
        await lead.sees("The command did not pass", "1100", "exit 1 ·")


async def test_the_diff_says_how_to_reach_its_hidden_list_of_files(repo):
    hand_off(repo)
    async with cockpit(repo.root, size=SMALL) as lead:
        await lead.sees("d diff")
        await lead.press("d")
        await lead.sees("made by 1.1", "tab files")


async def test_a_form_names_only_the_keys_that_its_fields_have_a_use_for(repo):
    hand_off(repo, then=AT_THE_CAP)
    async with cockpit(repo.root, size=SMALL) as lead:
        await lead.sees("C ruling")
        await lead.press("C")
        await lead.sees("tab next field · ← → choose · ctrl+o editor")
        assert any("too-big" in line and "scope" in line for line in lead.lines)
        await lead.press("d", "tab", "c", "tab", "t")
        await lead.confirm()
        await lead.sees("K close")
        await lead.press("K")
        await lead.sees("Close the task", "state          ruled")
        assert "next field" not in lead.text and "editor" not in lead.text


async def test_help_opens_from_the_burn_view_and_the_timeline(repo):
    async with cockpit(repo.root, size=SMALL) as lead:
        for key, title in (("$", "Cache-read tokens"), ("T", "the past")):
            await lead.press(key)
            await lead.sees(title, "? help")
            await lead.press("?", "G")
            await lead.sees("◐ under way")
            await lead.press("escape", "escape")
            await lead.sees("No sessions or journals here yet")


async def test_a_preview_says_what_is_decided_though_the_verdict_is_below_the_fold(repo):
    hand_off(repo)
    async with cockpit(repo.root, size=SMALL) as lead:
        await lead.sees("x return")
        await lead.press("x")
        await lead.sees("Seconds each")
        await lead.press("ctrl+n")
        await lead.sees("● return")
        await lead.press("n", "ctrl+s")
        await lead.sees("Preview ·", "once written: checkout/1.1: returned")


async def test_the_lists_are_whole_after_a_board_that_came_while_they_were_hidden(repo):
    hand_off(repo)
    async with cockpit(repo.root, size=SMALL) as lead:
        await lead.sees("waiting for an evaluation")
        await lead.press("enter")
        await lead.sees("all in scope")
        repo.write("stray.py", "x")
        await lead.press("R")
        await lead.sees("out of scope: stray.py")
        await lead.press("escape")
        await lead.sees("Needs you", "out of scope: stray.py", "handed off")


async def test_the_rest_of_a_long_line_in_a_preview_does_not_pass_for_a_line_of_its_own(repo):
    repo.write(".superpowers/sdd/login/progress.md", "Task 1: BLOCKED\n")
    decision = "-" + "x" * 150
    async with cockpit(repo.root, size=SMALL) as lead:
        await lead.sees("C ruling")
        await lead.press("C")
        await lead.sees("Cost if wrong")
        lead.app.screen.focused.insert(decision)
        await lead.press("tab", "c", "ctrl+s")
        await lead.sees("Preview ·", "1 file · once written", "j k scroll · nothing is written yet")
        rows = [line[2:-2].rstrip() for line in lead.lines if "xx" in line]
        assert len(rows) > 1 and all(row.startswith(" ↳ ") for row in rows[1:])
        assert "".join(rows).count("x") == decision.count("x")


async def test_an_open_task_says_that_its_worker_ended_while_the_queue_is_hidden(repo):
    hand_off(repo)
    (repo.root / SDD / "1.1.review.md").unlink()
    Transcript.lead(repo.root).dispatch("impl-1_1", f"Read {SDD}/1.1.brief.md").say("Done.")
    async with cockpit(repo.root, size=SMALL) as lead:
        await lead.sees("its worker ended")
        await lead.go_to("checkout/1.1")
        await lead.press("enter")
        await lead.sees("Work so far", "its worker ended with no valid handoff")
        assert "Needs you" not in lead.text


async def test_verify_names_the_keys_that_reach_its_commands(repo):
    hand_off(repo)
    async with cockpit(repo.root, size=SMALL) as lead:
        await lead.sees("t verify")
        await lead.press("t")
        await lead.sees("shift+tab", "twice")
        await lead.press("shift+tab", "shift+tab", "end", *" edited", "ctrl+s")
        await lead.sees("$ true edited")
