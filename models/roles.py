"""What each of a task's dispatches was for: the work, a review, or a fix. Shared by all harnesses."""

import re
from collections.abc import Sequence
from functools import lru_cache

from .burn import BurnPart, Dispatch, lineages

_ROLE = re.compile(
    r"(?<![a-z])(?:(?P<reviewer>(?:re)?review(?:er|ing)?(?!\.md)|rev|audit(?:or)?)"
    r"|impl(?:ement(?:er|or|ing)?)?|fix(?:er|es|ing)?|worker|address)(?![a-z])"
)


@lru_cache(maxsize=4096)
def _reviews(*descriptions: str) -> bool | None:
    """Whether the descriptions name a reviewer; None if they name no role.

    The first role word decides: `fix-review-findings` is a worker.
    """
    role = next(filter(None, (_ROLE.search(text.lower()) for text in descriptions)), None)
    return None if role is None else role["reviewer"] is not None


def _descriptions(dispatch: Dispatch) -> tuple[str, ...]:
    # Use only the opening: later on, every worker's prompt mentions its review package.
    opening = re.split(r"[.:]\s|\n", dispatch.prompt[:120])[0]
    opening = re.sub(r"(?i)\S*/\S*|review (?:package|file)", "", opening)
    return dispatch.name or "", dispatch.agent_type, dispatch.description, opening


def is_reviewer(dispatch: Dispatch) -> bool:
    return _reviews(*_descriptions(dispatch)) is True


def is_implementer(dispatch: Dispatch) -> bool:
    """Whether the dispatch was started as an implementer. One that names no role is neither this nor a reviewer."""
    return _reviews(*_descriptions(dispatch)) is False


def round_parts(dispatches: Sequence[Dispatch], rounds: int) -> dict[str, BurnPart]:
    """Labels each dispatch with its review round.

    A round is a fix and its re-review. Work after a lead's return, before any review, uses no round.
    """
    lines = list(lineages(dispatches))
    sent = sorted((line[0] for line in lines if len(line) == 1), key=lambda dispatch: dispatch.started or 0.0)
    # Where the lead reviews by itself, only the journal shows that there were rounds.
    reviewed, number, parts = rounds > 0 and not any(map(is_reviewer, sent)), 0, dict[str, BurnPart]()
    for dispatch in sent:
        if is_reviewer(dispatch):
            reviewed, part = True, BurnPart(label=f"re-review {number}" if number else "review", round=number)
        elif parts and reviewed:
            number += 1
            part = BurnPart(label=f"fix round {number}", round=number)
        else:
            part = BurnPart(label="rework" if parts else "implementation")
        parts[dispatch.id] = part
    return {line[-1].id: parts[line[0].id] for line in lines}
