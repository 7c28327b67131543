"""Planned edits as a unified diff."""

import difflib
from collections.abc import Iterable, Iterator, Sequence

from .document import Document
from .edits import Edit
from .errors import Unreadable

CONTEXT = 3


def _lines(path: str, raw: bytes | None) -> list[str]:
    try:
        text = Document.decode(path, raw or b"").text
    except Unreadable as problem:
        return [f"({problem.cause})"]
    return text.removesuffix("\n").split("\n") if text else []


def shared_ends(old: Sequence[object], new: Sequence[object]) -> tuple[int, int]:
    """How many lines the two have in common at the start, and then at the end."""
    most = min(len(old), len(new))
    head = next((index for index in range(most) if old[index] != new[index]), most)
    tail = next((index for index in range(most - head) if old[-1 - index] != new[-1 - index]), most - head)
    return head, tail


def _hunks(old: list[str], new: list[str]) -> Iterator[str]:
    # Journals are long and edits small: matching only the middle keeps a preview instant.
    head, tail = (max(0, count - CONTEXT) for count in shared_ends(old, new))
    old, new = old[head : len(old) - tail], new[head : len(new) - tail]
    for group in difflib.SequenceMatcher(None, old, new).get_grouped_opcodes(CONTEXT):
        spans = ((group[0][1], group[-1][2]), (group[0][3], group[-1][4]))
        before, after = (f"{head + start + (end > start)},{end - start}" for start, end in spans)
        yield f"@@ -{before} +{after} @@"
        for tag, old_start, old_end, new_start, new_end in group:
            yield from ((" " if tag == "equal" else "-") + line for line in old[old_start:old_end])
            if tag != "equal":
                yield from ("+" + line for line in new[new_start:new_end])


def unified_diff(edits: Iterable[Edit]) -> list[str]:
    lines = []
    for edit in edits:
        old, new = (edit.path if edit.path.startswith("/") else f"{side}/{edit.path}" for side in "ab")
        lines.append("--- /dev/null" if edit.before is None else f"--- {old}")
        lines.append("+++ /dev/null" if edit.after is None else f"+++ {new}")
        lines.extend(_hunks(_lines(edit.path, edit.before), _lines(edit.path, edit.after)))
    return lines
