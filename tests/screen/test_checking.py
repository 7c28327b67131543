"""While git is being asked the queue says so, and no row moves under the pointer or the selection."""

import os
import shutil
import time

import pytest

from support.freeharness import dispatch, hand_off
from support.screen import cockpit


@pytest.fixture
def answer(repo, tmp_path, monkeypatch):
    """git gives no diff until this is called."""
    gate, slow = tmp_path / "gate", tmp_path / "bin/git"
    slow.parent.mkdir()
    # Shut while it exists, so that no git is left waiting once the test's folder has gone.
    gate.touch()
    waits = f'case "$*" in *--numstat*) while [ -e {gate} ]; do sleep 0.05; done;; esac'
    slow.write_text(f'#!/bin/sh\n{waits}\nexec {shutil.which("git")} "$@"\n')
    slow.chmod(0o755)
    monkeypatch.setenv("PATH", f"{slow.parent}:{os.environ['PATH']}")
    yield gate.unlink
    gate.unlink(missing_ok=True)


@pytest.fixture
def three(repo):
    """Only git shows that the last of them is the most urgent: it claims a file that is not there."""
    for number in "123":
        hand_off(repo, f"1.{number}", [f"p{number}/a.py"], scope=[f"p{number}/"])
    (repo.root / "p3/a.py").unlink()


class Clock:
    def __init__(self):
        self.now = time.time()

    def __call__(self):
        return self.now


def line_of(lead, text):
    return next((y for y, line in enumerate(lead.lines) if text in line[:50]), -1)


def places(lead):
    return [line_of(lead, f"checkout/1.{number}") for number in "123"]


async def checked(lead):
    await lead.until(lambda: not lead.app.board_screen.panes.board.checking)
    await lead.pilot.pause()


async def test_an_empty_queue_does_not_look_final_until_git_has_answered(repo, answer):
    dispatch(repo)
    async with cockpit(repo.root) as lead:
        await lead.sees("Needs you · checking…", "still checking")
        assert "Nothing needs you" not in lead.text and "0 need you" not in lead.text
        answer()
        await lead.sees("Nothing needs you.", "0 need you")
        await lead.no_longer_sees("checking…")


async def test_left_alone_the_queue_is_sorted_as_the_check_ends(repo, three, answer):
    async with cockpit(repo.root) as lead:
        await lead.sees("Needs you · 3 · checking…")
        assert places(lead) == sorted(places(lead))
        answer()
        await lead.until(lambda: 0 < places(lead)[2] < places(lead)[0])
        assert lead.selected == "checkout/1.1"


@pytest.mark.parametrize("size", [(140, 40), (80, 24)])
async def test_rows_stay_under_the_pointer_until_it_leaves(repo, three, answer, size):
    async with cockpit(repo.root, size=size, clock=Clock()) as lead:
        await lead.sees("Needs you · 3 · checking…")
        before = places(lead)
        assert 0 < before[0] < before[1] < before[2]
        await lead.pilot.hover(offset=(10, before[1]))
        answer()
        await lead.sees("held still", "no transcripts")
        assert places(lead) == before
        await lead.pilot.click(offset=(10, before[1]))
        assert (lead.selected, places(lead)) == ("checkout/1.2", before)
        await lead.pilot.hover(offset=(10, 0))
        await lead.until(lambda: places(lead)[2] == before[0])


async def test_a_selected_row_stays_until_the_lead_has_rested(repo, three, answer):
    async with cockpit(repo.root, clock=(clock := Clock())) as lead:
        await lead.sees("Needs you · 3 · checking…")
        await lead.press("j")
        before = places(lead)
        clock.now += 60
        answer()
        await lead.sees("held still")
        assert places(lead) == before
        clock.now += 60
        await lead.until(lambda: places(lead)[2] == before[0])
        assert lead.selected == "checkout/1.2" and "held still" not in lead.text


async def test_the_work_list_stays_under_the_pointer_as_it_and_the_queue_grow(repo):
    dispatch(repo, "1.2")
    async with cockpit(repo.root, clock=(clock := Clock())) as lead:
        await checked(lead)
        before = line_of(lead, " 1.2 ")
        await lead.pilot.hover(offset=(10, before))
        repo.write("openspec/changes/checkout/tasks.md", "- [ ] 1.1 Do the work\n- [ ] 1.2 Do the work\n")
        hand_off(repo, "1.1", ["lib/a.py"], scope=["lib/"])
        await lead.sees("Needs you · 1", "held still")
        assert line_of(lead, " 1.2 ") == before
        clock.now += 60
        await lead.until(lambda: line_of(lead, " 1.2 ") > line_of(lead, " 1.1 ") > before)


async def test_a_filter_is_not_held_up_by_a_check(repo, three, answer):
    async with cockpit(repo.root) as lead:
        await lead.sees("Needs you · 3 · checking…")
        await lead.press("j", "j", "/", *"1.3")
        await lead.no_longer_sees("checkout/1.1")


async def test_the_end_of_a_check_leaves_the_keys_with_a_filter_that_matches_nothing(repo, three, answer):
    async with cockpit(repo.root) as lead:
        await lead.press("/", *"zz")
        typing_in = lead.app.focused
        answer()
        await checked(lead)
        assert lead.app.focused is typing_in
