import shutil

import pytest

from harness_cockpit.cockpit.core.live import board as live
from support.freeharness import ACCEPTED, AT_THE_CAP, dispatch, hand_off, handoff, report_path
from support.screen import cockpit
from support.transcripts import Transcript

pytestmark = pytest.mark.on_disk


@pytest.fixture(autouse=True)
def no_slow_check(monkeypatch):
    """What these tests see, an event brought."""
    for name in ("JOURNAL_CHECK", "EVIDENCE_CHECK", "CODE_CHECK", "TRANSCRIPT_CHECK"):
        monkeypatch.setattr(live, name, 3600)


async def test_journals_appear_after_launch_vanish_and_are_replaced(repo):
    async with cockpit(repo.root) as lead:
        await lead.sees("No sessions or journals here yet", ".freeharness/sdd/", "demo")
        dispatch(repo)
        await lead.sees("Do the work", "briefed")
        assert lead.selected in ("checkout", "checkout/1.1")
        for title in ("Second life", "Third life"):
            shutil.rmtree(repo.root / ".freeharness")
            dispatch(repo, title=title)
            await lead.sees(title)
        repo.write(report_path(), handoff([]))
        await lead.sees("waiting for an evaluation")
        shutil.rmtree(repo.root / ".freeharness")
        shutil.rmtree(repo.root / "openspec")
        await lead.sees("No sessions or journals here yet")


async def test_an_edit_in_no_watched_folder_shows_without_a_full_reading_on_a_timer(repo, monkeypatch):
    monkeypatch.setattr(live, "CODE_CHECK", 0.1)
    repo.write("lib/deep/db.py", "x\n")
    repo.commit()
    hand_off(repo)
    async with cockpit(repo.root) as lead:
        await lead.sees("git: 1 changed, all in scope")
        repo.write("lib/deep/db.py", "changed\n")
        await lead.sees("out of scope: lib/deep/db.py")


async def test_the_guard_runs_again_on_an_edit_in_scope_and_when_head_moves(repo):
    repo.write("lib/deep/db.py", "x\n")
    repo.commit()
    hand_off(repo)
    async with cockpit(repo.root) as lead:
        await lead.sees("git: 1 changed, all in scope")
        repo.write("src/new/deep/b.py", "x\n")
        await lead.sees("changed but not claimed: src/new/deep/b.py")
        (repo.root / "src/new/deep/b.py").unlink()
        await lead.sees("git: 1 changed, all in scope")
        repo.write("lib/deep/db.py", "changed\n")
        repo.commit()
        await lead.sees("out of scope: lib/deep/db.py")


async def test_a_half_written_handoff_keeps_the_last_good_view(repo):
    hand_off(repo)
    async with cockpit(repo.root) as lead:
        await lead.sees("“12 passed”")
        repo.write(report_path(), handoff()[:60])
        await lead.sees("stale: being rewritten", "“12 passed”")
        repo.write(report_path(), handoff().replace("12 passed", "13 passed"))
        await lead.sees("“13 passed”")
        assert "stale" not in lead.text


async def test_burn_follows_a_transcript_that_starts_after_launch(repo):
    hand_off(repo, Ceiling=1000)
    async with cockpit(repo.root) as lead:
        await lead.sees("no transcripts: token use is unknown", "? unknown")
        worker = Transcript.lead(repo.root).dispatch("impl-1_1")
        worker.call(cache_read=400)
        await lead.sees("40%  400 of 1k")
        worker.call(cache_read=1100)
        await lead.sees("over its ceiling: 1.5k of 1k")


async def test_the_selection_stays_when_rows_arrive_above_it_or_it_is_settled_or_gone(repo):
    hand_off(repo, "1.2")
    async with cockpit(repo.root) as lead:
        await lead.until(lambda: lead.selected == "checkout/1.2")
        hand_off(repo, "1.1", ["web/a.ts"], AT_THE_CAP, scope=["web/"])
        await lead.sees("ruling due")
        repo.append(report_path("1.2"), ACCEPTED)
        await lead.sees("dealt with: in review")
        assert lead.selected == "checkout/1.2"
        for path in repo.root.glob(".freeharness/sdd/checkout/1.2.*"):
            path.unlink()
        await lead.sees("is no longer there")
        await lead.press("a")
        await lead.sees("select an item first")
        await lead.press(".")
        await lead.no_longer_sees("settled")
        assert lead.selected == "checkout/1.1"


async def test_an_open_journal_holds_still_and_counts_new_lines(repo):
    hand_off(repo, then="".join(f"note {number}\n" for number in range(200)))
    async with cockpit(repo.root) as lead:
        await lead.sees("Overview")
        await lead.press("enter", "[", "[")
        await lead.sees("files_changed")
        await lead.press("ctrl+d", "ctrl+d", "ctrl+d")
        await lead.no_longer_sees("files_changed")
        first = lead.lines[5].split("note")[1]
        repo.append(report_path(), "one\ntwo\n")
        await lead.sees("2 new lines")
        repo.write(report_path(), "a new first line\n" + repo.read(report_path()))
        await lead.sees("/225")
        assert lead.lines[5].split("note")[1].split()[0] == first.split()[0]
