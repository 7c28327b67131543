"""What a lead writes to a loop, and how the cockpit recognises it later."""

import re
from datetime import UTC, datetime
from typing import NamedTuple

from ..document import Document
from ..markdown import Markdown, as_bullet, fields, plain
from ..wording import one_line, uncoloured

_AFTER = re.compile(r"after cycle ([0-9]{1,9})", re.IGNORECASE)
_ANSWER, _RESUME = "Checkpoint answer", "Resume requested"
_SELDOM = "every 10 cycles"


class Directions(NamedTuple):
    """What the lead has written in PLAN.md: for each, the cycle after which it was last done."""

    answered_after: int | None = None
    resumed_after: int | None = None
    # The lead has asked for a checkpoint every ten cycles, and not every five.
    seldom: bool = False


class Stop(NamedTuple):
    # None for a STOP file that someone else made.
    after: int | None


def _after(text: str) -> int | None:
    found = _AFTER.search(text)
    return int(found[1]) if found else None


def parse_directions(document: Document) -> Directions:
    page, found = Markdown(document.text, loose=True), Directions()
    for section in page.sections():
        title = plain(section.heading.title).capitalize()
        if title.startswith(_ANSWER):
            seldom = any(plain(field.value).lower() == _SELDOM for field in fields(page.body(section)))
            found = found._replace(answered_after=_after(title), seldom=seldom)
        elif title.startswith(_RESUME):
            found = found._replace(resumed_after=_after(title))
    return found


def parse_stop(document: Document) -> Stop:
    return Stop(_after(uncoloured(document.text)))


def _signed(what: str, cycle: int, who: str, now: float) -> str:
    return f"{what} after cycle {cycle} ({datetime.fromtimestamp(now, UTC):%Y-%m-%dT%H:%M:%SZ}, {who})"


def stop_text(cycle: int, reason: str, who: str, now: float) -> str:
    why = f"Reason: {one_line(reason)}\n" if reason else ""
    return (
        f"{_signed('Stop requested', cycle, who, now)}\n{why}Start no new cycle. Note `State: paused` in PROGRESS.md.\n"
    )


def resume_text(cycle: int, direction: str, who: str, now: float) -> str:
    told = f"\n- Direction: {one_line(direction)}\n" if direction else ""
    return f"## {_signed(_RESUME, cycle, who, now)}\n\nCarry on, and note the new state in PROGRESS.md.\n{told}"


def answer_text(cycle: int, aligned: str, change: str, who: str, now: float, *, seldom: bool) -> str:
    lines = [f"- Still aligned? {aligned}", as_bullet("What should change?", change or "Nothing.")]
    lines += [f"- Ask again: {_SELDOM}"] * seldom
    return f"## {_signed(_ANSWER, cycle, who, now)}\n\n" + "".join(f"{line}\n" for line in lines)
