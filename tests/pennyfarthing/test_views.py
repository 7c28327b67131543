"""The detail pane's tabs, and the demo scene that they first show."""

import time

import pytest

from harness_cockpit.cockpit.core.backend import Backend
from harness_cockpit.cockpit.demo.player import build_demo
from harness_cockpit.cockpit.harnesses.pennyfarthing import HARNESS
from harness_cockpit.cockpit.opening import open_backend
from harness_cockpit.widgets.sheet import Sheet
from support.pennyfarthing import review, session
from support.screen import cockpit
from support.transcripts import Transcript


def drawn(item, width, now):
    sheets = []
    for view in HARNESS.adapter.views(item):
        sheets.append(Sheet(width, now))
        view.draw(item, sheets[-1])
    assert all(row.content.cell_length <= width for sheet in sheets for row in sheet.rows)
    return "\n".join(map(str, sheets))


@pytest.mark.parametrize("width", [76, 120])
def test_the_demo_from_its_rejection_to_its_approval(tmp_path, width):
    now = [time.time() - 3600]
    player = build_demo(tmp_path.resolve() / "shop", [HARNESS], lambda: now[0])
    backend = Backend.open([player.stage.root], [HARNESS], player.stage.locations, clock=lambda: now[0])
    board = backend.read_board()
    assert [(item.key.id, item.to_copy) for item in board.queue] == [("31-2", "/dev")]
    text = {item.key.id: drawn(item, width, now[0]) for item in board.items}
    assert text["31-2"].startswith("● setup ── ● red ── ◐ green ── ○ review ── ○ finish\n")
    assert all(
        words in text["31-2"] for words in ("✗ rejected", "1 high · 1 medium", "34m + 2m so far", "CYCLIST:HANDOFF")
    )
    assert "“approved”" in text["31-1"]
    assert "! Never weaken a test" in text["agents/dev"] and "□ The suite is green" in text["agents/dev"]
    states = []
    for _ in range(32):
        now[0] += 10
        player.stage.minutes_ago = 1e-9  # dates the files by the stage's clock
        player.step()
        item = next(item for item in backend.read_board().items if item.key.id == "31-2")
        states += [] if states[-1:] == [(item.state, item.to_copy)] else [(item.state, item.to_copy)]
    assert states == [
        ("handoff", "/dev"),
        ("rework", "/dev"),
        ("handoff", "/reviewer"),
        ("active", "/reviewer"),
        ("handoff", "/sm"),
    ]


def test_stepped_sparse_and_unreadable_stories(repo):
    repo.write(
        ".session/prd-workflow-session.md",
        "## Workflow State\n- Workflow Name: prd\n- Current Step: 2\n- Total Steps: 3\n",
    )
    repo.write(".session/1-session.md", "# Story 1: x\n")
    repo.write(".session/2-session.md", b"\0")
    text = {item.key.id: drawn(item, 76, 0) for item in open_backend().read_board().items}
    assert text["prd-workflow"].startswith("● 1 ── ◐ 2 ── ○ 3\n")
    assert "? not stated" in text["1"] and "NUL bytes" in text["2"]


def test_an_archived_story_is_not_parsed_until_it_is_looked_at(repo):
    repo.write("sprint/archive/1-1-session.md", session("finish", review("APPROVED")))
    backend = open_backend()
    [item] = backend.read_board().items
    assert "session" not in vars(item.detail.story.source.value)
    assert item.detail.public()["verdict"] == "approved"


async def test_a_story_that_is_moved_to_a_new_archive_is_still_on_the_board(repo):
    repo.write(".session/7-1-session.md", session("green"))
    async with cockpit(repo.root) as lead:
        await lead.sees("owned by dev")
        (repo.root / "sprint/archive").mkdir(parents=True)
        (repo.root / ".session/7-1-session.md").rename(repo.root / "sprint/archive/7-1-session.md")
        await lead.sees("archived")


def test_the_archive_is_read_again_only_when_one_of_its_folders_stirs(repo):
    repo.write(".session/7-1-session.md", session("green"))
    reader = open_backend().readers[0]
    reader.read_journals()
    repo.write("sprint/archive/1-1-session.md", session("finish"))
    assert not reader.read_journals({repo.root / ".session"})
    reader.read_journals({repo.root / "sprint/archive"})
    assert [item.key.id for item in reader.items(0.0)] == ["7-1", "1-1"]


async def test_y_copies_the_command(repo):
    repo.write(".session/7-1-session.md", session("green"))
    async with cockpit(repo.root) as lead:
        await lead.sees("owned by dev")
        await lead.press("y")
        await lead.sees("Copied /dev")


def test_a_session_whose_story_is_not_known(repo):
    repo.write(".pennyfarthing/init-manifest.json", "{}")
    Transcript.lead(repo.root).say("Which story first?\n<!-- CYCLIST:CHOICES:wrapping,cards -->")
    [item] = open_backend().read_board().queue
    text = drawn(item, 76, time.time())
    assert all(words in text for words in ("asks: Which story first?", "wrapping · cards", "no single live story"))
