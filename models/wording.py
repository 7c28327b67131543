"""Text for people: made safe for a terminal, and numbers put briefly."""

import hashlib
import re
from collections.abc import Collection, Sequence
from datetime import UTC, datetime
from functools import lru_cache
from typing import Any

_ESCAPE_SEQUENCE = re.compile(r"\x1b(?:\[[0-?]*[ -/]*[@-~]|\][^\x07\x1b\n]*(?:\x07|\x1b\\))")
# With the two resets that grep and tput send beside a colour.
COLOUR_CODE = re.compile(r"\x1b(?:\[[0-9;:]*[mK]|\(B)")
# Controls, the marks that reorder text, and the halves of surrogate pairs.
_UNSAFE = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def clean(text: str) -> str:
    """Outside text as it may reach a terminal. What is dropped leaves a mark, so that nothing hides."""
    if text.isprintable():
        return text
    return _UNSAFE.sub("\ufffd", text.expandtabs(4))


def clean_json(value: Any) -> Any:
    """With every text in it clean and on one line. JSON's escapes are no help: `jq -r` turns them back."""
    if isinstance(value, dict):
        return {name: clean_json(each) for name, each in value.items()}
    if isinstance(value, list):
        return [clean_json(each) for each in value]
    return clean(value).replace("\n", "\ufffd") if isinstance(value, str) else value


def uncoloured(journal: str) -> str:
    """What was pasted from a terminal, as it looked there. Other sequences could hide text, so they stay to be seen."""
    return COLOUR_CODE.sub("", journal) if "\x1b" in journal else journal


def without_colour(output: str) -> str:
    """A program's output without the escape sequences that it meant for a terminal."""
    return _ESCAPE_SEQUENCE.sub("", output)


def one_line(text: str) -> str:
    return " ".join(text.split())


def shortened(text: str, longest: int) -> str:
    """On one line, with an ellipsis where it is cut."""
    line = one_line(text[: 8 * longest])
    return line if len(line) <= longest else f"{line[: longest - 1].rstrip()}…"


def spelled(word: str, known: Collection[str]) -> str:
    """The one known word that it is, whatever its letter case. Any other comes back as it was, to be refused."""
    alike = [each for each in known if each.casefold() == word.casefold()]
    return alike[0] if len(alike) == 1 else word


def counted(number: int, noun: str, plural: str | None = None) -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def listed(names: Sequence[str], most: int = 3) -> str:
    rest = len(names) - most
    return ", ".join(names[:most]) + (f" and {rest} more" if rest > 0 else "")


def tokens(number: float) -> str:
    """22.7M, 25M, 840k."""
    for size, unit in ((1e9, "B"), (1e6, "M"), (1e3, "k")):
        if number >= size * 0.9995:
            scaled = number / size
            return f"{scaled:.{0 if scaled >= 100 else 1}f}".removesuffix(".0") + unit
    return f"{number:.0f}"


def age(seconds: float) -> str:
    """now, 12m, 3h, 2d. Seconds are left out: they would repaint an idle screen."""
    for size, unit in ((86400, "d"), (3600, "h"), (60, "m")):
        if seconds >= size:
            return f"{int(seconds // size)}{unit}"
    return "now"


@lru_cache(maxsize=8192)
def natural_order(name: str) -> tuple[tuple[int, str], ...]:
    """Sorts 1.2 before 1.10 without reading ids as numbers."""
    return tuple((len(part), part) if part.isdigit() else (0, part) for part in re.split(r"([0-9]+)", name))


def digest(text: str) -> str:
    """A short hash, to tell whether a text is still the same."""
    return hashlib.sha256(text.encode("utf-8", "surrogatepass")).hexdigest()[:16]


def stamp(who: str, now: float) -> str:
    return f"{one_line(clean(who))}, {datetime.fromtimestamp(now, UTC):%Y-%m-%d %H:%M:%S} UTC"


def instant(moment: float) -> str:
    """For JSON."""
    return datetime.fromtimestamp(moment, UTC).isoformat(timespec="seconds")


def clock_time(moment: float, now: float) -> str:
    """Local, and with its day unless that is today."""
    then = datetime.fromtimestamp(moment)
    return f"{then:%H:%M}" if then.date() == datetime.fromtimestamp(now).date() else f"{then:%b %d %H:%M}"
