"""The loop on the board, and steering it by command and on the screen."""

import os
import time

import pytest

from harness_cockpit.cockpit.demo.player import Player
from harness_cockpit.cockpit.demo.repository import HOME
from harness_cockpit.cockpit.demo.stage import Stage
from harness_cockpit.cockpit.harnesses.wf_loop.adapter import ADAPTER
from harness_cockpit.cockpit.opening import open_backend
from harness_cockpit.widgets.sheet import Sheet
from support.repo import codes
from support.screen import cockpit
from support.sessions import Codex
from support.transcripts import Rollout, Transcript
from support.wf_loop import ACTIVE, CHECKPOINT, FOLDER, JOURNAL, PLAN, STOP, cycle, cycles


def write(repo, text, hours_ago=0.0):
    then = time.time() - hours_ago * 3600
    os.utime(repo.write(JOURNAL, text), (then, then))


def standing(repo):
    item = repo.item("auto")
    return item["state"], item["needs_you"]


def drawn(repo, width=76):
    [item] = [item for item in open_backend([repo.root]).read_board().items if item.key.kind == "loop"]
    sheets = {view.title: Sheet(width, time.time()) for view in ADAPTER.views(item)}
    for view in ADAPTER.views(item):
        view.draw(item, sheets[view.title])
    return sheets


def test_mentioning_the_end_marker_does_not_end_the_loop(repo):
    write(repo, ACTIVE + cycle(1, finding="the README never explains WF-AUTO EXHAUSTED"))
    assert standing(repo) == ("active", None)


def test_a_dead_loop_that_says_active_needs_you(repo):
    write(repo, ACTIVE, hours_ago=73)
    assert standing(repo) == ("active", "quiet for 3 days, though it says active")
    assert "says “active”, last written 3 days ago" in str(drawn(repo)["Overview"])


def test_errors_hide_neither_death_nor_waiting(repo):
    write(repo, ACTIVE + cycle(1, review=None), hours_ago=73)
    assert standing(repo)[1] == "quiet for 3 days, though it says active (+1 error)"
    write(repo, ACTIVE + cycle(1, review=None) + CHECKPOINT, hours_ago=73)
    assert standing(repo) == ("checkpoint", "checkpoint after cycle 1: it waits for your answer")


def test_a_false_exhaustion_stays_in_the_queue(repo):
    write(repo, ACTIVE + cycle(1) + "WF-AUTO EXHAUSTED\n")
    assert standing(repo) == ("exhausted", "says exhausted, but no scan is on record")
    assert "[ ] Two different strategies came back empty" in str(drawn(repo)["Overview"])


def test_burn_is_that_of_the_sessions_that_write_the_journal(repo):
    write(repo, ACTIVE + cycle(1), hours_ago=1)
    reader, editor, shell, delegator = (Transcript.lead(repo.root) for _ in range(4))
    reader.run(f"cat {JOURNAL} > /tmp/copy")
    reader.call(cache_read=1)
    assert repo.item("auto")["detail"]["burn"]["cache_read"] is None
    assert "quiet" in standing(repo)[1]
    editor.use("Edit", file_path=str(repo.root / JOURNAL))
    editor.dispatch("worker").call(cache_read=10)
    shell.run(f"echo done >> {JOURNAL}")
    shell.call(cache_read=100)
    delegator.dispatch("scribe").use("Write", file_path=str(repo.root / JOURNAL))
    delegator.call(cache_read=1000)
    assert repo.item("auto")["detail"]["burn"]["cache_read"] == 1110
    assert standing(repo) == ("active", None)
    assert "ended its turn" not in str(drawn(repo)["Overview"])
    delegator.say("Shall I go on?")
    assert "ended its turn" in str(drawn(repo)["Overview"])


def test_a_codex_subagents_own_subagent_is_the_loops_too(repo):
    write(repo, ACTIVE + cycle(1))
    controller = Codex(repo.root)
    controller.run(f"echo done >> {JOURNAL}")
    worker = controller.file.subagent("worker")
    worker.call(20, 10, 1)
    worker.subagent("helper").call(300, 200, 1)
    Rollout(repo.root).call(5000, 4000, 1)
    assert repo.item("auto")["detail"]["burn"]["cache_read"] == 210


@pytest.mark.parametrize(
    ("content", "state", "code"),
    [
        (b"\0\1", "unreadable", "unreadable"),
        (b"hello\n", "not-started", "no-state"),
        (b"## Cycle 1\n```\n", "active", "unclosed-fence"),
    ],
)
def test_a_malformed_journal_is_one_row_with_a_finding(repo, content, state, code):
    repo.write(JOURNAL, content)
    assert (repo.item("auto")["state"], codes(repo.item("auto"))) == (state, [code])
    assert code in str(drawn(repo)["Overview"])


def test_stop_is_a_request_until_the_journal_confirms(repo):
    write(repo, ACTIVE + cycle(1))
    before = repo.files()
    assert f"+++ b/{STOP}" in repo.cockpit("loop", "stop", "--dry-run").out
    assert repo.files() == before
    assert "This is a request" in repo.cockpit("loop", "stop").err
    assert standing(repo) == ("stop-requested", None)
    assert repo.cockpit("loop", "stop").code == 1
    repo.append(JOURNAL, cycles(2, 3))
    assert standing(repo)[1] == "still running: 2 cycles since you asked it to stop"
    repo.append(JOURNAL, "State: paused\n")
    assert standing(repo) == ("paused", None)


def test_resume_and_its_undo(repo):
    write(repo, ACTIVE + cycle(1))
    assert repo.cockpit("loop", "resume").code == 1
    repo.write(STOP, "")
    stopped = repo.files()
    assert repo.cockpit("loop", "resume").code == 0
    assert standing(repo) == ("active", None)
    assert repo.cockpit("undo").code == 0
    assert repo.files() == stopped


def test_a_paused_loop_is_asked_in_its_plan_to_go_on(repo):
    write(repo, ACTIVE + cycle(1, "paused"))
    assert standing(repo) == ("paused", "paused: it waits for your direction")
    assert repo.cockpit("loop", "resume", "--direction", "Docs next").code == 0
    assert "- Direction: Docs next" in repo.read(PLAN)
    assert "Resume requested after cycle 1" in repo.read(PLAN)
    assert standing(repo) == ("paused", None)


def test_an_answer_goes_into_the_plan_and_can_be_undone(repo):
    write(repo, ACTIVE + cycles(1, 2) + CHECKPOINT)
    repo.write(PLAN, b"# Plan\r\n")
    before = repo.files()
    assert repo.cockpit("loop", "answer", "--aligned", "no").code == 2
    assert repo.cockpit("loop", "answer", "--aligned", "no", "--change", "Tests first\n```", "--seldom").code == 0
    assert b"- Still aligned? no\r\n- What should change? Tests first\r\n  > ```\r\n" in repo.files()[PLAN]
    assert standing(repo) == ("checkpoint", None)
    assert "due after cycle 12" in str(drawn(repo)["Guards"])
    assert repo.cockpit("undo").code == 0
    assert repo.files() == before


def test_of_two_loops_the_running_one_is_stopped_in_its_own_folder(repo):
    write(repo, "## Status: COMPLETED\n")
    repo.write("Harness/tasks/continuous/PROGRESS.md", ACTIVE)
    assert repo.cockpit("loop", "stop").code == 0
    assert [path for path in repo.files() if path.endswith("STOP")] == ["Harness/tasks/continuous/STOP"]


def test_an_unchanged_loop_gives_an_equal_board(repo):
    write(repo, ACTIVE + cycles(1, 3))
    backend = open_backend([repo.root])
    assert backend.read_board() == backend.read_board()


def test_ten_thousand_cycles_stay_a_screenful(repo):
    write(repo, ACTIVE + cycles(1, 10_000, review=None))
    sheets = drawn(repo)
    assert len(sheets["Overview"].rows) < 60
    assert "the worst of each 44" in str(sheets["Overview"])
    assert sum(row.draw is not None for row in sheets["Cycles"].rows) == 10_000


@pytest.mark.parametrize("newest_first", [False, True])
def test_a_long_loop_has_an_unjudged_row_before_it_is_all_read(repo, newest_first):
    each = [cycle(number, review=None) for number in range(1, 2001)]
    write(repo, ACTIVE + "".join(reversed(each) if newest_first else each))
    backend = open_backend([repo.root])
    backend.readers[0].read_journals(None, 100)
    [first] = (board := backend.assembled()).items
    assert (first.state, first.step.id, first.findings, ADAPTER.views(first)) == ("active", "cycle 2000", (), ())
    assert board.checking and board.repositories[0].read is not None
    backend.readers[0].read_journals((), 100)
    [whole] = backend.assembled().items
    assert (whole.detail.public()["cycles"], bool(whole.findings)) == (2000, True)


def test_the_demo_runs_to_a_checkpoint_and_obeys_the_lead(repo):
    repo.write(".git/info/exclude", f"{HOME}/\n")
    now = [time.time()]
    stage = Stage(repo.root, lambda: now[0])
    ADAPTER.scene().lay_history(stage)
    player = Player(stage, ADAPTER.scene().set_up(stage))
    stage.minutes_ago = 0
    assert codes(repo.item("auto")) == ["cycle-too-big"]

    def play():
        for _ in range(5):
            now[0] += 61
            player.step()
        return standing(repo)[0]

    assert play() == "checkpoint"
    repo.cockpit("loop", "stop")
    assert play() == "paused"
    assert all(path.startswith(FOLDER) for path in repo.git("diff", "--name-only").split())


@pytest.mark.parametrize("size", [(140, 40), (80, 24)])
async def test_stop_resume_and_answer_on_the_screen(repo, size):
    write(repo, ACTIVE + cycles(1, 2) + CHECKPOINT)
    async with cockpit(repo.root, size=size) as lead:
        await lead.sees("waits for your answer")
        await lead.press("Q")
        await lead.sees("On course?", "Fault 2")
        await lead.press("space")
        await lead.confirm()
        assert "Still aligned? yes" in repo.read(PLAN)
        await lead.no_longer_sees("waits for your answer")
        await lead.press("S")
        await lead.sees("This is a request")
        await lead.press("ctrl+s")
        await lead.sees("Preview ·")
        await lead.press("ctrl+s")
        await lead.sees("stop requested")
        await lead.press("E")
        await lead.sees("starts no agent")
        await lead.press("ctrl+s")
        await lead.sees("Preview ·")
        await lead.press("ctrl+s")
        await lead.until(lambda: STOP not in repo.files())


async def test_a_small_screen_gives_each_cycle_its_number_and_result(repo):
    long = "The payment client retries for ever when the gateway answers slowly"
    earlier = cycle(998, finding=long) + cycle(999, review=None)
    write(repo, ACTIVE + earlier + cycle(1000, reflector="skipped", result="accepted"))
    rows = ("1000  Fault 1000", "unreflected", "999  Fault 999", "unreviewed", "998  The payment", "…  accepted")
    async with cockpit(repo.root, size=(80, 24)) as lead:
        await lead.press("enter")
        await lead.sees("Latest", *rows)
        await lead.press("]")
        await lead.sees("Newest first", *rows)


def test_the_strips_legend_never_parts_a_mark_from_its_words(repo):
    write(repo, ACTIVE + cycle(1) + cycle(2, files="none"))
    for width in range(20, 30):
        rows = [" ".join(row.split()) for row in str(drawn(repo, width)["Overview"]).splitlines()]
        assert any("○ no change" in row for row in rows[: next(n for n, row in enumerate(rows) if "Latest" in row)])
