"""`u` takes back your own decision, and `cockpit undo` anyone's. Both say whose it is."""

import pytest

from support.freeharness import AT_THE_CAP, hand_off, report_path
from support.screen import cockpit

RULING = ("--finding", "f", "--decision", "d", "--cost", "c", "--outcome", "scope")


@pytest.fixture
def run_as(repo, monkeypatch):
    """Whoever ran the last command is also the one who opens a screen."""
    for number in "12":
        hand_off(repo, f"1.{number}", [f"p{number}/a.py"], AT_THE_CAP, scope=[f"p{number}/"])

    def run(who, *command):
        monkeypatch.setenv("COCKPIT_NAME", who)
        result = repo.cockpit(*command)
        assert result.code == 0, result.err
        return result

    return run


async def test_u_passes_over_the_decisions_of_others(repo, run_as):
    undecided = repo.read(report_path("1.1"))
    run_as("ana", "rule", "1.1", *RULING)
    run_as("bob", "rule", "1.2", *RULING)
    bobs = repo.read(report_path("1.2"))
    run_as("ana", "log")
    async with cockpit(repo.root) as ana:
        await ana.press("u")
        await ana.sees("Undo · checkout/1.1", "the decision that ana made at")
        await ana.press("ctrl+s")
        await ana.sees("Written.")
        await ana.press("u")
        await ana.sees("No undo: you have no decision", "bob")
    assert (repo.read(report_path("1.1")), repo.read(report_path("1.2"))) == (undecided, bobs)


async def test_u_leaves_a_decision_that_another_has_built_on(repo, run_as):
    run_as("ana", "rule", "1.1", *RULING)
    run_as("bob", "close", "1.1")
    run_as("ana", "log")
    async with cockpit(repo.root) as ana:
        await ana.press("u")
        await ana.sees("No undo: bob has decided on top of yours")


def test_the_command_takes_back_anyones_and_says_whose(repo, run_as):
    before = repo.files()
    run_as("bob", "rule", "1.1", *RULING)
    assert "the decision that bob made at" in run_as("ana", "undo", "--dry-run").err
    run_as("ana", "undo")
    assert repo.files() == before
