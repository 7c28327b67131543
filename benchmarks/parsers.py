"""Hunts for a parser that takes more than linear time: `python benchmarks/parsers.py [NAME...]`.

Each sample is swollen to two sizes. Four times the text should cost four times the CPU, and quadratic work costs 16.
"""

import gc
import re
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
from robustness.parsers import PARSERS, Parser
from robustness.shop import Shop

SIZE, GROWTH, WORST_RATIO = 4000, 4, 9
# Below this the clock says too little.
LEAST_SECONDS = 0.015
# A sample as short as a shell call also has each of its words repeated.
MOST_LINES_BY_WORD = 4
RUNS = (*' \na1*`-([<"\\', "a ", "a/", "a.", "a,", "a:", "1 ", "*a", "<!--", "$(")


def _with_run(sample: str, run: str, place: int, size: int) -> str:
    """A long run after the same word of one line of each shape."""
    lines, shapes = sample.split("\n"), set()
    for index, line in enumerate(lines):
        words = re.findall(r"\w+|\W", line)
        if (shape := re.sub(r"\w+", "a", line)[:6]) not in shapes:
            shapes.add(shape)
            cut = len(words) * place // 4
            lines[index] = "".join([*words[:cut], run * (size // len(run)), "!", *words[cut:]])
    return "\n".join(lines)


def _repeated(sample: str, start: int, count: int, size: int) -> str:
    """Some lines many times over, with other numbers each time."""
    lines = sample.splitlines(keepends=True)
    block = "".join(lines[start : start + count])
    copies = (re.sub(r"[0-9]+", str(copy), block, count=1) for copy in range(size // 8 // max(1, count // 4)))
    return "".join([*lines[:start], *copies, *lines[start:]])


def _with_word_repeated(sample: str, word: re.Match[str], size: int) -> str:
    """A number in it counts up, so that no set or cache can fold the copies."""
    copies = (re.sub(r"[0-9]+", str(copy), word[0], count=1) + " " for copy in range(size))
    return sample[: word.start()] + "".join(copies) + sample[word.start() :]


def swellings(sample: str) -> Iterator[tuple[str, Callable[[int], str]]]:
    for run in RUNS:
        for place in range(5):
            yield f"{run!r} at {place}/4", partial(_with_run, sample, run, place)
    lines = sample.splitlines()
    for shape, start in {re.sub(r"\w+", "a", line)[:6]: index for index, line in enumerate(lines)}.items():
        yield f"line {start + 1} ({shape!r}) repeated", partial(_repeated, sample, start, 1)
    for word in re.finditer(r"\S+", sample) if len(lines) <= MOST_LINES_BY_WORD else ():
        yield f"{word[0]!r} repeated", partial(_with_word_repeated, sample, word)
    yield "all repeated", partial(_repeated, sample, 0, len(lines))


def seconds(parser: Parser, text: str) -> float:
    start = time.process_time()
    with suppress(parser.error):
        parser.parse(text)
    return time.process_time() - start


def faults(parser: Parser, sample: str) -> Iterator[str]:
    for name, swell in swellings(sample):
        try:
            if (large := seconds(parser, swell(SIZE * GROWTH))) < LEAST_SECONDS:
                continue
            # A second look, at texts that no cache has seen.
            if large > WORST_RATIO * seconds(parser, swell(SIZE)):
                small, large = (seconds(parser, swell(size + 8)) for size in (SIZE, SIZE * GROWTH))
                if large > WORST_RATIO * small:
                    yield f"{name}: {large / small:.0f} times the time, {large:.2f} s"
        except Exception as fault:
            yield f"{name}: raised {fault!r:.100}"


def main() -> int:
    with tempfile.TemporaryDirectory() as folder:
        shop = Shop(Path(folder, "shop"))
    gc.disable()
    found = 0
    for name, parser in PARSERS.items():
        if all(wanted not in name for wanted in sys.argv[1:] or [""]):
            continue
        own = list(faults(parser, parser.text(shop)))
        print(f"{name}: {'; '.join(own) or 'linear'}", flush=True)
        found += len(own)
        gc.collect()
    return 1 if found else 0


if __name__ == "__main__":
    sys.exit(main())
