"""The lines of a journal that decide something, in one form for the file and for the call that wrote them."""

import re

SELF_APPROVED = "self-approved"
HANDOFF = "files_changed"
_DECIDES = re.compile(
    rf"\b(?:accept|return|reject)(?:ed)?\b|ruling\b|\btask \w+ (?:complete|parked)|\bround \d|^{HANDOFF}$"
)
# A shell command holds its lines in quotes, and often with `\n` between them.
_BREAK = re.compile(r"""\\n|[\n"']""")
_MOST, _LONGEST = 24, 100


def verdict_lines(text: str) -> tuple[str, ...]:
    pieces = (" ".join(re.findall(r"\w+", piece[: 4 * _LONGEST].lower()))[:_LONGEST] for piece in _BREAK.split(text))
    return tuple(piece for piece in pieces if _DECIDES.search(piece))[-_MOST:]
