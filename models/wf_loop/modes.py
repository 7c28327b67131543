"""The loop's own state machine, and the lines of a journal that move it."""

import re
from enum import StrEnum

from .words import bare, steps


class Mode(StrEnum):
    IDLE = "not started"
    # Running, in a journal that does not say on what.
    ACTIVE = "active"
    INTERNAL = "auto.internal"
    SPARK = "auto.spark"
    CHECKPOINT = "auto.checkpoint"
    EXHAUSTED = "auto.exhausted"
    PAUSED = "paused"
    STOPPED = "stopped"

    @property
    def halted(self) -> bool:
        return self in (Mode.EXHAUSTED, Mode.PAUSED, Mode.STOPPED)


_STATES = {
    Mode.INTERNAL: r"(?:auto\.)?internal",
    Mode.SPARK: r"(?:auto\.)?spark",
    Mode.CHECKPOINT: r"(?:auto\.)?checkpoint",
    Mode.EXHAUSTED: r"(?:auto\.|wf-auto )?exhausted",
    Mode.PAUSED: r"(?:auto\.)?paused",
    Mode.STOPPED: r"stopped",
}
# Words that a cycle could use of itself, so they count only as the whole loop's status.
_STATUSES = {
    Mode.IDLE: r"idle(?! alarm)|not (?:yet )?started",
    Mode.ACTIVE: r"active|running|in.progress|resumed|idle alarm",
    Mode.STOPPED: r"completed?|done|finished|closed",
}
_STATE_IN_HEADING = re.compile(r"(?:^|[—–|(,)-] ?)[*`]{0,3}state[*`]{0,3} ?[:=：](.{1,200})", re.IGNORECASE)
_END_MARKER = re.compile(
    r"[\W_]{0,12}wf-auto exhausted[*_`\"”]{0,3} ?(?:$|[(\[—–:@.!0-9-]|(?:at|on|after) )", re.IGNORECASE
)


def mode_named(value: str, *, status: bool = False) -> Mode | None:
    """The mode that a value names last: `auto.internal → paused` is paused."""
    names = [*_STATES.items(), *(_STATUSES.items() if status else ())]
    named = (mode for step in reversed(steps(value)) for mode, words in names if re.match(rf"(?:{words})\b", step))
    return next(named, None)


def mode_in_heading(title: str) -> Mode | None:
    found = _STATE_IN_HEADING.search(title)
    return mode_named(found[1]) if found else None


def mode_in_line(text: str) -> Mode | None:
    """The mode set by a line that is the end marker, or `state=paused`. A line that only mentions one sets none."""
    if text[:1].isspace() or text.startswith(">"):
        return None
    if _END_MARKER.match(text):
        return Mode.EXHAUSTED
    words = bare(text) if "=" in text else ""
    return mode_named(words[6:]) if re.fullmatch(r"state=[\w.]+", words) else None
