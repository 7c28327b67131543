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
    """Makes untrusted text safe for a terminal. Each unsafe character becomes a visible replacement mark."""
    if text.isprintable():
        return text
    return _UNSAFE.sub("\ufffd", text.expandtabs(4))


def clean_json(value: Any) -> Any:
    """Applies `clean` to every string and replaces line breaks. JSON escapes are not enough: `jq -r` undoes them."""
    if isinstance(value, dict):
        return {name: clean_json(each) for name, each in value.items()}
    if isinstance(value, list):
        return [clean_json(each) for each in value]
    return clean(value).replace("\n", "\ufffd") if isinstance(value, str) else value


def uncoloured(journal: str) -> str:
    """The text without colour codes. Other escape sequences could hide text, so they are left in to be seen."""
    return COLOUR_CODE.sub("", journal) if "\x1b" in journal else journal


def without_colour(output: str) -> str:
    """A program's output without the escape sequences that it meant for a terminal."""
    return _ESCAPE_SEQUENCE.sub("", output)


def one_line(text: str) -> str:
    """The text with each run of white space, line breaks included, as one space."""
    return " ".join(text.split())


def shortened(text: str, longest: int) -> str:
    """The text on one line, with an ellipsis where it is cut."""
    line = one_line(text[: 8 * longest])
    return line if len(line) <= longest else f"{line[: longest - 1].rstrip()}…"


def spelled(word: str, known: Collection[str]) -> str:
    """The known word that matches `word` ignoring case. If not exactly one does, `word` is returned unchanged."""
    alike = [each for each in known if each.casefold() == word.casefold()]
    return alike[0] if len(alike) == 1 else word


def counted(number: int, noun: str, plural: str | None = None) -> str:
    """A number with its noun: "1 file", "2 files"."""
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def listed(names: Sequence[str], most: int = 3) -> str:
    """The first `most` names, and a count of the rest: "a, b, c and 2 more"."""
    rest = len(names) - most
    return ", ".join(names[:most]) + (f" and {rest} more" if rest > 0 else "")


def tokens(number: float) -> str:
    """A short form of a token count: 22.7M, 25M, 840k."""
    for size, unit in ((1e9, "B"), (1e6, "M"), (1e3, "k")):
        if number >= size * 0.9995:
            scaled = number / size
            return f"{scaled:.{0 if scaled >= 100 else 1}f}".removesuffix(".0") + unit
    return f"{number:.0f}"


def age(seconds: float) -> str:
    """A short form of a duration: now, 12m, 3h, 2d. Seconds are left out: they would repaint an idle screen."""
    for size, unit in ((86400, "d"), (3600, "h"), (60, "m")):
        if seconds >= size:
            return f"{int(seconds // size)}{unit}"
    return "now"


@lru_cache(maxsize=8192)
def natural_order(name: str) -> tuple[tuple[int, str], ...]:
    """A sort key that puts 1.2 before 1.10 without converting ids to numbers."""
    return tuple((len(part), part) if part.isdigit() else (0, part) for part in re.split(r"([0-9]+)", name))


def digest(text: str) -> str:
    """A short hash, to tell whether a text is still the same."""
    return hashlib.sha256(text.encode("utf-8", "surrogatepass")).hexdigest()[:16]


def stamp(who: str, now: float) -> str:
    """A name and a time to sign a journal entry with: "lead, 2026-01-31 09:30:00 UTC"."""
    return f"{one_line(clean(who))}, {datetime.fromtimestamp(now, UTC):%Y-%m-%d %H:%M:%S} UTC"


def instant(moment: float) -> str:
    """A timestamp in ISO 8601 UTC, for JSON."""
    return datetime.fromtimestamp(moment, UTC).isoformat(timespec="seconds")


def clock_time(moment: float, now: float) -> str:
    """A timestamp as local time, with the date unless it is today."""
    then = datetime.fromtimestamp(moment)
    return f"{then:%H:%M}" if then.date() == datetime.fromtimestamp(now).date() else f"{then:%b %d %H:%M}"
