"""A summary stands in for finished work, and changes no answer."""

import os
import shutil
import subprocess
import sys
import time
from pathlib import Path

import pytest

import harness_cockpit.models
from harness_cockpit.cockpit.workspace.history_store import HistoryStore
from harness_cockpit.cockpit.workspace.locations import Locations
from harness_cockpit.cockpit.workspace.store import Store
from support.freeharness import ACCEPTED, hand_off, handoff
from support.repo import COCKPIT, Repo, codes, wait_for, write_settings
from support.transcripts import Transcript

ONE, TWO = "1 needs you · 0 working", "2 need you · 0 working"


def open_work(board):
    return board.unfinished, board.headline, [each.spending for each in board.repositories]


def agrees(past):
    return open_work(past.board()) == open_work(past.board(summarised=False))


def test_finished_changes_are_one_row_each_and_nothing_is_written_in_the_repository(past):
    before = past.repo.files()
    past.warm()
    assert [item.key.id for item in past.board().items] == ["alpha", "beta", "checkout", "checkout/1.1", "gamma"]
    assert (past.line(), past.repo.files()) == (ONE, before)


def test_the_rows_of_a_summary_say_what_the_journals_do(past):
    past.age()
    worker = Transcript.lead(past.repo.root).dispatch(prompt="Read alpha/2.3.brief.md", at=time.time() - 9e6)
    worker.call(1, 2, 3, 4000, at=time.time() - 9e6)
    past.warm()

    def rows(board):
        return [(i.key, i.parent, i.title, i.state, i.tone, i.progress, i.findings, i.burn) for i in board.items]

    assert rows(past.board().unfolded) == rows(past.board(summarised=False))
    assert agrees(past)


def test_little_finished_work_gets_no_cache(past):
    past.warm()
    for change in ("alpha", "beta"):
        shutil.rmtree(past.repo.root / ".freeharness/sdd" / change)
    assert (past.line(), list(past.cache.iterdir())) == (ONE, [])


@pytest.mark.parametrize(
    "command",
    [
        ("status", "--all"),
        ("workers",),
        ("usage", "--by", "task"),
        ("log",),
        ("claims", "1.1"),
        ("claims", "alpha/2.1"),
        ("claims", "2.1"),
        ("claims", "nothing"),
        ("accept", "1.1", "--dry-run", "--override", "not verified"),
        ("return", "gamma/2.9", "--dry-run", "--reason", "no"),
        ("accept", "nothing"),
        ("land", "--accepted", "--dry-run"),
        ("task", "close", "beta/2.2", "--dry-run"),
    ],
    ids=" ".join,
)
def test_json_is_the_same_warm_or_cold(past, command):
    Transcript.lead(past.repo.root).dispatch(prompt="Read alpha/2.3.brief.md", at=1e9).call(1, 2, 3, 4, at=1e9)
    past.warm()
    warm = past.repo.cockpit(*command, "--json")
    shutil.rmtree(past.cache)
    assert past.repo.cockpit(*command, "--json") == warm
    assert "No such" not in warm.err


@pytest.mark.parametrize("change", ["untick", "replace", "add", "remove"])
def test_what_a_folder_or_a_task_list_shows_is_noticed_at_once(past, change):
    past.warm()
    report, tasks = past.repo.root / past.report(), "openspec/changes/alpha/tasks.md"
    if change == "untick":
        past.repo.write(tasks, past.repo.read(tasks).replace("[x] 2.1 ", "[ ] 2.1 "))
    elif change == "replace":
        past.repo.write(f"{past.report()}.new", "{").replace(report)
    elif change == "add":
        past.repo.write(past.report(task="9.9"), handoff(task="9.9"))
    else:
        report.unlink()
    assert past.line() == TWO


def test_an_edit_in_place_is_noticed_by_json_and_check_and_from_then_on(past):
    past.warm()
    past.reopen()
    assert past.repo.cockpit("status", "--check").code == 1
    assert past.repo.item("alpha/2.1")["state"] == "needs-ruling"
    assert past.line() == TWO


def test_an_edit_in_place_reaches_the_status_line_within_a_minute(past):
    past.warm()
    past.reopen()
    [file] = past.cache.iterdir()
    os.utime(file, (time.time() - 61,) * 2)
    assert (past.line(), past.line()) == (TWO, TWO)


def test_a_finished_handoff_still_explains_a_change(past):
    past.repo.write("beta/2.7.py", "finished, and not committed\n")
    past.repo.write("stray.py", "nobody's\n")
    past.warm()
    [task] = [item for item in past.board().items if item.key.id == "checkout/1.1"]
    [excuse] = [each for each in task.findings if each.path == "beta/2.7.py"]
    assert (excuse.code, "beta/2.7" in excuse.message) == ("excused", True)
    assert agrees(past)


def test_a_transcript_reopens_a_summarised_task(past):
    past.warm()
    worker = Transcript.lead(past.repo.root).dispatch(prompt="Read beta/2.1.brief.md")
    path = str(past.repo.root / past.report("beta"))
    worker.use("Write", file_path=path, content=past.repo.read(past.report("beta")))
    assert (past.line(), past.summarised()) == (TWO, ["alpha", "gamma"])
    assert "self-approved" in codes(past.repo.item("beta/2.1"))


def test_a_setting_reopens_recent_work_only(past):
    past.warm()
    write_settings("only_own_decisions = true\n")
    assert (past.summarised(), agrees(past)) == ([], True)
    past.age()
    past.warm()
    assert past.line() == ONE


def test_a_worktree_shows_only_the_summarised_task_that_it_changed(past, tmp_path):
    tree = tmp_path.resolve() / "tree"
    past.repo.git("worktree", "add", "-q", "-b", "side", tree)
    (tree / past.report()).write_text(past.repo.read(past.report()).replace("it works", "it still works"))
    past.warm("beta", "gamma")

    def rows(board):
        return [item.key for item in board.unfolded.items]

    assert [key.id for key in rows(past.board()) if key.root == str(tree)] == ["alpha", "alpha/2.1"]
    assert rows(past.board()) == rows(past.board(summarised=False))


def test_accepted_work_stays_open_until_its_branch_has_landed(past, tmp_path):
    repo = past.repo
    repo.commit()
    tree = Repo(tmp_path.resolve() / "tree", None)
    repo.git("worktree", "add", "-q", "-b", "side", tree.root)
    tree.write("beta/2.1.py", "new\n")
    tree.commit()
    repo.write(past.report("beta"), handoff(["beta/2.1.py"], "2.1"))
    brief = past.report("beta").replace(".review.", ".brief.")
    repo.write(brief, repo.read(brief).replace(past.start, repo.head()))
    repo.write("openspec/changes/beta/tasks.md", repo.read("openspec/changes/beta/tasks.md").replace("x", " ", 1))
    accepted = repo.cockpit("accept", "beta/2.1", "--reason", "fine", "--override", "not verified")
    assert accepted.code == 0, accepted
    repo.commit()
    past.age()
    past.warm("alpha", "gamma")
    assert "beta/2.1" in [item.key.id for item in past.board().to_land]


def test_a_task_that_finished_unwatched_has_its_event_and_the_rest_have_none(past):
    past.warm()
    told = past.repo.cockpit("log", "--json").json["events"]
    hand_off(past.repo, then=f"{ACCEPTED}\nround 1/5: 0/0\n")
    past.repo.write("openspec/changes/checkout/tasks.md", "- [x] 1.1 Do the work\n")
    wait_for(lambda: "checkout" in past.summarised())  # this keeps summaries, and records nothing
    past.line()
    after_the_line = time.time()
    past.repo.status()
    new = HistoryStore(Store(Locations.of_user().state, past.repo.root)).events()[len(told) :]
    assert [(e.key.id, e.kind, e.noticed < after_the_line) for e in new] == [
        ("checkout", "finished", True),
        ("checkout/1.1", "finished", True),
    ]


@pytest.mark.parametrize("damage", ["empty", "cut", "flipped", "folder", "fifo", "no folder"])
def test_a_damaged_cache_costs_only_time(past, damage):
    past.warm()
    expected, [file] = past.repo.status(), past.cache.iterdir()
    content = file.read_bytes()
    file.unlink()
    if damage == "folder":
        file.mkdir()
    elif damage == "fifo":
        os.mkfifo(file)
    elif damage == "no folder":
        past.cache.rmdir()
        past.cache.touch()
    else:
        flipped = content[:999] + bytes([content[999] ^ 1]) + content[1000:]
        file.write_bytes({"empty": b"", "cut": content[:-9], "flipped": flipped}[damage])
    assert (past.summarised(), past.line(), past.repo.status()) == ([], ONE, expected)
    if "folder" not in damage:
        past.warm()


@pytest.mark.skipif(os.geteuid() == 0 and not shutil.which("setpriv"), reason="root may write anywhere")
def test_a_read_only_cache_hides_no_change(past):
    past.warm()
    past.reopen()
    [file] = past.cache.iterdir()
    os.utime(file, (time.time() - 61,) * 2)
    content, unprivileged = file.read_bytes(), ["setpriv", "--bounding-set=-dac_override"] * (os.geteuid() == 0)
    past.cache.chmod(0o500)
    runs = [subprocess.run([*unprivileged, COCKPIT, "status", "--line"], capture_output=True, text=True) for _ in "12"]
    past.cache.chmod(0o700)
    assert [(each.stdout.strip(), each.stderr) for each in runs] == [(TWO, "")] * 2
    assert file.read_bytes() == content


def test_cockpits_that_write_the_cache_at_once_leave_a_sound_one(past):
    past.warm()
    shutil.rmtree(past.cache)
    running = [subprocess.Popen([COCKPIT, "status", "--line"], stdout=subprocess.PIPE, text=True) for _ in range(4)]
    assert [each.communicate()[0].strip() for each in running] == [ONE] * 4
    assert (len(list(past.cache.iterdir())), past.summarised()) == (1, ["alpha", "beta", "gamma"])


def test_other_code_does_not_trust_the_cache(past, tmp_path):
    source = Path(harness_cockpit.models.__file__).resolve().parents[1]
    for folder in ("cockpit", "models", "themes", "widgets"):
        shutil.copytree(source / folder, tmp_path / "harness_cockpit" / folder)

    def line():
        command = [sys.executable, COCKPIT, "status", "--line"]
        environment = os.environ | {"PYTHONPATH": str(tmp_path)}
        return subprocess.run(command, env=environment, capture_output=True, text=True, check=True).stdout.strip()

    past.warm()
    assert line() == ONE
    past.reopen()
    assert line() == ONE  # the summary is trusted for a minute
    with (tmp_path / "harness_cockpit/models/markdown.py").open("a") as file:
        file.write("# A new version.\n")
    assert line() == TWO
