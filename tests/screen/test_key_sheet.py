from importlib import import_module
from pathlib import Path
from pkgutil import iter_modules

from harness_cockpit.cockpit import screens
from harness_cockpit.cockpit.core.backend import all_actions
from harness_cockpit.cockpit.core.plugins import harnesses
from harness_cockpit.cockpit.screens.base import Movable
from harness_cockpit.cockpit.screens.board import BoardScreen
from harness_cockpit.cockpit.screens.keys import SCREENS, KeyGroup, Keymap
from harness_cockpit.cockpit.screens.rebinding import key_faults

SHEET = Path(__file__).parents[2] / "docs/reference/keys.md"
KEYS, ACTIONS = Keymap({}), all_actions(harnesses())
GROUPS = KEYS.grouped(ACTIONS)


def quoted(words):
    return " ".join(f"`{word}`" for word in words)


def test_the_key_sheet_is_the_key_table(request):
    lines = ["# Keys", "", "`?` shows these on the screen, and `:` finds a command by name. No single key writes."]
    lines.append("To change a key, give the action's name in your [settings](settings.md#keys).")
    for group, commands in GROUPS.items():
        lines += ["", f"## {group}", "", "| Keys | Does | Name |", "|---|---|---|"]
        for each in commands:
            alike = [other.name for other in KEYS.decisions(ACTIONS) if other.help == each.help]
            lines.append(f"| {quoted(each.shown_keys)} | {each.help} | {quoted(alike or [each.name])} |")
    expected = "\n".join([*lines, ""])
    if request.config.getoption("--snapshot-update"):
        SHEET.write_text(expected, encoding="utf-8")
    assert SHEET.read_text(encoding="utf-8") == expected


def test_the_default_keys_pass_the_check_that_the_users_must_pass():
    defaults = {each.name: list(each.keys) for each in (*KEYS.commands.values(), *KEYS.decisions(ACTIONS))}
    assert len(defaults) == len(KEYS.commands) + len(KEYS.decisions(ACTIONS))
    assert list(key_faults(defaults, harnesses())) == []


def test_the_clash_check_knows_which_commands_meet_on_each_screen():
    for module in iter_modules(screens.__path__):
        import_module(f"{screens.__name__}.{module.name}")
    found = [Movable]
    for screen in found:
        found += screen.__subclasses__()
        names = {
            binding.id
            for base in screen.__mro__
            for binding in vars(base).get("BINDINGS", ())
            if hasattr(binding, "id")
        }
        assert any(names - {None} <= set(each.names) for each in SCREENS), screen
    assert BoardScreen in found


def test_every_command_of_the_board_does_something():
    names = [each.name for group in (KeyGroup.MOVE, KeyGroup.BOARD) for each in GROUPS[group]]
    assert [name for name in names if not hasattr(BoardScreen, f"action_{name}")] == []
