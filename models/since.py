"""The `WHEN` of `--since`."""

import re
from datetime import datetime

from .errors import BadInput

_UNITS = {"m": 60, "h": 3600, "d": 86400, "w": 604800}


def seconds_in(span: str) -> int | None:
    """The seconds in a span such as 30m, 1h or 2d. A capital M could mean months, so it is not accepted."""
    found = re.fullmatch(r"([0-9]{1,6})([mhdwHDW])", span)
    return int(found[1]) * _UNITS[found[2].lower()] if found else None


def moment_of(when: str | None, now: float) -> float | None:
    """The timestamp that a `--since` value means. A date with no zone is local."""
    if when is None:
        return None
    if (seconds := seconds_in(when)) is not None:
        return now - seconds
    try:
        return datetime.fromisoformat(when).timestamp()
    except (ValueError, OverflowError):
        raise BadInput(f"--since takes 30m, 1h, 2d or a date such as 2026-01-31, not {when!r}") from None
