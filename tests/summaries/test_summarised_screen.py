"""On the screen, summarised work is there for whoever looks for it."""

import asyncio

import pytest

from support.screen import cockpit
from support.transcripts import Transcript


@pytest.fixture
async def lead(past):
    past.age()
    Transcript.lead(past.repo.root).dispatch(prompt="Read alpha/2.3.brief.md", at=1e9).call(1, 2, 3, 4000, at=1e9)
    await asyncio.to_thread(past.warm)
    async with cockpit(past.repo.root) as lead:
        await lead.until(lambda: not lead.app.board_screen.live.checking)
        assert summarised(lead) == ["alpha", "beta", "gamma"]
        yield lead


def summarised(lead):
    return [item.key.id for item in lead.app.board_screen.live.summarised]


async def test_selecting_a_change_reads_it_alone(lead):
    await lead.go_to("beta")
    await lead.press("space")
    await lead.sees("2.17  Build beta")
    assert summarised(lead) == ["alpha", "gamma"]


async def test_the_palette_goes_to_a_summarised_task(lead):
    await lead.press(":", *"gamma piece 2.33", "enter")
    await lead.until(lambda: lead.selected == "gamma/2.33")
    await lead.sees("Build gamma piece 2.33", "Brief")


async def test_the_filter_finds_a_summarised_task(lead):
    await lead.press("/", *"gamma piece 2.33", "enter")
    await lead.until(lambda: lead.selected == "gamma/2.33")
    assert "beta" in summarised(lead)


async def test_a_frozen_view_can_still_be_read(lead):
    await lead.press("f", ":", *"gamma piece 2.33", "enter")
    await lead.until(lambda: lead.selected == "gamma/2.33")
    assert lead.app.board_screen._board_filter.frozen_words == "frozen"


async def test_burn_and_the_track_record_count_summarised_tasks(lead):
    await lead.press("$", "g")
    await lead.sees("alpha/2.3")
    await lead.press("escape", ":", *"track record", "enter")
    await lead.sees("n=150")


async def test_an_edit_in_place_reopens_a_task(lead, past):
    past.reopen("beta")
    await lead.sees("2 need you")


async def test_nothing_is_told_of_finished_work_when_it_is_read(lead, past):
    told = past.repo.cockpit("log", "--json").json["events"]
    await lead.go_to("beta")
    past.reopen("gamma")
    await lead.sees("2 need you")
    new = past.repo.cockpit("log", "--json").json["events"][len(told) :]
    assert {each["id"] for each in new} == {"gamma/2.1"}
