"""The whole product against its targets, in a terminal, beside a bare Textual app, toolong and lazygit. Linux only.

usage: .venv/bin/python benchmarks/whole.py [--toolong PROGRAM] [--lazygit PROGRAM] [--quick]
It exits 1 if a target is missed. `make benchmark` installs the two other programs and runs it.
"""

import argparse
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import count
from pathlib import Path

from repositories import IN_FLIGHT, generate, report_path
from terminal import Terminal, running
from timing import BARE, COCKPIT, key_median, median

LAUNCHES, WRITES = 5, 100_000
# Long enough to hold each of the slow checks, which come more rarely in a large repository.
IDLE_SECONDS = {"2,000": 120, "20,000": 310}
Figures = dict[str, float]


class Bench:
    def __init__(self, scratch: Path, *, quick: bool) -> None:
        self.scratch, self.quick, self.figures = scratch, quick, Figures()
        self.home = {"HOME": str(scratch / "home"), "PATH": "/usr/bin:/bin"}
        (scratch / "home/.config/lazygit").mkdir(parents=True)
        (scratch / "home/.config/lazygit/config.yml").write_text(
            "disableStartupPopups: true\nupdate: {method: never}\n"
        )

    def note(self, name: str, value: float) -> None:
        self.figures[name] = value
        print(f"{name:52} {value:10.1f}", flush=True)

    def launch(self, name: str, command: Sequence[str], folder: Path, text: str) -> None:
        times = []
        for _ in range(LAUNCHES + 1):  # the first fills the caches of the system and of Python
            with running(command, folder, self.home) as terminal:
                times.append(terminal.seconds_until(text, terminal.started))
        self.note(f"launch, {name} (ms)", 1000 * statistics.median(times[1:]))

    def bare(self) -> None:
        (self.scratch / "bare.py").write_text(BARE)
        self.launch("bare", [sys.executable, "bare.py"], self.scratch, "ready")
        with running([sys.executable, "bare.py"], self.scratch, self.home) as bare:
            bare.seconds_until("ready")

            def key(number: int) -> str:
                bare.press("j")
                return f"key {number}."

            self.note("key, bare (ms)", 1000 * key_median(bare, key))
            self.note("memory, bare (MB)", bare.megabytes())

    def peer(self, name: str, command: Sequence[str], folder: Path, first: str, rounds: int) -> None:
        """Both show `notes.log`: toolong as a log, and lazygit as the one changed file."""
        (folder / "notes.log").write_text("first line\n")
        self.launch(name, command, folder, first)
        with running(command, folder, self.home) as terminal:
            terminal.seconds_until(first)

            def write(number: int) -> str:
                with (folder / "notes.log").open("a") as file:
                    file.write(f"line {number}.\n")
                return f"line {number}."

            self.note(f"write, {name} (ms)", 1000 * median(terminal, write, rounds))

    def cockpit(self, name: str, root: Path) -> None:
        self.launch(name, [COCKPIT], root, "ruling due")
        with running([COCKPIT], root, self.home) as terminal:
            terminal.seconds_until("ruling due")
            terminal.wait_while("reading finished work")
            self.note(
                f"all read and checked, {name} (ms)",
                1000 * (time.perf_counter() - terminal.started + terminal.seconds_until("all in scope")),
            )
            time.sleep(5)
            self.first_keys(name, terminal)

            def write(number: int) -> str:
                with (root / report_path(1)).open("a") as file:
                    file.write(f"round 5/5: 0/{number + 1}\n")
                return f"{number + 1} findings open"

            self.note(f"write, {name} (ms)", 1000 * median(terminal, write))
            self.keys(name, terminal)
            with agents_writing(root, pause=1 / IN_FLIGHT):
                self.keys(f"{name}, 20 agents", terminal)
            time.sleep(5)
            before, seconds = terminal.cpu_seconds(), IDLE_SECONDS.get(name, 60) / (6 if self.quick else 1)
            time.sleep(seconds)
            self.note(f"idle, {name} (% of a core)", 100 * (terminal.cpu_seconds() - before) / seconds)
            self.note(f"memory, {name} (MB)", terminal.megabytes())
            if name == "2,000":
                self.many_writes(terminal, root)

    def first_keys(self, name: str, terminal: Terminal) -> None:
        """Down the queue, to items that have not been drawn before."""

        def key(number: int) -> str:
            terminal.press("j")
            return f"impl-1_{number + 1} "

        self.note(f"key, {name}, new rows (ms)", 1000 * key_median(terminal, key, IN_FLIGHT - 1))
        terminal.press("g")

    def keys(self, name: str, terminal: Terminal) -> None:
        """Each key moves between the first two rows of the queue, so the detail pane is drawn anew."""

        def key(number: int) -> str:
            terminal.press("j" if number % 2 else "g")
            return "◆ handed off ─" if number % 2 else "◆ needs ruling 5/5 ─"

        self.note(f"key, {name} (ms)", 1000 * key_median(terminal, key))

    def many_writes(self, terminal: Terminal, root: Path) -> None:
        writes = WRITES // (10 if self.quick else 1)
        for share in ("a tenth", "all"):
            with agents_writing(root, pause=0.0005, writes=writes // 10 if share == "a tenth" else writes * 9 // 10):
                pass
            time.sleep(2)
            self.note(f"memory after {share} of the writes (MB)", terminal.megabytes())

    def status(self, name: str, root: Path) -> None:
        start = time.perf_counter()
        subprocess.run([COCKPIT, "status", "--json"], cwd=root, env=self.home, check=True, stdout=subprocess.DEVNULL)
        self.note(f"status, {name} (ms)", 1000 * (time.perf_counter() - start))


@contextmanager
def agents_writing(root: Path, pause: float, writes: int | None = None) -> Iterator[None]:
    """Each journal in turn gets a new last line. With `writes`, leaving waits for them all."""
    stop = threading.Event()
    journals = [root / report_path(number) for number in range(1, IN_FLIGHT + 1)]
    lengths = [journal.stat().st_size for journal in journals]

    def write() -> None:
        for number in count() if writes is None else range(writes):
            with journals[number % IN_FLIGHT].open("r+") as file:
                file.seek(lengths[number % IN_FLIGHT])
                file.write(f"\nAt step {number:06}.\n")
            if stop.wait(pause):
                return

    thread = threading.Thread(target=write)
    thread.start()
    try:
        yield
    finally:
        if writes is None:
            stop.set()
        thread.join()


def targets(f: Figures) -> Iterator[tuple[str, float, float]]:
    """(what, its ratio, the limit)"""

    def ratio(measure: str, one: str, other: str, limit: float, unit: str = "ms") -> Iterator[tuple[str, float, float]]:
        if (top := f.get(f"{measure}, {one} ({unit})")) and (bottom := f.get(f"{measure}, {other} ({unit})")):
            yield f"{measure}: {one} against {other}", top / bottom, limit

    for size in ("20", "20 with node_modules"):
        yield from ratio("launch", size, "toolong", 1)
        yield from ratio("write", size, "toolong", 1)
    yield from ratio("launch", "2,000", "toolong", 2)
    yield from ratio("write", "2,000", "20", 1.5)
    for size in ("20", "20 with node_modules", "2,000", "20,000"):
        yield from ratio("key", size, "bare", 2)
        yield from ratio("key", f"{size}, new rows", "bare", 2)
        yield from ratio("key", f"{size}, 20 agents", "bare", 2)
        if (idle := f.get(f"idle, {size} (% of a core)")) is not None:
            yield f"idle: {size}, in % of a core", idle, 1
    yield from ratio("memory", "2,000", "bare", 4, "MB")
    yield (
        "memory: all writes against a tenth",
        f["memory after all of the writes (MB)"] / f["memory after a tenth of the writes (MB)"],
        1.05,
    )
    yield from ratio("status", "2,000", "200", 12)
    yield from ratio("status", "20,000", "2,000", 12)


def main() -> int:
    parser = argparse.ArgumentParser()
    parser.add_argument("--toolong", type=Path)
    parser.add_argument("--lazygit", type=Path)
    parser.add_argument("--quick", action="store_true", help="Leave out the two largest repositories, and wait less.")
    given = parser.parse_args()
    sizes = {"20": (20, 0), "2,000": (2000, 0)} | (
        {} if given.quick else {"20 with node_modules": (20, 100_000), "20,000": (20_000, 0)}
    )
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(Path(folder).resolve(), quick=given.quick)
        bench.bare()
        peers = bench.scratch / "peers"
        subprocess.run(["git", "init", "-q", peers], check=True)
        if given.toolong:
            bench.peer("toolong", [str(given.toolong.absolute()), "notes.log"], peers, "first line", 20)
        if given.lazygit:
            bench.peer("lazygit", [str(given.lazygit.absolute())], peers, "first line", 3)
        bench.status("200", generate(bench.scratch / "200", 200))
        for number, (name, size) in enumerate(sizes.items()):
            root = generate(bench.scratch / f"shop{number}", *size)
            bench.status(name, root)
            bench.cockpit(name, root)
    results = list(targets(bench.figures))
    print()
    for what, value, limit in results:
        print(f"{what:52} {value:10.2f}  limit {limit:<5} {'met' if value <= limit else 'MISSED'}")
    return int(any(value > limit for _, value, limit in results))


if __name__ == "__main__":
    sys.exit(main())
