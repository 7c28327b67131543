"""A summary and its timeline as Markdown, for whoever takes over."""

import re
from collections.abc import Iterator

from ..board import Board, Key
from ..wording import clock_time, one_line, tokens
from .summary import HistorySummary, UnwatchedGap, time_words, timeline


def _text(text: str) -> str:
    """Escapes an agent's text, so that it cannot become a link, an image or a tag."""
    return re.sub(r"[\\`*_\[\]<>|]", r"\\\g<0>", one_line(text))


def handover(summary: HistorySummary, board: Board, now: float) -> Iterator[str]:
    def name(key: Key) -> str:
        return f"**{_text(board.name_of(key))}**"

    yield from (f"# Handover, {clock_time(now, 0)}", "", f"Since {clock_time(summary.since, now)}: {summary.counts}.")
    yield from ("", "## Needs a person now", "")
    yield from [f"- {name(item.key)}: {_text(item.need.reason)}" for item in board.queue if item.need] or ["Nothing."]
    for kind, events in summary.by_kind.items():
        yield from ("", f"## {kind.words.capitalize()}", "")
        for event in events:
            burned = f", burned {tokens(amount)}" if (amount := summary.burned_by.get(event.key)) else ""
            yield f"- {name(event.key)}: {_text(event.text)} ({time_words(event, now)}{burned})"
    yield from ("", "## Timeline", "") if summary.events else ()
    for each in timeline(summary.events):
        if isinstance(each, UnwatchedGap):
            yield f"- *Gap: {each.words(now)}*"
        else:
            yield f"- {time_words(each, now)}: {name(each.key)} {_text(each.words)}"
