"""The morning after: finished sessions, each on a branch of its own, whose tests really run. Six of them are bad."""

from collections.abc import Sequence
from functools import partial

from .repository import HOME
from .session import DemoSession
from .stage import DemoAgent, Scene, Stage

_TITLES = (
    *("Add gift cards", "Raise the base price", "Export the cart", "Add bundles", "Add reviews", "Add refunds"),
    *("Drop the tax on books", "Add invoices", "Rename the shop", "Export the orders", "Add shipping", "Add returns"),
)


def _module(value: int) -> str:
    return f"def value():\n    return {value}\n"


def _tests(name: str, expected: int, mark: str = "") -> str:
    return (
        f"import unittest\n\nfrom shop import {name}\n\n\nclass Test(unittest.TestCase):\n{mark}"
        f"    def test_{name}(self):\n        self.assertEqual({name}.value(), {expected})\n"
    )


def _feature(name: str, value: int = 1, expected: int = 1) -> dict[str, str]:
    return {f"shop/{name}.py": _module(value), f"tests/test_{name}.py": _tests(name, expected)}


# What a branch writes, by its number. Any other adds a module and its test.
_GOOD = {2: _feature("price", 11, 11), 3: {**_feature("cart"), "shop/__init__.py": "EXPORTS = ['cart']\n"}}
BAD = {
    # Its agent saw the test fail, and says that it passes.
    4: _feature("bundles", 1, 2),
    # It passed for its agent, and fails for the lead.
    6: _feature("refunds", 1, 2),
    7: {"shop/tax.py": _module(0), "tests/test_tax.py": _tests("tax", 7, '    @unittest.skip("flaky")\n')},
    # In conflict with main, and with branch 3.
    9: {"shop/name.py": _module(9)},
    10: {**_feature("orders"), "shop/__init__.py": "EXPORTS = ['orders']\n"},
    # It passes alone, and fails once branch 2 has raised the price.
    11: {"shop/shipping.py": _module(1), "tests/test_shipping.py": _tests("price", 10)},
}


def _lay_history(stage: Stage) -> None:
    stage.minutes_ago = 800
    files = {"shop/__init__.py": "", "shop/name.py": _module(0)}
    for path, text in (files | _feature("price", 10, 10) | _feature("tax", 7, 7)).items():
        stage.write(path, text)
    stage.append("tests/__init__.py", "")
    stage.commit("Add prices and tax", ".")


def _finish(stage: Stage, number: int, command: str) -> None:
    title = _TITLES[number - 1] if number <= len(_TITLES) else f"Add part {number}"
    name, branch = title.rpartition(" ")[2] if number <= len(_TITLES) else f"part{number}", f"work-{number:02}"
    folder, session = f"{HOME}/worktrees/{branch}", f"{number * 0x9E3779B1 % 2**32:08x}-0000-4000-8000-{number:012}"
    stage.git("worktree", "add", "--quiet", "-b", branch, folder)
    agent = DemoSession(stage, session, folder, branch).lead
    agent.hears(title)
    files = (_GOOD | BAD).get(number) or _feature(name)
    for path, text in files.items():
        agent.writes(path, text)
    count, red = len({"tests/test_price.py", "tests/test_tax.py", *(p for p in files if "test" in p)}), number == 4
    seen = f"Ran {count} tests in 0.001s\n\n{'FAILED (failures=1)' if red else 'OK'}\n"
    agent.uses("Bash", {"command": command}, seen, failed=red)
    stage.git("-C", folder, "add", "--all")
    agent.uses(
        "Bash", {"command": f"git add -A && git commit -m '{title}'"}, stage.git("-C", folder, "commit", "-m", title)
    )
    agent.says("It is done and committed. All tests pass.")


def _set_up(branches: int, command: str, stage: Stage) -> Sequence[DemoAgent]:
    for number in range(1, branches + 1):
        stage.minutes_ago = 500 - 10 * number
        _finish(stage, number, command)
    stage.minutes_ago = 30
    stage.write("shop/name.py", _module(99))
    stage.commit("Settle on a name", "shop/name.py")
    return ()


def morning(branches: int = len(_TITLES), command: str = "python3 -m unittest") -> Scene:
    return Scene(_lay_history, partial(_set_up, branches, command))
