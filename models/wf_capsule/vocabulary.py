"""The kernel's words, read from free text as its own tool reads them: the first known word wins."""

import re
from collections.abc import Mapping
from datetime import datetime
from enum import StrEnum
from itertools import pairwise
from typing import TypeVar

from ..markdown import plain
from ..wording import one_line

T = TypeVar("T")

HOME = "Harness"
TASKS = f"{HOME}/tasks"
STATE, PROGRESS, PLAN, CLOSEOUT = "STATE.json", "PROGRESS.md", "PLAN.md", "CLOSEOUT.md"
_LONGEST_QUOTE = 600


class State(StrEnum):
    ACTIVE = "active"
    BLOCKED = "blocked"
    CLOSED = "closed"


class Phase(StrEnum):
    INTAKE = "intake"
    CLARIFY = "clarify"
    REQUIREMENTS = "requirements"
    PRD = "prd"
    ACCEPTANCE = "acceptance"
    PLAN = "plan"
    EXPLORE = "explore"
    IMPLEMENT = "implement"
    VERIFY = "verify"
    REVIEW = "review"
    FIX = "fix"
    REFLECT = "reflect"
    VERIFIED = "verified"
    CLOSEOUT = "closeout"
    ARCHIVED = "archived"
    BLOCKED = "blocked"

    @property
    def state(self) -> State:
        if self in (Phase.VERIFIED, Phase.CLOSEOUT, Phase.ARCHIVED):
            return State.CLOSED
        return State.BLOCKED if self is Phase.BLOCKED else State.ACTIVE


class Tier(StrEnum):
    NONE = "none"
    LIGHT = "Light"
    STANDARD = "Standard"
    FULL = "Full"
    MAX = "MAX"


def _meaning(words: Mapping[T, str]) -> dict[str, T]:
    return {word: meaning for meaning, spelled in words.items() for word in spelled.split()}


_GIVEN_UP = dict.fromkeys(("abandoned", "obsolete", "skipped", "cancelled", "canceled"), True)
_STATES = _meaning(
    {
        State.ACTIVE: "active progress running pending open",
        State.BLOCKED: "blocked needs failed",
        State.CLOSED: "closed complete completed verified done archived closeout " + " ".join(_GIVEN_UP),
    }
)
_PHASES = {phase.value: phase for phase in Phase} | _meaning(
    {
        Phase.PLAN: "planning",
        Phase.EXPLORE: "exploration exploring",
        Phase.IMPLEMENT: "implementation implementing build",
        Phase.VERIFY: "validation verifying verification",
        Phase.REVIEW: "reviewing",
        Phase.FIX: "fixing",
        Phase.VERIFIED: "complete completed done",
        Phase.CLOSEOUT: "closed released",
    }
)
_TIERS = {tier.value.lower(): tier for tier in Tier}
_NOTHING = re.compile(
    r"(?:none(?! of\b)|n/a|nil|null|no blockers?|not blocked|resolved|cleared|unblocked)\b|"
    r"(?:no|nothing|false|无|暂无)(?:$|\s?[-—–.,;(。，（])|~~|\{\{"
)


def first_known(text: str, meanings: Mapping[str, T]) -> T | None:
    words = re.findall("[a-z]+", text.lower().replace("not yet", "not"))
    return next(
        (meanings[word] for before, word in pairwise(["", *words]) if word in meanings and before != "not"), None
    )


def state_of(status: str) -> State | None:
    return first_known(status, _STATES)


def phase_of(text: str) -> Phase | None:
    return first_known(text, _PHASES)


def tier_of(text: str) -> Tier | None:
    return first_known(text, _TIERS)


def is_given_up(status: str) -> bool:
    return first_known(status, dict.fromkeys(_STATES, False) | _GIVEN_UP) is True


def quoted(text: str) -> str:
    """An agent's words, on one line and of a length that a screen can hold."""
    text = one_line(text)
    return text if len(text) <= _LONGEST_QUOTE else f"{text[:_LONGEST_QUOTE]}…"


def is_nothing(text: str) -> bool:
    """Whether the text means "nothing": `None.`, `- none` and `None — all merged` do; `No access to it` does not."""
    words = plain(text).lower().strip("-—–.()[] ")
    return not words or _NOTHING.match(words) is not None


def instant_of(text: str) -> float | None:
    """Parses a time; local if it has no zone. None for a date alone, which cannot order one day's events."""
    try:
        return datetime.fromisoformat(text.upper()).timestamp() if len(text) > len("2026-01-31") else None
    except (ValueError, OverflowError, OSError):
        return None
