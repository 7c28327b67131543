"""What the screen benchmarks share: the programs, and a median of rounds."""

import statistics
import sys
import time
from collections.abc import Callable
from pathlib import Path

from terminal import Terminal

ROUNDS = 20
COCKPIT = str(Path(sys.executable).with_name("cockpit"))
BARE = """
from textual.app import App
from textual.widgets import Static

class Bare(App):
    count = 0
    def compose(self):
        yield Static("ready")
    def on_key(self):
        self.count += 1
        self.query_one(Static).update(f"key {self.count}.")

Bare().run()
"""


def median(
    terminal: Terminal, cause: Callable[[int], str], rounds: int = ROUNDS, rest: float = 0.6, poll: float = 0.002
) -> float:
    """`cause` does something, and returns the text that will show it."""
    times = []
    for number in range(1, rounds + 1):
        time.sleep(rest)  # so that each starts from an idle program
        start = time.perf_counter()
        times.append(terminal.seconds_until(cause(number), start, poll))
    return statistics.median(times)


def key_median(terminal: Terminal, cause: Callable[[int], str], rounds: int = ROUNDS) -> float:
    """A key takes a few milliseconds, so looking every two would flatter the slower program."""
    return median(terminal, cause, rounds, rest=0.2, poll=0.0003)
