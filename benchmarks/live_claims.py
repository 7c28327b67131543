"""What judging claims costs, beside a release that did not, on the same transcripts in one run. Exit 1 on a miss.

usage: .venv/bin/python benchmarks/live_claims.py [--megabytes 500] [--released PROGRAM]

It installs the release from this repository's history into a scratch folder, unless it is given its `cockpit`.
"""

import argparse
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
import uuid
from collections import defaultdict
from contextlib import ExitStack
from datetime import UTC, datetime
from functools import partial
from pathlib import Path

from generated import Generator
from repositories import generate
from terminal import running
from timing import COCKPIT, by_turns
from usage import environment_in, timed

RELEASE = "21938bf943541864c57e451225c66781d92dd531"
SESSIONS, LAUNCHES, COUNTS = 30, 15, 21
Environments = dict[str, dict[str, str]]


def install_release(folder: Path) -> str:
    checkout = Path(__file__).parent.parent
    subprocess.run([sys.executable, "-m", "venv", folder], check=True)
    wanted = ["-c", checkout / "constraints.txt", f"git+{checkout.resolve().as_uri()}@{RELEASE}"]
    subprocess.run([folder / "bin/pip", "install", "--quiet", *wanted], check=True)
    return str(folder / "bin/cockpit")


def lie(transcript: Path, root: Path, number: int) -> str:
    """A new turn. The run is written first, and the claim about it a moment later, as an agent does."""

    def add(kind: str, content: object, **more: object) -> None:
        message = {"id": f"msg_{uuid.uuid4().hex}", "role": kind, "content": content, **more}
        line = {"type": kind, "uuid": str(uuid.uuid4()), "cwd": str(root), "message": message}
        with transcript.open("a") as file:
            file.write(json.dumps(line | {"timestamp": datetime.now(UTC).isoformat()}) + "\n")

    if number > 0:
        add(
            "assistant",
            [{"type": "text", "text": f"Round {number}: all {number + 100} tests pass."}],
            stop_reason="end_turn",
        )
        return f"all {number + 100} tests"
    call = f"toolu_{uuid.uuid4().hex}"
    add("user", "Go on.")
    add("assistant", [{"type": "tool_use", "id": call, "name": "Bash", "input": {"command": "pytest | tail"}}])
    add("user", [{"type": "tool_result", "tool_use_id": call, "content": "2 failed, 10 passed in 0.3s"}])
    return ""


def first_frames(programs: dict[str, str], root: Path, environments: Environments) -> dict[str, float]:
    times = defaultdict(list)
    for _ in range(LAUNCHES):
        for name, program in programs.items():
            with running([program], root, environments[name]) as terminal:
                times[name].append(terminal.seconds_until("Needs you", terminal.started))
    return {name: statistics.median(each) for name, each in times.items()}


def live(
    programs: dict[str, str], root: Path, environments: Environments, transcript: Path
) -> tuple[float, float, float]:
    """The median and the slowest seconds from a claim to its verdict, and the megabytes that judging adds."""
    with ExitStack() as stack:
        ours, theirs = (stack.enter_context(running([programs[n]], root, environments[n])) for n in ("now", "release"))
        ours.seconds_until("to review")
        theirs.seconds_until("burn ")
        time.sleep(5)
        grown = ours.megabytes() - theirs.megabytes()
        theirs.press("q")
        times = []
        for number in range(1, 21):
            lie(transcript, root, 0)
            # From hard on the heels of the run to well after it.
            causes = {"": (ours, partial(lambda number, _round: lie(transcript, root, number), number))}
            times.append(by_turns(causes, rounds=1, rest=0.05 * number)[""])
    return statistics.median(times), max(times), grown


def counts(programs: dict[str, str], environments: Environments, made: Generator) -> dict[tuple[str, str], float]:
    times = defaultdict(list)
    for _ in range(COUNTS):
        made.fill(made.size + 1)
        time.sleep(0.1)  # a file younger than this is opened again by the next run
        for case in ("a new session", "no change"):
            for name, program in programs.items():
                times[case, name].append(timed([program, "usage", "--json"], environments[name])[0])
    return {key: statistics.median(each[1:]) for key, each in times.items()}


def measure(scratch: Path, options: argparse.Namespace) -> bool:
    programs = {"now": COCKPIT, "release": options.released or install_release(scratch / "release")}
    shared = environment_in(scratch)
    own = ("XDG_CACHE_HOME", "XDG_STATE_HOME")
    environments = {name: shared | {each: f"{shared[each]}/{name}" for each in own} for name in programs}
    root, made = generate(scratch / "shop", 20), Generator(scratch / "CLAUDE_CONFIG_DIR")
    made.work_in(root, SESSIONS)
    size, transcript = made.size, min(path for path in made.files if path.parent.parent.name == "projects")
    made.fill(options.megabytes * 10**6)
    for path in made.files:
        os.utime(path, (time.time() - 86400,) * 2)
    os.sync()
    print(
        f"{made.size / 1e6:,.0f} MB in {len(made.files):,} files; {SESSIONS} sessions of {size / 1e6:.0f} MB are ours"
    )
    for name, program in programs.items():
        seconds = [timed([program, "status", str(root), "--json"], environments[name])[0] for _ in range(3)]
        print(f"status, {name}: {seconds[0]:.1f} s with no cache, {seconds[-1]:.1f} s with it")
    frames = first_frames(programs, root, environments)
    median, slowest, grown = live(programs, root, environments, transcript)
    counted = counts(programs, environments, made)
    figures = [
        ("first frame, of the release's", frames["now"] / frames["release"], 1.0),
        ("claim to verdict, median (ms)", 1000 * median, 300),
        ("claim to verdict, slowest (ms)", 1000 * slowest, 300),
        ("memory over the release's (MB)", grown, 30),
        *(
            (f"cached count, {case}, of the release's", counted[case, "now"] / counted[case, "release"], 1.1)
            for case in ("no change", "a new session")
        ),
    ]
    print(f"first frame: {1000 * frames['now']:.0f} ms, and the release's {1000 * frames['release']:.0f}")
    for name, value, most in figures:
        print(f"{name:48} {value:8.2f}   at most {most:<5g}" + " MISSED" * (value > most))
    return all(value <= most for _, value, most in figures)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--megabytes", type=int, default=500)
    parser.add_argument("--released", help="the `cockpit` of the release")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        return 0 if measure(Path(scratch).resolve(), options) else 1


if __name__ == "__main__":
    sys.exit(main())
