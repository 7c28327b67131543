"""Task labels as models write them: `3c`, `8.0A`, `1–4`, `4b / 4.7`, `2 (T1)`, `Fix 1`. They are text, not numbers."""

import re
from typing import NamedTuple

_ID = r"(?:[A-Za-z]{1,12} ?)?[0-9][0-9A-Za-z]{0,8}(?:\.[0-9][0-9A-Za-z]{0,8}){0,4}"
_LABEL = re.compile(
    rf"Tasks? #?(?:(?P<first>[0-9]{{1,4}})[-–](?P<last>[0-9]{{1,4}})(?![\w.])|(?P<ids>{_ID}(?: ?[,+&] ?{_ID}){{0,20}}))"
    rf"(?: ?/ ?{_ID})?(?: ?[(（][^()（）]{{0,200}}[)）])?",
    re.IGNORECASE,
)
_LONGEST_RUN = 100


class Label(NamedTuple):
    ids: tuple[str, ...]
    # What follows the label.
    rest: str


def read_label(text: str) -> Label | None:
    """Parses the label of a text that starts with `Task`. An alias after a slash or in brackets is dropped."""
    match = _LABEL.match(text)
    if not match:
        return None
    if match["ids"]:
        ids = tuple(re.split(r" ?[,+&] ?", match["ids"]))
    else:
        run = range(int(match["first"]), int(match["last"]) + 1)
        ids = tuple(map(str, run)) if 1 < len(run) <= _LONGEST_RUN else (f"{match['first']}-{match['last']}",)
    return Label(ids, text[match.end() :])


def same_task(task: str) -> str:
    """A key that is equal for two spellings of a task: `Fix 1` and `fix-1`, `03` and `3`, but not `6` and `6b`."""
    return re.sub(r"^0+(?=[0-9])|(?<=[a-z])[ -]", "", task.lower())
