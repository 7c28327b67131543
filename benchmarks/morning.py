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

from harness_cockpit.cockpit.api import Scene
from harness_cockpit.cockpit.demo.morning import BAD, morning
from harness_cockpit.cockpit.demo.player import build_scenes

BRANCHES, MOST_KEYS, MOST_SHARE = 30, 40, 0.65
# Imported before the tests.
SUITE = """
import os, time

with open(os.environ["RUNS"], "a") as runs:
    runs.write("run\\n")
time.sleep(float(os.environ["SUITE_SECONDS"]))
"""
COMMAND = f"{shlex.quote(sys.executable)} -m unittest discover -s tests -t ."
LOOP = f"""
for branch in $(git for-each-ref --format='%(refname:short)' 'refs/heads/work-*'); do
  (cd ".demo/worktrees/$branch" && {COMMAND}) && {{ git merge --no-edit "$branch" || git merge --abort; }}
done
"""


def build(folder: Path) -> dict[str, str]:
    """The demo's morning, larger. Returns the environment to run in."""
    counting = Scene(
        lambda stage: stage.write("tests/__init__.py", SUITE) or stage.commit("Count the runs", "."), lambda _: ()
    )
    stage = build_scenes(folder / "shop", [counting, morning(BRANCHES, COMMAND)]).stage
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
