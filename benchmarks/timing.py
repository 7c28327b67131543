"""What the screen benchmarks share: the programs, and a median of rounds."""

import statistics
import sys
import time
from collections import defaultdict
from collections.abc import Callable, Mapping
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


Cause = Callable[[int], str]


def by_turns(
    causes: Mapping[str, tuple[Terminal, Cause]], rounds: int = ROUNDS, rest: float = 0.6, poll: float = 0.002
) -> dict[str, float]:
    """The median seconds of each. A cause does something, and returns the text that will show it.

    They take turns because a shared machine's speed drifts by a third within minutes.
    """
    times = defaultdict(list)
    for number in range(1, rounds + 1):
        for name, (terminal, cause) in causes.items():
            time.sleep(rest)  # so that each starts from an idle program
            start = time.perf_counter()
            times[name].append(terminal.seconds_until(cause(number), start, poll))
    return {name: statistics.median(each) for name, each in times.items()}


def median(terminal: Terminal, cause: Cause, rounds: int = ROUNDS) -> float:
    return by_turns({"": (terminal, cause)}, rounds)[""]
