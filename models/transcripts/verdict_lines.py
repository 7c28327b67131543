"""The lines of a journal that decide something, in one form for the file and for the call that wrote them."""

import re

SELF_APPROVED = "self-approved"
HANDOFF = "files_changed"
# Among the `passing_lines` of a call that wrote the whole file.
WHOLE = "*"
_DECIDES = re.compile(
    r"\b(?:(?:accept|return|reject)(?:ed)?|approved?|lgtm|no (?:\w+ ){0,2}(?:findings|issues)|looks good)\b|ruling\b"
    rf"|\btask \w+ (?:complete|parked)|\bround \d|^\d+ \d+$|^{HANDOFF}$"
)
# A shell command holds its lines in quotes, and often with `\n` between them.
_BREAK = re.compile(r"""\\n|[\n"']""")
_JOURNAL = re.compile(r"\.\w{1,20}/sdd/[\w./-]{1,200}\.md")
_TARGET = re.compile(r"""(?:>|\btee -a) ?["']?([^\s"'>]{1,400})""")
# Pennyfarthing's sessions, WF-KERNEL's capsules, and OAT's plans and reviews, whose root can be anywhere.
_GATED = re.compile(r"(?:\.session/[^/]+-session\.md|Harness/tasks/.+\.(?:md|json)|/plan\.md|/reviews/[^/]+\.md)$")
_PASSES = re.compile(r"\b(?:pass(?:ed)?|approved?|lgtm)\b|review|reflect|verif")
_JSON_COLON = re.compile(r'\\?": ?\\?"')
_MOST, _LONGEST = 24, 100


def words_in(line: str) -> str:
    return " ".join(re.findall(r"\w+", line[: 4 * _LONGEST].lower()))[:_LONGEST]


def verdict_lines(text: str) -> tuple[str, ...]:
    return tuple(filter(_DECIDES.search, map(words_in, _BREAK.split(text))))[-_MOST:]


def is_gated(path: str) -> bool:
    """Whether it may be a journal whose verdicts are known by their `passing_lines`."""
    return _GATED.search(path) is not None


def passing_lines(text: str) -> list[str]:
    """The lines that record a pass, and those that name the check which a later line may pass."""
    return list(filter(_PASSES.search, map(words_in, _BREAK.split(_JSON_COLON.sub(": ", text)))))


def journal_written(script: str) -> str | None:
    """The journal that a script names and writes to, where a variable or a group of commands hides the write."""
    named = _JOURNAL.search(script)
    targets = (found[1] for found in _TARGET.finditer(script))
    return named[0] if named and any(each.startswith("$") or named[0] in each for each in targets) else None
