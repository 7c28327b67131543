"""What a row says of an item, alike on the screen and in a command's output."""

import re

from .board import Item, Tone, Urgency
from .findings import Finding, Severity
from .wording import shortened

# States that are a harness's unverified verdict on its own work, whatever tone the row has.
VERDICTS = frozenset(("accepted", "approved", "closed", "complete", "completed", "done"))
_SAID = re.compile(r'said "(.+?)"; (.+)')
_SHORTEST_QUOTE = 16


def is_told(state: str, tone: Tone) -> bool:
    return tone is Tone.GOOD or (state in VERDICTS and tone is not Tone.CHECKED)


def told(state: str, tone: Tone) -> str:
    """The state, in quotation marks if it is only the harness's claim, so that this shows without colour too."""
    return f"“{state}”" if is_told(state, tone) else state


def unsaid_finding(item: Item) -> Finding | None:
    """The worst finding about the item's claims, unless its queue reason already says that or something as bad."""
    worst, need = item.claims.worst if item.claims else None, item.need
    if worst is None or need is None or worst.message in need.reason:
        return None
    return worst if worst.severity is Severity.ERROR or need.urgency is not Urgency.ERROR else None


def squeezed(reason: str, width: int) -> str:
    """Shortens a reason to `width` by cutting the quoted claim, so that the evidence stays visible."""
    said = _SAID.fullmatch(reason) if len(reason) > width else None
    if said is None:
        return reason
    room = max(_SHORTEST_QUOTE, len(said[1]) - (len(reason) - width))
    return f'said "{shortened(said[1], room)}"; {said[2]}'
