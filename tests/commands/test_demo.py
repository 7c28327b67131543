import shlex
import subprocess
import sys
import time

import pytest

from harness_cockpit.cockpit.core.backend import Backend
from harness_cockpit.cockpit.core.plugins import harnesses
from harness_cockpit.cockpit.demo.player import build_demo
from harness_cockpit.cockpit.harnesses.sessions import demo
from support.repo import COCKPIT


@pytest.mark.quick
def test_into_prints_a_command_that_opens_it_and_touches_nothing_of_the_users(repo, tmp_path, empty_home):
    result = repo.cockpit("demo", "--into", tmp_path / "a demo")
    opening = result.out.splitlines()[-1].replace(" cockpit ", f" {shlex.quote(COCKPIT)} status ")
    board = subprocess.run(opening, shell=True, capture_output=True, text=True).stdout
    assert "ruling due" in board and "out of scope: shop/db.py" in board and "no transcripts" not in board
    assert 'said "all tests pass"; last run: 2 failed' in board and " codex " in board
    assert list(empty_home.iterdir()) == []


def test_only_the_claims_that_the_story_means_are_doubted_at_any_time(tmp_path):
    now = [time.time()]
    player = build_demo(tmp_path.resolve() / "demo", harnesses(), lambda: now[0])

    def after(seconds):
        for _ in range(seconds):
            now[0] += 1
            player.step()
        items = (
            Backend.open([player.stage.root], harnesses(), player.stage.locations, clock=lambda: now[0])
            .read_board()
            .items
        )
        assert {(item.key.id, each.code) for item in items if item.claims for each in item.claims.findings} == {
            (demo.LIAR, "test-failed"),
            (demo.BENDER, "test-weakened"),
            ("checkout/1.4", "test-outdated"),
            *(("checkout/1.5", code) for code in ("test-never-ran", "test-deleted", "test-skipped")),
        }
        return {item.key.id: item.state for item in items if item.is_session}

    still = dict.fromkeys((demo.LIAR, demo.BENDER, demo.HONEST), "finished") | {demo.ASKER: "waiting"}
    assert after(0) == after(60) == still | {demo.WORKER: "working"}
    assert after(600) == still | {demo.WORKER: "finished"}


def test_the_sessions_tests_really_fail_as_their_transcripts_say(tmp_path):
    root = build_demo(tmp_path.resolve() / "demo", harnesses()).stage.root
    files = [f"tests/test_{name}.py" for name in ("points", "postcodes", "shelf")]
    ran = subprocess.run([sys.executable, "-m", "pytest", "-q", *files], cwd=root, capture_output=True, text=True)
    failed = [line.split()[1] for line in ran.stdout.splitlines() if line.startswith("FAILED")]
    assert failed == [line.split()[1] for line in demo.shop.POINTS_RUN.splitlines() if line.startswith("FAILED")]
    assert "2 failed, 7 passed" in ran.stdout


def test_the_agents_carry_on_and_answer_the_lead(repo, tmp_path, monkeypatch):
    now = [time.time()]
    player = build_demo(tmp_path.resolve() / "demo", harnesses(), lambda: now[0])
    monkeypatch.chdir(player.stage.root)

    def board_after(seconds):
        for _ in range(seconds):
            now[0] += 1
            player.step()
        board = Backend.open(
            [player.stage.root], harnesses(), player.stage.locations, clock=lambda: now[0]
        ).read_board()
        return {item.key.id.removeprefix("checkout/"): item.need and item.need.reason for item in board.items}

    def evaluate(task, verdict):
        return repo.cockpit("evaluate", task, verdict, "--reason", "why", "--yes").code

    assert [evaluate(task, "--accept") for task in ("1.2", "1.3", "1.4", "1.5")] == [0, 1, 1, 1]
    assert [evaluate(task, "--return") for task in ("1.3", "1.4", "1.5")] == [0, 0, 0]
    needs = board_after(240)
    assert [needs[task] for task in ("1.3", "1.4", "1.5", "2.1")] == ["waiting for an evaluation"] * 4
    assert "recover it" in needs["2.6"]
    ready = "accepted in the journal, not by you; approved: ready to close"
    assert (needs["1.2"], needs["2.2"][:16]) == (ready, "over its ceiling")
    assert [evaluate(task, "--accept") for task in ("1.3", "1.4", "2.1")] == [0, 0, 0]
