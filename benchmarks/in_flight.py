"""The CPU that `cockpit status --json` takes for 400 tasks in flight, against 40. Exits 1 past 12 times.

Each task has a write scope of its own and one changed file. Git's CPU counts, and Python's start does not: a fixed
cost would flatter the ratio.
"""

import contextlib
import io
import json
import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

from repositories import LIVE, git, report_path, write, write_change

from harness_cockpit.cockpit.commands.main import run

FEW, MANY, MOST_TIMES, ROUNDS = 40, 400, 12, 3
OWN_BASES = ("own Bases", "own Bases, work committed")
SHAPES = ("new files", "edited files", "half not yet dispatched", "on a branch, beside a worktree", *OWN_BASES)


def generate(root: Path, tasks: int, shape: str) -> Path:
    write(root, "README.md", "# shop\n")
    for number in range(1, tasks + 1) if shape == "edited files" else ():
        write(root, f"src/{LIVE}/part{number}.py", "part = 0\n")
    git(root, "init", "-q", "-b", "main")
    git(root, "add", "-A")
    git(root, "commit", "-q", "-m", "Start")
    if shape == "on a branch, beside a worktree":
        git(root, "worktree", "add", "-q", f"{root}-beside")
        git(root, "switch", "-qc", "work")
        git(root, "commit", "-q", "--allow-empty", "-m", "Begin")
    write_change(root, LIVE, tasks, git(root, "rev-parse", "HEAD").strip())
    for number in range(2, tasks + 1, 2) if shape == "half not yet dispatched" else ():
        (root / report_path(number)).unlink()
        (root / f"src/{LIVE}/part{number}.py").unlink()
    for number in range(1, tasks + 1) if shape in OWN_BASES else ():
        brief, head = root / report_path(number).replace(".review.", ".brief."), git(root, "rev-parse", "HEAD")
        brief.write_text(re.sub(r"Base: .*\n", f"Base: {head}", brief.read_text()))
        git(root, "add", f"src/{LIVE}/part{number}.py" if shape.endswith("committed") else str(brief))
        git(root, "commit", "-q", "-m", f"Task {number}")
    return root


def _cpu() -> float:
    return sum(os.times()[:4])


def _status(root: str) -> float:
    output, start = io.StringIO(), _cpu()
    with contextlib.redirect_stdout(output):
        run(["status", root, "--json"])
    seconds = _cpu() - start
    tasks = [item for item in json.loads(output.getvalue())["items"] if item["kind"] == "task"]
    if not tasks or any(task["detail"]["guard"] != "passed" for task in tasks if task["state"] != "briefed"):
        sys.exit(f"a guard did not pass in {root}")
    return seconds


def measure(warm_up: Path, root: Path) -> float:
    """In a new process with an empty home, so that nothing is remembered."""
    with tempfile.TemporaryDirectory() as home:
        environment = {"PATH": os.environ["PATH"], "HOME": home, "CLAUDE_CONFIG_DIR": home, "CODEX_HOME": home}
        command = [sys.executable, __file__, str(warm_up), str(root)]
        return float(subprocess.run(command, env=environment, check=True, stdout=subprocess.PIPE).stdout)


def main() -> int:
    ratios = []
    for shape in SHAPES:
        with tempfile.TemporaryDirectory() as scratch:
            warm_up, *roots = (generate(Path(scratch, str(size)), size, shape) for size in (2, FEW, MANY))
            rounds = [[measure(warm_up, root) for root in roots] for _ in range(ROUNDS)]
        few, many = map(min, zip(*rounds, strict=True))
        ratios.append(many / few)
        print(f"{shape:<32}{FEW}: {few:5.2f} s   {MANY}: {many:5.2f} s   {many / few:4.1f} times", flush=True)
    return int(max(ratios) > MOST_TIMES)


if __name__ == "__main__":
    if sys.argv[1:]:
        print([_status(root) for root in sys.argv[1:]][-1])
    else:
        sys.exit(main())
