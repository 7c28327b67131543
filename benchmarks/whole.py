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
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from functools import partial
from itertools import count
from pathlib import Path
from typing import NamedTuple

from repositories import IN_FLIGHT, generate, generate_loop, report_path
from terminal import Terminal, running
from timing import BARE, COCKPIT, ROUNDS, Cause, by_turns

LAUNCHES, WRITES, CYCLES = 9, 100_000, 10_000
STRAY_SECONDS = 30
# Long enough to hold the rarest of the slow checks.
IDLE_SECONDS = 310
# What toolong shows as a log, and lazygit as the one changed file.
LOG = "notes.log"
Figures = dict[str, float]


class Program(NamedTuple):
    command: Sequence[str]
    folder: Path
    first_text: str


class Bench:
    def __init__(self, scratch: Path, *, quick: bool) -> None:
        self.scratch, self.quick, self.figures = scratch, quick, Figures()
        self._bare_keys = count(1)
        self.home = {"HOME": str(scratch / "home"), "PATH": "/usr/bin:/bin"}
        (scratch / "home/.config/lazygit").mkdir(parents=True)
        (scratch / "home/.config/lazygit/config.yml").write_text(
            "disableStartupPopups: true\nupdate: {method: never}\n"
        )

    def note(self, name: str, value: float) -> None:
        self.figures[name] = value
        print(f"{name:52} {value:10.1f}", flush=True)

    def launches(self, programs: Mapping[str, Program]) -> None:
        times = defaultdict(list)
        for _ in range(LAUNCHES + 1):  # the first fills the caches of the system and of Python
            for name, program in programs.items():
                with running(program.command, program.folder, self.home) as terminal:
                    times[name].append(terminal.seconds_until(program.first_text, terminal.started))
        for name, each in times.items():
            self.note(f"launch, {name} (ms)", 1000 * statistics.median(each[1:]))

    @contextmanager
    def opened(self, name: str, program: Program) -> Iterator[Terminal]:
        with running(program.command, program.folder, self.home) as terminal:
            terminal.seconds_until(program.first_text)
            if program.command == [COCKPIT]:
                terminal.wait_while("reading finished work")
                terminal.seconds_until("all in scope")
                self.note(f"all read and checked, {name} (ms)", 1000 * (time.perf_counter() - terminal.started))
                time.sleep(5)
            yield terminal

    def writes(self, programs: Mapping[str, Program], terminals: Mapping[str, Terminal], rounds: int) -> None:
        def write(folder: Path, number: int) -> str:
            is_peer = (folder / LOG).exists()
            with (folder / (LOG if is_peer else report_path(1))).open("a") as file:
                file.write(f"line {number}.\n" if is_peer else f"round 5/5: 0/{number + 1}\n")
            return f"line {number}." if is_peer else f"{number + 1} findings open"

        causes = {name: (terminal, partial(write, programs[name].folder)) for name, terminal in terminals.items()}
        # Long enough for git to have answered for the write before.
        for name, seconds in by_turns(causes, rounds, rest=1.0).items():
            self.note(f"write, {name} (ms)", 1000 * seconds)

    def keys(self, name: str, bare: Terminal, terminal: Terminal, key: Cause, rounds: int = ROUNDS) -> None:
        """A key takes a few milliseconds, so looking every two would flatter the slower program."""

        def bare_key(_number: int) -> str:
            bare.press("j")
            return f"key {next(self._bare_keys)}."

        causes = {name: (terminal, key), f"bare beside {name}": (bare, bare_key)}
        for each, seconds in by_turns(causes, rounds, rest=0.15, poll=0.0003).items():
            self.note(f"key, {each} (ms)", 1000 * seconds)

    def keys_to_new_rows(self, name: str, bare: Terminal, terminal: Terminal) -> None:
        def down(number: int) -> str:
            terminal.press("j")
            return f"impl-1_{number + 1} "

        self.keys(f"{name}, new rows", bare, terminal, down, IN_FLIGHT - 1)
        terminal.press("g")

    def keys_between_unlike_rows(self, name: str, bare: Terminal, terminal: Terminal, root: Path) -> None:
        """Nearly every line of the detail pane changes."""

        def to_and_fro(number: int) -> str:
            terminal.press("j" if number % 2 else "g")
            return "◆ handed off ─" if number % 2 else "◆ needs ruling 5/5 ─"

        self.keys(name, bare, terminal, to_and_fro)
        with agents_writing(root, pause=1 / IN_FLIGHT):
            self.keys(f"{name}, 20 agents", bare, terminal, to_and_fro)

    def idle(self, terminals: Mapping[str, Terminal]) -> None:
        time.sleep(10)
        before = {name: terminal.cpu_seconds() for name, terminal in terminals.items()}
        time.sleep(seconds := 30 if self.quick else IDLE_SECONDS)
        for name, terminal in terminals.items():
            self.note(f"idle, {name} (% of a core)", 100 * (terminal.cpu_seconds() - before[name]) / seconds)
            self.note(f"memory, {name} (MB)", terminal.megabytes())

    def many_writes(self, terminal: Terminal, root: Path) -> None:
        writes = WRITES // (10 if self.quick else 1)
        for share in ("a tenth", "all"):
            with agents_writing(root, pause=0.0005, writes=writes // 10 if share == "a tenth" else writes * 9 // 10):
                pass
            time.sleep(2)
            self.note(f"memory after {share} of the writes (MB)", terminal.megabytes())

    def status(self, name: str, root: Path) -> None:
        """The first reading of each repository, which also fills the cache."""
        self.note(f"status, {name} (ms)", 1000 * self._seconds_of_status("--json", root))

    def status_lines(self, roots: Mapping[str, Path]) -> None:
        times = defaultdict(list)
        for _ in range(LAUNCHES):
            for name, root in roots.items():
                times[name].append(self._seconds_of_status("--line", root))
        for name, each in times.items():
            self.note(f"status --line, {name} (ms)", 1000 * statistics.median(each))

    def _seconds_of_status(self, option: str, root: Path) -> float:
        start = time.perf_counter()
        subprocess.run([COCKPIT, "status", option], cwd=root, env=self.home, check=True, stdout=subprocess.DEVNULL)
        return time.perf_counter() - start

    def stray_edit(self, name: str, terminal: Terminal, root: Path) -> None:
        """In a folder that is not watched. It is undone just after the check that saw it, which is the worst time."""
        path, sign = root / "src" / f"earlier-{IN_FLIGHT}" / "part1.py", "no task's scope"
        text = path.read_text()
        path.write_text("stray = True\n")
        shown = terminal.seconds_until(sign, poll=0.1, limit=400)
        path.write_text(text)
        self.note(f"stray edit, {name} (s)", max(shown, terminal.wait_while(sign)))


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
            yield f"{measure}: {one} against {other.partition(' beside')[0]}", top / bottom, limit

    for size in ("20", "20 with node_modules"):
        yield from ratio("launch", size, "toolong", 1)
        yield from ratio("write", size, "toolong", 1)
    yield from ratio("launch", "20", "bare", 1.6)
    yield from ratio("launch", "2,000", "toolong", 2)
    yield from ratio("launch", "loop", "20", 2)
    for measure, limit in (("launch", 1.5), ("write", 1.2), ("status --line", 2)):
        yield from ratio(measure, "20,000", "20", limit)
    yield from ratio("memory", "20,000", "bare", 3, "MB")
    if seconds := f.get("stray edit, 20,000 (s)"):
        yield f"stray edit: 20,000 against {STRAY_SECONDS} s", seconds / STRAY_SECONDS, 1
    yield from ratio("write", "2,000", "20", 1.5)
    for size in ("20", "20 with node_modules", "2,000", "20,000"):
        for keys in (size, f"{size}, new rows", f"{size}, 20 agents"):
            yield from ratio("key", keys, f"bare beside {keys}", 2)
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


def measure(bench: Bench, roots: Mapping[str, Path], toolong: Path | None, lazygit: Path | None) -> None:
    (bench.scratch / "bare.py").write_text(BARE)
    programs = {"bare": Program([sys.executable, "bare.py"], bench.scratch, "ready")}
    for name, program, arguments in (("toolong", toolong, [LOG]), ("lazygit", lazygit, [])):
        if program:
            subprocess.run(["git", "init", "-q", bench.scratch / name], check=True)
            (bench.scratch / name / LOG).write_text("first line\n")
            programs[name] = Program([str(program.absolute()), *arguments], bench.scratch / name, "first line")
    programs |= {name: Program([COCKPIT], root, "ruling due") for name, root in roots.items()}
    for name, root in {"200": generate(bench.scratch / "200", 200), **roots}.items():
        bench.status(name, root)
    bench.status_lines(roots)
    loop = Program([COCKPIT], generate_loop(bench.scratch / "loop", CYCLES), f"cycle {CYCLES}")
    bench.launches(programs | {"loop": loop})
    if lazygit:
        with bench.opened("lazygit", programs["lazygit"]) as terminal:
            bench.writes(programs, {"lazygit": terminal}, 3)
    with ExitStack() as stack:
        bare = stack.enter_context(bench.opened("bare", programs["bare"]))
        cockpits = {name: stack.enter_context(bench.opened(name, programs[name])) for name in roots}
        for name, terminal in cockpits.items():
            bench.keys_to_new_rows(name, bare, terminal)
        with ExitStack() as peer:
            beside = {"toolong": peer.enter_context(bench.opened("toolong", programs["toolong"]))} if toolong else {}
            bench.writes(programs, beside | cockpits, ROUNDS)
        for name, terminal in cockpits.items():
            time.sleep(5)
            bench.keys_between_unlike_rows(name, bare, terminal, roots[name])
        bench.idle({"bare": bare, **cockpits})
        largest = "20,000" if "20,000" in roots else "2,000"
        bench.stray_edit(largest, cockpits[largest], roots[largest])
        bench.many_writes(cockpits["2,000"], roots["2,000"])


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
        roots = {name: generate(bench.scratch / f"shop{n}", *size) for n, (name, size) in enumerate(sizes.items())}
        measure(bench, roots, given.toolong, given.lazygit)
    results = list(targets(bench.figures))
    print()
    for what, value, limit in results:
        print(f"{what:52} {value:10.2f}  limit {limit:<5} {'met' if value <= limit else 'MISSED'}")
    return int(any(value > limit for _, value, limit in results))


if __name__ == "__main__":
    sys.exit(main())
