"""The lines of a journal that decide something, in one form for the file and for the call that wrote them."""

import re

SELF_APPROVED = "self-approved"
HANDOFF = "files_changed"
_DECIDES = re.compile(
    r"\b(?:(?:accept|return|reject)(?:ed)?|approved?|lgtm|no (?:\w+ ){0,2}(?:findings|issues)|looks good)\b|ruling\b"
    rf"|\btask \w+ (?:complete|parked)|\bround \d|^\d+ \d+$|^{HANDOFF}$"
)
# A shell command holds its lines in quotes, and often with `\n` between them.
_BREAK = re.compile(r"""\\n|[\n"']""")
_JOURNAL = re.compile(r"\.\w{1,20}/sdd/[\w./-]{1,200}\.md")
_TARGET = re.compile(r"""(?:>|\btee -a) ?["']?([^\s"'>]{1,400})""")
_MOST, _LONGEST = 24, 100


def verdict_lines(text: str) -> tuple[str, ...]:
    pieces = (" ".join(re.findall(r"\w+", piece[: 4 * _LONGEST].lower()))[:_LONGEST] for piece in _BREAK.split(text))
    return tuple(piece for piece in pieces if _DECIDES.search(piece))[-_MOST:]


def journal_written(script: str) -> str | None:
    """The journal that a script names and writes to, where a variable or a group of commands hides the write."""
    named = _JOURNAL.search(script)
    targets = (found[1] for found in _TARGET.finditer(script))
    return named[0] if named and any(each.startswith("$") or named[0] in each for each in targets) else None
