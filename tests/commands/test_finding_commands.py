import click
import pytest

from harness_cockpit.cockpit.commands.table import command_named, sections
from harness_cockpit.cockpit.core.plugins import harnesses
from support.freeharness import AT_THE_CAP, hand_off


def test_the_help_fits_one_screen_and_lists_no_old_spelling(repo):
    lines = repo.cockpit("--help").out.splitlines()
    assert len(lines) <= 40
    assert max(map(len, lines)) <= 80
    assert not any(line.endswith("...") for line in lines[1:])
    listed = [name for names in sections().values() for name in names]
    assert listed[0] == "status"
    assert {"task", "oat", "loop"} <= set(listed)
    assert not {"evaluate", "promote"} & set(listed)


def test_every_alias_is_a_command_of_its_harness():
    for harness in harnesses():
        for alias in harness.aliases:
            assert isinstance(command_named(alias), click.Command)
            assert alias in command_named(harness.command_name).commands


def test_both_spellings_write_the_same(repo):
    hand_off(repo, then=AT_THE_CAP)
    given = ("rule", "1.1", "--finding", "f", "--decision", "d", "--cost", "c", "--outcome", "too-big", "--dry-run")
    old, new = repo.cockpit(*given), repo.cockpit("task", *given)
    assert (old.code, "+## Controller ruling" in old.out) == (0, True)
    assert [line for line in new.out.splitlines() if "lead" not in line] == [
        line for line in old.out.splitlines() if "lead" not in line
    ]


@pytest.mark.parametrize("words", [(), ("status",), ("task",), ("task", "evaluate"), ("evaluate",), ("loop", "stop")])
def test_help_of_a_command_is_what_its_option_prints(repo, words):
    shown = repo.cockpit("help", *words)
    assert (shown.code, shown.out) == (0, repo.cockpit(*words, "--help").out)
    assert shown.out.startswith(" ".join(["Usage: cockpit", *words]))


def test_help_of_no_command_says_where_to_look(repo):
    shown = repo.cockpit("help", "task", "nothing")
    assert (shown.code, "no command task nothing; `cockpit task --help`" in shown.err) == (2, True)


@pytest.mark.parametrize("name", ["task", "oat", "superpowers", "help", "claims"])
@pytest.mark.parametrize("options", [(), ("--read-only",), ("--theme", "light")])
def test_a_folder_with_a_newer_commands_name_still_opens(repo, name, options):
    (repo.root / name).mkdir()
    assert "the screen needs a terminal" in repo.cockpit(name, *options).err


def test_a_folder_does_not_hide_a_command(repo):
    for name in ("task", "status"):
        (repo.root / name).mkdir()
    assert repo.cockpit("task", "name", "retry_1").out == repo.cockpit("name", "retry_1").out != ""
    assert "work found" in repo.cockpit("status").out
