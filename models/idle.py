"""Open work that nobody has touched for long is idle: it is not counted as working."""

IDLE_AFTER_DAYS = 14


def idle_days(touched: float | None, now: float) -> int | None:
    """For how many whole days the work has lain untouched. None if it is not idle, or if nobody knows."""
    days = 0 if touched is None else int((now - touched) // 86400)
    return days if days >= IDLE_AFTER_DAYS else None
