import json
import subprocess
import time
from contextlib import ExitStack, contextmanager
from queue import SimpleQueue

import pytest

from harness_cockpit.cockpit.commands.watch import to_print
from harness_cockpit.cockpit.core.history.event_recorder import EventRecorder
from harness_cockpit.cockpit.core.history.observer import News, Observer
from harness_cockpit.cockpit.opening import open_backend
from harness_cockpit.cockpit.workspace.notices import notification_sequence
from support.freeharness import ACCEPTED, AT_THE_CAP, hand_off, report_path
from support.repo import COCKPIT, Repo, wait_for, write_settings
from support.screen import cockpit

LEDGER = ".superpowers/sdd/login/progress.md"


def lines_of(path):
    return [json.loads(line) for line in path.read_text().split("\n")[:-1]] if path.exists() else []


@contextmanager
def watching(output):
    with output.open("w") as stream, subprocess.Popen([COCKPIT, "watch", "--json"], stdout=stream) as process:
        try:
            wait_for(lambda: any(line["event"] == "watching" for line in lines_of(output)), 40)
            yield
        finally:
            process.terminate()


def test_two_watchers_stream_every_event_and_the_users_command_runs_once(repo, tmp_path):
    called, outputs = tmp_path / "called", [tmp_path / "one", tmp_path / "two"]
    write_settings(f"[alerts]\ncommand = 'cat >> {called}'\n")
    repo.write("settings.toml", "[alerts]\ncommand = 'touch wrong'\n")
    repo.write(LEDGER, "Task 1: BLOCKED — before\nTask 2: dispatched\n")
    with watching(outputs[0]), watching(outputs[1]):
        repo.append(LEDGER, "Task 2: BLOCKED — $(touch wrong)\n")
        wait_for(lambda: lines_of(called))
        repo.cockpit("rule", "login/2", "--finding", "f", "--decision", "d", "--cost", "c")
        for output in outputs:
            wait_for(
                lambda output=output: (
                    len([line for line in lines_of(output) if line.get("id") == "login/2"])
                    >= 3 + (output == outputs[0])
                )
            )
    events = [line["event"] for line in lines_of(outputs[1])]
    # An action is told once it has ended, which can be after its write was seen.
    assert (events[:2], sorted(events[2:])) == (["watching", "blocked"], ["action", "changed"])
    assert [(line["id"], line["text"]) for line in lines_of(called)] == [("login/2", "blocked: $(touch wrong)")]
    assert list(tmp_path.parent.rglob("wrong")) == []


def test_of_two_cockpits_one_alerts_also_when_a_status_bar_saw_the_event_first(repo):
    repo.write(LEDGER, "Task 1: dispatched\n")
    backend, arrivals = open_backend(), SimpleQueue()
    observers = [Observer(backend, arrivals.put, looking=False) for _ in range(2)]

    def alerts():
        board = backend.read_board()
        for observer in observers:
            observer.offer(board)
        heard = [arrivals.get(timeout=40) for _ in observers]
        return [event.text for news in heard for event in news.own]

    with ExitStack() as stack:
        for observer in observers:
            observer.start()
            stack.callback(observer.stop)
        assert alerts() == []
        repo.append(LEDGER, "Task 1: BLOCKED — no key\n")
        repo.cockpit("status", "--line")
        assert alerts() == ["blocked: no key"]


def test_an_event_that_a_status_bar_recorded_alerts_once_the_board_has_caught_up(repo):
    hand_off(repo, then=ACCEPTED)
    backend, arrivals = open_backend(), SimpleQueue()
    observer, behind = Observer(backend, arrivals.put, looking=False), backend.read_board()

    def alerts(board):
        observer.offer(board)
        news = arrivals.get(timeout=40)
        return [event.text for event in news.own], [event.text for event in news.borne_out]

    with ExitStack() as stack:
        observer.start()
        stack.callback(observer.stop)
        alerts(behind)
        repo.write("lib/db.py", "x\n")
        repo.cockpit("status", "--line")
        assert alerts(behind) == ([], [])
        assert alerts(backend.read_board()) == (["out of scope: lib/db.py"],) * 2
        assert alerts(backend.read_board()) == ([], [])


def test_an_action_is_streamed_once_and_between_the_events_around_it(repo):
    repo.write(LEDGER, "Task 1: dispatched\n")
    backend, printed, events = open_backend(), set(), []
    recorder = EventRecorder(backend.opened[0])
    recorder.record(backend.read_board(), time.time() - 20)
    repo.append(LEDGER, "Task 1: BLOCKED — no key\n")
    events += recorder.record(backend.read_board(), time.time() - 10)
    repo.cockpit("rule", "login/1", "--finding", "f", "--decision", "d", "--cost", "c")
    events += recorder.record(board := backend.read_board(), time.time() + 10)
    news = News(board, [event for event in events if event.key.id == "login/1"], [])
    assert [event.kind for event in to_print(backend, news, printed)] == ["blocked", "action", "changed"]
    assert to_print(backend, News(board, [], []), printed) == []


def test_a_snooze_holds_until_a_new_reason(repo):
    repo.write(LEDGER, "Task 1: BLOCKED — no key\n")
    assert repo.cockpit("snooze", "login/1", "--for", "2h").code == 0
    assert (repo.item("login/1")["needs_you"], repo.cockpit("status", "--line").out) == (
        None,
        "0 need you · 0 working · 1 snoozed\n",
    )
    assert (repo.cockpit("snooze", "login/1", "--off").code, repo.item("login/1")["needs_you"]) == (
        0,
        "blocked: no key",
    )
    repo.cockpit("snooze", "login/1")
    repo.append(LEDGER, "Task 1: BLOCKED — no network\n")
    assert repo.item("login/1")["needs_you"] == "blocked: no network"
    assert [repo.cockpit("snooze", *more).code for more in (["login"], ["login/1", "--for", "soon"])] == [1, 2]


async def test_a_snooze_ends_at_its_time(repo):
    repo.write(LEDGER, "Task 1: BLOCKED — no key\n")
    later = [0]
    async with cockpit(repo.root, clock=lambda: time.time() + later[0]) as lead:
        await lead.sees("1 needs you")
        await lead.press("z")
        await lead.sees("1 snoozed", "snoozed until")
        later[0] = 3601
        await lead.press("R")
        await lead.sees("1 needs you")


def test_an_agents_words_cannot_leave_a_notification(monkeypatch):
    for name in ("TMUX", "VTE_VERSION", "TERM"):
        monkeypatch.delenv(name, raising=False)
    assert notification_sequence("a", "b\x07\x1b]0;c") == "\x1b]9;cockpit: a: b\ufffd\ufffd]0,c\x07"


async def test_the_morning_after_and_an_item_as_it_was(repo):
    hand_off(repo)
    async with cockpit(repo.root) as lead:
        await lead.sees("In the last 24 hours: 1 waiting")
    repo.append(report_path(), AT_THE_CAP)
    async with cockpit(repo.root) as lead:
        await lead.sees("Since you last looked: 1 hit a cap")
        await lead.press("T")
        await lead.sees("the past", "Hit a cap", "waiting for an evaluation")
        await lead.press("j", "j")
        await lead.sees("◆ handed off")
        await lead.press("]")
        await lead.sees("files_changed")
        assert "round 5/5: 0/1" not in lead.text
        await lead.press("a")
        await lead.sees("actions are off. Press")
        await lead.press(".")
        await lead.sees("C ruling")
        assert "Since you last looked" not in lead.text


async def test_a_frozen_view_counts_what_waits(repo):
    repo.write(LEDGER, "Task 1: dispatched\n")
    async with cockpit(repo.root) as lead:
        await lead.sees("in progress", "In the last")
        await lead.press("f")
        repo.append(LEDGER, "Task 1: BLOCKED — no key\n")
        await lead.sees("frozen, 2 changes waiting", "0 need you")
        await lead.press("f")
        await lead.sees("● live", "1 needs you")


@pytest.fixture
def two(repo, capsys):
    other = Repo.create(repo.root.parent / "depot", capsys)
    for each in (repo, other):
        each.write(LEDGER, f"Task 1: BLOCKED — in {each.root.name}\n")
    return repo, other


def test_a_folder_of_repositories_or_a_list_in_the_settings(two, monkeypatch, empty_home):
    def waiting(*paths):
        return sorted(
            item["needs_you"] for item in two[0].cockpit("status", *paths, "--json").json["items"] if item["needs_you"]
        )

    both = ["blocked: in depot", "blocked: in shop"]
    assert waiting(two[0].root.parent) == both
    write_settings(f"repositories = ['{two[1].root}']\n")
    assert (waiting(), waiting(".")) == (both, both[1:])
    monkeypatch.chdir(empty_home)
    assert waiting() == both[:1]


async def test_one_queue_across_repositories_and_w_narrows_it(two):
    async with cockpit(*(each.root for each in two)) as lead:
        await lead.sees("2 repositories", "shop login/1", "depot login/1")
        await lead.press("w", *"shop", "enter")
        await lead.sees("(1 of 2)", "1 needs you")
        assert "in depot" not in lead.text
        await lead.press("C")
        await lead.sees("Cost if wrong")
        await lead.press(*"go", "tab", *"none")
        await lead.confirm()
    assert ["Ruling" in each.read(LEDGER) for each in two] == [True, False]
