"""`cockpit usage --json` beside ccusage, on the same generated transcripts in the same run. Exit 1 on a miss.

usage: .venv/bin/python benchmarks/usage.py [--megabytes 500] [--one-file] [--rounds 5] [--ccusage PATH | --alone]

It installs ccusage with npm into a scratch folder, unless it is given one. It reads memory from Linux's /proc.
"""

import argparse
import json
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from contextlib import suppress
from pathlib import Path
from typing import Any

from generated import Generator

CCUSAGE = "ccusage@20.0.24"
COCKPIT = [str(Path(sys.executable).with_name("cockpit")), "usage", "--json"]
# The most that each case may take of ccusage's time.
SHARES = {"no cache": 0.6, "cache": 0.25, "cache, a new session": 0.25}
MOST_MEGABYTES = 150


def install_ccusage(folder: Path) -> Path:
    """Its native program, so that the time to start Node is not held against it."""
    subprocess.run(["npm", "install", "--silent", "--prefix", str(folder), CCUSAGE], check=True)
    (program,) = folder.glob("node_modules/@ccusage/*/bin/ccusage")
    program.chmod(0o755)
    return program


def environment_in(scratch: Path) -> dict[str, str]:
    names = ("HOME", "CLAUDE_CONFIG_DIR", "CODEX_HOME", "XDG_CONFIG_HOME", "XDG_STATE_HOME", "XDG_CACHE_HOME")
    for name in names:
        (scratch / name).mkdir()
    # An installed program has its bytecode; a checkout may not.
    bytecode = {"PYTHONPYCACHEPREFIX": str(scratch / "bytecode")}
    return {"PATH": os.environ["PATH"], **bytecode, **{name: str(scratch / name) for name in names}}


def timed(command: list[str], environment: dict[str, str]) -> tuple[float, dict[str, Any]]:
    started = time.perf_counter()
    done = subprocess.run(command, env=environment, stdout=subprocess.PIPE, check=True)
    return time.perf_counter() - started, json.loads(done.stdout)


def resident_kilobytes(process: str) -> int:
    """The process's own peak so far, and the pages that its children have to themselves."""

    def read(path: str, *names: str) -> int:
        lines = Path("/proc", path).read_text().splitlines()
        return sum(int(line.split()[1]) for line in lines if line.startswith(names))

    with suppress(OSError):
        children = Path(f"/proc/{process}/task/{process}/children").read_text().split()
        helpers = sum(read(f"{child}/smaps_rollup", "Private_Clean", "Private_Dirty") for child in children)
        return read(f"{process}/status", "VmHWM") + helpers
    return 0


def peak_megabytes(command: list[str], environment: dict[str, str]) -> float:
    """In a run of its own, since watching it takes time from it."""
    peak = 0
    with subprocess.Popen(command, env=environment, stdout=subprocess.DEVNULL) as process:
        while process.poll() is None:
            peak = max(peak, resident_kilobytes(str(process.pid)))
            time.sleep(0.005)
    return peak * 1024 / 1e6


def measure(scratch: Path, options: argparse.Namespace) -> bool:
    environment = environment_in(scratch)
    program = None if options.alone else options.ccusage or install_ccusage(scratch / "npm")
    ccusage = [str(program), "claude", "daily", "--json", "--offline"]
    made = Generator(scratch / "CLAUDE_CONFIG_DIR", one_file=options.one_file)
    made.fill(options.megabytes * 10**6)
    os.sync()
    print(f"{made.size / 1e6:,.0f} MB, {len(made.files):,} files, {made.calls:,} calls, {os.cpu_count()} cores")

    def prepare(case: str) -> None:
        if case == "no cache":
            shutil.rmtree(scratch / "XDG_CACHE_HOME", ignore_errors=True)
        elif case == "cache, a new session":
            made.fill(made.size + 1)
            time.sleep(0.1)  # a file younger than this is opened again by the next run

    timed(COCKPIT, environment)  # compiles the bytecode
    seconds: defaultdict[str, list[float]] = defaultdict(list)
    exact = True
    for _ in range(options.rounds):
        if program:
            took, answer = timed(ccusage, environment)
            seconds["ccusage"].append(took)
            ccusage_error = answer["totals"]["cacheReadTokens"] / made.totals["cache_read"] - 1
        for case in SHARES:
            prepare(case)
            took, answer = timed(COCKPIT, environment)
            seconds[case].append(took)
            exact &= (answer["totals"], answer["calls"]) == (made.totals, made.calls)

    passed = exact
    medians = {case: statistics.median(times) for case, times in seconds.items()}
    if program:
        memory = peak_megabytes(ccusage, environment)
        print(f"{'ccusage':22}{medians['ccusage']:6.2f} s {memory:6.0f} MB   cache read off by {ccusage_error:+.2%}")
    for case, most in SHARES.items():
        prepare(case)
        memory = peak_megabytes(COCKPIT, environment)
        share = medians[case] / medians["ccusage"] if program else 0
        passed &= share <= most and memory < MOST_MEGABYTES
        print(f"{case:22}{medians[case]:6.2f} s {memory:6.0f} MB" + f"   {share:.2f} of ccusage" * bool(program))
    print("The totals equal the generator's." if exact else "The totals are WRONG.")
    return passed


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--megabytes", type=int, default=500)
    parser.add_argument("--one-file", action="store_true", help="put all lines in one transcript")
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--ccusage", type=Path, help=f"the program of {CCUSAGE}")
    parser.add_argument("--alone", action="store_true", help="do not run ccusage")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        return 0 if measure(Path(scratch), options) else 1


if __name__ == "__main__":
    sys.exit(main())
