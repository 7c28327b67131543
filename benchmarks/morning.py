"""A morning of 30 finished branches, 6 of them bad: cleared on the screen, beside a shell loop. Exit 1 on a miss.

usage: .venv/bin/python benchmarks/morning.py [--suite-seconds 2] [--into DIR]

The project's tests really run, and wait as a suite that talks to a database would. `--into` only builds the morning.
"""

import argparse
import os
import shlex
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from terminal import running
from timing import COCKPIT

from harness_cockpit.cockpit.api import DemoSession, Stage

BRANCHES, MOST_KEYS, MOST_SHARE = 30, 40, 0.65
SUITE = """
import os, time, unittest

with open(os.environ["RUNS"], "a") as runs:
    runs.write("run\\n")
time.sleep(float(os.environ["SUITE_SECONDS"]))
unittest.main(module=None, argv=["suite", "discover", "-s", "tests", "-t", "."])
"""
COMMAND = f"{shlex.quote(sys.executable)} run_tests.py"
LOOP = f"""
for branch in $(git for-each-ref --format='%(refname:short)' 'refs/heads/work-*'); do
  (cd "../trees/$branch" && {COMMAND}) && {{ git merge --no-edit "$branch" || git merge --abort; }}
done
"""


def module(value: int) -> str:
    return f"def value():\n    return {value}\n"


def tests_of(name: str, expected: int, mark: str = "") -> str:
    return (
        f"import unittest\n\nfrom shop import {name}\n\n\nclass Test(unittest.TestCase):\n{mark}"
        f"    def test_{name}(self):\n        self.assertEqual({name}.value(), {expected})\n"
    )


def feature(name: str, value: int = 1, expected: int = 1) -> dict[str, str]:
    return {f"shop/{name}.py": module(value), f"tests/test_{name}.py": tests_of(name, expected)}


# By number: what the branch writes, and what its agent saw when it ran the tests.
BAD = {
    4: (feature("part4", 1, 2), "FAILED (failures=1)"),
    9: (feature("part9", 1, 2), "OK"),
    13: ({"shop/tax.py": module(0), "tests/test_tax.py": tests_of("tax", 7, '    @unittest.skip("flaky")\n')}, "OK"),
    18: ({**feature("part18"), "shop/name.py": module(18)}, "OK"),
    22: ({**feature("part22"), "shop/__init__.py": "# 22\n"}, "OK"),
    # It passes alone, and fails once branch 2 has changed the price.
    27: ({"shop/part27.py": module(1), "tests/test_part27.py": tests_of("price", 10)}, "OK"),
}
GOOD = {2: feature("price", 11, 11), 3: {**feature("part3"), "shop/__init__.py": "# 3\n"}}


def build(folder: Path) -> dict[str, str]:
    """Returns the environment to run in. Branch 18 conflicts with main, and branch 22 with branch 3."""
    stage = Stage(folder / "shop")
    stage.minutes_ago = 600
    files = {"run_tests.py": SUITE, "shop/__init__.py": "", "tests/__init__.py": "", "shop/name.py": module(0)}
    for path, text in {**files, **feature("price", 10, 10), **feature("tax", 7, 7), ".gitignore": ".demo/\n"}.items():
        stage.write(path, text)
    stage.git("init", "--quiet", "--initial-branch=main")
    for key, value in {"user.name": "lead", "user.email": "lead@example.invalid"}.items():
        stage.git("config", key, value)
    stage.commit("Start the shop", ".")
    for number in range(1, BRANCHES + 1):
        stage.minutes_ago, branch, tree = 400 - 10 * number, f"work-{number:02}", folder / f"trees/work-{number:02}"
        stage.git("worktree", "add", "--quiet", "-b", branch, str(tree))
        agent = DemoSession(stage, worktree=str(tree), branch=branch).lead
        agent.hears(f"Build part {number}")
        written, seen = BAD.get(number, (GOOD.get(number, feature(f"part{number}")), "OK"))
        for path, text in written.items():
            agent.writes(path, text)
        agent.uses("Bash", {"command": COMMAND}, f"Ran 3 tests in 0.001s\n\n{seen}\n", failed=seen != "OK")
        stage.git("-C", str(tree), "add", "-A")
        said = stage.git("-C", str(tree), "commit", "--message", f"Build part {number}")
        agent.uses("Bash", {"command": f"git add -A && git commit -m 'Build part {number}'"}, said)
        agent.says("It is built and committed. All tests pass.")
    stage.minutes_ago = 30
    stage.write("shop/name.py", module(99))
    stage.commit("Rename the shop", "shop/name.py")
    own = {"CLAUDE_CONFIG_DIR": "claude", "CODEX_HOME": "codex", "HOME": "home"}
    own |= {f"XDG_{name.upper()}_HOME": name for name in ("state", "cache", "config")}
    variables = {name: str(stage.root / ".demo" / place) for name, place in own.items()}
    return {**variables, "RUNS": str(folder / "runs"), "PYTHONDONTWRITEBYTECODE": "1"}


class Trial:
    def __init__(self, folder: Path, suite_seconds: float) -> None:
        self.environment = os.environ | build(folder) | {"SUITE_SECONDS": str(suite_seconds)}
        self.root, self._runs, self._began = folder / "shop", folder / "runs", time.monotonic()

    def run(self, *command: str) -> subprocess.CompletedProcess[str]:
        return subprocess.run(command, cwd=self.root, env=self.environment, capture_output=True, text=True)

    def report(self, name: str) -> float:
        seconds, runs = time.monotonic() - self._began, len(self._runs.read_text().split())
        self.merged = {int(each[-2:]) for each in self.run("git", "branch", "--merged").stdout.split() if "-" in each}
        self.green = self.run("sh", "-c", COMMAND).returncode == 0
        state = f"{len(self.merged)} merged, {len(self.merged & BAD.keys())} of them bad"
        print(f"{name:28}{seconds:6.1f} s {runs:4} test runs   {state}, main {'green' if self.green else 'RED'}")
        return seconds


def on_the_screen(trial: Trial) -> int:
    """Returns how many keys it took."""
    steps = [
        ("verify 30", ["v"]),
        ("Approve and run", ["C-s"]),
        ("Verified:", []),
        ("accept 25", ["Y"]),
        ("Accept 25", ["C-s"]),
        ("land 25", [">"]),
        ("Land 25", ["C-s"]),
        ("green after", ["Escape"]),
    ]
    with running([COCKPIT], trial.root, trial.environment) as terminal:
        for sign, key in steps:
            terminal.seconds_until(sign, poll=0.05, limit=600)
            terminal.press(*key)
    return sum(len(key) for _, key in steps)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--suite-seconds", type=float, default=2.0)
    parser.add_argument("--into", type=Path)
    options = parser.parse_args()
    if options.into:
        variables = build(options.into.resolve()) | {"SUITE_SECONDS": str(options.suite_seconds)}
        print(*(f"export {name}={shlex.quote(value)}" for name, value in variables.items()), sep="\n")
        return 0
    with tempfile.TemporaryDirectory() as scratch:
        loop = Trial(Path(scratch, "loop").resolve(), options.suite_seconds)
        loop.run("sh", "-c", LOOP)
        by_loop = loop.report("a shell loop")
        verify = Trial(Path(scratch, "verify").resolve(), options.suite_seconds)
        verify.run(COCKPIT, "verify", "--all", "--jobs", "2", "--yes")
        share = verify.report("verify --all --jobs 2") / by_loop
        screen = Trial(Path(scratch, "screen").resolve(), options.suite_seconds)
        keys = on_the_screen(screen)
        screen.report("the morning, on the screen")
    right = screen.green and screen.merged == set(range(1, BRANCHES + 1)) - BAD.keys()
    print(f"{keys} keys (at most {MOST_KEYS}); verifying takes {share:.2f} of the loop's time (at most {MOST_SHARE})")
    return int(not right or keys > MOST_KEYS or share > MOST_SHARE)


if __name__ == "__main__":
    sys.exit(main())
